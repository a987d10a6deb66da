// The motion sensors: whether the page has them, the permission, and their latest reading.

import { onGesture } from "./input.js";

const GRAVITY = 9.80665;
// The standard reports the force that holds the device up, and iOS the pull towards the ground, as the engine does.
const SIGN = "standalone" in navigator ? 1 : -1;
const IS_FORBIDDEN = document.featurePolicy?.allowsFeature("accelerometer") === false; // by the page around a frame

export class Motion {
  #absent = IS_FORBIDDEN || !window.isSecureContext || !("DeviceMotionEvent" in window);
  #heard = false;
  #permission = "unknown";
  #reading = null;

  /** Listens from the start of loading, so that `available` is known by the time that the game starts. */
  constructor() {
    navigator.permissions?.query({ name: "accelerometer" }).then(
      ({ state }) => (this.#permission = state),
      () => {}, // only Chromium knows this permission
    );
    window.addEventListener("devicemotion", ({ accelerationIncludingGravity: force, rotationRate: rate }) => {
      // A browser with no sensor says so with one empty event.
      if (!Number.isFinite(force?.x)) {
        this.#absent ||= !this.#heard;
        return;
      }
      this.#heard = true;
      const acceleration = [force.x, force.y, force.z].map((value) => (SIGN * value) / GRAVITY);
      this.#reading = [...acceleration, rate?.alpha ?? 0, rate?.beta ?? 0, rate?.gamma ?? 0];
    });
  }

  get available() {
    const isPhone = navigator.maxTouchPoints > 0;
    if (this.#heard) return true;
    if (this.#permission === "prompt") return isPhone;
    if (this.#absent || this.#permission === "denied") return false;
    return isPhone || this.#permission === "granted"; // other browsers than Chromium do not report a missing sensor
  }

  /** The reading since the last call, if any: acceleration in g, then degrees a second, on the device's axes. */
  take() {
    const reading = this.#reading;
    this.#reading = null;
    return reading;
  }

  /** For a game that uses motion: asks at the first tap where the browser requires that, and reports a refusal. */
  request(notice) {
    if (!window.isSecureContext) notice("Tilt and shake are off: they need an https:// address.");
    if (IS_FORBIDDEN) notice("Tilt and shake are off: the page around the game does not allow them.");
    if (!window.DeviceMotionEvent?.requestPermission) return;
    let asked = false;
    onGesture(async () => {
      if (asked) return;
      asked = true;
      try {
        if ((await DeviceMotionEvent.requestPermission()) === "granted") return;
      } catch {
        asked = false; // the browser did not count this event as a tap
        return;
      }
      const fix = window.top === window ? "Restart the browser to be asked again." : "Try it in a tab of its own.";
      notice(`Permission for the motion sensors was refused, so tilt and shake are off. ${fix}`);
    });
  }
}
