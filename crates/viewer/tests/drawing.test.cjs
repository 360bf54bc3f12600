// The viewer's tools, in a real browser. `.ci/browser` runs this.

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { after, before, describe, it } = require("node:test");
const { PNG } = require("pngjs");
const { changed, launch, rewrite, session } = require("./harness.cjs");

const { SEAMKIT = "" } = process.env;
/** A square of 768 m on an island that falls to the south. */
const WORLD = `# A comment that must be kept.
contract = 2
pitch = 4
rivers = 0
auto = { at = [0, 0], size = 12, kits = ["grassland"] }
elevation.origin = [-384, -384]
elevation.spacing = 384
elevation.heights = [
  [-20, -20, -20, -20, -20],
  [-20, 40, 40, 40, -20],
  [-20, 25, 25, 25, -20],
  [-20, 8, 8, 8, -20],
  [-20, -20, -20, -20, -20],
]
`;
const OLD = `pitch = 2
rivers = 0
elevation = { heights = [[20, 20], [20, 20]] }
map = { rows = "FFF\\nFFF\\nFFF", legend = { F = "forest" } } # all woods
`;
const MAP = { hash: "#map", viewport: { width: 1280, height: 800 } };

describe("the viewer's tools", () => {
  let browser;
  before(async () => (browser = await launch()));
  after(() => browser?.close());

  /** A session on the map, whose pointer is given places in metres. */
  async function onMap(test, text) {
    const tab = await session(test, browser, text, ["world.toml"], SEAMKIT, MAP);
    const { page, settle } = tab;
    const read = async (x, y) => {
      await page.mouse.move(x, y).then(settle);
      return (await page.innerText("#pointer"))
        .match(/x (\S+), z (\S+)/)
        .slice(1)
        .map(Number);
    };
    const [[x, z], [east]] = [await read(600, 400), await read(1000, 400)];
    const scale = (east - x) / 400;
    const pixel = (at) => [600 + (at[0] - x) / scale, 400 + (at[1] - z) / scale];
    const click = async (...places) => {
      for (const at of places) await page.mouse.click(...pixel(at));
      await settle();
    };
    const drag = async (from, ...places) => {
      await page.mouse.move(...pixel(from));
      await page.mouse.down();
      for (const at of places) await page.mouse.move(...pixel(at), { steps: 4 });
      await page.mouse.up();
      await settle();
    };
    const press = async (...keys) => {
      for (const key of keys) await page.keyboard.press(key).then(settle);
    };
    const enter = async (name, value) => {
      await page.locator(`.control:has(#values-${name}) input:last-child`).fill(`${value}`);
      await press("Enter");
    };
    /** What has been added to the file. */
    const added = async () => (await (await fetch(`${tab.address}world.toml`)).text()).replace(text, "");
    const under = async ([x, z]) => (await fetch(`${tab.address}pick?x=${x}&y=2000&z=${z}&dx=0&dy=-1&dz=0`)).json();
    const height = async (at) => (await under(at)).point[1];
    return { ...tab, click, drag, press, enter, added, under, height };
  }

  it("draws a river and a road, undoes, saves, and builds the saved file", async (test) => {
    const { page, cwd, file, noise, click, drag, press, added, under } = await onMap(test, WORLD);
    await press("r");
    await click([380, 100], [400, 400], [380, 700]);
    assert.equal(await added(), "");
    await press("Enter");
    const river = "\n[[river]]\npoints = [[380, 100], [400, 400], [380, 700]]\n";
    assert.equal(await added(), river);
    await press("o");
    await drag([100, 400], [700, 400]);
    const road = '\n[[edit]]\nkind = "road"\npoints = [[100, 400], [700, 400]]\n';
    assert.equal(await added(), river + road);

    await press("Control+z");
    assert.equal(await added(), river);
    await press("Control+z");
    assert.deepEqual([await added(), (await under([400, 400])).water], ["", null]);
    await press("Control+y", "Control+y", "Control+s");
    assert.equal(fs.readFileSync(file, "utf8"), WORLD + river + road);
    assert.ok(await page.isHidden("#unsaved"));

    const run = (...args) => execFileSync(SEAMKIT, args, { cwd, encoding: "utf8", stdio: "pipe" });
    run("build", "world.toml", "--out", "out", "--no-preview", "--no-scatter");
    assert.match(fs.readFileSync(path.join(cwd, "out", "manifest.json"), "utf8"), /"road"/);
    assert.match(run("query", "world.toml", "200", "400"), /dirt|gravel|road/);
    assert.notEqual((await under([400, 400])).water, null);
    assert.deepEqual(noise, []);
  });

  it("draws a range, and moves, lifts, adds and deletes its points", async (test) => {
    const { page, click, drag, press, enter, added, height, noise } = await onMap(test, WORLD);
    await press("g");
    await enter("height", 150);
    await click([200, 300], [560, 300], [560, 300]);
    assert.ok(Math.abs((await height([200, 300])) - 150) < 15);
    await drag([560, 300], [560, 360]);
    await drag([380, 330], [380, 260]);
    await enter("height", 90);
    const points = "{ at = [200, 300], height = 150 },\n  { at = [380, 260], height = 90 },\n  { at = [560, 360]";
    assert.ok((await added()).includes(points), await added());
    await press("Delete");
    assert.equal(
      await added(),
      "\n[[range]]\npoints = [{ at = [200, 300], height = 150 }, { at = [560, 360], height = 150 }]\n",
    );
    await page.keyboard.down("Alt");
    await drag([200, 300], [200, 250]);
    await page.keyboard.up("Alt");
    assert.match(await added(), /\[200, 300\], height = 19\d/);
    await page.click("#delete");
    await page.locator("#unsaved").waitFor({ state: "hidden" });
    assert.deepEqual(noise, []);
  });

  it("says why a river cannot go over a peak, keeps the world, and takes the river once it is moved", async (test) => {
    const peak = `${WORLD}range = [{ points = [{ at = [380, 380], height = 400 }], width = 500 }]\n`;
    const { page, click, drag, press, added } = await onMap(test, peak);
    await press("r");
    await click([60, 60], [380, 380], [60, 700]);
    await press("Enter");
    assert.match(await page.innerText("#error"), /river.*; \w/);
    assert.equal(await added(), "");
    await drag([380, 380], [40, 380]);
    assert.equal(await added(), "\n[[river]]\npoints = [[60, 60], [40, 380], [60, 700]]\n");
    assert.ok(await page.isHidden("#error"));
  });

  it("places, sizes and moves a lake, and outlines a dry area", async (test) => {
    const { page, click, drag, press, added, under, noise } = await onMap(test, WORLD);
    await press("l");
    await drag([300, 300], [380, 300]);
    await drag([380, 300], [400, 300]);
    await press("Escape", "Escape");
    await click([320, 340]);
    await drag([320, 340], [420, 340]);
    assert.equal(await added(), "\n[[lake]]\nat = [400, 300]\nradius = 100\n");
    assert.notEqual((await under([400, 300])).water, null);
    await press("Escape");
    await drag([400, 300], [380, 320]);
    assert.equal(await added(), "\n[[lake]]\nat = [380, 320]\nradius = 100\n");
    await press("n");
    await page.keyboard.down("Alt");
    await drag([100, 600], [300, 600], [200, 720]);
    await page.keyboard.up("Alt");
    assert.match(await added(), /\[\[dry]]\noutline = \[\[100, 600], \[300, 600], \[200, 720]]\n$/);
    assert.deepEqual(noise, []);
  });

  it("joins two sites with a route that follows their names, which stay text", async (test) => {
    const { page, click, press, enter, added, under, noise } = await onMap(test, WORLD);
    await press("t");
    await click([150, 300], [600, 350]);
    await press("j");
    await click([150, 300], [600, 350]);
    assert.match(await added(), /\[\[route]]\nbetween = \["site 1", "site 2"]\n$/);
    assert.notEqual((await under([150, 300])).surface, "grass");
    await press("v");
    await click([150, 300]);
    await enter("name", '<img src=x> "mill"');
    assert.equal((await added()).split(`'<img src=x> "mill"'`).length, 3);
    assert.match(await page.innerText("#things"), /^<img src=x> "mill"/);
    await press("Delete");
    assert.equal(await added(), '\n[[site]]\nname = "site 2"\nat = [600, 350]\nradius = 40\n');
    await press("Control+z");
    assert.match(await added(), /route/);
    assert.deepEqual(noise, []);
  });

  it("paints a kit as a zone, and keeps it through an editor's change and a restart", async (test) => {
    const { page, file, drag, press, under, says, restart } = await onMap(test, WORLD);
    await press("k");
    await page.selectOption("#values-kit", "desert");
    await drag([200, 200], [500, 200]);
    assert.deepEqual([(await under([350, 220])).kit, (await under([350, 600])).kit], ["desert", "grassland"]);
    const edited = `${WORLD}\n[[dry]] # the editor's\nat = [600, 600]\nradius = 50\n`;
    rewrite(file, edited);
    await says("#notice", "merged");
    await restart();
    await press("Control+s");
    const zone = fs.readFileSync(file, "utf8").replace(edited, "").trim().split("\n");
    assert.deepEqual(zone.sort(), ["[[zone]]", 'kit = "desert"', "points = [[200, 200], [500, 200]]", "radius = 100"]);
  });

  it("paints cells and brushes in contract 1, each stroke as one table and one step", async (test) => {
    const { page, cwd, click, drag, press, enter, added, under, height, noise } = await onMap(test, OLD);
    await press("r");
    await click([50, 50], [100, 100]);
    await press("Enter");
    assert.match(await page.innerText("#hint"), /needs contract 2/);
    assert.equal(await added(), "");

    const [middle, flat] = [[96, 96], await height([96, 96])];
    const image = new PNG({ width: 8, height: 8 });
    image.data.fill(255);
    fs.writeFileSync(path.join(cwd, "block.png"), PNG.sync.write(image, { colorType: 0 }));
    const stroke = () => drag([50, 96], [140, 96]);
    const [start, beside] = [await height([50, 96]), await height([96, 100])];
    const brushes = [
      ["1", "raise", async () => (await height(middle)) > flat + 5],
      ["2", "lower", async () => (await height(middle)) < flat - 5],
      ["3", "smooth", async () => (await height([96, 100])) !== beside],
      ["4", "flatten", async () => (await height(middle)) === Math.round(start)],
      ["5", "stamp", async () => (await height([50, 96])) > start + 19],
      ["6", "hole", async () => (await under(middle)) === null],
    ];
    for (const [key, kind, worked] of brushes) {
      await press(key);
      await stroke();
      const place = kind === "stamp" ? "at = [50, 96]" : "points = [[50, 96], [140, 96]]";
      const text = await added();
      assert.ok(text.startsWith(`\n[[edit]]\nkind = "${kind}"\n`) && text.includes(place), text);
      assert.ok(text.split("[[edit]]").length === 2 && (await worked()), kind);
      await press("Control+z");
      assert.equal(await added(), "");
    }

    await press("k");
    await page.selectOption("#values-kit", "desert");
    await enter("radius", 20);
    await drag([30, 30], [160, 30]);
    assert.match(await added(), /DDD\\?n?\s*FFF.*# all woods/s);
    await press("Control+z");
    assert.deepEqual([await added(), noise], ["", []]);
  });

  it("brushes in 3D while the pointer moves, and builds only the chunks under the brush", async (test) => {
    const text = OLD.replace("map = {", "map = { cell = 2,").replace("pitch = 2", "pitch = 4");
    const { page, address, counts, picture, settle } = await session(test, browser, text);
    const [woods, [shown, built]] = [await picture(), await counts()];
    await page.keyboard.press("7");
    await page.mouse.move(560, 250);
    await page.mouse.down();
    await settle();
    const [cleared, [, later]] = [await picture(), await counts()];
    assert.ok(shown === 36 && later > built && later <= built + 9, `${later - built} built`);
    await page.mouse.move(620, 260).then(settle);
    assert.ok(changed(woods, cleared) > 0.002 && changed(cleared, await picture()) > 0.002);
    await page.mouse.up();
    assert.match(await (await fetch(`${address}world.toml`)).text(), /kind = "scatter"\n[^]*density = 0\n/);
  });

  it("fits 1280 by 800 with no scrolling", async (test) => {
    const { page } = await onMap(test, OLD.replace('"forest"', '"farm"'));
    await page.keyboard.press("o");
    for (const tab of ["draw", "world", "kit"]) {
      await page.click(`#tab-${tab}`);
      const overflows = (all) => all.filter((it) => it.scrollHeight > it.clientHeight).map(({ id }) => id);
      assert.deepEqual(await page.locator("#tools, aside > section").evaluateAll(overflows), []);
    }
  });
});
