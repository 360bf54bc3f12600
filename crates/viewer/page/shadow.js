// The sun's view of what lies round the camera's target.

import { add, dot, matrix, scale } from "./vector.js";

/** @typedef {import("./vector.js").Vec3} Vec3 */

/** Metres that it sees towards the sun and away from it, beyond its own half width. */
const DEPTH = 1500;

export class ShadowMap {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    this.side = Math.min(4096, gl.getParameter(gl.MAX_TEXTURE_SIZE));
    this.texture = gl.createTexture();
    gl.bindTexture(gl.TEXTURE_2D, this.texture);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.DEPTH_COMPONENT24, this.side, this.side);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_COMPARE_MODE, gl.COMPARE_REF_TO_TEXTURE);
    this.target = gl.createFramebuffer();
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.target);
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, this.texture, 0);
  }

  /**
   * The view for a camera. Its size and place move in steps, so that the shadows' edges hold still.
   * @param {import("./camera.js").Camera} camera @param {import("./vector.js").Axes} sun
   */
  aim({ eye, target, distance }, { right, up, ahead }) {
    const half = 1.25 ** Math.ceil(Math.log(Math.max(distance * 0.95, 170)) / Math.log(1.25));
    const texel = (2 * half) / this.side;
    const row = (/** @type {Vec3} */ axis, /** @type {number} */ reach) => {
      const middle = Math.round(dot(target, axis) / texel) * texel;
      return [...scale(axis, 1 / reach), (dot(eye, axis) - middle) / reach];
    };
    return {
      texel,
      matrix: matrix([row(right, half), row(up, half), row(ahead, half + DEPTH), [0, 0, 0, 1]]),
      /** Whether any of a ball is in it. @param {Vec3} middle @param {number} radius */
      sees: (middle, radius) =>
        [right, up].every((axis) => Math.abs(dot(add(middle, target, -1), axis)) < half + radius),
    };
  }

  /** Draws into it. @param {() => void} draw */
  render(draw) {
    const { gl } = this;
    gl.bindTexture(gl.TEXTURE_2D, null);
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.target);
    gl.viewport(0, 0, this.side, this.side);
    gl.clear(gl.DEPTH_BUFFER_BIT);
    gl.enable(gl.POLYGON_OFFSET_FILL);
    gl.polygonOffset(2, 4);
    draw();
    gl.disable(gl.POLYGON_OFFSET_FILL);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.bindTexture(gl.TEXTURE_2D, this.texture);
  }
}
