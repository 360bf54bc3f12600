// The checker's findings, as a list and as markers on the ground.

import { byId, element } from "./control.js";
import * as server from "./server.js";

export class Findings {
  /** @type {{ point: import("./vector.js").Vec3, marker: HTMLElement }[]} */
  #markers = [];

  /** @param {(point: import("./vector.js").Vec3) => void} visit Takes the camera to a point. */
  constructor(visit) {
    this.visit = visit;
  }

  /** Runs the checker round a chunk, or with none clears its findings. @param {[number, number] | null} chunk */
  async check(chunk) {
    byId("checked").hidden = !chunk;
    byId("verdict").textContent = chunk ? "Checking…" : "";
    const { chunks, findings } = chunk ? await server.findings(...chunk) : { chunks: 0, findings: [] };
    const count = findings.length === 1 ? "1 finding" : `${findings.length || "no"} findings`;
    byId("verdict").textContent = chunk ? `Checked ${chunks === 1 ? "1 chunk" : `${chunks} chunks`}: ${count}.` : "";
    const item = (/** @type {import("./server.js").Finding} */ { check, message, command, point }) =>
      element(
        "li",
        {},
        element("button", { onclick: () => this.visit(point) }, `${check}: ${message}`),
        element("code", { title: "This command shows it again" }, command),
      );
    byId("findings").replaceChildren(...findings.map(item));
    this.#markers = findings.map(({ check, point }) => ({ point, marker: element("span", {}, check) }));
    byId("markers").replaceChildren(...this.#markers.map(({ marker }) => marker));
  }

  /** @param {import("./camera.js").Camera} camera */
  place(camera) {
    for (const { point, marker } of this.#markers) {
      const [x, y, ahead] = camera.project(point);
      marker.hidden = ahead <= 0;
      Object.assign(marker.style, { left: `${50 + 50 * x}%`, top: `${50 - 50 * y}%` });
    }
  }
}
