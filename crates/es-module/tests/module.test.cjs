// The ES module in Node, in a browser and in a worker. `.ci/module` runs this.

const assert = require("node:assert/strict");
const { createHash } = require("node:crypto");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const os = require("node:os");
const path = require("node:path");
const { before, describe, it } = require("node:test");
const { pathToFileURL } = require("node:url");
const { gzipSync } = require("node:zlib");
const { validateBytes } = require("gltf-validator");
const { PNG } = require("pngjs");
const { launch, share, changed } = require("../../viewer/tests/harness.cjs");

/** The three.js example with its packages installed, of which `seamkit` has a user's own kit too, `fresh-kit`. */
const { EXAMPLE = "" } = process.env;
/** A file that `.ci/kit-files` has packed: a bundled kit, or `unruly`. */
const kitFile = (name) => fs.readFileSync(path.join(process.env.KITS, `${name}.kit`));
const WORLD = "pitch = 2\nblock = [{ kit = 'forest', at = [-1, 0] }, { kit = 'desert', at = [0, 0], pitch = 1 }]";

const load = async () => (await import(`${pathToFileURL(require.resolve("seamkit", { paths: [EXAMPLE] }))}`)).load();
const STAMPED = `${WORLD}\n[[edit]]\nkind = 'stamp'\nfile = 'a.r8'\nat = [0, 32]\nsize = [20, 20]\nheight = 7`;
const WHITE = new Uint8Array(64).fill(255);

/** As `digests` in digests/src/main.rs. */
function digests(chunks, materials) {
  const digest = (arrays) => {
    const bytes = Buffer.concat(
      chunks.flatMap(arrays).map((it) => new Uint8Array(it.buffer, it.byteOffset, it.byteLength)),
    );
    return `${bytes.length} ${createHash("sha256").update(bytes).digest("hex").slice(0, 16)}`;
  };
  const geometry = (mesh) => (mesh ? [mesh.positions, mesh.indices] : []);
  return {
    base: digest(({ samples }) => [samples.base]),
    heights: digest(({ samples }) => [samples.heights]),
    normals: digest(({ ground }) => [ground.normals]),
    colours: digest(({ ground }) => [ground.colours]),
    surfaces: digest(({ samples }) => [samples.surfaces]),
    "ground mesh": digest(({ ground }) => geometry(ground)),
    "water levels": digest(({ samples }) => [samples.water]),
    "water mesh": digest(({ water }) => geometry(water)),
    scatter: digest(({ scatter }) =>
      scatter.flatMap((it) => [it.ids, it.positions, it.rotations, it.scales, it.tints]),
    ),
    ...(materials && {
      materials: digest(({ samples }) =>
        samples.materials.filter(({ name }) => materials.includes(name)).map(({ weights }) => weights),
      ),
    }),
  };
}

describe("the module in Node", () => {
  let seamkit;
  before(async () => (seamkit = await load()));

  it("has the pinned bits", () => {
    const pinned = require("../../../digests/pinned.json");
    assert.ok(pinned.length > 2 * seamkit.kits.length);
    const read = (file) => fs.readFileSync(path.join(__dirname, "../../../digests/worlds", file));
    const names = ["hill.r16", "coast.asc", "painted.png", "ridges.kit", "version-1.kit", "stone.glb", "level.png"];
    const files = Object.fromEntries(names.map((name) => [name, read(name)]));
    for (const { name, world: lines, file, materials, digests: expected } of pinned) {
      const world = seamkit.world(file ? `${read(file)}` : lines.join("\n"), { files });
      const chunks = world.chunks().map(([x, z]) => world.chunk(x, z));
      assert.deepEqual(digests(chunks, materials), expected, name);
    }
  });

  it("has the pinned bits from kit files too", () => {
    const names = seamkit.kits.map(({ name }) => name).filter((name) => name !== "fresh-kit");
    const pinned = require("../../../digests/pinned.json");
    for (const name of names) {
      const own = pinned.filter((it) => it.name.startsWith(`${name}, `));
      for (const { world: lines, materials, digests: expected } of own) {
        const text = `kits.mine.file = "a.kit"\n${lines.join("\n").replaceAll(new RegExp(`['"]${name}['"]`, "g"), "'mine'")}`;
        const world = seamkit.world(text, { files: { "a.kit": kitFile(name) } });
        const chunks = world.chunks().map(([x, z]) => world.chunk(x, z));
        assert.deepEqual([chunks[0].kit, digests(chunks, materials)], ["mine", expected], name);
      }
    }
    const { sha256, ...description } = seamkit.kitFile(kitFile("reef"));
    assert.equal(sha256, createHash("sha256").update(kitFile("reef")).digest("hex"));
    assert.deepEqual(
      description,
      seamkit.kits.find(({ name }) => name === "reef"),
    );
  });

  it("stops a kit file that misbehaves, and goes on", () => {
    const block = (does) => seamkit.block(kitFile("unruly"), { at: [0, 0], pitch: 4, knobs: { does } });
    const sound = block("nothing");
    for (const [does, words] of [
      ["loop", /did not return within 5 s near \(32, 32\)/],
      ["recurse", /overflowed its stack/],
      ["hoard", /ran out of memory/],
      ["panic", /on purpose/],
      ["divide", /gave inf/],
    ]) {
      const isFault = ({ message }) => message.includes("kit `unruly`: feature `hills`") && words.test(message);
      assert.throws(() => block(does), isFault, does);
    }
    assert.deepEqual(block("nothing"), sound);
    assert.throws(() => seamkit.kitFile(kitFile("unruly").subarray(0, 999)), /damaged/);
    assert.throws(() => seamkit.kitFile("reef"), /must be a Uint8Array/);
    const text = `kits.reef = { file = "a.kit", version = 99 }\n${WORLD}`;
    assert.throws(() => seamkit.world(text, { files: { "a.kit": kitFile("reef") } }), /holds it to 99/);
  });

  it("lists kits and knobs, and turns them", () => {
    const knob = seamkit.kits.find(({ name }) => name === "forest").knobs.find(({ name }) => name === "hillock_height");
    const ground = (options) => seamkit.block("forest", { pitch: 4, ...options })[0].ground.positions;
    assert.deepEqual(ground({ knobs: { hillock_height: knob.default }, seed: 1n }), ground({}));
    assert.notDeepEqual(ground({ knobs: { hillock_height: knob.max } }), ground({}));
    assert.equal(seamkit.block("reef", { size: 2, seed: 2n ** 64n - 1n, at: [-156250, 5] }).length, 4);
  });

  it("gives bridges, the atlas and a place to spawn", () => {
    const world = seamkit.world(fs.readFileSync(path.join(__dirname, "../../build/tests/suite/bridged.toml"), "utf8"));
    const { crossings, rivers } = world.atlas();
    const [x, y, z] = crossings[0].deck[crossings[0].deck.length >> 1];
    const [below, hit] = [world.query(x, z), world.castRay([x, 500, z], [0, -1, 0])];
    assert.ok(Math.abs(below.deck - y) < 0.01 && below.height < y && hit.bridge && Math.abs(hit.point[1] - y) < 0.01);
    assert.ok(world.chunk(Math.floor(x / 64), Math.floor(z / 64)).bridges.indices.length > 0);
    assert.ok(rivers.length > 0 && rivers.every((river) => river.speeds.length === river.points.length));
    const place = world.spawnPoint(x, z, { radius: 2 });
    const { height, water, deck } = world.query(place[0], place[2]);
    assert.deepEqual([height, water, deck], [place[1], null, null]);
    assert.deepEqual(world.atlas({ at: [1, 1], size: [1, 2] }).to, [128, 192]);
    assert.throws(() => world.spawnPoint(x, z, { radius: 33 }), /radius.*0 to 32/);
    assert.throws(() => seamkit.world("auto = { size = 'endless', kits = ['reef'] }").atlas(), /choose a part/);
  });

  it("answers queries and rays on the triangles that it gives", () => {
    const world = seamkit.world(WORLD);
    const { samples, kit } = world.chunk(-1, 0);
    const height = samples.heights[5 * samples.side + 3];
    assert.deepEqual([world.query(-58, 10).height, world.query(-58, 10).kit], [height, kit]);
    assert.ok(Math.abs(world.castRay([-58, 5000, 10], [0, -1, 0]).point[1] - height) < 0.001);
    assert.deepEqual([world.query(500, 0), world.has(0, 0), world.has(0, 1)], [null, true, false]);
    assert.ok(world.chunk(0, 0, { lod: 2 }).ground.indices.length < world.chunk(0, 0).ground.indices.length / 4);
    assert.ok(world.levels(0, 0)[2].distance > world.levels(0, 0)[1].distance);
  });

  it("takes the images that a world names, and keeps a world usable among many", () => {
    const image = new PNG({ width: 8, height: 8 });
    image.data.fill(255);
    const text = `${WORLD}\n[[edit]]\nkind = 'stamp'\nfile = 'a.png'\nat = [0, 32]\nsize = [20, 20]\nheight = 7`;
    const stamped = seamkit.world(text, { files: { other: new ArrayBuffer(3), "a.png": PNG.sync.write(image) } });
    const plain = Array.from({ length: 9 }, () => seamkit.world(WORLD));
    assert.equal(stamped.query(0, 32).height - plain[0].query(0, 32).height, 7);
    assert.throws(() => seamkit.world(text), /a\.png.*`files`/);
  });

  it("writes GLBs that Khronos accepts", async () => {
    for (const glb of [seamkit.world(WORLD).glb(), seamkit.blockGlb("cove", { pitch: 2, shading: "flat" })]) {
      const { issues, info } = await validateBytes(glb);
      assert.deepEqual([issues.numErrors, issues.numWarnings, info.totalTriangleCount > 2000], [0, 0, true]);
    }
  });

  it("throws an ordinary error for bad input, and goes on", () => {
    const world = seamkit.world(WORLD);
    const endless = seamkit.world("auto = { size = 'endless', kits = ['forest'] }");
    const height = world.query(1, 1).height;
    for (const [call, words] of [
      [() => seamkit.block("forrest"), /did you mean `forest`/],
      [() => seamkit.block(), /`kit` is missing/],
      [() => seamkit.block("forest", null), /must be an object/],
      [() => seamkit.block("forest", { sead: 1 }), /unknown option `sead`/],
      [() => seamkit.block("forest", { seed: -1 }), /`seed` is -1/],
      [() => seamkit.block("forest", { seed: 2 ** 60 }), /a bigint/],
      [() => seamkit.block("forest", { size: 4, pitch: 0.5 }), /finest pitch that fits is 2/],
      [() => seamkit.block("forest", { at: [0.5, 1e9] }), /`at`/],
      [() => seamkit.block("forest", { seaLevel: NaN }), /`seaLevel` is "NaN"/],
      [() => seamkit.block("forest", { knobs: { autumn: 9 } }), /`autumn`.*from 0 to 1/],
      [() => seamkit.block("forest", { knobs: { autumn: [] } }), /`autumn`/],
      [() => seamkit.block("\ud800"), /cannot be read/],
      [() => seamkit.block("forest", JSON.parse(`${"[".repeat(200)}${"]".repeat(200)}`)), /nested too deeply/],
      [() => seamkit.block("forest", { "höhe😀": true }), /unknown option `höhe😀`/],
      [() => seamkit.world("seed = 1\npich = 2", { name: "mine.toml" }), /mine\.toml:2:1/],
      [() => seamkit.world(7), /`text` is 7/],
      [() => world.chunk(9, 9), /not in the world/],
      [() => world.chunk(0, 0, { lod: 3 }), /0, 1 or 2/],
      [() => world.query(Infinity, 0), /`x`/],
      [() => world.castRay([0, 0], [0, -1, 0]), /`origin`/],
      [() => world.glb({ chunks: [] }), /`chunks`/],
      [() => endless.chunks(), /too many/],
      [() => endless.glb(), /too many/],
    ]) {
      assert.throws(call, (error) => error.constructor === Error && words.test(error.message), `${call}`);
      assert.equal(world.query(1, 1).height, height);
    }
  });

  it("holds a user's own kit, and outlives its panic", () => {
    const world = seamkit.world(WORLD.replace("desert", "fresh-kit"));
    const { height, kit } = world.query(30, 30);
    assert.equal(kit, "fresh-kit");
    assert.throws(() => seamkit.block("fresh-kit", { knobs: { clearing: 13 } }), /an unlucky clearing/);
    assert.equal(world.query(30, 30).height, height);
  });
});

it("finds its WebAssembly under Vite's dev server, and names the mend where a page comes in its place", async (test) => {
  const script = require.resolve("seamkit", { paths: [EXAMPLE] });
  const { name } = require(path.join(script, "../package.json"));
  const server = http.createServer(({ url }, response) => {
    const found = url === `/node_modules/${name}/seamkit.wasm`;
    response.end(found ? fs.readFileSync(path.join(script, "../seamkit.wasm")) : "\n<!doctype html>");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  test.after(() => server.close());
  const [{ load }, site] = [await import(`${pathToFileURL(script)}`), `http://127.0.0.1:${server.address().port}`];
  assert.ok((await load(`${site}/node_modules/.vite/deps/seamkit.wasm`)).kits.length > 0);
  await assert.rejects(load(`${site}/assets/seamkit.wasm`), /gave a web page.*pass the place of seamkit\.wasm/);
  await assert.rejects(load(script), /index\.js is not WebAssembly/);
});

it("shows no folder of the machine that built it", () => {
  const folder = path.dirname(require.resolve("seamkit", { paths: [EXAMPLE] }));
  for (const file of ["seamkit.wasm", "decoders.wasm"]) {
    const text = fs.readFileSync(path.join(folder, file), "latin1");
    assert.match(text, /src\/[a-z_/]+\.rs/, "a panic still names its file");
    for (const own of [`${os.homedir()}/`, path.resolve(__dirname, "../../.."), path.dirname(EXAMPLE), "registry/src"]) {
      assert.ok(!text.includes(own), `${file} holds ${own}`);
    }
  }
});

it("is under 500 KB gzipped, and reads the decoders only for an image, a kit file or contract 2", async (test) => {
  const [folder, copy] = [path.dirname(require.resolve("seamkit", { paths: [EXAMPLE] })), path.join(EXAMPLE, "bare")];
  const size = gzipSync(fs.readFileSync(path.join(folder, "seamkit.wasm")), { level: 9 }).length;
  test.diagnostic(`gzipped by Node.js, seamkit.wasm has ${size} bytes`);
  assert.ok(size < 500_000, `it has ${size} bytes; mark more code in crates/cli/src/module/marks.rs`);
  fs.cpSync(folder, copy, { recursive: true, filter: (file) => !file.endsWith("decoders.wasm") });
  test.after(() => fs.rmSync(copy, { recursive: true }));
  const seamkit = await (await import(`${pathToFileURL(path.join(copy, "index.js"))}`)).load();
  const plain = seamkit.world(WORLD, { files: { unused: new ArrayBuffer(3) } });
  const height = plain.query(0, 32).height;
  const stamped = (bytes) => seamkit.world(STAMPED, { files: { "a.r8": bytes } });
  assert.throws(() => stamped(WHITE), /decoders cannot be read; await loadDecoders\(\)/);
  assert.ok(plain.glb().length > 10_000);
  const read = (file) => `${fs.readFileSync(path.join(__dirname, "../../../digests/worlds", file))}`;
  for (const { world: lines, file } of require("../../../digests/pinned.json")) {
    const text = file ? read(file) : lines.join("\n");
    if (/\bfile *=|^contract *= *2/m.test(text)) continue;
    const world = seamkit.world(text);
    world.chunk(...world.chunks()[0]);
  }
  for (const kit of seamkit.kits.filter((kit) => kit.contract === 1)) seamkit.block(kit.name, { pitch: 4 });
  const decoders = fs.readFileSync(path.join(folder, "decoders.wasm"), "latin1");
  await seamkit.loadDecoders(Buffer.from(decoders.replace(/deferred -?\d/, (name) => `${name.slice(0, -1)}x`), "latin1"));
  assert.throws(() => stamped(WHITE), /not from the same build/);
  await seamkit.loadDecoders(path.join(folder, "decoders.wasm"));
  assert.deepEqual([stamped(WHITE).query(0, 32).height, plain.query(0, 32).height], [height + 7, height]);
  assert.throws(() => stamped(WHITE.slice(1)), /a\.r8.*not a whole square[^]*pixels = /);
});

it("runs the three.js example in a browser, and the module in a worker", async (test) => {
  const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
  const server = http.createServer(({ url }, response) => {
    const file = path.join(EXAMPLE, path.normalize(url));
    if (!fs.existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": TYPES[path.extname(file)] }).end(fs.readFileSync(file));
  });
  const [browser] = await Promise.all([launch(), once(server.listen(0, "127.0.0.1"), "listening")]);
  test.after(() => browser.close().then(() => server.close()));
  const page = await browser.newPage({ viewport: { width: 640, height: 400 } });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await page.goto(`http://127.0.0.1:${server.address().port}/index.html`);
  await page.locator("canvas").waitFor();

  const picture = async () => PNG.sync.read(await page.screenshot()).data;
  const first = await picture();
  assert.ok(share(first, ([r, , b]) => r > b + 40) > 0.2);
  await page.fill("input", "0");
  assert.ok(changed(first, await picture()) > 0.01);

  const height = await page.evaluate((text) => {
    const source = `import { load } from "${location.origin}/node_modules/seamkit/index.js";
      const files = { "a.r8": new Uint8Array(64).fill(255) };
      postMessage((await load()).world(${JSON.stringify(text)}, { files }).query(3.3, 34.4).height);`;
    const worker = new Worker(URL.createObjectURL(new Blob([source], { type: "text/javascript" })), { type: "module" });
    return new Promise((resolve, reject) =>
      Object.assign(worker, { onmessage: ({ data }) => resolve(data), onerror: reject }),
    );
  }, STAMPED);
  const onPage = await page.evaluate(async (text) => {
    const { load } = await import(`${location.origin}/node_modules/seamkit/index.js`);
    return (await load()).world(text, { files: { "a.r8": new Uint8Array(64).fill(255) } }).query(3.3, 34.4).height;
  }, STAMPED);
  const inNode = (await load()).world(STAMPED, { files: { "a.r8": WHITE } }).query(3.3, 34.4).height;
  assert.deepEqual([height, onPage], [inNode, inNode]);
  const packed = await page.evaluate(
    async ([text, bytes]) => {
      const { load } = await import(`${location.origin}/node_modules/seamkit/index.js`);
      return (await load()).world(text, { files: { "a.kit": new Uint8Array(bytes) } }).query(-30, 30).height;
    },
    [`kits.mine.file = "a.kit"\n${WORLD.replace("forest", "mine")}`, [...kitFile("forest")]],
  );
  assert.equal(packed, (await load()).world(WORLD).query(-30, 30).height);
  assert.deepEqual(errors, []);
});
