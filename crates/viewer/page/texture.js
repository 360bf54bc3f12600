// Thin handles on WebGL's textures.

/** The samplers of all shaders. Each has the texture unit of its place here. */
export const SAMPLERS = /** @type {const} */ ([
  "shadowMap",
  "clouds",
  "colourHeight",
  "normalRoughness",
  "materialTable",
  "weights",
  "farImage",
  "morphImage",
  "image",
]);

export class Texture {
  /**
   * It is filtered, and left bound.
   * @param {WebGL2RenderingContext} gl @param {(typeof SAMPLERS)[number]} sampler @param {number} format
   * @param {number[]} size Across and down, and for an array its layers.
   * @param {{ repeats?: boolean, mipped?: boolean, anisotropy?: number }} [how]
   */
  constructor(gl, sampler, format, size, { repeats = false, mipped = false, anisotropy = 1 } = {}) {
    this.gl = gl;
    this.size = size;
    this.unit = gl.TEXTURE0 + SAMPLERS.indexOf(sampler);
    this.target = size.length > 2 ? gl.TEXTURE_2D_ARRAY : gl.TEXTURE_2D;
    this.texture = gl.createTexture();
    this.bind();
    const levels = mipped ? Math.floor(Math.log2(Math.max(size[0], size[1]))) + 1 : 1;
    if (size.length > 2) gl.texStorage3D(this.target, levels, format, size[0], size[1], size[2]);
    else gl.texStorage2D(this.target, levels, format, size[0], size[1]);
    const filter = format === gl.RGBA32F ? gl.NEAREST : gl.LINEAR;
    this.set(gl.TEXTURE_MAG_FILTER, filter).set(gl.TEXTURE_MIN_FILTER, mipped ? gl.LINEAR_MIPMAP_LINEAR : filter);
    for (const axis of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) this.set(axis, repeats ? gl.REPEAT : gl.CLAMP_TO_EDGE);
    const slanted = anisotropy > 1 && gl.getExtension("EXT_texture_filter_anisotropic");
    if (slanted) this.set(slanted.TEXTURE_MAX_ANISOTROPY_EXT, anisotropy);
  }

  bind() {
    this.gl.activeTexture(this.unit);
    this.gl.bindTexture(this.target, this.texture);
  }

  /** Sets a parameter while it is bound. @param {number} name @param {number} value */
  set(name, value) {
    this.gl.texParameteri(this.target, name, value);
    return this;
  }

  /** Fills a level with texels of four values: of an array, as many layers as they make. @param {Uint8Array | Float32Array} texels */
  fill(texels, level = 0, layer = 0) {
    const [{ gl, target }, [across, down]] = [this, this.size.map((side) => side >> level)];
    const [type, layers] = [
      texels instanceof Uint8Array ? gl.UNSIGNED_BYTE : gl.FLOAT,
      texels.length / 4 / across / down,
    ];
    this.bind();
    if (this.size.length > 2) gl.texSubImage3D(target, level, 0, 0, layer, across, down, layers, gl.RGBA, type, texels);
    else gl.texSubImage2D(target, level, 0, 0, across, down, gl.RGBA, type, texels);
    return this;
  }

  release() {
    this.gl.deleteTexture(this.texture);
  }
}
