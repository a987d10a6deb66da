"""The clock by which tools time a frame."""

import sys
import time

# Processor time leaves out what other programs do meanwhile. On Windows it ticks only 64 times a second.
cpu_seconds = time.perf_counter if sys.platform == "win32" else time.thread_time
