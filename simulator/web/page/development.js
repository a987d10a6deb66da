// The page's side of `pocketsim serve`: reloading, the terminal, and uploading the recording.

const UPLOAD_MILLISECONDS = 500;
const RETRY_MILLISECONDS = 1000;
const MAX_UPLOAD_CHARACTERS = 40_000; // a request that outlives its page may hold 64 KiB
const MAX_LOG_LINES = 100; // in one request
const MAX_LINE_CHARACTERS = 4000;

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

function post(path, value, keepalive = false) {
  const headers = { "Content-Type": "application/json" };
  return fetch(path, { method: "POST", headers, body: JSON.stringify(value), keepalive });
}

// Plain requests and no WebSocket, since Safari refuses one to a server whose certificate was accepted by hand.
export class DevelopmentServer {
  #log = [];
  #logging = false;
  #host = null;
  #address = null;
  #unsent = "";
  #offset = 0;
  #lastTail = null;
  #uploading = null;
  #refused = false;

  /** Reloads the page once the server has a version other than this one. */
  async watch(version) {
    for (;;) {
      try {
        const response = await fetch(`version?after=${version}`, { cache: "no-store" });
        if (!response.ok) throw new Error(response.statusText);
        if ((await response.text()) !== version) break;
      } catch {
        await sleep(RETRY_MILLISECONDS);
      }
    }
    await this.upload();
    location.reload();
  }

  /** Sends a line to the terminal. Lines keep their order, and the oldest are dropped in a flood. */
  async print(stream, text) {
    this.#log.push({ stream, text: text.slice(-MAX_LINE_CHARACTERS) });
    this.#log.splice(0, this.#log.length - 20 * MAX_LOG_LINES);
    if (this.#logging) return;
    this.#logging = true;
    await null; // gathers the lines of this frame
    while (this.#log.length) await post("log", { lines: this.#log.splice(0, MAX_LOG_LINES) }).catch(() => {});
    this.#logging = false;
  }

  /** Starts to upload the session. The page calls this at the first input, so that a mere reload leaves no file. */
  record(host) {
    if (this.#host) return;
    this.#host = host;
    setInterval(() => this.upload(), UPLOAD_MILLISECONDS);
  }

  /** Sends what is new. If the page is `leaving`, that cannot wait for a request under way. */
  async upload(leaving = false) {
    if (!this.#host || this.#refused) return;
    if (leaving && this.#address) return this.#sendLines(true).catch(() => {});
    this.#uploading ??= this.#send()
      .catch(() => {}) // the next upload repeats it
      .finally(() => (this.#uploading = null));
    return this.#uploading;
  }

  async #send() {
    if (!this.#address) {
      const response = await post("recordings", { header: this.#host.header() });
      if (!(await this.#accepted(response))) return;
      this.#address = `recordings/${(await response.json()).id}`;
    }
    do await this.#sendLines(false);
    while (this.#unsent && !this.#refused);
  }

  async #sendLines(keepalive) {
    this.#unsent += this.#host.take_lines();
    const offset = this.#offset;
    const lines = this.#unsent.slice(0, this.#unsent.lastIndexOf("\n", MAX_UPLOAD_CHARACTERS) + 1 || undefined);
    const tail = lines === this.#unsent ? this.#host.last_line() : "";
    if (!lines && tail === this.#lastTail) return;
    if (!(await this.#accepted(await post(this.#address, { offset, lines, tail }, keepalive)))) return;
    const end = Math.max(this.#offset, offset + lines.length);
    this.#unsent = this.#unsent.slice(end - this.#offset);
    this.#offset = end;
    this.#lastTail = tail;
  }

  async #accepted(response) {
    if (response.ok) return true;
    this.#refused = true;
    this.print("stderr", `The session is not being saved: ${await response.text()}`);
    return false;
  }
}
