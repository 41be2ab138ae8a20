// Serves the page as the plainest of hosts would, and drives it as a user does.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

const SITE = new URL("../../target/web/", import.meta.url);
export const SHOTS = new URL("../../target/web-shots/", import.meta.url);
const SUB_PATH = "/some/where/";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".svg": "image/svg+xml" };
/** In milliseconds. */
const REST = 1500;
const HOLD = 100;
export const PATIENCE = Number(process.env.PATIENCE ?? 60) * 1000;

/** Setting `version` on the result publishes the same page under another folder's name. */
export async function serve() {
  const site = { version: "" };
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://localhost").pathname;
    if (path === "/article") {
      const frame = `<iframe src="${SUB_PATH}#gosper-glider-gun&embed&run" width="560" height="360"></iframe>`;
      response.writeHead(200, { "Content-Type": "text/html" }).end(`<h1>An article</h1>${frame}<p style="height: 200vh">`);
      return;
    }
    const name = path.slice(SUB_PATH.length) || "index.html";
    const file = new URL(name.replace(`app-${site.version}`, "app-"), SITE);
    let body = path.startsWith(SUB_PATH) && (await readFile(file).catch(() => undefined));
    if (body && name.endsWith(".html")) {
      body = String(body).replaceAll("app-", `app-${site.version}`);
    }
    response.writeHead(body ? 200 : 404, { "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" });
    response.end(body || "");
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const origin = `http://127.0.0.1:${server.address().port}`;
  return Object.assign(site, { origin, address: origin + SUB_PATH, close: () => server.close().closeAllConnections() });
}

export function launch(...flags) {
  const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
  // Software rendering stands in where there is no GPU.
  return chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader", ...flags] });
}

export const DESKTOP = { viewport: { width: 1100, height: 700 }, colorScheme: "dark" };
export const PHONE = { viewport: { width: 390, height: 844 }, deviceScaleFactor: 2, isMobile: true, hasTouch: true };

/** A first visit. The test fails on any uncaught error, and on any request to another site. */
export async function firstVisit(t, browser, address, device = DESKTOP, prepare = () => {}) {
  const context = await browser.newContext({ ...device, permissions: ["clipboard-read", "clipboard-write"] });
  const tab = new Tab(await context.newPage());
  t.after(async () => {
    await context.close();
    assert.deepEqual(tab.errors, []);
    assert.deepEqual(tab.requests.filter((url) => new URL(url).origin !== new URL(address).origin), []);
  });
  await prepare(tab);
  await tab.page.goto(address, { waitUntil: "commit" });
  return tab;
}

/** One tab, and what it has reported. */
export class Tab {
  static async open(context, address) {
    const tab = new Tab(await context.newPage());
    await tab.page.goto(address);
    return tab;
  }

  constructor(page) {
    this.page = page;
    /** Where the app is: the page itself, or a frame within it. */
    this.frame = page;
    this.errors = [];
    this.requests = [];
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => this.errors.push(error.stack || error.message));
    // Playwright catches the picker only once it has been told to, which must not race with the key.
    page.on("filechooser", () => {});
    page.on("request", (request) => this.requests.push(request.url()));
  }

  async ready() {
    await this.frame.locator("#cover[hidden]").waitFor({ state: "attached" });
    await this.frame.locator("#board").focus();
    await this.frames(6);
  }

  /** A control, as a screen reader finds it. */
  control(role, name) {
    return this.frame.getByRole(role, { name, exact: true });
  }

  button(name) {
    return this.control("button", name);
  }

  async middleOf(control) {
    const { x, y, width, height } = await control.boundingBox();
    return [x + width / 2, y + height / 2];
  }

  async command(name, parameters) {
    this.session ??= await this.page.context().newCDPSession(this.page);
    await this.session.send(name, parameters);
  }

  frames(count = 4) {
    return this.frame.evaluate(async (count) => {
      for (let done = 0; done < count; done++) {
        await new Promise(requestAnimationFrame);
      }
    }, count);
  }

  /** Waits for a screen reader to be told something. */
  until(selector, pattern) {
    const watch = ([selector, pattern, patience]) =>
      new Promise((resolve, reject) => {
        const element = document.querySelector(selector);
        const text = () => element.getAttribute("aria-label") ?? element.textContent;
        const look = () => pattern.test(text()) && resolve();
        new MutationObserver(look).observe(element, { attributes: true, childList: true });
        setTimeout(() => reject(new Error(`"${text()}" never matched ${pattern}`)), patience);
        look();
      });
    return this.frame.evaluate(watch, [selector, pattern, PATIENCE]);
  }

  shows(pattern) {
    return this.until("#board", pattern);
  }

  says(pattern) {
    return this.until("#notices", pattern);
  }

  async figures() {
    const text = await this.frame.locator("#board").getAttribute("aria-label");
    const [generation, population] = text.match(/\d[\d,]*/g).map((number) => Number(number.replaceAll(",", "")));
    return { generation, population };
  }

  async press(...chords) {
    for (const chord of chords) {
      await this.page.keyboard.press(chord);
      await this.frames();
    }
  }

  /** Types over what a dialog's field holds, and presses Enter. */
  async enter(text) {
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.type(text);
    await this.frames();
    await this.page.keyboard.press("Enter");
  }

  /** As a hand does it: after a rest in which the app falls asleep, for a tenth of a second, and not quite still. */
  async click(x, y) {
    await this.page.mouse.move(x, y);
    await this.page.waitForTimeout(REST);
    await this.page.mouse.down();
    await this.page.waitForTimeout(HOLD);
    await this.page.mouse.move(x, y + 1);
    await this.page.mouse.up();
    await this.frames();
  }

  async touch(type, ...points) {
    await this.command("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y], id) => ({ x, y, id })) });
    await this.frames(2);
  }

  async tap(x, y) {
    await this.page.waitForTimeout(REST);
    await this.touch("touchStart", [x, y]);
    await this.page.waitForTimeout(HOLD);
    await this.touch("touchMove", [x + 2, y + 2]);
    await this.touch("touchEnd");
  }

  async reload() {
    await this.page.waitForTimeout(REST);
    await this.page.reload();
    await this.ready();
  }

  /** The names of the files that the browser keeps. */
  keptFiles() {
    return this.page.evaluate(async () => {
      const resultOf = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
      const database = await resultOf(indexedDB.open("lifelike"));
      return resultOf(database.transaction("files").objectStore("files").getAllKeys());
    });
  }

  settings() {
    return this.page.evaluate(async () => {
      const files = await import(new URL("files.js", document.querySelector("script").src));
      return new TextDecoder().decode(files.read("settings/settings.toml"));
    });
  }

  async pick(files) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), this.press("Control+o")]);
    await chooser.setFiles(files);
  }

  /** What a chord puts on the clipboard. */
  async copy(chord) {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.press(chord);
    for (const deadline = Date.now() + PATIENCE; Date.now() < deadline; await this.frames()) {
      const text = await this.page.evaluate(() => navigator.clipboard.readText());
      if (text) {
        return text;
      }
    }
    throw new Error(`${chord} copied nothing`);
  }

  /** The body of the pattern's RLE. */
  async cells() {
    const lines = (await this.copy("Control+Shift+c")).split("\n");
    return lines.filter((line) => !/^[#x]/.test(line)).join("");
  }

  async link() {
    return await this.copy("Control+Shift+l");
  }

  async view() {
    const fields = new URLSearchParams(new URL(await this.link()).hash.slice(1));
    return { x: Number(fields.get("x")), y: Number(fields.get("y")), zoom: Number(fields.get("zoom")) };
  }

  async shoot(name) {
    await this.frames();
    await this.page.screenshot({ path: fileURLToPath(new URL(`${name}.png`, SHOTS)) });
  }
}

/** Runs in the page, and says whether its version is whole in the cache. */
export const isKept = () => caches.match(new URL("index.html", document.querySelector("script").src).href).then(Boolean);
