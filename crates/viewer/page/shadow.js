// The sun's views of the ground: cascades that grow from the nearest, which is crisp, to one that holds the hills.

import { Texture } from "./texture.js";
import { add, dot, matrix, scale } from "./vector.js";

/** @typedef {import("./vector.js").Vec3} Vec3 */
/** `sees` says whether any of a ball is in it, by its offset from the eye. @typedef {{ texel: number, matrix: Float32Array, sees: (x: number, y: number, z: number, radius: number) => boolean }} Cascade */

export const MOST_CASCADES = 4;
/** Metres that a cascade sees towards the sun and away from it, beyond its own half width. */
const DEPTH = 1500;
/** The half width of the finest, and about how many times wider each is than the last. */
const FINEST = 16;
const GROWTH = 6;

export class Shadows {
  /** @type {Texture | undefined} */
  #map;

  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.target = gl.createFramebuffer();
  }

  /**
   * The cascades for a camera. Their sizes and places move in steps, so that the shadows' edges hold still.
   * @param {import("./camera.js").Camera} camera @param {import("./vector.js").Axes} sun
   * @param {number} reach The metres that the widest should span each way.
   * @param {import("./quality.js").Quality} quality
   * @returns {Cascade[]}
   */
  aim(camera, { right, up, ahead }, reach, { shadowSide, nearestShadow }) {
    const [{ eye, focus }, orbits] = [camera, !camera.flying && !camera.walking];
    const first = Math.max(camera.walking ? 0 : nearestShadow * camera.distance, FINEST);
    const last = Math.max(reach, first);
    const count = Math.min(Math.ceil(Math.log(last / first) / Math.log(GROWTH) - 0.1) + 1, MOST_CASCADES);
    return Array.from({ length: count }, (_, n) => {
      const wanted = first * (last / first) ** (n / Math.max(count - 1, 1));
      const half = 1.25 ** Math.ceil(Math.log(wanted) / Math.log(1.25));
      const [texel, middle] = [(2 * half) / shadowSide, add(focus, camera.axes.ahead, orbits ? 0 : 0.55 * half)];
      const shift = (/** @type {Vec3} */ axis) => dot(eye, axis) - Math.round(dot(middle, axis) / texel) * texel;
      const row = (/** @type {Vec3} */ axis, reach = half) => [...scale(axis, 1 / reach), shift(axis) / reach];
      const [across, down] = [shift(right), shift(up)];
      return {
        texel,
        matrix: matrix([row(right), row(up), row(ahead, half + DEPTH), [0, 0, 0, 1]]),
        sees: (x, y, z, radius) =>
          Math.abs(x * right[0] + y * right[1] + z * right[2] + across) < half + radius &&
          Math.abs(x * up[0] + y * up[1] + z * up[2] + down) < half + radius,
      };
    });
  }

  /** Draws into each cascade's layer. @param {Cascade[]} cascades @param {number} side @param {(cascade: Cascade) => void} draw */
  render(cascades, side, draw) {
    const { gl } = this;
    if (this.#map?.size[0] !== side) {
      this.#map?.release();
      this.#map = new Texture(gl, "shadowMap", gl.DEPTH_COMPONENT24, [side, side, MOST_CASCADES]);
      this.#map.set(gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    }
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.target);
    gl.viewport(0, 0, side, side);
    gl.enable(gl.POLYGON_OFFSET_FILL);
    gl.polygonOffset(2, 4);
    for (const [layer, cascade] of cascades.entries()) {
      gl.framebufferTextureLayer(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, this.#map.texture, 0, layer);
      gl.clear(gl.DEPTH_BUFFER_BIT);
      draw(cascade);
    }
    gl.disable(gl.POLYGON_OFFSET_FILL);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  }
}
