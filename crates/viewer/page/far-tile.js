// One tile of the far view on the GPU. Its look lasts while its own land does, and its mesh while its neighbours do too.

import { Geometry } from "./gpu.js";
import { weightsOf } from "./materials.js";
import { layersOf } from "./scatter.js";
import { Texture } from "./texture.js";
import { CHUNK, CROWN, between } from "./tile.js";
import { Water } from "./water.js";

/** @typedef {import("./vector.js").Vec3} Vec3 */

export class FarLook {
  /** @param {WebGL2RenderingContext} gl @param {import("./server.js").FarLook} data @param {import("./assets.js").Lease} lease */
  constructor(gl, { side, image, morphImage, morphDistance, weights, scatter }, lease) {
    const coarser = Math.sqrt(morphImage.length / 8);
    this.images = [
      new Texture(gl, "farImage", gl.RGBA8, [side, side, 2]).fill(image),
      new Texture(gl, "morphImage", gl.RGBA8, [coarser, coarser, 2]).fill(morphImage),
    ];
    this.weights = weightsOf(gl, weights, side, lease);
    this.morphDistance = morphDistance;
    this.lease = lease;
    this.layers = layersOf(scatter, lease);
  }

  release() {
    for (const part of [...this.images, this.weights, this.lease]) part?.release();
  }
}

export class FarTile {
  /**
   * @param {WebGL2RenderingContext} gl @param {import("./server.js").FarPlace} place
   * @param {import("./server.js").FarMesh} mesh @param {FarLook} look
   */
  constructor(gl, { x, z, level }, { positions, morphs, indices, water, heights, tops }, look) {
    this.ground = new Geometry(gl).attributes(positions, [3]).attributes(morphs, [3]).triangles([indices]);
    this.water = water && new Water(gl, water);
    this.look = look;
    this.layers = look.layers;
    this.weights = look.weights;
    this.size = CHUNK * 2 ** level;
    /** @type {Vec3} */
    this.origin = [x * CHUNK, 0, z * CHUNK];
    /** @type {Vec3} */
    this.middle = [x * CHUNK + this.size / 2, (heights[0] + heights[1]) / 2, z * CHUNK + this.size / 2];
    this.radius = Math.hypot(this.size / Math.SQRT2, (heights[1] - heights[0]) / 2) + CROWN;
    this.tops = tops.slice();
  }

  /** The top of the ground or of its water, if the point is in it. @param {number} x @param {number} z */
  height(x, z) {
    const [across, down] = [(x - this.origin[0]) / this.size, (z - this.origin[2]) / this.size];
    return across >= 0 && across < 1 && down >= 0 && down < 1 ? between(this.tops, across, down) : undefined;
  }

  release() {
    this.ground.release();
    this.water?.release();
  }
}
