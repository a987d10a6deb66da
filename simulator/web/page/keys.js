// Passes the keyboard's keys and the game controllers to the host (host/keys.py). Typing is not done here.

const NAMES = {
  " ": "space",
  ",": "comma",
  ".": "period",
  "/": "slash",
  ArrowLeft: "left",
  ArrowRight: "right",
  ArrowUp: "up",
  ArrowDown: "down",
  Enter: "enter",
  Tab: "tab",
  Backspace: "backspace",
  Shift: "shift",
  Escape: "escape",
};
// By their indices in the standard layout of the Gamepad API.
const PAD_BUTTONS = { 0: "pad_a", 1: "pad_b", 2: "pad_x", 3: "pad_y", 9: "pad_start" };
const PAD_CROSS = { 12: "up", 13: "down", 14: "left", 15: "right" };
const HINT_MILLISECONDS = 10000;
const PAD_AT_REST = ["", 0, 0];

/** By what the key types. One that types no Latin letter, as on a Russian keyboard or with Shift, goes by its place. */
function nameOf({ key = "", code = "" }) {
  if (Object.hasOwn(NAMES, key)) return NAMES[key];
  if (/^[a-z0-9]$/i.test(key)) return key.toLowerCase();
  return /^(?:Key|Digit|(?=Comma|Period|Slash))(\w+)$/.exec(code)?.[1].toLowerCase();
}

/** The buttons that are held on any controller, and the stick that is pushed furthest. */
function readPads() {
  const held = new Set();
  let stick = [0, 0];
  for (const pad of connectedPads()) {
    const names = pad.mapping === "standard" ? { ...PAD_BUTTONS, ...PAD_CROSS } : PAD_BUTTONS;
    for (const [index, name] of Object.entries(names)) {
      if (pad.buttons[index]?.pressed) held.add(name);
    }
    const axes = [pad.axes[0] || 0, pad.axes[1] || 0];
    if (Math.hypot(...axes) > Math.hypot(...stick)) stick = axes;
  }
  return [[...held].join(" "), ...stick];
}

function connectedPads() {
  try {
    return [...navigator.getGamepads()].filter(Boolean);
  } catch {
    return []; // plain HTTP has no Gamepad API in some browsers, and the page around a frame may forbid it
  }
}

export class GameKeys {
  #held = new Map(); // the names of the keys that the host took, by their places, since Shift changes what one types
  #pad = PAD_AT_REST;
  #hasFocus = true;
  #hint = document.getElementById("hint");
  #hintTimer;
  #host;
  #run;

  /** `host` is the Python `PageKeys`. `run(action)` calls into Python, and returns the action's result. */
  constructor(host, run) {
    this.#host = host;
    this.#run = run;
    window.addEventListener("keydown", (event) => this.#down(event));
    // Capturing, since a key may come up in the field that it opened.
    window.addEventListener("keyup", (event) => this.#up(event), true);
    window.addEventListener("focus", () => (this.#hasFocus = true));
    window.addEventListener("blur", () => {
      this.#hasFocus = false;
      this.#release();
    });
    document.addEventListener("visibilitychange", () => this.#release(), true);
  }

  /** Call it before each step: browsers send no events for a controller's buttons. */
  poll() {
    this.#showHint(this.#host.hint);
    const pad = this.#hasFocus ? readPads() : PAD_AT_REST;
    if (pad.every((value, index) => value === this.#pad[index])) return;
    this.#pad = pad;
    this.#run(() => this.#host.set_pad(...pad));
  }

  #showHint(text) {
    if (text === this.#hint.textContent) return;
    this.#hint.textContent = text;
    this.#hint.hidden = false;
    clearTimeout(this.#hintTimer);
    this.#hintTimer = setTimeout(() => (this.#hint.hidden = true), HINT_MILLISECONDS);
  }

  #down(event) {
    const name = nameOf(event);
    const place = event.code || name;
    const isForPage = event.target.closest?.("button, a, input, textarea");
    if (!name || event.ctrlKey || event.metaKey || event.altKey || isForPage) return;
    if (!event.repeat && this.#run(() => this.#host.down(name))) this.#held.set(place, name);
    if (this.#held.has(place)) event.preventDefault();
  }

  #up(event) {
    if (event.key === "Meta") return this.#release(); // macOS reports no other key's release while Cmd is down
    const place = event.code || nameOf(event);
    const name = this.#held.get(place);
    if (!this.#held.delete(place)) return;
    if (![...this.#held.values()].includes(name)) this.#run(() => this.#host.up(name));
  }

  #release() {
    this.#held.clear();
    this.#pad = PAD_AT_REST;
    this.#run(() => this.#host.release());
  }
}
