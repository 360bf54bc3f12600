// The map and the 3D view: which of them shows, and when each is drawn again.

import { showEye } from "./bar.js";
import { Camera } from "./camera.js";
import { byId } from "./control.js";
import { GroundPane } from "./ground.js";
import { Land } from "./land.js";
import { MapPane } from "./map.js";
import { Marks, cleared } from "./marks.js";
import { Walk } from "./walk.js";

/** @typedef {import("./plane.js").Point} Point */
/** @typedef {"map" | "both" | "ground"} View */

/** @type {View[]} */
export const VIEWS = ["map", "both", "ground"];
/** While chunks arrive, drawing waits this many times as long as the last picture took, so that it never starves them. */
const PATIENCE = 3;
/** The least milliseconds between pictures in which only water and plants move. */
const IDLE_FRAME = 25;
/** How far the camera looks down at first, in radians: onto a cut-away model, or out to the horizon. */
const TILTS = { whole: 0.6, large: 0.27 };

/** @param {string} id */
export const canvasOf = (id) => /** @type {HTMLCanvasElement} */ (byId(id));

export class Stage {
  camera = new Camera();
  /** @type {View} */
  view = "ground";
  /** When the next picture in 3D is due, and what will draw it. */
  #due = Infinity;
  #timer = 0;
  /** Why a picture is being drawn, if one is. @type {"change" | "motion" | null} */
  #drawing = null;
  /** The milliseconds that the last picture took. */
  #cost = 0;
  /** The seconds for which water and plants have moved, and when that was last counted. */
  #clock = { seconds: 0, at: 0 };
  /** The view that a walk started from. @type {View} */
  #viewBefore = "ground";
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
      if (this.land.settled) page.loaded();
      else if (kept) return page.progressed();
      this.redraw(this.land.settled ? 0 : PATIENCE * this.#cost);
    };
    /** @type {Land} */
    this.land = new Land(renderer.assets, arrived, page.loaded);
    this.walk = new Walk(this.camera, this.land.stream, {
      stirred: () => this.moved(false),
      left: () => this.stopWalking(),
    });
    this.ground = new GroundPane(this.camera, this.land);
    this.map = new MapPane(canvasOf("map"), () => this.remark(true), page.loaded);
  }

  get busy() {
    return (
      !this.land.settled ||
      !this.map.squares.settled ||
      this.#drawing === "change" ||
      this.#due < Infinity ||
      this.#frame !== null
    );
  }

  /** The point that the user is looking at. @returns {import("./vector.js").Vec3} */
  get focus() {
    return this.view === "map" ? [this.map.middle[0], 0, this.map.middle[1]] : this.camera.focus;
  }

  /** @param {View} view */
  show(view) {
    if (view !== "ground") this.stopWalking();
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
    if (view === "map") this.land.rest();
    this.moved(false);
  }

  /** Puts a walker on the point in the middle of the view. */
  startWalking() {
    const { ground, camera, land, view } = this;
    const middle = view === "map" ? this.map.middle : ground.groundAt([ground.size[0] / 2, ground.size[1] / 2]);
    const [x, z] = middle ?? [camera.focus[0], camera.focus[2]];
    this.#viewBefore = view;
    this.walk.start([x, land.height(x, z) ?? camera.focus[1], z]);
    this.show("ground");
  }

  stopWalking() {
    if (!this.walk.walker) return;
    this.walk.stop();
    this.show(this.#viewBefore);
  }

  /** Shows the whole world. */
  fit() {
    this.stopWalking();
    const { state } = this.editor;
    this.#measure();
    this.camera.frame(state.frame.middle, state.frame.radius, state.whole ? TILTS.whole : TILTS.large);
    this.map.fit(state);
    this.moved(false);
  }

  /** Takes the camera to a point. @param {Point} at @param {number} [radius] The metres round it to show, on the map too. */
  visit(at, radius) {
    this.stopWalking();
    const { camera, ground, land } = this;
    camera.target = [at[0], land.height(...at) ?? Math.max(ground.level, camera.target[1]), at[1]];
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
      this.#follow();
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
      if (!this.#drawing) this.#timer = window.setTimeout(() => void this.#draw("change"), delay);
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
    if (view !== "map" && !this.walk.walker) new Marks(cleared(canvasOf("view-marks")), ground).draw(editor, marks);
    this.page.progressed();
  }

  #measure() {
    const canvas = canvasOf("view");
    const { clientWidth, clientHeight } = this.view === "map" ? byId("stage") : canvas;
    const [width, height] = [clientWidth, clientHeight].map((side) => Math.max(side, 1));
    const ratio = Math.min(devicePixelRatio, this.page.looks().quality.pixels[Number(this.camera.walking)]);
    const [across, down] = [width, height].map((side) => Math.ceil(side * ratio));
    if (canvas.width !== across || canvas.height !== down) [canvas.width, canvas.height] = [across, down];
    [this.camera.aspect, this.ground.size] = [width / height, [width, height]];
  }

  /** A cut-away model has a far view only for a walker. */
  #follow() {
    const [{ state, pointer }, { camera }] = [this.editor, this];
    const detail = state.whole && !camera.walking ? null : this.page.looks().quality.far;
    this.land.follow(camera.focus, state, pointer, detail);
  }

  /** @param {boolean} travelled */
  #settle(travelled) {
    const [{ camera, land, walk }, { sea, frame }] = [this, this.editor.state];
    if (walk.walker) {
      if (land.settled && walk.rescue(frame.middle)) this.#follow();
      return;
    }
    // While chunks arrive, the ground that is held may be that of the world before.
    const lowest = land.stream.settled && !land.far.shown ? land.stream.lowest : -Infinity;
    camera.settle((point) => land.top(point), Math.max(sea ?? -Infinity, lowest), travelled);
  }

  /** A hidden tab gives no frames, so there it waits. @param {"change" | "motion"} why */
  async #draw(why) {
    const { renderer, camera, land, walk } = this;
    const { gl } = renderer;
    this.#drawing = why;
    await new Promise(requestAnimationFrame);
    const [start, looks, isSame] = [performance.now(), this.page.looks(), this.#due === Infinity];
    if (!isSame) this.#drawing = "change";
    this.#due = Infinity;
    if (looks.motion) this.#clock.seconds += Math.min(start - this.#clock.at, 250) / 1000;
    this.#clock.at = start;
    if (!isSame && this.view !== "map") {
      this.#measure();
      if (walk.advance()) this.redraw();
      if (walk.walker) this.#follow();
      // Ground may have arrived above the eye.
      this.#settle(false);
      showEye(camera.eye);
    }
    // Within an hour, a float tells the time finely enough.
    const [time, submerged] = [this.#clock.seconds % 3600, walk.walker?.submerged ?? 0];
    if (this.view !== "map") renderer.draw({ camera, land, world: this.editor.state, looks, submerged, time }, isSame);
    if (!isSame) {
      this.remark();
      this.page.drawn();
    }
    const fence = /** @type {WebGLSync} */ (gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0));
    gl.flush();
    do await new Promise((resolve) => setTimeout(resolve, 2));
    while (gl.clientWaitSync(fence, 0, 0) === gl.TIMEOUT_EXPIRED);
    gl.deleteSync(fence);
    [this.#cost, this.#drawing] = [performance.now() - start, null];

    const wanted = this.#due < Infinity;
    const patient = this.#due > performance.now();
    this.#due = Infinity;
    if (wanted) this.redraw(patient && !land.settled ? PATIENCE * this.#cost : 0);
    else if (looks.motion && (renderer.isLively || walk.walker) && this.view !== "map")
      this.#timer = window.setTimeout(() => void this.#draw("motion"), Math.max(IDLE_FRAME - this.#cost, this.#cost));
    if (wanted || !isSame) this.page.progressed();
  }
}
