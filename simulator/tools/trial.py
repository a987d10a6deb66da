"""`Trial`: one launch of a game, on which steps are made until one breaks it. The monkey and codegen both use it."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from typing import NamedTuple

from engine.errors import InvalidValueError, PocketsimError, PocketsimWarning
from engine.runtime.game import Game
from simulator.device.device import Device
from simulator.device.launch_options import LaunchOptions
from simulator.device.steps import FINGER_METHODS, Step, wait
from simulator.driver import queries
from simulator.driver.gestures import Finger
from simulator.driver.simulator import Simulator
from simulator.replay.playback import suppress_output
from simulator.session.error_report import describe, game_frames
from simulator.session.loader import GameError, GameFile
from simulator.session.observers import RunObserver
from simulator.session.session import Session
from simulator.session.watchdog import StuckFrameError, frame_timeout

TARGET_TIMEOUT = 1  # seconds to wait for a named target. Waiting is slow, and most trials that wait long fail
LONGEST_SUMMARY = 60
_FRAMELESS = ("send", "route", "set_network_delay")  # steps that count, though no frame passes in them

Check = Callable[[Simulator], object]


@dataclass(frozen=True)
class Setup:
    """What a trial launches, and what ends it."""

    game: Game | GameFile
    options: LaunchOptions
    check: Check | None = None  # called after each frame; an exception from it is a fault
    goal: str | None = None  # a layer's name
    stuck_after: float | None = None  # seconds for one frame, in place of the caller's limit
    interrupted: Callable[[], bool] | None = None  # whether the user has asked to stop, which shortens that


class Crash(NamedTuple):
    """An exception from a game, reduced to what tells it from another."""

    identity: tuple[object, ...]  # its type and the game's line: the same for two runs that broke in the same way
    text: str
    summary: str


class Ending(NamedTuple):
    """What ended a trial early."""

    crash: Crash | None  # None if it was the goal
    is_stuck: bool
    slowest: float  # seconds, of the frames that did end


class ExecutedStep(NamedTuple):
    """A step as it was made."""

    step: Step
    frames: int  # that it took
    place: tuple[object, ...]  # where the game was before it: two steps with the same place may bound a detour


class StepRunner:
    """Makes steps on one session, and keeps track of the fingers that they leave down."""

    def __init__(self, session: Session) -> None:
        self.sim = Simulator.from_session(session)
        self.held: dict[int, tuple[float, float]] = {}
        """Where each finger that is down is."""
        self._fingers: dict[int, Finger] = {}

    def run(self, step: Step) -> None:
        """Make the call, on the simulator or on the finger that the step names."""
        finger = step.finger
        owner = self._fingers[finger] if finger is not None and step.method in FINGER_METHODS else self.sim
        result = getattr(owner, step.method)(*step.args, **step.options)
        if finger is None:
            return
        if step.method == "touch_down":
            self._fingers[finger] = result
        if step.args:
            self.held[finger] = step.args
        else:
            del self._fingers[finger]
            del self.held[finger]

    def attempt(self, step: Step) -> bool:
        """Make a step unless the simulator refuses it, as it does typing once the keyboard has gone."""
        if step.method in FINGER_METHODS and step.finger not in self.held:
            return False
        start = self.sim.frame
        try:
            self.run(step)
        except PocketsimError as error:
            has_no_target = isinstance(error, queries.TargetError) and not game_frames(error)
            if self.sim.frame > start and not has_no_target:  # the game runs only within a frame
                raise
            return False
        return True


class Trial:
    """A step that cannot be made is left out. With `strict` it is a crash, as it would be in a test."""

    def __init__(self, setup: Setup, *, record: bool = False, strict: bool = False) -> None:
        self.setup = setup
        self.session = Session(setup.game, setup.options, record=record)
        self.runner = StepRunner(self.session)
        self.executed: list[ExecutedStep] = []
        """The steps made so far. A strict trial makes just those that it is given, and keeps no list."""
        self.crash: Crash | None = None
        self.is_stuck = False
        """Whether the crash is a frame that did not end."""
        self.check_failed = False
        """Whether the crash came from the check."""
        self.goal_reached = False
        self._make = self.runner.run if strict else self._make_if_possible
        self._slowest = 0.0
        self._is_launched = False
        self._is_lost = False  # a named target never came

    @property
    def steps(self) -> list[Step]:
        """The steps made so far."""
        return [executed.step for executed in self.executed]

    @property
    def ending(self) -> object:
        """Equal for two trials that broke the game in the same way, or that both reached the goal."""
        return self.crash.identity if self.crash else self.goal_reached

    def result(self) -> Ending | None:
        """How it ended, as a value that can pass between processes. None if nothing came of it."""
        if not self.crash and not self.goal_reached:
            return None
        return Ending(self.crash, self.is_stuck, self._slowest)

    def play(self, steps: Iterable[Step]) -> Trial:
        """Make the steps and close the session."""
        try:
            self.advance(steps)
        finally:
            self.session.close()
        return self

    def advance(self, steps: Iterable[Step], *, checked: bool = True) -> None:
        """Make more steps, launching the game first if need be. Each is asked for once the one before is made."""
        setup = self.setup
        session = self.session
        observers = [_CheckObserver(self, setup.check)] if setup.check and checked else []
        limit = frame_timeout(setup.stuck_after, interrupted=setup.interrupted) if setup.stuck_after else nullcontext()
        with limit as timeout, session.observed_by(*observers):
            try:
                with session.running_game():
                    self._make_all(steps)
            except KeyboardInterrupt:
                raise
            except BaseException as error:  # sys.exit() in the game and pytest.fail() in a check are no Exception
                if session.device.game is None and isinstance(error, InvalidValueError) and not game_frames(error):
                    raise  # a wrong option, such as the layer to start at
                self.crash = crash_of(error)
                self.is_stuck = isinstance(error, StuckFrameError)
        if timeout:
            self._slowest = max(self._slowest, timeout.slowest)

    def _make_all(self, steps: Iterable[Step]) -> None:
        if not self._is_launched:
            self._is_launched = True
            self.session.launch()
        if self._is_over():
            return
        for step in steps:
            self._make(step)
            if self._is_over():
                return

    def _is_over(self) -> bool:
        if self.setup.goal:
            self.goal_reached = queries.layer_named(self.session, self.setup.goal) is not None
        return self._is_lost or self.goal_reached

    def _make_if_possible(self, step: Step) -> None:
        device = self.session.device
        start = device.frame
        place = (*device.layer_names, device.state)
        if step.start:  # it may have been meant for another orientation
            x, y = device.viewport.clamp(step.start)
            step = step.starting_at((x, y)) or step
        is_named = step.method == "tap" and isinstance(step.args[0], str)
        try:
            if not self.runner.attempt(step._replace(options={"timeout": TARGET_TIMEOUT}) if is_named else step):
                step = wait(0)
                self._is_lost = is_named
        finally:  # a step that crashed was made too
            frames = device.frame - start
            if frames or step.finger is not None or step.method in _FRAMELESS:
                self.executed.append(ExecutedStep(wait(frames) if step.is_wait else step, frames, place))


class _CheckObserver(RunObserver):
    """Calls the user's check after every frame in which the game is running."""

    def __init__(self, trial: Trial, check: Check) -> None:
        self._trial = trial
        self._check = check

    def on_frame(self, device: Device) -> None:
        if not device.running:
            return
        try:
            self._check(self._trial.runner.sim)
        except BaseException:
            self._trial.check_failed = True
            raise


def crash_of(error: BaseException) -> Crash:
    """Raises `error` again if it means that there is no game to play."""
    if isinstance(error, GameError) or (isinstance(error, SyntaxError) and os.path.isfile(error.filename or "")):
        raise error
    where = [(frame.filename, frame.lineno) for frame in game_frames(error)[-1:]]
    summary = " ".join(f"{type(error).__name__}: {error}".split()).removesuffix(":")
    if len(summary) > LONGEST_SUMMARY:
        summary = f"{summary[: LONGEST_SUMMARY - 1]}…"
    return Crash((type(error).__name__, *where), describe(error), summary)


@contextmanager
def collecting_warnings() -> Iterator[list[str]]:
    """Silence the game. When the block ends, the list holds the warnings that it caused."""
    messages: list[str] = []
    with suppress_output(), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default", PocketsimWarning)
        yield messages
    messages += [str(warning.message) for warning in caught]
