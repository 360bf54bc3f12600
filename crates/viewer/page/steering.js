// Turns the pointer and the keys into moves of the camera.

import { add, axes, scale } from "./vector.js";

/** Each key's share of right, up and ahead. @type {Record<string, import("./vector.js").Vec3>} */
const KEYS = {
  KeyW: [0, 0, 1],
  KeyS: [0, 0, -1],
  KeyA: [-1, 0, 0],
  KeyD: [1, 0, 0],
  KeyE: [0, 1, 0],
  KeyQ: [0, -1, 0],
  ArrowUp: [0, 0, 1],
  ArrowDown: [0, 0, -1],
  ArrowLeft: [-1, 0, 0],
  ArrowRight: [1, 0, 0],
};
/** A pointer that moves fewer pixels than this has clicked. */
const CLICK = 4;

/**
 * @typedef {object} Listener
 * @property {(travelled: boolean) => void} moved
 * @property {(place: [number, number] | null) => void} hovered A place in the picture, from -1 to 1, or none.
 * @property {(x: number, y: number) => void} clicked
 */

/** @param {HTMLCanvasElement} canvas @param {import("./camera.js").Camera} camera @param {Listener} listener */
export function steer(canvas, camera, listener) {
  /** @type {Map<number, [number, number]>} */
  const pointers = new Map();
  let dragged = 0;
  /** @param {PointerEvent} event @returns {[number, number]} */
  const place = (event) => [
    (2 * event.clientX) / canvas.clientWidth - 1,
    1 - (2 * event.clientY) / canvas.clientHeight,
  ];

  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, [event.clientX, event.clientY]);
    dragged = pointers.size > 1 ? Infinity : 0;
  });
  canvas.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    listener.hovered(place(event));
    if (!last) return;
    const [dx, dy] = [event.clientX - last[0], event.clientY - last[1]];
    const other = [...pointers.values()].find((pointer) => pointer !== last);
    pointers.set(event.pointerId, [event.clientX, event.clientY]);
    dragged += Math.hypot(dx, dy);
    if (dragged < CLICK) return;
    const [across, down] = [dx, dy].map((pixels) => pixels / canvas.clientHeight / pointers.size);
    const panning = other !== undefined || event.shiftKey || event.buttons > 1;
    if (other) {
      const gap = (/** @type {number} */ x, /** @type {number} */ y) => Math.hypot(x - other[0], y - other[1]) + 1;
      camera.zoom(gap(...last) / gap(event.clientX, event.clientY));
    }
    if (panning) camera.pan(across, down);
    else camera.turn(across * (camera.flying ? 1.5 : 3), down * (camera.flying ? 1.5 : 2));
    listener.moved(panning);
  });
  canvas.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && dragged < CLICK && event.button === 0) listener.clicked(...place(event));
  });
  canvas.addEventListener("pointerleave", () => listener.hovered(null));
  canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      camera.zoom(Math.exp(event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 0.0012 : 0.04)));
      listener.moved(true);
    },
    { passive: false },
  );
  steerByKeys(camera, listener);
}

/**
 * Whether a key is for the control that has the focus. A box takes all, and a list or a slider takes the arrows.
 * @param {KeyboardEvent} event
 */
function isForControl({ target, code }) {
  if (!(target instanceof Element)) return false;
  return target.matches(code.startsWith("Arrow") ? "input:not([type=checkbox]), select" : "[type=text], [type=number]");
}

/** @param {import("./camera.js").Camera} camera @param {Listener} listener */
function steerByKeys(camera, listener) {
  /** @type {Set<string>} */
  const held = new Set();
  let [hurry, running] = [false, false];

  /** @param {number} before */
  const step = (before) => {
    const now = performance.now();
    const { right, ahead } = axes(camera.bearing, camera.flying ? camera.tilt : 0);
    const metres = (Math.min(now - before, 100) / 1000) * camera.distance * (hurry ? 2.4 : 0.6);
    for (const [rightwards, upwards, onwards] of [...held].map((code) => KEYS[code])) {
      camera.move(scale(add(add([0, upwards, 0], right, rightwards), ahead, onwards), metres));
    }
    listener.moved(true);
    running = held.size > 0;
    if (running) requestAnimationFrame(() => step(now));
  };
  addEventListener("keydown", (event) => {
    hurry = event.shiftKey;
    if (!(event.code in KEYS) || event.ctrlKey || event.metaKey || event.altKey || isForControl(event)) return;
    event.preventDefault();
    held.add(event.code);
    if (!running) step(performance.now() - 16);
  });
  addEventListener("keyup", (event) => {
    hurry = event.shiftKey;
    held.delete(event.code);
  });
  addEventListener("blur", () => held.clear());
}
