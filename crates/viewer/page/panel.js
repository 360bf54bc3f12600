// The panel's tabs, and the controls of the world and of one of its kits.

import { Controls, byId, element } from "./control.js";

/** @typedef {import("./server.js").State} State */
/** @typedef {import("./server.js").Knob} Knob */

const TABS = ["draw", "world", "kit"];

export class Panel {
  tab = TABS[0];
  /** The kits that the world can have. @type {import("./server.js").Kit[]} */
  usable = [];
  /** The id of the entry of the world file whose knobs are shown. */
  entry = "";
  /** The chunk that was clicked. @type {[number, number] | null} */
  picked = null;
  /** @type {State | undefined} */
  #state;
  /** Where the sea last stood, for when it is turned on again. */
  #seaLevel = 0;

  /**
   * @param {import("./server.js").Kit[]} kits
   * @param {(request: unknown, gesture?: number) => void} change
   * @param {() => void} repicked
   */
  constructor(kits, change, repicked) {
    this.kits = kits;
    this.repicked = repicked;
    for (const tab of TABS) byId(`tab-${tab}`).onclick = () => this.open(tab);
    this.settings = new Controls("settings", (name, value, gesture) => {
      if (value === null) return change("roll");
      const returning = name === "sea" && value === true;
      change({ setting: returning ? { name: "sea_level", value: this.#seaLevel } : { name, value } }, gesture);
    });
    this.knobs = new Controls("knobs", (name, value, gesture) => {
      change({ knob: { entry: this.#place, name, value } }, gesture);
    });
    this.chooser = new Controls("entry", (name, kit) => {
      if (name === "kit") change({ kit: { entry: this.#place, kit } });
      else if (name === "this_cell") change({ cell: { chunk: this.picked, kit } });
      else {
        this.pick(null, this.#state?.entries.findIndex(({ label }) => label === kit) ?? 0);
        repicked();
      }
    });
  }

  /** @param {string} tab */
  open(tab) {
    const before = this.tab;
    this.tab = tab;
    for (const each of TABS)
      [byId(`tab-${each}`).ariaPressed, byId(`page-${each}`).hidden] = [`${each === tab}`, each !== tab];
    // The clicked chunk is marked only while its kit shows.
    if (tab !== before && this.picked) this.repicked();
  }

  /** The place of the shown entry among all. */
  get #place() {
    return Math.max(this.#state?.entries.findIndex(({ id }) => id === this.entry) ?? 0, 0);
  }

  /** @param {[number, number] | null} chunk @param {number} [place] That of the entry to show. */
  pick(chunk, place = this.#place) {
    [this.picked, this.entry] = [chunk, this.#state?.entries[place]?.id ?? ""];
    if (this.#state) this.show({ ...this.#state, picked: null });
  }

  /** @param {State} state */
  show(state) {
    this.#state = state;
    this.#seaLevel = state.sea ?? this.#seaLevel;
    // The clicked chunk can pass to another entry. In an automatic layout any change may do that, so there the entry stays.
    if (state.picked && `${state.picked.chunk}` === `${this.picked}` && state.layout !== "auto") {
      if (state.picked.entry === null) this.picked = null;
      else this.entry = state.entries[state.picked.entry].id;
    }
    byId("warnings").replaceChildren(...state.warnings.map((warning) => element("li", {}, warning)));
    this.settings.show(state.settings, ({ name }) => state.settings.find((it) => it.name === name)?.value ?? "");

    // A kit file takes the place of the program's kit of its name.
    const kits = new Map([...this.kits, ...state.kitFiles].map((kit) => [kit.name, kit]));
    const usable = [...kits.values()].filter(({ contract }) => contract <= state.contract);
    const [entry, names] = [state.entries[this.#place], usable.map(({ name }) => name).sort()];
    this.usable = usable.sort((a, b) => a.name.localeCompare(b.name));
    const kit = kits.get(entry.kit);
    /** @param {string} name @param {string[]} options @param {string} help @returns {Knob} */
    const choice = (name, options, help) => ({ name, type: "choice", options, help });
    const choices = [
      choice(
        "entry",
        state.entries.map(({ label }) => label),
        "The part of the world file to change. Or click a chunk.",
      ),
      choice("kit", names, "The kit of this whole entry"),
    ];
    if (state.layout === "map" && this.picked)
      choices.push(choice("this_cell", names, "The kit of the clicked cell alone"));
    this.chooser.show(choices, ({ name }) => (name === "entry" ? entry.label : entry.kit));
    byId("entry-kit").title = kit?.summary ?? "";
    const knobs = kit?.knobs.filter(({ name }) => Object.hasOwn(entry.knobs, name)) ?? [];
    this.knobs.show(knobs, ({ name }) => entry.knobs[name]);
  }
}
