// @ts-check
// Keeps a whole release for use offline. All its files lie in a folder of its own, so two releases never mix.
// `make site` moves this file beside index.html, where it may serve the whole site, and fills in RELEASE.

/** @type {{ folder: string, files: string[] }} */
const RELEASE = { folder: "", files: [] };

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const { scope } = worker.registration;
const PAGE = `${scope}index.html`;
const FAMILY = `henka ${scope} `;
const OWN = FAMILY + RELEASE.folder;

async function keepRelease() {
  const page = await (await fetch(PAGE, { cache: "reload" })).text();
  if (!page.includes(RELEASE.folder)) throw new Error("the host is between two releases");
  // The caches are listed by age, and this one must be the youngest even if it has been here before.
  await caches.delete(OWN);
  const cache = await caches.open(OWN);
  await cache.addAll(RELEASE.files.map((file) => `${RELEASE.folder}/${file}`));
  await cache.put(PAGE, new Response(page, { headers: { "Content-Type": "text/html; charset=utf-8" } }));
  await worker.skipWaiting();
}

/**
 * A tab of an older release may still need its files.
 * @param {string} newcomer The client that is being opened.
 */
async function dropOlderReleases(newcomer) {
  const names = (await caches.keys()).filter((name) => name.startsWith(FAMILY));
  const older = names.slice(0, Math.max(0, names.indexOf(OWN)));
  if (!older.length) return;
  await worker.clients.get(newcomer); // waits until it has replaced the page that was reloaded
  if ((await worker.clients.matchAll()).some(({ id }) => id !== newcomer)) return;
  await Promise.all(older.map((name) => caches.delete(name)));
}

/**
 * @param {Request} request
 * @param {Promise<Response | undefined>} kept
 */
const keptOrFetched = async (request, kept) => (await kept.catch(() => undefined)) ?? fetch(request);

/** @param {Request} request */
const isPackAskedAnew = ({ cache, url }) => cache === "reload" && url.endsWith(".bin");

worker.addEventListener("install", (event) => event.waitUntil(keepRelease()));
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));
worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.mode !== "navigate") {
    if (request.url.startsWith(scope) && !isPackAskedAnew(request))
      event.respondWith(keptOrFetched(request, caches.match(request, { ignoreVary: true })));
  } else if ([scope, PAGE].includes(request.url.replace(/[?#].*/, ""))) {
    event.respondWith(keptOrFetched(request, caches.match(PAGE, { cacheName: OWN })));
    event.waitUntil(dropOlderReleases(event.resultingClientId));
  }
});
