// All that is loaded of the world in 3D: its chunks, the far view beyond them, and the cover on them.

import { Cover } from "./cover.js";
import { FarView } from "./far.js";
import { Stream, chunkOf } from "./stream.js";
import { Tile } from "./tile.js";

/** @typedef {import("./vector.js").Vec3} Vec3 */

export class Land {
  /** What it last followed. @type {{ focus: Vec3, state: import("./server.js").State, first: [number, number] | null } | null} */
  #followed = null;

  /**
   * @param {import("./assets.js").Assets} assets
   * @param {(kept?: boolean) => void} changed `kept` says that there is nothing new to draw.
   * @param {(error: unknown) => void} failed
   */
  constructor(assets, changed, failed) {
    this.assets = assets;
    /** @type {Stream} */
    this.stream = new Stream(
      async (x, z, data) => new Tile(assets.gl, x, z, data, await assets.lease(data.materials, data.scatter)),
      (kept) => (this.far.wake(), changed(kept)),
      failed,
    );
    /** @type {FarView} */
    this.far = new FarView(assets, {
      hasChunks: () => this.stream.settled,
      recentred: () => this.#followChunks(),
      changed: (swapped) => {
        if (swapped) this.stream.retain(this.far.shown?.chunks);
        changed(!swapped);
      },
      failed,
    });
    this.cover = new Cover(assets, changed, failed);
  }

  get settled() {
    return this.stream.settled && this.far.settled && this.cover.settled;
  }

  /** What cannot be shown, and why. */
  get faults() {
    return [this.stream.faults || this.far.fault, this.assets.errors].filter(Boolean).join("\n");
  }

  /** The chunks to draw. Of a large world, those are the ones that the far view leaves room for. */
  get chunks() {
    return this.#followed?.state.whole ? this.stream.tiles : this.stream.among(this.far.shown?.chunks ?? []);
  }

  /** The top of the ground or the water, from whatever is drawn there now. @param {number} x @param {number} z */
  height(x, z) {
    return this.stream.height(x, z) ?? this.far.height(x, z);
  }

  /** The same, but only if it is up to date. @param {Vec3} point */
  top(point) {
    const isFresh = this.far.shown?.plan.wish.revision === this.#followed?.state.revision;
    return this.stream.top(point) ?? (isFresh ? this.far.height(point[0], point[2]) : undefined);
  }

  /**
   * @param {Vec3} focus @param {import("./server.js").State} state
   * @param {[number, number] | null} first Where the user is at work.
   * @param {string | null} detail That of the far view, if there is to be one.
   */
  follow(focus, state, first, detail) {
    const { revision, whole } = state;
    this.#followed = { focus, state, first };
    this.far.follow(detail ? { centre: chunkOf(focus), revision, detail, whole } : null);
    if (!detail) this.stream.retain();
    this.#followChunks();
  }

  /** Asks for nothing more until it next follows. */
  rest() {
    this.far.follow(null);
    this.stream.rest();
    this.cover.follow([0, 0, 0], [], { full: 0, end: 0 });
  }

  #followChunks() {
    if (!this.#followed) return;
    const { focus, state, first } = this.#followed;
    const centre = this.far.centre ?? (state.whole ? chunkOf(focus) : null);
    if (centre) this.stream.follow(centre, state.revision, first);
  }
}
