"""A short run that takes a screenshot, on a machine that has compiled nothing, beside the same run without one."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from time import perf_counter

from benchmarks.harness import Row, check, interleave

RUNS = (("gems", "iphone"), ("quest", "iphone"), ("cavern", "iphone"), ("hopper", "iphone"), ("gems", "iphone-15"))


def run_game(folder: str, *words: str) -> None:
    command = [sys.executable, "-m", "simulator", "run", "--headless", "--frames", "60", *words]
    done = subprocess.run(command, env={**os.environ, "NUMBA_CACHE_DIR": folder}, capture_output=True, text=True)
    check(done.returncode == 0, f"{' '.join(command)} would succeed, but it said:\n{done.stderr}")


def time_of_children() -> float:
    """The CPU time of the processes that have ended. Windows does not count it, so there it is the clock's."""
    times = os.times()
    return perf_counter() if sys.platform == "win32" else times.children_user + times.children_system


def run() -> Iterator[Row]:
    for game, device in RUNS:
        with tempfile.TemporaryDirectory() as folder:
            plain = partial(run_game, folder, game, "--device", device)
            shooting = partial(plain, "--screenshot", f"{folder}/screen.png", "--force")
            times = interleave(shooting, plain, rounds=5, clock=time_of_children)
            check(
                os.listdir(folder) == ["screen.png"] and Path(folder, "screen.png").stat().st_size, "nothing compiled"
            )
        yield Row(f"60 frames of {game} on `{device}`, with a first screenshot", "no screenshot", *times, at_most=1.5)
