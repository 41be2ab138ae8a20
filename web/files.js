// The page's files. The app reads and writes them at once, in memory, and IndexedDB keeps them across reloads.
// A file in no folder is the user's own: one that was picked, saved or exported. It is kept only if the app says so.
// The others are the app's, and all tabs of the browser share them.

/** @typedef {{ bytes: Uint8Array<ArrayBuffer>, modified: number }} StoredFile */

const DATABASE = "lifelike";
const VERSION = 1;
const STORE = "files";
/** Of the user's own files, the browser keeps so many, each of at most so many bytes. */
const MOST_KEPT = 20;
const LARGEST_KEPT = 32 << 20;

/** @type {Map<string, StoredFile>} */
const files = new Map();
/** The locks that other tabs held when this one started. @type {Set<string | undefined>} */
let foreignLocks = new Set();
/** For each lock of this tab, what lets it go. @type {Map<string, () => void>} */
const ownLocks = new Map();
/** @type {IDBDatabase | undefined} */
let database;
let unfinishedWrites = 0;
let hasFailed = false;
/** Whether the browser has promised not to clear the files by itself. A private window never does. */
let isLasting = false;
let hasAskedForLasting = false;
/** @type {(warning: string) => void} */
let warn = () => {};

/** @type {BroadcastChannel | undefined} */
let otherTabs;

/** @param {MessageEvent<string>} change */
function hearOtherTab({ data: name }) {
  // Two tabs can take up one file if they start together, or if the page is not secure and so has no locks.
  if (ownLocks.has(name.replace(/\.json$/, ".lock"))) {
    fail("another tab has taken it over");
  } else if (!/^data\/(recovery|desks)\//.test(name)) {
    catchUp(name).catch(fail);
  }
}

/**
 * Takes up what another tab has written, unless this one writes meanwhile.
 * @param {string} name
 */
async function catchUp(name) {
  const before = files.get(name);
  const file = database && (await resultOf(database.transaction(STORE).objectStore(STORE).get(name)));
  if (files.get(name) !== before) {
    return;
  }
  if (file) {
    files.set(name, file);
  } else if (!isUsersOwn(name)) {
    files.delete(name);
  }
}

/**
 * @template T
 * @param {IDBRequest<T>} request
 * @returns {Promise<T>}
 */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** @param {string} name */
function isUsersOwn(name) {
  return !name.includes("/");
}

/**
 * Reads what earlier visits have kept. Until it is called, nothing is kept.
 * @param {(warning: string) => void} onWarning
 */
export async function load(onWarning) {
  warn = onWarning;
  try {
    otherTabs = Object.assign(new BroadcastChannel(DATABASE), { onmessage: hearOtherTab });
    const opening = indexedDB.open(DATABASE, VERSION);
    opening.onupgradeneeded = () => opening.result.createObjectStore(STORE);
    database = await resultOf(opening);
    const store = database.transaction(STORE).objectStore(STORE);
    const [keys, values] = await Promise.all([resultOf(store.getAllKeys()), resultOf(store.getAll())]);
    keys.forEach((key, index) => files.set(String(key), values[index]));
    // Only a secure page has locks.
    const locks = await navigator.locks?.query();
    foreignLocks = new Set(locks?.held?.map((held) => held.name));
    isLasting = (await navigator.storage?.persisted()) ?? false;
  } catch (error) {
    fail(error);
  }
  const newestFirst = names()
    .filter(isUsersOwn)
    .sort((a, b) => modified(b) - modified(a));
  newestFirst.slice(MOST_KEPT).forEach(remove);
}

/** @param {unknown} error */
function fail(error) {
  if (!hasFailed) {
    warn(`The browser will not keep your work, settings or solved puzzles, so save before you leave: ${error}`);
  }
  hasFailed = true;
}

/**
 * @param {string} name
 * @param {(store: IDBObjectStore) => void} change
 */
function changeStored(name, change) {
  if (!database) {
    return;
  }
  try {
    const transaction = database.transaction(STORE, "readwrite");
    change(transaction.objectStore(STORE));
    unfinishedWrites += 1;
    transaction.oncomplete = () => {
      otherTabs?.postMessage(name);
      unfinishedWrites -= 1;
    };
    transaction.onabort = () => {
      unfinishedWrites -= 1;
      fail(transaction.error);
    };
    transaction.commit();
  } catch (error) {
    fail(error);
  }
}

export function canKeep() {
  return database !== undefined && !hasFailed;
}

/** Whether all that has been written is sure to be there at the next visit. */
export function isAllKept() {
  return canKeep() && isLasting && unfinishedWrites === 0;
}

/** Some browsers put the question to the user, so it is asked once, and only when there is something to lose. */
export async function askForLastingStorage() {
  if (database && !isLasting && !hasAskedForLasting) {
    hasAskedForLasting = true;
    isLasting = (await navigator.storage?.persist().catch(() => false)) ?? false;
  }
}

export function names() {
  return [...files.keys()];
}

/** @param {string} name */
export function read(name) {
  return files.get(name)?.bytes;
}

/** @param {string} name */
export function length(name) {
  return files.get(name)?.bytes.length;
}

/** @param {string} name */
export function modified(name) {
  return files.get(name)?.modified ?? 0;
}

/**
 * @param {string} name
 * @param {Uint8Array} bytes They are copied, since the app's memory does not stay as it is.
 */
export function write(name, bytes) {
  const file = { bytes: new Uint8Array(bytes), modified: Date.now() };
  files.set(name, file);
  if (!isUsersOwn(name)) {
    changeStored(name, (store) => store.put(file, name));
  }
}

/** @param {string} name One of the user's own files. */
export function keep(name) {
  const file = files.get(name);
  if (file) {
    changeStored(name, (store) => (file.bytes.length > LARGEST_KEPT ? store.delete(name) : store.put(file, name)));
  }
}

/** @param {string} name */
export function remove(name) {
  files.delete(name);
  changeStored(name, (store) => store.delete(name));
}

/** @param {string} name */
export function download(name) {
  // A web worker leaves it to the page.
  if (!globalThis.document) {
    return;
  }
  const anchor = document.createElement("a");
  anchor.href = URL.createObjectURL(new Blob([read(name) ?? ""], { type: "application/octet-stream" }));
  anchor.download = name;
  anchor.click();
  // The browser may read it only once the user has chosen a folder.
  setTimeout(() => URL.revokeObjectURL(anchor.href), 10 * 60_000);
}

/**
 * Says whether the lock was free.
 * @param {string} name
 */
export function lock(name) {
  if (foreignLocks.has(name) || ownLocks.has(name)) {
    return false;
  }
  const released = new Promise((resolve) => ownLocks.set(name, () => resolve(undefined)));
  navigator.locks?.request(name, () => released).catch(fail);
  return true;
}

/** @param {string} name */
export function unlock(name) {
  ownLocks.get(name)?.();
  ownLocks.delete(name);
}
