"""The clock by which tools time a frame."""

import sys
import time

# Processor time leaves out what other programs do meanwhile. On Windows it ticks only 64 times a second,
# and a browser has none.
cpu_seconds = time.perf_counter if sys.platform in ("win32", "emscripten") else time.thread_time
