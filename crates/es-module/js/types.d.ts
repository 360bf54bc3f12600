/**
 * Game terrain from seamkit kits. The frame is right-handed with Y up, in metres, and chunks are 64 m a side.
 * Every call but `load` and `loadDecoders` is synchronous. Bad input throws an `Error`, and leaves the module usable.
 * A later release may add properties to any object, and values to any list of names.
 */

/** Starts the module. `wasm` is `seamkit.wasm`, if it is not beside this file. */
export function load(wasm?: Wasm): Promise<Seamkit>;

/** A WebAssembly file: where it is, its bytes, or the compiled module. */
export type Wasm = URL | string | BufferSource | WebAssembly.Module;

export interface Seamkit {
  /** The latest version of the contract. Each world has its own. */
  readonly contract: number;
  readonly kits: readonly Kit[];
  /** The names of the surfaces, in the order of `Samples.surfaces`. */
  readonly surfaces: readonly string[];
  /** What a kit file says of itself. None of its code is run. */
  kitFile(bytes: Uint8Array | ArrayBuffer): Kit;
  /** One block as a closed solid, with a piece for each chunk. `kit` is a name, or the bytes of a kit file. */
  block(kit: string | Uint8Array | ArrayBuffer, options?: BlockOptions): Piece[];
  /** The same block as a GLB. */
  blockGlb(kit: string | Uint8Array | ArrayBuffer, options?: BlockOptions): Uint8Array;
  /** Reads the text of a world file. */
  world(text: string, options?: WorldOptions): World;
  /**
   * Loads the second file now, which contract 2, images, kit files, `atlas` and `spawnPoint` need. Without this, the
   * first call that needs it waits.
   * `wasm` is `decoders.wasm`, if it is not beside this file.
   */
  loadDecoders(wasm?: Wasm): Promise<void>;
}

export interface World {
  /** The version of the contract that its file names. */
  readonly contract: number;
  /** The least rectangle that holds every chunk: its lowest chunk, and its size in chunks. */
  readonly extent: { at: ChunkPos; size: [x: number, z: number] };
  /** What is likely to look wrong, a line each. */
  readonly warnings: readonly string[];
  /** Every chunk, row by row. It throws if there are more than 65,536. */
  chunks(): ChunkPos[];
  /** Whether the world has the chunk with these indices. */
  has(x: number, z: number): boolean;
  /** Builds the chunk with these indices. It throws if that is not in the world. Level 0 keeps every vertex. */
  chunk(x: number, z: number, options?: { lod?: 0 | 1 | 2; shading?: Shading }): Chunk;
  /** For each level of detail of a chunk, its greatest error and the distance from which it may be drawn, in metres. */
  levels(x: number, z: number): { error: number; distance: number }[];
  /** The ground at these world metres, or null off the world and in a hole. */
  query(x: number, z: number): Probe | null;
  /** Where a ray first meets the ground or a bridge within `reach` metres, which is endless by default. */
  castRay(origin: Vec3, direction: Vec3, reach?: number): RayHit | null;
  /** The nearest place to these world metres that is dry, level and clear, or null if none is within reach. */
  spawnPoint(x: number, z: number, footing?: Footing): Vec3 | null;
  /** The sites, roads, rivers and lakes of the world, or of a rectangle of its chunks. It covers at most 65,536. */
  atlas(region?: { at?: ChunkPos; size?: [x: number, z: number] }): Atlas;
  /** A GLB of these chunks, or of all. */
  glb(options?: { chunks?: ChunkPos[]; shading?: Shading }): Uint8Array;
}

/** The indices of a chunk, within ±156,250. Chunk [0, 0] spans x and z from 0 to 64 m. */
export type ChunkPos = [x: number, z: number];
export type Vec3 = [x: number, y: number, z: number];
export type Shading = "smooth" | "flat";
export type KnobValue = number | boolean | string;

export interface Kit {
  name: string;
  version: number;
  summary: string;
  /** Which side of the sea's surface it works on. */
  habitat: "land" | "sea" | "shore";
  /** The metres above the sea that it suits. */
  elevation: [low: number, high: number];
  /** From 0 (cold and wet) to 1 (hot and dry). */
  climate: [low: number, high: number];
  /** The metres that the land climbs over one chunk of it in a drawn map. */
  climb: number;
  /** The most metres that it lifts and lowers the base. */
  reach: { rise: number; drop: number };
  /** The lowest version of the contract that it works in. */
  contract: number;
  /** The land that it wants under it in contract 2. */
  landform: "hills" | "plain" | "range" | "plateau" | "marsh";
  /** What it suits in contract 2: metres, °C, shares from 0 to 1, and rise over run. */
  biome: Record<
    "elevation" | "temperature" | "moisture" | "slope" | "wetness" | "coast_distance",
    [low: number, high: number]
  >;
  knobs: Knob[];
  /** Those that it declares, besides the surfaces. `images` are the names of files, and `cover` those of its kinds. */
  materials: { name: string; surface: string; texture: string; images: string[]; cover: string[] }[];
  /** Its own models, each with the name of a GLB file for each variant. */
  models: { name: string; files: string[] }[];
  /** That of its kit file, unless it is compiled in. */
  sha256?: string;
}

export interface Knob {
  name: string;
  type: "number" | "whole" | "switch" | "choice" | "pitch";
  default: KnobValue;
  /** The range, if its values are numbers. */
  min?: number;
  max?: number;
  /** The values of a choice or a pitch. */
  options?: KnobValue[];
  /** Such as `m`. It is empty for a plain number. */
  unit: string;
  help: string;
  /** Whether it moves the ground. */
  geometry: boolean;
}

export interface BlockOptions {
  /** A whole number from 0 to 2^64 - 1; from 2^53 up, not as a `number`. The default is 1. */
  seed?: number | bigint | string;
  /** The lowest chunk. The default is the nearest place that suits the kit. */
  at?: ChunkPos;
  /** Chunks a side. The default is 1. */
  size?: 1 | 2 | 3 | 4;
  /** Metres between vertices. The default is the finest that fits 36,000 triangles. */
  pitch?: 0.5 | 1 | 2 | 4;
  /** Any knobs but `size` and `pitch`. */
  knobs?: Record<string, KnobValue>;
  /** The default is smooth. */
  shading?: Shading;
  /** In metres, or null for no sea. The default is 0. */
  seaLevel?: number | null;
  /** How many rivers there are, from 0 to 3. The default is 1. */
  rivers?: number;
  /** Scales their width, from 0.5 to 2. The default is 1. */
  riverSize?: number;
  /** Scales the base's small bumps, from 0 to 4. The default is 1. */
  relief?: number;
  /** The version of the contract. The default is the lowest that the kit works in. */
  contract?: 1 | 2;
  /** The size of the geography in contract 2, from 0.05 to 4. The default is 1. */
  scale?: number;
}

export interface WorldOptions {
  /** What errors call the file. */
  name?: string;
  /** The bytes of each image and kit file that the text names, by that name. */
  files?: Record<string, BufferSource>;
}

/** The meshes of one chunk. Their x and z count from its `origin`. All of its arrays share one buffer, and are yours. */
export interface Piece {
  at: ChunkPos;
  /** Its corner with the lowest x and z, in world metres. */
  origin: Vec3;
  ground: Mesh;
  water: Mesh | null;
  /** The parts of bridges that lie over it. The mesh is its own collider. */
  bridges: Mesh | null;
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
  /** Metres between vertices. */
  pitch: number;
  /** Vertices along a side. */
  side: number;
  /** In metres, as are `base` and `water`. */
  heights: Float64Array;
  /** The heights with no kit. */
  base: Float64Array;
  /** The water's level, where that is above the ground. */
  water: Float64Array;
  /** A weight for each of `Seamkit.surfaces` a vertex. They sum to 255. */
  surfaces: Uint8Array;
  /** Each material that shows, with a weight a vertex. Those of one surface sum to that surface's weight. */
  materials: { name: string; surface: string; weights: Uint8Array }[];
}

/** The instances of one layer. Every 4th, or every 16th, is an even thinning. */
export interface Scatter {
  kit: string;
  layer: string;
  /** The name of its stand-in. */
  model: string;
  /** The name of the model that a kit or the world shows in the stand-in's place, or null. */
  ownModel: string | null;
  /** The metres beyond which it need not be drawn. */
  drawDistance: number;
  shadow: boolean;
  /** Each is the same in every build of the world. */
  ids: BigUint64Array;
  /** x, y and z in metres from the piece's `origin`. */
  positions: Float32Array;
  /** Quaternions: x, y, z, w. */
  rotations: Float32Array;
  /** Factors on the model's size. */
  scales: Float32Array;
  /** Linear light: r, g, b. */
  tints: Float32Array;
}

/** One place on the ground. */
export interface Probe {
  /** In metres, as is `water`. */
  height: number;
  /** The triangle's unit normal. */
  normal: Vec3;
  kit: string;
  /** The one of `Seamkit.surfaces` that has the most weight. */
  surface: string;
  /** The name of the material that has the most weight among those of that surface. */
  material: string;
  /** The water's level, or null on dry ground. */
  water: number | null;
  /** The height of the deck of a bridge over it, or null. The other values are those of the ground below. */
  deck: number | null;
}

/** Where a ray ended, in world metres. */
export interface RayHit {
  distance: number;
  point: Vec3;
  /** The ground there, or under that point of a bridge. */
  ground: Probe;
  /** Whether it met a bridge. */
  bridge: boolean;
}

export interface Footing {
  /** The metres round the place that must be dry, level and clear, up to 32. The default is 1. */
  radius?: number;
  /** The steepest rise over run that counts as level, up to 2. The default is 0.2. */
  slope?: number;
  /** How many metres away the place may lie, up to 2048. The default is 256. */
  reach?: number;
}

export type Vec2 = [x: number, z: number];

/** What a build writes as `atlas.json`. All is in world metres, and an index is a place in one of these lists. */
export interface Atlas {
  /** The version of this format. */
  atlas: number;
  /** The corners of the rectangle that it covers. */
  from: Vec2;
  to: Vec2;
  sites: { name: string; at: Vec3; radius: number; rim: number }[];
  roads: Road[];
  crossings: Crossing[];
  ranges: { name: string | null; points: Vec3[] }[];
  rivers: River[];
  lakes: Lake[];
}

export interface Road {
  /** The names of the sites on which it starts and ends. */
  between: [string | null, string | null];
  /** The index in the world of the route that it is part of. */
  route: number | null;
  width: number;
  /** The rise over run that it was held to. */
  grade: number;
  surface: string;
  material: string;
  /** As `#rrggbb`. */
  colour: string;
  /** Its centre line. */
  points: Vec3[];
}

export interface Crossing {
  kind: "bridge" | "ford";
  /** The index of its road. */
  road: number;
  ends: [Vec3, Vec3];
  width: number;
  /** The heights of the water, and of the lowest ground. */
  water: number;
  bed: number;
  /** The centre line of the top of its deck. */
  deck: Vec3[];
}

export interface River {
  name: string | null;
  /** What it flows into. `beyond` is off the edge of the atlas. */
  mouth: { kind: "river" | "lake"; index: number } | { kind: "sea" | "beyond"; index: null };
  /** The centre line of its surface, running downstream. Each list below has a value for each point. */
  points: Vec3[];
  widths: number[];
  /** Metres a second. */
  speeds: number[];
  /** Cubic metres a second. */
  discharges: number[];
}

export interface Lake {
  name: string | null;
  level: number;
  /** Square metres. */
  area: number;
  /** The indices of the river that leaves it, and of that river's first point below it. */
  outlet: { river: number; point: number; at: Vec3 } | null;
  /** Clockwise with north up. */
  outline: Vec2[];
  islands: Vec2[][];
}
