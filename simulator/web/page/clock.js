// Turns the display's refreshes, at any rate, into 60 steps a second.

const STEP_MILLISECONDS = 1000 / 60;
const MAX_STEPS = 4; // in one refresh; a device that is slower still runs the game slowly
// Refreshes at 60 or 120 Hz fall on whole and half steps. Rounding between those keeps jitter from skipping one.
const ROUNDING = 0.25;
// Safari gives times in whole milliseconds. On a display of 59.94 Hz they drift across any one rounding point and
// flip about it for a second, so a refresh takes its usual number of steps until the game is this far off.
const TOLERANCE = 0.75;

export class Clock {
  #last = null;
  #owed = 0;

  /** How many steps to take for a refresh at this time. */
  stepsAt(milliseconds) {
    const elapsed = this.#last === null ? 1 : (milliseconds - this.#last) / STEP_MILLISECONDS;
    this.#last = milliseconds;
    this.#owed += elapsed;
    const usual = Math.round(elapsed);
    const isInStep = usual > 0 && Math.abs(this.#owed - usual) <= TOLERANCE;
    const steps = isInStep ? usual : Math.max(Math.floor(this.#owed + ROUNDING), 0);
    this.#owed = steps > MAX_STEPS ? 0 : this.#owed - steps;
    return Math.min(steps, MAX_STEPS);
  }

  /** Notes a step that was taken between refreshes, so that a later refresh leaves one out. */
  tookStepEarly() {
    this.#owed -= 1;
  }

  /** Forgets the time that has passed, as after a pause. */
  reset() {
    this.#last = null;
    this.#owed = 0;
  }
}
