// The surface of the water of a chunk or a far tile, on the GPU.

import { Geometry } from "./gpu.js";
import { Texture } from "./texture.js";

export class Water {
  /** @param {WebGL2RenderingContext} gl @param {import("./server.js").Water} data */
  constructor(gl, { positions, depths, indices, image }) {
    this.geometry = new Geometry(gl).attributes(positions, [3]).attributes(depths, [1]).triangles([indices]);
    const side = Math.sqrt((image?.length ?? 0) / 4);
    this.image = image && new Texture(gl, "image", gl.RGBA8, [side, side]).fill(image);
  }

  /** @param {import("./gpu.js").Program} program */
  draw(program) {
    program.set({ hasImage: Boolean(this.image) });
    this.image?.bind();
    this.geometry.draw();
  }

  release() {
    this.geometry.release();
    this.image?.release();
  }
}
