// Starts the viewer and a real browser, both on loopback.

const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { chromium } = require("playwright-core");
const { PNG } = require("pngjs");

/** WebGL2 on the CPU, and no calls home. */
const FLAGS = [
  "--use-angle=swiftshader",
  "--enable-unsafe-swiftshader",
  "--disable-background-networking",
  "--disable-quic",
];
const PATIENCE = 180_000;
/** How a session's tab opens, unless its test says. */
const SMALL = { hash: "", viewport: { width: 800, height: 500 } };

/** @param {string[]} more Further flags. */
const launch = (...more) => chromium.launch({ executablePath: process.env.CHROMIUM, args: [...FLAGS, ...more] });

/** Where the viewers of these tests keep unsaved work, in place of the user's own folder. */
const STATE = fs.mkdtempSync(path.join(os.tmpdir(), "seamkit-state-"));
process.on("exit", () => fs.rmSync(STATE, { recursive: true }));

/** Writes a file by rename, so that no look at it finds it half written. @param {string} file @param {string} text */
function rewrite(file, text) {
  fs.writeFileSync(`${file}.new`, text);
  fs.renameSync(`${file}.new`, file);
}

/** Runs `PROGRAM view ...`, and gives its address. @param {string} program @param {string[]} args @param {{ port?: string, cwd?: string }} where */
async function view(program, args, { port = "0", cwd } = {}) {
  const child = spawn(program, ["view", ...args, "--port", port, "--no-open"], {
    cwd,
    env: { ...process.env, XDG_STATE_HOME: STATE },
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exit = once(child, "exit");
  const ended = exit.then(([code]) => Promise.reject(new Error(`the viewer exited with ${code}`)));
  const [line] = await Promise.race([once(child.stdout, "data"), ended]);
  const address = `${line}`.trim();
  return { address, port: new URL(address).port, stop: () => (child.kill("SIGKILL"), exit) };
}

/** Has each action on a control first open the panel's tab that holds it, as a user would. @param {any} page */
function openTabs(page) {
  for (const action of ["check", "click", "dblclick", "fill", "focus", "hover", "selectOption"]) {
    const act = page[action].bind(page);
    page[action] = async (/** @type {string} */ control, /** @type {unknown[]} */ ...more) => {
      const tab = await page
        .locator(control)
        .first()
        .evaluate((/** @type {Element} */ it) => it.closest("aside > [hidden]")?.id);
      if (tab) await page.locator(`#${tab.replace("page", "tab")}`).click();
      return act(control, ...more);
    };
  }
}

/** @param {import("playwright-core").Browser} browser @param {string} address */
async function open(browser, address, viewport = { width: 960, height: 600 }) {
  const page = await browser.newPage({ viewport });
  page.setDefaultTimeout(PATIENCE);
  /** All that the page logs or throws, and any request that leaves its server. @type {string[]} */
  const noise = [];
  page.on("console", (message) => noise.push(message.text()));
  page.on("pageerror", (error) => noise.push(`${error.stack}`));
  page.on("request", (request) => request.url().includes(new URL(address).origin) || noise.push(request.url()));
  await page.goto(address);
  openTabs(page);

  const settle = () => page.locator("body[aria-busy=false]").waitFor({ state: "attached" });
  /** The terrain, to the right of the panel, below any error and above the line of help. */
  const picture = async () => {
    await settle();
    const clip = { x: 330, y: 130, width: viewport.width - 330, height: viewport.height - 220 };
    return PNG.sync.read(await page.screenshot({ clip })).data;
  };
  /** How many chunks are shown, and how many have been built so far. */
  const counts = async () => {
    await settle();
    return [...(await page.innerText("#progress")).matchAll(/\d+/g)].map(Number);
  };
  /** The name and the bytes of what a button downloads. @param {string} button */
  const download = async (button) => {
    const [saved] = await Promise.all([page.waitForEvent("download"), page.click(button)]);
    return { name: saved.suggestedFilename(), bytes: fs.readFileSync(await saved.path()) };
  };
  /** Waits until a control has a value. @param {string} control @param {string} value */
  const holds = async (control, value) => {
    const has = (/** @type {string[]} */ [control, value]) =>
      /** @type {HTMLInputElement | null} */ (document.querySelector(control))?.value === value;
    await page.waitForFunction(has, [control, value], { polling: 50 });
    await settle();
  };
  /** Waits until a part of the page says something. @param {string} part @param {string | RegExp} hasText */
  const says = (part, hasText) => page.locator(part, { hasText }).waitFor();
  /** Turns the wheel over the terrain, and waits until the camera has moved. @param {number} pixels */
  const zoom = async (pixels) => {
    await settle();
    const from = await page.innerText("#eye");
    await page.mouse.move(700, 300);
    await page.mouse.wheel(0, pixels);
    await page.locator("#eye", { hasNotText: from }).waitFor();
    await settle();
  };
  return { page, noise, settle, picture, counts, download, holds, says, zoom };
}

/**
 * A folder with `world.toml` in it, a viewer that runs there, and a tab on that, all for the length of one test.
 * @param {import("node:test").TestContext} test @param {import("playwright-core").Browser} browser
 * @param {string | Buffer} text @param {string[]} args
 */
async function session(test, browser, text, args = ["world.toml"], program = process.env.SEAMKIT ?? "", look = SMALL) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "seamkit-"));
  const file = path.join(cwd, "world.toml");
  fs.writeFileSync(file, text);
  let server = await view(program, args, { cwd });
  const { address, port } = server;
  test.after(() => server.stop().then(() => fs.rmSync(cwd, { recursive: true })));
  const tab = await open(browser, address + look.hash, look.viewport);
  test.after(() => tab.page.close());
  await tab.settle();
  /** Starts the command again on the same port, and waits until the tab has noticed. */
  const restart = async (again = args) => {
    await server.stop();
    const loaded = tab.page.waitForEvent("load");
    server = await view(program, again, { cwd, port });
    await loaded;
    await tab.settle();
  };
  return { ...tab, cwd, file, address, restart, stop: () => server.stop() };
}

/** The share of a picture's pixels that pass a test. @param {Buffer} picture @param {(rgb: number[], at: number) => boolean} test */
function share(picture, test) {
  let count = 0;
  for (let at = 0; at < picture.length; at += 4) count += Number(test([...picture.subarray(at, at + 3)], at));
  return count / (picture.length / 4);
}

/** The share of pixels that clearly differ. @param {Buffer} one @param {Buffer} other */
const changed = (one, other) => share(one, (rgb, at) => rgb.some((code, n) => Math.abs(code - other[at + n]) > 12));

module.exports = { launch, rewrite, view, open, session, share, changed };
