// Loads the app, and says so when it cannot run or has stopped.

import * as files from "./files.js";
import start from "./lifelike.js";
import * as offline from "./offline.js";
import * as page from "./page.js";

const board = /** @type {HTMLCanvasElement} */ (document.getElementById("board"));
const cover = /** @type {HTMLElement} */ (document.getElementById("cover"));
const message = /** @type {HTMLElement} */ (document.getElementById("message"));
const progress = /** @type {HTMLProgressElement} */ (document.getElementById("progress"));
const reload = /** @type {HTMLButtonElement} */ (document.getElementById("reload"));

/** A module whose one function uses a SIMD instruction. */
const SIMD_PROBE = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11];

let hasStopped = false;

/** @param {string} reason */
function stop(reason) {
  if (hasStopped) {
    return;
  }
  hasStopped = true;
  message.textContent = reason;
  progress.hidden = true;
  reload.hidden = false;
  cover.hidden = false;
}

/** What the browser lacks, if anything. */
function missingFeature() {
  if (!document.createElement("canvas").getContext("webgl2")) {
    return "WebGL2, which this browser lacks or has turned off. Turn on hardware acceleration, or try another browser.";
  }
  if (typeof WebAssembly === "undefined" || !WebAssembly.validate(new Uint8Array(SIMD_PROBE))) {
    return "WebAssembly with SIMD, which this browser lacks. Try a newer one.";
  }
  return undefined;
}

/**
 * The app's code, counted as it comes and with the type that not every host gives it.
 * @param {Response} response
 */
function counted(response) {
  if (!response.ok || !response.body) {
    throw new Error(`the server answered ${response.status}`);
  }
  const counter = new TransformStream({
    transform(chunk, output) {
      progress.value += chunk.length;
      output.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(counter), { headers: { "Content-Type": "application/wasm" } });
}

/**
 * When Chromium acts as a phone, it still gives sizes in the real screen's pixels, and the app would take them for the
 * phone's. Without that property, winit works the size out from the ratio.
 */
async function distrustEmulatedPixels() {
  /** @type {ResizeObserverEntry} */
  const entry = await new Promise((resolve) => new ResizeObserver(([first]) => resolve(first)).observe(document.body));
  const pixels = entry.devicePixelContentBoxSize?.[0].inlineSize;
  if (Math.abs(pixels - entry.contentRect.width * devicePixelRatio) > 2) {
    Reflect.deleteProperty(ResizeObserverEntry.prototype, "devicePixelContentBoxSize");
  }
}

/** @param {string} cause */
function stopWithWork(cause) {
  const kept = "Your work up to a moment ago is kept, and comes back when you reload.";
  stop(`${cause} ${files.canKeep() ? kept : "This browser could not keep your unsaved work."}`);
}

function watchForCrashes() {
  addEventListener("error", (event) => {
    if (event.error instanceof WebAssembly.RuntimeError || event.error instanceof RangeError) {
      page.disconnect();
      stopWithWork("Lifelike has run out of memory or met a fault.");
    }
  });
  // The app goes on behind the cover, to write the last edits.
  board.addEventListener("webglcontextlost", () => stopWithWork("The browser has taken the graphics away."));
  addEventListener("lifelike-ended", () => stopWithWork("Lifelike has stopped."));
}

/** The app describes the board in its first frame. */
function uncoverAtFirstFrame() {
  const observer = new MutationObserver(() => {
    observer.disconnect();
    cover.hidden = !hasStopped;
  });
  observer.observe(board, { attributeFilter: ["aria-label"] });
}

async function main() {
  reload.addEventListener("click", () => location.reload());
  const missing = missingFeature();
  if (missing) {
    stop(`Lifelike needs ${missing}`);
    return;
  }
  try {
    const response = await fetch(new URL("lifelike_bg.wasm", import.meta.url));
    const module = await WebAssembly.compileStreaming(counted(response.clone()));
    message.textContent = "Starting…";
    // An embedded board keeps nothing, and leaves the keyboard to its article.
    const isEmbedded = location.hash.slice(1).split("&").includes("embed");
    if (isEmbedded) {
      page.leaveScrollingToArticle();
    } else {
      await files.load(page.warn);
    }
    await distrustEmulatedPixels();
    watchForCrashes();
    uncoverAtFirstFrame();
    await start({ module_or_path: module });
    if (!isEmbedded) {
      board.tabIndex = 0;
      board.focus();
      // Where nothing can be kept, the user has been told already.
      offline.keep(response).catch((error) => files.canKeep() && page.warn(`The page may not work offline: ${error}`));
    }
  } catch (error) {
    stop(`Lifelike could not be loaded: ${error instanceof Error ? error.message : error}`);
  }
}

await main();
