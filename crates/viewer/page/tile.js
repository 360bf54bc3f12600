// One chunk on the GPU.

import { Geometry, upload } from "./gpu.js";

/** @typedef {import("./vector.js").Vec3} Vec3 */

export const CHUNK = 64;
/** The floats of one instance: its place and scale, its rotation, its tint, then its depth and how far inside it lies. */
const INSTANCE = [4, 4, 3, 2];
/** Room for the tallest scattered object, in metres. */
const CROWN = 16;

/** A stand-in model, whose buffers all of its instances share. */
export class StandIn {
  /** @param {WebGL2RenderingContext} gl @param {import("./server.js").Model} model */
  constructor(gl, { positions, normals, dark, light }) {
    this.parts = [positions, normals, dark, light].map((data) => ({ data, shared: upload(gl, data) }));
    this.vertices = positions.length / 3;
    /** Metres from its foot to its furthest point. */
    this.size = positions.reduce((most, metres) => Math.max(most, Math.abs(metres)), 0);
  }
}

export class Tile {
  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Map<string, StandIn>} standIns
   * @param {number} x @param {number} z
   * @param {import("./server.js").ChunkData} data
   */
  constructor(gl, standIns, x, z, { ground, walls, bridges, water, scatter, distances, side, heights, outer }) {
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
    this.water = water && new Geometry(gl).attributes(water.positions, [3]).triangles([water.indices]);
    this.layers = scatter.map(({ model, shadow, distance, instances }) => {
      const [standIn, geometry] = [/** @type {StandIn} */ (standIns.get(model)), new Geometry(gl)];
      for (const { data, shared } of standIn.parts) geometry.attributes(data, [3], { shared });
      geometry.attributes(instances, INSTANCE, { perInstance: true });
      return { standIn, geometry, shadow, distance, count: instances.length / 13 };
    });

    /** @type {Vec3} */
    this.origin = [x * CHUNK, 0, z * CHUNK];
    /** @type {Vec3} */
    this.middle = [(x + 0.5) * CHUNK, (heights[0] + heights[1]) / 2, (z + 0.5) * CHUNK];
    /** Of a ball round `middle` that holds the ground and what stands on it. */
    this.radius = Math.hypot(CHUNK / Math.SQRT2, (heights[1] - heights[0]) / 2) + CROWN;
    this.lowest = heights[0];
    this.distances = distances;
    this.outer = outer;
    this.side = side;
    /** The top of the ground or of its water, at each vertex of the grid. */
    this.tops = ground.depths.slice(0, side * side).map((depth, n) => ground.positions[3 * n + 1] + Math.max(depth, 0));
  }

  /** The highest top among the corners of the cell that holds a point. @param {Vec3} point */
  top(point) {
    const { side, origin, tops } = this;
    const [i, j] = [0, 2].map((axis) =>
      Math.min(Math.floor(((point[axis] - origin[axis]) / CHUNK) * (side - 1)), side - 2),
    );
    return Math.max(...[0, 1, side, side + 1].map((corner) => tops[j * side + i + corner]));
  }

  /** The top at a point, between those of the corners round it. @param {number} x @param {number} z */
  height(x, z) {
    const { side, origin, tops } = this;
    const [across, down] = [x - origin[0], z - origin[2]].map((metres) => (metres / CHUNK) * (side - 1));
    const [i, j] = [across, down].map((cells) => Math.min(Math.floor(cells), side - 2));
    const row = (/** @type {number} */ at) => tops[at] + (tops[at + 1] - tops[at]) * (across - i);
    const north = row(j * side + i);
    return north + (row((j + 1) * side + i) - north) * (down - j);
  }

  /** The coarsest level of detail that may be drawn from so far. @param {number} distance */
  level(distance) {
    return this.distances.findLastIndex((from) => distance >= from);
  }

  release() {
    for (const geometry of [
      this.ground,
      this.walls,
      this.bridges,
      this.water,
      ...this.layers.map((layer) => layer.geometry),
    ]) {
      geometry?.release();
    }
  }
}
