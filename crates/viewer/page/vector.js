// Vectors, in metres with y up.

/** @typedef {[number, number, number]} Vec3 */

/** `a + b * times`. @param {Vec3} a @param {Vec3} b @returns {Vec3} */
export const add = (a, b, times = 1) => [a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times];

/** @param {Vec3} a @param {number} times @returns {Vec3} */
export const scale = (a, times) => add([0, 0, 0], a, times);

/** @param {Vec3} a @param {Vec3} b */
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];

/** @param {number} value @param {number} low @param {number} high */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** A smooth step from 0 to 1, which may run downwards. @param {number} value @param {number} from @param {number} to */
export function ramp(value, from, to) {
  const share = clamp((value - from) / (to - from), 0, 1);
  return share * share * (3 - 2 * share);
}

/** @typedef {{ right: Vec3, up: Vec3, ahead: Vec3 }} Axes */

/**
 * The axes of a view towards a compass bearing (0 is -z), looking so far below level. Both are in radians.
 * @param {number} bearing @param {number} tilt @returns {Axes}
 */
export function axes(bearing, tilt) {
  const [sin, cos, down, level] = [Math.sin(bearing), Math.cos(bearing), Math.sin(tilt), Math.cos(tilt)];
  return { right: [cos, 0, sin], up: [sin * down, level, -cos * down], ahead: [sin * level, -down, -cos * level] };
}

/** The column-major matrix with these rows. @param {number[][]} rows */
export const matrix = (rows) => new Float32Array([0, 1, 2, 3].flatMap((column) => rows.map((row) => row[column])));
