// The tool bar, its line of help, and the panel's Draw tab: the values of the tool or of the selection, and the list of things.

import { Controls, byId, element } from "./control.js";
import { GROUPS, SELECT, TOOLS, capital, icon, obstacle } from "./tools.js";

/** @typedef {import("./server.js").Knob} Knob */
/** @typedef {import("./server.js").Table} Table */
/** @typedef {import("./thing.js").Thing} Thing */
/** @typedef {import("./tools.js").Tool} Tool */

/** The part of each key's range that its slider spans, by the tool or for any. The box takes all that the file does. @type {Record<string, [number, number]>} */
const SLIDERS = {
  radius: [1, 200],
  "lake radius": [10, 600],
  "dry radius": [10, 1000],
  "paint radius": [20, 600],
  "hole radius": [1, 40],
  height: [0, 60],
  "range height": [0, 1500],
  "road height": [0, 600],
  depth: [0, 60],
  level: [-50, 600],
  width: [1, 30],
  "range width": [200, 4000],
  "river width": [2, 80],
  falloff: [0, 200],
  rim: [0, 200],
  shoulder: [1, 30],
  grade: [0.02, 0.4],
  density: [0, 4],
  turn: [-180, 180],
};
/** The keys that are no number of metres. */
const PLAIN = ["grade", "density", "strength", "turn"];
/** The keys that say how an image is stored, which are left to the file. */
const OF_IMAGES = ["first_row", "byte_order"];
/** The knobs that only a block has. */
const OF_BLOCKS = ["pitch", "size", "clearing"];
/** The most things that are listed. Any other can be clicked. */
const MOST_LISTED = 300;
const HANDLES = "Drag a point, or a small dot for a new one · Delete removes the point";

export class Inspector {
  /** What the list and the hint were made for. */
  #listed = /** @type {Thing[]} */ ([]);
  #hint = "";

  /**
   * @param {import("./editor.js").Editor} editor @param {import("./server.js").Forms} forms
   * @param {{ choose: (tool: Tool) => void, visit: (thing: Thing) => void, kits: () => import("./server.js").Kit[] }} page
   */
  constructor(editor, forms, page) {
    this.editor = editor;
    this.forms = forms;
    this.page = page;
    const button = (/** @type {Tool} */ tool) => {
      const properties = { id: `tool-${tool.name}`, ariaLabel: capital(tool.name), onclick: () => page.choose(tool) };
      return element("button", properties, icon(tool), element("small", {}, tool.key));
    };
    byId("tools").replaceChildren(
      ...GROUPS.flatMap((tools, n) => [...(n > 0 ? [element("hr")] : []), ...tools.map(button)]),
    );
    byId("delete").onclick = () => editor.remove(true);
    this.controls = new Controls("values", (name, value, gesture) => this.#set(name, value, gesture));
    this.knobs = new Controls("zone-knobs", (name, value, gesture) => {
      const { knobs: old, ...table } = editor.held?.shown.table ?? {};
      const knobs = { ...old, [name]: value };
      if (value === this.#zoneKnobs.find((knob) => knob.name === name)?.default) delete knobs[name];
      editor.change(Object.keys(knobs).length > 0 ? { ...table, knobs } : table, gesture);
    });
  }

  /** The selected thing, unless that is the stroke of the brush in hand. */
  get #held() {
    return this.editor.tool.gesture === "stroke" ? null : this.editor.held;
  }

  /** The knobs of the selected zone's kit. */
  get #zoneKnobs() {
    const knobs = this.page.kits().find(({ name }) => name === this.#held?.shown.table.kit)?.knobs ?? [];
    return knobs.filter(({ name }) => !OF_BLOCKS.includes(name));
  }

  /** @param {boolean} flying */
  show(flying) {
    const [{ tool, state, obstacle: hindrance }, held] = [this.editor, this.#held];
    for (const each of TOOLS) {
      const why = obstacle(each, state);
      const title = `${capital(each.name)} (${each.key})\n${why ?? each.about}`;
      Object.assign(byId(`tool-${each.name}`), {
        title,
        ariaPressed: `${each === tool}`,
        ariaDisabled: `${why !== null}`,
      });
    }
    byId("subject").textContent = held?.shown.title ?? capital(tool.name);
    byId("delete").hidden = !held;
    const refused = held?.refused ? "The world cannot have it so. Change it, or press Escape." : null;
    byId("about").textContent = refused ?? (held ? held.shown.tool.about : (hindrance ?? tool.about));
    const [made, values] = held ? [held.shown.tool, { ...held.shown.table }] : [tool, tool.values];
    if (held && held.stop >= 0) values.height = held.shown.heightAt(held.stop) ?? values.height;
    this.controls.show(
      hindrance ? [] : this.#knobs(made, values),
      ({ name, default: usual }) => values[name] ?? usual ?? "",
    );
    this.knobs.show(this.#zoneKnobs, ({ name, default: usual }) => values.knobs?.[name] ?? usual);

    const lift = held?.shown.list === "range" ? " · Alt-drag sets its height" : "";
    const handles = held?.shown.key ? HANDLES + lift : "Drag its middle to move it, or the square to size it";
    const flight =
      "Drag to look · WASD to fly, Q and E down and up, Shift to hurry · click a thing, or a chunk for its kit";
    const hint = hindrance ?? (held && !held.shaping ? handles : flying && tool === SELECT ? flight : tool.help);
    if (this.#hint !== (this.#hint = tool.name + hint))
      byId("hint").replaceChildren(element("b", {}, capital(tool.name)), hint);
    this.#list();
  }

  /** The controls for a table that a tool makes. @param {Tool} tool @param {Table} values @returns {Knob[]} */
  #knobs({ name: tool, list, values: { kind } }, values) {
    const [{ keys = [], kinds = {} }, held] = [this.forms[list] ?? {}, this.#held];
    // A rectangle is sized by its handle, and to turn a plain circle does nothing.
    const hidden = ["kind", "size", ...OF_IMAGES];
    if (!held) hidden.push("name");
    if (values.outline || values.size) hidden.push("radius");
    if (!values.size && tool !== "stamp") hidden.push("turn");
    const knobs = keys.filter(({ name }) => !hidden.includes(name) && (!kind || kinds[kind]?.includes(name)));
    if (tool === "range" ? !held || held.stop >= 0 : tool === "road" && held && held.stop >= 0) {
      knobs.push({
        name: "height",
        type: "number",
        help: held ? "The height at the selected point" : "The height of each new point",
      });
    }
    return knobs.map((knob) => {
      const { name, type } = knob;
      const choice = (/** @type {string[]} */ options) => ({
        ...knob,
        type: "choice",
        options: [...new Set([...options, values[name]])],
      });
      if (type === "kit") return choice(this.page.kits().map((kit) => kit.name));
      if (name === "file") return choice(this.editor.stamps);
      const optional = knob.default === undefined && !(name in (TOOLS.find((it) => it.name === tool)?.values ?? {}));
      if (type !== "number") return { ...knob, optional };
      const [min, max] = SLIDERS[`${tool} ${name}`] ?? SLIDERS[name] ?? [knob.min, knob.max];
      return { ...knob, min, max, optional, ...(!PLAIN.includes(name) && { unit: "m", type: "whole" }) };
    });
  }

  /** A value of "" leaves the key out. @param {string} name @param {import("./server.js").Value | null} value @param {number} [gesture] */
  #set(name, value, gesture) {
    const [{ editor }, held] = [this, this.#held];
    const list = held?.shown.list ?? editor.tool.list;
    const isUsual = value === this.forms[list].keys.find((knob) => knob.name === name)?.default;
    const table = held ? { ...held.shown.table } : editor.tool.values;
    if (held && name === "height" && held.stop >= 0 && !held.shown.isBrushed) {
      const at = held.shown.points[held.stop];
      return editor.change(held.shown.withStop(held.stop, value === "" ? at : { at, height: Number(value) }), gesture);
    }
    if (value === "" || (isUsual && name !== "radius")) delete table[name];
    else table[name] = value;
    // Another kit has other knobs.
    if (name === "kit") delete table.knobs;
    if (held) editor.change(table, gesture);
    else editor.changed();
  }

  #list() {
    const { editor } = this;
    const [{ things, held }, list] = [editor, byId("things")];
    if (this.#listed !== things && !held?.shaping) {
      this.#listed = things;
      const row = (/** @type {Thing} */ thing) => {
        const [mark, hover] = [
          icon(thing.tool),
          (/** @type {Thing | null} */ it) => ((editor.hovered = it), editor.changed()),
        ];
        mark.style.color = thing.tool.colour;
        const events = {
          onclick: () => (editor.choose(SELECT), editor.select(thing)),
          ondblclick: () => this.page.visit(thing),
          onpointerenter: () => hover(thing),
          onpointerleave: () => hover(null),
        };
        const parts = [mark, element("span", {}, thing.title), element("small", {}, thing.size)];
        return element("li", {}, element("button", { title: "Double-click to go there", ...events }, ...parts));
      };
      const more = things.length - MOST_LISTED;
      const last = things.length === 0 ? ["Nothing is drawn yet."] : more > 0 ? [`and ${more} more`] : [];
      list.replaceChildren(...things.slice(0, MOST_LISTED).map(row), ...last.map((text) => element("li", {}, text)));
    }
    list.querySelectorAll("button").forEach((button, n) => {
      const { list, place } = this.#listed[n];
      button.ariaPressed = `${list === held?.filed?.list && place === held.filed.place}`;
    });
  }
}
