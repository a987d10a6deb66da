"""The exploring monkey on small gated games, beside the random monkey with the same number of new frames."""

from __future__ import annotations

import os
import statistics
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.harness import Table, check, in_new_process
from simulator.tools.monkey import run_monkey

GATED = Path(__file__).with_name("gated")
GAMES = {  # the most frames that each is given
    "bridge": 300_000,
    "countdown": 30_000,
    "crates": 30_000,
    "duel": 30_000,
    "dungeon": 300_000,
    "keypad": 300_000,
    "ledges": 30_000,
    "marble": 30_000,
    "pump": 30_000,
    "runner": 30_000,
    "safe": 30_000,
    "swipes": 30_000,
    "wire": 30_000,
}
SEEDS = 5
HEADINGS = ["Gated game", "Explorer wins", "Frames: median (most)", "Random monkey wins"]


def attempt(name: str, seed: int) -> tuple[bool, int, bool]:
    """Whether exploring wins, in how many frames, and whether random play wins in as many."""
    explored = run_monkey(GATED / f"{name}.py", seed=seed, frames=GAMES[name], goal="Won", explore=True)
    played = run_monkey(GATED / f"{name}.py", seed=seed, frames=explored.frames, goal="Won")
    check(not explored.fault and not played.fault, f"{name} has no fault, but: {explored.fault or played.fault}")
    check(not explored.goal_run or explored.goal_run.repeats, f"the way through {name} replays")
    return explored.goal_reached, explored.frames, played.goal_reached


def row(name: str, seeds: Sequence[int] = range(SEEDS)) -> list[str]:
    """Nothing is timed, so the seeds run side by side. Each has one worker, so any machine gets the same figures."""
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        results = list(threads.map(lambda seed: in_new_process(attempt, name, seed), seeds))
    wins, frames, random_wins = zip(*results, strict=True)
    needed = f"{statistics.median_high(frames):,} ({max(frames):,})"
    return [name, f"{sum(wins)} of {len(seeds)}", needed, f"{sum(random_wins)} of {len(seeds)}"]


def run() -> Iterator[Table]:
    yield Table("explore", [HEADINGS, *map(row, GAMES)])
