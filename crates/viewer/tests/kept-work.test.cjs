// The viewer keeps its user's work, in a real browser. `.ci/browser` runs this.

const assert = require("node:assert/strict");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const path = require("node:path");
const { after, before, describe, it } = require("node:test");
const { launch, open, rewrite, session, view } = require("./harness.cjs");

const WORLD = `# A comment that must be kept.
seed   = 7 # lucky
pitch = 4
elevation = "map"

[[block]]
kit = 'forest'
at = [0, 0]
knobs = { autumn = 0.25, clearing = 10 } # on one line
`;
const RED = WORLD.replace("0.25", "1");

describe("the viewer's kept work", () => {
  let browser;
  before(async () => (browser = await launch()));
  after(() => browser?.close());

  /** The address of a server of blank pages, for the length of one test. */
  const site = async (test, port) => {
    const server = http.createServer((_, response) => response.setHeader("content-type", "text/html").end());
    await once(server.listen(port, "127.0.0.1"), "listening");
    test.after(() => server.close().closeAllConnections());
    return `http://127.0.0.1:${server.address().port}/`;
  };

  /** A session in which the forest has been made red. */
  const changed = async (test, text = WORLD) => {
    const tab = await session(test, browser, text);
    assert.ok((await tab.page.isHidden("#unsaved")) && (await tab.page.isDisabled("#save")));
    await tab.page.fill("#knobs-autumn", "1");
    await tab.page.locator("#unsaved").waitFor();
    const save = async () => {
      await tab.page.click("#save");
      await tab.page.locator("#unsaved").waitFor({ state: "hidden" });
      return fs.readFileSync(tab.file, "utf8");
    };
    return { ...tab, save };
  };

  it("marks unsaved changes, and saves them with the file's comments and line ends, in UTF-8", async (test) => {
    const windows = (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
    const { page, file, cwd, noise } = await changed(test, windows(WORLD));
    assert.match(await page.title(), /^● world\.toml/);
    assert.deepEqual(fs.readFileSync(file), windows(WORLD));
    // What is still being typed is saved too.
    await page.fill("#settings-seed", "8");
    await page.keyboard.press("Control+s");
    await page.locator("#unsaved").waitFor({ state: "hidden" });
    assert.deepEqual(fs.readFileSync(file), Buffer.from(RED.replace("7", "8").replaceAll("\n", "\r\n")));
    assert.deepEqual([await page.title(), fs.readdirSync(cwd), noise], ["world.toml - seamkit", ["world.toml"], []]);
  });

  it("undoes and redoes a change, a whole drag, a revert, and what has been saved", async (test) => {
    const { page, holds, settle, save } = await changed(test);
    await page.hover("#settings-relief");
    const { x, y, width, height } = await page.locator("#settings-relief").boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    for (const share of [0.7, 1]) await page.mouse.move(x + share * width, y + height / 2).then(settle);
    await page.mouse.up();
    await holds("#settings-relief", "4");
    await page.keyboard.press("Control+z");
    await holds("#settings-relief", "1");
    await page.click("#undo");
    await holds("#knobs-autumn", "0.25");
    assert.ok((await page.isHidden("#unsaved")) && (await page.isDisabled("#undo")));
    await page.click("#redo");
    await page.keyboard.press("Control+Shift+z");
    await holds("#settings-relief", "4");
    await page.click("#revert");
    await holds("#knobs-autumn", "0.25");
    await page.click("#undo");
    await holds("#knobs-autumn", "1");
    assert.equal(await save(), RED.replace('"map"', '"map"\nrelief = 4'));
    await page.click("#undo");
    await holds("#settings-relief", "1");
    assert.equal(await save(), RED);
  });

  it("outlasts a touch, merges an edit of the same line, and undoes only its own change", async (test) => {
    const { page, file, holds, says, save } = await changed(test);
    fs.utimesSync(file, new Date(), new Date(Date.now() + 5000));
    for (let polls = 0; polls < 2; polls += 1) await page.waitForResponse(/state/);
    assert.equal(await page.inputValue("#knobs-autumn"), "1");
    const edit = (text) => `${text.replace("clearing = 10", "clearing = 20")}# The editor's.\n`;
    rewrite(file, edit(WORLD));
    await holds("#knobs-clearing", "20");
    await says("#notice", "merged");
    assert.equal(await save(), edit(RED));
    await page.click("#undo");
    await holds("#knobs-autumn", "0.25");
    assert.equal(await save(), edit(WORLD));
  });

  it("asks about a true conflict, and keeps all the rest of both either way", async (test) => {
    const { page, file, holds, says, save, restart } = await changed(test);
    await page.fill("#settings-rivers", "2");
    await holds("#settings-rivers", "2");
    const edited = WORLD.replace("7", "9").replace("0.25", "0.5");
    rewrite(file, edited);
    await says("#question", "autumn");
    assert.deepEqual(await page.locator("#conflicts tr > *").allInnerTexts(), ["block 1 (forest), autumn", "1", "0.5"]);
    assert.ok((await page.isDisabled("#save")) && (await page.isDisabled("#knobs-autumn")));
    await restart();
    await page.click("#keep-file");
    await holds("#knobs-autumn", "0.5");
    await page.click("#undo");
    await holds("#knobs-autumn", "1");

    rewrite(file, edited.replace("0.5", "0.75"));
    await says("#question", "0.75");
    await page.click("#keep-page");
    assert.equal(await save(), RED.replace("7", "9").replace('"map"', '"map"\nrivers = 2'));
  });

  it("outlasts a file that is missing or broken while an editor saves", async (test) => {
    const { page, file, holds, says, save } = await changed(test);
    fs.rmSync(file);
    await says("#error", "no such file");
    rewrite(file, "seed = ");
    await says("#error", "not valid TOML");
    await page.click("#save");
    await says("#error", "Not saved");
    assert.equal(fs.readFileSync(file, "utf8"), "seed = ");
    rewrite(file, WORLD.replace("7", "9"));
    await holds("#settings-seed", "9");
    assert.equal(await save(), RED.replace("7", "9"));
  });

  it("notices a new process, and has its work, its undo and its camera", async (test) => {
    const { page, file, cwd, holds, says, settle, zoom, stop, restart } = await changed(test);
    await zoom(-300);
    await page.check("#looks-chunk_lines");
    await settle();
    const eye = await page.innerText("#eye");
    await stop();
    await says("#error", "has stopped");
    assert.ok(await page.isDisabled("#knobs-autumn"));
    rewrite(file, WORLD.replace("clearing = 10", "clearing = 20"));
    await restart();
    await says("#notice", "are back");
    assert.deepEqual([await page.inputValue("#knobs-autumn"), await page.inputValue("#knobs-clearing")], ["1", "20"]);
    assert.deepEqual([await page.innerText("#eye"), await page.isChecked("#looks-chunk_lines")], [eye, true]);
    assert.ok((await page.isHidden("#error")) && (await page.isVisible("#unsaved")));
    assert.deepEqual(fs.readdirSync(cwd), ["world.toml"]);
    await page.click("#undo");
    await holds("#knobs-autumn", "0.25");
    await restart();
    assert.ok((await page.isHidden("#unsaved")) && (await page.isHidden("#notice")));
  });

  it("has its work after a restart on another port", async (test) => {
    const { cwd, address, says, stop } = await changed(test);
    await stop();
    await says("#error", /has stopped.*unsaved changes return/);
    // While the old port is taken, the system must hand out another.
    const squatter = await site(test, new URL(address).port);
    const server = await view(process.env.SEAMKIT, ["./world.toml"], { cwd });
    test.after(server.stop);
    assert.notEqual(server.address, squatter);
    const { page, holds } = await open(browser, server.address, { width: 500, height: 400 });
    test.after(() => page.close());
    await holds("#knobs-autumn", "1");
    assert.ok(await page.isVisible("#unsaved"));
  });

  it("lets no page of another origin save or revert", async (test) => {
    const { file, address, save } = await changed(test);
    const stranger = await browser.newPage();
    test.after(() => stranger.close());
    const elsewhere = await site(test, "0");
    for (const route of ["save", "revert"]) {
      await stranger.goto(elsewhere);
      const post = (target) => fetch(target, { method: "POST", mode: "no-cors" }).then(Boolean, Boolean);
      await stranger.evaluate(post, address + route);
      await stranger.setContent(`<form method="post" action="${address}${route}"><button>Go</button></form>`);
      const [answer] = await Promise.all([stranger.waitForResponse(address + route), stranger.click("button")]);
      assert.equal(answer.status(), 403);
      await stranger.waitForURL(address + route);
    }
    assert.equal(fs.readFileSync(file, "utf8"), WORLD);
    assert.equal(await save(), RED);
  });

  it("keeps the work of two worlds on one port apart", async (test) => {
    const { page, cwd, says, restart } = await changed(test);
    fs.writeFileSync(path.join(cwd, "other.toml"), WORLD);
    await restart(["other.toml"]);
    await says("#notice", /shows other\.toml now.*changes to world\.toml return/);
    assert.equal(await page.inputValue("#knobs-autumn"), "0.25");
    await restart();
    assert.equal(await page.inputValue("#knobs-autumn"), "1");
  });

  it("shows two tabs the same work", async (test) => {
    const first = await changed(test);
    const second = await open(browser, first.address, { width: 500, height: 400 });
    test.after(() => second.page.close());
    await second.holds("#knobs-autumn", "1");
    await second.page.fill("#knobs-clearing", "20");
    await first.holds("#knobs-clearing", "20");
    assert.equal(await first.save(), RED.replace("10", "20"));
    await second.page.locator("#unsaved").waitFor({ state: "hidden" });
  });

  it("keeps a lone kit's work, and saves it as a new file that replaces none", async (test) => {
    const args = ["forest", "--size", "1", "--pitch", "4"];
    const { page, cwd, holds, says, restart } = await session(test, browser, "", args);
    const read = (name) => fs.readFileSync(path.join(cwd, name), "utf8");
    fs.writeFileSync(path.join(cwd, "forest.toml"), "someone's");
    await page.fill("#knobs-autumn", "1");
    await holds("#knobs-autumn", "1");
    await restart();
    await page.click("text=Save as forest-2.toml");
    await says("h1", "forest-2.toml");
    assert.equal(read("forest.toml"), "someone's");
    assert.match(read("forest-2.toml"), /autumn = 1/);
    await page.fill("#knobs-autumn", "0.5");
    await holds("#knobs-autumn", "0.5");
    for (const again of [args, ["forest-2.toml"]]) {
      await restart(again);
      assert.deepEqual([await page.innerText("h1"), await page.inputValue("#knobs-autumn")], ["forest-2.toml", "0.5"]);
    }
    await page.click("#save");
    await page.locator("#unsaved").waitFor({ state: "hidden" });
    await restart(args);
    await page.click("text=Save as forest-3.toml");
    await says("h1", "forest-3.toml");
    await restart(args);
    await says("#notice", /shows forest now.*saved in forest-3\.toml/);
  });
});
