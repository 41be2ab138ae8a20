// What runs in a web worker. worker.js is the module that wasm-bindgen writes for src/bin/worker.rs.

import * as files from "./files.js";
import { initSync, work } from "./worker.js";

/** @typedef {{ module: WebAssembly.Module, kind: string, input: string, given: [string, Uint8Array][] }} Order */

onmessage = (/** @type {MessageEvent<Order>} */ { data: { module, kind, input, given } }) => {
  initSync({ module });
  given.forEach(([name, bytes]) => files.write(name, bytes));
  const outcome = work(kind, input);
  const isNew = (/** @type {string} */ name) => !given.some(([other]) => other === name);
  postMessage({ outcome, written: files.names().filter(isNew).map((name) => [name, files.read(name)]) });
  files.names().forEach(files.remove);
};
