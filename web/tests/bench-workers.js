// Times the work that the page hands to web workers, and the longest that the page itself is held meanwhile.
// usage: node web/tests/bench-workers.js LARGE_PATTERN DRAWING

import { DESKTOP, launch, serve, Tab } from "./browser.js";

const SOUPS = 100_000;

const [large, drawing] = process.argv.slice(2);
const site = await serve();
const browser = await launch();
const tab = await Tab.open(await browser.newContext(DESKTOP), `${site.address}#pentadecathlon`);
await tab.ready();
// Without a GPU most of a frame is the browser's own drawing, so this counts only the page's code.
await tab.page.evaluate(() => {
  const held = (frame) => frame.scripts.reduce((sum, script) => sum + script.duration, 0);
  const note = (list) => (window.longest = Math.max(window.longest, ...list.getEntries().map(held)));
  new PerformanceObserver(note).observe({ type: "long-animation-frame" });
});

async function time(name, work) {
  await tab.page.waitForTimeout(4000);
  await tab.page.evaluate(() => (window.longest = 0));
  const began = performance.now();
  await work();
  const seconds = (performance.now() - began) / 1000;
  // The browser reports a frame some time after it.
  await tab.page.waitForTimeout(2000);
  const longest = await tab.page.evaluate(() => window.longest);
  console.log(`${name}: ${seconds.toFixed(2)} s, a frame held for ${Math.round(longest)} ms`);
  return seconds;
}

const shown = (text) => tab.page.getByText(text).first().waitFor();
const download = (start) => Promise.all([tab.page.waitForEvent("download"), start()]);

await time("Identify", () => tab.press("F6").then(() => shown("xp15")));
await time("Placements", () => tab.press("Control+a", "w").then(() => tab.page.getByRole("button", { name: /nothing/i }).first().waitFor()));
await tab.press("F8");
await tab.page.getByRole("spinbutton").first().fill(String(SOUPS));
await tab.frames();
await tab.press("Enter");
const seconds = await time("Soup search", () => tab.button("Search").click().then(() => shown("100,000 soups")));
console.log(`${Math.round(SOUPS / seconds)} soups a second on ${await tab.page.evaluate(() => navigator.hardwareConcurrency)} cores`);
await tab.press("F8");
await tab.pick(drawing);
await time("A parent", () => tab.press("q").then(() => shown("1 generation earlier")));
await time("Reading", () => tab.pick(large).then(() => tab.shows(/population [\d,]{6,}/)));
await time("Saving", () => download(() => tab.press("Control+s")));
await tab.press("Control+e", "Enter");
await time("Exporting", () => download(() => tab.enter("large.png")));
await browser.close();
site.close();
