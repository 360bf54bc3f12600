// A prop on the GPU, and the batches in which its instances are drawn.

import { Geometry } from "./gpu.js";
import { Texture } from "./texture.js";

/** @typedef {{ geometry: Geometry, image: Texture | null, uniforms: { cutout: number, tinted: boolean, foliage: boolean } }} Part */
/** @typedef {{ coverage: number, parts: Part[] }} Level */

/** The floats of a drawn instance, as `prop.glsl` takes them. */
const ATTRIBUTES = [4, 4, 4, 2];
const FLOATS = 14;
/** Where the server puts each value among the floats of an instance. The rotation, the tint and the water follow the scale. */
export const INSTANCE = { floats: 15, scale: 3, variant: 13, limit: 14 };

export class Prop {
  /** @param {WebGL2RenderingContext} gl @param {import("./server.js").Prop} data */
  constructor(gl, { size, variants, images }) {
    /** The metres along the longest side of its box. */
    this.size = size;
    this.images = images.map(({ size, pixels }) => {
      const image = new Texture(gl, "image", gl.SRGB8_ALPHA8, size, { repeats: true, mipped: true }).fill(pixels);
      gl.generateMipmap(gl.TEXTURE_2D);
      return image;
    });
    /** @type {Level[][]} */
    this.variants = variants.map((levels) =>
      levels.map(({ coverage, parts }) => ({
        coverage,
        parts: parts.map(({ vertices, indices, image, ...uniforms }) => ({
          geometry: new Geometry(gl).attributes(vertices, [3, 3, 3, 2]).triangles([indices]),
          image: image === null ? null : this.images[image],
          uniforms,
        })),
      })),
    );
  }

  /** As `Prop::level`. @param {number} variant @param {number} scale @param {number} distance */
  level(variant, scale, distance) {
    const levels = this.variants[variant] ?? this.variants[0];
    for (const level of levels) if (this.size * scale >= level.coverage * distance) return level;
    return levels[levels.length - 1];
  }

  release() {
    for (const image of this.images) image.release();
    for (const { parts } of this.variants.flat()) for (const { geometry } of parts) geometry.release();
  }
}

/** The instances of one pass, sorted by what they show, so that a forest takes a few draws and not a few for each chunk. */
export class Batch {
  /** @type {Map<Level, { floats: Float32Array, count: number, offset: number }>} */
  #lists = new Map();
  #sent = false;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.buffer = gl.createBuffer();
  }

  clear() {
    for (const [level, list] of this.#lists) {
      if (list.count === 0) this.#lists.delete(level);
      list.count = 0;
    }
    this.#sent = false;
  }

  /**
   * Adds the instance that starts at a place among the server's.
   * @param {Level} level @param {Float32Array} from @param {number} at
   * @param {import("./vector.js").Vec3} origin That of its list, from the anchor.
   * @param {number} width @param {number} height The factors on its size.
   */
  add(level, from, at, origin, width, height) {
    let list = this.#lists.get(level);
    if (!list) this.#lists.set(level, (list = { floats: new Float32Array(64 * FLOATS), count: 0, offset: 0 }));
    const to = FLOATS * list.count++;
    if (to === list.floats.length) {
      const full = list.floats;
      (list.floats = new Float32Array(2 * to)).set(full);
    }
    const { floats } = list;
    for (let n = 0; n < 3; n += 1) floats[to + n] = origin[n] + from[at + n];
    floats[to + 3] = width;
    for (let n = 4; n < 11; n += 1) floats[to + n] = from[at + n];
    floats[to + 11] = height;
    floats[to + 12] = from[at + 11];
    floats[to + 13] = from[at + 12];
  }

  /** @param {(hasImage: boolean) => import("./gpu.js").Program} use Makes the program for such parts current. */
  draw(use) {
    const { gl } = this;
    const lists = [...this.#lists].filter(([, { count }]) => count > 0);
    gl.bindBuffer(gl.ARRAY_BUFFER, this.buffer);
    if (!this.#sent) {
      let bytes = 0;
      for (const [, list] of lists) [list.offset, bytes] = [bytes, bytes + 4 * FLOATS * list.count];
      gl.bufferData(gl.ARRAY_BUFFER, bytes, gl.STREAM_DRAW);
      for (const [, it] of lists) gl.bufferSubData(gl.ARRAY_BUFFER, it.offset, it.floats, 0, FLOATS * it.count);
      this.#sent = true;
    }
    for (const hasImage of [false, true]) {
      let program;
      for (const [{ parts }, { count, offset }] of lists) {
        for (const { geometry, image, uniforms } of parts.filter(({ image }) => (image !== null) === hasImage)) {
          (program ??= use(hasImage)).set(uniforms);
          image?.bind();
          if (uniforms.foliage) gl.disable(gl.CULL_FACE);
          geometry.drawInstances(ATTRIBUTES, offset, count);
          gl.enable(gl.CULL_FACE);
        }
      }
    }
  }
}
