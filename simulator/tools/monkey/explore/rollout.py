"""What a worker does: return to a state, make some moves from it, and observe the game after each."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from random import Random
from typing import NamedTuple

from simulator.tools.monkey.explore.coverage import Probe, Probes
from simulator.tools.monkey.explore.moves import Move
from simulator.tools.monkey.explore.observation import Observation, observe
from simulator.tools.monkey.explore.player import Advice, Player
from simulator.tools.monkey.processes import stop_requested
from simulator.tools.monkey.trial import Ending, Setup, Trial, collecting_warnings
from simulator.tools.steps import Step


class Improvise(NamedTuple):
    """A task: let a `Player` make some moves."""

    seed: str
    moves: int
    advice: Advice


Script = list[list[Step]]  # a task: make these groups of steps, each as one move
Task = Improvise | Script


class Outcome(NamedTuple):
    """One move, and the state that it led to."""

    move: Move | None  # None for a script's
    steps: list[Step]
    frame: int
    observation: Observation
    probes: list[Probe]


class Rollout(NamedTuple):
    """The result of a task."""

    outcomes: list[Outcome]
    ending: Ending | None  # of the last outcome, if that is a fault or the goal
    defined_layers: set[str]
    warnings: list[str]


class RunningGame:
    """A launch of the game, with probes in its source."""

    def __init__(self, setup: Setup) -> None:
        self._trial = Trial(setup)
        self._probes = Probes()
        self._trial.session.app.execute = self._probes.execute

    def replay(self, steps: list[Step]) -> None:
        """Make steps that have been observed before."""
        trial = self._trial
        if steps:
            trial.session.check = None
            with collecting_warnings():
                trial.advance(self._replayed(steps))
            trial.session.check = trial.setup.check
            trial.executed.clear()
            self._probes.take()

    def play(self, task: Task) -> Rollout:
        """Carry out a task. The game cannot be used afterwards."""
        trial = self._trial
        outcomes = list[Outcome]()
        move: Move | None = None

        def note_outcome() -> None:
            frame = trial.session.device.frame
            observation = observe(trial.session)
            outcomes.append(Outcome(move, trial.steps, frame, observation, self._probes.take()))
            trial.executed.clear()

        def steps() -> Iterator[Step]:
            nonlocal move
            for move, group in self._moves(task):  # noqa: B007  (note_outcome reads it)
                if stop_requested():
                    return
                yield from group
                note_outcome()

        with collecting_warnings() as warnings:
            if not trial.crash:  # as it may have in the replay, if the game depends on more than its input
                trial.play(steps())
            if ending := trial.result():
                note_outcome()
        return Rollout(outcomes, ending, trial.defined_layers(), warnings)

    def _replayed(self, steps: list[Step]) -> Iterator[Step]:
        for step in steps:
            if stop_requested():
                return
            self._trial.session.device.sensors.polled.clear()  # the player goes by what the game has read of late
            yield step

    def _moves(self, task: Task) -> Iterator[tuple[Move | None, Iterable[Step]]]:
        if not isinstance(task, Improvise):
            yield from ((None, group) for group in task)
            return
        player = Player(self._trial, task.advice, words_in(self._probes.strings), Random(task.seed))
        for _ in range(task.moves):
            move = player.next_move()
            yield move, player.steps(move)


def words_in(texts: Iterable[str]) -> list[str]:
    """What a player might type, having read these."""
    words = (word.strip(".,:;!?\"'") for text in texts if len(text) < 200 for word in text.split())
    return list(dict.fromkeys(word for word in words if word.isalnum() and 1 < len(word) <= 16))


def play_from_launch(setup: Setup, route: list[Step], task: Task) -> Rollout:
    """Return to a state by replaying the steps that lead to it, and carry out a task there."""
    game = RunningGame(setup)
    game.replay(route)
    return game.play(task)
