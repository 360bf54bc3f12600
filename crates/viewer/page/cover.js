// Keeps the ground cover near the eye loaded, in patches, each with as many of its clumps as can show.

import { coverShare, layersOf } from "./scatter.js";
import * as server from "./server.js";
import { CHUNK } from "./tile.js";
import { add } from "./vector.js";

/** @typedef {import("./tile.js").Tile} Tile */
/** @typedef {import("./vector.js").Vec3} Vec3 */
/** @typedef {{ tile: Tile, column: number, row: number, middle: Vec3, radius: number, share: number }} Need */
/** `born` is when the first cover came to its place. @typedef {Need & import("./scatter.js").Holder & { born: number, release: () => void }} Patch */

const PATCH = 16;
/** The metres that the eye may move before a patch lacks a clump. */
const AHEAD = 6;
const LANES = 2;

export class Cover {
  /** @type {Map<string, Patch>} */
  #held = new Map();
  /** Nearest first. @type {Map<string, Need>} */
  #needed = new Map();
  /** @type {Set<string>} */
  #loading = new Set();

  /** @param {import("./assets.js").Assets} assets @param {() => void} changed @param {(error: unknown) => void} failed */
  constructor(assets, changed, failed) {
    this.assets = assets;
    this.changed = changed;
    this.failed = failed;
  }

  get patches() {
    return [...this.#held.values()].filter(({ layers }) => layers.length > 0);
  }

  get settled() {
    return this.#loading.size === 0;
  }

  /** @param {Vec3} eye @param {Tile[]} tiles @param {{ full: number, end: number }} range */
  follow(eye, tiles, range) {
    const away = (/** @type {{ middle: Vec3, radius: number }} */ { middle, radius }) =>
      Math.max(Math.hypot(...add(middle, eye, -1)) - radius - AHEAD, 0);
    const [needs, count] = [/** @type {Need[]} */ ([]), CHUNK / PATCH];
    for (const tile of tiles.filter((tile) => tile.hasCover && away(tile) < range.end)) {
      for (let n = 0; n < count * count; n += 1) {
        const [column, row] = [n % count, Math.floor(n / count)];
        const [x, , z] = add(tile.origin, [column + 0.5, 0, row + 0.5], PATCH);
        const ground = (east = 0, south = 0) => tile.footing(x + (east * PATCH) / 2, z + (south * PATCH) / 2).ground;
        const rise = Math.max(...[-1, 1].flatMap((i) => [-1, 1].map((j) => Math.abs(ground(i, j) - ground()))));
        const ball = {
          middle: /** @type {Vec3} */ ([x, ground(), z]),
          radius: Math.hypot(PATCH / Math.SQRT2, rise) + 1,
        };
        // Shares go in steps, so that a patch is asked for only a few times as the eye comes nearer.
        const share = coverShare(range, away(ball));
        if (share > 0)
          needs.push({ tile, column, row, ...ball, share: 2 ** Math.max(Math.ceil(Math.log2(share)), -4) });
      }
    }
    needs.sort((a, b) => away(a) - away(b));
    this.#needed = new Map(needs.map((need) => [`${need.middle[0]},${need.middle[2]}`, need]));
    for (const [key, patch] of this.#held) if (!this.#needed.has(key) && this.#held.delete(key)) patch.release();
    this.#load();
  }

  #load() {
    for (const [key, need] of this.#needed) {
      if (this.#loading.size >= LANES) return;
      const held = this.#held.get(key);
      const isGood = held?.tile === need.tile && held.share >= need.share;
      if (!isGood && !this.#loading.has(key)) this.#fetch(key, need).catch(this.failed);
    }
  }

  /** The old patch stays until the new one is there. @param {string} key @param {Need} need */
  async #fetch(key, need) {
    const { tile, column, row, share } = need;
    this.#loading.add(key);
    try {
      const lists = await server.cover({ x: tile.origin[0] / CHUNK, z: tile.origin[2] / CHUNK, column, row, share });
      const [lease, old] = [await this.assets.lease([], lists), this.#held.get(key)];
      const [layers, born] = [layersOf(lists, lease), old?.born ?? performance.now()];
      if (this.#needed.has(key))
        this.#held.set(key, { ...need, origin: tile.origin, layers, born, release: lease.release });
      else lease.release();
      old?.release();
    } finally {
      this.#loading.delete(key);
    }
    this.#load();
    this.changed();
  }
}
