"""`run_monkey`: checks the options, plays or explores, and shrinks what it finds."""

from __future__ import annotations

import math
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from engine.assets.folders import files_under
from engine.assets.names import is_code
from engine.errors import InvalidValueError, choose
from engine.files import PathLike
from engine.layers.layer import Layer
from engine.runtime.game import Game
from simulator.device.launch_options import LaunchOptions, given_settings
from simulator.recording.format import MAX_FRAME
from simulator.replay.playback import suppress_output
from simulator.session.loader import find_game
from simulator.session.observers import Progress, no_progress
from simulator.session.watchdog import SECONDS
from simulator.tools.game_layers import known_layers
from simulator.tools.monkey.explore.search import explore_game
from simulator.tools.monkey.processes import stop_requested, stopping_on_ctrl_c
from simulator.tools.monkey.report import Discovery, Fault, GoalRun, MonkeyReport
from simulator.tools.monkey.rounds import play_at_random
from simulator.tools.monkey.shrinking import BUDGET, Shrinker
from simulator.tools.trial import Check, Setup, Trial

FRAMES = 36_000  # ten minutes of play
EXPLORE_FRAMES = 300_000
MAX_FRAMES = 100 * MAX_FRAME
MEMORY = 2048  # megabytes of checkpoints
GOAL_BUDGET = 60_000  # frames to spend on shortening a way to the goal, most of whose steps are needed
KNOWN_STUCK_AFTER = 0.25  # seconds, when replaying a run that is known to get stuck


def run_monkey(
    game: Game | PathLike,
    *,
    seed: int = 0,
    frames: int | None = None,
    jobs: int = 1,
    device: PathLike = "iphone",
    orientation: str | None = None,
    limits: str = "strict",
    storage: Mapping[str, Any] | None = None,
    start: str | None = None,
    now: datetime | str | None = None,
    language: str | None = None,
    explore: bool = False,
    goal: str | type[Layer] | None = None,
    check: Check | None = None,
    recordings: PathLike | Iterable[PathLike] = (),
    corpus: PathLike | None = None,
    memory: float = MEMORY,
    stuck_after: float = SECONDS,
    progress: Progress | None = None,
) -> MonkeyReport:
    """Play a game at random, or `explore` it, until it breaks, reaches the layer `goal` or has played `frames`.

    `check(sim)` is called after every frame, and an exception from it is a fault. So is a frame that takes
    `stuck_after` seconds. Exploring begins from `recordings` too, keeps its runs in the folder `corpus`, and uses up
    to `memory` megabytes of checkpoints. With `progress`, Ctrl-C ends the run with a report.

    The same arguments give the same report. Random play's does not depend on `jobs`.
    """
    if isinstance(recordings, (str, os.PathLike)):
        recordings = [recordings]
    paths = [Path(each) for each in recordings]
    explore = explore or bool(paths) or corpus is not None
    if frames is None:
        frames = EXPLORE_FRAMES if explore else FRAMES
    _validate(game, frames, jobs, storage, check, memory, stuck_after)
    options = LaunchOptions(
        device=device,
        orientation=orientation,
        seed=seed,
        limits=limits,
        storage=storage,
        start=start,
        settings=given_settings(now=now, language=language),
    )
    found = game if isinstance(game, Game) else find_game(game)
    setup = Setup(found, options, check=check, stuck_after=stuck_after, interrupted=stop_requested)
    report = MonkeyReport()
    tell = progress or no_progress
    with stopping_on_ctrl_c() if progress else nullcontext():
        with suppress_output():
            launched = Trial(setup).play([])  # refuses bad options here, and not in each worker
        if goal is not None and not launched.crash:
            setup = replace(setup, goal=_goal_name(goal, launched))
        ending = launched.result()
        if ending:
            discovery: Discovery | None = Discovery(setup, [], ending)
        elif explore:
            folder = None if corpus is None else Path(corpus)
            discovery = explore_game(
                setup, report, frames=frames, jobs=jobs, memory=memory, recordings=paths, folder=folder, progress=tell
            )
        else:
            discovery = play_at_random(setup, frames, jobs, report, tell)
        report.interrupted = stop_requested()
        if discovery:
            with suppress_output():
                _shrink(discovery, report, tell)
    return report


def _validate(
    game: object, frames: int, jobs: int, storage: object, check: object, memory: float, stuck_after: float
) -> None:
    if not isinstance(frames, int) or not 1 <= frames <= MAX_FRAMES:
        raise InvalidValueError(f"frames is {frames!r}. It takes a whole number from 1 to {MAX_FRAMES:,}.")
    if not isinstance(jobs, int) or jobs < 1 or (jobs > 1 and isinstance(game, Game)):
        raise InvalidValueError(f"jobs is {jobs!r}. It takes a count of processes, and only 1 for a Game object.")
    if storage is not None and not isinstance(storage, Mapping):
        raise InvalidValueError("The monkey never writes to a saved game. Give storage as a dict of first values.")
    if check is not None and not callable(check):
        raise InvalidValueError(f"check is {check!r}. It takes a function of the simulator, which raises on a fault.")
    if not isinstance(memory, (int, float)) or not memory >= 0:
        raise InvalidValueError(f"memory is {memory!r}. It takes megabytes, or 0 for no checkpoints.")
    if not isinstance(stuck_after, (int, float)) or not 0 < stuck_after <= math.inf:
        raise InvalidValueError(f"stuck_after is {stuck_after!r}. It takes seconds above 0.")


def _goal_name(goal: str | type[Layer], launched: Trial) -> str:
    """Refuse a goal that no play could reach. Its class may be in a module that the game has not imported yet."""
    name = getattr(goal, "__name__", goal)
    game = launched.setup.game
    if isinstance(game, Game) and isinstance(name, str):
        return name
    known = {cls.__name__ for cls in known_layers(launched.session)}
    if name not in known and not isinstance(game, Game):
        mention = re.compile(rb"class\s+%b\b" % re.escape(str(name).encode()))
        if any(mention.search(path.read_bytes()) for path in files_under(game.folder) if is_code(path)):
            return str(name)
    return choose("layer", name, sorted(known - {"Layer", "Screen"}))


def _shrink(discovery: Discovery, report: MonkeyReport, progress: Progress) -> None:
    setup, steps, (crash, is_stuck, slowest) = discovery
    found_after = sum(step.is_gesture for step in steps)
    activity = "Found a fault" if crash else "Reached the goal"
    if is_stuck:
        enough = max(KNOWN_STUCK_AFTER, 3 * slowest)
        setup = replace(setup, stuck_after=min(enough, setup.stuck_after or enough))
    trial = Trial(setup).play(steps)
    repeats = trial.ending == (crash.identity if crash else True)

    def show(share: float, gestures: int) -> None:
        progress(share, 1, f"{activity}. Shrinking, with {gestures:,} left")

    if repeats and not stop_requested():
        shrinker = Shrinker(trial, show, budget=BUDGET if crash else GOAL_BUDGET)
        shrinker.shrink()
        trial = shrinker.best
        steps = trial.steps
        crash = trial.crash
    if crash:
        report.fault = Fault(setup, steps, found_after, repeats, crash, trial.check_failed)
    else:
        report.goal_reached = True
        report.goal_run = GoalRun(setup, steps, found_after, repeats)
