// The keys of the tools and the views. Those of the camera are in steering.js, and those of the file in saving.js.

import { isForControl } from "./steering.js";
import { SELECT, TOOLS } from "./tools.js";

/** The factor by which `]` widens a brush. */
const WIDER = 1.25;

/**
 * @param {import("./editor.js").Editor} editor
 * @param {{ choose: (tool: import("./tools.js").Tool) => void, finish: () => void, dismiss: () => void, nextView: () => void, walk: () => void, frame: (selection: boolean) => void }} page
 */
export function listenForShortcuts(editor, page) {
  const resize = (/** @type {number} */ times) => {
    const { values } = editor.tool;
    if (values.radius === undefined) return;
    const step = Math.max(Math.round(Math.abs(values.radius * (times - 1))), 1);
    values.radius = Math.min(Math.max(values.radius + Math.sign(times - 1) * step, 1), 2000);
    editor.changed();
  };
  /** @type {Record<string, () => void>} */
  const actions = {
    ...Object.fromEntries(TOOLS.map((tool) => [tool.key, () => page.choose(tool)])),
    "[": () => resize(1 / WIDER),
    "]": () => resize(WIDER),
    M: page.nextView,
    P: page.walk,
    F: () => page.frame(true),
    HOME: () => page.frame(false),
    ENTER: page.finish,
    ESCAPE: () => {
      page.dismiss();
      if (editor.held) editor.select(null);
      else page.choose(SELECT);
    },
    DELETE: () => editor.remove(),
    BACKSPACE: () => editor.remove(),
  };
  // It listens first, since a box lets go of the focus on Enter and Escape.
  const pressed = (/** @type {KeyboardEvent} */ event) => {
    const key = /^Digit/.test(event.code) ? event.code.slice(5) : event.key.toUpperCase();
    const isChord = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
    // Of a line that the file does not have yet, undo takes back a point.
    if (isChord && key === "Z" && editor.held?.shaping && !editor.held.shown.isBrushed && !editor.held.filed) {
      event.stopPropagation();
      return editor.remove();
    }
    const action = actions[event.key] ?? actions[key];
    if (!action || isChord || isForControl(event) || (key === "ENTER" && !editor.held?.shaping)) return;
    event.preventDefault();
    action();
  };
  addEventListener("keydown", pressed, { capture: true });
}
