// Turns the display's refreshes, at any rate, into 60 steps a second.

const STEP_MILLISECONDS = 1000 / 60;
const MAX_STEPS = 4; // in one refresh; a device that is slower still runs the game slowly
// Refreshes at 60 or 120 Hz fall on whole and half steps. Rounding between those keeps jitter from skipping one.
const ROUNDING = 0.25;

export class Clock {
  #last = null;
  #owed = 0;

  /** How many steps to take for a refresh at this time. */
  stepsAt(milliseconds) {
    this.#owed += this.#last === null ? 1 : (milliseconds - this.#last) / STEP_MILLISECONDS;
    this.#last = milliseconds;
    const steps = Math.floor(this.#owed + ROUNDING);
    this.#owed = steps > MAX_STEPS ? 0 : this.#owed - steps;
    return Math.min(steps, MAX_STEPS);
  }

  /** Forgets the time that has passed, as after a pause. */
  reset() {
    this.#last = null;
    this.#owed = 0;
  }
}
