// The JavaScript side of the ES module. It only carries requests to the WebAssembly, and answers back.

import { unpack } from "../page/packet.js";

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(count: number, arguments_: number) => number} main
 * @property {(length: number) => number} seamkit_room
 * @property {() => number} seamkit_answer
 * @property {() => number} seamkit_last_words
 */

/** @typedef {{ call: string, world?: number, given?: object, options?: unknown }} Request */
/** @typedef {(request: Request, files?: Uint8Array[]) => { value?: any, unknown?: boolean }} Send */

/** The name of this package, which is put here when it is made. */
const PACKAGE = "seamkit-package";
const WAY_OUT = `pass the place of seamkit.wasm to load(), such as Vite gives for "${PACKAGE}/seamkit.wasm?url"`;

/** @type {typeof import("./types.js").load} */
export async function load(wasm = new URL("./seamkit.wasm", import.meta.url)) {
  const send = sender(wasm instanceof WebAssembly.Module ? wasm : await WebAssembly.compile(await read(wasm)));
  let worlds = 0;
  return {
    ...send({ call: "about" }).value,
    block: (kit, options = {}) => send({ call: "block", given: { kit }, options }).value,
    blockGlb: (kit, options = {}) => send({ call: "blockGlb", given: { kit }, options }).value,
    world: (text, options = {}) => world(send, (worlds += 1), text, options),
  };
}

/** @param {URL | string | BufferSource} source @returns {Promise<BufferSource>} */
async function read(source) {
  if (typeof source !== "string" && !(source instanceof URL)) return source;
  // Unlike an import, this does not lead a bundler to look for Node's modules.
  const files = globalThis.process?.getBuiltinModule?.("node:fs");
  if (files && !/^(https?|data|blob):/.test(`${source}`)) {
    const path = `${source}`.startsWith("file:") ? new URL(source) : source;
    return wasmOf(source, new Uint8Array(await files.promises.readFile(path)).buffer);
  }
  // Vite's dev server runs a copy of this script from its cache, and leaves the WebAssembly in the package.
  const address = `${source}`.replace(/\/\.vite\/deps\/(?=seamkit\.wasm)/, `/${PACKAGE}/`);
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} gave status ${response.status}; ${WAY_OUT}`);
  return wasmOf(address, await response.arrayBuffer());
}

/** Many servers answer an unknown address with their front page. @param {URL | string} source @param {ArrayBuffer} bytes */
function wasmOf(source, bytes) {
  const start = new TextDecoder().decode(bytes.slice(0, 64));
  if (start.startsWith("\0asm")) return bytes;
  throw new Error(`${source} ${/^\s*</.test(start) ? "gave a web page, and" : "is"} not WebAssembly; ${WAY_OUT}`);
}

/**
 * The WebAssembly keeps only the last few worlds, so none needs freeing. One that it has dropped is sent again.
 * @param {Send} send @param {number} id @param {string} text @param {import("./types.js").WorldOptions} options
 * @returns {import("./types.js").World}
 */
function world(send, id, text, { name = "world.toml", files = {}, ...others }) {
  for (const key of Object.keys(others)) throw new Error(`unknown option \`${key}\`; the options here are name, files`);
  const copies = Object.entries(files).map(([name, bytes]) => {
    if (bytes instanceof ArrayBuffer) return new Uint8Array(bytes).slice();
    if (ArrayBuffer.isView(bytes)) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength).slice();
    throw new TypeError(`the file \`${name}\` must be a Uint8Array or an ArrayBuffer`);
  });
  const listed = Object.keys(files).map((name, n) => [name, copies[n].length]);
  const open = () => send({ call: "world", world: id, given: { text, name, files: listed } }, copies).value;
  /** @param {string} call @param {object} given @param {unknown} [options] @returns {any} */
  const ask = (call, given, options = {}) => {
    const answer = send({ call, world: id, given, options });
    if (!answer.unknown) return answer.value;
    open();
    return ask(call, given, options);
  };
  return {
    ...open(),
    chunks: () => ask("chunks", {}),
    has: (x, z) => ask("has", { at: [x, z] }),
    chunk: (x, z, options) => ask("chunk", { at: [x, z] }, options),
    levels: (x, z) => ask("levels", { at: [x, z] }),
    query: (x, z) => ask("query", { x, z }),
    castRay: (origin, direction, reach) =>
      ask("castRay", { origin, direction, reach: reach === Infinity ? undefined : reach }),
    glb: (options) => ask("glb", {}, options),
  };
}

/** @param {WebAssembly.Module} module @returns {Send} */
function sender(module) {
  /** @type {Exports | undefined} */
  let running;
  return (request, files = []) => {
    const json = new TextEncoder().encode(JSON.stringify(request, plain));
    const parts = [new Uint8Array(new Uint32Array([json.length]).buffer), json, ...files];
    const starting = running === undefined;
    const exports = (running ??= /** @type {Exports} */ (new WebAssembly.Instance(module).exports));
    const bytesAt = (/** @type {number} */ place) => {
      const { buffer } = exports.memory;
      return buffer.slice((place >>> 0) + 4, (place >>> 0) + 4 + new DataView(buffer).getUint32(place >>> 0, true));
    };
    let answer;
    try {
      if (starting) exports.main(0, 0);
      let place = exports.seamkit_room(parts.reduce((length, part) => length + part.length, 0)) >>> 0;
      for (const part of parts) {
        new Uint8Array(exports.memory.buffer, place).set(part);
        place += part.length;
      }
      answer = unpack(bytesAt(exports.seamkit_answer()));
    } catch (cause) {
      // A panic, or no memory left. The next call starts afresh.
      running = undefined;
      const words = exports.seamkit_last_words();
      throw new Error(`seamkit ${words ? new TextDecoder().decode(bytesAt(words)) : `stopped: ${cause}`}`, { cause });
    }
    if (answer.error) throw new Error(answer.error);
    return answer;
  };
}

/** Keeps JSON from losing a value: it would write NaN as null. @param {string} _ @param {unknown} value */
function plain(_, value) {
  if (typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value))) return `${value}`;
  return value instanceof Float32Array || value instanceof Float64Array ? [...value] : value;
}
