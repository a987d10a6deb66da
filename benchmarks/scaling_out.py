"""The monkey and a suite under pytest-xdist, on one core and on two. Each time includes starting the processes."""

from __future__ import annotations

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Row, check

FRAMES = 48_000
TESTS = 36
SUITE = f"""
import pytest

@pytest.mark.parametrize("seed", range({TESTS}))
def test_each_move_scores(launch, seed):
    sim = launch("gems", seed=seed)
    sim.tap("Play")
    for _ in range(12):
        move = sim.wait_for(sim.top.find_move, timeout=30)
        score = sim.top.score
        sim.swipe(*move)
        sim.wait(1.5)
        assert sim.top.score > score
"""


def timed(folder: str, *arguments: str) -> tuple[float, str]:
    start = time.perf_counter()
    result = subprocess.run([sys.executable, "-m", *arguments], cwd=folder, capture_output=True, text=True, check=False)
    check(result.returncode == 0, f"{arguments[0]} passes, but it said:\n{result.stdout}{result.stderr}")
    return time.perf_counter() - start, result.stdout


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        monkey = "simulator", "monkey", "gems", f"--frames={FRAMES}"
        (one, alone), (two, shared) = (timed(folder, *monkey, f"--jobs={jobs}") for jobs in (1, 2))
        check(alone == shared and "Play" in alone, "the monkey plays the same on any number of cores")
        yield Row(f"The monkey, {FRAMES:,} frames of gems, on two cores", "one core", two, one, table="growth")

        Path(folder, "test_gems.py").write_text(SUITE)
        (one, alone), (two, shared) = (timed(folder, "pytest", "-q", f"-n{workers}") for workers in (0, 2))
        check(f"{TESTS} passed" in alone and f"{TESTS} passed" in shared, "every test ran")
        yield Row(f"{TESTS} tests of gems under pytest-xdist, on two cores", "one core", two, one, table="growth")
