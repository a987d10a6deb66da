"""A run is cut into rounds. Each starts from a fresh launch and a seed of its own, so any core can play any."""

from __future__ import annotations

import multiprocessing
import signal
import warnings
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from random import Random
from typing import Any, NamedTuple

from engine.errors import PocketsimError, PocketsimWarning
from simulator.driver.loader import layer_classes
from simulator.testing.crashes import Crash
from simulator.testing.evidence import hushed
from simulator.testing.monkey.antics import Antics
from simulator.testing.monkey.trial import Setup, Trial
from simulator.testing.steps import Step

SHORTEST, LONGEST = 1_200, 76_800  # frames in a round

_counts: Any = None  # in a worker: the frames played in each round, shared with the parent


class Round(NamedTuple):
    seed: int  # the game's
    monkey_seed: str
    frames: int


class Played(NamedTuple):
    round: Round
    frames: int
    gestures: int
    layers: set[str]  # reached
    defined: set[str]  # by the game
    warnings: list[str]
    crash: Crash | None
    steps: list[Step]  # kept only after a crash


class WorkerError(PocketsimError):
    exit_code = 1


def plan(seed: int, frames: int) -> list[Round]:
    """Short rounds are quick to shrink and long ones get far, so lengths go 1, 2, 1, 4, 1, 2, 1, 8 and so on."""
    rounds: list[Round] = []
    longest, left = min(max(frames // 8, 2 * SHORTEST), LONGEST), frames
    while left:
        number = len(rounds) + 1
        rounds.append(Round(seed + number - 1, f"{seed} {number}", min(SHORTEST * (number & -number), longest, left)))
        left -= rounds[-1].frames
    return rounds


def play_here(setup: Setup, rounds: list[Round], progress: Callable[[int], None]) -> Generator[Played, None, None]:
    total = 0

    def advance(frames: int) -> None:
        nonlocal total
        total += frames
        progress(total)

    return (_play(setup, round, advance) for round in rounds)


def play_on_cores(
    setup: Setup, rounds: list[Round], progress: Callable[[int], None], jobs: int
) -> Generator[Played, None, None]:
    """The results come in the rounds' order, so they do not depend on the count of cores."""
    context, others = multiprocessing.get_context("spawn"), multiprocessing.active_children()
    counts = context.RawArray("q", len(rounds))  # one writer each, so a killed worker leaves no lock held
    pool = ProcessPoolExecutor(jobs, context, _start_worker, (counts,))
    workers = []
    try:
        futures = [pool.submit(_play, setup, round, partial(_count, index)) for index, round in enumerate(rounds)]
        workers = [process for process in multiprocessing.active_children() if process not in others]
        for future in futures:
            while wait([future], timeout=0.1).not_done:
                progress(sum(counts))
            yield future.result()
    except BrokenProcessPool:
        raise WorkerError("The game ended one of the monkey's processes outright. Run it with --jobs 1.") from None
    finally:
        for process in workers:  # they hold nothing, and one may be in a long round or an endless loop
            process.kill()
        pool.shutdown()


def _start_worker(counts: Any) -> None:
    global _counts
    _counts = counts
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer


def _count(index: int, frames: int) -> None:
    _counts[index] += frames


def _play(setup: Setup, round: Round, advance: Callable[[int], None]) -> Played:
    """`advance` is told of the frames that pass."""
    trial, layers = Trial(setup, round.seed), set[str]()
    device = trial.session.device

    def steps() -> Iterator[Step]:
        told = 0
        for step in Antics(trial.session, Random(round.monkey_seed)):
            layers.update(device.layer_names)
            advance(device.frame - told)
            told = device.frame
            if told >= round.frames:
                return
            yield step

    with hushed(), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default", PocketsimWarning)
        trial.play(steps())
    layers.update(device.layer_names)
    gestures, said = sum(step.is_gesture for step in trial.steps), [str(warning.message) for warning in caught]
    return Played(
        round, device.frame, gestures, layers, _defined(trial), said, trial.crash, trial.steps if trial.crash else []
    )


def _defined(trial: Trial) -> set[str]:
    """The game's own layers, apart from those that others are built on."""
    namespace = trial.session.app.namespace
    classes = [
        value
        for module in (namespace.modules() if namespace else [])
        for value in layer_classes([module])
        if value.__module__ == module.__name__
    ]
    return {cls.__name__ for cls in classes if not cls.__subclasses__()}
