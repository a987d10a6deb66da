// Downloads the site's large files, with progress.

import { PageError } from "./errors.js";

const STALL_MILLISECONDS = 60_000;

/** Starts every download. `files` maps a role to {path, size}; the result maps it to a promise of the bytes. */
export function downloadAll(files, onProgress) {
  const total = Object.values(files).reduce((sum, file) => sum + file.size, 0);
  let done = 0;
  const count = (bytes) => onProgress((done += bytes) / total);
  return Object.fromEntries(Object.entries(files).map(([role, file]) => [role, download(file, count)]));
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
