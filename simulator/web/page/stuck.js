// Lets the watchdog (session/watchdog.py) look at a game that never returns to the browser.

const SIGNAL_MILLISECONDS = 50;
// Python counts calls and loops down to its next poll. Its own count of 50 makes all code nearly a tenth slower.
const MIN_COUNT = 16;
const MAX_COUNT = 2048;

/**
 * Sends `signal` to Python twenty times a second while it runs. Python polls the first element of its interrupt
 * buffer, which another thread would write. A static host allows no shared memory, so here it is a getter.
 */
export function signalRegularly(pyodide, signal) {
  const runtime = pyodide._module;
  const countdown = runtime.__Py_emscripten_signal_clock;
  let count = MIN_COUNT;
  let polledAt = 0;
  let signalledAt = 0;
  pyodide.setInterruptBuffer({
    get 0() {
      const now = performance.now();
      // A loop of slow calls, as into numpy, would otherwise go seconds between polls.
      count = now - polledAt > SIGNAL_MILLISECONDS ? MIN_COUNT : Math.min(2 * count, MAX_COUNT);
      polledAt = now;
      if (countdown) runtime.HEAP32[countdown >>> 2] = count;
      if (now - signalledAt < SIGNAL_MILLISECONDS) return 0;
      signalledAt = now;
      return signal;
    },
    set 0(_cleared) {},
  });
}
