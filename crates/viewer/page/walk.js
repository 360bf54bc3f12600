// The walk mode: it borrows the camera, the keys and the pointer, and gives them back.

import { byId } from "./control.js";
import { KEYS, isForControl } from "./steering.js";
import { add, clamp } from "./vector.js";
import { EYE_HEIGHT, Walker } from "./walker.js";

/** @typedef {import("./vector.js").Vec3} Vec3 */

/** The editor's keys, and two more. @type {Record<string, Vec3>} */
const WALK_KEYS = { ...KEYS, Space: [0, 1, 0], KeyC: [0, -1, 0] };
/** The radians that the view turns for a pixel of the mouse. */
const TURN = 0.0028;
/** The most seconds that are made up for after a pause. */
const LONGEST_STEP = 1;

export class Walk {
  /** @type {Walker | null} */
  walker = null;
  /** The editor's camera, as it was. */
  #before = {};
  #hasLanded = false;
  #isMoving = false;
  #time = 0;
  /** @type {Set<string>} */
  #held = new Set();
  #hurry = false;

  /**
   * @param {import("./camera.js").Camera} camera @param {import("./stream.js").Stream} stream
   * @param {{ stirred: () => void, left: () => void }} page `left` is called when the user asks to stop.
   */
  constructor(camera, stream, page) {
    this.camera = camera;
    this.stream = stream;
    const pane = byId("walking");
    const key = (/** @type {KeyboardEvent} */ event) => {
      const isDown = event.type === "keydown";
      if (!this.walker || (isDown && (event.ctrlKey || event.metaKey || event.altKey || isForControl(event)))) return;
      // The editor's keys rest meanwhile.
      if (isDown) event.stopImmediatePropagation();
      if (isDown && !event.repeat && (event.key === "Escape" || event.key.toUpperCase() === "P")) return page.left();
      this.advance();
      this.#hurry = event.shiftKey;
      if (event.code in WALK_KEYS) {
        event.preventDefault();
        this.#held[isDown ? "add" : "delete"](event.code);
        this.#isMoving = true;
        this.advance();
      }
      page.stirred();
    };
    addEventListener("keydown", key, { capture: true });
    addEventListener("keyup", key, { capture: true });
    addEventListener("blur", () => this.#held.clear());
    pane.addEventListener("contextmenu", (event) => event.preventDefault());
    pane.addEventListener("pointerdown", (event) => {
      if (document.pointerLockElement) return;
      pane.setPointerCapture(event.pointerId);
      this.#lock();
    });
    pane.addEventListener("pointermove", ({ buttons, movementX, movementY }) => {
      if (!this.walker || (document.pointerLockElement !== pane && buttons === 0)) return;
      camera.bearing += TURN * movementX;
      camera.tilt = clamp(camera.tilt + TURN * movementY, -1.5, 1.5);
      this.#aim();
      page.stirred();
    });
    // The browser keeps the Escape that frees the pointer to itself. It also frees it when another window comes up.
    document.addEventListener("pointerlockchange", () => {
      if (!this.walker) document.exitPointerLock();
      else if (!document.pointerLockElement && document.hasFocus()) page.left();
    });
  }

  /** @param {Vec3} feet Where to start. The height holds only until the ground there has come. */
  start(feet) {
    const { target, bearing, tilt, distance } = this.camera;
    this.#before = { target, bearing, tilt, distance, walking: false };
    this.walker = new Walker(add(feet, [0, EYE_HEIGHT, 0]), (x, z) => this.stream.at(x, z)?.footing(x, z));
    [this.#hasLanded, this.#isMoving] = [false, false];
    Object.assign(this.camera, { walking: true, tilt: 0.05, distance: 1 });
    this.#show(true);
    this.advance();
    this.#lock();
  }

  stop() {
    this.walker = null;
    this.#held.clear();
    Object.assign(this.camera, this.#before);
    this.#show(false);
    if (document.pointerLockElement) document.exitPointerLock();
  }

  /** Takes a walker who has no ground, since the world has none there, to the nearest that it has. @param {Vec3} fallback */
  rescue(fallback) {
    const { walker, stream } = this;
    if (!walker || walker.footing(walker.eye[0], walker.eye[2])) return false;
    const away = (/** @type {Vec3} */ [x, , z]) => Math.hypot(x - walker.eye[0], z - walker.eye[2]);
    const [nearest = fallback] = stream.tiles.map(({ middle }) => middle).sort((a, b) => away(a) - away(b));
    if (away(nearest) === 0) return false;
    [walker.eye, this.#hasLanded] = [[...nearest], false];
    this.advance();
    return true;
  }

  /** Moves the walker and the camera up to now, and says whether they go on moving. */
  advance() {
    const [{ walker, camera }, now] = [this, performance.now()];
    if (!walker) return false;
    const seconds = this.#isMoving ? Math.min((now - this.#time) / 1000, LONGEST_STEP) : 0;
    const [right, up, ahead] = [...this.#held]
      .reduce((sum, code) => add(sum, WALK_KEYS[code]), /** @type {Vec3} */ ([0, 0, 0]))
      .map(Math.sign);
    this.#time = now;
    this.#hasLanded ||= walker.land();
    const will = { right, up, ahead, hurry: this.#hurry };
    this.#isMoving = this.#hasLanded && walker.advance(seconds, will, camera.bearing, camera.tilt);
    this.#aim();
    return this.#isMoving;
  }

  #aim() {
    const { walker, camera } = this;
    if (walker) camera.target = add(walker.eye, camera.axes.ahead, camera.distance);
  }

  /** @param {boolean} isWalking */
  #show(isWalking) {
    byId("walk").ariaPressed = `${isWalking}`;
    for (const id of ["walking", "walk-hint"]) byId(id).hidden = !isWalking;
    for (const id of ["view-marks", "hint"]) byId(id).hidden = isWalking;
    byId("view").focus();
  }

  /** Where that is refused, dragging turns the view. */
  #lock() {
    Promise.resolve(byId("walking").requestPointerLock?.()).catch(() => {});
  }
}
