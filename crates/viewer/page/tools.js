// The tools: what each makes, with which gesture, and how it is shown.

/** @typedef {import("./server.js").Table} Table */

/**
 * @typedef {object} Tool
 * @property {string} name
 * @property {string} key Its shortcut.
 * @property {"select" | "line" | "disc" | "stroke" | "join"} gesture
 * @property {string} list The list of the world file that it adds to.
 * @property {Table} values What each new table starts with. The panel changes these.
 * @property {string} colour
 * @property {string} icon An SVG path in a square of 24.
 * @property {string} about What it makes.
 * @property {string} help How to use it.
 */

const LINE = "Click points and press Enter, or drag a line";
const DISC = "Click, or drag from the middle to the shore";
const BRUSH = "Click or drag · [ and ] change the radius";

/** The groups of the tool bar. @type {Tool[][]} */
export const GROUPS = [
  [
    {
      name: "select",
      key: "V",
      gesture: "select",
      list: "",
      values: {},
      colour: "#ffffff",
      icon: "M6 3l13 9-6 1.5L10 20z",
      about: "Choose a tool on the left to draw, or click a thing to change it.",
      help: "Click a thing, or a chunk for its kit · drag to look around · right-drag or WASD to move · wheel to zoom",
    },
  ],
  [
    {
      name: "range",
      key: "G",
      gesture: "line",
      list: "range",
      values: { height: 300 },
      colour: "#ffd9a8",
      icon: "M2 19L9 6l4 7 3-4 6 10zM7 10l2 2 2-2",
      about: "Mountains along a line of peaks. A low point is a pass.",
      help: `${LINE} along the crest`,
    },
    {
      name: "river",
      key: "R",
      gesture: "line",
      list: "river",
      values: {},
      colour: "#7fd4ff",
      icon: "M10 3C3 8 15 11 6 21M15 3c-5 5 8 8 0 18",
      about: "It cuts the valley that it needs, and runs on to a lake or the sea.",
      help: `${LINE}, from the source down`,
    },
    {
      name: "lake",
      key: "L",
      gesture: "disc",
      list: "lake",
      values: { radius: 100 },
      colour: "#7fd4ff",
      icon: "M3 13c0-5 4-8 9-7s9 1 9 6-5 7-10 7-8-2-8-6zM8 13q2-2 4 0t4 0",
      about: "Level water with an outlet.",
      help: `${DISC} · Alt-drag draws the shore by hand`,
    },
    {
      name: "dry",
      key: "N",
      gesture: "disc",
      list: "dry",
      values: { radius: 150 },
      colour: "#f0c674",
      icon: "M12 3c4 5 6 8 6 11a6 6 0 01-12 0c0-3 2-6 6-11zM4 4l16 17",
      about: "Natural rivers and lakes keep out of it.",
      help: "Click, or drag from the middle outwards · Alt-drag draws an outline",
    },
    {
      name: "paint",
      key: "K",
      gesture: "stroke",
      list: "zone",
      values: { kit: "forest", radius: 100 },
      colour: "#c9a8ff",
      icon: "M20 3l-9 8 3 3 7-10zM11 11c-5 0-3 6-8 8 5 2 11 1 11-5",
      about: "Gives the land under the brush to a kit.",
      help: BRUSH,
    },
  ],
  [
    {
      name: "site",
      key: "T",
      gesture: "disc",
      list: "site",
      values: { radius: 40 },
      colour: "#ffe066",
      icon: "M3 12l9-8 9 8M6 10v10h12V10M10 20v-5h4v5",
      about: "A named place that is level, dry and clear of scatter.",
      help: "Click, or drag from the middle outwards",
    },
    {
      name: "route",
      key: "J",
      gesture: "join",
      list: "route",
      values: {},
      colour: "#ffab70",
      icon: "M3 19a2 2 0 104 0 2 2 0 10-4 0M17 5a2 2 0 104 0 2 2 0 10-4 0M7 19h8a3.5 3.5 0 000-7H9a3.5 3.5 0 010-7h8",
      about: "A road that finds its own way between sites.",
      help: "Click a site, any points to go by, and another site · Enter ends it at a point",
    },
    {
      name: "road",
      key: "O",
      gesture: "line",
      list: "edit",
      values: { kind: "road" },
      colour: "#ffab70",
      icon: "M9 3L4 21M15 3l5 18M12 4v2M12 10v3M12 17v4",
      about: "A road through your points, with a bridge at each river.",
      help: LINE,
    },
  ],
  [
    {
      name: "raise",
      key: "1",
      gesture: "stroke",
      list: "edit",
      values: { kind: "raise", radius: 30, height: 6 },
      colour: "#a5e887",
      icon: "M2 20c5 0 5-6 10-6s5 6 10 6M12 10V3M9 6l3-3 3 3",
      about: "Lifts the ground.",
      help: BRUSH,
    },
    {
      name: "lower",
      key: "2",
      gesture: "stroke",
      list: "edit",
      values: { kind: "lower", radius: 30, depth: 6 },
      colour: "#a5e887",
      icon: "M2 14c5 0 5 6 10 6s5-6 10-6M12 4v9M9 10l3 3 3-3",
      about: "Digs into the ground.",
      help: BRUSH,
    },
    {
      name: "smooth",
      key: "3",
      gesture: "stroke",
      list: "edit",
      values: { kind: "smooth", radius: 30 },
      colour: "#a5e887",
      icon: "M3 9l3-4 4 4 4-4 4 4 3-3M3 18c6-6 11 4 18-2",
      about: "Evens out bumps.",
      help: BRUSH,
    },
    {
      name: "flatten",
      key: "4",
      gesture: "stroke",
      list: "edit",
      values: { kind: "flatten", radius: 30 },
      colour: "#a5e887",
      icon: "M2 20l4-7h12l4 7M12 3v6M9 6l3 3 3-3",
      about: "Levels the ground. Without a level, it takes the height where you press.",
      help: BRUSH,
    },
    {
      name: "stamp",
      key: "5",
      gesture: "disc",
      list: "edit",
      values: { kind: "stamp", radius: 60, height: 20 },
      colour: "#a5e887",
      icon: "M5 21h14M4 17v-4h6V9a3.5 3.5 0 114 0v4h6v4z",
      about: "Adds a grey image to the ground. White adds the full height.",
      help: "Click, or drag from the middle outwards",
    },
    {
      name: "hole",
      key: "6",
      gesture: "stroke",
      list: "edit",
      values: { kind: "hole", radius: 4 },
      colour: "#ff9aa8",
      icon: "M2 12a10 6 0 1020 0 10 6 0 10-20 0M5 15c3-5 11-5 14 0",
      about: "Cuts cells out of the ground, as for the mouth of a cave.",
      help: BRUSH,
    },
    {
      name: "scatter",
      key: "7",
      gesture: "stroke",
      list: "edit",
      values: { kind: "scatter", radius: 40, density: 0 },
      colour: "#7fe0b0",
      icon: "M9 3l5 7h-2l4 6H2l4-6H4zM9 16v5M17 8l5 10h-5M18 18v3",
      about: "Thins or thickens trees and rocks: 0 clears them, 2 doubles them, and 1 brings them back.",
      help: BRUSH,
    },
  ],
];

export const TOOLS = GROUPS.flat();
export const [SELECT] = TOOLS;

/** The tool that makes such a table. @param {string} list @param {Table} table */
export const toolOf = (list, { kind }) =>
  TOOLS.find((tool) => tool.list === list && tool.values.kind === kind?.trim().toLowerCase()) ?? SELECT;

/** Why a tool cannot be used in a world, if it cannot. @param {Tool} tool @param {import("./server.js").State} state */
export function obstacle({ name, list }, { contract, cells, layout }) {
  if (name === "paint" && layout === "blocks")
    return "Painting needs a [map] or [auto] layout. Here, change a block's kit on the Kit tab.";
  if (contract >= 2 || list === "" || list === "edit" || (name === "paint" && cells)) return null;
  return "This tool needs contract 2. Write “contract = 2” at the top of the world file, which gives it other ground.";
}

/** @param {Tool} tool */
export function icon(tool) {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  svg.setAttribute("viewBox", "0 0 24 24");
  path.setAttribute("d", tool.icon);
  svg.append(path);
  return svg;
}

/** @param {string} word */
export const capital = (word) => word[0].toUpperCase() + word.slice(1);
