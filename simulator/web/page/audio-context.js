// Keeps an AudioContext running: a browser locks it until a tap, and Safari may leave it dead after the background.

import { onGesture } from "./gestures.js";

const CHECK_MILLISECONDS = 400;

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

export class RunningContext {
  /** The current context, or null in a browser without Web Audio. */
  context = null;
  /** Called with the old context, once a new one has taken its place. */
  onreplaced = () => {};
  #showLocked;
  #audible = true;
  #isWanted = false; // the game has played something
  #hasRun = false;
  #isDead = false;
  #isChecking = false;

  /** Make it as the page starts, so that a tap during loading counts. `showLocked(true)` asks for a tap. */
  constructor(showLocked) {
    this.#showLocked = showLocked;
    if (!window.AudioContext) return;
    // As a native game does, obey the silent switch and let the player's own music play on.
    if (navigator.audioSession) navigator.audioSession.type = "ambient";
    this.#create();
    onGesture(() => this.#wake());
  }

  /** Whether a sound that starts now is heard at once. */
  get isRunning() {
    if (!this.#audible || this.#isDead) return false;
    return this.context.state === "running" || Boolean(navigator.userActivation?.isActive && this.#isChecking);
  }

  /** Notes that the game has a sound to play. A silent game never asks for a tap. */
  want() {
    if (this.#isWanted) return;
    this.#isWanted = true;
    this.#report();
  }

  setAudible(audible) {
    if (!this.context || audible === this.#audible) return;
    this.#audible = audible;
    if (audible) this.#resume();
    else this.context.suspend().catch(() => {});
    this.#report();
  }

  #create() {
    const context = new AudioContext();
    context.onstatechange = () => {
      this.#hasRun ||= context.state === "running";
      this.#report();
    };
    this.context = context;
    this.#hasRun ||= context.state === "running";
  }

  #wake() {
    if (!this.#audible) return;
    if (this.#isDead) {
      const old = this.context;
      this.#isDead = false;
      this.#create(); // only inside a tap does a new one start
      this.onreplaced(old);
      old.close().catch(() => {});
    }
    this.#resume();
  }

  /** Safari's promises may never settle, and its state may say "running" in silence. Only the clock tells. */
  async #resume() {
    const context = this.context;
    context.resume().catch(() => {});
    if (this.#isChecking) return;
    this.#isChecking = true;
    if ((await this.#isStalled(context)) && this.#hasRun) {
      context.suspend().catch(() => {});
      context.resume().catch(() => {});
      this.#isDead = await this.#isStalled(context);
    }
    this.#isChecking = false;
    this.#report();
  }

  async #isStalled(context) {
    const before = context.currentTime;
    await sleep(CHECK_MILLISECONDS);
    return this.#audible && context.currentTime === before;
  }

  #report() {
    const isLocked = this.#isDead || (this.context.state !== "running" && !this.#isChecking);
    this.#showLocked(this.#audible && this.#isWanted && isLocked);
  }
}
