import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, before, test } from "node:test";

import { DESKTOP, firstVisit, launch, PHONE, serve, Tab } from "./browser.js";

const GLIDER = "bo$2bo$3o!";
const SOUP = "oobbbbbo$bbbbobob$obboobbb$oboooooo$bboooobo$bobobbbo!";

let site;
let browser;

before(async () => {
  site = await serve();
  browser = await launch();
});

after(async () => {
  await browser.close();
  site.close();
});

function visit(t, address, device) {
  return firstVisit(t, browser, address, device);
}

async function visitLink(t, fragment, device) {
  const tab = await visit(t, `${site.address}#${fragment}`, device);
  await tab.ready();
  return tab;
}

function fileOf(name, text) {
  return { name, mimeType: "text/plain", buffer: Buffer.from(text) };
}

test("a newcomer is welcomed, draws a glider, runs it, and finds it again after a reload", async (t) => {
  const tab = await visit(t, site.address);
  await tab.ready();
  await tab.shows(/Generation [1-9]/);
  await tab.shoot("welcome");
  await tab.press("Escape", "Alt+n");
  await tab.shows(/Generation 0, population 0/);
  for (const [x, y] of [[1, 0], [2, 1], [0, 2], [1, 2], [2, 2]]) {
    await tab.click(500 + 16 * x, 300 + 16 * y);
  }
  assert.equal(await tab.cells(), GLIDER);
  await tab.press("Space", "Space", "Space", "Space");
  await tab.shows(/Generation 4, population 5/);
  assert.equal(await tab.cells(), GLIDER);
  await tab.press("Enter");
  await tab.shows(/Generation \d\d/);
  await tab.press("Enter", "Comma");
  const figures = await tab.figures();
  const cells = await tab.cells();
  await tab.shoot("drawn");

  await tab.reload();
  await tab.shows(/population 5/);
  assert.deepEqual(await tab.figures(), figures);
  assert.equal(await tab.cells(), cells);
  await tab.shoot("reloaded");
  assert.match(await tab.settings(), /side_panel = true/);
});

test("a glider that clears a block away is found and placed", async (t) => {
  const tab = await visitLink(t, "xs4_33");
  await tab.press("Control+a", "w");
  await tab.page.getByRole("button", { name: /nothing/i }).first().click();
  await tab.shows(/population 9/);
  await tab.shoot("placements");
  await tab.press("Enter");
  await tab.shows(/population 0/);
});

test("the mouse pans and zooms, and a link brings back the pattern, its rule and the view", async (t) => {
  const tab = await visitLink(t, "xq4_153&rule=B36/S23&x=0&y=0&zoom=20");
  await tab.shows(/population 5/);
  await tab.page.mouse.move(600, 300);
  await tab.page.mouse.down({ button: "right" });
  await tab.page.mouse.move(500, 360, { steps: 3 });
  await tab.page.mouse.up({ button: "right" });
  await tab.frames();
  assert.deepEqual(await tab.view(), { x: 5, y: -3, zoom: 20 });
  await tab.page.mouse.wheel(0, 100);
  await tab.frames(40);
  const view = await tab.view();
  assert.ok(view.zoom < 15, `the zoom is ${view.zoom}`);

  await tab.page.keyboard.down("Control");
  await tab.page.mouse.wheel(0, -10);
  await tab.page.keyboard.up("Control");
  await tab.frames();
  const pinched = await tab.view();
  assert.ok(Math.abs(pinched.zoom / view.zoom - 1.1) < 0.02, `a trackpad's pinch has zoomed to ${pinched.zoom}`);

  const cells = await tab.cells();
  const other = await visit(t, await tab.link());
  await tab.page.close();
  await other.ready();
  assert.deepEqual(await other.view(), pinched);
  assert.equal(await other.cells(), cells);
  assert.match(await other.copy("Control+c"), /rule = B36\/S23/);

  await other.page.goto(`${site.address}#pulsar`);
  await other.shows(/population 48/);
  await other.page.goto(`${site.address}#${encodeURIComponent("<img src=x onerror=alert(1)>")}`);
  await other.says(/<img src=x onerror=alert\(1\)>. is neither/);
  assert.equal(await other.page.locator("#notices *").count(), 0);
  await other.page.goto(`${site.address}#cells=${"A".repeat(600_000)}`);
  await other.says(/longer than the limit/);
  await other.shoot("broken-link");
  await other.shows(/population 48/);
});

test("files come by picker, drop and paste, and go as downloads", async (t) => {
  const tab = await visitLink(t, "block");
  await tab.pick(fileOf("r.rle", "x = 3, y = 3\nb2o$2o$bo!"));
  await tab.shows(/population 5/);
  await tab.press("Control+g");
  await tab.enter("1103");
  await tab.shows(/Generation 1,103, population 116/);

  await tab.press("Control+s");
  await tab.shoot("save");
  const [download] = await Promise.all([tab.page.waitForEvent("download"), tab.enter("ash.rle")]);
  assert.equal(download.suggestedFilename(), "ash.rle");
  assert.match(await readFile(await download.path(), "utf8"), /Gen=1103/);

  await tab.press("Control+e");
  await tab.press("Enter");
  const [picture] = await Promise.all([tab.page.waitForEvent("download"), tab.enter("ash.png")]);
  assert.equal((await readFile(await picture.path())).toString("latin1", 1, 4), "PNG");

  const dataTransfer = await tab.page.evaluateHandle(() => {
    const dropped = new DataTransfer();
    dropped.items.add(new File(["OOO"], "blinker.cells"));
    return dropped;
  });
  await tab.page.dispatchEvent("#board", "drop", { dataTransfer });
  await tab.shows(/population 3/);

  await tab.press("Alt+t");
  await tab.page.evaluate((text) => navigator.clipboard.writeText(text), GLIDER);
  await tab.press("Control+v");
  await tab.click(500, 300);
  await tab.shows(/population 5/);
  assert.equal(await tab.cells(), GLIDER);
});

test("every family of rules runs", async (t) => {
  const tab = await visitLink(t, "block");
  // The populations are those of `lifelike run --engine reference -g 40`.
  const families = [
    ["B3/S23", 19],
    ["B36/S23:T20,20", 52],
    ["B2-a/S12", 8],
    ["B013/S234", 2],
    ["345/2/4", 42],
    ["B2/S34H", 4],
    ["LifeHistory", 138],
    ["R2,C0,M1,S6..11,B6..8,NM", 729],
    ["B456/S34L", 4],
    ["M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", 23],
    ["QuadLife", 19],
  ];
  for (const [index, [rule, population]] of families.entries()) {
    await tab.pick(fileOf(`${index}.rle`, `x = 8, y = 6, rule = ${rule}\n${SOUP}`));
    await tab.shows(/Generation 0, population 23$/);
    await tab.press("Control+g");
    await tab.enter("40");
    await tab.shows(new RegExp(`Generation 40, population ${population}$`));
  }
});

test("a far generation is exact, and a long step leaves the view live until Esc ends it", async (t) => {
  const tab = await visitLink(t, "gosper-glider-gun");
  await tab.press("Control+g");
  await tab.enter("2^60");
  await tab.shows(/population 192,153,584,101,141,204/);

  await tab.pick(fileOf("chaos.rle", "x = 4, y = 3, rule = B2/S\nbo$o2bo$b2o!"));
  await tab.shows(/Generation 0, /);
  await tab.press("Control+g");
  await tab.enter("1e9");
  await tab.shows(/Generation [1-9]/);
  await tab.press("1");
  await tab.frames(30);
  await tab.shoot("long-step");
  await tab.press("Escape");
  const { generation } = await tab.figures();
  await tab.page.waitForTimeout(1000);
  assert.equal((await tab.figures()).generation, generation);
  assert.ok(generation < 1e9);
});

test("running out of memory is an error, and the work is kept", async (t) => {
  // A million blocks, too far apart to share a tile, under a rule that only the tiles can run.
  const spaced = [4, 5, 6, 7].map((level) => `${level} ${level - 3} 0 0 0`);
  const repeated = Array.from({ length: 10 }, (_, index) => `${index + 8}${` ${index + 5}`.repeat(4)}`);
  const tab = await visitLink(t, "block");
  await tab.pick(fileOf("vast.mc", ["[M2]", "#R B013/S012", "**$**$", ...spaced, ...repeated, ""].join("\n")));
  await tab.shows(/population 4,194,304/);
  await tab.press("Space");
  await tab.says(/does not fit in the memory/);
  await tab.shoot("out-of-memory");
  assert.deepEqual(await tab.figures(), { generation: 0, population: 4_194_304 });

  await tab.pick(fileOf("glider.rle", `x = 3, y = 3\n${GLIDER}`));
  await tab.shows(/population 5/);
  await tab.press("Space");
  await tab.shows(/Generation 1, population 5/);
});

test("on a phone one finger draws, and two pan and zoom", async (t) => {
  const tab = await visitLink(t, "block&x=0&y=0&zoom=20", PHONE);
  const touch = tab.touch.bind(tab);
  await touch("touchStart", [110, 200]);
  await touch("touchMove", [150, 200]);
  await touch("touchMove", [190, 200]);
  await touch("touchEnd");
  await tab.shows(/population 9$/);

  await touch("touchStart", [180, 500]);
  await touch("touchStart", [180, 500], [240, 500]);
  await touch("touchMove", [150, 400], [270, 400]);
  await touch("touchEnd");
  await tab.shoot("phone");
  const view = await tab.view();
  assert.equal(view.zoom, 40);
  assert.ok(view.y > 2, `the view is at ${view.y}`);
  assert.equal((await tab.figures()).population, 9);
  assert.deepEqual(await tab.page.locator("#board").boundingBox(), { x: 0, y: 0, ...PHONE.viewport });

  await tab.page.close();
  const newcomer = await visit(t, site.address, PHONE);
  await newcomer.ready();
  await newcomer.shoot("phone-welcome");
});

test("on a phone every tap on a button counts, and the first on a field opens the keyboard", async (t) => {
  const tab = await visitLink(t, "glider", { ...PHONE, userAgent: "Mozilla/5.0 (Linux; Android 14) Mobile" });
  for (const generation of [1, 2, 3]) {
    await tab.tap(...(await tab.middleOf(tab.button("One generation on"))));
    await tab.shows(new RegExp(`Generation ${generation},`));
  }
  await tab.press("Control+g");
  const field = tab.page.getByRole("dialog").getByRole("textbox");
  await tab.tap(...(await tab.middleOf(field)));
  // A phone opens its keyboard for a real field that a tap has focused.
  await tab.page.waitForTimeout(1500);
  assert.ok(await field.evaluate((field) => field === document.activeElement && field.localName === "input"));
  await field.fill("40");
  await tab.frames();
  await field.press("Enter");
  await tab.shows(/Generation 40,/);
});

test("a reload gives back the tabs, the edits of the run and what was saved, in place of the link", async (t) => {
  const tab = await visitLink(t, "glider");
  await tab.press("Space", "Space");
  await tab.page.evaluate(() => navigator.clipboard.writeText("2o$2o!"));
  await tab.press("Control+v");
  await tab.click(200, 500);
  await tab.press("Control+g");
  await tab.enter("10");
  await tab.shows(/Generation 10, population 9/);
  await tab.press("Control+s");
  await Promise.all([tab.page.waitForEvent("download"), tab.enter("mine.rle")]);
  await tab.press("Alt+t", "Alt+PageUp", "Control+k");
  await tab.shows(/Generation 10, population 9/);
  const view = await tab.view();

  await tab.reload();
  assert.equal(await tab.page.locator("#board").getAttribute("alt"), "mine.rle - Lifelike");
  assert.deepEqual(await tab.view(), view);
  await tab.press("b");
  await tab.shows(/Generation 9, population 9/);
  await tab.press("Alt+PageDown");
  await tab.shows(/population 0/);
});

test("two tabs of the browser keep each other's settings, and only files that opened are kept", async (t) => {
  const first = await visitLink(t, "glider");
  const second = await Tab.open(first.page.context(), `${site.address}#block`);
  await second.ready();
  await first.press("l");
  await first.pick([fileOf("good.rle", GLIDER), fileOf("bad.rle", "x = 1, y = 1\n?!")]);
  await first.says(/bad\.rle/);
  await first.press("Control+e", "Enter");
  await Promise.all([first.page.waitForEvent("download"), first.enter("picture.png")]);
  await second.press("Comma");
  assert.match(await second.settings(), /recent = \["good.rle"\][^]*side_panel = true[^]*grid_lines = false/);
  assert.deepEqual((await second.keptFiles()).filter((name) => !name.includes("/")), ["good.rle"]);
});

test("leaving asks first if there is work that the browser has not promised to keep", async (t) => {
  const tab = await visitLink(t, "glider");
  let questions = 0;
  tab.page.on("dialog", (dialog) => {
    questions += 1;
    return dialog.accept();
  });
  await tab.press("Space");
  await tab.reload();
  assert.equal(questions, 0);
  await tab.click(200, 500);
  await tab.reload();
  assert.equal(questions, 1);
  await tab.shows(/population 6/);
});

test("a clipboard that the browser keeps closed gives no older pattern", async (t) => {
  const tab = await visitLink(t, "glider");
  await tab.page.evaluate(async () => {
    await navigator.clipboard.writeText("3o!");
    navigator.clipboard.writeText = navigator.clipboard.readText = () => Promise.reject(new Error("refused"));
  });
  await tab.press("Control+Shift+o");
  await tab.says(/does not let the page read the clipboard/);
  await tab.press("Control+a", "Control+x");
  await tab.shows(/population 0/);
  await tab.press("Control+v");
  await tab.click(500, 300);
  await tab.shows(/population 5/);
});

test("text is pasted though a picture comes with it", async (t) => {
  const tab = await visitLink(t, "block");
  await tab.page.evaluate(async (text) => {
    const picture = await new Promise((resolve) => document.createElement("canvas").toBlob(resolve));
    const plain = new Blob([text], { type: "text/plain" });
    await navigator.clipboard.write([new ClipboardItem({ "image/png": picture, "text/plain": plain })]);
  }, GLIDER);
  await tab.press("Control+v");
  await tab.click(200, 500);
  await tab.shows(/population 9/);
});

test("full screen can be had again at once after the browser has ended it", async (t) => {
  const tab = await visitLink(t, "block");
  for (let round = 0; round < 2; round++) {
    await tab.press("F11");
    await tab.page.waitForFunction(() => document.fullscreenElement !== null);
    await tab.page.evaluate(() => document.exitFullscreen());
    await tab.frames(10);
  }
});

test("an embedded board runs within an article, lets it scroll until it is clicked, and keeps nothing", async (t) => {
  const tab = await visit(t, `${site.origin}/article`);
  await tab.page.waitForLoadState();
  tab.frame = tab.page.frames()[1];
  await tab.ready();
  await tab.shows(/Generation \d\d/);
  await tab.shoot("embedded");
  const scrolled = async () => {
    await tab.page.mouse.move(300, 200);
    await tab.page.mouse.wheel(0, 20);
    await tab.page.waitForTimeout(1500);
    return tab.page.evaluate(() => scrollY);
  };
  assert.equal(await scrolled(), 20);
  await tab.click(300, 200);
  assert.equal(await scrolled(), 20);
  assert.deepEqual(await tab.frame.evaluate(() => indexedDB.databases()), []);
});

test("without WebGL2 the page says so", async (t) => {
  const plain = await launch("--disable-webgl2");
  t.after(() => plain.close());
  const tab = await Tab.open(await plain.newContext(DESKTOP), site.address);
  await tab.until("#message", /needs WebGL2/);
  await tab.shoot("no-webgl2");
});
