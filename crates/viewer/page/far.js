// Keeps the far view loaded.
//
// The server plans which tiles and chunks cover a view. A plan shows only once all of it has come, in place of the last,
// so the ground never has a hole or a crack. Where much is missing, a coarse plan goes first.

import { FarLook, FarTile } from "./far-tile.js";
import * as server from "./server.js";

/** @typedef {{ centre: [number, number], revision: number, detail: string, whole: boolean }} Wish */
/** @typedef {import("./server.js").FarPlan & { wish: Wish, query: Record<string, number | string> }} Plan */

const LANES = 2;
/** After a move of more chunks than this, the land is shown before its chunks are there. */
const JUMP = 24;
/** A coarse view is planned anew as the viewpoint moves, until the final one lacks no more tiles than this. */
const FEW = 40;

export class FarView {
  /** What is drawn. `chunks` are by "x,z". @type {{ plan: Plan, tiles: FarTile[], chunks: Set<string> } | null} */
  shown = null;
  /** The chunk round which the next plan needs chunks. @type {[number, number] | null} */
  centre = null;
  /** How many tiles the plan in hand still lacks. */
  behind = 0;
  /** @type {Wish | null} */
  #wish = null;
  /** The wish that has been met, as text. */
  #met = "null";
  #running = false;
  /** By their keys. @type {Map<string, FarLook>} */
  #looks = new Map();
  /** By their meshes' keys. One that failed has only its error. @type {Map<string, FarTile | string>} */
  #tiles = new Map();
  /** The last plan that was final, and the last that was not. Only their tiles and the shown ones are kept. @type {Map<number, Plan>} */
  #plans = new Map();
  /** @type {(() => void)[]} */
  #waiting = [];
  /** The tile in which a height was last found. @type {FarTile | undefined} */
  #last;

  /**
   * @param {import("./assets.js").Assets} assets
   * @param {object} land
   * @param {() => boolean} land.hasChunks Whether all chunks round `centre` have come. They go before any tile.
   * @param {() => void} land.recentred
   * @param {(swapped: boolean) => void} land.changed
   * @param {(error: unknown) => void} land.failed
   */
  constructor(assets, land) {
    this.assets = assets;
    this.land = land;
  }

  get settled() {
    return this.#met === JSON.stringify(this.#wish);
  }

  /** Why a tile that should show cannot be built, if one cannot. */
  get fault() {
    return this.shown?.plan.tiles.map(({ mesh }) => this.#tiles.get(mesh)).find((it) => typeof it === "string");
  }

  /** The top of the ground or of its water. @param {number} x @param {number} z */
  height(x, z) {
    if (this.#last?.height(x, z) === undefined)
      this.#last = this.shown?.tiles.find((it) => it.height(x, z) !== undefined);
    return this.#last?.height(x, z);
  }

  /** With no wish, it shows and holds nothing. @param {Wish | null} wish */
  follow(wish) {
    this.#wish = wish;
    if (!wish) {
      [this.shown, this.centre, this.#last, this.#met] = [null, null, undefined, "null"];
      this.#plans.clear();
      this.#sweep();
    }
    this.wake();
    if (!this.#running && !this.settled) this.#run().catch(this.land.failed);
  }

  /** Tells it that chunks have come. */
  wake() {
    for (const resume of this.#waiting.splice(0)) resume();
  }

  async #run() {
    this.#running = true;
    try {
      while (this.#wish && !this.settled) await this.#meet(this.#wish);
    } finally {
      [this.#running, this.behind] = [false, 0];
      this.#sweep();
    }
    this.land.changed(false);
  }

  /** Takes a step towards a wish. @param {Wish} wish */
  async #meet(wish) {
    this.#met = "";
    const away = (/** @type {Wish} */ { centre }) => Math.hypot(centre[0] - wish.centre[0], centre[1] - wish.centre[1]);
    /** Whether it is still worth going on, though the viewpoint may have moved by so many chunks. */
    const holds = (chunks = JUMP) =>
      this.#wish?.revision === wish.revision && this.#wish.detail === wish.detail && away(this.#wish) <= chunks;
    if (!wish.whole && (!this.shown || away(this.shown.plan.wish) > JUMP)) {
      await this.#show(await this.#plan(wish, "bare"), () => holds(Infinity));
      return;
    }
    this.centre = wish.centre;
    this.land.recentred();
    if (!(await this.#afterChunks(holds))) return;
    const final = await this.#plan(wish, "final");
    const missing = final.tiles.filter(({ look }) => !this.#looks.has(look)).length;
    const isRough = missing > (this.shown?.plan.query.coarse ? FEW : final.tiles.length / 2);
    if (isRough && !(await this.#show(await this.#plan(wish, "coarse"), holds))) return;
    if (await this.#show(final, () => holds(isRough ? 0 : JUMP))) this.#met = JSON.stringify(wish);
  }

  /** Waits for the chunks, and says whether to go on then. @param {() => boolean} holds */
  async #afterChunks(holds) {
    while (holds() && !this.land.hasChunks()) await new Promise((resume) => this.#waiting.push(() => resume(null)));
    return holds();
  }

  /** @param {Wish} wish @param {"bare" | "coarse" | "final"} stage A bare plan is coarse, and has no chunks. @returns {Promise<Plan>} */
  async #plan(wish, stage) {
    const [[x, z], coarse] = [wish.centre, Number(stage !== "final")];
    const query = { x, z, detail: wish.detail, coarse, chunks: Number(stage !== "bare") };
    const plan = { ...(await server.farPlan(query)), wish, query };
    if (this.#wish) this.#plans.set(coarse, plan);
    this.#sweep();
    return plan;
  }

  /** Fetches what a plan lacks and shows it, unless it is overtaken. @param {Plan} plan @param {() => boolean} holds */
  async #show(plan, holds) {
    const due = plan.tiles.filter(({ mesh }) => !this.#tiles.has(mesh));
    const lane = async () => {
      while (await (plan.query.chunks ? this.#afterChunks(holds) : holds())) {
        const place = due.shift();
        if (!place) return true;
        if (!(await this.#fetch(plan, place))) break;
        this.behind = due.length;
        this.land.changed(false);
      }
      due.length = 0;
      return false;
    };
    const ends = await Promise.allSettled(Array.from({ length: LANES }, lane));
    for (const end of ends) if (end.status === "rejected") throw end.reason;
    const all = plan.tiles.map(({ mesh }) => this.#tiles.get(mesh));
    if (!holds() || all.includes(undefined)) return false;
    this.shown = { plan, tiles: all.filter((it) => it instanceof FarTile), chunks: new Set(plan.chunks.map(String)) };
    this.#last = undefined;
    this.#sweep();
    this.land.changed(true);
    return true;
  }

  /** Says whether the tile is still as it was planned. @param {Plan} plan @param {import("./server.js").FarPlace} place */
  async #fetch({ query }, place) {
    const { gl } = this.assets;
    const [{ x, z, level }, held] = [place, Number(this.#looks.has(place.look))];
    const { key, look, mesh, error } = await server.farTile({ ...query, tile_x: x, tile_z: z, level, held });
    if (key !== place.mesh) return false;
    if (look) this.#looks.set(place.look, new FarLook(gl, look, await this.assets.lease(look.materials, look.scatter)));
    const own = this.#looks.get(place.look);
    if (mesh && own) this.#tiles.set(key, new FarTile(gl, place, mesh, own));
    else if (error) this.#tiles.set(key, error);
    return true;
  }

  #sweep() {
    const places = [...this.#plans.values(), ...(this.shown ? [this.shown.plan] : [])].flatMap(({ tiles }) => tiles);
    const used = new Set(places.flatMap(({ look, mesh }) => [look, mesh]));
    for (const held of [this.#tiles, this.#looks]) {
      for (const [key, it] of held) if (!used.has(key) && held.delete(key) && typeof it !== "string") it.release();
    }
  }
}
