// Downloads the site's large files, with progress.

import { PageError } from "./errors.js";

const STALL_MILLISECONDS = 60_000;
const STORE = "files";

/**
 * Starts every download. `files` maps a role to {path, size, keep}; the result maps it to a promise of the bytes.
 *
 * Files to `keep` are stored by their paths, which hold their digests. `serve` asks for that, since Chrome caches
 * nothing from a server whose certificate was accepted by hand.
 */
export function downloadAll(files, onProgress) {
  const total = Object.values(files).reduce((sum, file) => sum + file.size, 0);
  let done = 0;
  const count = (bytes) => onProgress((done += bytes) / total);
  const kept = Object.values(files).filter((file) => file.keep);
  const database = kept.length ? openDatabase(kept.map((file) => file.path)).catch(() => null) : null;
  const get = (file) => (file.keep ? keptOrDownloaded(database, file, count) : download(file, count));
  return Object.fromEntries(Object.entries(files).map(([role, file]) => [role, get(file)]));
}

/** Storage that is blocked or full costs only the download. */
async function keptOrDownloaded(opening, file, count) {
  const database = await opening;
  const store = async (mode, action) => finished(action(database.transaction(STORE, mode).objectStore(STORE)));
  const kept = await store("readonly", (files) => files.get(file.path)).catch(() => null);
  if (kept?.length === file.size) {
    count(file.size);
    return kept;
  }
  const bytes = await download(file, count);
  await store("readwrite", (files) => files.put(bytes, file.path)).catch(() => {});
  return bytes;
}

/** Opens the kept files, and removes all but these. */
async function openDatabase(paths) {
  const request = indexedDB.open("pocketsim downloads");
  request.onupgradeneeded = () => request.result.createObjectStore(STORE);
  const database = await finished(request);
  const store = database.transaction(STORE, "readwrite").objectStore(STORE);
  for (const path of await finished(store.getAllKeys())) {
    if (!paths.includes(path)) store.delete(path);
  }
  return database;
}

function finished(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function download({ path, size }, count) {
  const abort = new AbortController();
  let timer;
  const expectMore = () => {
    clearTimeout(timer);
    timer = setTimeout(() => abort.abort(new Error("no data arrived for a minute")), STALL_MILLISECONDS);
  };
  try {
    expectMore();
    const response = await fetch(path, { signal: abort.signal });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const bytes = new Uint8Array(size);
    const reader = response.body.getReader();
    let length = 0;
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      expectMore();
      if (length + chunk.value.length <= size) bytes.set(chunk.value, length);
      length += chunk.value.length;
      count(chunk.value.length);
    }
    if (length !== size) throw new Error(`it has ${length} bytes, and should have ${size}`);
    return bytes;
  } catch (error) {
    throw new PageError(
      "The game could not be downloaded. Check the connection, and reload.",
      `${path}: ${error.message}`,
    );
  } finally {
    clearTimeout(timer);
  }
}
