// Ties the stage, the tools and the controls to the running program.

import { showHit, showProgress } from "./bar.js";
import { byId } from "./control.js";
import { Editor } from "./editor.js";
import { Findings } from "./findings.js";
import { Gestures } from "./gestures.js";
import { Inspector } from "./inspector.js";
import { lookControls, looksOf } from "./looks.js";
import { showError, showNotice } from "./messages.js";
import { Panel } from "./panel.js";
import { bounds } from "./plane.js";
import { Queue } from "./queue.js";
import { recall, reload } from "./restart.js";
import { Saving } from "./saving.js";
import * as server from "./server.js";
import { listenForShortcuts } from "./shortcuts.js";
import { Stage, VIEWS, canvasOf } from "./stage.js";
import { steer, steerByKeys } from "./steering.js";
import { chunkOf } from "./stream.js";
import { add } from "./vector.js";

/** @typedef {import("./plane.js").Point} Point */
/** @typedef {import("./marks.js").Pane} Pane */

/** Milliseconds between looks at the world file. */
const POLL = 400;
const STOPPED = `seamkit has stopped. Start \`seamkit view\` again with \`--port ${location.port}\`, and this page carries on.`;
const KEPT = "Your unsaved changes return when you view this world again, on any port.";

export class Viewer {
  #connected = true;
  /** Where the pointer is. @type {{ pane: Pane, pixel: Point } | null} */
  #pointer = null;
  /** The place that the bar tells a walker of. */
  #underfoot = "";

  /**
   * @param {import("./renderer.js").Renderer} renderer @param {import("./server.js").Kit[]} kits
   * @param {import("./server.js").Forms} forms @param {import("./server.js").State} state
   */
  constructor(renderer, kits, forms, state) {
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
    /** @type {import("./editor.js").Send} */
    const send = (request, gesture, done) => this.#act("change", gesture ? { gesture } : {}, request, done);
    this.editor = new Editor(state, send, () => this.#showEditor());
    this.gestures = new Gestures(this.editor);
    /** @type {Stage} */
    this.stage = new Stage(renderer, this.editor, {
      looks: () => ({ ...looksOf(this.looks), picked: this.panel.tab === "kit" ? this.panel.picked : null }),
      drawn: () => {
        this.findings.place(this.stage.camera);
        this.#showUnderfoot();
      },
      progressed: () => this.#report(),
      loaded: ended("stream"),
    });
    this.panel = new Panel(
      kits,
      (request, gesture) => send(() => request, gesture),
      () => this.stage.redraw(),
    );
    this.inspector = new Inspector(this.editor, forms, {
      choose: (tool) => this.#choose(tool),
      visit: (thing) => this.#visit(thing),
      kits: () => this.panel.usable,
    });
    this.saving = new Saving((route, query = {}) => this.#act(route, query));
    this.findings = new Findings((point) => {
      this.stage.stopWalking();
      Object.assign(this.stage.camera, { target: [...point], distance: 60 });
      this.stage.show(this.stage.view === "map" ? "both" : this.stage.view);
    });
    this.looks = lookControls(
      (name) => {
        this.stage.camera.flying = this.looks.camera === "fly";
        if (name === "camera") byId("view").focus();
        if (name === "findings") this.#check();
        this.#showEditor();
        this.#moved(false);
      },
      renderer.isSoftware,
      this.before?.looks,
    );
  }

  start() {
    const { stage, panel, state, before } = this;
    this.#listen();
    // A download waits for the changes before it, and holds up none after it.
    const download = (/** @type {() => Promise<void>} */ job) => () => {
      this.changes.add(job, async () => this.downloads.add(job, job));
    };
    byId("save-world").onclick = download(server.downloadWorld);
    byId("save-glb").onclick = download(async () => {
      showNotice("Making the GLB…");
      const made = server.downloadGlb(chunkOf(stage.focus), this.looks.shading === "flat");
      showNotice(await made.finally(() => showNotice(null)));
    });
    byId("reframe").onclick = () => stage.fit();
    byId("walk").onclick = () => (stage.walk.walker ? stage.stopWalking() : stage.startWalking());
    for (const view of VIEWS) byId(`show-${view}`).onclick = () => stage.show(view);
    addEventListener("resize", () => this.#moved(false));

    const drawable = state.contract > 1 && !state.lone;
    stage.show(VIEWS.find((view) => location.hash === `#${view}`) ?? (drawable ? "both" : "ground"));
    panel.open(before?.tab ?? (drawable ? "draw" : "kit"));
    if (before) {
      Object.assign(stage.camera, before.camera);
      Object.assign(stage.map, before.map);
      Object.assign(panel, { picked: before.picked, entry: before.entry });
      this.#followBlock(before.middle);
    } else {
      stage.fit();
    }
    this.editor.take(state);
    this.#show();
    void this.#watch();
  }

  #listen() {
    const { stage, gestures, editor } = this;
    /** @param {string} id @param {Pane} pane @param {import("./steering.js").Steered} steered */
    const listen = (id, pane, steered) =>
      steer(canvasOf(id), steered, {
        moved: (travelled) => this.#moved(travelled),
        hovered: (pixel) => {
          this.#pointer = pixel && { pane, pixel };
          this.#hover();
        },
        pressed: (pixel, alt) => {
          const press = gestures.press(pane, pixel, alt);
          if (!press) return null;
          this.panel.open("draw");
          return { move: (to) => editor.pointer && press.move(editor.pointer, to), release: press.release };
        },
        clicked: (pixel) => (gestures.click(pane, pixel) ? this.panel.open("draw") : this.#pickChunk(pane, pixel)),
      });
    listen("view", stage.ground, stage.camera);
    listen("map", stage.map, stage.map);
    byId("map").addEventListener("dblclick", () => {
      if (editor.tool.gesture !== "select" || !editor.pointer) return;
      stage.visit(editor.pointer);
      stage.show("both");
    });
    const onMap = () => stage.view === "map" || this.#pointer?.pane === stage.map;
    steerByKeys(
      () => (onMap() ? stage.map : stage.camera),
      () => this.#moved(true),
    );
    listenForShortcuts(editor, {
      choose: (tool) => this.#choose(tool),
      finish: () => gestures.finish(),
      dismiss: () => this.#dismiss(),
      nextView: () => stage.show(VIEWS[(VIEWS.indexOf(stage.view) + 1) % VIEWS.length]),
      walk: () => stage.startWalking(),
      frame: (selection) => (selection && editor.held ? this.#visit(editor.held.shown) : stage.fit()),
    });
  }

  /** Takes away the reason for a refusal, which only the answer to that request holds. */
  #dismiss() {
    if (!this.state.refused) return;
    this.changes.add("dismiss", async () =>
      this.#take((await server.state({ ...this.#belief, seen: 0 })) ?? this.state),
    );
  }

  /** @param {import("./tools.js").Tool} tool */
  #choose(tool) {
    const { editor } = this;
    this.stage.stopWalking();
    if (tool.name === "stamp") {
      this.chores.add("stamps", async () => {
        editor.stamps = await server.stamps();
        if (!editor.stamps.includes(tool.values.file)) tool.values.file = editor.stamps[0];
        editor.changed();
      });
    }
    this.panel.open("draw");
    editor.choose(tool);
    this.#hover();
  }

  /** @param {import("./thing.js").Thing} thing */
  #visit({ lines, radius }) {
    const { middle, reach } = bounds(lines.flat());
    this.stage.visit(middle, Math.max(reach + radius, 40));
  }

  /** What the server finds at a pixel. The ground that the page has spares it a ray through every chunk on the way. @param {Pane} pane @param {Point} pixel */
  #pick(pane, pixel) {
    const [{ ground, land, camera }, at] = [this.stage, pane.groundAt(pixel)];
    const isNear = at && land.stream.height(...at) !== undefined;
    const isKnown = at && (pane.flat || (isNear ? this.editor.tool.gesture !== "select" : land.far.shown));
    if (!isKnown && land.far.shown && !at) return Promise.resolve(null);
    return isKnown ? server.below(at) : server.pick(camera.eye, ground.ray(pixel));
  }

  /** @param {Pane} pane @param {Point} pixel */
  #pickChunk(pane, pixel) {
    this.picks.add("click", async () => {
      const hit = await this.#pick(pane, pixel);
      showHit(hit);
      this.panel.pick(hit?.chunk ?? null, hit?.entry ?? undefined);
      this.stage.redraw();
    });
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
    this.stage.stopWalking();
    const [{ camera, map }, { picked, entry, tab }] = [this.stage, this.panel];
    const { target, bearing, tilt, distance, flying } = camera;
    reload(this.state, {
      camera: { target, bearing, tilt, distance, flying },
      map: { middle: map.middle, scale: map.scale },
      middle: this.state.frame.middle,
      looks: this.looks,
      tab,
      picked,
      entry,
    });
  }

  /**
   * Of the requests of one drag, the latest will do for all that wait.
   * @param {string} route @param {import("./server.js").Query} query @param {() => unknown} [request]
   * @param {(state: import("./server.js").State) => void} [done]
   */
  #act(route, query, request, done) {
    const { edition } = this.state;
    this.changes.add(query.gesture ?? Symbol(), async () => {
      this.#take(await server.act(route, { ...this.#belief, edition, ...query }, request?.()), done);
    });
  }

  /** @param {import("./server.js").State} state @param {(state: import("./server.js").State) => void} [done] */
  #take(state, done) {
    if (state.revision < this.state.revision) return;
    const { middle } = this.state.frame;
    if (!this.#connected) this.stage.land.stream.resume();
    [this.state, this.#connected] = [state, true];
    for (const past of ["connection", "downloads"]) showError(past);
    showNotice(state.notice);
    this.editor.take(state);
    done?.(state);
    this.#followBlock(middle);
    this.#show();
  }

  /** Takes the camera and the map along with a lone block that has moved. @param {import("./vector.js").Vec3} from Its middle before. */
  #followBlock(from) {
    if (!this.state.lone) return;
    const [{ camera, map }, step] = [this.stage, add(this.state.frame.middle, from, -1)];
    camera.move(step);
    map.middle = [map.middle[0] + step[0], map.middle[1] + step[2]];
  }

  #show() {
    showError("state", this.state.error);
    this.#showControls();
    this.#check();
    this.#moved(false);
  }

  #showControls() {
    this.editor.free = this.#connected && !this.state.question;
    this.panel.show(this.state);
    this.saving.show(this.state, this.#connected);
    this.#showEditor();
  }

  #showEditor() {
    this.inspector.show(this.stage.camera.flying);
    this.stage.remark();
  }

  #check() {
    this.chores.add("check", async () => {
      await this.findings.check(this.looks.findings ? chunkOf(this.stage.focus) : null);
      this.findings.place(this.stage.camera);
    });
  }

  /** Tells what a walker stands on, each time that it has gone a metre. */
  #showUnderfoot() {
    const eye = this.#connected ? this.stage.walk.walker?.eye : undefined;
    const place = eye ? `${Math.round(eye[0])},${Math.round(eye[2])},${this.state.revision}` : "";
    if (this.#underfoot === (this.#underfoot = place)) return;
    if (!eye) return this.#hover();
    this.picks.add("hover", async () => {
      const hit = await server.below([eye[0], eye[2]]);
      if (this.stage.walk.walker) showHit(hit);
    });
  }

  /** Tells what is under the pointer now. */
  #hover() {
    if (this.stage.walk.walker) return;
    const { pane = this.stage.map, pixel = null } = this.#pointer ?? {};
    byId("stage").style.setProperty("--cursor", this.gestures.hover(pane, pixel));
    this.stage.remark();
    if (!this.#pointer || !this.#connected) return showHit(null);
    this.picks.add("hover", async () => {
      const hit = this.#pointer && (await this.#pick(this.#pointer.pane, this.#pointer.pixel));
      showHit(this.#pointer && hit);
    });
  }

  /** @param {boolean} travelled */
  #moved(travelled) {
    this.stage.moved(travelled);
    if (this.#pointer) this.#hover();
  }

  /** Notes how a request ended. @param {string} source @param {unknown} [error] */
  #ended(source, error) {
    const stopped = error instanceof server.Stopped;
    showError(source, error === undefined || stopped ? null : `${error}`);
    if (!stopped || !this.#connected) return;
    this.#connected = false;
    showError("connection", this.state.changed ? `${STOPPED} ${KEPT}` : STOPPED);
    // A control that was moved too late goes back to what was kept.
    this.editor.held = null;
    this.#showControls();
    showHit(null);
  }

  #report() {
    const { land, busy } = this.stage;
    showError("chunks", land.faults);
    showProgress(land);
    document.body.ariaBusy = `${busy || [this.changes, this.picks, this.chores, this.downloads].some((queue) => queue.busy)}`;
  }
}
