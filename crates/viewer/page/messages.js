// What the page has to tell: errors, which stand side by side until each is mended, and one passing notice.

import { byId, element } from "./control.js";

/** The error of each source. @type {Map<string, string>} */
const errors = new Map();

/** Shows the error of one source, or with none takes it away. @param {string} source @param {string | null} [text] */
export function showError(source, text) {
  if ((errors.get(source) ?? "") === (text ?? "")) return;
  if (text) errors.set(source, text);
  else errors.delete(source);
  byId("error").replaceChildren(...[...new Set(errors.values())].map((text) => element("pre", {}, text)));
  byId("error").hidden = errors.size === 0;
}

/** Shows a notice in place of the last, or with none takes that away. @param {string | null} text */
export function showNotice(text) {
  const close = element("button", { ariaLabel: "Close", onclick: () => showNotice(null) }, "×");
  byId("notice").replaceChildren(element("span", {}, text ?? ""), close);
  byId("notice").hidden = !text;
}
