// Thin handles on WebGL's programs and buffers.

import { SAMPLERS } from "./texture.js";

/** @typedef {WebGL2RenderingContext} GL */
/** @typedef {Record<string, number | boolean | ArrayLike<number>>} Uniforms */

export class Program {
  /**
   * @param {GL} gl
   * @param {string} source Both stages, told apart by the macro `VERTEX`.
   */
  constructor(gl, source) {
    this.gl = gl;
    this.program = gl.createProgram();
    for (const stage of [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER]) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(stage));
      const macros = stage === gl.VERTEX_SHADER ? "#define VERTEX\n#define PASS out" : "#define PASS in";
      gl.shaderSource(shader, `#version 300 es\n${macros}\n${source}`);
      gl.compileShader(shader);
      if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS)) throw new Error(`${gl.getShaderInfoLog(shader)}`);
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
    if (!gl.getProgramParameter(this.program, gl.LINK_STATUS)) throw new Error(`${gl.getProgramInfoLog(this.program)}`);
    /** @type {Map<string, WebGLUniformLocation | null>} */
    this.places = new Map();
    gl.useProgram(this.program);
    SAMPLERS.forEach((name, unit) => gl.uniform1i(gl.getUniformLocation(this.program, name), unit));
  }

  /** Makes it the current program. @param {Uniforms} uniforms */
  use(uniforms) {
    this.gl.useProgram(this.program);
    return this.set(uniforms);
  }

  /** Sets floats, vectors and 4x4 matrices. Those that it does not read are passed over. @param {Uniforms} uniforms */
  set(uniforms) {
    const { gl, places } = this;
    for (const [name, value] of Object.entries(uniforms)) {
      if (!places.has(name)) places.set(name, gl.getUniformLocation(this.program, name));
      const place = places.get(name);
      if (!place) continue;
      const floats = /** @type {Float32List} */ (value);
      if (typeof value !== "object") gl.uniform1f(place, Number(value));
      else if (value.length === 2) gl.uniform2fv(place, floats);
      else if (value.length === 3) gl.uniform3fv(place, floats);
      else if (value.length === 4) gl.uniform4fv(place, floats);
      else gl.uniformMatrix4fv(place, false, floats);
    }
    return this;
  }
}

/** A vertex array, and the buffers that only it uses. Attributes take their locations in the order of adding. */
export class Geometry {
  /** @type {WebGLBuffer[]} */
  #owned = [];
  #locations = 0;
  /** The count and the byte offset of each list of triangles. @type {[number, number][]} */
  #lists = [];
  #indexType = 0;

  /** @param {GL} gl */
  constructor(gl) {
    this.gl = gl;
    this.array = gl.createVertexArray();
  }

  /**
   * Adds attributes of these sizes, which alternate in `data`. Bytes are read as shares of their range.
   * @param {Float32Array | Int8Array | Uint8Array} data
   * @param {number[]} sizes
   */
  attributes(data, sizes) {
    const { gl } = this;
    gl.bindVertexArray(this.array);
    this.#own(gl.ARRAY_BUFFER, data);
    const type = data instanceof Float32Array ? gl.FLOAT : data instanceof Int8Array ? gl.BYTE : gl.UNSIGNED_BYTE;
    this.#point(sizes, type, 0, 0);
    this.#locations += sizes.length;
    return this;
  }

  /** @param {Uint16Array[] | Uint32Array[]} lists */
  triangles(lists) {
    const { gl } = this;
    gl.bindVertexArray(this.array);
    this.#own(gl.ELEMENT_ARRAY_BUFFER, new Uint8Array(lists.reduce((bytes, list) => bytes + list.byteLength, 0)));
    this.#indexType = lists[0] instanceof Uint16Array ? gl.UNSIGNED_SHORT : gl.UNSIGNED_INT;
    let offset = 0;
    for (const list of lists) {
      gl.bufferSubData(gl.ELEMENT_ARRAY_BUFFER, offset, list);
      this.#lists.push([list.length, offset]);
      offset += list.byteLength;
    }
    return this;
  }

  /** Draws one of its lists of triangles. */
  draw(list = 0) {
    const [count, offset] = this.#lists[list];
    this.gl.bindVertexArray(this.array);
    this.gl.drawElements(this.gl.TRIANGLES, count, this.#indexType, offset);
  }

  /**
   * Draws instances, whose floats lie in the buffer that is bound.
   * @param {number[]} sizes Of their attributes. @param {number} offset In bytes. @param {number} count
   */
  drawInstances(sizes, offset, count) {
    const { gl } = this;
    gl.bindVertexArray(this.array);
    this.#point(sizes, gl.FLOAT, offset, 1);
    gl.drawElementsInstanced(gl.TRIANGLES, this.#lists[0][0], this.#indexType, 0, count);
  }

  release() {
    this.gl.deleteVertexArray(this.array);
    for (const buffer of this.#owned) this.gl.deleteBuffer(buffer);
  }

  /** @param {number[]} sizes @param {number} type @param {number} offset @param {number} divisor */
  #point(sizes, type, offset, divisor) {
    const { gl } = this;
    const bytes = type === gl.FLOAT ? 4 : 1;
    const stride = sizes.reduce((sum, size) => sum + size) * bytes;
    for (const [n, size] of sizes.entries()) {
      gl.enableVertexAttribArray(this.#locations + n);
      gl.vertexAttribPointer(this.#locations + n, size, type, type !== gl.FLOAT, stride, offset);
      gl.vertexAttribDivisor(this.#locations + n, divisor);
      offset += size * bytes;
    }
  }

  /** Makes a buffer with this data, and leaves it bound. @param {number} target @param {ArrayBufferView} data */
  #own(target, data) {
    const { gl } = this;
    const buffer = gl.createBuffer();
    gl.bindBuffer(target, buffer);
    gl.bufferData(target, data, gl.STATIC_DRAW);
    this.#owned.push(buffer);
  }
}
