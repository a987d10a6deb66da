// The motion sensors: whether the page has them, the permission, and their latest reading.

import { onGesture } from "./gestures.js";
import { isWebKit } from "./safari.js";

const GRAVITY = 9.80665;
// The standard reports the force that holds the device up, and iOS the pull towards the ground, as the engine does.
const SIGN = isWebKit() ? 1 : -1;
const FIRST_READING_MILLISECONDS = 1000;
const WHY_A_TAP = "This game uses tilt or shake, so the browser will ask for your permission.";
const IS_FORBIDDEN = document.featurePolicy?.allowsFeature("accelerometer") === false; // by the page around a frame

export class Motion {
  #absent = IS_FORBIDDEN || !window.isSecureContext || !("DeviceMotionEvent" in window);
  #heard = false;
  #permission = "unknown";
  #reading = null;
  #onreading = () => {};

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
      this.#onreading();
    });
  }

  get available() {
    const isPhone = navigator.maxTouchPoints > 0;
    if (this.#permission === "refused") return false;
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

  /**
   * For a game that uses motion, before it starts: gets the permission and a first reading, so that `available` is
   * the truth and the player's grip is known. Where that takes a tap, it shows "Tap to play", until the promise
   * `driven` says that a program is at the controls.
   */
  async ask(overlay, driven) {
    if (!window.isSecureContext) overlay.notice("The motion sensors are off: they need an https:// address.");
    if (IS_FORBIDDEN) overlay.notice("The motion sensors are off: the page around the game does not allow them.");
    if (!this.available) return;
    // Without a tap the browser gives an earlier answer, if it has one.
    if (window.DeviceMotionEvent.requestPermission && !(await this.#request(overlay))) {
      const answered = new Promise((resolve) => {
        const action = async () => {
          if (!(await this.#request(overlay))) this.#refuse(overlay); // another tap would do no better
          resolve(true);
        };
        overlay.show(WHY_A_TAP, "", [{ label: "Tap to play", action }]);
      });
      if (!(await Promise.race([answered, driven]))) return this.#askAtNextTap(overlay);
    }
    if (this.#heard || !this.available) return;
    await new Promise((resolve) => {
      this.#onreading = resolve;
      setTimeout(resolve, FIRST_READING_MILLISECONDS);
    });
  }

  #askAtNextTap(overlay) {
    let isAnswered = false;
    onGesture(async () => (isAnswered ||= await this.#request(overlay)));
  }

  /** Resolves to whether there is an answer. There is none unless the browser counts this event as a tap. */
  async #request(overlay) {
    const answer = await DeviceMotionEvent.requestPermission().catch(() => "prompt");
    if (answer === "denied") this.#refuse(overlay);
    return answer !== "prompt";
  }

  #refuse(overlay) {
    this.#permission = "refused";
    const fix = window.top === window ? "Restart the browser to be asked again." : "Try it in a tab of its own.";
    overlay.notice(`Permission for the motion sensors was refused. ${fix}`);
  }
}
