// Runs requests one at a time, so that a dragged slider or a moving pointer never piles them up.

export class Queue {
  /** @type {Map<unknown, () => Promise<void>>} */
  #waiting = new Map();
  busy = false;

  /**
   * @param {(error?: unknown) => void} ended Called after each job, with its error if it failed.
   * @param {() => void} toggled Called when `busy` changes.
   */
  constructor(ended, toggled) {
    this.ended = ended;
    this.toggled = toggled;
  }

  /** Adds a job, in place of any with this key that has not started. @param {unknown} key @param {() => Promise<void>} job */
  add(key, job) {
    this.#waiting.delete(key);
    this.#waiting.set(key, job);
    if (!this.busy) void this.#run();
  }

  async #run() {
    this.busy = true;
    this.toggled();
    for (const [key, job] of this.#waiting) {
      this.#waiting.delete(key);
      await job().then(() => this.ended(), this.ended);
    }
    this.busy = false;
    this.toggled();
  }
}
