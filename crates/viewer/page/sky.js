// The sky, and the panorama of its clouds, which is painted again only when the sun moves.

import { Geometry } from "./gpu.js";
import { Texture } from "./texture.js";
import { scale } from "./vector.js";

export class Sky {
  /** What the panorama was painted for. */
  #painted = "";

  /** @param {WebGL2RenderingContext} gl @param {import("./programs.js").Programs} programs */
  constructor(gl, programs) {
    this.gl = gl;
    this.programs = programs;
    this.screen = new Geometry(gl).attributes(new Float32Array([-1, -1, 3, -1, -1, 3]), [2]);
    this.screen.triangles([new Uint16Array([0, 1, 2])]);
    this.target = gl.createFramebuffer();
    this.clouds = new Texture(gl, "clouds", gl.RG8, [1, 1]);
  }

  /** @param {import("./vector.js").Vec3} sun @param {import("./quality.js").Quality} quality */
  paintClouds(sun, { clouds: [round, up, steps] }) {
    const { gl } = this;
    if (this.#painted === (this.#painted = `${sun},${round}`)) return;
    this.clouds.release();
    this.clouds = new Texture(gl, "clouds", gl.RG8, [round, up]).set(gl.TEXTURE_WRAP_S, gl.REPEAT);
    gl.bindTexture(gl.TEXTURE_2D, null);
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.target);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, this.clouds.texture, 0);
    gl.viewport(0, 0, round, up);
    this.programs.get("clouds").use({ sun, steps });
    this.screen.draw();
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    this.clouds.bind();
  }

  /** Fills what is still empty. @param {import("./camera.js").Camera} camera @param {import("./gpu.js").Uniforms} uniforms */
  draw({ axes: { right, up, ahead }, spread: [across, down] }, uniforms) {
    const view = { middle: ahead, rightwards: scale(right, across), upwards: scale(up, down) };
    this.programs.get("sky").use({ ...uniforms, ...view });
    this.screen.draw();
  }
}
