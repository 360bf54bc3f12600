// The controls of the view, which change nothing in the world.

import { Controls, byId } from "./control.js";

/** @type {import("./server.js").Knob[]} */
const KNOBS = [
  { name: "camera", type: "choice", default: "orbit", options: ["orbit", "fly"] },
  { name: "shading", type: "choice", default: "smooth", options: ["smooth", "flat"] },
  { name: "sun_bearing", type: "whole", default: 245, min: 0, max: 360, unit: "°", help: "0 is north, towards -z" },
  { name: "sun_height", type: "whole", default: 31, min: 4, max: 89, unit: "°" },
  { name: "shadows", type: "switch", default: true },
  { name: "scatter", type: "switch", default: true, help: "Trees, rocks and other scattered objects" },
  { name: "chunk_lines", type: "switch", default: false },
  { name: "block_outlines", type: "switch", default: false },
  { name: "findings", type: "switch", default: false, help: "Runs the checker on the chunks round the viewpoint" },
];

const HINTS = {
  orbit: "Drag to orbit · right-drag or WASD to move · wheel to zoom · click a chunk for its kit",
  fly: "Drag to look · WASD to fly, Q and E down and up, Shift to hurry · click a chunk for its kit",
};

/**
 * Shows the controls, and gives their values, which it keeps up to date.
 * @param {(name: string) => void} changed @param {Record<string, import("./server.js").Value>} [first]
 */
export function lookControls(changed, first = {}) {
  const values = Object.fromEntries(KNOBS.map((knob) => [knob.name, first[knob.name] ?? knob.default ?? ""]));
  const show = () => {
    controls.show(KNOBS, ({ name }) => values[name]);
    byId("hint").textContent = values.camera === "fly" ? HINTS.fly : HINTS.orbit;
  };
  const controls = new Controls("looks", (name, value) => {
    values[name] = value ?? values[name];
    show();
    changed(name);
  });
  show();
  return values;
}
