// Keeps one whole version of the site, for playing offline.
//
// Every file but index.html and the manifest has a digest in its path, and index.html names them all. So whichever
// index.html a page gets, from the network or from here, it runs exactly that version.

/* global VERSION, FILES */

const PREFIX = `pocketsim ${self.registration.scope} `; // other games may share the origin
const CACHE = PREFIX + VERSION;
const INDEX = new URL("index.html", self.registration.scope).href;
const NETWORK_MILLISECONDS = 4000;

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  const { method, mode, url } = event.request;
  const address = url.split(/[?#]/)[0];
  if (mode === "navigate" && [self.registration.scope, INDEX].includes(address)) event.respondWith(page(address));
  else if (method === "GET" && mode !== "navigate") event.respondWith(file(event.request));
});

async function install() {
  const index = await fetch(INDEX, { cache: "no-cache" });
  const html = await index.text();
  if (!html.includes(VERSION)) throw new Error("index.html belongs to another version");
  const cache = await caches.open(CACHE);
  await Promise.all(Object.entries(FILES).map(async ([path, size]) => cache.put(path, await whole(path, size))));
  await cache.put("manifest.webmanifest", await fetch("manifest.webmanifest", { cache: "no-cache" }));
  // A new response, since one that was redirected cannot answer a navigation.
  await cache.put(INDEX, new Response(html, { headers: { "Content-Type": "text/html; charset=utf-8" } }));
  await self.skipWaiting();
}

/** A file that has not changed is taken from the previous version. */
async function whole(path, size) {
  const response = (await caches.match(path)) ?? (await fetch(path));
  if (!response.ok || (await response.clone().blob()).size !== size) throw new Error(`${path} is incomplete`);
  return response;
}

async function activate() {
  const stale = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(stale.map((name) => caches.delete(name)));
  await self.clients.claim();
}

/** The network comes first, so that an update is played at once. */
async function page(address) {
  const fresh = fetch(address, { cache: "no-cache", redirect: "manual" });
  const slow = new Promise((resolve) => setTimeout(resolve, NETWORK_MILLISECONDS));
  const response = await Promise.race([fresh.catch(() => null), slow]);
  if (response && response.status < 400) return response;
  return (await caches.match(INDEX, { cacheName: CACHE })) ?? fresh;
}

async function file(request) {
  const cached = () => caches.match(request, { cacheName: CACHE, ignoreVary: true });
  if (request.url.endsWith(".webmanifest")) return fetch(request).catch(cached);
  return (await cached()) ?? fetch(request);
}
