// The decoders of images and kit files, with the code that seamkit.wasm defers. They are larger than all the rest, so
// they are read only when one is needed.

import { caller, framed } from "./instance.js";

/** @typedef {[listed: unknown, files: Uint8Array[]]} WorldFiles */

export class Decoders {
  /** @type {WebAssembly.Module | undefined} */
  module;
  /** @type {WebAssembly.Module | undefined} */
  #deferred;
  /** @type {WorldFiles} */
  #files = [[], []];
  /** @type {import("./instance.js").Call | undefined} */
  #call;
  /** @type {ArrayBuffer | undefined} */
  #answer;

  /** @param {() => BufferSource} read Gives their WebAssembly at once, since making a world is synchronous. */
  constructor(read) {
    this.read = read;
  }

  /**
   * Does some work in which the decoders have these files. All their memory is freed after it.
   * @template T @param {WorldFiles} files @param {() => T} work
   */
  during(files, work) {
    this.#files = files;
    try {
      return work();
    } finally {
      [this.#files, this.#call, this.#answer] = [[[], []], undefined, undefined];
    }
  }

  /**
   * All that one instance of the main WebAssembly imports.
   * @param {() => import("./instance.js").Exports} core @param {WebAssembly.Imports} others
   * @returns {WebAssembly.Imports}
   */
  imports(core, others) {
    const memory = () => core().memory.buffer;
    /** @type {WebAssembly.Instance | undefined} */
    let linked;
    /** Starts the deferred code, which puts itself in the core's table. @param {number} build */
    const link = (build) => {
      linked ??= new WebAssembly.Instance(this.#deferredOf(build), { ...all, core: /** @type {any} */ (core()) });
    };
    const ask = (/** @type {number} */ place, /** @type {number} */ length) => {
      this.#call ??= this.#start();
      this.#answer = this.#call([new Uint8Array(memory(), place >>> 0, length >>> 0)]);
      return this.#answer.byteLength;
    };
    const fetch = (/** @type {number} */ place) =>
      new Uint8Array(memory(), place >>> 0).set(new Uint8Array(this.#answer ?? new ArrayBuffer(0)));
    const all = { ...others, decoders: { ask, fetch, link } };
    return all;
  }

  #compiled() {
    return (this.module ??= new WebAssembly.Module(this.read()));
  }

  /** @param {number} build Tells this seamkit.wasm from others. */
  #deferredOf(build) {
    if (this.#deferred) return this.#deferred;
    const [code] = WebAssembly.Module.customSections(this.#compiled(), `deferred ${build}`);
    if (!code) throw new Error("decoders.wasm is not from the same build as seamkit.wasm; serve the two together");
    return (this.#deferred = new WebAssembly.Module(code));
  }

  #start() {
    const call = caller(this.#compiled());
    call(framed(...this.#files));
    return call;
  }
}
