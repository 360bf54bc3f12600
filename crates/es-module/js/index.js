// The JavaScript side of the ES module. It only carries requests to the WebAssembly, and answers back.

import { unpack } from "../../wire/js/packet.js";
import { Decoders } from "./decoders.js";
import { caller, framed } from "./instance.js";
import { kitImports } from "./kits.js";

/** @typedef {{ call: string, world?: number, given?: { files?: unknown, [key: string]: unknown }, options?: unknown }} Request */
/** @typedef {(request: Request, files?: Uint8Array[]) => { value?: any, unknown?: boolean }} Send */

/** The name of this package, which is put here when it is made. */
const PACKAGE = "seamkit-package";
const WAY_OUT = `pass the place of seamkit.wasm to load(), such as Vite gives for "${PACKAGE}/seamkit.wasm?url"`;
const NO_DECODERS = `await loadDecoders() first, with the place of "${PACKAGE}/decoders.wasm" if your bundler moves it`;

/** @type {typeof import("./types.js").load} */
export async function load(wasm = new URL("./seamkit.wasm", import.meta.url)) {
  // A bundler knows this spelling, and copies the file. One that does not leaves it beside the other, if anywhere.
  const usual = () => new URL("./decoders.wasm", import.meta.url);
  const beside = isPlace(wasm) ? `${wasm}`.replace(/seamkit\.wasm(?=$|\?)/, "decoders.wasm") : `${wasm}`;
  const decoders = new Decoders(() => readNow(beside === `${wasm}` ? [usual] : [() => beside, usual]));
  const send = sender(await compile(wasm, WAY_OUT), decoders);
  let worlds = 0;
  /** @param {string} call @param {unknown} kit A name, or a kit file. @param {unknown} options */
  const ofKit = (call, kit, options) =>
    kit instanceof ArrayBuffer || ArrayBuffer.isView(kit)
      ? send({ call, given: { isFile: true }, options }, [copyOf(kit, "a kit file")]).value
      : send({ call, given: { kit }, options }).value;
  return {
    ...send({ call: "about" }).value,
    kitFile: (bytes) => send({ call: "kitFile" }, [copyOf(bytes, "a kit file")]).value,
    block: (kit, options = {}) => ofKit("block", kit, options),
    blockGlb: (kit, options = {}) => ofKit("blockGlb", kit, options),
    world: (text, options = {}) => world(send, (worlds += 1), text, options),
    loadDecoders: async (source = usual()) => {
      decoders.module = await compile(source, NO_DECODERS);
    },
  };
}

/** @param {unknown} source @returns {source is URL | string} */
function isPlace(source) {
  return typeof source === "string" || source instanceof URL;
}

/** @param {import("./types.js").Wasm} source @param {string} wayOut */
async function compile(source, wayOut) {
  if (source instanceof WebAssembly.Module) return source;
  if (!isPlace(source)) return WebAssembly.compile(source);
  const local = fromDisk(source);
  if (local) return WebAssembly.compile(wasmOf(source, local, wayOut));
  const response = await fetch(address(source));
  if (!response.ok) throw new Error(`${address(source)} gave status ${response.status}; ${wayOut}`);
  return WebAssembly.compile(wasmOf(address(source), await response.arrayBuffer(), wayOut));
}

/** The decoders, from the first of some places that has them. @param {(() => URL | string)[]} places */
function readNow(places) {
  let cause;
  for (const place of places) {
    try {
      return wasmOf(place(), fromDisk(place()) ?? fromServer(place()), NO_DECODERS);
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`this call needs decoders.wasm, and the decoders cannot be read; ${NO_DECODERS}`, { cause });
}

/** The bytes of a file, if this is Node and the place is no address. @param {URL | string} place */
function fromDisk(place) {
  // Unlike an import, this does not lead a bundler to look for Node's modules.
  const files = globalThis.process?.getBuiltinModule?.("node:fs");
  if (!files || /^(https?|data|blob):/.test(`${place}`)) return undefined;
  return new Uint8Array(files.readFileSync(`${place}`.startsWith("file:") ? new URL(place) : place)).buffer;
}

/** A page may wait only for text, so this asks for the character set that keeps each byte. @param {URL | string} place */
function fromServer(place) {
  const request = new XMLHttpRequest();
  request.open("GET", address(place), false);
  request.overrideMimeType("text/plain; charset=x-user-defined");
  request.send();
  return Uint8Array.from(request.responseText, (letter) => letter.charCodeAt(0)).buffer;
}

/** Vite's dev server runs a copy of this script from its cache, and leaves the WebAssembly in the package. */
function address(/** @type {URL | string} */ place) {
  return `${place}`.replace(/\/\.vite\/deps\/(?=(seamkit|decoders)\.wasm)/, `/${PACKAGE}/`);
}

/**
 * Many servers answer an unknown address with their front page.
 * @param {URL | string} source @param {ArrayBuffer} bytes @param {string} wayOut
 */
function wasmOf(source, bytes, wayOut) {
  const start = new TextDecoder().decode(bytes.slice(0, 64));
  if (start.startsWith("\0asm")) return bytes;
  throw new Error(`${source} ${/^\s*</.test(start) ? "gave a web page, and" : "is"} not WebAssembly; ${wayOut}`);
}

/**
 * The WebAssembly keeps only the last few worlds, so none needs freeing. One that it has dropped is sent again.
 * @param {Send} send @param {number} id @param {string} text @param {import("./types.js").WorldOptions} options
 * @returns {import("./types.js").World}
 */
function world(send, id, text, { name = "world.toml", files = {}, ...others }) {
  for (const key of Object.keys(others)) throw new Error(`unknown option \`${key}\`; the options here are name, files`);
  const copies = Object.entries(files).map(([name, bytes]) => copyOf(bytes, `the file \`${name}\``));
  const listed = Object.keys(files).map((name, n) => [name, copies[n].length]);
  const open = () => send({ call: "world", world: id, given: { text, name, files: listed } }, copies).value;
  /** @param {string} call @param {Record<string, unknown>} given @param {unknown} [options] @returns {any} */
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
    spawnPoint: (x, z, options) => ask("spawnPoint", { x, z }, options),
    atlas: (options) => ask("atlas", {}, options),
    glb: (options) => ask("glb", {}, options),
  };
}

/** @param {unknown} bytes @param {string} what */
function copyOf(bytes, what) {
  if (bytes instanceof ArrayBuffer) return new Uint8Array(bytes).slice();
  if (ArrayBuffer.isView(bytes)) return new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.byteLength).slice();
  throw new TypeError(`${what} must be a Uint8Array or an ArrayBuffer`);
}

/** @param {WebAssembly.Module} module @param {Decoders} decoders @returns {Send} */
function sender(module, decoders) {
  const call = caller(module, (core) => decoders.imports(core, kitImports(core)));
  return (request, files = []) => {
    const parts = framed(JSON.parse(JSON.stringify(request, plain)), files);
    const answer = unpack(decoders.during([request.given?.files ?? [], files], () => call(parts)));
    if (answer.error) throw new Error(answer.error);
    return answer;
  };
}

/** Keeps JSON from losing a value: it would write NaN as null. @param {string} _ @param {unknown} value */
function plain(_, value) {
  if (typeof value === "bigint" || (typeof value === "number" && !Number.isFinite(value))) return `${value}`;
  return value instanceof Float32Array || value instanceof Float64Array ? [...value] : value;
}
