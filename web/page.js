// What the page does for the app, whose side of it is src/app/browser/page.rs.

import * as files from "./files.js";

/** The app's own limit. A larger file is refused before it is read. */
const LARGEST_FILE = 512 << 20;
/** In milliseconds: how long a look at the clipboard holds good, and how long the user has to allow one. */
const FRESH_LOOK = 2000;
const LONGEST_LOOK = 10_000;
/** Where frames are slow, as without a GPU, work gets so many times their time, up to so many milliseconds. */
const WORK_PER_WAIT = 4;
const LONGEST_TURN = 200;
/** A turn can be longer in a browser that tells when input is waiting, since it then ends at once. */
const LONGEST_WATCHFUL_TURN = 500;

/** @type {{ isInputPending(options: { includeContinuous: boolean }): boolean } | undefined} */
const scheduling = Reflect.get(navigator, "scheduling");

const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById("board"));
const picker = /** @type {HTMLInputElement} */ (document.getElementById("picker"));
const notices = /** @type {HTMLElement} */ (document.getElementById("notices"));

let wake = () => {};
let work = () => false;
let isWorking = false;
let askedAt = 0;
let isAtRisk = false;
let hasNewLink = false;
/** @type {string[]} */
const newFiles = [];
/** @type {string[]} */
const warnings = [];
/** @type {string | undefined} */
let clipboard;
let lookedAt = -Infinity;
let isLooking = false;

/**
 * @param {() => void} wakeApp
 * @param {() => boolean} doSomeWork
 */
export function connect(wakeApp, doSomeWork) {
  wake = wakeApp;
  work = doSomeWork;
}

// The history's state outlasts a reload, and needs no leave to store anything.
const didCrash = history.state?.hasCrashed === true;
history.replaceState(null, "");

export function hasCrashed() {
  return didCrash;
}

/** After a crash, nothing may call into the app again. */
export function disconnect() {
  history.replaceState({ hasCrashed: true }, "");
  isAtRisk = false;
  connect(
    () => {},
    () => false,
  );
}

// Unlike a timer, a message is neither delayed nor slowed down in a hidden tab.
const turns = new MessageChannel();
turns.port1.onmessage = () => {
  isWorking = false;
  const began = performance.now();
  const length = Math.min(WORK_PER_WAIT * (began - askedAt), scheduling ? LONGEST_WATCHFUL_TURN : LONGEST_TURN);
  let hasMore = work();
  while (hasMore && performance.now() - began < length && !scheduling?.isInputPending({ includeContinuous: true })) {
    hasMore = work();
  }
  if (hasMore) {
    keepWorking();
  } else {
    wake();
  }
};

export function keepWorking() {
  if (!isWorking) {
    isWorking = true;
    askedAt = performance.now();
    turns.port2.postMessage(undefined);
  }
}

export function end() {
  dispatchEvent(new Event("lifelike-ended"));
}

export function address() {
  return location.href;
}

export function wasReloaded() {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return navigation?.type === "reload";
}

export function isMac() {
  return /Mac|iPhone|iPad/.test(navigator.platform);
}

addEventListener("hashchange", () => {
  hasNewLink = true;
  wake();
});

export function takeLink() {
  const link = hasNewLink ? address() : undefined;
  hasNewLink = false;
  return link;
}

/** @param {string} warning */
export function warn(warning) {
  warnings.push(warning);
  wake();
}

export function takeWarnings() {
  return warnings.splice(0);
}

/**
 * All are stored before any is opened, so that a pattern finds the rule file that came with it.
 * @param {File[]} given
 */
async function receive(given) {
  const names = [];
  for (const file of given) {
    try {
      if (file.size > LARGEST_FILE) {
        throw new Error(`it is larger than the limit of ${LARGEST_FILE >> 20} MiB`);
      }
      files.write(file.name, new Uint8Array(await file.arrayBuffer()));
      names.push(file.name);
    } catch (error) {
      warn(`${file.name} could not be read: ${error instanceof Error ? error.message : error}`);
    }
  }
  newFiles.push(...names);
  canvas.focus();
  wake();
}

export function pickFiles() {
  picker.click();
}

picker.addEventListener("change", () => {
  void receive([...(picker.files ?? [])]);
  // The same file may be picked again.
  picker.value = "";
});

addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  void receive([...(event.dataTransfer?.files ?? [])]);
});

export function takeFiles() {
  return newFiles.splice(0);
}

/** @param {string} text */
export function writeClipboard(text) {
  clipboard = text;
  const refused = () => warn("The browser kept its clipboard closed, so the copy can be pasted only in this page.");
  // Only a secure page has the clipboard.
  (navigator.clipboard?.writeText(text) ?? Promise.reject()).catch(refused);
}

export function knownClipboard() {
  return clipboard;
}

/** Whether `knownClipboard` is as fresh as it can be. If not, the browser is asked, which may ask the user. */
export function isClipboardKnown() {
  if (performance.now() - lookedAt < FRESH_LOOK || !navigator.clipboard) {
    return true;
  }
  if (!isLooking) {
    void lookAtClipboard();
  }
  return false;
}

async function lookAtClipboard() {
  isLooking = true;
  /** @type {Promise<undefined>} */
  const givingUp = new Promise((resolve) => setTimeout(resolve, LONGEST_LOOK));
  // Without consent, the last copy that was made here has to do.
  const text = await Promise.race([navigator.clipboard.readText().catch(() => undefined), givingUp]);
  clipboard = text ?? clipboard;
  lookedAt = performance.now();
  isLooking = false;
}

// A browser gives the clipboard away without asking only in a paste event, and sends none if the app takes the key.
// So the key is held back, and passed on after the event.
/** @type {KeyboardEvent | undefined} */
let heldPasteKey;

addEventListener(
  "keydown",
  (event) => {
    const isCommand = isMac() ? event.metaKey : event.ctrlKey;
    const isV = event.key.toLowerCase() === "v" || (event.code === "KeyV" && !/^[a-z]$/i.test(event.key));
    if (event.isTrusted && isCommand && isV && !event.altKey) {
      event.stopPropagation();
      heldPasteKey = event;
    }
  },
  { capture: true },
);

addEventListener("paste", (event) => {
  const pasted = [...(event.clipboardData?.files ?? [])];
  if (pasted.length > 0) {
    void receive(pasted);
  } else if (heldPasteKey) {
    clipboard = event.clipboardData?.getData("text/plain");
    lookedAt = performance.now();
    canvas.dispatchEvent(new KeyboardEvent("keydown", heldPasteKey));
  }
  heldPasteKey = undefined;
});

/** @param {string} text */
export function describe(text) {
  canvas.setAttribute("aria-label", text);
}

/** @param {string} text */
export function announce(text) {
  notices.textContent = text;
}

/** @param {boolean} wouldLoseWork */
export function setAtRisk(wouldLoseWork) {
  isAtRisk = wouldLoseWork;
}

addEventListener("beforeunload", (event) => {
  if (isAtRisk || !files.isAllKept()) {
    event.preventDefault();
  }
});
