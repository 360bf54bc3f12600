// What is being drawn: the tool in hand, the selected thing, and the changes that go to the world file.

import { Thing, canonical, thingsOf } from "./thing.js";
import { SELECT, obstacle } from "./tools.js";

/** @typedef {import("./server.js").State} State */
/** @typedef {import("./server.js").Table} Table */
/** @typedef {import("./tools.js").Tool} Tool */

/**
 * Sends a change after those before it, and gives the state that came of it. Of the changes of one gesture that still
 * wait, only the last is sent.
 * @typedef {(request: () => unknown, gesture?: number, done?: (state: State) => void) => void} Send
 */

/** A thing that the page has taken hold of. What is shown of it runs ahead of the file, and stays if the file refuses it. */
export class Held {
  /** The stop of its line that is selected, or -1. */
  stop = -1;
  /** Whether the world refused it as it is shown. */
  refused = false;
  /** Whether a gesture is still shaping it. */
  shaping = false;
  /** Whether a change of it is on its way. */
  sending = false;

  /** @param {Thing} thing */
  constructor(thing) {
    this.shown = thing;
    /** As the file has it, if it does. */
    this.filed = thing.place < 0 ? null : thing;
  }
}

export class Editor {
  /** @type {Tool} */
  tool = SELECT;
  /** @type {Held | null} */
  held = null;
  /** @type {Thing[]} */
  things = [];
  /** The thing under the pointer, or under its row of the list. @type {Thing | null} */
  hovered = null;
  /** The ground under the pointer. @type {import("./plane.js").Point | null} */
  pointer = null;
  /** Whether changes can be made: the command runs, and asks no question. */
  free = true;
  /** The images that a stamp can name. @type {string[]} */
  stamps = [];

  /** @param {State} state @param {Send} send @param {() => void} changed Shows it again. */
  constructor(state, send, changed) {
    this.state = state;
    this.send = send;
    this.changed = changed;
  }

  /** Why the tool in hand cannot be used, if it cannot. */
  get obstacle() {
    const noImage = this.tool.name === "stamp" && this.stamps.length === 0;
    const image = "Put a grey PNG, TIFF or EXR beside the world file, and choose this tool again.";
    return obstacle(this.tool, this.state) ?? (noImage ? image : null);
  }

  /** Takes in a new state, in which the selected thing may have moved, changed or gone. @param {State} state */
  take(state) {
    const [before, { held }] = [this.state, this];
    [this.state, this.things, this.hovered] = [state, thingsOf(state), null];
    if (!held?.filed || held.sending) return;
    const { list, place, table } = held.filed;
    const inPlace = state.tables[list].length === before.tables[list].length;
    const found =
      this.#find(list, table, place) ?? this.things.find((it) => inPlace && it.list === list && it.place === place);
    if (held.shaping) return;
    if (!found) this.held = null;
    else if (held.refused && state.refused) held.filed = found;
    else
      Object.assign(held, {
        filed: found,
        shown: found,
        refused: false,
        stop: held.stop < found.stops.length ? held.stop : -1,
      });
  }

  /** @param {Tool} tool */
  choose(tool) {
    this.tool = tool;
    if (tool !== SELECT || !this.held?.filed) this.held = null;
    this.changed();
  }

  /** @param {Thing | null} thing */
  select(thing) {
    this.held = thing && new Held(thing);
    this.changed();
  }

  /** Takes hold of a new table for the tool's list, which the file does not have yet. @param {Table} table */
  begin(table) {
    this.held = new Held(new Thing(this.tool.list, -1, table, this.state.survey));
    this.held.shaping = true;
    return this.held;
  }

  /** Shows a thing with other values, and leaves the file as it is. @param {Held} held @param {Table} table */
  shape(held, table) {
    held.shown = held.shown.with(table);
    this.changed();
  }

  /** Writes a thing to the file as it is shown. @param {Held} held @param {number} [gesture] */
  commit(held, gesture) {
    const { list, table: to } = held.shown;
    held.sending = true;
    const request = () => ({ table: { list, place: held.filed?.place, from: held.filed?.table, to } });
    this.send(request, gesture, (state) => {
      held.filed = (!state.refused && this.#find(list, to, held.filed?.place)) || held.filed;
      if (held.shown.table !== to) return void (held.sending = false);
      Object.assign(held, {
        sending: false,
        refused: state.refused,
        shown: (!state.refused && held.filed) || held.shown,
      });
    });
  }

  /** Changes the selected thing. One that is still being drawn reaches the file when it is finished. @param {Table} table @param {number} [gesture] */
  change(table, gesture) {
    const { held } = this;
    if (!held) return;
    this.shape(held, table);
    if (!held.shaping) this.commit(held, gesture);
  }

  /** Deletes the selected stop if its line can spare it, and otherwise the selected thing. */
  remove(wholly = false) {
    const { held } = this;
    if (!held || !this.free) return;
    const { shown } = held;
    const stop = held.shaping ? shown.stops.length - 1 : held.stop;
    if (!wholly && stop >= 0 && shown.stops.length > (held.shaping ? 1 : shown.fewest)) {
      held.stop = -1;
      return this.change(shown.withStops(shown.stops.toSpliced(stop, 1)));
    }
    if (held.filed || held.sending) {
      this.send(() => ({ table: { list: shown.list, place: held.filed?.place, from: held.filed?.table } }));
    }
    this.select(null);
  }

  /** The thing with these values: the one at a place if that has them, or else the last. @param {string} list @param {Table} table @param {number} [place] */
  #find(list, table, place) {
    const wanted = canonical(table);
    const has = (/** @type {Thing} */ thing) => thing.list === list && canonical(thing.table) === wanted;
    return this.things.find((thing) => thing.place === place && has(thing)) ?? this.things.findLast(has);
  }
}
