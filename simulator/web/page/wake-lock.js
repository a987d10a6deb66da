import { onGesture } from "./gestures.js";

/** Keeps the screen from dimming. A tilt game needs that, since tilting does not count as using the phone. */
export class WakeLock {
  #isWanted = false;
  #request = null;

  constructor() {
    onGesture(() => this.#take()); // Safari may refuse outside a tap
  }

  /** The browser takes the lock away from a hidden page, so call this again when the page is shown. */
  set(isWanted) {
    this.#isWanted = isWanted;
    if (isWanted) return this.#take();
    this.#request?.then((lock) => lock.release()).catch(() => {});
    this.#request = null;
  }

  #take() {
    if (!this.#isWanted || this.#request || !navigator.wakeLock) return;
    const request = navigator.wakeLock.request("screen");
    const forget = () => {
      if (this.#request === request) this.#request = null;
    };
    this.#request = request;
    request.then((lock) => lock.addEventListener("release", forget)).catch(forget);
  }
}
