// Serves the page from the caches that offline.js fills. It is the same for every version.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const SITE = worker.registration.scope;
/** In milliseconds: how long the host has to say whether there is a new version. */
const PATIENCE = 4000;

/** The start of the newest version that is in the cache. */
async function keptStart() {
  const folders = (await caches.keys()).filter((name) => name.startsWith(`${SITE}app-`));
  const starts = await Promise.all(folders.map((folder) => caches.match(`${folder}index.html`)));
  const start = starts.findLast(Boolean);
  // Without its own address, it has that of the page.
  return start && new Response(start.body, start);
}

/** @param {Request} request */
async function start(request) {
  const kept = await keptStart();
  if (!kept) {
    return fetch(request);
  }
  const fresh = fetch(request.url, { cache: "no-cache", redirect: "manual" }).then(
    (response) => (response.status < 400 ? response : kept),
    () => kept,
  );
  return Promise.race([fresh, new Promise((resolve) => setTimeout(resolve, PATIENCE, kept))]);
}

worker.addEventListener("install", () => void worker.skipWaiting());
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  const address = request.url.replace(/[?#].*/, "");
  if (request.mode === "navigate" && [SITE, `${SITE}index.html`].includes(address)) {
    event.respondWith(start(request));
  } else if (address.startsWith(`${SITE}app-`)) {
    event.respondWith(caches.match(address, { ignoreVary: true }).then((kept) => kept ?? fetch(request)));
  }
});
