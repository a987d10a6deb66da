"""Memory over an hour of the monkey's play in each bundled game, and over 1,000 launches. It should be flat."""

from __future__ import annotations

import ctypes
import gc
import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from random import Random

from benchmarks.harness import Row, check, in_new_process
from simulator import Simulator
from simulator.device.launch_options import LaunchOptions
from simulator.device.steps import Step
from simulator.render.software.rasteriser import expect_many_frames
from simulator.session.loader import bundled_games, find_game
from simulator.tools.monkey.generator import MoveGenerator
from simulator.tools.trial import Setup, Trial

MINUTE = 3600  # frames
FLAT = 1.1  # caches are still filling, up to their limits, when the baseline is taken
LEAVING = {"home", "answer", "relaunch"}  # a new launch would hide what the old one had kept


def resident_bytes() -> int:
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)  # glibc holds on to some of what is freed, more or less by chance
    return 1024 * int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(os.getpid())]))


def an_hour_of(game: str) -> Row:
    trial = Trial(Setup(find_game(game), LaunchOptions(seed=1)), record=True)
    sizes = []

    def steps() -> Iterator[Step]:
        device = trial.session.device
        actions = iter(MoveGenerator(trial.runner, Random(1)))
        for minutes in (10, 60):
            while device.frame < minutes * MINUTE:
                trial.executed.clear()  # the monkey's own notes are not the game's memory
                step = next(actions)
                if step.method not in LEAVING or not device.running:
                    yield step
            sizes.append(resident_bytes())

    trial.play(steps())
    check(len(sizes) == 2, f"{game} would last the hour, but: {trial.crash and trial.crash.text}")
    return Row(f"Memory after an hour of {game}", "ten minutes", *sizes[::-1], at_most=FLAT, unit="B", table="growth")


def launches() -> Row:
    expect_many_frames()
    games = bundled_games()
    sizes = []
    pictures = 0
    for count in range(1, 1001):
        with Simulator(games[count % len(games)], seed=count) as sim:
            sim.step(2)
            pictures += sim.screenshot().any()
        if count in (100, 1000):
            sizes.append(resident_bytes())
    check(pictures > count / 2, "the games drew something, apart from those that begin in the dark")
    work = "Memory after 1,000 launches, each with a screenshot"
    return Row(work, "100", *sizes[::-1], at_most=FLAT, unit="B", table="growth")


def run() -> Iterator[Row]:
    """Nothing here is timed, so the processes run side by side."""
    jobs = [*((an_hour_of, game) for game in bundled_games()), (launches,)]
    with ThreadPoolExecutor(os.cpu_count()) as threads:
        yield from threads.map(lambda job: in_new_process(*job), jobs)
