// Draws what the world file has drawn over a pane: lines, areas, names, the handles of the selection, and the brush.

import { between, circle, distance } from "./plane.js";

/** @typedef {import("./plane.js").Point} Point */
/** @typedef {import("./thing.js").Thing} Thing */

/**
 * The map or the 3D view, as far as drawing in it goes.
 * @typedef {object} Pane
 * @property {(pixel: Point) => Point | null} groundAt
 * @property {(at: Point) => Point | null} pixelAt
 * @property {(at: Point) => number} metresPerPixel
 * @property {(at: Point) => boolean} hides Whether nearer ground is in the way.
 * @property {boolean} flat Whether a straight line on the ground is straight in it.
 */

const REFUSED = "#ff6b5e";
const SHADE = "#0a1118";
/** The pixels between the points at which a line is laid over the ground, and the most points of one span. */
const DRAPE = [10, 40];
/** The metres across a pixel from which a road is too thin to see. */
const THIN = 2.5;

/** A canvas's context, cleared, and scaled to its size on the page. @param {HTMLCanvasElement} canvas */
export function cleared(canvas) {
  const [{ clientWidth, clientHeight }, sharpness] = [canvas, Math.min(devicePixelRatio, 2)];
  const [width, height] = [clientWidth, clientHeight].map((side) => Math.round(side * sharpness));
  if (canvas.width !== width || canvas.height !== height) [canvas.width, canvas.height] = [width, height];
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.reset();
  context.scale(sharpness, sharpness);
  Object.assign(context, { lineCap: "round", lineJoin: "round", textAlign: "center", textBaseline: "middle" });
  return context;
}

export class Marks {
  /** The boxes that names have taken: left, top, right and bottom. @type {number[][]} */
  #taken = [];

  /** @param {CanvasRenderingContext2D} context @param {Pane} pane */
  constructor(context, pane) {
    this.context = context;
    this.pane = pane;
  }

  /** @param {import("./editor.js").Editor} editor @param {boolean} all Whether things that are not in hand show too. */
  draw({ things, held, hovered, tool, pointer, obstacle }, all) {
    const others = things.filter(({ list, place }) => list !== held?.filed?.list || place !== held.filed.place);
    const shows = (/** @type {Thing} */ thing) => thing === hovered || thing.tool === tool || (all && !thing.isBrushed);
    const shown = others.filter(shows);
    for (const thing of shown) {
      // In 3D the ground itself shows all but a distant road, and lines would only hide it.
      const isThin = ["road", "route"].includes(thing.tool.name) && this.pane.metresPerPixel(thing.points[0]) > THIN;
      if (this.pane.flat || isThin || thing === hovered || thing.tool === tool)
        this.#thing(thing, thing === hovered ? 1 : 0.6);
    }
    if (held) {
      const { shown, shaping, refused, stop } = held;
      const last = shown.points.at(-1);
      this.#thing(shown, 1, refused ? REFUSED : shown.tool.colour);
      if (shaping && last && pointer && !held.filed && !shown.isBrushed)
        this.#line([last, pointer], tool.colour, 1.5, [5, 5]);
      if (!shaping || !shown.isBrushed)
        for (const handle of shown.handles.toReversed()) this.#handle(shown, handle, stop, shaping);
      this.#name(shown);
    }
    for (const thing of shown.toReversed()) this.#name(thing);
    const brush = tool.gesture === "stroke" || (tool.gesture === "disc" && !held?.shaping);
    if (pointer && brush && !obstacle) this.#line(circle(pointer, tool.values.radius ?? 0), "#ffffff", 1.2);
  }

  /** @param {Thing} thing @param {number} strength */
  #thing(thing, strength, colour = thing.tool.colour) {
    const [{ context, pane }, { list, isClosed, radius }] = [this, thing];
    for (const line of thing.lines) {
      context.globalAlpha = 0.2 * strength;
      this.#trace(line);
      if (isClosed) {
        context.fillStyle = colour;
        context.fill();
      } else if (radius && (pane.flat || list === "zone")) {
        Object.assign(context, { strokeStyle: colour, lineWidth: (2 * radius) / pane.metresPerPixel(line[0]) });
        context.stroke();
      }
      context.globalAlpha = Math.min(strength + 0.2, 1);
      const unfound = list === "route" && thing.roads.length === 0;
      this.#line(line, colour, strength < 1 ? 1.5 : 2.5, list === "dry" || list === "range" || unfound ? [6, 6] : []);
      if (list === "river" && line.length > 1) this.#arrow(line[line.length - 2], line[line.length - 1], colour);
    }
    context.globalAlpha = 1;
    for (const at of list === "range" ? thing.points : []) this.#badge(at, colour, [0, -6, 6, 4, -6, 4]);
  }

  /** @param {Point[]} line @param {string} colour @param {number} width @param {number[]} dashes */
  #line(line, colour, width, dashes = []) {
    const { context } = this;
    this.#trace(line);
    context.setLineDash(dashes);
    for (const [strokeStyle, lineWidth] of [
      [`${SHADE}80`, width + 2],
      [colour, width],
    ]) {
      Object.assign(context, { strokeStyle, lineWidth }).stroke();
    }
    context.setLineDash([]);
  }

  /** @param {Point[]} line */
  #trace(line) {
    const { context, pane } = this;
    context.beginPath();
    let down = false;
    line.forEach((to, n) => {
      const from = line[n - 1] ?? to;
      const pixels = pane.flat ? 0 : distance(from, to) / pane.metresPerPixel(to);
      const steps = Math.min(Math.ceil(pixels / DRAPE[0]) || 1, DRAPE[1]);
      for (let step = 1; step <= steps; step += 1) {
        const pixel = pane.pixelAt(between(from, to, step / steps));
        if (pixel && !down) context.moveTo(...pixel);
        if (pixel) context.lineTo(...pixel);
        down = pixel !== null;
      }
    });
  }

  /** @param {Point} from @param {Point} to @param {string} colour */
  #arrow(from, to, colour) {
    const [a, b] = [this.pane.pixelAt(from), this.pane.pixelAt(to)];
    if (a && b) this.#badge(to, colour, [14, 0, 4, 5, 4, -5], Math.atan2(b[1] - a[1], b[0] - a[0]));
  }

  /** A small shape of a fixed size, or without corners a dot. @param {Point} at @param {string} colour @param {number[] | number} corners */
  #badge(at, colour, corners, turn = 0) {
    const [{ context }, pixel] = [this, this.pane.pixelAt(at)];
    if (!pixel) return;
    context.save();
    context.translate(...pixel);
    context.rotate(turn);
    context.beginPath();
    if (typeof corners === "number") context.arc(0, 0, corners, 0, 2 * Math.PI);
    else for (let n = 0; n < corners.length; n += 2) context.lineTo(corners[n], corners[n + 1]);
    context.closePath();
    Object.assign(context, { fillStyle: colour, strokeStyle: SHADE, lineWidth: 1.5 }).fill();
    context.stroke();
    context.restore();
  }

  /** @param {Thing} thing @param {import("./thing.js").Handle} handle @param {number} selected @param {boolean} shaping */
  #handle(thing, { role, at, n }, selected, shaping) {
    if (role === "gap") return shaping || this.#badge(at, "#ffffffa0", 3.5);
    if (role === "rim") return this.#badge(at, "#ffffff", [-4, -4, 4, -4, 4, 4, -4, 4]);
    const [isSelected, height] = [role === "stop" && n === selected, role === "stop" ? thing.heightAt(n) : undefined];
    this.#badge(at, isSelected ? "#5fc4b4" : "#ffffff", isSelected ? 7 : 5.5);
    if (height !== undefined) this.#label(`${height} m`, at, 18, "11px", "#ffffff");
  }

  /** @param {Thing} thing */
  #name(thing) {
    const { table, list, middle, points, tool } = thing;
    const at = middle ?? between(points[(points.length - 1) >> 1] ?? [0, 0], points[points.length >> 1] ?? [0, 0], 0.5);
    if (this.pane.hides(at)) return;
    if (list === "site") this.#badge(at, tool.colour, 3.5);
    const font = list === "site" ? "600 13px" : "italic 13px";
    if (table.name)
      this.#label(table.name, at, list === "lake" ? 0 : -17, font, list === "site" ? "#ffffff" : tool.colour);
  }

  /** Writes some text, unless that would cover other text. @param {string} text @param {Point} at @param {number} down @param {string} font @param {string} colour */
  #label(text, at, down, font, colour) {
    const [{ context }, pixel] = [this, this.pane.pixelAt(at)];
    if (!pixel) return;
    Object.assign(context, {
      font: `${font} system-ui, sans-serif`,
      fillStyle: colour,
      strokeStyle: `${SHADE}d0`,
      lineWidth: 3.5,
    });
    const [x, y, half] = [pixel[0], pixel[1] + down, context.measureText(text).width / 2];
    if (
      this.#taken.some(
        ([left, top, right, bottom]) => x + half > left && x - half < right && y + 7 > top && y - 7 < bottom,
      )
    )
      return;
    this.#taken.push([x - half, y - 7, x + half, y + 7]);
    context.strokeText(text, x, y);
    context.fillText(text, x, y);
  }
}
