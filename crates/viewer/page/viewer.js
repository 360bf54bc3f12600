// Ties the camera, the chunks and the controls to the running program.

import { showEye, showHit, showProgress } from "./bar.js";
import { Camera } from "./camera.js";
import { byId } from "./control.js";
import { Findings } from "./findings.js";
import { lookControls } from "./looks.js";
import { showError, showNotice } from "./messages.js";
import { Panel } from "./panel.js";
import { Queue } from "./queue.js";
import { recall, reload } from "./restart.js";
import { Saving } from "./saving.js";
import * as server from "./server.js";
import { steer } from "./steering.js";
import { Stream, chunkOf } from "./stream.js";
import { add } from "./vector.js";

/** Milliseconds between looks at the world file. */
const POLL = 400;
/** While chunks arrive, drawing waits this many times as long as the last picture took, so that it never starves them. */
const PATIENCE = 3;
/** The pixels that the panel covers. */
const PANEL = 320;
const STOPPED = `seamkit has stopped. Start \`seamkit view\` again with \`--port ${location.port}\`, and this page carries on.`;
const KEPT = "Your unsaved changes return when you view this world again, on any port.";

export class Viewer {
  camera = new Camera();
  #connected = true;
  /** Where the pointer is in the picture. @type {[number, number] | null} */
  #pointer = null;
  /** When the next picture is due, and what will draw it. */
  #due = Infinity;
  #timer = 0;
  #drawing = false;
  /** The milliseconds that the last picture took. */
  #cost = 0;

  /**
   * @param {HTMLCanvasElement} canvas @param {import("./renderer.js").Renderer} renderer
   * @param {import("./server.js").Kit[]} kits @param {import("./server.js").State} state
   */
  constructor(canvas, renderer, kits, state) {
    this.canvas = canvas;
    this.renderer = renderer;
    this.state = state;
    showNotice(state.notice);
    this.before = recall(state);
    /** @param {string} source @returns {(error?: unknown) => void} */
    const ended = (source) => (error) => this.#ended(source, error);
    const queue = (/** @type {string} */ source) => new Queue(ended(source), () => this.#report());
    this.changes = queue("changes");
    this.picks = queue("picks");
    this.chores = queue("chores");
    this.downloads = queue("downloads");
    const arrived = () => {
      if (this.stream.settled) showError("stream");
      this.#redraw(this.stream.settled ? 0 : PATIENCE * this.#cost);
    };
    /** @type {Stream} */
    this.stream = new Stream((x, z, data) => renderer.tile(x, z, data), arrived, ended("stream"));
    this.panel = new Panel(
      kits,
      (request, gesture) => this.#act("change", gesture ? { gesture } : {}, request),
      () => this.#redraw(),
    );
    this.saving = new Saving((route, query = {}) => this.#act(route, query));
    this.findings = new Findings((point) => {
      Object.assign(this.camera, { target: [...point], distance: 60 });
      this.#moved(false);
    });
    this.looks = lookControls((name) => {
      this.camera.flying = this.looks.camera === "fly";
      if (name === "camera") canvas.focus();
      if (name === "findings") this.#check();
      this.#moved(false);
    }, this.before?.looks);
  }

  start() {
    steer(this.canvas, this.camera, {
      moved: (travelled) => this.#moved(travelled),
      hovered: (place) => {
        this.#pointer = place;
        this.#hover();
      },
      clicked: (x, y) => {
        this.picks.add("click", async () => {
          const hit = await server.pick(this.camera.eye, this.camera.ray(x, y));
          showHit(hit);
          this.panel.pick(hit?.chunk ?? null, hit?.entry);
          this.#redraw();
        });
      },
    });
    // A download waits for the changes before it, and holds up none after it.
    const download = (/** @type {() => Promise<void>} */ job) => () => {
      this.changes.add(job, async () => this.downloads.add(job, job));
    };
    byId("save-world").onclick = download(server.downloadWorld);
    byId("save-glb").onclick = download(async () => {
      showNotice("Making the GLB…");
      const made = server.downloadGlb(chunkOf(this.camera.focus), this.looks.shading === "flat");
      showNotice(await made.finally(() => showNotice(null)));
    });
    byId("reframe").onclick = () => this.#reframe();
    addEventListener("resize", () => this.#moved(false));
    if (this.before) {
      const { camera, middle, picked, entry } = this.before;
      Object.assign(this.camera, camera);
      Object.assign(this.panel, { picked, entry });
      this.#followBlock(middle);
    } else {
      this.#reframe();
    }
    this.#show();
    void this.#watch();
  }

  /** What this tab believes, for the server to check and to answer. @returns {import("./server.js").Query} */
  get #belief() {
    const [{ process, edition }, { picked }] = [this.state, this.panel];
    return { process, edition, ...(picked && { x: picked[0], z: picked[1] }) };
  }

  async #watch() {
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, POLL));
      if (this.changes.busy || document.hidden) continue;
      try {
        const state = await server.state({ ...this.#belief, seen: this.#connected ? this.state.revision : 0 });
        if (state && state.process !== this.state.process) return this.#reload();
        if (state && !this.changes.busy) this.#take(state);
        this.#ended("watch");
      } catch (error) {
        this.#ended("watch", error);
      }
    }
  }

  #reload() {
    const [{ target, bearing, tilt, distance, flying }, { picked, entry }] = [this.camera, this.panel];
    const camera = { target, bearing, tilt, distance, flying };
    reload(this.state, { camera, middle: this.state.frame.middle, looks: this.looks, picked, entry });
  }

  /**
   * Of the requests of one drag, the latest will do for all that wait.
   * @param {string} route @param {import("./server.js").Query} query @param {unknown} [request]
   */
  #act(route, query, request) {
    const { edition } = this.state;
    this.changes.add(query.gesture ?? Symbol(), async () => {
      this.#take(await server.act(route, { ...this.#belief, edition, ...query }, request));
    });
  }

  /** @param {import("./server.js").State} state */
  #take(state) {
    if (state.revision < this.state.revision) return;
    const { middle } = this.state.frame;
    if (!this.#connected) this.stream.resume();
    [this.state, this.#connected] = [state, true];
    for (const past of ["connection", "downloads"]) showError(past);
    showNotice(state.notice);
    this.#followBlock(middle);
    this.#show();
  }

  /** Takes the camera along with a lone block that has moved. @param {import("./vector.js").Vec3} from Its middle before. */
  #followBlock(from) {
    if (this.state.lone) this.camera.move(add(this.state.frame.middle, from, -1));
  }

  #show() {
    showError("state", this.state.error);
    this.panel.show(this.state);
    this.saving.show(this.state, this.#connected);
    this.#check();
    this.#moved(false);
  }

  #check() {
    this.chores.add("check", async () => {
      await this.findings.check(this.looks.findings ? chunkOf(this.camera.focus) : null);
      this.findings.place(this.camera);
    });
  }

  /** Tells what is under the pointer now. */
  #hover() {
    if (!this.#pointer || !this.#connected) return showHit(null);
    this.picks.add("hover", async () => {
      const hit = this.#pointer && (await server.pick(this.camera.eye, this.camera.ray(...this.#pointer)));
      showHit(this.#pointer && hit);
    });
  }

  #reframe() {
    this.#fit();
    this.camera.frame(this.state.frame.middle, this.state.frame.radius);
    this.#moved(false);
  }

  #fit() {
    const { canvas, camera } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.max(side, 1));
    const [across, down] = [width, height].map((side) => Math.round(side * Math.min(devicePixelRatio, 2)));
    if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
    [camera.aspect, camera.shift] = [width / height, width > 2.5 * PANEL ? PANEL / width : 0];
  }

  /** @param {boolean} travelled */
  #moved(travelled) {
    this.stream.follow(this.camera.focus, this.state.revision);
    this.#settle(travelled);
    if (this.#pointer) this.#hover();
    this.#redraw();
  }

  /** @param {boolean} travelled */
  #settle(travelled) {
    const { camera, stream, state } = this;
    // While chunks arrive, the ground that is held may be that of the world before.
    const lowest = Math.max(state.sea ?? -Infinity, stream.settled ? stream.lowest : -Infinity);
    camera.settle((point) => stream.top(point), lowest, travelled);
  }

  /** Pictures are drawn only when something has changed, and never while the GPU is still at work on the last. */
  #redraw(delay = 0) {
    const due = performance.now() + delay;
    if (due < this.#due) {
      this.#due = due;
      clearTimeout(this.#timer);
      if (!this.#drawing) this.#timer = window.setTimeout(() => void this.#draw(), delay);
    }
    this.#report();
  }

  async #draw() {
    const { gl } = this.renderer;
    const frame = () => new Promise(requestAnimationFrame);
    this.#drawing = true;
    await frame();
    const start = performance.now();
    this.#due = Infinity;
    this.#fit();
    // Ground may have arrived above the eye.
    this.#settle(false);
    showEye(this.camera.eye);
    const { shading, scatter, shadows, chunk_lines, block_outlines, sun_bearing, sun_height } = this.looks;
    this.renderer.draw(this.camera, this.stream.tiles, this.state, {
      flat: shading === "flat",
      scatter: scatter === true,
      shadows: shadows === true,
      chunkLines: chunk_lines === true,
      outlines: block_outlines === true,
      sunBearing: Number(sun_bearing),
      sunHeight: Number(sun_height),
      picked: this.panel.picked,
    });
    this.findings.place(this.camera);
    const fence = /** @type {WebGLSync} */ (gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0));
    gl.flush();
    do await new Promise((resolve) => setTimeout(resolve, 2));
    while (gl.clientWaitSync(fence, 0, 0) === gl.TIMEOUT_EXPIRED);
    gl.deleteSync(fence);
    [this.#cost, this.#drawing] = [performance.now() - start, false];

    const wanted = this.#due < Infinity;
    const patient = this.#due > performance.now();
    this.#due = Infinity;
    if (wanted) this.#redraw(patient && !this.stream.settled ? PATIENCE * this.#cost : 0);
    this.#report();
  }

  /** Notes how a request ended. @param {string} source @param {unknown} [error] */
  #ended(source, error) {
    const stopped = error instanceof server.Stopped;
    showError(source, error === undefined || stopped ? null : `${error}`);
    if (!stopped || !this.#connected) return;
    this.#connected = false;
    showError("connection", this.state.changed ? `${STOPPED} ${KEPT}` : STOPPED);
    // A control that was moved too late goes back to what was kept.
    this.panel.show(this.state);
    this.saving.show(this.state, false);
    showHit(null);
  }

  #report() {
    const { stream } = this;
    showError("chunks", stream.faults);
    showProgress(stream);
    const busy = [this.changes, this.picks, this.chores, this.downloads].some((queue) => queue.busy);
    document.body.ariaBusy = `${busy || !stream.settled || this.#drawing || this.#due < Infinity}`;
  }
}
