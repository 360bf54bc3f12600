// Points and lines on the map, in metres or in pixels.

/** @typedef {[number, number]} Point */

/** @param {Point} a @param {Point} b */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** @param {Point} a @param {Point} b @param {number} share @returns {Point} */
export const between = (a, b, share) => [a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share];

/** In whole metres, as the world file gets them. @param {Point} point @returns {Point} */
export const whole = ([x, z]) => [Math.round(x) + 0, Math.round(z) + 0];

/** @param {Point[]} line */
export const lengthOf = (line) => line.slice(1).reduce((sum, point, n) => sum + distance(line[n], point), 0);

/** The distance from a point to the nearest place on a line. @param {Point} point @param {Point[]} line */
export function away(point, line) {
  return line.reduce((least, a, n) => {
    const b = line[n + 1] ?? a;
    const along = (point[0] - a[0]) * (b[0] - a[0]) + (point[1] - a[1]) * (b[1] - a[1]);
    return Math.min(least, distance(point, between(a, b, Math.min(Math.max(along / distance(a, b) ** 2 || 0, 0), 1))));
  }, Infinity);
}

/** Whether a point lies inside a closed line. @param {Point} point @param {Point[]} ring */
export function encloses([x, z], ring) {
  const crossed = ring.filter((a, n) => {
    const b = ring[(n + 1) % ring.length];
    return a[1] > z !== b[1] > z && x < between(a, b, (z - a[1]) / (b[1] - a[1]))[0];
  });
  return crossed.length % 2 === 1;
}

/** The fewest of a line's points that keep within a tolerance of it (Douglas and Peucker). @param {Point[]} line @param {number} tolerance @returns {Point[]} */
export function simplified(line, tolerance) {
  if (line.length < 3) return line;
  const ends = [line[0], line[line.length - 1]];
  const gaps = line.map((point) => away(point, ends));
  const worst = gaps.reduce((most, gap, n) => (gap > gaps[most] ? n : most), 0);
  if (gaps[worst] <= tolerance) return ends;
  return [...simplified(line.slice(0, worst + 1), tolerance), ...simplified(line.slice(worst), tolerance).slice(1)];
}

/** The Catmull-Rom curve through some points, in so many steps from each to the next. @param {Point[]} points @param {number} steps @returns {Point[]} */
export function curve(points, steps) {
  const spans = points.slice(1).flatMap((c, n) => {
    const b = points[n];
    // Each end's tangent is no longer than the span, so that a short span beside a long one does not loop.
    const tangent = (/** @type {Point} */ from, /** @type {Point} */ to) =>
      [0, 1].map((axis) => ((to[axis] - from[axis]) / (distance(from, to) || 1)) * distance(b, c));
    const [out, into] = [tangent(points[n - 1] ?? b, c), tangent(b, points[n + 2] ?? c)];
    return Array.from({ length: steps }, (_, step) => {
      const t = step / steps;
      const on = between(b, c, t * t * (3 - 2 * t));
      return /** @type {Point} */ (on.map((it, axis) => it + t * (1 - t) * ((1 - t) * out[axis] - t * into[axis])));
    });
  });
  return [...spans, ...points.slice(-1)];
}

/** A closed line round a point. @param {Point} middle @param {number} radius @returns {Point[]} */
export const circle = ([x, z], radius) =>
  Array.from({ length: 49 }, (_, n) => [
    x + radius * Math.cos((n * Math.PI) / 24),
    z + radius * Math.sin((n * Math.PI) / 24),
  ]);

/** The middle of the box round some points, and half of its longer side. @param {Point[]} points */
export function bounds(points) {
  const corner = (/** @type {(a: number, b: number) => number} */ pick) =>
    points.reduce((a, b) => [pick(a[0], b[0]), pick(a[1], b[1])], points[0] ?? [0, 0]);
  const [low, high] = [corner(Math.min), corner(Math.max)];
  return { middle: between(low, high, 0.5), reach: Math.max(high[0] - low[0], high[1] - low[1]) / 2 };
}

/** The least of 1, 2, 5, 10, 20 and so on that is at least a value. @param {number} value */
export function roundUp(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((times) => times * power >= value) ?? 10);
}

/** Such as `850 m` or `2.4 km`. @param {number} metres */
export const inWords = (metres) =>
  metres < 1000 ? `${Math.round(metres)} m` : `${Number((metres / 1000).toFixed(1))} km`;
