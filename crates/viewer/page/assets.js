// The materials and the props that are in use. Each is fetched when it is first named, and dropped some time after its last use.

import { Materials } from "./materials.js";
import { Prop } from "./prop.js";
import * as server from "./server.js";

/** So many of each kind are kept while nothing uses them. */
const SPARE = 16;

/**
 * What one chunk, tile or patch uses. One that the world no longer has is null, and its user is about to be replaced.
 * @typedef {{ layers: (number | null)[], props: (Prop | null)[], release: () => void }} Lease
 */

/** @template {{ release: () => void }} T */
class Shelf {
  /** The least recently used comes first. @type {Map<string, { users: number, item: Promise<T | null>, error?: string | null }>} */
  #entries = new Map();

  /** @param {(id: string) => Promise<{ item: T | null, error?: string | null }>} load */
  constructor(load) {
    this.load = load;
  }

  get errors() {
    return [...this.#entries.values()].flatMap(({ users, error }) => (users > 0 && error) || []);
  }

  /** Gives an item, and the function that gives it back. @param {string} id */
  take(id) {
    const entry = this.#entries.get(id) ?? { users: 0, item: Promise.resolve(null) };
    if (!this.#entries.delete(id)) {
      const forget = () => this.#entries.delete(id);
      entry.item = this.load(id).then(({ item, error }) => ((entry.error = error), item));
      entry.item.then((item) => item ?? forget(), forget);
      const unused = [...this.#entries].filter(([, { users }]) => users === 0);
      for (const [id, { item }] of unused.slice(0, -SPARE)) {
        this.#entries.delete(id);
        item.then((item) => item?.release(), Boolean);
      }
    }
    this.#entries.set(id, entry);
    entry.users += 1;
    return { item: entry.item, give: () => void (entry.users -= 1) };
  }
}

export class Assets {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.materials = new Materials(gl);
    this.layers = new Shelf(async (id) => {
      const { material, error } = await server.material(id);
      return { item: material ? this.materials.add(material) : null, error };
    });
    this.props = new Shelf(async (id) => {
      const { prop, error } = await server.prop(id);
      return { item: prop ? new Prop(gl, prop) : null, error };
    });
  }

  /** What is wrong with the files of those in use. */
  get errors() {
    return [...new Set([...this.layers.errors, ...this.props.errors])].join("\n");
  }

  /** @param {string[]} materials @param {{ prop: string }[]} scatter @returns {Promise<Lease>} */
  async lease(materials, scatter) {
    const layers = materials.map((id) => this.layers.take(id));
    const props = scatter.map(({ prop }) => this.props.take(prop));
    const release = () => [...layers, ...props].forEach(({ give }) => give());
    try {
      const all = [Promise.all(layers.map(({ item }) => item)), Promise.all(props.map(({ item }) => item))];
      const [found, models] = await Promise.all(/** @type {[Promise<{ layer: number }[]>, Promise<Prop[]>]} */ (all));
      return { layers: found.map((it) => it?.layer ?? null), props: models, release };
    } catch (error) {
      release();
      throw error;
    }
  }
}
