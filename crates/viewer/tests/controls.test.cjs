// The viewer's panel, camera, bar and messages, in a real browser. `.ci/browser` runs this.

const assert = require("node:assert/strict");
const { after, before, describe, it } = require("node:test");
const { launch, rewrite, session } = require("./harness.cjs");

const MAP = `pitch = 4

[map]
rows = """
  A A
  A A
"""

[map.legend]
F = "forest"

[map.legend.A]
kit = 'forest' # red
knobs = { autumn = 0.75 } # very
`;
const ISLET = `pitch = 4
map = { rows = "~~~\\n~F~\\n~~~", legend = { "~" = "reef", F = "forest" } }
`;
/** Where the forest of `MAP` shows, and where the middle of a lone chunk does. */
const FOREST = [565, 255];
const LONE = [560, 272];

describe("the viewer's controls", () => {
  let browser;
  before(async () => (browser = await launch()));
  after(() => browser?.close());

  const text = async ({ download }) => `${(await download("#save-world")).bytes}`;
  /** Where the camera is. */
  const eye = async ({ page, settle }) => {
    await settle();
    const [x, z] = (await page.getAttribute("#eye", "title")).match(/-?[\d.]+/g).map(Number);
    return { x, y: Number((await page.innerText("#eye")).match(/-?[\d.]+/)), z };
  };

  it("follows a cell to its new entry, and back to its old one", async (test) => {
    const tab = await session(test, browser, MAP);
    const { page, holds } = tab;
    await page.mouse.click(...FOREST);
    await holds("#entry-entry", "letter A: forest");
    await page.selectOption("#entry-this_cell", "desert");
    await holds("#entry-entry", "letter D: desert");
    await page.fill("#knobs-mesas", "1");
    assert.match(await text(tab), /D = { kit = "desert", knobs = { mesas = 1 } }[^]*autumn = 0\.75/);
    await page.selectOption("#entry-this_cell", "forest");
    await holds("#entry-entry", "letter A: forest");
    assert.equal(await text(tab), MAP);
    await page.selectOption("#entry-this_cell", "desert");
    await holds("#knobs-mesas", "1");
  });

  it("has a kit's knobs again after another was tried, and no default for the kit", async (test) => {
    const tab = await session(test, browser, MAP);
    const { page, holds } = tab;
    await page.selectOption("#entry-entry", "letter A: forest");
    await page.selectOption("#entry-kit", "desert");
    await page.fill("#knobs-mesas", "1");
    await page.selectOption("#entry-kit", "forest");
    await holds("#knobs-autumn", "0.75");
    for (const name of ["kit", "entry"]) await page.dblclick(`label[for=entry-${name}]`);
    assert.deepEqual([await text(tab), await page.inputValue("#entry-entry")], [MAP, "letter A: forest"]);
    assert.ok(await page.isHidden("#unsaved"));
    await page.selectOption("#entry-kit", "desert");
    await holds("#knobs-mesas", "1");
  });

  it("steers by keys at once and after a control was used, and stays above the sea and the land", async (test) => {
    const tab = await session(test, browser, ISLET);
    const { page } = tab;
    const moves = async () => {
      const from = await eye(tab);
      await page.keyboard.press("d", { delay: 100 });
      assert.notEqual((await eye(tab)).x, from.x);
    };
    await moves();
    await page.focus("#entry-kit");
    await moves();
    assert.equal(await page.inputValue("#entry-kit"), "reef");
    // Undo has the focus when it is disabled.
    await page.click("text=Roll");
    await page.click("#undo");
    await moves();

    await page.click("#reframe");
    await page.selectOption("#looks-camera", "fly");
    /** Holds keys until the camera's place passes a test. */
    const fly = async (keys, arrived) => {
      for (const key of keys) await page.keyboard.down(key);
      await page.waitForFunction(arrived);
      for (let frame = 0; frame < 5; frame += 1) await page.evaluate(() => new Promise(requestAnimationFrame));
      for (const key of keys) await page.keyboard.up(key);
      return eye(tab);
    };
    const low = await fly(["Shift", "q"], () => parseFloat(document.querySelector("#eye").textContent.slice(4)) <= 2);
    assert.ok(low.y === 2 && low.z > 192, JSON.stringify(low));
    // Ground that rises over the eye lifts it, though no key is pressed.
    const high = `${ISLET.replace("map = {", "map = { cell = 4, at = [-4, -4],")}elevation = { heights = [[90, 90], [90, 90]] }\nrivers = 0`;
    rewrite(tab.file, high);
    await tab.says("#progress", /^144 shown/);
    const { x, y, z } = await eye(tab);
    const { point } = await (await fetch(`${tab.address}pick?x=${x}&y=500&z=${z}&dx=0&dy=-1&dz=0`)).json();
    assert.ok(point[1] > 50 && y > point[1] + 1, `${y} over ${point[1]}`);
  });

  it("keeps the bar true while the pointer rests", async (test) => {
    const { page, file, says, settle } = await session(test, browser, MAP);
    await page.mouse.move(...FOREST);
    await says("#pointer", /^forest/);
    rewrite(file, MAP.replace(/kit = 'forest'[^]*/, "kit = 'desert'"));
    await says("#pointer", /^desert/);
    const before = await page.innerText("#pointer");
    await page.keyboard.press("a", { delay: 50 });
    await settle();
    assert.notEqual(await page.innerText("#pointer"), before);
    await page.mouse.move(100, 30);
    await settle();
    assert.equal(await page.innerText("#pointer"), "");
  });

  it("rolls a lone kit onto dry land, and takes the camera there", async (test) => {
    const { page, settle } = await session(test, browser, "", ["forest", "--size", "1", "--pitch", "4"]);
    const seeds = new Set();
    for (let roll = 0; roll < 5; roll += 1) {
      await page.click("text=Roll");
      await settle();
      seeds.add(await page.inputValue("#settings-seed"));
      // A chunk that falls steeply away from the eye covers only a band of the picture.
      const seen = [];
      for (let down = -120; down <= 120; down += 20) {
        await page.mouse.move(LONE[0], LONE[1] + down);
        await settle();
        seen.push(await page.innerText("#pointer"));
      }
      assert.match(seen.join("\n"), /^forest · height \d/m);
    }
    assert.deepEqual([seeds.size, await page.innerText("#warnings")], [5, ""]);
  });

  it("takes the camera down with a lone kit, past the ground that was there before", async (test) => {
    const { page, holds, says } = await session(test, browser, "", ["forest", "--size", "1", "--pitch", "4"]);
    for (const [seed, height] of [
      ["160685", /^forest · height 2\d\d\./],
      ["139330", /^forest · height 1\d\./],
    ]) {
      await page.fill("#settings-seed", seed);
      await page.keyboard.press("Enter");
      await holds("#settings-seed", seed);
      await page.mouse.move(...LONE);
      await says("#pointer", height);
    }
  });

  it("leaves a number alone while it is being typed", async (test) => {
    const { page, file, holds } = await session(test, browser, MAP);
    await page.click("#tab-world");
    const box = page.getByRole("spinbutton", { name: "relief" });
    await box.fill("2");
    // A world with no sea has one control fewer.
    rewrite(file, `seed = 5\nsea_level = "none"\n${MAP}`);
    await holds("#settings-seed", "5");
    await page.keyboard.type(".5\n");
    await holds("#settings-relief", "2.5");
    await box.fill("3");
    await page.keyboard.press("Escape");
    assert.equal(await box.inputValue(), "2.5");
  });

  it("shows every error at once, and the findings in sight", async (test) => {
    const cracked = "block = [{ kit = 'cracked', at = [0, 0], pitch = 4 }]";
    const { page, file, says } = await session(test, browser, cracked, ["world.toml"], process.env.BROKEN_SEAM);
    const fault = await page.innerText("#error");
    assert.match(fault, /cracked/);
    await page.check("#looks-findings");
    const finding = page.locator("#findings button").first();
    await finding.waitFor();
    const onTop = (item) => {
      const { left, top } = item.getBoundingClientRect();
      return item.contains(document.elementFromPoint(left + 8, top + 8));
    };
    assert.ok(await finding.evaluate(onTop));

    rewrite(file, "seed = ");
    await says("#error", "not valid TOML");
    await page.fill("#settings-seed", "many");
    await page.keyboard.press("Enter");
    await says("#error", "must be a whole number");
    const shown = await page.innerText("#error");
    assert.ok(shown.includes(fault) && shown.includes("not valid TOML"));
  });

  it("says what a GLB holds, which is all of a world that it can", async (test) => {
    const holds = async ({ page, download, says }, notice) => {
      await page.selectOption("#looks-shading", "flat");
      const { name, bytes } = await download("#save-glb");
      await says("#notice", notice);
      const { nodes, scenes } = JSON.parse(bytes.subarray(20, 20 + bytes.readUInt32LE(12)));
      return [name, scenes[0].nodes.filter((node) => /^chunk_-?\d+_-?\d+$/.test(nodes[node].name)).length];
    };
    const moon = "rivers = 0\nsea_level = 'none'\n[[block]]\nkit = 'moon'\nat = [0, 0]\n";
    // One fine chunk does not make the coarse ones count as fine.
    const mixed = `${moon}size = [6, 5]\npitch = 4\n[[block]]\nkit = 'moon'\nat = [-1, 0]\npitch = 0.5`;
    const tab = await session(test, browser, mixed);
    assert.deepEqual(await holds(tab, "the whole world: all 31 chunks"), ["world.glb", 31]);
    rewrite(tab.file, `${moon}pitch = 4\n[[block]]\nkit = 'moon'\nat = [900, 0]\nsize = 60\npitch = 4`);
    await tab.says("#progress", /^1 shown/);
    assert.deepEqual(await holds(tab, "only 1 of the 3,601 chunks"), ["world-1-of-3601-chunks.glb", 1]);
  });
});
