// Visitors in hard conditions: on a phone, offline, without a picture, with nothing stored, and during slow work.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { DESKTOP, firstVisit, isKept, launch, PHONE, serve, Tab } from "./browser.js";

/** The first three puzzles: the middle of each one's area, and an answer. */
const PUZZLES = [
  ["Who is left?", [2, 2], [[2, 2]]],
  ["Finish the corner", [1.5, 1.5], [[2, 2]]],
  ["Three in a row", [2, 1], [[2, 0], [2, 1], [2, 2]]],
];
const BLINKER = [[-1, 0], [0, 0], [1, 0]];
const GLIDER = [[0, -1], [1, 0], [-1, 1], [0, 1], [1, 1]];

let browser;

before(async () => (browser = await launch()));
after(() => browser.close());

/** Each test has a host of its own, which it may take away. */
async function visit(t, fragment, device, prepare) {
  const site = await serve();
  t.after(site.close);
  return [await firstVisit(t, browser, site.address + fragment, device, prepare), site];
}

async function untilKept(tab) {
  while (!(await tab.page.evaluate(isKept))) {
    await tab.page.waitForTimeout(500);
  }
}

/** From the welcome through three puzzles, and on to the fourth after a reload without a network. */
async function learn(tab, site, { press, draw }) {
  const card = (title) => tab.control("heading", title).waitFor();
  await press("Take the one-minute tour");
  await card("Draw a blinker");
  await draw(BLINKER, [0, 0]);
  await card("Now press Run");
  await press("Run");
  await card("It blinks");
  await press("Next");
  await card("Ask why");
  await press("Explain the cells");
  await card("Count the neighbours");
  await press("Next");
  await card("Draw a glider");
  await draw(GLIDER, [0, 0]);
  await card("Launch it with Run");
  await press("Run");
  await card("It flies");
  await press("Next");
  await card("Change the rule");
  await press("Survival 4");
  await press("Try the puzzles");
  for (const [title, middle, answer] of PUZZLES) {
    await card(title);
    await draw(answer, middle);
    await press("Check");
    await tab.says(/Solved!/);
    await press("Next puzzle");
  }
  await card("Mend the boat");
  await untilKept(tab);
  site.close();
  tab.page.on("dialog", (dialog) => dialog.accept());
  await tab.reload();
  await card("Mend the boat");
  await press("Hint");
  await tab.says(/Draw the marked cell, at 3, 2/);
  assert.match(await tab.settings(), /puzzles_solved = \["diagonal", "corner", "row"\]/);
}

test("on a slow phone the rules come at once, and a finger does the tour and three puzzles", async (t) => {
  const slowly = { offline: false, latency: 150, downloadThroughput: 1_200_000, uploadThroughput: 100_000 };
  const [tab, site] = await visit(t, "", PHONE, (tab) => tab.command("Network.emulateNetworkConditions", slowly));
  await tab.page.getByText("an empty cell with 3 neighbours").waitFor();
  assert.ok(await tab.page.evaluate(() => document.getAnimations().length > 0 && !document.getElementById("cover").hidden));
  assert.ok((await (await fetch(site.address)).text()).length < 30_000);
  await tab.shoot("loading");
  await tab.ready();
  const press = async (name) => {
    await tab.button(name).waitFor();
    await tab.frames(8);
    await tab.tap(...(await tab.middleOf(tab.button(name))));
  };
  const draw = async (cells, [middleX, middleY]) => {
    await tab.frames(8);
    const [x, y] = await tab.middleOf(tab.control("application", "Board"));
    const side = parseFloat(await tab.page.getByText(/^[\d.]+:1$/).textContent());
    await tab.shoot(`drawing-${cells.length}-${middleX}`);
    for (const cell of cells) {
      await tab.tap(x + side * (cell[0] - middleX), y + side * (cell[1] - middleY));
    }
  };
  await learn(tab, site, { press, draw });
});

test("the same can be done by roles and names alone", async (t) => {
  const [tab, site] = await visit(t, "", { ...PHONE, reducedMotion: "reduce" });
  await tab.ready();
  // A screen reader sends a click, and no pointer.
  const press = (name) => tab.button(name).dispatchEvent("click");
  const draw = async (cells) => {
    const cursor = tab.page.getByRole("paragraph").filter({ hasText: /^-?\d+, -?\d+: / });
    await tab.control("application", "Board").focus();
    for (const [x, y] of cells) {
      const [atX, atY] = (await cursor.textContent()).match(/-?\d+/g).map(Number);
      const steps = (count, forth, back) => Array(Math.abs(count)).fill(count > 0 ? forth : back);
      await tab.press(...steps(x - atX, "ArrowRight", "ArrowLeft"), ...steps(y - atY, "ArrowDown", "ArrowUp"), "Space");
      await tab.says(new RegExp(`${x}, ${y}: alive`));
    }
  };
  await learn(tab, site, { press, draw });

  await tab.button("Run menu").click();
  await tab.page.getByRole("menuitem", { name: "Go to generation" }).click();
  await tab.page.getByRole("dialog").getByRole("textbox").fill("7");
  await tab.frames();
  await tab.page.keyboard.press("Enter");
  await tab.control("status", "Generation").filter({ hasText: /^7$/ }).waitFor();
});

test("a new version comes whole at the next start, while a tab that is open keeps its own", async (t) => {
  const [old, site] = await visit(t, "#glider");
  await old.ready();
  await untilKept(old);
  site.version = "new-";
  const fresh = await Tab.open(old.page.context(), `${site.address}#block`);
  await fresh.ready();
  await fresh.click(200, 500);
  await untilKept(fresh);
  assert.deepEqual(fresh.requests.filter((url) => /app-\d/.test(url)), []);
  site.close();
  await old.page.bringToFront();
  await old.press("F6");
  await old.page.getByText("c/4").first().waitFor();
  await old.page.close();

  fresh.page.on("dialog", (dialog) => dialog.accept());
  await fresh.reload();
  await fresh.shows(/population 5/);
  await fresh.page.waitForTimeout(1500);
  assert.match(String(await fresh.page.evaluate(() => caches.keys())), /^[^,]*app-new-[^,]*$/);
});

test("with all storage blocked the page starts, and says what it cannot keep", async (t) => {
  const block = () => {
    const refused = {
      get() {
        throw new DOMException("Access is denied", "SecurityError");
      },
    };
    ["indexedDB", "caches", "localStorage", "sessionStorage"].forEach((name) => Object.defineProperty(window, name, refused));
    ["serviceWorker", "storage"].forEach((name) => Object.defineProperty(navigator, name, refused));
    navigator.locks.request = navigator.locks.query = async () => refused.get();
  };
  const [tab] = await visit(t, "#glider", DESKTOP, (tab) => tab.page.addInitScript(block));
  await tab.ready();
  await tab.says(/will not keep your work, settings or solved puzzles/);
  await tab.click(200, 400);
  await tab.shows(/population 6/);
});

test("a search that has no end leaves the page live, and Esc ends its worker", async (t) => {
  const [tab] = await visit(t, "#block");
  await tab.ready();
  await tab.press("Shift+Q");
  for (const [name, value] of [["Width", "30"], ["Height", "30"], ["Generations", "19"]]) {
    await tab.control("spinbutton", name).fill(value);
    await tab.frames();
    await tab.press("Enter");
  }
  const [worker] = await Promise.all([tab.page.waitForEvent("worker"), tab.button("Find").click()]);
  await tab.button("One generation on").click();
  await tab.shows(/Generation 1,/);
  await Promise.all([worker.waitForEvent("close"), tab.press("Escape")]);
  await tab.says(/Stopped/);
});

test("a soup search goes on without frames, and can be stopped and resumed", { timeout: 120_000 }, async (t) => {
  const [tab] = await visit(t, "#block");
  await tab.ready();
  await tab.press("F8");
  await tab.page.getByRole("spinbutton").first().fill("1000000000");
  await tab.frames();
  await tab.press("Enter");
  const [worker] = await Promise.all([tab.page.waitForEvent("worker"), tab.button("Search").click()]);
  await tab.page.getByText(/^[\d,]{5,} soups in B3\/S23/).waitFor();
  await tab.button("Stop").click();
  await tab.button("Resume").click();
  await tab.page.getByRole("button", { name: "Stop", disabled: false }).waitFor();
  // As in a hidden tab.
  await tab.page.evaluate(() => (window.requestAnimationFrame = () => 0));
  await tab.page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    return new Promise((resolve) => {
      let orders = 0;
      Worker.prototype.postMessage = function (order) {
        post.call(this, order);
        if (++orders > 2 * navigator.hardwareConcurrency) {
          resolve();
        }
      };
    });
  });
  assert.match(worker.url(), /working\.js$/);
});

test("an embedded puzzle can be solved", async (t) => {
  const [tab] = await visit(t, "#puzzle=corner&embed", { viewport: { width: 720, height: 420 } });
  await tab.ready();
  await tab.control("heading", "Finish the corner").waitFor();
  const [x, y] = await tab.middleOf(tab.control("application", "Board"));
  await tab.click(x + 15, y + 15);
  await tab.button("Check").click();
  await tab.says(/Solved!/);
  await tab.shoot("embedded-puzzle");
});
