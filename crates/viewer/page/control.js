// One labelled control, made from a knob's description. Text only ever enters the page as text.

/** @typedef {import("./server.js").Knob} Knob */
/** @typedef {import("./server.js").Value} Value */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** The boxes that hold typing which has not been entered yet. @type {WeakSet<EventTarget>} */
const typing = new WeakSet();

/** @param {EventTarget | null} target */
export const isTyping = (target) => target !== null && typing.has(target);

/**
 * Is told a new value, or `null` for one at random. All the values of one drag come with one `gesture`.
 * @typedef {(value: Value | null, gesture?: number) => void} Changed
 */

/** A number for the changes of one drag, which make one step of undo. */
export const newGesture = () => Math.ceil(Math.random() * 2 ** 50);

/** The controls in one part of the panel. One is made anew only when its knob differs, so no drag or typing is cut short. */
export class Controls {
  /** Each control, by the description of its knob. @type {Map<string, ReturnType<typeof control>>} */
  #made = new Map();

  /** @param {string} id @param {(name: string, value: Value | null, gesture?: number) => void} changed */
  constructor(id, changed) {
    this.id = id;
    this.changed = changed;
  }

  /** @param {Knob[]} knobs @param {(knob: Knob) => Value} valueOf */
  show(knobs, valueOf) {
    const [old, parent] = [this.#made, byId(this.id)];
    this.#made = new Map();
    for (const knob of knobs) {
      const described = JSON.stringify({ ...knob, value: undefined });
      const changed = /** @type {Changed} */ (value, gesture) => this.changed(knob.name, value, gesture);
      const made = old.get(described) ?? control(`${this.id}-${knob.name}`, knob, changed);
      made.show(valueOf(knob));
      this.#made.set(described, made);
    }
    for (const [described, { row }] of old) if (!this.#made.has(described)) row.remove();
    [...this.#made.values()].forEach(({ row }, n) => {
      if (parent.children[n] !== row) parent.insertBefore(row, parent.children[n] ?? null);
    });
  }
}

/** @param {string} id @param {Knob} knob @param {Changed} changed */
function control(id, knob, changed) {
  const label = element("label", { htmlFor: id }, knob.name.replaceAll("_", " "));
  if (knob.unit) label.append(" ", element("small", {}, knob.unit));
  const make = knob.options ? choice : ({ switch: toggle, seed, text, colour }[knob.type] ?? slider);
  const { inputs, show } = make(id, knob, changed);
  const [row, usual] = [element("div", { className: "control" }, label, ...inputs), knob.optional ? "" : knob.default];
  row.title = knob.help ?? knob.name;
  if (usual !== undefined) {
    row.title += `\nDouble-click the name ${knob.optional ? "to leave it out" : `for the default, ${usual}`}.`;
    label.addEventListener("dblclick", () => changed(usual));
  }
  return {
    row,
    show: (/** @type {Value} */ value) => {
      row.classList.toggle("changed", usual !== undefined && value !== usual);
      show(value);
    },
  };
}

/**
 * Lets a box be typed in, and gives the way to show a value in it, which waits while it is. Enter or leaving the box
 * enters what was typed, and Escape drops it.
 * @param {HTMLInputElement} box @param {() => void} entered @param {boolean} [optional] Whether it can be left empty.
 */
function typed(box, entered, optional) {
  let shown = "";
  box.addEventListener("input", () => typing.add(box));
  const finish = () => {
    if (!typing.delete(box)) return;
    if (box.value.trim() === "" && !optional) box.value = shown;
    else entered();
  };
  for (const end of ["change", "blur"]) box.addEventListener(end, finish);
  box.addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && typing.delete(box)) box.value = shown;
    // The keys steer the camera again.
    if (key === "Enter" || key === "Escape") box.blur();
  });
  return (/** @type {Value} */ value) => {
    shown = `${value}`;
    if (!typing.has(box) && box.value !== shown) box.value = shown;
  };
}

/** @typedef {(id: string, knob: Knob, changed: Changed) => { inputs: HTMLElement[], show: (value: Value) => void }} Maker */

/** @type {Maker} */
const choice = (id, { options = [] }, changed) => {
  const select = element("select", { id }, ...options.map((option) => element("option", {}, `${option}`)));
  select.addEventListener("change", () => changed(options[select.selectedIndex]));
  return { inputs: [select], show: (value) => (select.selectedIndex = options.indexOf(value)) };
};

/** @type {Maker} */
const toggle = (id, _, changed) => {
  const box = element("input", { id, type: "checkbox" });
  box.addEventListener("change", () => changed(box.checked));
  return { inputs: [box], show: (value) => (box.checked = value === true) };
};

/** @type {Maker} */
const text = (id, { optional }, changed) => {
  const box = element("input", { id, type: "text", spellcheck: false });
  return { inputs: [box], show: typed(box, () => changed(box.value.trim()), optional) };
};

/** @type {Maker} */
const colour = (id, _, changed) => {
  const box = element("input", { id, type: "color" });
  box.addEventListener("change", () => changed(box.value));
  return { inputs: [box], show: (value) => (box.value = `${value}` || "#000000") };
};

/** A seed is text, since it can be larger than a double holds. @type {Maker} */
const seed = (id, _, changed) => {
  const [box, roll] = [element("input", { id, type: "text", inputMode: "numeric" }), element("button", {}, "Roll")];
  roll.addEventListener("click", () => changed(null));
  return { inputs: [box, roll], show: typed(box, () => changed(box.value.trim())) };
};

/** @type {Maker} */
const slider = (id, { name, type, min = 0, max = 1, optional }, changed) => {
  const step = type === "whole" ? 1 : 10 ** Math.floor(Math.log10((max - min) / 100 || 1));
  const range = element("input", { id, type: "range", min: `${min}`, max: `${max}`, step: `${step}` });
  const box = element("input", { type: "number", step: "any", ariaLabel: name, placeholder: optional ? "auto" : "" });
  const showInBox = typed(box, () => changed(box.value === "" ? "" : box.valueAsNumber), optional);
  /** The drag that is under way, or 0. */
  let gesture = 0;
  range.addEventListener("input", () => {
    gesture ||= newGesture();
    showInBox(range.value);
    changed(range.valueAsNumber, gesture);
  });
  for (const end of ["change", "blur", "pointerup"]) range.addEventListener(end, () => (gesture = 0));
  const show = (/** @type {Value} */ value) => {
    if (gesture) return;
    range.value = `${value}`;
    range.classList.toggle("unset", value === "");
    showInBox(value);
  };
  return { inputs: [range, box], show };
};
