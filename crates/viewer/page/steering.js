// Turns the pointer and the keys into moves of the camera or the map, unless a tool takes them.

/** @typedef {import("./plane.js").Point} Point */

/** Each key's share of right, up and ahead. @type {Record<string, import("./vector.js").Vec3>} */
export const KEYS = {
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
 * The camera or the map. A drag is in shares of the pane's height.
 * @typedef {object} Steered
 * @property {(across: number, down: number) => void} pan
 * @property {(across: number, down: number) => void} [look] Without it, every drag pans.
 * @property {(times: number, pixel: Point) => void} zoom
 * @property {(way: import("./vector.js").Vec3, share: number) => void} travel
 */

/** @typedef {{ move: (pixel: Point) => void, release: (dragged: boolean) => void }} Taken */

/**
 * @typedef {object} Listener
 * @property {(travelled: boolean) => void} moved
 * @property {(pixel: Point | null) => void} hovered
 * @property {(pixel: Point, alt: boolean) => Taken | null} pressed Offers a press to the tools.
 * @property {(pixel: Point) => void} clicked A click that no tool took.
 */

/** Whether Space is down, which lends the pointer to the camera. */
let lent = false;

/** @param {HTMLCanvasElement} canvas @param {Steered} steered @param {Listener} listener */
export function steer(canvas, steered, listener) {
  /** @type {Map<number, Point>} */
  const pointers = new Map();
  /** @type {Taken | null} */
  let taken = null;
  let dragged = 0;
  /** @param {MouseEvent} event @returns {Point} */
  const place = (event) => {
    const { left, top } = canvas.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  const release = () => {
    taken?.release(dragged >= CLICK);
    taken = null;
  };

  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("pointerdown", (event) => {
    release();
    canvas.focus();
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, place(event));
    dragged = pointers.size > 1 ? Infinity : 0;
    listener.hovered(place(event));
    if (pointers.size === 1 && event.button === 0 && !event.shiftKey && !lent)
      taken = listener.pressed(place(event), event.altKey);
  });
  canvas.addEventListener("pointermove", (event) => {
    const [last, now] = [pointers.get(event.pointerId), place(event)];
    listener.hovered(now);
    if (!last) return;
    const [dx, dy] = [now[0] - last[0], now[1] - last[1]];
    const other = [...pointers.values()].find((pointer) => pointer !== last);
    pointers.set(event.pointerId, now);
    dragged += Math.hypot(dx, dy);
    if (dragged < CLICK) return;
    if (taken) return taken.move(now);
    const [across, down] = [dx, dy].map((pixels) => pixels / canvas.clientHeight / pointers.size);
    const panning = other !== undefined || event.shiftKey || (event.buttons & 2) !== 0;
    if (other) {
      const gap = (/** @type {Point} */ [x, y]) => Math.hypot(x - other[0], y - other[1]) + 1;
      steered.zoom(gap(last) / gap(now), other);
    }
    if (panning || !steered.look) steered.pan(across, down);
    else steered.look(across, down);
    listener.moved(panning);
  });
  canvas.addEventListener("pointerup", (event) => {
    const clicked = pointers.delete(event.pointerId) && !taken && dragged < CLICK && event.button === 0;
    release();
    if (clicked) listener.clicked(place(event));
  });
  canvas.addEventListener("pointerleave", () => listener.hovered(null));
  canvas.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId) && release());
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      steered.zoom(
        Math.exp(event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 0.0012 : 0.04)),
        place(event),
      );
      listener.moved(true);
    },
    { passive: false },
  );
}

/**
 * Whether a key is for the control that has the focus. A box takes all, and a list or a slider takes the arrows.
 * @param {KeyboardEvent} event
 */
export function isForControl({ target, code }) {
  if (!(target instanceof Element)) return false;
  return target.matches(
    /^(Arrow|Home)/.test(code) ? "input:not([type=checkbox]), select" : "[type=text], [type=number]",
  );
}

/** @param {() => Steered} steered Whichever the keys are for now. @param {() => void} moved */
export function steerByKeys(steered, moved) {
  /** @type {Set<string>} */
  const held = new Set();
  let [hurry, running] = [false, false];

  /** @param {number} before */
  const step = (before) => {
    const now = performance.now();
    for (const code of held) steered().travel(KEYS[code], (Math.min(now - before, 100) / 1000) * (hurry ? 2.4 : 0.6));
    moved();
    running = held.size > 0;
    if (running) requestAnimationFrame(() => step(now));
  };
  addEventListener("keydown", (event) => {
    hurry = event.shiftKey;
    lent ||= event.code === "Space" && !isForControl(event);
    if (!(event.code in KEYS) || event.ctrlKey || event.metaKey || event.altKey || isForControl(event)) return;
    event.preventDefault();
    held.add(event.code);
    if (!running) step(performance.now() - 16);
  });
  addEventListener("keyup", (event) => {
    hurry = event.shiftKey;
    lent &&= event.code !== "Space";
    held.delete(event.code);
  });
  addEventListener("blur", () => {
    held.clear();
    lent = false;
  });
}
