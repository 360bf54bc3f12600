// The viewpoint. Positions are doubles, and only their offsets from the eye ever reach the GPU.

import { add, axes, clamp, dot, matrix, scale } from "./vector.js";

/** @typedef {import("./vector.js").Vec3} Vec3 */

/** The tangent of half the vertical field of view. */
const SPREAD = 0.36;
/** The same for a walker. */
const WALKING_SPREAD = 0.52;
/** The metres beyond which nothing is drawn. */
export const FURTHEST = 60_000;
/** The least metres between the eye and the ground. */
const HEADROOM = 2;
/** Worlds end at 10,000 km. */
const LIMIT = 1e7;

export class Camera {
  /** The point that it orbits. @type {Vec3} */
  target = [0, 0, 0];
  bearing = 0;
  tilt = 0;
  /** Metres from the eye to the target. */
  distance = 100;
  /** Whether it turns about the eye, and not the target. */
  flying = false;
  /** Whether a walker has it. */
  walking = false;
  /** Width over height. */
  aspect = 1;

  get axes() {
    return axes(this.bearing, this.tilt);
  }

  get eye() {
    return add(this.target, this.axes.ahead, -this.distance);
  }

  /** The point that chunks are loaded round. */
  get focus() {
    return this.flying || this.walking ? this.eye : this.target;
  }

  /** The tangents of half the field of view, across and down. */
  get spread() {
    const down = this.walking ? WALKING_SPREAD : SPREAD;
    return [down * this.aspect, down];
  }

  /** The metres ahead of the eye within which nothing is drawn. */
  get near() {
    return this.walking ? 0.1 : clamp(this.distance / 60, 0.3, 20);
  }

  /** From offsets from the eye to clip space, for what lies between so many metres ahead. @param {number} near @param {number} far */
  matrix(near, far) {
    const [{ right, up, ahead }, [across, down]] = [this.axes, this.spread];
    const depth = (far + near) / (far - near);
    return matrix([
      [...scale(right, 1 / across), 0],
      [...scale(up, 1 / down), 0],
      [...scale(ahead, depth), -near * (1 + depth)],
      [...ahead, 0],
    ]);
  }

  /** Shows all of a disc of ground. @param {Vec3} middle @param {number} radius @param {number} tilt */
  frame(middle, radius, tilt) {
    [this.target, this.bearing, this.tilt] = [[...middle], -0.52, tilt];
    this.distance = radius / (SPREAD * clamp(this.aspect, 1, 1.6));
  }

  /** Turns as for a drag by these shares of the picture's height. @param {number} across @param {number} down */
  look(across, down) {
    const eye = this.eye;
    this.bearing += across * (this.flying ? 1.5 : 3);
    this.tilt = clamp(this.tilt + down * (this.flying ? 1.5 : 2), this.flying ? -1.5 : 0.04, 1.56);
    if (this.flying) this.target = add(eye, this.axes.ahead, this.distance);
  }

  /** @param {Vec3} step */
  move(step) {
    this.target = /** @type {Vec3} */ (add(this.target, step).map((metres) => clamp(metres, -LIMIT, LIMIT)));
  }

  /** Goes right, up and ahead, by a share of its distance. @param {Vec3} way @param {number} share */
  travel([rightwards, upwards, onwards], share) {
    const { right, ahead } = axes(this.bearing, this.flying ? this.tilt : 0);
    this.move(scale(add(add([0, upwards, 0], right, rightwards), ahead, onwards), share * this.distance));
  }

  /** Drags the ground by these shares of the picture's height. @param {number} across @param {number} down */
  pan(across, down) {
    const [{ right, ahead }, metres] = [axes(this.bearing, 0), 2 * SPREAD * this.distance];
    this.move(add(scale(right, -across * metres), ahead, (down * metres) / Math.max(Math.sin(this.tilt), 0.35)));
  }

  /** @param {number} times The factor on the distance. */
  zoom(times) {
    if (this.flying) this.move(scale(this.axes.ahead, this.distance * (1 - times)));
    else this.distance = clamp(this.distance * times, 4, 12_000);
  }

  /**
   * Keeps the target on the ground, and the eye above it.
   * @param {(point: Vec3) => number | undefined} ground The top of the ground or its water, where that is loaded.
   * @param {number} lowest The height below which the eye never goes, such as the sea's.
   * @param {boolean} follow Whether the target has just moved.
   */
  settle(ground, lowest, follow) {
    if (follow && !this.flying) this.target[1] += 0.3 * ((ground(this.target) ?? this.target[1]) - this.target[1]);
    // All that is near is looked at, since a slope beside the eye would otherwise be cut open.
    const [eye, room] = [this.eye, Math.max(1.5 * this.near, HEADROOM)];
    const round = [-room, 0, room].flatMap((x) => [-room, 0, room].map((z) => ground(add(eye, [x, 0, z])) ?? lowest));
    const floor = Math.max(...round, lowest);
    if (floor === -Infinity) return;
    const lift = Math.max(floor + (this.flying ? HEADROOM : room) - eye[1], 0);
    this.target[1] += lift;
    if (this.flying) {
      // In flight the distance sets the pace and the shadows' reach, so it follows the height above the ground.
      eye[1] += lift;
      this.distance = clamp(2 * (eye[1] - floor), 50, 2000);
      this.target = add(eye, this.axes.ahead, this.distance);
    }
  }

  /** The way through a place in the picture, from -1 to 1 rightwards and upwards. @param {number} x @param {number} y */
  ray(x, y) {
    const [{ right, up, ahead }, [across, down]] = [this.axes, this.spread];
    return add(add(ahead, right, x * across), up, y * down);
  }

  /**
   * The place of a point in the picture, as for `ray`, and how far ahead it lies.
   * @param {Vec3} point @returns {Vec3}
   */
  project(point) {
    const [{ right, up, ahead }, [across, down], offset] = [this.axes, this.spread, add(point, this.eye, -1)];
    const depth = dot(offset, ahead);
    return [dot(offset, right) / (depth * across), dot(offset, up) / (depth * down), depth];
  }

  /** A test of whether any of a ball can show, by its offset from the eye. */
  get sees() {
    const [{ right, up, ahead }, [across, down]] = [this.axes, this.spread];
    const [wider, taller] = [Math.hypot(1, across), Math.hypot(1, down)];
    /** @param {number} x @param {number} y @param {number} z @param {number} radius */
    return (x, y, z, radius) => {
      const depth = x * ahead[0] + y * ahead[1] + z * ahead[2];
      return (
        Math.abs(x * right[0] + y * right[1] + z * right[2]) < depth * across + radius * wider &&
        Math.abs(x * up[0] + y * up[1] + z * up[2]) < depth * down + radius * taller
      );
    };
  }
}
