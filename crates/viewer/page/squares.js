// The pictures that the map is made of: far tiles, which come quickly, and from near by the chunks themselves.

import { distance } from "./plane.js";
import * as server from "./server.js";
import { CHUNK } from "./tile.js";

/** @typedef {import("./plane.js").Point} Point */
/** `pitch` is the metres of a far tile's pixel, or 0 for a chunk. @typedef {{ corner: Point, metres: number, pitch: number, version: string }} Square */

/** Pixels along a far tile, and the finest and the coarsest pitch of one. */
const FAR = { pixels: 64, finest: 8, coarsest: 512 };
/** The most chunks that are built for the map. Contract 1 gets more, since its first chunks cost less. */
const MOST_CHUNKS = [2500, 400];
/** The most chunks along a side that the server lists. */
const MOST_LISTED = 64;
/** The most pictures that are kept beyond those that show. */
const SPARE = 1500;
const LANES = 2;

export class Squares {
  /** @type {Map<string, Square & { picture: ImageBitmap | null, foundation?: string | null }>} */
  #held = new Map();
  /** In the order in which they are asked for. @type {Map<string, Square>} */
  #wanted = new Map();
  /** @type {Set<string>} */
  #loading = new Set();
  /** The chunks that were listed last, and the question that they answer. @type {{ asked: string, squares: Square[] }} */
  #listed = { asked: "", squares: [] };
  #listing = false;
  /** Follows the latest view again. */
  #again = () => {};
  #land = "";

  /** @param {() => void} arrived @param {(error: unknown) => void} failed */
  constructor(arrived, failed) {
    this.arrived = arrived;
    this.failed = failed;
  }

  get settled() {
    return !this.#listing && this.#loading.size === 0;
  }

  /** What to draw, from the bottom up. Old land stays until the new has come over it, so that nothing flickers. */
  get shown() {
    const height = (/** @type {Square} */ { pitch, version }) =>
      pitch === 0 ? 0 : -pitch - (version === this.#land ? 0 : 1000);
    const keeps = (/** @type {string} */ key, /** @type {Square} */ { pitch, version }) =>
      this.#wanted.has(key) || (pitch > 0 && (version === this.#land || !this.settled));
    const shown = [...this.#held].flatMap(([key, { picture, ...it }]) =>
      picture && keeps(key, it) ? { ...it, picture } : [],
    );
    return shown.sort((a, b) => height(a) - height(b));
  }

  /** Asks for nothing more. */
  rest() {
    [this.#wanted, this.#again] = [new Map(), () => {}];
  }

  /** @param {import("./server.js").State} state @param {Point[]} view Its corners. @param {number} scale @param {Point} first */
  follow(state, view, scale, first) {
    this.#again = () => this.follow(state, view, scale, first);
    this.#land = `${state.land}`;
    const { at, size } = state.extent;
    const low = [0, 1].map((axis) => Math.max(Math.floor(view[0][axis] / CHUNK), at[axis]));
    const high = [0, 1].map((axis) => Math.min(Math.floor(view[1][axis] / CHUNK), at[axis] + size[axis] - 1));
    const [across, down] = [0, 1].map((axis) => Math.max(high[axis] - low[axis] + 1, 0));
    const few = across * down <= MOST_CHUNKS[Number(state.contract > 1)] && Math.max(across, down) <= MOST_LISTED;
    const asked = few && across * down > 0 ? `${low},${across},${down},${state.revision}` : "";
    if (!asked) this.#listed = { asked, squares: [] };
    else if (asked !== this.#listed.asked && !this.#listing) this.#list(asked, low, across, down).catch(this.failed);

    const far = (/** @type {number} */ pitch) => {
      const [metres, squares] = [pitch * FAR.pixels, /** @type {Square[]} */ ([])];
      const index = (/** @type {number} */ chunk) => Math.floor((chunk * CHUNK) / metres);
      for (let j = index(low[1]); j <= index(high[1]) && across * down > 0; j += 1) {
        for (let i = index(low[0]); i <= index(high[0]); i += 1) {
          squares.push({ corner: [i * metres, j * metres], metres, pitch, version: this.#land });
        }
      }
      return squares;
    };
    const pitch = Math.min(Math.max(2 ** Math.ceil(Math.log2(scale)), FAR.finest), FAR.coarsest);
    // A coarse picture of it all comes first.
    const rounds = [
      pitch < FAR.coarsest && !few ? far(2 * pitch) : [],
      few && across * down < 50 ? [] : far(pitch),
      this.#listed.squares,
    ];
    const away = (/** @type {Square} */ { corner, metres }) =>
      distance([corner[0] + metres / 2, corner[1] + metres / 2], first);
    const ordered = rounds.flatMap((squares) => squares.toSorted((a, b) => away(a) - away(b)));
    this.#wanted = new Map(ordered.map((square) => [`${square.corner},${square.pitch}`, square]));
    for (const key of this.#held.keys()) {
      if (this.#held.size > this.#wanted.size + SPARE && !this.#wanted.has(key)) this.#held.delete(key);
    }
    this.#load();
  }

  /** @param {string} asked @param {number[]} low @param {number} across @param {number} down */
  async #list(asked, [x, z], across, down) {
    this.#listing = true;
    const listed = await server.within({ x, z, across, down }).finally(() => (this.#listing = false));
    /** @type {Square[]} */
    const squares = listed.map(([x, z, version]) => ({
      corner: [x * CHUNK, z * CHUNK],
      metres: CHUNK,
      pitch: 0,
      version,
    }));
    this.#listed = { asked, squares };
    this.#again();
    this.arrived();
  }

  #load() {
    for (const [key, square] of this.#wanted) {
      if (this.#loading.size >= LANES) return;
      if (this.#held.get(key)?.version !== square.version && !this.#loading.has(key))
        this.#fetch(key, square).catch(this.failed);
    }
  }

  /** @param {string} key @param {Square} square */
  async #fetch(key, square) {
    this.#loading.add(key);
    const [held, [x, z]] = [this.#held.get(key), square.corner.map((metres) => metres / CHUNK)];
    const asked = server.picture({ x, z, pitch: square.pitch }, held?.foundation);
    const { picture, foundation, kept } = await asked.finally(() => this.#loading.delete(key));
    this.#held.set(key, { ...square, foundation, picture: kept && held ? held.picture : picture });
    this.#load();
    this.arrived();
  }
}
