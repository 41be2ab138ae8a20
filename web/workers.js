// The web workers that do the app's slow work, each one piece at a time. The app's side is src/work/remote.rs.

import * as files from "./files.js";
import { wakeApp } from "./page.js";

/**
 * @typedef {{ worker?: Worker, fraction: number, news: string[], outcome?: string, failure?: string }} Piece
 * @typedef {{ outcome: string, written: [string, Uint8Array][] }} Done
 */

/** In milliseconds. Cancelled work may run on for a moment, since a new worker costs more than that. */
const GRACE = 300;
/** A worker never gives memory back, so an idle one is ended. */
const LONGEST_IDLE = 10_000;
/** A pattern may name a rule that has a file of its own. */
const RULE_FILE = /\.(rule|table|tree|colors)$/i;

/** @type {Map<number, Piece>} */
const pieces = new Map();
/** Each with the timer that will end it. @type {Map<Worker, number>} */
const idle = new Map();
/** @type {Promise<WebAssembly.Module> | undefined} */
let compiling;
let lastTicket = 0;

async function compile() {
  const response = await fetch(new URL("worker_bg.wasm", import.meta.url));
  if (!response.ok) {
    throw new Error(`the server answered ${response.status}`);
  }
  return WebAssembly.compile(await response.arrayBuffer());
}

function hire() {
  for (const [worker, timer] of idle) {
    clearTimeout(timer);
    idle.delete(worker);
    return worker;
  }
  return new Worker(new URL("working.js", import.meta.url), { type: "module" });
}

/** @param {Worker} worker */
function rest(worker) {
  const end = () => {
    idle.delete(worker);
    worker.terminate();
  };
  idle.set(worker, setTimeout(end, LONGEST_IDLE));
}

/**
 * @param {Piece} piece
 * @param {string} failure
 */
function fail(piece, failure) {
  piece.worker?.terminate();
  Object.assign(piece, { worker: undefined, failure });
  wakeApp();
}

/**
 * @param {number} ticket
 * @param {Piece} piece
 * @param {{ kind: string, input: string, given: [string, Uint8Array | undefined][] }} order
 */
async function run(ticket, piece, order) {
  const module = await (compiling ??= compile());
  if (!pieces.has(ticket)) {
    return;
  }
  const worker = (piece.worker = hire());
  worker.onerror = (event) => {
    // The page would take it for a crash of the app.
    event.preventDefault();
    fail(piece, event.message ? "the work ran out of memory or met a fault" : "the code for this could not be loaded");
  };
  worker.onmessage = (/** @type {MessageEvent<number | string | Done>} */ { data }) => {
    if (typeof data === "number") {
      piece.fraction = data;
    } else if (typeof data === "string") {
      piece.news.push(data);
    } else {
      Object.assign(piece, { worker: undefined, outcome: data.outcome });
      rest(worker);
      for (const [name, bytes] of pieces.has(ticket) ? data.written : []) {
        files.write(name, bytes);
        files.download(name);
      }
    }
    wakeApp();
  };
  worker.postMessage({ module, ...order });
}

/**
 * @param {string} kind
 * @param {string} input
 * @param {string} [file] The one that the work reads.
 */
export function start(kind, input, file) {
  const piece = { fraction: 0, news: [] };
  pieces.set(++lastTicket, piece);
  const names = files.names().filter((name) => name === file || RULE_FILE.test(name));
  run(lastTicket, piece, { kind, input, given: names.map((name) => [name, files.read(name)]) }).catch((error) => {
    compiling = undefined;
    fail(piece, `the code for this could not be loaded: ${error.message}`);
  });
  return lastTicket;
}

/** @param {number} ticket */
export function fraction(ticket) {
  return pieces.get(ticket)?.fraction ?? 0;
}

/** @param {number} ticket */
export function takeNews(ticket) {
  return pieces.get(ticket)?.news.splice(0) ?? [];
}

/** @param {number} ticket */
export function outcome(ticket) {
  const piece = pieces.get(ticket);
  if (piece?.failure) {
    throw piece.failure;
  }
  return piece?.outcome;
}

/** @param {number} ticket */
export function forget(ticket) {
  const piece = pieces.get(ticket);
  pieces.delete(ticket);
  setTimeout(() => piece?.worker?.terminate(), GRACE);
}

export function cores() {
  return navigator.hardwareConcurrency || 1;
}
