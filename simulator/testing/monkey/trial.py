"""`Trial`: one launch of the game, on which steps are tried until one breaks it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.errors import PocketsimError
from engine.game import Game
from simulator.driver.loader import GameError, GameFile
from simulator.driver.queries import TargetError
from simulator.driver.report import describe, game_frames
from simulator.driver.session import Session
from simulator.driver.simulator import Simulator
from simulator.testing.steps import FINGER_METHODS, Performer, Step, wait

PATIENCE = 1  # seconds to wait for a named target. Waiting is slow, and most trials that wait long are lost


@dataclass(frozen=True)
class Setup:
    game: Game | GameFile
    options: dict[str, Any]  # of a Session, apart from the seed


class Crash(NamedTuple):
    identity: tuple[object, ...]  # the same for two runs that broke in the same way
    text: str


class Done(NamedTuple):
    step: Step
    frames: int  # that it took
    place: tuple[object, ...]  # where the game was before it: two steps with the same place may bound a detour


class Trial:
    """A step that cannot be made, such as a tap off the screen after a lost rotation, is left out."""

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
            if self.session.device.game is None and isinstance(error, (GameError, SyntaxError)):
                raise  # there is no game to play
            where = [(frame.filename, frame.lineno) for frame in game_frames(error)[-1:]]
            self.crash = Crash((type(error).__name__, *where), describe(error))
        finally:
            self.session.app.unload()
        return self

    def _try(self, step: Step) -> None:
        if step.method in FINGER_METHODS and step.finger not in self._performer.fingers:
            return
        device = self.session.device
        start, place = device.frame, (*(type(layer).__name__ for layer in device.layers), device.state)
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
