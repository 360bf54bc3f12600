// The 3D view as a pane to draw in: from a pixel to the ground that is loaded, and back.

import { add } from "./vector.js";

/** @typedef {import("./plane.js").Point} Point */
/** @typedef {import("./vector.js").Vec3} Vec3 */

/** The metres that a ray is followed, and the share of its length so far by which it steps on. */
const FURTHEST = 36_000;
const STEP = 0.01;

export class GroundPane {
  flat = false;
  /** Its pixels across and down. @type {Point} */
  size = [1, 1];
  /** The height at which to draw where no ground is loaded. */
  level = 0;

  /** @param {import("./camera.js").Camera} camera @param {import("./land.js").Land} land */
  constructor(camera, land) {
    this.camera = camera;
    this.land = land;
  }

  /** The way from the eye through a pixel. @param {Point} pixel */
  ray([x, y]) {
    return this.camera.ray((2 * x) / this.size[0] - 1, 1 - (2 * y) / this.size[1]);
  }

  /** Where it meets no ground, it is the place on the sea. @param {Point} pixel @returns {Point | null} */
  groundAt(pixel) {
    const [{ eye }, ray] = [this.camera, this.ray(pixel)];
    const far = this.#cast(eye, ray, FURTHEST) ?? (this.level - eye[1]) / ray[1];
    const [x, , z] = add(eye, ray, far);
    return far > 0 && far < FURTHEST ? [x, z] : null;
  }

  /** @param {Point} at @returns {Point | null} */
  pixelAt(at) {
    const [x, y, ahead] = this.camera.project(this.#lifted(at));
    return ahead > this.camera.near ? [((x + 1) * this.size[0]) / 2, ((1 - y) * this.size[1]) / 2] : null;
  }

  /** @param {Point} at */
  metresPerPixel(at) {
    return (2 * this.camera.spread[1] * Math.hypot(...add(this.#lifted(at), this.camera.eye, -1))) / this.size[1];
  }

  /** @param {Point} at */
  hides(at) {
    const { eye } = this.camera;
    const way = add(add(this.#lifted(at), [0, 5, 0]), eye, -1);
    const far = Math.hypot(...way);
    return this.land.height(...at) === undefined || this.#cast(eye, add([0, 0, 0], way, 1 / far), 0.95 * far) !== null;
  }

  /** @param {Point} at @returns {Vec3} */
  #lifted([x, z]) {
    return [x, this.land.height(x, z) ?? this.level, z];
  }

  /** How many times a ray's length it goes before it meets loaded ground. @param {Vec3} from @param {Vec3} ray @param {number} most */
  #cast(from, ray, most) {
    const isUnder = (/** @type {number} */ far) => {
      const [x, y, z] = add(from, ray, far);
      return y <= (this.land.height(x, z) ?? -Infinity);
    };
    for (let [near, far] = [0, 0.5]; far < most; [near, far] = [far, far + Math.max(STEP * far, 0.5)]) {
      if (!isUnder(far)) continue;
      for (let halving = 0; halving < 12; halving += 1) {
        if (isUnder((near + far) / 2)) far = (near + far) / 2;
        else near = (near + far) / 2;
      }
      return far;
    }
    return null;
  }
}
