"""`Trial`: one launch of the game, on which steps are tried until one breaks it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.errors import InvalidValueError, PocketsimError
from engine.game import Game
from simulator.driver.loader import GameFile
from simulator.driver.queries import TargetError
from simulator.driver.report import game_frames
from simulator.driver.session import Session
from simulator.driver.simulator import Simulator
from simulator.testing.crashes import Crash, crash_of
from simulator.testing.steps import FINGER_METHODS, Performer, Step, wait

PATIENCE = 1  # seconds to wait for a named target. Waiting is slow, and most trials that wait long are lost


@dataclass(frozen=True)
class Setup:
    game: Game | GameFile
    options: dict[str, Any]  # of a Session, apart from the seed


class Done(NamedTuple):
    step: Step
    frames: int  # that it took
    place: tuple[object, ...]  # where the game was before it: two steps with the same place may bound a detour


class Trial:
    """A step that cannot be made, such as typing once the keyboard has gone, is left out."""

    def __init__(self, setup: Setup, seed: int) -> None:
        self.session = Session(setup.game, seed=seed, **setup.options)
        self.done: list[Done] = []
        self.crash: Crash | None = None
        self._is_lost = False  # a named target never came
        self._performer = Performer(Simulator._around(self.session))

    @property
    def steps(self) -> list[Step]:
        return [done.step for done in self.done]

    def play(self, steps: Iterable[Step]) -> Trial:
        try:
            with self.session.running_game():
                self.session.launch()
                for step in steps:
                    self._try(step)
                    if self._is_lost:
                        break
        except (Exception, SystemExit) as error:
            if self.session.device.game is None and isinstance(error, InvalidValueError) and not game_frames(error):
                raise  # a wrong option, such as the layer to start at
            self.crash = crash_of(error)
        finally:
            self.session.app.unload()
        return self

    def _try(self, step: Step) -> None:
        if step.method in FINGER_METHODS and step.finger not in self._performer.fingers:
            return
        device = self.session.device
        start, place = device.frame, (*device.layer_names, device.state)
        if step.start:  # it may have been meant for another orientation
            x, y = device.viewport.clamp(step.start)
            step = step.starting_at((x, y)) or step
        is_named = step.method == "tap" and isinstance(step.args[0], str)
        try:
            self._performer.perform(step._replace(options={"timeout": PATIENCE}) if is_named else step)
        except PocketsimError as error:
            # The game runs only within a frame, so an error before any has passed is the simulator's refusal.
            if device.frame > start and (game_frames(error) or not isinstance(error, TargetError)):
                raise
            step, self._is_lost = wait(0), is_named
        finally:
            frames = device.frame - start
            if frames or step.finger is not None:
                self.done.append(Done(wait(frames) if step.is_wait else step, frames, place))
