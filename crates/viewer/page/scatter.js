// Which instances a pass draws, and at which level of detail.

import { INSTANCE } from "./prop.js";
import { add, ramp } from "./vector.js";

/** @typedef {import("./vector.js").Vec3} Vec3 */
/** @typedef {Omit<import("./server.js").Scatter, "prop"> & { prop: import("./prop.js").Prop }} Layer */
/** @typedef {{ origin: Vec3, middle: Vec3, radius: number, layers: Layer[] }} Holder A chunk, a far tile or a patch of cover. */

/**
 * @typedef {object} Sight
 * @property {Vec3} eye
 * @property {Vec3} anchor
 * @property {Vec3} viewpoint That of the far view.
 * @property {number} pixels To a radian.
 * @property {{ full: number, end: number }} cover
 */

/**
 * @typedef {object} Pass
 * @property {number} texel The metres across a texel if it is a shadow map, and otherwise 0.
 * @property {(x: number, y: number, z: number, radius: number) => import("./prop.js").Batch[]} batches Those that a ball shows in.
 */

/** Beyond its layer's draw distance, a model is drawn while it is this many pixels tall; and a quarter of them to half that. */
const SPECK = 3.5;
/** A prop's levels are made for pictures with about so many pixels to a radian. */
const USUAL_PIXELS = 950;
/** A shadow map leaves out what is under so many texels across. */
const LEAST_TEXELS = 3;

/** As `CoverRange::share`. @param {Sight["cover"]} range @param {number} distance */
export function coverShare({ full, end }, distance) {
  const near = Math.min(full / distance, 1);
  return near * Math.sqrt(near) * ramp(distance, end, 0.6 * end);
}

/** The layers of a packet, with their props. @param {import("./server.js").Scatter[]} scatter @param {import("./assets.js").Lease} lease @returns {Layer[]} */
export const layersOf = (scatter, { props }) =>
  // The copy lets the rest of the packet go.
  scatter.flatMap((it, n) => (props[n] ? { ...it, prop: props[n], instances: it.instances.slice() } : []));

/** Adds a holder's instances to a pass's batches. @param {Holder} holder @param {Sight} sight @param {Pass} pass @param {number} grown From 0 to 1. */
export function gather({ origin, middle, radius, layers }, sight, { texel, batches }, grown = 1) {
  const { eye, pixels, cover } = sight;
  const [fromAnchor, [east, up, south]] = [add(origin, sight.anchor, -1), add(origin, eye, -1)];
  const [viewEast, , viewSouth] = add(origin, sight.viewpoint, -1);
  const nearest = Math.max(Math.hypot(...add(middle, eye, -1)) - radius, 0);
  const coarseness = Math.max(USUAL_PIXELS / pixels, 0.7);
  for (const { prop, instances, kind, shadow, distance: drawn, largest } of layers) {
    const size = prop.size * largest;
    if (texel > 0 && !(shadow && size > LEAST_TEXELS * texel)) continue;
    const [all, quarter] = [SPECK, SPECK / 2].map((tall) => Math.max(drawn, (size * pixels) / tall));
    if (nearest > quarter && kind === "near") continue;
    const most = kind === "cover" ? coverShare(cover, nearest) : Infinity;
    for (let at = 0, n = 0; at < instances.length; at += INSTANCE.floats, n += 1) {
      const x = east + instances[at];
      const y = up + instances[at + 1];
      const z = south + instances[at + 2];
      const scale = instances[at + INSTANCE.scale];
      const limit = instances[at + INSTANCE.limit];
      if (limit >= most) break;
      const distance = Math.sqrt(x * x + y * y + z * z);
      let width = 1;
      let height;
      if (kind === "cover") {
        // As `CoverRange::size`, with the rank as the limit.
        const share = coverShare(cover, distance);
        if (limit >= share) continue;
        const risen = Math.max(ramp(limit / share, 1, 0.75), ramp(distance, cover.full, 0.8 * cover.full));
        width = risen * Math.min(1 / Math.sqrt(share), 3);
        height = risen * ramp(distance, cover.end, 0.5 * cover.end);
        // A walker treads down what would fill the picture.
        height *= grown * (0.3 + 0.7 * ramp(distance - prop.size * scale, 0.2, 0.9));
      } else {
        const end = kind === "far" ? limit : n % 4 === 0 ? quarter : all;
        const across = viewEast + instances[at];
        const down = viewSouth + instances[at + 2];
        height = ramp(kind === "far" ? Math.sqrt(across * across + down * down) : distance, end, 0.9 * end);
        width *= height;
      }
      if (height === 0) continue;
      const shown = batches(x, y, z, prop.size * scale * Math.max(width, 1));
      if (shown.length === 0) continue;
      const away = kind === "far" ? Infinity : Math.max(distance * coarseness, texel * USUAL_PIXELS);
      const level = prop.level(instances[at + INSTANCE.variant], scale, away);
      for (const batch of shown) batch.add(level, instances, at, fromAnchor, width * scale, height * scale);
    }
  }
}
