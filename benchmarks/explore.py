"""The exploring monkey on small gated games, beside the random monkey with the same number of new frames."""

from __future__ import annotations

import os
import statistics
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest import mock

from benchmarks.goal_progress import MEASURES, Outcome, ProgressMeter, wins
from benchmarks.harness import Table, check, in_new_process
from simulator.tools.monkey import run_monkey

GATED = Path(__file__).with_name("gated")
GAMES = list(MEASURES)
FRAMES = 30_000
SEEDS = range(2, 5)  # 0 and 1 are those on which the heuristics were compared
HEADINGS = ["Gated game", "Explorer wins", "After frames", "Its progress", "Random monkey wins", "Its progress"]


def attempt(name: str, seed: int, frames: int, explore: bool) -> Outcome:
    """One run with one worker, so that any machine gets the same result."""
    game = GATED / f"{name}.py"
    meter = ProgressMeter(game, frames)
    with mock.patch("simulator.tools.monkey.run.GOAL_BUDGET", 1):  # the way there need not be shortened
        report = run_monkey(game, seed=seed, frames=frames, goal="Won", explore=explore, check=meter.note_frame)
    check(not report.fault, f"{name} has no fault, but: {report.fault}")
    check(not report.goal_run or report.goal_run.repeats, f"the way through {name} replays")
    return meter.outcome()


def attempts(name: str, seeds: Sequence[int], frames: int, *, explore: bool) -> list[Outcome]:
    """Nothing is timed, so the seeds run side by side."""
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        return list(threads.map(lambda seed: in_new_process(attempt, name, seed, frames, explore), seeds))


def row(name: str, seeds: Sequence[int] = SEEDS, frames: int = FRAMES) -> list[str]:
    explored = attempts(name, seeds, frames, explore=True)
    played = attempts(name, seeds, frames, explore=False)
    needed = sorted(outcome.won_after for outcome in explored if outcome.won_after)
    after = "; ".join(f"{each:,}" for each in needed)
    return [name, wins(explored), after, _progress(explored), wins(played), _progress(played)]


def _progress(outcomes: list[Outcome]) -> str:
    return f"{statistics.fmean(outcome.progress for outcome in outcomes):.0%}"


def run() -> Iterator[Table]:
    yield Table("explore", [HEADINGS, *map(row, GAMES)])
