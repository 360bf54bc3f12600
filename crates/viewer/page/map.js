// The map: the world from straight above, with north up, rulers and a scale.

import { cleared } from "./marks.js";
import { inWords, roundUp } from "./plane.js";
import { Squares } from "./squares.js";
import { CHUNK } from "./tile.js";
import { axes, clamp } from "./vector.js";

/** @typedef {import("./plane.js").Point} Point */

/** The least and the most metres that a pixel spans. */
const SCALES = [0.1, 200];
/** The pixels across a ruler. */
const RULER = 18;
/** The metres that it shows of a world too large to show whole. */
const WIDEST_FIT = 20_000;
/** Worlds end at 10,000 km. */
const LIMIT = 1e7;

export class MapPane {
  flat = true;
  /** @type {Point} */
  middle = [0, 0];
  /** Metres across a pixel. */
  scale = 1;

  /** @param {HTMLCanvasElement} canvas @param {() => void} arrived @param {(error: unknown) => void} failed */
  constructor(canvas, arrived, failed) {
    this.canvas = canvas;
    this.squares = new Squares(arrived, failed);
  }

  /** @returns {Point} */
  get size() {
    return [this.canvas.clientWidth, this.canvas.clientHeight];
  }

  /** Measured once for each picture, since asking the page for each point would be slow. @type {Point} */
  #size = [0, 0];

  /** @param {Point} pixel @returns {Point} */
  groundAt([x, y]) {
    return [
      this.middle[0] + (x - this.#size[0] / 2) * this.scale,
      this.middle[1] + (y - this.#size[1] / 2) * this.scale,
    ];
  }

  /** @param {Point} at @returns {Point} */
  pixelAt([x, z]) {
    return [
      (x - this.middle[0]) / this.scale + this.#size[0] / 2,
      (z - this.middle[1]) / this.scale + this.#size[1] / 2,
    ];
  }

  metresPerPixel = () => this.scale;
  hides = () => false;

  /** Shows all of a world, or the start of an endless one. @param {import("./server.js").State} state */
  fit({ extent: { at, size }, frame }) {
    const [across, down] = size.map((chunks) => chunks * CHUNK);
    if (Math.max(across, down) > WIDEST_FIT) return this.frame([frame.middle[0], frame.middle[2]], [4000, 4000]);
    this.frame([at[0] * CHUNK + across / 2, at[1] * CHUNK + down / 2], [across, down]);
  }

  /** @param {Point} middle @param {Point} metres */
  frame(middle, metres) {
    const room = this.size.map((pixels) => Math.max(pixels - 2 * RULER - 8, 50));
    [this.middle, this.scale] = [
      middle,
      clamp(Math.max(metres[0] / room[0], metres[1] / room[1]), SCALES[0], SCALES[1]),
    ];
  }

  /** Drags the ground by these shares of the pane's height. @param {number} across @param {number} down */
  pan(across, down) {
    const metres = this.#size[1] * this.scale;
    this.middle = [
      clamp(this.middle[0] - across * metres, -LIMIT, LIMIT),
      clamp(this.middle[1] - down * metres, -LIMIT, LIMIT),
    ];
  }

  /** Goes east and north, by a share of the pane's height. @param {import("./vector.js").Vec3} way @param {number} share */
  travel([east, , north], share) {
    this.pan(-east * share, north * share);
  }

  /** The ground at the pixel stays there. @param {number} times @param {Point} pixel */
  zoom(times, pixel) {
    const before = this.groundAt(pixel);
    this.scale = clamp(this.scale * times, SCALES[0], SCALES[1]);
    const after = this.groundAt(pixel);
    this.middle = [this.middle[0] + before[0] - after[0], this.middle[1] + before[1] - after[1]];
  }

  /** Asks for what it lacks of the ground, from a point outwards. @param {import("./server.js").State} state @param {Point | null} first */
  follow(state, first) {
    this.#size = this.size;
    this.squares.follow(state, [this.groundAt([0, 0]), this.groundAt(this.#size)], this.scale, first ?? this.middle);
  }

  drawGround() {
    const context = cleared(this.canvas);
    for (const { corner, metres, picture } of this.squares.shown) {
      const [[left, top], [right, bottom]] = [0, metres].map((more) =>
        this.pixelAt([corner[0] + more, corner[1] + more]).map(Math.round),
      );
      context.drawImage(picture, left, top, right - left, bottom - top);
    }
    context.beginPath();
    for (const [axis, pixel] of this.#ticks()) {
      context.moveTo(axis === 0 ? pixel : 0, axis === 0 ? 0 : pixel);
      context.lineTo(axis === 0 ? pixel : this.#size[0], axis === 0 ? this.#size[1] : pixel);
    }
    Object.assign(context, { strokeStyle: "#ffffff22", lineWidth: 1 }).stroke();
  }

  /** Shows where the 3D view looks from, and which way. @param {CanvasRenderingContext2D} context @param {import("./camera.js").Camera} camera */
  drawCamera(context, { focus, bearing, spread }) {
    const [[x, y], { ahead }] = [this.pixelAt([focus[0], focus[2]]), axes(bearing, 0)];
    const [way, half] = [Math.atan2(ahead[2], ahead[0]), Math.atan(spread[0]) + 0.2];
    context.beginPath();
    context.moveTo(x, y);
    context.arc(x, y, 22, way - half, way + half);
    context.closePath();
    Object.assign(context, { fillStyle: "#ffffff40", strokeStyle: "#ffffffb0", lineWidth: 1 }).fill();
    context.stroke();
  }

  /** @param {CanvasRenderingContext2D} context */
  drawRulers(context) {
    const [width, height] = this.#size;
    context.fillStyle = "#141b22e6";
    context.fillRect(0, 0, width, RULER);
    context.fillRect(0, RULER, RULER, height);
    Object.assign(context, { font: "10px system-ui, sans-serif", fillStyle: "#b8c6d0" });
    for (const [axis, pixel, metres] of this.#ticks().filter(([, pixel]) => pixel > 2 * RULER)) {
      context.save();
      context.translate(axis === 0 ? pixel : RULER / 2, axis === 0 ? RULER / 2 : pixel);
      context.rotate((-axis * Math.PI) / 2);
      context.fillText(`${metres}`, 0, 0);
      context.restore();
    }
    context.fillText("x", RULER + 6, RULER / 2);
    context.fillText("z", RULER / 2, RULER + 6);

    const metres = roundUp(50 * this.scale);
    const [left, right, y] = [width - 46 - metres / this.scale, width - 46, RULER + 24];
    context.fillStyle = "#141b22b0";
    context.beginPath();
    context.roundRect(left - 10, y - 18, right - left + 48, 26, 5);
    context.fill();
    Object.assign(context, { font: "11px system-ui, sans-serif", fillStyle: "#e8eef2" });
    context.fillRect(left, y, right - left, 2);
    for (const x of [left, right - 1]) context.fillRect(x, y - 4, 1, 4);
    context.fillText(inWords(metres), (left + right) / 2, y - 8);
    context.fillText("N↑", right + 21, y - 4);
  }

  /** The axis, the pixel and the metres of each line of the grid. */
  #ticks() {
    const [step, first, last] = [roundUp(60 * this.scale), this.groundAt([0, 0]), this.groundAt(this.#size)];
    return [0, 1].flatMap((axis) => {
      const from = Math.ceil(first[axis] / step);
      const all = Array.from({ length: Math.floor(last[axis] / step) - from + 1 }, (_, n) => (from + n) * step);
      return all.map((metres) => [axis, Math.round(this.pixelAt([metres, metres])[axis]) + 0.5, metres]);
    });
  }
}
