// What the page asks of the running program.

import { unpack } from "../../wire/js/packet.js";

/** @typedef {import("./vector.js").Vec3} Vec3 */
/** @typedef {import("./plane.js").Point} Point */
/** @typedef {number | string | boolean} Value */

/**
 * A knob of a kit, or a setting that is described like one.
 * @typedef {object} Knob
 * @property {string} name
 * @property {string} type
 * @property {Value} [default] What a double-click returns it to, if anything.
 * @property {number} [min]
 * @property {number} [max]
 * @property {Value[]} [options]
 * @property {string} [unit]
 * @property {string} [help]
 * @property {boolean} [optional] Whether it can be left out, which the value "" stands for.
 */

/** @typedef {{ name: string, summary: string, contract: number, knobs: Knob[] }} Kit */
/** @typedef {{ key: string, page: string, file: string, obstacle: string | null }} Conflict */
/** @typedef {Record<string, number>} Query */
/** @typedef {{ id: string, label: string, kit: string, knobs: Record<string, Value> }} Entry */
/** A table of one of the world file's lists, such as a `[[river]]`. @typedef {Record<string, any>} Table */
/** The keys of each list that a control can set, and those of each kind of edit. @typedef {Record<string, { keys: Knob[], kinds: Record<string, string[]> }>} Forms */

/**
 * Where sites came to lie, and the ways that roads take.
 * @typedef {object} Survey
 * @property {{ name: string, at: Point }[]} sites
 * @property {{ route: number, line: Point[] }[]} roads Those of the routes.
 */

/**
 * The last good world, and what is wrong with any later one.
 * @typedef {object} State
 * @property {number} process Differs each time the command is started.
 * @property {string} key Stays the same while the command asks for the same world.
 * @property {number} revision
 * @property {number} contract The version of the contract, which decides the kits that it can have.
 * @property {number} edition Rises when the file on disk changes which entry is which.
 * @property {string} name
 * @property {string | null} error
 * @property {boolean} refused Whether what the request asked for was refused.
 * @property {string | null} notice
 * @property {boolean} changed Whether there are unsaved changes.
 * @property {boolean} missing Whether the file is gone from the disk.
 * @property {string | null} saveAs The new file that Save would write, for a world that has none.
 * @property {boolean} undo
 * @property {boolean} redo
 * @property {{ id: number, conflicts: Conflict[], more: number } | null} question
 * @property {{ chunk: [number, number], entry: number | null } | null} picked The chunk that the request named.
 * @property {boolean} lone Whether the world is one small block.
 * @property {string[]} warnings
 * @property {(Knob & { value: Value })[]} settings
 * @property {Entry[]} entries
 * @property {Record<string, Table[]>} tables
 * @property {Survey} survey
 * @property {number} land Rises whenever the land may look different from afar.
 * @property {{ at: Point, size: Point }} extent In chunks.
 * @property {boolean} cells Whether the layout is a map in letters.
 * @property {"blocks" | "map" | "auto"} layout
 * @property {Kit[]} kitFiles The kits of the world's `[kits]` that are files.
 * @property {number | null} sea
 * @property {boolean} openSea Whether the sea goes on beyond the world.
 * @property {boolean} whole Whether all of its chunks are shown, as a cut-away model.
 * @property {{ full: number, end: number }} cover The usual `CoverRange`.
 * @property {{ middle: Vec3, radius: number }} frame
 */

/**
 * @typedef {object} Solid
 * @property {Float32Array} positions
 * @property {Int8Array} normals Four a vertex.
 * @property {Uint8Array} colours Four a vertex; the last tells how far inside the world it lies.
 * @property {Float32Array} depths
 * @property {Uint16Array[] | Uint32Array[]} levels The triangles at each level of detail.
 */

/**
 * @typedef {object} ChunkData
 * @property {Solid} ground
 * @property {Solid | null} walls
 * @property {Solid | null} bridges
 * @property {Water | null} water
 * @property {Scatter[]} scatter
 * @property {string[]} materials Their ids.
 * @property {Uint8Array} weights As `materials.glsl` reads them, but for the materials' layers.
 * @property {boolean} hasCover
 * @property {Float32Array | null} decks The heights of bridges' decks on a square grid, or NaN.
 * @property {number[]} distances From how far each level may be drawn.
 * @property {number} side
 * @property {[number, number]} heights The lowest and the highest.
 * @property {number[]} outer 1 for each side that is on the block's outline: north, east, south, west.
 */

/**
 * What tells whether a chunk is still good after a change.
 * @typedef {object} Keys
 * @property {string} [cacheKey]
 * @property {string | null} [foundation] Stands for the land that it was built from.
 * @property {boolean} [kept] Whether the one that the page has is still good, and so none was built.
 */

/** @typedef {{ positions: Float32Array, depths: Float32Array, indices: Uint32Array, image: Uint8Array | null }} Water */

/**
 * The instances of one prop.
 * @typedef {object} Scatter
 * @property {string} prop Its id.
 * @property {"near" | "far" | "cover"} kind The limit of a far tree is its distance, and that of a clump its rank.
 * @property {boolean} shadow
 * @property {number} distance The layer's draw distance.
 * @property {number} largest The greatest scale among them.
 * @property {Float32Array} instances
 */

/** @typedef {{ size: number, mips: Uint8Array[][], mean: number[], scale: number, tint: number, isRock: boolean }} Material */
/** @typedef {{ vertices: Float32Array, indices: Uint32Array, image: number | null, cutout: number, tinted: boolean, foliage: boolean }} Part */
/** @typedef {{ size: number, variants: { coverage: number, parts: Part[] }[][], images: { size: number[], pixels: Uint8Array }[] }} Prop */

/** A far tile's corner in chunks, its level, and the keys of its two parts. @typedef {{ x: number, z: number, level: number, look: string, mesh: string }} FarPlace */
/** The tiles are nearest first, and cover `distance` metres. @typedef {{ distance: number, tiles: FarPlace[], chunks: [number, number][] }} FarPlan */
/** @typedef {{ side: number, image: Uint8Array, morphImage: Uint8Array, morphDistance: number, materials: string[], weights: Uint8Array, scatter: Scatter[] }} FarLook */
/** @typedef {{ positions: Float32Array, morphs: Float32Array, indices: Uint32Array, water: Water | null, heights: number[], tops: Float32Array }} FarMesh */

/** @typedef {{ point: Vec3, chunk: [number, number], entry: number | null, kit: string, surface: string, material: string, water: number | null }} Hit */
/** @typedef {{ check: string, message: string, command: string, point: Vec3 }} Finding */

/** The process that this page was loaded from does not answer. */
export class Stopped extends Error {}

/** @param {string} route @param {RequestInit} [init] */
async function ask(route, init) {
  const stopped = () => Promise.reject(new Stopped());
  const response = await fetch(route, init).catch(stopped);
  if (response.status === 409) return stopped();
  const body = await response.arrayBuffer().catch(stopped);
  if (!response.ok) throw new Error(new TextDecoder().decode(body));
  return { body, headers: response.headers };
}

/** @param {Record<string, number | string>} query */
const written = (query) => new URLSearchParams(Object.entries(query).map(([key, value]) => [key, `${value}`]));

/** @param {string} route @param {RequestInit} [init] @returns {Promise<any>} */
const json = async (route, init) => JSON.parse(new TextDecoder().decode((await ask(route, init)).body));

/** @returns {Promise<Kit[]>} */
export const kits = () => json("kits");

/** @returns {Promise<Forms>} */
export const forms = () => json("forms");

/** The images beside the world file. @returns {Promise<string[]>} */
export const stamps = () => json("stamps");

/** @param {string} route @param {Record<string, number | string>} query */
const packet = async (route, query) => unpack((await ask(`${route}?${written(query)}`)).body);

/** With an error, it has its built-in textures. @param {string} id @returns {Promise<{ material?: Material, error?: string }>} */
export const material = (id) => packet("material", { id });

/** With an error, it is the stand-in. @param {string} id @returns {Promise<{ prop?: Prop, error?: string }>} */
export const prop = (id) => packet("prop", { id });

/** The cover of a patch of a chunk. @param {Query} patch @returns {Promise<Scatter[]>} */
export const cover = (patch) => packet("cover", patch);

/** @param {Record<string, number | string>} view @returns {Promise<FarPlan>} */
export const farPlan = (view) => json(`far?${written(view)}`);

/**
 * A tile of a plan, with the key that its mesh has now. It has no look if the page says that it holds that.
 * @param {Record<string, number | string>} query
 * @returns {Promise<{ key?: string, look?: FarLook, mesh?: FarMesh, error?: string }>}
 */
export const farTile = (query) => packet("tile", query);

/** The state, unless it is still the one that the query has `seen`. @param {Query} query @returns {Promise<State | null>} */
export const state = (query) => json(`state?${written(query)}`);

/** Changes, saves, undoes and the like. @param {string} route @param {Query} query @param {unknown} [request] @returns {Promise<State>} */
export const act = (route, query, request) =>
  json(`${route}?${written(query)}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(request),
  });

/**
 * The chunks to show round a chunk, nearest first. A chunk keeps its cache key for as long as it keeps its looks.
 * @param {number} x @param {number} z @returns {Promise<[number, number, string][]>}
 */
export const near = (x, z) => json(`near?x=${x}&z=${z}`);

/** The chunks of a rectangle, as for `near`. @param {Query} rectangle @returns {Promise<[number, number, string][]>} */
export const within = (rectangle) => json(`within?${written(rectangle)}`);

/**
 * A square of the map. It has no picture if its kit fails.
 * @param {Query} square @param {string | null} [held] As for `chunk`.
 * @returns {Promise<Keys & { picture: ImageBitmap | null }>}
 */
export async function picture(square, held) {
  const { side, pixels, ...keys } = await packet("map", { ...square, foundation: held ?? "" });
  const picture = side > 0 ? await createImageBitmap(new ImageData(new Uint8ClampedArray(pixels), side)) : null;
  return { ...keys, picture };
}

/**
 * @param {number} x @param {number} z @param {string | null} [held] The foundation of the one that the page has.
 * @returns {Promise<Keys & { chunk?: ChunkData, error?: string }>}
 */
export const chunk = (x, z, held) => packet("chunk", { x, z, foundation: held ?? "" });

/** @param {Vec3} from @param {Vec3} along @returns {Promise<Hit | null>} */
export const pick = ([x, y, z], [dx, dy, dz]) => json(`pick?${written({ x, y, z, dx, dy, dz })}`);

/** The ground at a point of the map. @param {Point} at */
export const below = ([x, z]) => pick([x, 11_000, z], [0, -1, 0]);

/** @param {number} x @param {number} z @returns {Promise<{ chunks: number, findings: Finding[] }>} */
export const findings = (x, z) => json(`findings?x=${x}&z=${z}`);

/** Hands the user the world file, with the page's changes. */
export const downloadWorld = async () => download((await ask("world.toml")).body, "world.toml");

/**
 * Hands the user the meshes of the world or, if that is too large, those round a chunk. Gives what it holds, in words.
 * @param {[number, number]} chunk @param {boolean} flat
 */
export async function downloadGlb([x, z], flat) {
  const { body, headers } = await ask(`world.glb?${written({ x, z, flat: Number(flat) })}`);
  /** @type {{ chunks: number, of: number, moved: boolean }} */
  const { chunks, of, moved } = JSON.parse(headers.get("seamkit-holds") ?? "");
  const name = chunks === of ? "world.glb" : `world-${chunks}-of-${of}-chunks.glb`;
  download(body, name);
  const [held, all] = [chunks, of].map((count) => count.toLocaleString("en"));
  const holds =
    chunks === of
      ? `the whole world: ${of === 1 ? "1 chunk" : `all ${all} chunks`}.`
      : `only ${held} of the ${all} chunks, those nearest the viewpoint. \`seamkit build\` writes larger worlds.`;
  return `${name} holds ${holds}${moved ? " It lies far out, so its middle is moved to the origin." : ""}`;
}

/** @param {ArrayBuffer} bytes @param {string} name */
function download(bytes, name) {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
