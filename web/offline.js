// Keeps this version of the page in the browser's cache, from which service-worker.js serves it.
// Each version has a folder of its own on the host, and a cache of that name, so two are never mixed.

const FOLDER = new URL(".", import.meta.url).href;
const SITE = new URL("..", FOLDER).href;
/** A version can be started once its `index.html` is in the cache. */
const STAGES = [
  ["main.js", "page.js", "files.js", "mirror.js", "offline.js", "workers.js", "lifelike.js", "icon.svg", "manifest.json"],
  ["working.js", "worker.js", "worker_bg.wasm"],
  ["index.html"],
];

/** @param {Response} module The app's code, which need not be fetched again. */
export async function keep(module) {
  // Only a secure page can.
  if (!isSecureContext) {
    return;
  }
  // A tab that still runs this version may yet need its workers.
  navigator.locks.request(FOLDER, { mode: "shared" }, () => new Promise(() => {})).catch(() => {});
  await navigator.serviceWorker.register(`${SITE}service-worker.js`);
  const cache = await caches.open(FOLDER);
  const had = new Set((await cache.keys()).map((request) => request.url));
  if (!had.has(module.url)) {
    await cache.put(module.url, module);
  }
  for (const names of STAGES) {
    await cache.addAll(names.map((name) => FOLDER + name).filter((address) => !had.has(address)));
  }
  const inUse = (await navigator.locks.query()).held?.map((lock) => lock.name);
  for (const name of await caches.keys()) {
    if (name === FOLDER) {
      // Those after it are newer.
      break;
    } else if (name.startsWith(`${SITE}app-`) && !inUse?.includes(name)) {
      await caches.delete(name);
    }
  }
}
