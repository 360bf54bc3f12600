// Thin handles on WebGL's programs and buffers.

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
  }

  /** Makes it the current program. @param {Uniforms} uniforms */
  use(uniforms) {
    this.gl.useProgram(this.program);
    this.set(uniforms);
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
   * @param {{ perInstance?: boolean, shared?: WebGLBuffer }} [how] `shared` is a buffer that holds `data` already.
   */
  attributes(data, sizes, { perInstance = false, shared } = {}) {
    const { gl } = this;
    gl.bindVertexArray(this.array);
    gl.bindBuffer(gl.ARRAY_BUFFER, shared ?? this.#own(gl.ARRAY_BUFFER, data));
    const type = data instanceof Float32Array ? gl.FLOAT : data instanceof Int8Array ? gl.BYTE : gl.UNSIGNED_BYTE;
    const stride = sizes.reduce((sum, size) => sum + size) * data.BYTES_PER_ELEMENT;
    let offset = 0;
    for (const size of sizes) {
      gl.enableVertexAttribArray(this.#locations);
      gl.vertexAttribPointer(this.#locations, size, type, type !== gl.FLOAT, stride, offset);
      gl.vertexAttribDivisor(this.#locations++, Number(perInstance));
      offset += size * data.BYTES_PER_ELEMENT;
    }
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

  /** Draws its vertices as they come. @param {number} vertices */
  drawCopies(vertices, copies = 1) {
    this.gl.bindVertexArray(this.array);
    this.gl.drawArraysInstanced(this.gl.TRIANGLES, 0, vertices, copies);
  }

  release() {
    this.gl.deleteVertexArray(this.array);
    for (const buffer of this.#owned) this.gl.deleteBuffer(buffer);
  }

  /** @param {number} target @param {ArrayBufferView} data */
  #own(target, data) {
    const buffer = upload(this.gl, data, target);
    this.#owned.push(buffer);
    return buffer;
  }
}

/** A new buffer with this data, left bound. @param {GL} gl @param {ArrayBufferView} data @param {number} target */
export function upload(gl, data, target = gl.ARRAY_BUFFER) {
  const buffer = gl.createBuffer();
  gl.bindBuffer(target, buffer);
  gl.bufferData(target, data, gl.STATIC_DRAW);
  return buffer;
}
