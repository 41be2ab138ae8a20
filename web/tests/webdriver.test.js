// What has to work in every browser, driven by WebDriver alone. $BROWSER is `firefox` or `webkit`.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { after, before, test } from "node:test";

import { Builder, By, Key, until } from "selenium-webdriver";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import { waitForServer } from "selenium-webdriver/http/util.js";

import { isKept, PATIENCE, serve, SHOTS } from "./browser.js";

const BROWSERS = {
  firefox: ["geckodriver", { browserName: "firefox", "moz:firefoxOptions": { prefs: { "webgl.force-enabled": true } } }],
  webkit: ["WebKitWebDriver", { browserName: "MiniBrowser" }],
};
const [program, capabilities] = BROWSERS[process.env.BROWSER];

let site;
let server;
let driver;

before(async () => {
  site = await serve();
  const port = await findFreePort("127.0.0.1");
  server = spawn(program, [`--port=${port}`], { stdio: "ignore" });
  await waitForServer(`http://127.0.0.1:${port}`, PATIENCE);
  driver = await new Builder().usingServer(`http://127.0.0.1:${port}`).withCapabilities(capabilities).build();
  await driver.manage().window().setRect({ width: 1100, height: 800 });
});

after(async () => {
  site.close();
  await driver?.quit().finally(() => server.kill());
});

const find = (path) => driver.wait(until.elementLocated(By.xpath(path)), PATIENCE);
const shows = (figures) => find(`//canvas[contains(@aria-label, "${figures}")]`);
const says = (text) => find(`//main//*[contains(text(), "${text}")]`);

async function open(fragment) {
  await driver.get("about:blank");
  await driver.get(site.address + fragment);
  await find('//*[@id="cover"][@hidden]');
  await driver.sleep(2000);
}

async function click(path, x = 0, y = 0) {
  await driver.actions().move({ origin: await find(path), x, y }).pause(300).press().pause(100).release().pause(500).perform();
}

const clickButton = (name) => click(`//*[@role="button"][@aria-label="${name}"]`);
const clickBoard = (x, y) => click("//canvas", x, y);

async function press(...keys) {
  const down = keys.reduce((actions, key) => actions.keyDown(key).pause(50), driver.actions());
  await keys.reduceRight((actions, key) => actions.keyUp(key), down).pause(700).perform();
}

test("a newcomer draws, steps, types, and finds it all again after a reload", async () => {
  await open("");
  await clickButton("Just play");
  await clickButton("Clear");
  await shows("population 0");
  await clickButton("Patterns");
  await clickButton("Open Glider");
  await clickBoard(-300, -100);
  await shows("population 6");
  await press(Key.CONTROL, "g");
  await press(Key.CONTROL, "a");
  await driver.actions().sendKeys("40").pause(500).perform();
  await press(Key.RETURN);
  await shows("Generation 40, population 5");
  await mkdir(SHOTS, { recursive: true });
  await writeFile(new URL(`${process.env.BROWSER}.png`, SHOTS), await driver.takeScreenshot(), "base64");
  await driver.sleep(3000);
  await open("");
  await shows("Generation 40, population 5");
});

test("a pattern is copied to the system's clipboard, and pasted from it", async () => {
  await open("#xq4_153");
  await clickBoard(0, 0);
  await press(Key.CONTROL, "z");
  await press(Key.CONTROL, "c");
  await driver.get("data:text/html,<textarea></textarea>");
  await click("//textarea");
  await press(Key.CONTROL, "v");
  assert.match(await (await find("//textarea")).getAttribute("value"), /x = 3, y = 3, rule = B3\/S23/);

  await press(Key.CONTROL, "a");
  await driver.actions().sendKeys("10o").perform();
  await driver.executeScript('document.querySelector("textarea").value += "!"');
  await press(Key.CONTROL, "a");
  await press(Key.CONTROL, "c");
  await open("#block&x=0&y=0&zoom=10");
  await press(Key.CONTROL, "v");
  await clickBoard(100, -100);
  await shows("population 14");
});

test("workers identify a pattern and find a parent", async () => {
  await open("#xq4_153");
  await press(Key.F6);
  await says("c/4");
  await press("q");
  await says("1 generation earlier");
});

test("a puzzle is solved by keyboard", async () => {
  await open("#puzzle=corner");
  await press("g");
  const [x, y] = (await (await says("live neighbour")).getAttribute("textContent")).match(/-?\d+/g).map(Number);
  for (const key of [...Array(2 - x).fill(Key.ARROW_RIGHT), ...Array(2 - y).fill(Key.ARROW_DOWN)]) {
    await press(key);
  }
  await says("2, 2: empty");
  await press(Key.SPACE);
  await clickButton("Check");
  await says("Solved!");
});

test("the page starts once its host has gone", async () => {
  await open("#block");
  await driver.wait(() => driver.executeScript(isKept), PATIENCE);
  site.close();
  await open("#pulsar");
  await shows("population 48");
});
