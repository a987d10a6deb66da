"""Memory over an hour of the monkey's play in each bundled game, and over 1,000 launches. It should be flat."""

from __future__ import annotations

import gc
import os
import subprocess
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from random import Random

from benchmarks.harness import Row, check, in_new_process
from simulator import Simulator
from simulator.driver.loader import bundled_games
from simulator.testing.monkey.antics import Antics
from simulator.testing.steps import Performer

MINUTE = 3600  # frames
FLAT = 1.1  # caches are still filling, up to their limits, when the baseline is taken
LEAVING = {"home", "answer", "relaunch"}  # a new launch would hide what the old one had kept


def resident_bytes() -> int:
    gc.collect()
    return 1024 * int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())]))


def an_hour_of(game: str) -> Row:
    sim = Simulator(game)
    performer, steps, gestures, sizes = Performer(sim), iter(Antics(sim._session, Random(1))), 0, []
    for minutes in (10, 60):
        while sim.frame < minutes * MINUTE:
            step = next(steps)
            if step.method not in LEAVING or not sim.running:
                performer.perform(step)
                gestures += step.is_gesture
        sizes.append(resident_bytes())
    check(gestures > 1000, "the monkey played")
    return Row(f"Memory after an hour of {game}", "ten minutes", *sizes[::-1], at_most=FLAT, unit="B", table="growth")


def launches() -> Row:
    games, sizes = bundled_games(), []
    for count in range(1, 1001):
        with Simulator(games[count % len(games)], seed=count) as sim:
            sim.step(2)
            check(sim.screenshot().any(), "the game drew something")
        if count in (100, 1000):
            sizes.append(resident_bytes())
    work = "Memory after 1,000 launches, each with a screenshot"
    return Row(work, "100", *sizes[::-1], at_most=FLAT, unit="B", table="growth")


def run() -> Iterator[Row]:
    """Nothing here is timed, so the processes run side by side."""
    jobs = [*((an_hour_of, game) for game in bundled_games()), (launches,)]
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        yield from threads.map(lambda job: in_new_process(*job), jobs)
