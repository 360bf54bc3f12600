// One running WebAssembly, which answers bytes with bytes.

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(count: number, arguments_: number) => number} main
 * @property {(length: number) => number} seamkit_room
 * @property {() => number} seamkit_answer
 * @property {() => number} seamkit_last_words
 * @property {(length: number) => number} seamkit_kit_room
 * @property {(length: number) => number} seamkit_kit_answer
 */

/** @typedef {(parts: Uint8Array[]) => ArrayBuffer} Call */

/**
 * Sends the parts of a request, one after another. After a failure the next call starts afresh.
 * @param {WebAssembly.Module} module
 * @param {(running: () => Exports) => WebAssembly.Imports} [imports]
 * @returns {Call}
 */
export function caller(module, imports = () => ({})) {
  /** @type {Exports | undefined} */
  let running;
  return (parts) => {
    const starting = running === undefined;
    const [own, memory] = [() => exports, () => exports.memory.buffer];
    /** @type {Exports} */
    const exports = (running ??= /** @type {Exports} */ (new WebAssembly.Instance(module, imports(own)).exports));
    const bytesAt = (/** @type {number} */ place) =>
      memory().slice((place >>> 0) + 4, (place >>> 0) + 4 + new DataView(memory()).getUint32(place >>> 0, true));
    try {
      if (starting) exports.main(0, 0);
      let place = exports.seamkit_room(parts.reduce((length, part) => length + part.length, 0)) >>> 0;
      for (const part of parts) {
        new Uint8Array(memory(), place).set(part);
        place += part.length;
      }
      return bytesAt(exports.seamkit_answer());
    } catch (cause) {
      // A panic, or no memory left.
      running = undefined;
      const words = exports.seamkit_last_words();
      throw new Error(`seamkit ${words ? new TextDecoder().decode(bytesAt(words)) : `stopped: ${cause}`}`, { cause });
    }
  };
}

/** The parts of a request: the length of some JSON, the JSON, and files. @param {string} json @param {Uint8Array[]} files */
export function framed(json, files) {
  const bytes = new TextEncoder().encode(json);
  return [new Uint8Array(new Uint32Array([bytes.length]).buffer), bytes, ...files];
}
