// Keeps the chunks round the viewpoint loaded, nearest first.

import * as server from "./server.js";
import { CHUNK } from "./tile.js";

/** @typedef {import("./tile.js").Tile} Tile */
/** @typedef {import("./vector.js").Vec3} Vec3 */

/** Chunks that are asked for at once. A browser opens six connections, and the controls need some. */
const LANES = 3;
/** The most faults of chunks that are spelt out. */
const MOST_FAULTS = 3;

export class Stream {
  /** Each chunk that was answered, by "x,z". One that failed may have no tile. */
  #held = /** @type {Map<string, { cacheKey: string, foundation?: string | null, tile?: Tile }>} */ (new Map());
  /** The cache key that each chunk should have, nearest first. */
  #wanted = /** @type {Map<string, string>} */ (new Map());
  /** The chunks that are missing or out of date, in the order in which they are asked for. */
  #due = /** @type {Set<string>} */ (new Set());
  #first = /** @type {[number, number] | null} */ (null);
  /** Why each chunk that has failed did. */
  #errors = /** @type {Map<string, string>} */ (new Map());
  #loading = /** @type {Set<string>} */ (new Set());
  /** The list that is needed, and the one that `#wanted` is. */
  #asked = "";
  #listed = "";
  #listing = false;
  /** Chunks that stay though they are not wanted, since the far view that shows has room for just these. */
  #retained = /** @type {Set<string>} */ (new Set());
  /** How many chunks have been built since the page was opened. */
  built = 0;

  /**
   * @param {(x: number, z: number, data: import("./server.js").ChunkData) => Promise<Tile>} makeTile
   * @param {(kept?: boolean) => void} changed `kept` says that there is nothing new to draw.
   * @param {(error: unknown) => void} failed
   */
  constructor(makeTile, changed, failed) {
    this.makeTile = makeTile;
    this.changed = changed;
    this.failed = failed;
  }

  get tiles() {
    return [...this.#held.values()].flatMap(({ tile }) => tile ?? []);
  }

  /** The tiles of these chunks. @param {Iterable<string>} keys */
  among(keys) {
    return [...keys].flatMap((key) => this.#held.get(key)?.tile ?? []);
  }

  /** The tile that holds a point. @param {number} x @param {number} z */
  at(x, z) {
    return this.#held.get(`${Math.floor(x / CHUNK)},${Math.floor(z / CHUNK)}`)?.tile;
  }

  /** How many chunks are missing or out of date. */
  get behind() {
    return this.#due.size;
  }

  get shown() {
    return this.#held.size;
  }

  get settled() {
    return this.#listed === this.#asked && this.behind === 0;
  }

  /** Why chunks cannot be built: the first few reasons, and how many more there are. */
  get faults() {
    const all = [...new Set(this.#errors.values())];
    const more = all.length - MOST_FAULTS;
    return [...all.slice(0, MOST_FAULTS), ...(more > 0 ? [`and ${more} more`] : [])].join("\n");
  }

  /** The height of the lowest ground that is loaded, if any is. */
  get lowest() {
    const { tiles } = this;
    return tiles.length > 0 ? Math.min(...tiles.map((tile) => tile.lowest)) : -Infinity;
  }

  /** The top of the ground or the water at a point, if it is loaded and up to date. @param {Vec3} point */
  top(point) {
    const key = `${chunkOf(point)}`;
    const [held, asked, listed] = [this.#held.get(key), this.#asked.split(",")[2], this.#listed.split(",")[2]];
    return asked === listed && held?.cacheKey === this.#wanted.get(key) ? held?.tile?.top(point) : undefined;
  }

  /** The same, but from whatever is drawn there now. @param {number} x @param {number} z */
  height(x, z) {
    return this.at(x, z)?.height(x, z);
  }

  /** @param {[number, number]} centre A chunk. @param {number} revision The world's. @param {[number, number] | null} first Where the user is at work. */
  follow(centre, revision, first) {
    this.#first = first;
    this.#asked = `${centre},${revision}`;
    if (!this.#listing && this.#asked !== this.#listed) this.#list().catch(this.failed);
  }

  /** Drops the chunks that are neither wanted nor among these. @param {Set<string>} [keys] */
  retain(keys = new Set()) {
    const before = this.#retained;
    this.#retained = keys;
    for (const key of before) if (!this.#wanted.has(key) && !keys.has(key)) this.#drop(key);
  }

  /** Asks for nothing more until it next follows. */
  rest() {
    [this.#asked, this.#listed, this.#due] = ["", "", new Set()];
  }

  /** Asks again for whatever went unanswered. */
  resume() {
    this.#listed = "";
  }

  async #list() {
    this.#listing = true;
    try {
      while (this.#listed !== this.#asked) {
        const asked = this.#asked;
        const [x, z] = asked.split(",").map(Number);
        const near = await server.near(x, z);
        if (!this.#asked) return;
        this.#wanted = new Map(near.map(([x, z, cacheKey]) => [`${x},${z}`, cacheKey]));
        const due = near.filter(([x, z, cacheKey]) => this.#held.get(`${x},${z}`)?.cacheKey !== cacheKey);
        const [east, south] = this.#first?.map((metres) => metres / CHUNK - 0.5) ?? [x, z];
        due.sort((a, b) => Math.hypot(a[0] - east, a[1] - south) - Math.hypot(b[0] - east, b[1] - south));
        this.#due = new Set(due.map(([x, z]) => `${x},${z}`));
        this.#listed = asked;
        for (const key of this.#held.keys()) if (!this.#wanted.has(key) && !this.#retained.has(key)) this.#drop(key);
        this.#load();
        this.changed();
      }
    } finally {
      this.#listing = false;
    }
  }

  #load() {
    for (const key of this.#due) {
      if (this.#loading.size >= LANES) return;
      if (!this.#loading.has(key)) this.#fetch(key, this.#wanted.get(key) ?? "").catch(this.failed);
    }
  }

  /** The old tile stays until the new one is there, so that a change never flickers. @param {string} key @param {string} wanted */
  async #fetch(key, wanted) {
    const [x, z] = key.split(",").map(Number);
    this.#loading.add(key);
    let answer, tile;
    try {
      answer = await server.chunk(x, z, this.#held.get(key)?.foundation);
      tile = answer.chunk && (await this.makeTile(x, z, answer.chunk));
    } finally {
      this.#loading.delete(key);
    }
    const { cacheKey = "", foundation, kept, error } = answer;
    // The world may have changed since it was listed. The next list will agree with this answer.
    if (this.#wanted.get(key) === wanted) this.#wanted.set(key, cacheKey);
    const held = this.#held.get(key);
    // One that was dropped meanwhile cannot be kept, and stays due.
    if (this.#wanted.has(key) && (held || !kept)) {
      if (!kept) this.#drop(key);
      this.#held.set(key, { cacheKey, foundation, tile: kept ? held?.tile : tile });
      if (error) this.#errors.set(key, error);
      if (this.#wanted.get(key) === cacheKey) this.#due.delete(key);
      else if (this.#asked) this.#due.add(key);
      if (!kept) this.built += 1;
    } else {
      tile?.release();
    }
    this.#load();
    this.changed(kept);
  }

  /** @param {string} key */
  #drop(key) {
    this.#held.get(key)?.tile?.release();
    this.#held.delete(key);
    this.#errors.delete(key);
  }
}

/** The indices of the chunk that holds a point. @param {Vec3} point @returns {[number, number]} */
export const chunkOf = ([x, , z]) => [Math.floor(x / CHUNK), Math.floor(z / CHUNK)];
