// The map and the 3D view: which of them shows, and when each is drawn again.

import { showEye } from "./bar.js";
import { Camera } from "./camera.js";
import { byId } from "./control.js";
import { GroundPane } from "./ground.js";
import { MapPane } from "./map.js";
import { Marks, cleared } from "./marks.js";
import { Stream } from "./stream.js";

/** @typedef {import("./plane.js").Point} Point */
/** @typedef {"map" | "both" | "ground"} View */

/** @type {View[]} */
export const VIEWS = ["map", "both", "ground"];
/** While chunks arrive, drawing waits this many times as long as the last picture took, so that it never starves them. */
const PATIENCE = 3;

/** @param {string} id */
export const canvasOf = (id) => /** @type {HTMLCanvasElement} */ (byId(id));

export class Stage {
  camera = new Camera();
  /** @type {View} */
  view = "ground";
  /** When the next picture in 3D is due, and what will draw it. */
  #due = Infinity;
  #timer = 0;
  #drawing = false;
  /** The milliseconds that the last picture took. */
  #cost = 0;
  /** What the next frame draws again besides the marks, if one is asked for. @type {{ map: boolean } | null} */
  #frame = null;

  /**
   * @param {import("./renderer.js").Renderer} renderer @param {import("./editor.js").Editor} editor
   * @param {object} page
   * @param {() => import("./renderer.js").Looks & { marks: boolean }} page.looks
   * @param {() => void} page.drawn Called after each picture in 3D.
   * @param {() => void} page.progressed Called whenever `busy` may have changed.
   * @param {(error?: unknown) => void} page.loaded Called when all has come, or with the error of a request.
   */
  constructor(renderer, editor, page) {
    this.renderer = renderer;
    this.editor = editor;
    this.page = page;
    const arrived = (kept = false) => {
      if (this.stream.settled) page.loaded();
      else if (kept) return page.progressed();
      this.redraw(this.stream.settled ? 0 : PATIENCE * this.#cost);
    };
    /** @type {Stream} */
    this.stream = new Stream((x, z, data) => renderer.tile(x, z, data), arrived, page.loaded);
    this.ground = new GroundPane(this.camera, this.stream);
    this.map = new MapPane(canvasOf("map"), () => this.remark(true), page.loaded);
  }

  get busy() {
    return (
      !this.stream.settled || !this.map.squares.settled || this.#drawing || this.#due < Infinity || this.#frame !== null
    );
  }

  /** The point that the user is looking at. @returns {import("./vector.js").Vec3} */
  get focus() {
    return this.view === "map" ? [this.map.middle[0], 0, this.map.middle[1]] : this.camera.focus;
  }

  /** @param {View} view */
  show(view) {
    const [before, width] = [this.view, this.map.size[0]];
    this.view = view;
    history.replaceState(null, "", `#${view}`);
    for (const each of VIEWS) byId(`show-${each}`).ariaPressed = `${each === view}`;
    byId("map-pane").hidden = view === "ground";
    for (const id of ["ground-pane", "eye", "progress"]) byId(id).hidden = view === "map";
    // A pane that changes its width goes on showing about as much.
    const side = (/** @type {number} */ across) => Math.min(across, this.map.size[1]);
    if (before !== "ground" && view !== "ground") this.map.scale *= side(width) / side(this.map.size[0]) || 1;
    else if (view !== "ground") this.map.fit(this.editor.state);
    if (view === "ground") this.map.squares.rest();
    if (view === "map") this.stream.rest();
    this.moved(false);
  }

  /** Shows the whole world. */
  fit() {
    const { state } = this.editor;
    this.#measure();
    this.camera.frame(state.frame.middle, state.frame.radius);
    this.map.fit(state);
    this.moved(false);
  }

  /** Takes the camera to a point. @param {Point} at @param {number} [radius] The metres round it to show, on the map too. */
  visit(at, radius) {
    const { camera, ground, stream } = this;
    camera.target = [at[0], stream.height(...at) ?? Math.max(ground.level, camera.target[1]), at[1]];
    camera.distance = radius ? 3.5 * radius : Math.min(camera.distance, 900);
    if (radius) this.map.frame(at, [3 * radius, 3 * radius]);
    this.moved(true);
  }

  /** Follows a move of the camera or the map, or a change of the world. @param {boolean} travelled */
  moved(travelled) {
    const { state, pointer } = this.editor;
    this.ground.level = state.sea ?? state.frame.middle[1];
    if (this.view !== "ground") this.map.follow(state, pointer);
    if (this.view !== "map") {
      this.stream.follow(this.camera.focus, state.revision, pointer);
      this.#settle(travelled);
    }
    this.remark(true);
    this.redraw();
  }

  /** Draws the marks again at the next frame, and the map's ground if asked. */
  remark(map = false) {
    if (this.#frame) this.#frame.map ||= map;
    else requestAnimationFrame(() => this.#mark());
    this.#frame ??= { map };
    this.page.progressed();
  }

  /** Pictures are drawn only when something has changed, and never while the GPU is still at work on the last. */
  redraw(delay = 0) {
    const due = performance.now() + delay;
    if (due < this.#due && this.view !== "map") {
      this.#due = due;
      clearTimeout(this.#timer);
      if (!this.#drawing) this.#timer = window.setTimeout(() => void this.#draw(), delay);
    }
    this.page.progressed();
  }

  #mark() {
    const [{ map, ground, editor, view }, { marks }] = [this, this.page.looks()];
    const frame = this.#frame;
    this.#frame = null;
    if (view !== "ground") {
      if (frame?.map) map.drawGround();
      const context = cleared(canvasOf("map-marks"));
      if (view === "both") map.drawCamera(context, this.camera);
      new Marks(context, map).draw(editor, marks);
      map.drawRulers(context);
    }
    if (view !== "map") new Marks(cleared(canvasOf("view-marks")), ground).draw(editor, marks);
    this.page.progressed();
  }

  #measure() {
    const canvas = canvasOf("view");
    const { clientWidth, clientHeight } = this.view === "map" ? byId("stage") : canvas;
    const [width, height] = [clientWidth, clientHeight].map((side) => Math.max(side, 1));
    const [across, down] = [width, height].map((side) => Math.round(side * Math.min(devicePixelRatio, 2)));
    if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
    [this.camera.aspect, this.ground.size] = [width / height, [width, height]];
  }

  /** @param {boolean} travelled */
  #settle(travelled) {
    const { camera, stream } = this;
    // While chunks arrive, the ground that is held may be that of the world before.
    const lowest = Math.max(this.editor.state.sea ?? -Infinity, stream.settled ? stream.lowest : -Infinity);
    camera.settle((point) => stream.top(point), lowest, travelled);
  }

  async #draw() {
    const { gl } = this.renderer;
    this.#drawing = true;
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    this.#due = Infinity;
    this.#measure();
    // Ground may have arrived above the eye.
    this.#settle(false);
    showEye(this.camera.eye);
    this.renderer.draw(this.camera, this.stream.tiles, this.editor.state, this.page.looks());
    this.remark();
    this.page.drawn();
    const fence = /** @type {WebGLSync} */ (gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0));
    gl.flush();
    do await new Promise((resolve) => setTimeout(resolve, 2));
    while (gl.clientWaitSync(fence, 0, 0) === gl.TIMEOUT_EXPIRED);
    gl.deleteSync(fence);
    [this.#cost, this.#drawing] = [performance.now() - start, false];

    const wanted = this.#due < Infinity;
    const patient = this.#due > performance.now();
    this.#due = Infinity;
    if (wanted) this.redraw(patient && !this.stream.settled ? PATIENCE * this.#cost : 0);
    this.page.progressed();
  }
}
