// Draws one picture: the shadow map, the ground and what stands on it, the sky, and the water over those.

import { Geometry, Program } from "./gpu.js";
import { ShadowMap } from "./shadow.js";
import { CHUNK, StandIn, Tile } from "./tile.js";
import { add, axes, scale } from "./vector.js";

/** @typedef {import("./camera.js").Camera} Camera */
/** @typedef {import("./gpu.js").Uniforms} Uniforms */

/**
 * @typedef {object} Looks
 * @property {boolean} flat
 * @property {boolean} scatter
 * @property {boolean} shadows
 * @property {boolean} chunkLines
 * @property {boolean} outlines
 * @property {number} sunBearing Degrees.
 * @property {number} sunHeight Degrees.
 * @property {[number, number] | null} picked The chunk that was clicked.
 */

/** The ripples repeat over this many metres, so that the GPU need only know the eye's place within one repeat. */
const REPEAT = 4096;
/** Beyond its layer's draw distance, a model is drawn while it is this many pixels tall; and a quarter of them to half that. */
const SPECK = 3.5;

/** @param {string} name */
const shader = async (name) => (await fetch(`shaders/${name}.glsl`)).text();

export class Renderer {
  /** @param {WebGL2RenderingContext} gl @param {import("./server.js").Model[]} models */
  static async load(gl, models) {
    const [light, ...bodies] = await Promise.all(["light", "ground", "scatter", "water", "sky"].map(shader));
    const [ground, scatter, water, sky] = bodies.map((body) => new Program(gl, light + body));
    const casters = bodies.slice(0, 2).map((body) => new Program(gl, `#define CASTING\n${light}${body}`));
    return new Renderer(gl, models, {
      ground,
      scatter,
      water,
      sky,
      groundShadow: casters[0],
      scatterShadow: casters[1],
    });
  }

  /** @param {WebGL2RenderingContext} gl @param {import("./server.js").Model[]} models @param {Record<string, Program>} programs */
  constructor(gl, models, programs) {
    this.gl = gl;
    this.programs = programs;
    this.standIns = new Map(models.map((model) => [model.name, new StandIn(gl, model)]));
    this.shadowMap = new ShadowMap(gl);
    this.screen = new Geometry(gl).attributes(new Float32Array([-1, -1, 3, -1, -1, 3]), [2]);
    // A fan, because one triangle of this size would lose too much of its depth's precision near the eye.
    const corners = [0, 0, 0, -1, 0, -1, -1, 0, 1, 1, 0, 1, 1, 0, -1].map((way) => way * 25_000);
    const fan = new Uint16Array([0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 1]);
    this.sea = new Geometry(gl).attributes(new Float32Array(corners), [3]).triangles([fan]);
  }

  /** @param {number} x @param {number} z @param {import("./server.js").ChunkData} data */
  tile(x, z, data) {
    return new Tile(this.gl, this.standIns, x, z, data);
  }

  /** @param {Camera} camera @param {Tile[]} tiles @param {import("./server.js").State} world @param {Looks} looks */
  draw(camera, tiles, world, looks) {
    const { gl, programs } = this;
    const [eye, { right, up, ahead }, [across, down]] = [camera.eye, camera.axes, camera.spread];
    const sun = axes(((looks.sunBearing + 180) * Math.PI) / 180, (looks.sunHeight * Math.PI) / 180);
    const shadow = this.shadowMap.aim(camera, sun);
    const pixels = gl.drawingBufferHeight / (2 * down);
    const focus = add(camera.focus, eye, -1);
    /** @type {Uniforms} */
    const uniforms = {
      toClip: camera.matrix,
      toShadow: shadow.matrix,
      shadowTexel: looks.shadows ? shadow.texel : 0,
      eye: [eye[0] % REPEAT, eye[1], eye[2] % REPEAT],
      sun: scale(sun.ahead, -1),
      sea: world.sea ?? -1e6,
      openSea: world.openSea,
      pixel: 1 / pixels,
      haze: [camera.distance * 0.6, 2600 + 2.5 * camera.distance],
      loaded: [focus[0], focus[2], world.whole ? 1e9 : world.reach - CHUNK],
      faceted: looks.flat,
      overlays: [Number(looks.chunkLines), Number(looks.outlines)],
    };
    const placed = tiles
      .map((tile) => {
        const distance = Math.max(Math.hypot(...add(tile.middle, eye, -1)) - tile.radius, 0);
        return { tile, distance, offset: add(tile.origin, eye, -1) };
      })
      .sort((a, b) => a.distance - b.distance);
    const seen = placed.filter(({ tile }) =>
      camera.sees(tile.middle, tile.radius + (tile.walls || tile.bridges ? 200 : 0)),
    );

    /** @param {typeof placed} shown @param {Program} ground @param {Program} scatter @param {boolean} casting */
    const solids = (shown, ground, scatter, casting) => {
      const own = casting ? { ...uniforms, toClip: shadow.matrix } : uniforms;
      ground.use(own);
      for (const { tile, distance, offset } of shown) {
        const picked = `${looks.picked}` === `${tile.origin[0] / CHUNK},${tile.origin[2] / CHUNK}`;
        ground.set({ offset, outer: tile.outer, picked, wall: false });
        tile.ground.draw(tile.level(distance));
        if (tile.walls || tile.bridges) ground.set({ wall: true });
        tile.walls?.draw();
        tile.bridges?.draw();
      }
      scatter.use(own);
      for (const { tile, distance, offset } of looks.scatter ? shown : []) {
        scatter.set({ offset });
        for (const layer of tile.layers.filter((layer) => layer.shadow || !casting)) {
          const tall = distance < layer.distance ? Infinity : (layer.standIn.size * pixels) / distance;
          const copies = tall > SPECK ? layer.count : tall > SPECK / 2 ? Math.ceil(layer.count / 4) : 0;
          if (copies > 0) layer.geometry.drawCopies(layer.standIn.vertices, copies);
        }
      }
    };

    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.enable(gl.CULL_FACE);
    const casters = looks.shadows ? placed.filter(({ tile }) => shadow.sees(tile.middle, tile.radius)) : [];
    this.shadowMap.render(() => solids(casters, programs.groundShadow, programs.scatterShadow, true));

    gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    solids(seen, programs.ground, programs.scatter, false);
    programs.sky.use({ ...uniforms, middle: ahead, rightwards: scale(right, across), upwards: scale(up, down) });
    this.screen.drawCopies(3);

    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
    gl.depthMask(false);
    programs.water.use({ ...uniforms, boundless: false });
    for (const { tile, offset } of seen.filter(({ tile }) => tile.water)) {
      programs.water.set({ offset });
      tile.water?.draw();
    }
    if (world.openSea) {
      programs.water.set({ offset: [0, (world.sea ?? 0) - eye[1], 0], boundless: true });
      this.sea.draw();
    }
    gl.depthMask(true);
    gl.disable(gl.BLEND);
  }
}
