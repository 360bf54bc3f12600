// What the pointer does with each tool, on the map and on the ground alike.

import { newGesture } from "./control.js";
import { away, distance, encloses, simplified, whole } from "./plane.js";
import * as server from "./server.js";
import { CHUNK } from "./tile.js";
import { SELECT } from "./tools.js";

/** @typedef {import("./plane.js").Point} Point */
/** @typedef {import("./editor.js").Held} Held */
/** @typedef {import("./thing.js").Thing} Thing */
/** @typedef {import("./marks.js").Pane} Pane */

/**
 * A press that the editor has taken. `pixel` is a place in the pane, and `at` the ground there.
 * @typedef {{ move: (at: Point, pixel: Point) => void, release: (dragged: boolean) => void }} Press
 */

/** The pixels within which the pointer takes a handle or a line. */
const GRIP = 8;
/** The pixels by which a line that is drawn by hand may be straightened. */
const STRAIGHTEN = 7;
/** The share of its radius by which a stroke may be. */
const STROKE_STRAIGHTEN = 0.12;
/** So many of the last points of a stroke may still move while it is drawn. */
const OPEN_POINTS = 3;

export class Gestures {
  /** The discs that may still be on their way to the file, whose names are taken too. @type {Held[]} */
  #placed = [];

  /** @param {import("./editor.js").Editor} editor */
  constructor(editor) {
    this.editor = editor;
  }

  /** Follows the pointer, and gives the cursor for it. @param {Pane} pane @param {Point | null} pixel */
  hover(pane, pixel) {
    const { editor } = this;
    const { gesture } = editor.tool;
    editor.pointer = pixel && pane.groundAt(pixel);
    editor.hovered = pixel && (gesture === "select" || gesture === "join") ? this.#thingAt(pane, pixel) : null;
    if (pixel && this.#handleAt(pane, pixel)) return "move";
    return editor.obstacle
      ? "not-allowed"
      : gesture !== "select"
        ? "crosshair"
        : editor.hovered
          ? "pointer"
          : "default";
  }

  /** Takes a press, or leaves it to the camera. @param {Pane} pane @param {Point} pixel @param {boolean} alt @returns {Press | null} */
  press(pane, pixel, alt) {
    const { editor } = this;
    const [{ held, tool }, at, handle] = [editor, pane.groundAt(pixel), this.#handleAt(pane, pixel)];
    if (!editor.free) return null;
    if (held && handle)
      return alt && held.shown.list === "range" ? this.#lift(held, handle, pixel) : this.#drag(held, handle);
    if (!at || editor.obstacle) return null;
    if (tool === SELECT) {
      const thing = this.#thingAt(pane, pixel);
      const isHeld = thing && thing.list === held?.shown.list && thing.place === held.shown.place;
      if (held && isHeld) return this.#shift(held, at);
      // Elsewhere on a thing that is not selected, a drag is the camera's.
      const grips = (/** @type {import("./thing.js").Handle} */ { at, role }) =>
        (role === "stop" || role === "middle") && distance(pane.pixelAt(at) ?? [Infinity, 0], pixel) <= GRIP;
      if (!thing?.handles.some(grips)) return null;
      editor.select(thing);
      return this.press(pane, pixel, alt);
    }
    const tolerance = STRAIGHTEN * pane.metresPerPixel(at);
    if (tool.gesture === "line") return this.#line(at, tolerance);
    if (tool.gesture === "join") return this.#join(at, this.#thingAt(pane, pixel));
    if (tool.gesture === "disc")
      return alt && ["lake", "dry"].includes(tool.list) ? this.#outline(at, tolerance) : this.#disc(at);
    return tool.name === "paint" && editor.state.cells ? this.#cells(at) : this.#stroke(at);
  }

  /** Selects what a click of the camera's was on, and says whether there was anything. @param {Pane} pane @param {Point} pixel */
  click(pane, pixel) {
    if (this.editor.tool !== SELECT) return true;
    this.editor.select(this.#thingAt(pane, pixel));
    return this.editor.held !== null;
  }

  /** Ends the line that is being drawn, if it has points enough. */
  finish() {
    const { held } = this.editor;
    if (!held?.shaping || held.shown.stops.length < held.shown.fewest) return;
    this.#done(held);
  }

  /** Files a thing, unless Escape has dropped it meanwhile. @param {Held} held */
  #done(held) {
    if (this.editor.held !== held) return;
    held.shaping = false;
    this.editor.commit(held);
    this.editor.changed();
  }

  /** A press that gives a thing another table as it moves, and files that when it ends. @param {Held} held @param {(at: Point, pixel: Point) => import("./server.js").Table} tableAt @returns {Press} */
  #reshape(held, tableAt) {
    return {
      move: (at, pixel) => {
        held.shaping = true;
        this.editor.shape(held, tableAt(at, pixel));
      },
      release: () => (held.shaping ? this.#done(held) : this.editor.changed()),
    };
  }

  /** @param {Held} held @param {import("./thing.js").Handle} handle */
  #drag(held, handle) {
    const { shown } = held;
    held.stop = handle.role === "stop" || handle.role === "gap" ? handle.n : -1;
    const press = this.#reshape(held, (at) => shown.dragged(handle, at));
    if (handle.role === "gap") press.move(handle.at, [0, 0]);
    return press;
  }

  /** A range's point rises by a metre for each pixel. @param {Held} held @param {import("./thing.js").Handle} handle @param {Point} from */
  #lift(held, handle, from) {
    if (handle.role !== "stop") return this.#drag(held, handle);
    const [{ shown }, { n, at }] = [held, handle];
    held.stop = n;
    return this.#reshape(held, (_, [, y]) =>
      shown.withStop(n, { at, height: Math.round((shown.heightAt(n) ?? 0) + from[1] - y) }),
    );
  }

  /** @param {Held} held @param {Point} from */
  #shift(held, from) {
    const { shown } = held;
    held.stop = -1;
    return this.#reshape(held, (at) => shown.shifted(from, at));
  }

  /** A click adds a point, and a second on that point ends the line. A drag draws the rest of it. @param {Point} start @param {number} tolerance @returns {Press} */
  #line(start, tolerance) {
    const { editor } = this;
    const { height, ...values } = editor.tool.values;
    const held = editor.held?.shaping ? editor.held : editor.begin({ ...values, points: [] });
    const [{ shown }, trail] = [held, [start]];
    const [last, lastHeight] = [shown.points.at(-1), shown.heightAt(shown.stops.length - 1)];
    if (last && distance(last, start) <= Math.max(tolerance, 1)) return { move() {}, release: () => this.finish() };
    const stop = (/** @type {Point} */ at) => (shown.list === "range" ? { at, height: lastHeight ?? height } : at);
    const show = () => editor.shape(held, shown.withStops([...shown.stops, ...tidy(trail, tolerance).map(stop)]));
    show();
    held.stop = shown.list === "range" ? shown.stops.length : -1;
    return { move: (at) => (trail.push(at), show()), release: (dragged) => dragged && this.finish() };
  }

  /** @param {Point} at @param {Thing | null} site @returns {Press} */
  #join(at, site) {
    const { editor } = this;
    const held = editor.held?.shaping ? editor.held : editor.begin({ ...editor.tool.values, between: [] });
    const [{ shown }, stop] = [held, site?.table.name ?? whole(at)];
    const repeats = `${shown.stops.at(-1)}` === `${stop}`;
    if (!repeats) editor.shape(held, shown.withStops([...shown.stops, stop]));
    // A drag from one site to another joins them too.
    const release = (/** @type {boolean} */ dragged) => {
      const other = dragged && editor.hovered?.table.name;
      if (other && other !== stop) editor.shape(held, held.shown.withStops([...held.shown.stops, other]));
      if (site || repeats || other) this.finish();
    };
    return { move() {}, release };
  }

  /** @param {Point} middle */
  #disc(middle) {
    const { editor } = this;
    const table = {
      ...editor.tool.values,
      at: whole(middle),
      ...(editor.tool.list === "site" && { name: this.#freeName() }),
    };
    const held = editor.begin(table);
    this.#placed = [...this.#placed.filter(({ sending }) => sending), held];
    editor.changed();
    return this.#reshape(held, (at) => ({ ...table, radius: Math.max(Math.round(distance(middle, at)), 1) }));
  }

  /** @param {Point} start @param {number} tolerance @returns {Press} */
  #outline(start, tolerance) {
    const { editor } = this;
    const [values, trail] = [{ ...editor.tool.values }, [start]];
    delete values.radius;
    const held = editor.begin({ ...values, outline: [whole(start)] });
    return {
      move: (at) => (trail.push(at), editor.shape(held, { ...values, outline: tidy(trail, tolerance) })),
      release: () => (held.shown.stops.length < held.shown.fewest ? editor.select(null) : this.#done(held)),
    };
  }

  /** The ground follows the brush while it moves. All of the stroke is one table, and one step of undo. @param {Point} start @returns {Press} */
  #stroke(start) {
    const { editor } = this;
    const [values, trail, gesture] = [{ ...editor.tool.values }, [start], newGesture()];
    const held = editor.begin({ ...values, at: whole(start) });
    const levelled = async () => {
      const hit = await server.below(start).catch(() => null);
      if (hit) values.level = Math.round(hit.point[1]);
    };
    const ready = values.kind === "flatten" && values.level === undefined ? levelled() : Promise.resolve();
    // A zone can reshape the land and move the routes, which takes too long to follow the pointer.
    const isLive = held.shown.list === "edit";
    let sent = "";
    /** The points before the trail. They never move again, so a long stroke rebuilds only its end. @type {Point[]} */
    const laid = [];
    const send = () => {
      const open = simplified(trail, Math.max(STROKE_STRAIGHTEN * values.radius, 0.7));
      laid.push(...open.splice(0, open.length - OPEN_POINTS));
      trail.splice(0, trail.indexOf(open[0]));
      const points = inWholeMetres([...laid, ...open]);
      if (`${points}` === sent) return;
      sent = `${points}`;
      editor.shape(held, { ...values, ...(points.length > 1 ? { points } : { at: points[0] }) });
      if (isLive) editor.commit(held, gesture);
    };
    const end = () => {
      if (editor.held !== held) return;
      if (!isLive) editor.commit(held);
      editor.select(null);
    };
    void ready.then(send);
    return {
      move: (at) => (trail.push(at), void ready.then(send)),
      release: () => void ready.then(end),
    };
  }

  /** Paints the cells of a map in letters. @param {Point} start @returns {Press} */
  #cells(start) {
    const { editor } = this;
    const [{ kit, radius }, gesture] = [editor.tool.values, newGesture()];
    /** @type {Map<string, Point>} */
    const chunks = new Map();
    let last = start;
    const move = (/** @type {Point} */ at) => {
      const [before, reach] = [chunks.size, Math.max(radius, CHUNK / 2)];
      const span = (/** @type {number} */ axis) =>
        [Math.min(last[axis], at[axis]) - reach, Math.max(last[axis], at[axis]) + reach].map((it) =>
          Math.floor(it / CHUNK),
        );
      const [[west, east], [north, south]] = [span(0), span(1)];
      for (let z = north; z <= south; z += 1) {
        for (let x = west; x <= east; x += 1) {
          const under = Math.floor(at[0] / CHUNK) === x && Math.floor(at[1] / CHUNK) === z;
          if (under || away([(x + 0.5) * CHUNK, (z + 0.5) * CHUNK], [last, at]) <= radius)
            chunks.set(`${x},${z}`, [x, z]);
        }
      }
      last = at;
      if (chunks.size > before) editor.send(() => ({ paint: { chunks: [...chunks.values()], kit } }), gesture);
    };
    move(start);
    return { move, release() {} };
  }

  #freeName() {
    const coming = this.#placed
      .filter(({ sending, shown }) => sending && shown.list === "site")
      .map(({ shown }) => shown.table);
    const taken = new Set([...this.editor.state.tables.site, ...coming].map(({ name }) => name));
    let number = taken.size + 1;
    while (taken.has(`site ${number}`)) number += 1;
    return `site ${number}`;
  }

  /** @param {Pane} pane @param {Point} pixel */
  #handleAt(pane, pixel) {
    const { held } = this.editor;
    const handles = held && !held.shaping ? held.shown.handles : [];
    const gaps = handles.map(
      ({ at, role }) => distance(pane.pixelAt(at) ?? [Infinity, 0], pixel) + (role === "stop" ? 0 : 1),
    );
    const least = Math.min(...gaps);
    return least <= GRIP ? handles[gaps.indexOf(least)] : null;
  }

  /** A site comes before a line, a line before an area, and a brush's work last. @param {Pane} pane @param {Point} pixel */
  #thingAt(pane, pixel) {
    const [{ things, tool, held }, at] = [this.editor, pane.groundAt(pixel)];
    if (!at) return null;
    const grip = GRIP * pane.metresPerPixel(at);
    const rank = (/** @type {Thing} */ thing) => {
      const { lines, isClosed, isBrushed, list, radius } = thing;
      const near = lines.some((line) => away(at, line) <= grip + (isClosed ? 0 : radius));
      if (!near && !(isClosed && lines.some((line) => encloses(at, line)))) return Infinity;
      if (list === "site") return 0;
      if (tool.gesture === "join") return Infinity;
      return list === "zone" ? 4 : isBrushed ? 3 : near ? 1 : 2;
    };
    const all = held?.refused ? [...things, held.shown] : things;
    const ranks = all.map(rank);
    const best = Math.min(...ranks);
    return best < Infinity ? all[ranks.lastIndexOf(best)] : null;
  }
}

/** @param {Point[]} line */
const inWholeMetres = (line) => line.map(whole).filter((point, n, all) => `${point}` !== `${all[n - 1]}`);

/** A trail of the pointer as a few points in whole metres. @param {Point[]} trail @param {number} tolerance */
const tidy = (trail, tolerance) => inWholeMetres(simplified(trail, tolerance));
