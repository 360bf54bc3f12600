// Carries a tab over to a new process. It loads the page again, since the kits and the page itself may have changed.

import { showNotice } from "./messages.js";

/**
 * What a tab keeps through a reload.
 * @typedef {object} Viewpoint
 * @property {Pick<import("./camera.js").Camera, "target" | "bearing" | "tilt" | "distance" | "flying">} camera
 * @property {Pick<import("./map.js").MapPane, "middle" | "scale">} map
 * @property {string} tab
 * @property {import("./vector.js").Vec3} middle Of the world that it looked at.
 * @property {Record<string, import("./server.js").Value>} looks
 * @property {[number, number] | null} picked
 * @property {string} entry
 */

const ITEM = "seamkit";

/** Reloads the page, and remembers how it looked at a world. @param {import("./server.js").State} state @param {Viewpoint} viewpoint */
export function reload({ key, name, changed, saveAs }, viewpoint) {
  try {
    sessionStorage.setItem(ITEM, JSON.stringify({ key, name, changed, saveAs, viewpoint }));
  } finally {
    location.reload();
  }
}

/** The viewpoint from before a reload, if this is the same world. @param {import("./server.js").State} state @returns {Viewpoint | null} */
export function recall(state) {
  let before;
  try {
    before = JSON.parse(sessionStorage.getItem(ITEM) ?? "null");
    sessionStorage.removeItem(ITEM);
  } catch {
    // The browser allows no storage, so the camera starts afresh.
  }
  if (!before) return null;
  // A lone kit that has been saved is a file, and the same command starts the kit afresh.
  const afresh = !before.saveAs && state.saveAs && !state.changed;
  if (before.key === state.key && !afresh) return before.viewpoint;
  const kept = before.changed ? `Your unsaved changes to ${before.name} return when you view it again.` : "";
  const saved = before.key === state.key ? `Your work is saved in ${before.name}.` : "";
  showNotice(`This address shows ${state.name} now. ${saved || kept} ${state.notice ?? ""}`);
  return null;
}
