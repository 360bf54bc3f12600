// The bar below the picture: what is under the pointer, the height of the eye, and how far the chunks have come.

import { byId } from "./control.js";

/** @param {import("./server.js").Hit | null} hit */
export function showHit(hit) {
  const [east, height, south] = hit?.point.map((metres) => metres.toFixed(1)) ?? [];
  const water = typeof hit?.water === "number" ? `water at ${hit.water.toFixed(1)} m` : "dry";
  const parts = [
    hit?.kit,
    `height ${height} m`,
    hit?.material,
    water,
    `x ${east}, z ${south}`,
    `chunk [${hit?.chunk.join(", ")}]`,
  ];
  byId("pointer").textContent = hit ? parts.join(" · ") : "";
}

/** @param {import("./vector.js").Vec3} eye */
export function showEye(eye) {
  const [east, height, south] = eye.map((metres) => metres.toFixed(1));
  Object.assign(byId("eye"), { textContent: `eye ${height} m`, title: `The camera is at x ${east}, z ${south}` });
}

/** @param {import("./land.js").Land} land */
export function showProgress({ stream: { shown, behind, built }, far }) {
  const tiles = far.shown ? ` · ${far.shown.tiles.length} far${far.settled ? "" : ", refining"}` : "";
  byId("progress").textContent = `${behind ? `${behind} to build · ` : ""}${shown} shown · ${built} built${tiles}`;
}
