// One table of the world file as a shape on the ground: where it lies, and how its handles change it.

import { between, circle, curve, distance, inWords, lengthOf, whole } from "./plane.js";
import { capital, toolOf } from "./tools.js";

/** @typedef {import("./plane.js").Point} Point */
/** @typedef {import("./server.js").Table} Table */
/** One item of a line: a point, a point with a height, or the name of a site. @typedef {Point | { at: Point, height?: number } | string} Stop */
/** `n` counts the stops. A `gap` adds one before stop `n`. @typedef {{ role: "stop" | "gap" | "middle" | "rim", at: Point, n: number }} Handle */

/** The metres to which a site is level, if it does not say. */
const SITE_RADIUS = 40;
/** The steps of a curve from one point to the next. */
const STEPS = 10;

/** Text that two tables share if they are equal, whatever the order of their keys. @param {unknown} table */
export const canonical = (table) =>
  JSON.stringify(table, (_, value) =>
    value?.constructor === Object
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );

/** A thing never changes. What changes it gives a new table. */
export class Thing {
  /**
   * @param {string} list @param {number} place Among the tables of its list, or -1 if the file does not have it.
   * @param {Table} table @param {import("./server.js").Survey} survey
   * @param {Point[][]} [roads] The ways that were found for a route.
   */
  constructor(list, place, table, survey, roads = []) {
    this.list = list;
    this.place = place;
    this.table = table;
    this.survey = survey;
    this.roads = roads;
    this.tool = toolOf(list, table);
    /** The key of its line, if it has one. */
    this.key = ["points", "outline", "between"].find((key) => key in table);
    /** @type {Stop[]} */
    this.stops = this.key ? table[this.key] : [];
    const site = (/** @type {string} */ name) => survey.sites.find((it) => it.name === name)?.at;
    /** @type {Point[]} */
    this.points = this.stops.map((stop) => {
      if (typeof stop === "string") return site(stop) ?? [0, 0];
      return Array.isArray(stop) ? stop : stop.at;
    });
    /** @type {Point | undefined} */
    this.middle = table.at ?? (list === "site" ? site(table.name) : undefined);
    /** @type {number} */
    this.radius = table.radius ?? (list === "site" ? SITE_RADIUS : 0);
  }

  /** The same thing with other values. @param {Table} table */
  with(table) {
    return new Thing(this.list, this.place, table, this.survey);
  }

  get isClosed() {
    return this.key === "outline" || !this.key;
  }

  /** Whether it is a brush's work, which shows only when it is asked for. */
  get isBrushed() {
    return this.list === "zone" || (this.list === "edit" && this.tool.name !== "road");
  }

  /** The fewest stops that its line can have. */
  get fewest() {
    return this.key === "outline" ? 3 : this.list === "range" || this.isBrushed ? 1 : 2;
  }

  /** @returns {string} */
  get title() {
    const { name, kit } = this.table;
    const sites = this.stops.filter((stop) => typeof stop === "string");
    if (sites.length > 1) return sites.join(" – ");
    return name ?? (kit ? `${capital(kit)} zone` : `${capital(this.tool.name)}${this.list === "dry" ? " area" : ""}`);
  }

  /** How large it is, in words. */
  get size() {
    if (this.key === "outline") return "outline";
    const long = this.lines.reduce((sum, line) => sum + lengthOf(line), 0);
    return this.key && long > 0 ? inWords(long) : this.radius ? `r ${inWords(this.radius)}` : "";
  }

  /** Its centre line, or its edge. @returns {Point[][]} */
  get lines() {
    const { points, middle, table } = this;
    if (this.roads.length > 0) return this.roads;
    if (this.key === "outline") return [[...points, ...points.slice(0, 1)]];
    if (this.key) return [this.list === "river" || this.tool.name === "road" ? curve(points, STEPS) : points];
    if (!middle) return [];
    if (table.size === undefined) return [circle(middle, this.radius)];
    const corners = [-1, -1, 1, -1, 1, 1, -1, 1, -1, -1];
    return [[0, 2, 4, 6, 8].map((n) => this.#corner(corners[n], corners[n + 1]))];
  }

  /** @returns {Handle[]} */
  get handles() {
    const { points, middle } = this;
    if (!this.key) {
      if (!middle) return [];
      const rim = this.table.size === undefined ? circle(middle, this.radius)[0] : this.#corner(1, 1);
      return [
        { role: "rim", at: rim, n: 0 },
        { role: "middle", at: middle, n: 0 },
      ];
    }
    const [line] = this.with(this.table).lines;
    const halfway = (/** @type {number} */ n) => {
      const road = this.roads.length === points.length - 1 ? this.roads[n] : undefined;
      if (road) return road[road.length >> 1];
      return line.length > points.length + 1 ? line[(n + 0.5) * STEPS] : between(line[n], line[n + 1], 0.5);
    };
    /** @type {Handle[]} */
    const gaps = points.slice(this.isClosed ? 0 : 1).map((_, n) => ({ role: "gap", at: halfway(n), n: n + 1 }));
    /** @type {Handle[]} */
    const stops = points.map((at, n) => ({ role: "stop", at, n }));
    return [...stops.filter(({ n }) => typeof this.stops[n] !== "string"), ...gaps];
  }

  /** Its table once a handle lies at a point. @param {Handle} handle @param {Point} to @returns {Table} */
  dragged({ role, n }, to) {
    const { table, stops, middle = to } = this;
    if (role === "middle") return { ...table, at: whole(to) };
    if (role === "stop") return this.withStop(n, movedTo(stops[n], to));
    if (role === "gap") return this.withStops(stops.toSpliced(n, 0, this.#newStop(n, to)));
    if (table.size === undefined) return { ...table, radius: Math.max(Math.round(distance(middle, to)), 1) };
    const times = distance(middle, to) / distance(middle, this.#corner(1, 1));
    const scaled = (/** @type {number} */ side) => Math.max(Math.round(side * times), 1);
    return { ...table, size: Array.isArray(table.size) ? table.size.map(scaled) : scaled(table.size) };
  }

  /** Its table once all of it has moved as from one point to another. @param {Point} from @param {Point} to @returns {Table} */
  shifted(from, to) {
    const moved = (/** @type {Point} */ [x, z]) => whole([x + to[0] - from[0], z + to[1] - from[1]]);
    if (!this.key) return { ...this.table, at: moved(this.middle ?? from) };
    return this.withStops(this.stops.map((stop, n) => movedTo(stop, moved(this.points[n]))));
  }

  /** @param {Stop[]} stops @returns {Table} */
  withStops(stops) {
    return { ...this.table, [this.key ?? "points"]: stops };
  }

  /** @param {number} n @param {Stop} stop */
  withStop(n, stop) {
    return this.withStops(this.stops.with(n, stop));
  }

  /** The height that a stop is held to, if any. @param {number} n @returns {number | undefined} */
  heightAt(n) {
    const stop = this.stops[n];
    return typeof stop === "object" && !Array.isArray(stop) ? stop.height : undefined;
  }

  /** A range's new point is as high as those beside it. @param {number} n @param {Point} at @returns {Stop} */
  #newStop(n, at) {
    if (this.list !== "range") return whole(at);
    return { at: whole(at), height: Math.round(((this.heightAt(n - 1) ?? 0) + (this.heightAt(n) ?? 0)) / 2) };
  }

  /** A corner of its rectangle. @param {number} east @param {number} south @returns {Point} */
  #corner(east, south) {
    const { size, turn = 0, at } = this.table;
    const [across, down] = Array.isArray(size) ? size : [size, size];
    const [x, z, angle] = [(east * across) / 2, (south * down) / 2, (turn * Math.PI) / 180];
    return [at[0] + x * Math.cos(angle) - z * Math.sin(angle), at[1] + x * Math.sin(angle) + z * Math.cos(angle)];
  }
}

/** @param {Stop} stop @param {Point} to @returns {Stop} */
function movedTo(stop, to) {
  if (typeof stop === "string") return stop;
  return Array.isArray(stop) ? whole(to) : { ...stop, at: whole(to) };
}

/** All that a world file has drawn, in the order of its lists. @param {import("./server.js").State} state */
export function thingsOf({ tables, survey }) {
  return Object.entries(tables).flatMap(([list, all]) =>
    all.map((table, place) => {
      const roads = list === "route" ? survey.roads.filter(({ route }) => route === place) : [];
      return new Thing(
        list,
        place,
        table,
        survey,
        roads.map(({ line }) => line),
      );
    }),
  );
}
