// The controls of the view, which change nothing in the world.

import { Controls } from "./control.js";
import { QUALITIES } from "./quality.js";

/** @type {import("./server.js").Knob[]} */
const KNOBS = [
  { name: "camera", type: "choice", default: "orbit", options: ["orbit", "fly"] },
  { name: "shading", type: "choice", default: "smooth", options: ["smooth", "flat"] },
  { name: "quality", type: "choice", default: "high", options: Object.keys(QUALITIES) },
  { name: "sun_bearing", type: "whole", default: 245, min: 0, max: 360, unit: "°", help: "0 is north, towards -z" },
  { name: "sun_height", type: "whole", default: 31, min: 4, max: 89, unit: "°" },
  { name: "shadows", type: "switch", default: true },
  {
    name: "scatter",
    type: "switch",
    default: true,
    help: "Trees, rocks and other scattered objects, and ground cover",
  },
  { name: "motion", type: "switch", default: true, help: "Water flows, and plants sway in the wind" },
  { name: "drawing", type: "switch", default: true, help: "The lines and the names of what the world file has drawn" },
  { name: "chunk_lines", type: "switch", default: false },
  { name: "block_outlines", type: "switch", default: false },
  { name: "findings", type: "switch", default: false, help: "Runs the checker on the chunks round the viewpoint" },
];

/**
 * Shows the controls, and gives their values, which it keeps up to date.
 * @param {(name: string) => void} changed @param {boolean} isSoftware Whether the CPU draws the pictures.
 * @param {Record<string, import("./server.js").Value>} [first]
 */
export function lookControls(changed, isSoftware, first = {}) {
  const calm = matchMedia("(prefers-reduced-motion: reduce)");
  /** @type {Record<string, import("./server.js").Value>} */
  const usual = { quality: isSoftware ? "low" : "high", motion: !isSoftware && !calm.matches };
  const knobs = KNOBS.map((knob) => ({ ...knob, default: usual[knob.name] ?? knob.default ?? "" }));
  const values = Object.fromEntries(knobs.map((knob) => [knob.name, first[knob.name] ?? knob.default]));
  const show = () => controls.show(knobs, ({ name }) => values[name]);
  calm.addEventListener("change", () => {
    values.motion = !isSoftware && !calm.matches;
    show();
    changed("motion");
  });
  const controls = new Controls("looks", (name, value) => {
    values[name] = value ?? values[name];
    show();
    changed(name);
  });
  show();
  return values;
}

/** The controls' values as they are drawn with. @param {Record<string, import("./server.js").Value>} values */
export const looksOf = ({
  shading,
  quality,
  motion,
  scatter,
  shadows,
  drawing,
  chunk_lines,
  block_outlines,
  sun_bearing,
  sun_height,
}) => ({
  flat: shading === "flat",
  quality: QUALITIES[`${quality}`],
  motion: motion === true,
  scatter: scatter === true,
  shadows: shadows === true,
  marks: drawing === true,
  chunkLines: chunk_lines === true,
  outlines: block_outlines === true,
  sunBearing: Number(sun_bearing),
  sunHeight: Number(sun_height),
});
