// Lets the watchdog (session/watchdog.py) look at a game that never returns to the browser.

const SIGNAL_MILLISECONDS = 50;
const POLLS_BETWEEN_LOOKS = 16; // Python polls every few microseconds, and reading the time costs more than a poll

/**
 * Sends `signal` to Python twenty times a second while it runs. Python polls the first element of its interrupt
 * buffer, which another thread would write. A static host allows no shared memory, so here it is a getter.
 */
export function signalRegularly(pyodide, signal) {
  let polls = 0;
  let last = 0;
  pyodide.setInterruptBuffer({
    get 0() {
      if (++polls < POLLS_BETWEEN_LOOKS) return 0;
      polls = 0;
      const now = performance.now();
      if (now - last < SIGNAL_MILLISECONDS) return 0;
      last = now;
      return signal;
    },
    set 0(_cleared) {},
  });
}
