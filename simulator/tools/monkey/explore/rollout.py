"""The tree of states, and what a worker does: return to one, make some moves, and observe the game after each."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field, replace
from random import Random
from typing import NamedTuple

from simulator.device.steps import Step
from simulator.tools.game_layers import defined_layers
from simulator.tools.monkey.explore.coverage import Probe, Probes
from simulator.tools.monkey.explore.observation import Observation, observe
from simulator.tools.monkey.explore.variables import Stack, State
from simulator.tools.monkey.generator import Advice, Move, MoveGenerator
from simulator.tools.monkey.processes import stop_requested
from simulator.tools.trial import Ending, Setup, Trial, collecting_warnings


@dataclass(eq=False, repr=False, slots=True)
class Node:
    """A root is a game that is not launched yet. Any other node is its parent after one more move."""

    number: int
    setup: Setup
    parent: Node | None = None
    move: Move | None = None
    steps: list[Step] = field(default_factory=list)
    frame: int = 0
    stack: Stack = ()
    serials: tuple[int, ...] = ()  # of the layers in `stack`
    entry: int = 0  # the number of the first node in its lineage with these `serials`
    state: State = field(default_factory=dict)

    def lineage(self) -> Iterator[Node]:
        """Itself and then its ancestors."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    def route(self, starts: Container[Node] = ()) -> tuple[Node | None, list[Step]]:
        """The nearest of `starts` in its lineage, if any, and the steps from there or else from launch."""
        between = []
        start = None
        for node in self.lineage():
            if node in starts:
                start = node
                break
            between.append(node)
        return start, [step for node in reversed(between) for step in node.steps]


class Improvise(NamedTuple):
    """A task: choose and make some moves."""

    seed: str
    moves: int
    advice: Advice


Script = list[list[Step]]  # a task: make these groups of steps, each as one move
Task = Improvise | Script


class MoveResult(NamedTuple):
    """One move, and the state that it led to."""

    move: Move | None  # None for a script's
    steps: list[Step]
    frame: int
    observation: Observation
    probes: list[Probe]


class Rollout(NamedTuple):
    """The result of a task."""

    results: list[MoveResult]
    ending: Ending | None  # of the last result, if that is a fault or the goal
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
            with collecting_warnings():
                trial.advance(self._replayed(steps), checked=False)
            trial.executed.clear()
            self._probes.take()

    def play(self, task: Task) -> Rollout:
        """Carry out a task. The game cannot be used afterwards."""
        trial = self._trial
        results = list[MoveResult]()
        move: Move | None = None

        def note_result() -> None:
            frame = trial.session.device.frame
            observation = observe(trial.session)
            results.append(MoveResult(move, trial.steps, frame, observation, self._probes.take()))
            trial.executed.clear()

        def steps() -> Iterator[Step]:
            nonlocal move
            for next_move, group in self._moves(task):
                if stop_requested():
                    return
                move = next_move
                yield from group
                note_result()

        with collecting_warnings() as warnings:
            if not trial.crash:  # as it may have in the replay, if the game depends on more than its input
                trial.play(steps())
            ending = trial.result()
            if ending:
                note_result()
        return Rollout(results, ending, defined_layers(trial.session), warnings)

    def _replayed(self, steps: list[Step]) -> Iterator[Step]:
        for step in steps:
            if stop_requested():
                return
            self._trial.session.device.sensors.polled.clear()  # moves are chosen by what the game has read of late
            yield step

    def _moves(self, task: Task) -> Iterator[tuple[Move | None, Iterable[Step]]]:
        if not isinstance(task, Improvise):
            yield from ((None, group) for group in task)
            return
        advice = replace(task.advice, words=[*task.advice.words, *words_in(self._probes.strings)])
        generator = MoveGenerator(self._trial.runner, Random(task.seed), advice)
        for _ in range(task.moves):
            yield generator.next_move()


def words_in(texts: Iterable[str]) -> list[str]:
    """What a player might type, having read these."""
    words = (word.strip(".,:;!?\"'") for text in texts if len(text) < 200 for word in text.split())
    return list(dict.fromkeys(word for word in words if word.isalnum() and 1 < len(word) <= 16))


def play_from_launch(setup: Setup, route: list[Step], task: Task) -> Rollout:
    """Return to a state by replaying the steps that lead to it, and carry out a task there."""
    game = RunningGame(setup)
    game.replay(route)
    return game.play(task)
