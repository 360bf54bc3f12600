/**
 * Game terrain from seamkit kits. The frame is right-handed with Y up, in metres, and chunks are 64 m a side.
 * Every call but `load` is synchronous. Bad input throws an `Error`, and leaves the module usable.
 */

/** Starts the module. `wasm` is `seamkit.wasm`, if it is not beside this file. */
export function load(wasm?: URL | string | BufferSource | WebAssembly.Module): Promise<Seamkit>;

export interface Seamkit {
  /** The version of the contract. */
  readonly contract: number;
  readonly kits: readonly Kit[];
  /** The names of the surfaces, in the order of `Samples.surfaces`. */
  readonly surfaces: readonly string[];
  /** One block as a closed solid, with a piece for each chunk. */
  block(kit: string, options?: BlockOptions): Piece[];
  /** The same block as a GLB. */
  blockGlb(kit: string, options?: BlockOptions): Uint8Array;
  /** Reads the text of a world file. */
  world(text: string, options?: WorldOptions): World;
}

export interface World {
  /** The least rectangle that holds every chunk. */
  readonly extent: { at: Place; size: [x: number, z: number] };
  readonly warnings: readonly string[];
  /** Every chunk, row by row. It throws if there are more than 65,536. */
  chunks(): Place[];
  has(x: number, z: number): boolean;
  /** Builds one chunk. It throws if that is not in the world. */
  chunk(x: number, z: number, options?: { lod?: 0 | 1 | 2; shading?: Shading }): Chunk;
  /** For each level of detail of a chunk, its greatest error and the distance from which it may be drawn. */
  levels(x: number, z: number): { error: number; distance: number }[];
  /** The ground at so many metres, or null off the world and in a hole. */
  query(x: number, z: number): Ground | null;
  castRay(origin: Vec3, direction: Vec3, reach?: number): { distance: number; point: Vec3; ground: Ground } | null;
  /** A GLB of these chunks, or of all. */
  glb(options?: { chunks?: Place[]; shading?: Shading }): Uint8Array;
}

/** The indices of a chunk. */
export type Place = [x: number, z: number];
export type Vec3 = [x: number, y: number, z: number];
export type Shading = "smooth" | "flat";
export type KnobValue = number | boolean | string;

export interface Kit {
  name: string;
  version: number;
  summary: string;
  habitat: string;
  /** The metres above the sea that it suits. */
  elevation: [low: number, high: number];
  /** From 0 (cold and wet) to 1 (hot and dry). */
  climate: [low: number, high: number];
  /** The metres that the land climbs over one chunk of it in a drawn map. */
  climb: number;
  reach: { rise: number; drop: number };
  knobs: Knob[];
}

export interface Knob {
  name: string;
  type: "number" | "whole" | "switch" | "choice" | "pitch";
  default: KnobValue;
  min?: number;
  max?: number;
  options?: KnobValue[];
  unit: string;
  help: string;
  /** Whether it moves the ground. */
  geometry: boolean;
}

export interface BlockOptions {
  /** The default is 1. */
  seed?: number | bigint | string;
  /** The lowest chunk. The default is the nearest place that suits the kit. */
  at?: Place;
  /** Chunks a side. The default is 1. */
  size?: 1 | 2 | 3 | 4;
  /** Metres between vertices. The default is the finest that fits 36,000 triangles. */
  pitch?: 0.5 | 1 | 2 | 4;
  /** Any knobs but `size` and `pitch`. */
  knobs?: Record<string, KnobValue>;
  shading?: Shading;
  /** In metres, or null for no sea. The default is 0. */
  seaLevel?: number | null;
  /** From 0 to 3. The default is 1. */
  rivers?: number;
  /** From 0.5 to 2. The default is 1. */
  riverSize?: number;
  /** From 0 to 4. The default is 1. */
  relief?: number;
}

export interface WorldOptions {
  /** What errors call the file. */
  name?: string;
  /** The bytes of each image that the text names, by that name. */
  files?: Record<string, BufferSource>;
}

/** The meshes of one chunk. Their x and z count from its `origin`. All of its arrays share one buffer, and are yours. */
export interface Piece {
  at: Place;
  origin: Vec3;
  ground: Mesh;
  water: Mesh | null;
  scatter: Scatter[];
}

export interface Chunk extends Piece {
  kit: string;
  samples: Samples;
}

/** Counter-clockwise triangles, with three numbers a vertex in each of the other lists. */
export interface Mesh {
  positions: Float32Array;
  normals: Float32Array;
  /** Linear light, as three.js and glTF take it. */
  colours: Float32Array;
  indices: Uint32Array;
}

/** Exact values at `z * side + x`. Beside a finer chunk, the extra vertices of that side follow. */
export interface Samples {
  pitch: number;
  side: number;
  heights: Float64Array;
  /** The heights with no kit. */
  base: Float64Array;
  /** The water's level, where that is above the ground. */
  water: Float64Array;
  /** A weight for each of `Seamkit.surfaces` a vertex. They sum to 255. */
  surfaces: Uint8Array;
}

/** The instances of one layer. Every 4th, or every 16th, is an even thinning. */
export interface Scatter {
  kit: string;
  layer: string;
  model: string;
  drawDistance: number;
  shadow: boolean;
  ids: BigUint64Array;
  positions: Float32Array;
  /** Quaternions: x, y, z, w. */
  rotations: Float32Array;
  scales: Float32Array;
  /** Linear light. */
  tints: Float32Array;
}

export interface Ground {
  height: number;
  normal: Vec3;
  kit: string;
  surface: string;
  /** The water's level, or null on dry ground. */
  water: number | null;
}
