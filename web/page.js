// What the page does for the app, whose side of it is src/app/platform/page.rs.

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

let wake = () => {};
let work = () => false;
let isWorking = false;
let askedAt = 0;
let hasUnsavedWork = false;
let isWorkWritten = true;
let hasLeftFullScreen = false;
let hasNewLink = false;
/** @type {string[]} */
const newFiles = [];
/** @type {string[]} */
const warnings = [];
/** What the last look found, or nothing if it was refused. @type {string | undefined} */
let clipboard;
/**
 * A copy that the browser has not taken. It stands in for the clipboard until something newer is copied elsewhere.
 * @type {{ text: string, older?: string, userHasLeft?: boolean } | undefined}
 */
let ownCopy;
let lookedAt = -Infinity;
let isLooking = false;

/**
 * @param {() => void} makeFrame
 * @param {() => boolean} doSomeWork
 */
export function connect(makeFrame, doSomeWork) {
  wake = makeFrame;
  work = doSomeWork;
}

export function wakeApp() {
  wake();
}

// The history's state outlasts a reload, and needs no leave to store anything.
const didCrash = history.state?.hasCrashed === true;
/** @type {string | undefined} */
let desk = history.state?.desk;
history.replaceState({ desk }, "");

export function ownDesk() {
  return desk;
}

/** @param {string} name */
export function noteDesk(name) {
  if (name !== desk) {
    desk = name;
    history.replaceState({ desk }, "");
  }
}

export function hasCrashed() {
  return didCrash;
}

/** After a crash, nothing may call into the app again. */
export function disconnect() {
  history.replaceState({ desk, hasCrashed: true }, "");
  hasUnsavedWork = false;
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

for (const type of ["fullscreenchange", "fullscreenerror"]) {
  document.addEventListener(type, () => {
    hasLeftFullScreen = !document.fullscreenElement;
    wake();
  });
}

export function takeEndOfFullScreen() {
  const hasEnded = hasLeftFullScreen;
  hasLeftFullScreen = false;
  return hasEnded;
}

/** @type {Map<string, MediaQueryList>} */
const queries = new Map();

/** @param {string} query */
export function matches(query) {
  const list = queries.get(query) ?? Object.assign(matchMedia(query), { onchange: wakeApp });
  queries.set(query, list);
  return list.matches;
}

/** Its factor and its place. @type {number[] | undefined} */
let pinch;
let gestureScale = 1;

/**
 * @param {MouseEvent} event
 * @param {number} factor
 */
function notePinch(event, factor) {
  event.preventDefault();
  event.stopPropagation();
  pinch = [(pinch?.[0] ?? 1) * factor, event.clientX, event.clientY];
  wake();
}

// A trackpad's pinch comes as the wheel with Ctrl, in small steps, and in Safari as a gesture.
addEventListener(
  "wheel",
  (event) => event.ctrlKey && notePinch(event, Math.exp(-Math.max(-25, Math.min(25, event.deltaY)) / 100)),
  { capture: true, passive: false },
);
addEventListener("gesturestart", () => (gestureScale = 1));
addEventListener("gesturechange", (event) => {
  const scale = Reflect.get(event, "scale");
  // On a touch screen the app follows the fingers itself.
  notePinch(/** @type {MouseEvent} */ (event), navigator.maxTouchPoints > 0 ? 1 : scale / gestureScale);
  gestureScale = scale;
});

export function takePinch() {
  const taken = pinch && new Float64Array(pinch);
  pinch = undefined;
  return taken;
}

/** Until it is clicked, a board within an article leaves the wheel and a swipe to that article. */
export function leaveScrollingToArticle() {
  let isInUse = false;
  /** @param {boolean} isUsed */
  const setInUse = (isUsed) => {
    isInUse = isUsed;
    canvas.style.touchAction = isUsed ? "none" : "pan-y";
  };
  setInUse(false);
  addEventListener("pointerup", () => setInUse(true), { capture: true });
  addEventListener("blur", () => setInUse(false));
  for (const type of ["wheel", "touchstart"]) {
    addEventListener(type, (event) => isInUse || event.stopPropagation(), { capture: true, passive: true });
  }
}

export function isMac() {
  return /Mac|iPhone|iPad/.test(navigator.platform);
}

addEventListener("hashchange", () => {
  history.replaceState({ desk }, "");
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
  const copy = { text };
  ownCopy = copy;
  clipboard = text;
  const taken = () => (ownCopy = ownCopy === copy ? undefined : ownCopy);
  const refused = () => warn("The browser kept its clipboard closed, so the copy can be pasted only in this page.");
  // Only a secure page has the clipboard.
  (navigator.clipboard?.writeText(text) ?? Promise.reject()).then(taken, refused);
}

addEventListener("blur", () => {
  lookedAt = -Infinity;
  if (ownCopy) {
    ownCopy.userHasLeft = true;
  }
});

/**
 * A text is newer than the page's own copy if the clipboard has changed since that, or else if it may have.
 * @param {string | undefined} text What the clipboard holds, or nothing if the browser does not tell.
 */
function noteLook(text) {
  if (ownCopy && text !== undefined) {
    const isNewer = ownCopy.older === undefined ? ownCopy.userHasLeft : text !== ownCopy.older;
    ownCopy = isNewer ? undefined : { text: ownCopy.text, older: text };
  }
  clipboard = ownCopy && (text !== undefined || !ownCopy.userHasLeft) ? ownCopy.text : text;
  lookedAt = performance.now();
}

export function knownClipboard() {
  return clipboard;
}

/** Whether `knownClipboard` is as fresh as it can be. If not, the browser is asked, which may ask the user. */
export function isClipboardKnown() {
  if (performance.now() - lookedAt < FRESH_LOOK) {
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
  noteLook(await Promise.race([navigator.clipboard?.readText().catch(() => undefined), givingUp]));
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
  // Many programs put a picture of the text beside it.
  const pasted = [...(event.clipboardData?.files ?? [])].filter((file) => !file.type.startsWith("image/"));
  if (pasted.length > 0) {
    void receive(pasted);
  } else if (heldPasteKey) {
    event.preventDefault();
    noteLook(event.clipboardData?.getData("text/plain"));
    canvas.dispatchEvent(new KeyboardEvent("keydown", heldPasteKey));
  }
  heldPasteKey = undefined;
});

/** @param {string} text */
export function describe(text) {
  canvas.setAttribute("aria-label", text);
}

/**
 * @param {boolean} isUnsaved
 * @param {boolean} isWritten
 */
export function noteWork(isUnsaved, isWritten) {
  hasUnsavedWork = isUnsaved;
  isWorkWritten = isWritten;
  if (isUnsaved) {
    void files.askForLastingStorage();
  }
}

addEventListener("beforeunload", (event) => {
  if (hasUnsavedWork && !(isWorkWritten && files.isAllKept())) {
    event.preventDefault();
  }
});
