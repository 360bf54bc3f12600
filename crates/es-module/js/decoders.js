// The decoders of images and kit files. They are larger than all the rest, so they are read only when one is needed.

import { caller, framed } from "./instance.js";

/** @typedef {[listed: unknown, files: Uint8Array[]]} WorldFiles */

export class Decoders {
  /** @type {WebAssembly.Module | undefined} */
  module;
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

  /** What the main WebAssembly imports. @param {() => ArrayBuffer} memory @returns {WebAssembly.Imports} */
  imports(memory) {
    const ask = (/** @type {number} */ place, /** @type {number} */ length) => {
      this.#call ??= this.#start();
      this.#answer = this.#call([new Uint8Array(memory(), place >>> 0, length >>> 0)]);
      return this.#answer.byteLength;
    };
    const fetch = (/** @type {number} */ place) =>
      new Uint8Array(memory(), place >>> 0).set(new Uint8Array(this.#answer ?? new ArrayBuffer(0)));
    return { decoders: { ask, fetch } };
  }

  #start() {
    const call = caller((this.module ??= new WebAssembly.Module(this.read())));
    call(framed(JSON.stringify(this.#files[0]), this.#files[1]));
    return call;
  }
}
