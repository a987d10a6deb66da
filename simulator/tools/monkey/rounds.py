"""Random play, cut into rounds. Each starts from a fresh launch and a seed of its own, so any core can play any."""

from __future__ import annotations

import multiprocessing
from collections.abc import Callable, Collection, Generator, Iterator
from concurrent.futures import wait
from contextlib import closing
from dataclasses import replace
from functools import partial
from random import Random
from typing import NamedTuple

from simulator.device.steps import Step
from simulator.session.observers import Progress
from simulator.session.session import Session
from simulator.tools.game_layers import defined_layers
from simulator.tools.monkey.generator import MoveGenerator
from simulator.tools.monkey.processes import require_picklable, shared_values, stop_requested, worker_pool
from simulator.tools.monkey.report import Discovery, MonkeyReport
from simulator.tools.trial import Setup, StepRunner, Trial, collecting_warnings

# frames in a round
SHORTEST = 1_200
LONGEST = 76_800


class Round(NamedTuple):
    """One launch of the game, to be played at random."""

    seed: int  # the game's
    monkey_seed: str
    frames: int


class RoundResult(NamedTuple):
    """What a round reached."""

    frames: int
    gestures: int
    layers: set[str]  # reached
    defined: set[str]  # by the game
    warnings: list[str]
    discovery: Discovery | None


def play_at_random(setup: Setup, frames: int, jobs: int, report: MonkeyReport, progress: Progress) -> Discovery | None:
    """Play until a round ends in a fault or at the goal, and add what is reached to `report`."""
    rounds = plan(setup.options.seed, frames)
    jobs = min(jobs, len(rounds))

    def played(count: int) -> None:
        progress(min(count, frames), frames, f"Playing: {count:,} of {frames:,} frames")

    results = _play_on_cores(setup, rounds, played, jobs) if jobs > 1 else _play_here(setup, rounds, played)
    with closing(results):
        for result in filter(None, results):
            report.add(result.frames, result.gestures, result.layers, result.defined, result.warnings)
            if result.discovery:
                return result.discovery
    return None


def wander(session: Session, frames: int, seed: int = 0, *, without: Collection[str] = ()) -> Iterator[Step]:
    """Play a launched session at random for about `frames`, and yield each step once it is made.

    `without` names kinds of move to leave out, such as "rotate". What the game raises is raised here.
    """
    runner = StepRunner(session)
    end = session.device.frame + frames
    for step in MoveGenerator(runner, Random(seed), without=without):
        if session.device.frame >= end:
            return
        runner.attempt(step)
        yield step


def plan(seed: int, frames: int) -> list[Round]:
    """Short rounds are quick to shrink and long ones get far, so lengths go 1, 2, 1, 4, 1, 2, 1, 8 and so on."""
    rounds: list[Round] = []
    longest = min(max(frames // 8, 2 * SHORTEST), LONGEST)
    left = frames
    while left:
        number = len(rounds) + 1
        multiple = number & -number  # the largest power of two that divides it
        length = min(SHORTEST * multiple, longest, left)
        rounds.append(Round(seed=seed + number - 1, monkey_seed=f"{seed} {number}", frames=length))
        left -= length
    return rounds


def _play_here(
    setup: Setup, rounds: list[Round], played: Callable[[int], None]
) -> Generator[RoundResult | None, None, None]:
    total = 0

    def advance(frames: int) -> None:
        nonlocal total
        total += frames
        played(total)

    return (_play(setup, round, advance) for round in rounds)


def _play_on_cores(
    setup: Setup, rounds: list[Round], played: Callable[[int], None], jobs: int
) -> Generator[RoundResult | None, None, None]:
    """The results come in the rounds' order, so they do not depend on the count of cores."""
    require_picklable(setup.check)
    counts = multiprocessing.RawArray("q", len(rounds))  # one writer each, so a killed worker leaves no lock held
    with worker_pool(jobs, counts) as pool:
        futures = [pool.submit(_play, setup, round, partial(_count, index)) for index, round in enumerate(rounds)]
        for future in futures:
            while wait([future], timeout=0.1).not_done:
                played(sum(counts))
            yield future.result()


def _count(index: int, frames: int) -> None:
    shared_values()[0][index] += frames


def _play(setup: Setup, round: Round, advance: Callable[[int], None]) -> RoundResult | None:
    """`advance` is told of the frames that pass. There is no result after Ctrl-C."""
    if stop_requested():
        return None
    setup = replace(setup, options=setup.options.replace(seed=round.seed))
    trial = Trial(setup)
    layers = set[str]()
    device = trial.session.device

    def steps() -> Iterator[Step]:
        counted = 0
        for step in MoveGenerator(trial.runner, Random(round.monkey_seed)):
            layers.update(device.layer_names)
            advance(device.frame - counted)
            counted = device.frame
            if counted >= round.frames or stop_requested():
                return
            yield step

    with collecting_warnings() as warnings:
        trial.play(steps())
    layers.update(device.layer_names)
    gestures = sum(step.is_gesture for step in trial.steps)
    ending = trial.result()
    discovery = Discovery(setup, trial.steps, ending) if ending else None
    return RoundResult(device.frame, gestures, layers, defined_layers(trial.session), warnings, discovery)
