// How much work a picture may take.

/**
 * @typedef {object} Quality
 * @property {string} far The far view's detail, as the server names it.
 * @property {number} cover The share of the library's usual range that ground cover has.
 * @property {number} textures The metres out to which the ground has textures.
 * @property {number[]} pixels The most pixels along one of the page's, in the editor and for a walker.
 * @property {number} anisotropy
 * @property {number} shadowSide Texels along a cascade.
 * @property {number} nearestShadow The half width of the finest cascade, as a share of the camera's distance.
 * @property {number} shadowReach That of the widest under a far view, in metres.
 * @property {[number, number, number]} clouds The texels round and up their panorama, and the steps of each through them.
 */

/** @type {Record<string, Quality>} */
export const QUALITIES = {
  high: {
    far: "high",
    cover: 1,
    textures: 1e6,
    pixels: [2, 1.5],
    anisotropy: 8,
    shadowSide: 2048,
    nearestShadow: 0.45,
    shadowReach: 4000,
    clouds: [3072, 512, 32],
  },
  low: {
    far: "low",
    cover: 0.25,
    textures: 60,
    pixels: [1, 0.5],
    anisotropy: 1,
    shadowSide: 1024,
    nearestShadow: 0.95,
    shadowReach: 90,
    clouds: [768, 128, 10],
  },
};

/** Whether the CPU stands in for a GPU. @param {WebGL2RenderingContext} gl */
export function isSoftware(gl) {
  // Firefox names the renderer here, and warns of the extension that the others need.
  const plain = gl.getParameter(gl.RENDERER);
  const more = /^WebKit/.test(plain) ? gl.getExtension("WEBGL_debug_renderer_info") : null;
  return /swiftshader|llvmpipe|softpipe|software|basic render/i.test(
    more ? gl.getParameter(more.UNMASKED_RENDERER_WEBGL) : plain,
  );
}
