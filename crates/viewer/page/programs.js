// The shaders' sources, and the programs that are made of them. Each is compiled when it is first drawn with.

import { Program } from "./gpu.js";

const NAMES = ["common", "air", "light", "materials", "ground", "far", "prop", "water", "sky", "clouds"];

export class Programs {
  /** @type {Map<string, Program>} */
  #made = new Map();
  /** Macros for all programs but those that cast shadows. A CPU works through even the branches that are not taken. @type {string[]} */
  setting = [];

  /** @param {WebGL2RenderingContext} gl */
  static async load(gl) {
    const source = async (/** @type {string} */ name) => [name, await (await fetch(`shaders/${name}.glsl`)).text()];
    return new Programs(gl, Object.fromEntries(await Promise.all(NAMES.map(source))));
  }

  /** @param {WebGL2RenderingContext} gl @param {Record<string, string>} sources */
  constructor(gl, sources) {
    this.gl = gl;
    this.sources = sources;
  }

  /** @param {string} name @param {string[]} own Its macros. `CASTING` makes one that only casts shadows. */
  get(name, ...own) {
    const macros = own.includes("CASTING") ? own : [...own, ...this.setting];
    const key = `${name},${macros}`;
    let program = this.#made.get(key);
    if (!program) {
      const shared = own.includes("CASTING")
        ? []
        : ["air", "light", ...(own.includes("TEXTURED") ? ["materials"] : [])];
      const parts = ["common", ...shared, name].map((part) => this.sources[part]);
      program = new Program(this.gl, [...macros.map((macro) => `#define ${macro}`), ...parts].join("\n"));
      this.#made.set(key, program);
    }
    return program;
  }
}
