// The viewer in a real browser. `.ci/browser` runs this.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const { after, before, describe, it } = require("node:test");
const { validateBytes } = require("gltf-validator");
const { launch, rewrite, view, open, share, changed } = require("./harness.cjs");

const { SEAMKIT = "", BROKEN_SEAM = "" } = process.env;
const WORLD = `# A comment that must be kept.
seed = 7
pitch = 2
elevation = "map"

[[block]]
kit = "forest"
at = [0, 0]
size = [2, 3]

[[block]]
kit = "reef"
at = [2, 0]
size = [3, 3]
`;

describe("the viewer", () => {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "seamkit-"));
  const file = path.join(folder, "<img src=x>.toml");
  let browser, server, tab;

  /** Saves the file, and waits until the page shows something of it. */
  const save = async (text, shown) => {
    rewrite(file, text);
    await shown.waitFor();
    await tab.settle();
  };
  const download = async (button) => (await tab.download(button)).bytes;

  before(async () => {
    fs.writeFileSync(file, WORLD);
    [browser, server] = await Promise.all([launch(), view(SEAMKIT, [file])]);
    tab = await open(browser, server.address);
  });
  after(async () => {
    await browser?.close();
    await server?.stop();
    fs.rmSync(folder, { recursive: true });
  });

  it("draws green land and blue water, and shows a file's name as text", async () => {
    const picture = await tab.picture();
    assert.ok(share(picture, ([r, g, b]) => g > r + 15 && g > b + 30) > 0.04);
    assert.ok(share(picture, ([r, g, b]) => b > r + 90 && g > r + 50) > 0.04);
    assert.deepEqual(await tab.counts(), [15, 15]);
    assert.equal(await tab.page.innerText("h1"), file);
  });

  it("changes with a slider, rebuilds only what that touches, and keeps the camera", async () => {
    await tab.zoom(-120);
    const [summer, [, built]] = [await tab.picture(), await tab.counts()];
    await tab.page.fill("#knobs-autumn", "1");
    assert.ok(changed(summer, await tab.picture()) > 0.01);
    // The forest's six chunks, and the three of the reef that its paint reaches.
    assert.deepEqual(await tab.counts(), [15, built + 9]);
    await tab.page.dblclick("label[for=knobs-autumn]");
    assert.equal(changed(summer, await tab.picture()), 0);
  });

  it("tells what is under the pointer, and changes the kit of a clicked chunk", async () => {
    await tab.page.mouse.click(760, 300);
    await tab.settle();
    assert.match(await tab.page.innerText("#pointer"), /^reef · height -[\d.]+ m · \w+ · water at 0\.0 m/);
    assert.equal(await tab.page.inputValue("#entry-kit"), "reef");
    await tab.page.selectOption("#entry-kit", "desert");
    await tab.settle();
    await tab.page.mouse.move(760, 301);
    await tab.page.locator("#pointer", { hasText: /^desert/ }).waitFor();
  });

  it("downloads the world file as it now stands, and a valid GLB", async () => {
    assert.equal(`${await download("#save-world")}`, WORLD.replace("reef", "desert"));
    assert.equal(fs.readFileSync(file, "utf8"), WORLD);
    const { issues, info } = await validateBytes(new Uint8Array(await download("#save-glb")));
    assert.deepEqual([issues.numErrors, issues.numWarnings], [0, 0]);
    assert.ok(info.totalTriangleCount >= 15 * 2 * 32 * 32);
  });

  it("reloads a saved file", async () => {
    const old = await tab.picture();
    await save(WORLD.replace("[3, 3]", "[1, 3]"), tab.page.locator("#progress", { hasText: /^9 shown/ }));
    assert.ok(changed(old, await tab.picture()) > 0.05);
  });

  it("shows a bad file's error while the last good world stays, until it is mended", async () => {
    const good = await tab.picture();
    await save(WORLD.replace("forest", "<b>forrest"), tab.page.locator("#error"));
    assert.match(await tab.page.innerText("#error"), /\.toml:7:7: there is no kit `<b>forrest`/);
    await tab.page.locator("#error").evaluate((error) => (error.style.opacity = "0"));
    assert.equal(changed(good, await tab.picture()), 0);
    await save(WORLD, tab.page.locator("#progress", { hasText: /^15 shown/ }));
    assert.ok(await tab.page.isHidden("#error"));
  });

  it("draws overlays and flat shading, and flies", async () => {
    let last = await tab.picture();
    const differs = async (least) => {
      const [old, now] = [last, (last = await tab.picture())];
      assert.ok(changed(old, now) > least);
    };
    await tab.page.check("#looks-chunk_lines");
    await differs(0.002);
    await tab.page.check("#looks-block_outlines");
    await differs(0.002);
    await tab.page.selectOption("#looks-shading", "flat");
    await differs(0.005);
    await tab.page.selectOption("#looks-camera", "fly");
    await tab.page.keyboard.press("w", { delay: 500 });
    await differs(0.02);
  });

  it("keeps the console clean", () => assert.deepEqual(tab.noise, []));

  it("shows a user's own kit, and the checker's finding on it", async (test) => {
    const own = await view(BROKEN_SEAM, ["cracked", "--size", "1", "--pitch", "4"]);
    test.after(own.stop);
    const { page, noise, counts } = await open(browser, own.address);
    assert.deepEqual(await counts(), [1, 1]);
    assert.match(await page.innerText("#error"), /cracked/);
    await page.check("#looks-findings");
    await page.locator("#markers span", { hasText: "edge-base" }).waitFor();
    assert.deepEqual(noise, []);
    await page.close();
  });

  it("says so in a browser without WebGL2", async (test) => {
    const plain = await launch("--disable-webgl2");
    test.after(() => plain.close());
    const { page } = await open(plain, server.address);
    assert.match(await page.innerText("#error:visible"), /no WebGL2/);
  });
});
