// A walker's body: how it walks, jumps, swims and dives on the chunks that are loaded.

import { add, axes, scale } from "./vector.js";

/** @typedef {import("./vector.js").Vec3} Vec3 */
/** @typedef {{ ground: number, water: number, deck: number }} Footing */
/** Each of the first three is from -1 to 1. @typedef {{ right: number, up: number, ahead: number, hurry: boolean }} Will */

export const EYE_HEIGHT = 1.7;
/** In metres a second, at ease and in a hurry. */
const WALK = [3, 10];
const SWIM = [2, 5];
const JUMP = 5;
const GRAVITY = 14;
/** The metres that it steps up onto a deck, and that it keeps from the end of the ground. */
const STEP = 0.7;
const MARGIN = 0.5;
/** The metres of a swimmer's eye above the water, and the least of a diver's above the bed. */
const AFLOAT = 0.35;
const ABOVE_BED = 0.5;
/** The longest step in time, in seconds. */
const TICK = 1 / 60;

export class Walker {
  /** Metres a second upwards. */
  #rise = 0;
  #isStanding = true;

  /** @param {Vec3} eye @param {(x: number, z: number) => Footing | undefined} footing */
  constructor(eye, footing) {
    this.eye = eye;
    this.footing = footing;
  }

  /** The metres of water over its eye. */
  get submerged() {
    return Math.max((this.footing(this.eye[0], this.eye[2])?.water ?? -Infinity) - this.eye[1], 0);
  }

  /** Stands on the ground or a deck, or floats over that. Says whether there is any yet. */
  land() {
    const under = this.footing(this.eye[0], this.eye[2]);
    if (under) this.eye[1] = Math.max(Math.max(under.ground, under.deck) + EYE_HEIGHT, under.water + AFLOAT);
    return under !== undefined;
  }

  /** Says whether it is still on the move. @param {number} seconds @param {Will} will @param {number} bearing @param {number} tilt */
  advance(seconds, will, bearing, tilt) {
    const ticks = Math.max(Math.ceil(seconds / TICK), 1);
    for (let tick = 0; tick < ticks; tick += 1) this.#tick(seconds / ticks, will, bearing, tilt);
    return this.#rise !== 0 || will.right !== 0 || will.up !== 0 || will.ahead !== 0;
  }

  /** @param {number} seconds @param {Will} will @param {number} bearing @param {number} tilt */
  #tick(seconds, will, bearing, tilt) {
    const { eye } = this;
    const here = this.footing(eye[0], eye[2]);
    // Where no ground is loaded, it waits in the air.
    if (!here) return void (this.#rise = 0);
    const surface = here.water + AFLOAT;
    const swims = eye[1] <= surface + 0.01 && here.ground + EYE_HEIGHT < surface;
    const { right, ahead } = axes(bearing, swims && (eye[1] < here.water || tilt > 0.5) ? tilt : 0);
    const way = add(scale(right, will.right), ahead, will.ahead);
    const metres = (swims ? SWIM : WALK)[Number(will.hurry)] * seconds;
    const step = scale(way, metres / Math.max(Math.hypot(...way), 1));
    // One axis at a time, so that it slides along the world's edge.
    for (const axis of [0, 2]) {
      const [x, , z] = eye.with(axis, eye[axis] + step[axis] + Math.sign(step[axis]) * MARGIN);
      if (this.footing(x, z)) eye[axis] += step[axis];
    }

    const { ground, deck, water } = this.footing(eye[0], eye[2]) ?? here;
    if (swims) {
      eye[1] = Math.max(Math.min(eye[1] + step[1] + will.up * metres, surface), ground + ABOVE_BED);
      [this.#rise, this.#isStanding] = [0, false];
      return;
    }
    const floor = Math.max(ground, deck <= eye[1] - EYE_HEIGHT + STEP ? deck : -Infinity) + EYE_HEIGHT;
    const lowest = Math.max(floor, water + AFLOAT);
    if (this.#isStanding && will.up > 0) [this.#rise, this.#isStanding] = [JUMP, false];
    // Its feet keep to a slope that falls away, up to a steep one.
    if (this.#isStanding && eye[1] - lowest < 0.05 + 2 * metres) eye[1] = lowest;
    else eye[1] += (this.#rise -= GRAVITY * seconds + Number.EPSILON) * seconds;
    this.#isStanding = eye[1] <= lowest && this.#rise <= 0;
    if (this.#isStanding) this.#rise = 0;
    eye[1] = Math.max(eye[1], lowest);
  }
}
