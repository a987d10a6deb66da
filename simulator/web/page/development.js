// The page's side of `pocketsim serve`: reloading, the terminal, and uploading the recording.

const UPLOAD_MILLISECONDS = 500;
const RETRY_MILLISECONDS = 1000;
const MAX_UPLOAD_CHARACTERS = 40_000; // a request that outlives its page may hold 64 KiB
const MAX_LOG_LINES = 100; // in one request
const MAX_LINE_CHARACTERS = 4000;
const DISCONNECTED = "Disconnected from pocketsim serve. The session will be saved once it is running again.";
const MOVED = "Disconnected: pocketsim serve has a new address. Open the one that it printed.";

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
  #sent = ""; // kept for a server that was restarted
  #unsent = "";
  #offset = 0;
  #lastTail = null;
  #uploading = null;
  #refused = false;
  #notice;

  /** `notice` shows a line of text over the game for a while. */
  constructor(notice = () => {}) {
    this.#notice = notice;
  }

  /** Reloads the page once the server has a version other than this one. */
  async watch(version) {
    let connected = true;
    for (;;) {
      let response = null;
      try {
        // With `after`, the server answers only when the version changes.
        response = await fetch(connected ? `version?after=${version}` : "version", { cache: "no-store" });
        if (!response.ok) throw new Error(response.statusText);
        if ((await response.text()) !== version) break;
        if (!connected) this.#notice("Connected again.");
        connected = true;
      } catch {
        connected = false;
        this.#notice(response?.status === 403 ? MOVED : DISCONNECTED);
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
    while (this.#address && this.#unsent && !this.#refused);
    if (!this.#address) await this.#send();
  }

  async #sendLines(keepalive) {
    this.#unsent += this.#host.take_lines();
    const offset = this.#offset;
    const lines = this.#unsent.slice(0, this.#unsent.lastIndexOf("\n", MAX_UPLOAD_CHARACTERS) + 1 || undefined);
    const tail = lines === this.#unsent ? this.#host.last_line() : "";
    if (!lines && tail === this.#lastTail) return;
    const response = await post(this.#address, { offset, lines, tail }, keepalive);
    if (response.status === 404) return this.#startAgain();
    if (!(await this.#accepted(response))) return;
    const end = Math.max(this.#offset, offset + lines.length);
    this.#sent += this.#unsent.slice(0, end - this.#offset);
    this.#unsent = this.#unsent.slice(end - this.#offset);
    this.#offset = end;
    this.#lastTail = tail;
  }

  /** A server that was restarted does not know this session, and gets the whole of it. */
  #startAgain() {
    this.#unsent = this.#sent + this.#unsent;
    this.#sent = "";
    this.#offset = 0;
    this.#address = null;
    this.#lastTail = null;
  }

  async #accepted(response) {
    if (response.ok) return true;
    if (response.status === 403) throw new Error(MOVED);
    this.#refused = true;
    this.print("stderr", `The session is not being saved: ${await response.text()}`);
    return false;
  }
}
