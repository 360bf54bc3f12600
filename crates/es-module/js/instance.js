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

const DEEPEST = 128;
const [encoder, float] = [new TextEncoder(), new Float64Array(1)];
const floatBytes = new Uint8Array(float.buffer);

/** The parts of a request: a value that JSON can hold, and files. @param {unknown} value @param {Uint8Array[]} files */
export function framed(value, files) {
  /** @type {number[]} */
  const bytes = [];
  write(value, bytes, 0);
  return [new Uint8Array(bytes), ...files];
}

/**
 * Writes a letter for a value's type, a length as a `u32`, and so many bytes. `value` in `src/given.rs` reads them.
 * @param {any} value @param {number[]} bytes @param {number} depth
 */
function write(value, bytes, depth) {
  if (depth > DEEPEST) throw new Error("the arguments cannot be read: they are nested too deeply");
  const type = value === null ? "-" : Array.isArray(value) ? "array" : typeof value;
  const start = bytes.push(type.charCodeAt(0), 0, 0, 0, 0);
  if (type === "boolean") {
    bytes.push(Number(value));
  } else if (type === "number") {
    float[0] = value;
    floatBytes.forEach((byte) => bytes.push(byte));
  } else if (type === "string" && /^[ -~]*$/.test(value)) {
    // For a short text the encoder is far slower.
    for (let n = 0; n < value.length; n += 1) bytes.push(value.charCodeAt(n));
  } else if (type === "string") {
    if (/\p{Surrogate}/u.test(value)) throw new Error("the arguments cannot be read: a text holds half of a character");
    for (const byte of encoder.encode(value)) bytes.push(byte);
  } else if (value !== null) {
    for (const key of Object.keys(value)) {
      if (type === "object") write(key, bytes, depth);
      write(value[key], bytes, depth + 1);
    }
  }
  for (let n = 0; n < 4; n += 1) bytes[start - 4 + n] = ((bytes.length - start) >>> (8 * n)) & 0xff;
}
