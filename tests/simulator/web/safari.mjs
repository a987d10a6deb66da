// A stand-in for Safari under Node.js: taps, Web Audio, the motion permission, the wake lock and timers.

export const safari = { isInTap: false, contexts: [], sources: [], locks: [], answer: "granted", remembered: null };

const events = new EventTarget();
const timers = [];
let now = 0;

/** Lets time pass. */
export async function wait(milliseconds) {
  for (const end = now + milliseconds; now < end; now += 10) {
    for (const context of safari.contexts) {
      if (context.state === "running" && !context.stalls) context.currentTime += 0.01;
    }
    for (const timer of timers.filter(({ at }) => at <= now)) timers.splice(timers.indexOf(timer), 1)[0].action();
    await new Promise(setImmediate);
  }
}

export function send(name, fields = {}) {
  events.dispatchEvent(Object.assign(new Event(name), fields));
}

/** A short tap, whose handlers may do what needs one. */
export function tap(action = () => send("touchend")) {
  safari.isInTap = true;
  action();
  safari.isInTap = false;
}

/** The end of a drag, which Safari does not count. */
export function drag() {
  send("touchend");
}

class AudioContext {
  state = "suspended";
  currentTime = 0;
  stalls = 0; // how many suspensions it takes before its clock moves again
  #isUnlocked = false;

  constructor() {
    safari.contexts.push(this);
  }

  async resume() {
    this.#isUnlocked ||= safari.isInTap;
    if (!this.#isUnlocked) await new Promise(() => {});
    this.#become("running");
  }

  async suspend() {
    this.stalls = Math.max(this.stalls - 1, 0);
    this.#become("suspended");
  }

  async close() {
    this.#become("closed");
  }

  async decodeAudioData() {
    return { duration: 30.5 };
  }

  #become(state) {
    this.state = state;
    this.onstatechange?.();
  }
}

class GainNode {
  constructor(context, { gain }) {
    this.gain = { value: gain };
  }
  connect() {}
  disconnect() {}
}

class AudioBufferSourceNode {
  constructor(context) {
    this.context = context;
  }
  connect() {}
  stop() {}
  start(when, offset) {
    safari.sources.push({ context: safari.contexts.indexOf(this.context), offset });
  }
}

async function requestPermission() {
  if (safari.isInTap) safari.remembered ??= safari.answer;
  if (!safari.remembered) throw new Error("NotAllowedError");
  return safari.remembered;
}

async function requestLock() {
  const lock = Object.assign(new EventTarget(), { released: false });
  lock.release = () => {
    lock.released = true;
    lock.dispatchEvent(new Event("release"));
  };
  safari.locks.push(lock);
  return lock;
}

const navigator = {
  vendor: "Apple Computer, Inc.",
  maxTouchPoints: 5,
  audioSession: { type: "auto" },
  wakeLock: { request: requestLock },
};
Object.defineProperty(globalThis, "navigator", { value: navigator });
Object.assign(globalThis, {
  window: globalThis,
  top: globalThis,
  document: {},
  location: { origin: "https://game.example" },
  isSecureContext: true,
  addEventListener: (name, action) => events.addEventListener(name, action),
  setTimeout: (action, milliseconds) => timers.push({ action, at: now + milliseconds }),
  DeviceMotionEvent: { requestPermission },
  AudioContext,
  AudioBufferSourceNode,
  GainNode,
});
