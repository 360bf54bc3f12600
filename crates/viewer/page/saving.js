// Save, undo, redo and revert, the mark for unsaved changes, and the question that a conflict with the file asks.

import { byId, element, isTyping } from "./control.js";

/** @typedef {import("./server.js").State} State */

/** @param {string} id */
const button = (id) => /** @type {HTMLButtonElement} */ (byId(id));

export class Saving {
  /** The question that is shown. */
  #question = 0;

  /** @param {(route: string, query?: Record<string, number>) => void} act */
  constructor(act) {
    for (const route of ["save", "undo", "redo", "revert"]) button(route).onclick = () => act(route);
    button("keep-page").onclick = () => act("answer", { question: this.#question, keep: 1 });
    button("keep-file").onclick = () => act("answer", { question: this.#question, keep: 0 });
    addEventListener("keydown", (event) => {
      const key = (event.ctrlKey || event.metaKey) && !event.altKey ? event.key.toLowerCase() : "";
      const route = { s: "save", y: "redo", z: event.shiftKey ? "redo" : "undo" }[key];
      // A box that is being typed in has an undo of its own, and hands over its value when it is left.
      if (!route || (isTyping(event.target) && route !== "save")) return;
      event.preventDefault();
      if (isTyping(event.target)) /** @type {HTMLElement} */ (event.target).blur();
      act(route);
    });
  }

  /** @param {State} state @param {boolean} connected */
  show({ name, changed, missing, saveAs, undo, redo, question }, connected) {
    const [unsaved, free] = [changed || missing, connected && !question];
    byId("name").textContent = name;
    byId("unsaved").hidden = !unsaved;
    document.title = `${unsaved ? "● " : ""}${name} - seamkit`;
    button("save").textContent = saveAs ? `Save as ${saveAs}` : "Save";
    button("save").classList.toggle("due", unsaved);
    const possible = { save: unsaved || saveAs !== null, undo, redo, revert: changed };
    for (const [id, can] of Object.entries(possible)) button(id).disabled = !(can && free);
    for (const fieldset of document.querySelectorAll("fieldset")) fieldset.disabled = !free;
    // A disabled control that holds the focus would swallow the keys.
    if (document.activeElement?.matches(":disabled")) /** @type {HTMLElement} */ (document.activeElement).blur();

    byId("question").hidden = !question || !connected;
    if (!question) return;
    this.#question = question.id;
    const { conflicts, more } = question;
    const rows = conflicts.map(({ key, page, file, obstacle }) => {
      const ours = obstacle ? [page, element("small", {}, `Cannot be kept: ${obstacle}`)] : [page];
      return element("tr", {}, element("th", {}, key), element("td", {}, ...ours), element("td", {}, file));
    });
    if (more > 0) rows.push(element("tr", {}, element("th", { colSpan: 3 }, `and ${more} more`)));
    byId("conflicts").replaceChildren(...rows);
    byId("rescue").hidden = !conflicts.some(({ obstacle }) => obstacle);
    button("keep-page").hidden = more === 0 && conflicts.every(({ obstacle }) => obstacle);
  }
}
