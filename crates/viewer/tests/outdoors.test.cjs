// Materials, models, walking and the far view, in a real browser. `.ci/browser` runs this.

const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { after, before, describe, it } = require("node:test");
const { PNG } = require("pngjs");
const { changed, launch, rewrite, session, share } = require("./harness.cjs");

const SMALL = { hash: "#ground", viewport: { width: 680, height: 460 } };
/** One chunk, 6,400 km out. */
const CORNER = 6_400_000;
const PLOT = `pitch = 4
rivers = 0
elevation = { heights = [[20]] }
block = [{ kit = "desert", at = [100000, 100000] }]
`;
const PLAIN = `pitch = 4
rivers = 0
elevation = { heights = [[20]] }
auto = { size = "endless", kits = ["desert"] }
`;

/** A PNG of 8 by 8 pixels, whose left half has one colour and whose right half another. */
function halves(left, right) {
  const image = new PNG({ width: 8, height: 8 });
  for (let n = 0; n < 64; n += 1) image.data.set(n % 8 < 4 ? left : right, 4 * n);
  return PNG.sync.write(image);
}

/** A glTF file of one upright, two-sided square of 3 m, with holes where its image is clear. */
function flag(image) {
  const corners = [0, 0, 1, 0, 1, 1, 0, 0, 1, 1, 0, 1];
  const positions = [0, 2, 4, 6, 8, 10].flatMap((n) => [3 * corners[n], 3 * corners[n + 1], 0]);
  const bytes = Buffer.from(new Float32Array([...positions, ...corners]).buffer);
  const floats = { bufferView: 0, componentType: 5126, count: 6 };
  return JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } }, alphaMode: "MASK", doubleSided: true }],
    textures: [{ source: 0 }],
    images: [{ uri: `data:image/png;base64,${image.toString("base64")}` }],
    accessors: [
      { ...floats, type: "VEC3", min: [0, 0, 0], max: [3, 3, 0] },
      { ...floats, type: "VEC2", byteOffset: 72 },
    ],
    bufferViews: [{ buffer: 0, byteLength: bytes.length }],
    buffers: [{ byteLength: bytes.length, uri: `data:application/octet-stream;base64,${bytes.toString("base64")}` }],
  });
}

const isRed = ([r, g, b]) => r > g + 70 && r > b + 70;
const isGreen = ([r, g, b]) => g > r + 50 && g > b + 50;
const isMagenta = ([r, g, b]) => r > g + 60 && b > g + 60;
const isSky = ([r, , b]) => b > r + 20 && b > 120;

/** Where the camera is now. */
async function eye(page) {
  const [x, z] = (await page.getAttribute("#eye", "title")).match(/-?[\d.]+/g).map(Number);
  return { x, y: Number((await page.innerText("#eye")).match(/-?[\d.]+/)), z };
}

describe("the viewer outdoors", () => {
  let browser;
  before(async () => (browser = await launch()));
  after(() => browser?.close());

  it("walks a world far from the origin, among its own materials, cover and models", async (test) => {
    const tab = await session(test, browser, PLOT, ["world.toml"], process.env.SEAMKIT, SMALL);
    const { page, cwd, file, address, noise, picture, says, settle } = tab;
    const ground = async ({ x, z }) =>
      (await (await fetch(`${address}pick?x=${x}&y=500&z=${z}&dx=0&dy=-1&dz=0`)).json()).point[1];
    fs.writeFileSync(path.join(cwd, "stripes.png"), halves([230, 0, 0, 255], [0, 200, 0, 255]));
    fs.writeFileSync(path.join(cwd, "flag.gltf"), flag(halves([255, 0, 255, 255], [0, 0, 0, 0])));
    const material = (name, more, x, z, radius) =>
      `[[material]]\nname = "${name}"\nsurface = "dirt"\ncolour = "#808080"\n${more}\n` +
      `place = { at = [${CORNER + x}, ${CORNER + z}], radius = ${radius} }\n`;
    // The stripes are the chunk's tenth material at the least.
    const others = Array.from({ length: 9 }, (_, n) => material(`a${n}`, "", 4 + 7 * n, 62, 6)).join("");
    const stripes = material("stripes", 'colour_image = "stripes.png"\nscale = 0.4\ntint = 0', 32, 32, 18);
    const flags = '[[layer]]\nname = "flags"\nfile = "flag.gltf"\ndensity = 100\n';
    rewrite(file, PLOT + others + stripes);
    await says("#progress", "2 built");
    await settle();
    const editor = await eye(page);

    await page.keyboard.press("p");
    await says("#pointer", "· stripes ·");
    const [striped, start] = [await picture(), await eye(page)];
    assert.ok(Math.abs(start.y - (await ground(start)) - 1.7) < 0.15, JSON.stringify(start));
    assert.ok(share(striped, isRed) > 0.02 && share(striped, isGreen) > 0.02, "the stripes are lost");
    assert.match(await page.innerText("#progress"), /^1 shown.* \d+ far$/);
    assert.ok((await page.isVisible("#walk-hint")) && share(striped, isMagenta) === 0);

    // The model's error names it, and the last good world stays.
    const wheat = stripes.replace(
      "tint = 0",
      'tint = 0\ncover = [{ kind = "wheat", density = 2, tint = ["#ffffff", "#ffffff"] }]',
    );
    const world = PLOT + others + wheat + flags;
    rewrite(file, world.replace("flag.gltf", "stripes.png"));
    await says("#error", "stripes.png");
    const patches = page.waitForResponse(/cover\?/);
    rewrite(file, world);
    await patches;
    const dressed = await picture();
    assert.ok(share(dressed, isMagenta) > 0.002, "no flag shows");
    assert.ok(share(dressed, (rgb) => Math.max(...rgb) < 12) < 0.001, "a flag's hole is filled");
    assert.ok(share(dressed, isRed) < 0.9 * share(striped, isRed), "no wheat hides the stripes");

    // The editor's keys rest, and the world's edge holds a runner.
    for (const key of ["g", "Shift", "w"]) await page.keyboard.down(key);
    await page.waitForFunction(
      (edge) => Number(document.querySelector("#eye").title.split("z ")[1]) < edge,
      CORNER + 1,
    );
    for (const key of ["g", "Shift", "w"]) await page.keyboard.up(key);
    await page.keyboard.press("w", { delay: 500 });
    await settle();
    const end = await eye(page);
    assert.ok(end.z > CORNER && end.x > CORNER && end.y > (await ground(end)) + 1.5, JSON.stringify(end));
    const beyond = await picture();
    assert.ok(share(beyond.subarray(-beyond.length / 4), isSky) < 0.02, "no land lies beyond the edge");

    await page.keyboard.press("Escape");
    await says("#hint", /^Select/);
    await settle();
    assert.deepEqual([await eye(page), noise], [editor, []]);
    assert.doesNotMatch(await page.innerText("#progress"), /far/);
  });

  it("jumps, crosses a bridge, swims, dives, and waits where no ground is loaded", async (test) => {
    const { page } = await session(test, browser, PLOT, ["world.toml"], process.env.SEAMKIT, {
      ...SMALL,
      hash: "#map",
    });
    const heights = await page.evaluate(async () => {
      const { Walker } = await import("./walker.js");
      // Northwards: a bank, then deep water with a bridge where x is 0, and from 40 m nothing.
      const bank = { ground: 10, water: -Infinity, deck: -Infinity };
      const footing = (x, z) =>
        z < -40 ? undefined : z > -5 ? bank : { ground: 0, water: 9, deck: Math.abs(x) < 2 ? 10.2 : -Infinity };
      const go = (walker, seconds, will) => {
        walker.advance(seconds, { right: 0, up: 0, ahead: 0, hurry: false, ...will }, 0, 0);
        return Number(walker.eye[1].toFixed(2));
      };
      const [walker, lost] = [new Walker([0, 99, 0], footing), new Walker([0, 99, -50], footing)];
      walker.land();
      return {
        standing: go(walker, 1, {}),
        hasJumped: go(walker, 0.3, { up: 1 }) > 12.4,
        landed: go(walker, 1, {}),
        onBridge: go(walker, 4, { ahead: 1 }),
        fallen: go(walker, 4, { right: 1 }),
        dived: go(walker, 9, { up: -1 }),
        submerged: walker.submerged,
        underBridge: go(walker, 0.1, {}, (walker.eye[0] = 0)),
        risen: go(walker, 9, { up: 1 }),
        atEnd: (go(walker, 30, { ahead: 1, hurry: true }), Math.floor(walker.eye[2])),
        lost: go(lost, 9, {}),
      };
    });
    assert.deepEqual(heights, {
      standing: 11.7,
      hasJumped: true,
      landed: 11.7,
      onBridge: 11.9,
      fallen: 9.35,
      dived: 0.5,
      submerged: 8.5,
      underBridge: 0.5,
      risen: 9.35,
      atEnd: -40,
      lost: 99,
    });
  });

  it("draws nothing while it rests, and moves near water only if asked", async (test) => {
    const lagoon = ["reef", "--size", "1", "--pitch", "4"];
    const { page, picture, noise } = await session(test, browser, "", lagoon, process.env.SEAMKIT, SMALL);
    await page.evaluate(() => {
      const gl = document.querySelector("#view").getContext("webgl2");
      const flush = gl.flush.bind(gl);
      window.pictures = 0;
      gl.flush = () => ((window.pictures += 1), flush());
    });
    const still = await picture();
    await page.waitForTimeout(500);
    assert.equal(await page.evaluate(() => window.pictures), 0);
    await page.check("#looks-motion");
    await page.waitForFunction(() => window.pictures > 4);
    assert.ok(!still.equals(await picture()));
    assert.deepEqual(noise, []);
  });

  it("shows an endless world to the horizon, draws on far ground, and fetches only the tiles that change", async (test) => {
    const tab = await session(test, browser, PLAIN, ["world.toml"], process.env.SEAMKIT, SMALL);
    const { page, address, noise, picture, counts, settle } = tab;
    await page.locator("#hint").evaluate((hint) => (hint.style.opacity = "0"));
    const [first, [shown, , tiles]] = [await picture(), await counts()];
    assert.ok(shown > 200 && shown < 260 && tiles > 50, `${shown} chunks and ${tiles} tiles`);
    const hasGaps = (picture) => share(picture.subarray(picture.length / 4), isSky) > 0;
    assert.ok(!hasGaps(first));

    let fetched = 0;
    page.on("request", (request) => (fetched += Number(request.url().includes("/tile?"))));
    await page.keyboard.press("1");
    await page.mouse.move(500, 135);
    await settle();
    const [x, z] = (await page.innerText("#pointer"))
      .match(/x (\S+), z (\S+)/)
      .slice(1)
      .map(Number);
    assert.ok(Math.hypot(x, z) > 800, `${x}, ${z}`);
    await page.mouse.click(500, 135);
    await page.locator("#unsaved").waitFor();
    await settle();
    const [, atX, atZ] = (await (await fetch(`${address}world.toml`)).text()).match(/at = \[(\S+), (\S+)]/).map(Number);
    assert.ok(Math.hypot(atX - x, atZ - z) < 2);
    assert.ok(fetched > 0 && fetched < tiles / 3, `${fetched} of ${tiles} tiles`);

    await page.mouse.down({ button: "right" });
    await page.mouse.move(440, 135);
    await page.mouse.up({ button: "right" });
    await page.keyboard.press("Escape");
    await page.keyboard.press("Escape");
    await page.mouse.move(100, 20);
    const moved = await picture();
    assert.ok(changed(first, moved) > 0.05 && !hasGaps(moved));
    assert.ok((await counts())[0] < 260);
    assert.deepEqual(noise, []);
  });
});
