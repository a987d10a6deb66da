// Carries out a game's requests for the host (host/ends.py).

/** Resolves to [status, bytes, failure]. A failure is "offline", "timeout" or "too_large". It never rejects. */
export async function request({ method, url, headers, seconds, maxBytes }, bytesToSend) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), seconds * 1000);
  const body = bytesToSend.length ? bytesToSend : undefined;
  try {
    // No cookies and no cache, as in the window.
    const options = { method, headers, body, credentials: "omit", cache: "no-store", signal: abort.signal };
    const response = await fetch(url, options);
    const bytes = await readUpTo(response, maxBytes);
    return bytes ? [response.status, bytes, ""] : [0, new Uint8Array(), "too_large"];
  } catch {
    return [0, new Uint8Array(), abort.signal.aborted ? "timeout" : "offline"];
  } finally {
    clearTimeout(timer);
    abort.abort();
  }
}

/** Calls `action(online)` whenever that changes, and at once if there is no network. */
export function watchConnection(action) {
  for (const name of ["online", "offline"]) window.addEventListener(name, () => action(name === "online"));
  if (!navigator.onLine) action(false);
}

async function readUpTo(response, maxBytes) {
  const chunks = [];
  let length = 0;
  const reader = response.body?.getReader();
  for (let chunk = await reader?.read(); chunk && !chunk.done; chunk = await reader.read()) {
    length += chunk.value.length;
    if (length > maxBytes) return null;
    chunks.push(chunk.value);
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}
