// The controls of the view, which change nothing in the world.

import { Controls } from "./control.js";

/** @type {import("./server.js").Knob[]} */
const KNOBS = [
  { name: "camera", type: "choice", default: "orbit", options: ["orbit", "fly"] },
  { name: "shading", type: "choice", default: "smooth", options: ["smooth", "flat"] },
  { name: "sun_bearing", type: "whole", default: 245, min: 0, max: 360, unit: "°", help: "0 is north, towards -z" },
  { name: "sun_height", type: "whole", default: 31, min: 4, max: 89, unit: "°" },
  { name: "shadows", type: "switch", default: true },
  { name: "scatter", type: "switch", default: true, help: "Trees, rocks and other scattered objects" },
  { name: "drawing", type: "switch", default: true, help: "The lines and the names of what the world file has drawn" },
  { name: "chunk_lines", type: "switch", default: false },
  { name: "block_outlines", type: "switch", default: false },
  { name: "findings", type: "switch", default: false, help: "Runs the checker on the chunks round the viewpoint" },
];

/**
 * Shows the controls, and gives their values, which it keeps up to date.
 * @param {(name: string) => void} changed @param {Record<string, import("./server.js").Value>} [first]
 */
export function lookControls(changed, first = {}) {
  const values = Object.fromEntries(KNOBS.map((knob) => [knob.name, first[knob.name] ?? knob.default ?? ""]));
  const show = () => controls.show(KNOBS, ({ name }) => values[name]);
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
  scatter,
  shadows,
  drawing,
  chunk_lines,
  block_outlines,
  sun_bearing,
  sun_height,
}) => ({
  flat: shading === "flat",
  scatter: scatter === true,
  shadows: shadows === true,
  marks: drawing === true,
  chunkLines: chunk_lines === true,
  outlines: block_outlines === true,
  sunBearing: Number(sun_bearing),
  sunHeight: Number(sun_height),
});
