// Draws one picture: the shadow maps, the ground and what stands on it, the sky, and the water over those.
//
// A depth buffer cannot tell 10 cm from 30 km with one projection. So the view is cut into a near and a far slice, and
// each has half of the buffer's range.

import { Assets } from "./assets.js";
import { FURTHEST } from "./camera.js";
import { Programs } from "./programs.js";
import { Batch } from "./prop.js";
import { QUALITIES, isSoftware } from "./quality.js";
import { gather } from "./scatter.js";
import { MOST_CASCADES, Shadows } from "./shadow.js";
import { Sky } from "./sky.js";
import { CHUNK, Tile } from "./tile.js";
import { add, axes, dot, ramp, scale } from "./vector.js";
import { Water } from "./water.js";

/** @typedef {import("./gpu.js").Uniforms} Uniforms */
/** @typedef {import("./vector.js").Vec3} Vec3 */
/** @typedef {ReturnType<typeof import("./looks.js").looksOf> & { picked: [number, number] | null }} Looks */
/** A chunk or a far tile. `offset` is its middle from the eye. @typedef {{ tile: Tile | import("./far-tile.js").FarTile, origin: Vec3, offset: Vec3, radius: number, distance: number }} Placed */

/**
 * @typedef {object} Scene
 * @property {import("./camera.js").Camera} camera
 * @property {import("./land.js").Land} land
 * @property {import("./server.js").State} world
 * @property {Looks} looks
 * @property {number} submerged The metres of water over the eye.
 * @property {number} time Seconds.
 */

/** The near slice ends at so many times its start. */
const SLICE = 1500;
/** Noise repeats over these metres, so that the GPU need only know the eye's place within them. */
const REPEATS = [4096, 262_144];
/** The metres of open sea round a cut-away model. */
const SEA_REACH = 36_000;
/** The milliseconds in which new cover grows. */
const GROWING = 500;
/** Water is seen to move from so many metres. */
const LIVELY = 250;

export class Renderer {
  /** What the last picture found, which holds until anything but the time changes. @type {{ seen: Placed[], uniforms: Uniforms } | null} */
  #prepared = null;
  /** Whether the last picture had water or cover so near that it should move. */
  isLively = false;
  #isGrowing = false;

  /** @param {WebGL2RenderingContext} gl */
  static async load(gl) {
    return new Renderer(gl, await Programs.load(gl));
  }

  /** @param {WebGL2RenderingContext} gl @param {Programs} programs */
  constructor(gl, programs) {
    this.gl = gl;
    this.programs = programs;
    this.isSoftware = isSoftware(gl);
    this.assets = new Assets(gl);
    this.shadows = new Shadows(gl);
    this.sky = new Sky(gl, programs);
    this.slices = [new Batch(gl), new Batch(gl)];
    this.casters = new Batch(gl);
    // A fan, because one triangle of this size would lose too much of its depth's precision near the eye.
    const positions = new Float32Array([0, 0, 0, -1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0, -1].map((way) => way * SEA_REACH));
    const indices = new Uint32Array([0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1]);
    this.sea = new Water(gl, { positions, indices, depths: new Float32Array(5).fill(100), image: null });
  }

  /** @param {Scene} scene @param {boolean} isSame Whether only the time has changed since the last picture. */
  draw(scene, isSame) {
    const [{ gl }, { camera }] = [this, scene];
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.enable(gl.CULL_FACE);
    if (!isSame || this.#isGrowing || !this.#prepared) this.#prepared = this.#prepare(scene);
    const [{ seen }, uniforms] = [this.#prepared, { ...this.#prepared.uniforms, time: scene.time }];
    const [{ ahead }, split] = [camera.axes, SLICE * camera.near];
    /** @param {number} overlap @param {(shown: Placed[], uniforms: Uniforms, slice: number) => void} draw */
    const inSlices = (overlap, draw) =>
      [camera.near, split].forEach((from, slice) => {
        const to = slice === 0 ? split * overlap : FURTHEST;
        const reaches = (/** @type {Placed} */ { offset, radius }) =>
          dot(offset, ahead) + radius > from && dot(offset, ahead) - radius < to;
        gl.depthRange(slice / 2, (slice + 1) / 2);
        draw(seen.filter(reaches), { ...uniforms, toClip: camera.matrix(from, to) }, slice);
      });

    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    inSlices(1.002, (shown, uniforms, slice) => this.#solids(scene, shown, this.slices[slice], uniforms));
    this.sky.draw(camera, uniforms);

    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.depthMask(false);
    if (scene.submerged > 0) gl.disable(gl.CULL_FACE);
    inSlices(1, (shown, uniforms) => this.#water(shown, uniforms));
    gl.depthRange(0, 1);
    gl.depthMask(true);
    gl.disable(gl.BLEND);
  }

  /** Finds what shows, and draws the shadow maps. @param {Scene} scene */
  #prepare(scene) {
    const { camera, land, world, looks } = scene;
    const [{ eye, focus }, { quality }, far] = [camera, looks, land.far.shown];
    /** @type {Vec3} */
    const anchor = [Math.floor(eye[0] / CHUNK) * CHUNK, 0, Math.floor(eye[2] / CHUNK) * CHUNK];
    const sun = axes(((looks.sunBearing + 180) * Math.PI) / 180, (looks.sunHeight * Math.PI) / 180);
    const pixels = this.gl.drawingBufferHeight / (2 * camera.spread[1]);
    const [chunks, isOutdoors] = [land.chunks, far !== null || !world.whole];
    const cover = { full: world.cover.full * quality.cover, end: world.cover.end * quality.cover };
    land.cover.follow(eye, looks.scatter && !looks.flat ? chunks : [], cover);

    const place = (/** @type {Placed["tile"]} */ tile) => {
      const offset = add(tile.middle, eye, -1);
      const radius = tile.radius + (tile instanceof Tile && ((tile.walls && !far) || tile.bridges) ? 200 : 0);
      const distance = Math.max(Math.hypot(...offset) - tile.radius, 0);
      return { tile, origin: add(tile.origin, anchor, -1), offset, radius, distance };
    };
    const placed = [...chunks, ...(far?.tiles ?? [])].map(place).sort((a, b) => a.distance - b.distance);
    const floors = far?.tiles.filter((it) => Math.hypot(it.middle[0] - eye[0], it.middle[2] - eye[2]) < 9000) ?? [];
    const valleys = floors.length > 0 ? Math.min(...floors.map((it) => it.middle[1])) : world.frame.middle[1];
    const reach = Math.max(camera.distance * 0.95, isOutdoors ? quality.shadowReach : 170);
    const cascades = looks.shadows ? this.shadows.aim(camera, sun, reach, quality) : [];
    const each = Array.from({ length: MOST_CASCADES }, (_, n) => cascades.at(n));
    /** @type {Uniforms} */
    const uniforms = {
      eye: add(eye, anchor, -1),
      eyeInRepeat: [eye[0] % REPEATS[0], eye[2] % REPEATS[0]],
      eyeInWideRepeat: [eye[0] % REPEATS[1], eye[2] % REPEATS[1]],
      viewpoint: [focus[0] - eye[0], focus[2] - eye[2]],
      pixel: 1 / pixels,
      sun: scale(sun.ahead, -1),
      horizon: far?.plan.distance ?? SEA_REACH,
      sea: world.sea ?? -1e6,
      valleys: Math.max(valleys, world.sea ?? -Infinity),
      clearAir: camera.walking ? 0 : camera.distance * 0.8,
      submerged: scene.submerged,
      texturesEnd: quality.textures,
      openSea: world.openSea && !isOutdoors,
      cascades: cascades.length,
      toShadow: new Float32Array(each.flatMap((it) => [...(it?.matrix ?? new Float32Array(16))])),
      shadowTexels: each.map((it) => it?.texel ?? 0),
      faceted: looks.flat,
      overlays: [Number(looks.chunkLines), Number(looks.outlines)],
    };
    this.programs.setting = isOutdoors ? ["OUTDOORS"] : world.openSea ? ["OPEN_SEA"] : [];
    this.assets.materials.prepare(anchor, quality.anisotropy);
    // Fine clouds would take a CPU a minute.
    if (isOutdoors) this.sky.paintClouds(scale(sun.ahead, -1), this.isSoftware ? QUALITIES.low : quality);

    const sight = { eye, anchor, viewpoint: focus, pixels, cover };
    this.shadows.render(cascades, quality.shadowSide, ({ texel, matrix, sees }) => {
      const casters = placed.filter(({ offset, radius }) => sees(...offset, radius));
      const [some, none] = [[this.casters], /** @type {Batch[]} */ ([])];
      /** @type {import("./scatter.js").Pass} */
      const pass = { texel, batches: (x, y, z, radius) => (sees(x, y, z, radius) ? some : none) };
      this.casters.clear();
      for (const { tile } of looks.scatter ? casters : []) gather(tile, sight, pass);
      this.#solids(scene, casters, this.casters, { ...uniforms, toClip: matrix, time: 0 }, "CASTING");
    });

    const { sees } = camera;
    const seen = placed.filter(({ offset, radius }) => sees(...offset, radius));
    const patches = land.cover.patches.filter(({ middle, radius }) => sees(...add(middle, eye, -1), radius + 2));
    this.#sortInstances(scene, sight, seen, patches);
    const isSeaNear = uniforms.openSea === true && eye[1] - (world.sea ?? 0) < LIVELY / 2;
    this.isLively = patches.length > 0 || isSeaNear || seen.some((it) => it.tile.water && it.distance < LIVELY);
    return { seen, uniforms };
  }

  /**
   * Fills the slices' batches.
   * @param {Scene} scene @param {import("./scatter.js").Sight} sight @param {Placed[]} seen @param {import("./cover.js").Patch[]} patches
   */
  #sortInstances({ camera, looks }, sight, seen, patches) {
    const [{ sees, axes }, split, { slices }, now] = [camera, SLICE * camera.near, this, performance.now()];
    const [none, near, far] = [[], [slices[0]], [slices[1]]];
    /** @type {import("./scatter.js").Pass} */
    const pass = {
      texel: 0,
      batches: (x, y, z, radius) => {
        if (!sees(x, y, z, radius)) return none;
        const beyond = x * axes.ahead[0] + y * axes.ahead[1] + z * axes.ahead[2] - split;
        return beyond < -radius ? near : beyond > radius ? far : slices;
      },
    };
    for (const batch of slices) batch.clear();
    for (const patch of patches) gather(patch, sight, pass, looks.motion ? ramp(now - patch.born, 0, GROWING) : 1);
    for (const { tile } of looks.scatter ? seen : []) gather(tile, sight, pass);
    this.#isGrowing = looks.motion && patches.some(({ born }) => now - born < GROWING);
  }

  /** @param {Scene} scene @param {Placed[]} shown @param {Batch} batch @param {Uniforms} uniforms @param {string[]} macros */
  #solids({ looks, land }, shown, batch, uniforms, ...macros) {
    const { programs } = this;
    // Props go first, since they hide ground that costs more to shade.
    batch.draw((hasImage) => programs.get("prop", ...macros, ...(hasImage ? ["IMAGE"] : [])).use(uniforms));
    const isTextured = (/** @type {Placed} */ { tile, distance }) =>
      macros.length === 0 && !looks.flat && tile.weights !== null && distance < looks.quality.textures;
    /** @type {import("./gpu.js").Program | undefined} */
    let current;
    const use = (/** @type {string} */ name, textured = false) => {
      const program = programs.get(name, ...(textured ? ["TEXTURED"] : macros));
      return program === current ? program : (current = program.use(uniforms));
    };
    for (const placed of shown) {
      const [{ tile, origin, distance }, textured] = [placed, isTextured(placed)];
      if (!(tile instanceof Tile)) continue;
      const picked = looks.picked?.[0] === tile.origin[0] / CHUNK && looks.picked[1] === tile.origin[2] / CHUNK;
      use("ground", textured).set({ origin, outer: tile.outer, picked, wall: false });
      if (textured) tile.weights?.bind();
      tile.ground.draw(tile.level(distance));
    }
    for (const { tile, origin } of shown) {
      if (!(tile instanceof Tile && (tile.walls || tile.bridges))) continue;
      use("ground").set({ origin, wall: true });
      if (!land.far.shown) tile.walls?.draw();
      tile.bridges?.draw();
    }
    for (const placed of shown) {
      const [{ tile, origin }, textured] = [placed, isTextured(placed)];
      if (tile instanceof Tile) continue;
      use("far", textured).set({ origin, size: tile.size, morphDistance: tile.look.morphDistance });
      for (const image of tile.look.images) image.bind();
      if (textured) tile.weights?.bind();
      tile.ground.draw();
    }
  }

  /** @param {Placed[]} shown @param {Uniforms} uniforms */
  #water(shown, uniforms) {
    const wet = shown.filter(({ tile }) => tile.water);
    if (wet.length === 0 && !uniforms.openSea) return;
    const program = this.programs.get("water").use({ ...uniforms, boundless: false });
    for (const { tile, origin } of wet) tile.water?.draw(program.set({ origin }));
    if (uniforms.openSea) this.sea.draw(program.set({ origin: [0, Number(uniforms.sea), 0], boundless: true }));
  }
}
