// One chunk on the GPU, and what the page knows of its ground.

import { Geometry } from "./gpu.js";
import { weightsOf } from "./materials.js";
import { layersOf } from "./scatter.js";
import { Water } from "./water.js";

/** @typedef {import("./vector.js").Vec3} Vec3 */

export const CHUNK = 64;
/** Room for the tallest scattered object, in metres. */
export const CROWN = 16;

export class Tile {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {number} x @param {number} z
   * @param {import("./server.js").ChunkData} data
   * @param {import("./assets.js").Lease} lease Of its materials and its props.
   */
  constructor(gl, x, z, data, lease) {
    const { ground, walls, bridges, water, weights, side, heights } = data;
    const solid = (/** @type {import("./server.js").Solid} */ { positions, normals, colours, depths, levels }) =>
      new Geometry(gl)
        .attributes(positions, [3])
        .attributes(normals, [4])
        .attributes(colours, [4])
        .attributes(depths, [1])
        .triangles(levels);
    this.ground = solid(ground);
    this.walls = walls && solid(walls);
    this.bridges = bridges && solid(bridges);
    this.water = water && new Water(gl, water);
    this.lease = lease;
    this.layers = layersOf(data.scatter, lease);
    this.weights = weightsOf(gl, weights, side, lease);

    /** @type {Vec3} */
    this.origin = [x * CHUNK, 0, z * CHUNK];
    /** @type {Vec3} */
    this.middle = [(x + 0.5) * CHUNK, (heights[0] + heights[1]) / 2, (z + 0.5) * CHUNK];
    const crown = Math.max(CROWN, ...this.layers.map(({ prop, largest }) => prop.size * largest));
    /** Of a ball round `middle` that holds the ground and what stands on it. */
    this.radius = Math.hypot(CHUNK / Math.SQRT2, (heights[1] - heights[0]) / 2) + crown;
    this.lowest = heights[0];
    this.distances = data.distances;
    this.outer = data.outer;
    this.hasCover = data.hasCover;
    /** The ground, and the water's depth, at each vertex of the grid. */
    this.depths = ground.depths.slice(0, side * side);
    this.floors = this.depths.map((_, n) => ground.positions[3 * n + 1]);
    this.decks = data.decks?.slice();
  }

  /** The highest of the ground and its water among the corners of the cell that holds a point. @param {Vec3} point */
  top([x, , z]) {
    const { corners } = this.#cell(this.floors, x, z);
    return Math.max(...corners.map((at) => this.floors[at] + Math.max(this.depths[at], 0)));
  }

  /** The top of the ground or of its water at a point. @param {number} x @param {number} z */
  height(x, z) {
    return this.#between(this.floors, x, z) + Math.max(this.#between(this.depths, x, z), 0);
  }

  /** The heights of the ground, of any water and of any bridge's deck. @param {number} x @param {number} z */
  footing(x, z) {
    const [ground, depth, { decks }] = [this.#between(this.floors, x, z), this.#between(this.depths, x, z), this];
    let deck = decks ? this.#between(decks, x, z) : NaN;
    if (decks && Number.isNaN(deck))
      deck =
        this.#cell(decks, x, z)
          .corners.map((at) => decks[at])
          .find(isFinite) ?? NaN;
    return { ground, water: depth > 0 ? ground + depth : -Infinity, deck: Number.isNaN(deck) ? -Infinity : deck };
  }

  /** The coarsest level of detail that may be drawn from so far. @param {number} distance */
  level(distance) {
    return this.distances.findLastIndex((from) => distance >= from);
  }

  release() {
    for (const part of [this.ground, this.walls, this.bridges, this.water, this.weights, this.lease]) part?.release();
  }

  /** @param {Float32Array} grid @param {number} x @param {number} z */
  #cell(grid, x, z) {
    return cellOf(grid, (x - this.origin[0]) / CHUNK, (z - this.origin[2]) / CHUNK);
  }

  /** @param {Float32Array} grid @param {number} x @param {number} z */
  #between(grid, x, z) {
    return between(grid, (x - this.origin[0]) / CHUNK, (z - this.origin[2]) / CHUNK);
  }
}

/** The cell of a square grid at these shares of its side, and the place within it. @param {Float32Array} grid @param {number} x @param {number} z */
function cellOf(grid, x, z) {
  const side = Math.sqrt(grid.length);
  const [i, j] = [Math.min(Math.floor(x * (side - 1)), side - 2), Math.min(Math.floor(z * (side - 1)), side - 2)];
  const first = j * side + i;
  return { corners: [first, first + 1, first + side, first + side + 1], u: x * (side - 1) - i, v: z * (side - 1) - j };
}

/** A grid's value on the triangles that the ground's mesh has. @param {Float32Array} grid @param {number} x @param {number} z */
export function between(grid, x, z) {
  const { corners, u, v } = cellOf(grid, x, z);
  const [first, bend, last] = [grid[corners[0]], grid[corners[u > v ? 1 : 2]], grid[corners[3]]];
  return first + (bend - first) * Math.max(u, v) + (last - bend) * Math.min(u, v);
}
