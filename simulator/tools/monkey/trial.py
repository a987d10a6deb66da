"""`Trial`: one launch of the game, on which steps are tried until one breaks it or reaches the goal."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from engine.errors import InvalidValueError, PocketsimError, PocketsimWarning
from engine.layers.layer import Layer
from engine.runtime.game import Game
from simulator.device.launch_options import LaunchOptions
from simulator.driver import queries
from simulator.driver.simulator import Simulator
from simulator.replay.output import suppress_output
from simulator.session.error_report import game_frames
from simulator.session.loader import GameFile, layer_classes
from simulator.session.namespace import Namespace
from simulator.session.session import Session
from simulator.session.watchdog import SECONDS, StuckFrameError, Watchdog
from simulator.tools.crashes import Crash, crash_of
from simulator.tools.monkey.processes import stop_requested
from simulator.tools.steps import FINGER_METHODS, Step, StepRunner, wait

TARGET_TIMEOUT = 1  # seconds to wait for a named target. Waiting is slow, and most trials that wait long fail

Check = Callable[[Simulator], object]


@dataclass(frozen=True)
class Setup:
    """What a trial launches, and what ends it."""

    game: Game | GameFile
    options: LaunchOptions
    check: Check | None = None  # called after each frame; an exception from it is a fault
    goal: str | None = None  # a layer's name
    stuck_after: float = SECONDS


class ExecutedStep(NamedTuple):
    """A step as it was made."""

    step: Step
    frames: int  # that it took
    place: tuple[object, ...]  # where the game was before it: two steps with the same place may bound a detour


class Ending(NamedTuple):
    """What ended a trial early."""

    crash: Crash | None  # None if it was the goal
    is_stuck: bool
    slowest: float  # seconds, of the frames that did end


class Trial:
    """A step that cannot be made, such as typing once the keyboard has gone, is left out."""

    def __init__(self, setup: Setup, *, record: bool = False) -> None:
        self.setup = setup
        self.session = _CheckedSession(setup.game, setup.options, record=record)
        self.session.check = setup.check
        self.executed: list[ExecutedStep] = []
        self.held: dict[int, tuple[float, float]] = {}  # where each finger that is down is
        self.crash: Crash | None = None
        self.is_stuck = self.check_failed = self.goal_reached = False  # the first two say what kind of crash it is
        self.watchdog = Watchdog(setup.stuck_after, interrupted=stop_requested)
        self._is_launched = False
        self._is_lost = False  # a named target never came
        self._runner = StepRunner(Simulator.from_session(self.session))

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
        return Ending(self.crash, self.is_stuck, self.watchdog.slowest)

    def layer_classes(self) -> list[type[Layer]]:
        """The layers that the game's modules define or import."""
        namespace = self.session.app.namespace
        return layer_classes(namespace.modules()) if namespace else []

    def defined_layers(self) -> set[str]:
        """The names of the game's own layers, apart from those that others are built on."""
        own = [cls for cls in self.layer_classes() if cls.__module__.startswith(Namespace.PREFIX)]
        return {cls.__name__ for cls in own if not cls.__subclasses__()}

    def play(self, steps: Iterable[Step]) -> Trial:
        """Launch the game, make the steps and unload it."""
        try:
            self.advance(steps)
        finally:
            self.session.app.unload()
        return self

    def advance(self, steps: Iterable[Step]) -> None:
        """Make more steps, launching the game first if need be. Each is asked for once the one before is made."""
        try:
            with self.watchdog, self.session.running_game():
                if not self._is_launched:
                    self._is_launched = True
                    self.session.launch()
                for step in () if self._is_over() else steps:
                    self._try(step)
                    if self._is_over():
                        break
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # sys.exit() in the game and pytest.fail() in a check are no Exception
            if self.session.device.game is None and isinstance(error, InvalidValueError) and not game_frames(error):
                raise  # a wrong option, such as the layer to start at
            self.crash = crash_of(error)
            self.is_stuck = isinstance(error, StuckFrameError)
            self.check_failed = self.session.is_checking
        finally:
            self.watchdog.close()

    def _is_over(self) -> bool:
        if goal := self.setup.goal:
            self.goal_reached = queries.layer_named(self.session, goal) is not None
        return self._is_lost or self.goal_reached

    def _try(self, step: Step) -> None:
        if step.method in FINGER_METHODS and step.finger not in self.held:
            return
        device = self.session.device
        start = device.frame
        place = (*device.layer_names, device.state)
        if step.start:  # it may have been meant for another orientation
            x, y = device.viewport.clamp(step.start)
            step = step.starting_at((x, y)) or step
        is_named = step.method == "tap" and isinstance(step.args[0], str)
        try:
            self._runner.run(step._replace(options={"timeout": TARGET_TIMEOUT}) if is_named else step)
            if step.finger is not None and step.args:
                self.held[step.finger] = step.args
            elif step.finger is not None:
                del self.held[step.finger]
        except PocketsimError as error:
            if not is_refusal(error, device.frame - start):
                raise
            step = wait(0)
            self._is_lost = is_named
        finally:
            frames = device.frame - start
            if frames or step.finger is not None or step.method == "send":
                self.executed.append(ExecutedStep(wait(frames) if step.is_wait else step, frames, place))


class _CheckedSession(Session):
    """Calls the user's check after every frame in which the game is running."""

    check: Check | None = None
    is_checking = False

    def step(self, frames: int = 1) -> None:
        if self.check is None:
            return super().step(frames)
        for _ in range(frames):
            super().step()
            if self.device.running:
                self.is_checking = True
                self.check(Simulator.from_session(self))
                self.is_checking = False


def is_refusal(error: PocketsimError, frames: int) -> bool:
    """Whether the simulator refused a step, which ran this many frames. The game runs only within a frame."""
    return not frames or (isinstance(error, queries.TargetError) and not game_frames(error))


@contextmanager
def collecting_warnings() -> Iterator[list[str]]:
    """Silence the game. When the block ends, the list holds the warnings that it caused."""
    messages: list[str] = []
    with suppress_output(), warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("default", PocketsimWarning)
        yield messages
    messages += [str(warning.message) for warning in caught]
