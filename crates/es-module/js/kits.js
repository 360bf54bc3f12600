// Kit files, on the browser's own WebAssembly. Each gets its one import, and nothing else.

/** @typedef {import("./instance.js").Exports} Exports */

/** How a call ends. `src/kits.rs` has the same numbers. */
const [RETURNED, HUNG, STRAYED, TRAPPED] = [0, 1, 2, 3];

/** One running kit. */
class Guest {
  /** The milliseconds that it has left, and during a call when they run out. */
  #left;
  #deadline = 0;
  /** Why it was stopped. */
  #ending = TRAPPED;
  /** A failure of the main WebAssembly while it answered, which is not the kit's. @type {unknown} */
  #broken;

  /** @param {WebAssembly.Module} module @param {number} seconds @param {() => Exports} core */
  constructor(module, seconds, core) {
    this.#left = 1000 * seconds;
    this.core = core;
    const ask = (/** @type {number[]} */ ...numbers) => this.#ask(numbers.map((number) => number >>> 0));
    const { exports } = new WebAssembly.Instance(module, { seamkit: { ask } });
    this.exports = /** @type {{ memory: WebAssembly.Memory, seamkit_serve: (length: number) => void }} */ (exports);
  }

  /** @param {number} length That of the call's arguments. */
  call(length) {
    this.#deadline = performance.now() + this.#left;
    try {
      this.exports.seamkit_serve(length);
    } catch {
      if (this.#broken) throw this.#broken;
      return this.#ending;
    }
    this.#left = this.#deadline - performance.now();
    return RETURNED;
  }

  /** @param {number[]} numbers */
  #ask([question, length, answer, room]) {
    if (performance.now() > this.#deadline) this.#stop(HUNG);
    // Its loops ask the empty question, only so that it can be stopped.
    if (length === 0) return;
    const own = new Uint8Array(this.exports.memory.buffer);
    const overlaps = room > 0 && question < answer + room && answer < question + length;
    if (question + length > own.length || (room > 0 && answer + room > own.length) || overlaps) this.#stop(STRAYED);
    const core = this.core();
    let isAnswered = 0;
    try {
      const place = core.seamkit_kit_room(length + room) >>> 0;
      const theirs = new Uint8Array(core.memory.buffer, place);
      theirs.set(own.subarray(question, question + length));
      // The samples of a reply lie in the room.
      theirs.set(own.subarray(answer, answer + room), length);
      isAnswered = core.seamkit_kit_answer(length);
      if (room > 0) own.set(new Uint8Array(core.memory.buffer, place + length, room), answer);
    } catch (error) {
      this.#broken = error;
    }
    if (!isAnswered) this.#stop(TRAPPED);
  }

  /** @param {number} ending */
  #stop(ending) {
    this.#ending = ending;
    throw new Error("the kit is stopped");
  }
}

/** What the main WebAssembly imports to run kit files. @param {() => Exports} core @returns {WebAssembly.Imports} */
export function kitImports(core) {
  /** @type {Map<number, any>} */
  const held = new Map();
  let count = 0;
  /** Gives the number of what is made, or 0 if the browser refuses. @param {() => unknown} make */
  const hold = (make) => {
    try {
      held.set(count + 1, make());
      return (count += 1);
    } catch {
      return 0;
    }
  };
  /** In the order of `Order` in `src/kits.rs`. @type {((first: number, second: number) => unknown)[]} */
  const orders = [
    (place, length) => hold(() => new WebAssembly.Module(core().memory.buffer.slice(place, place + length))),
    (module, seconds) => hold(() => new Guest(held.get(module), seconds, core)),
    (guest, length) => held.get(guest).call(length),
    (number) => held.delete(number),
  ];
  const order = (/** @type {number[]} */ ...[what, first, second]) => orders[what](first >>> 0, second >>> 0);
  return { kits: { order } };
}
