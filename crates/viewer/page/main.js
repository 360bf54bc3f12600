// Starts the viewer, or says why it cannot.

import { byId } from "./control.js";
import { showError } from "./messages.js";
import { Renderer } from "./renderer.js";
import * as server from "./server.js";
import { Viewer } from "./viewer.js";

/** @param {string} message */
const refuse = (message) => showError("page", message);

const canvas = /** @type {HTMLCanvasElement} */ (byId("view"));
const gl = canvas.getContext("webgl2", { alpha: false, powerPreference: "high-performance" });
if (gl) {
  canvas.addEventListener("webglcontextlost", () =>
    refuse("The browser took the GPU away. Reload this page; your changes are kept."),
  );
  try {
    const asked = Promise.all([server.kits(), server.forms(), server.state({ seen: 0 })]);
    const [kits, forms, state] = await asked;
    new Viewer(await Renderer.load(gl), kits, forms, /** @type {import("./server.js").State} */ (state)).start();
  } catch (error) {
    refuse(`The viewer could not start: ${error}`);
  }
} else {
  refuse(
    "This browser has no WebGL2, which the viewer draws with. Turn on hardware acceleration in its settings, or use a " +
      "current Firefox, Chrome or Safari. `seamkit preview` makes pictures with no GPU.",
  );
}
