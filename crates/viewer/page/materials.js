// The textures of the materials in use, as the layers of two arrays, and the table that `materials.glsl` reads.

import { Texture } from "./texture.js";

/** @typedef {import("./server.js").Material} Material */

/** The arrays grow by so many layers. A chunk names a layer in a byte, and WebGL promises no more than that holds. */
const STEP = 8;
const MOST = 256;
/** As in `materials.glsl`. */
const ENLARGED = 6.3;
const PERIOD = 512;

export class Materials {
  /** @type {(Material | null)[]} */
  #layers = [];
  /** @type {Texture[]} */
  #arrays = [];
  /** The layers that the arrays lack. @type {Set<number>} */
  #fresh = new Set();
  #anisotropy = 0;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.table = new Texture(gl, "materialTable", gl.RGBA32F, [4, MOST]);
    this.rows = new Float32Array(16 * MOST);
  }

  /** Gives a material a layer, unless all are taken. @param {Material} material */
  add(material) {
    const layer = [...this.#layers, null].indexOf(null);
    if (layer >= MOST) return null;
    this.#layers[layer] = material;
    this.#fresh.add(layer);
    return { layer, release: () => void (this.#layers[layer] = null) };
  }

  /** Brings the GPU's copies up to date. @param {import("./vector.js").Vec3} anchor @param {number} anisotropy */
  prepare([x, , z], anisotropy) {
    const { gl } = this;
    const size = this.#layers.find((material) => material)?.size;
    if (size && (anisotropy !== this.#anisotropy || this.#layers.length > this.#arrays[0].size[2])) {
      for (const array of this.#arrays) array.release();
      const sides = [size, size, Math.ceil(this.#layers.length / STEP) * STEP];
      const how = { repeats: true, mipped: true, anisotropy };
      this.#arrays = [
        new Texture(gl, "colourHeight", gl.SRGB8_ALPHA8, sides, how),
        new Texture(gl, "normalRoughness", gl.RGBA8, sides, how),
      ];
      [this.#anisotropy, this.#fresh] = [anisotropy, new Set(this.#layers.keys())];
    }
    for (const [layer, material] of this.#layers.entries()) {
      if (!material) continue;
      const { mips, mean, tint, scale, isRock } = material;
      if (this.#fresh.delete(layer))
        mips.forEach((images, level) => images.forEach((texels, n) => this.#arrays[n].fill(texels, level, layer)));
      const anchors = [0, 1, 2, -1].flatMap((copy) => [x, z].map((metres) => (metres / scale / ENLARGED ** copy) % PERIOD));
      this.rows.set([...mean, tint, scale, Number(isRock), ...anchors], 16 * layer);
    }
    this.table.fill(this.rows);
  }
}

/**
 * The texture of a mesh's weights, with the layers of its materials filled in. It has none if one of those has no layer.
 * @param {WebGL2RenderingContext} gl @param {Uint8Array} weights @param {number} side @param {import("./assets.js").Lease} lease
 */
export function weightsOf(gl, weights, side, { layers }) {
  if (layers.includes(null)) return null;
  layers.forEach((layer, n) => (weights[4 * side * ((n >> 2) * (side + 1) + side) + (n % 4)] = layer ?? 0));
  return new Texture(gl, "weights", gl.RGBA8, [side, side + 1, Math.ceil(layers.length / 4)]).fill(weights);
}
