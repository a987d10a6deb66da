"""`MoveKind`: what every kind of move has, and the two that are no input.

A kind's weight is a first guess at how much the game answers it, from its handlers and controls. A tap that the game
handles has 20. A kind that it does not seem to answer keeps a small weight, since the guess may be wrong.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from simulator.device.steps import Step, call, wait
from simulator.tools.monkey.situation import Option, Situation

Args = tuple[Any, ...]

UNHANDLED_SHARE = 0.06  # of its weight in random play, when exploring, for a kind that mostly finds faults
COMPASS = (0, 90, 180, 270, 0, 90, 180, 270, 45, 135, 225, 315)  # the axes come twice as often


class MoveKind:
    """A kind of move. Choosing an option is apart from making it, so that a move can be learnt from and repeated."""

    name = ""
    least_random_weight: float = 0  # random play tries what the game does not seem to answer, since that finds faults
    repeats = True  # whether making it again at once can get anywhere
    interrupts = False  # whether it cancels the fingers, and is not part of playing

    def weight(self, now: Situation) -> float:
        """How likely it is to make progress. 0 if it cannot be made."""
        raise NotImplementedError

    def random_weight(self, now: Situation) -> float:
        """How often random play makes it."""
        weight = self.weight(now)
        return max(weight, self.least_random_weight) if weight else 0

    def urgency(self, now: Situation) -> float:
        """The chance that it comes before any other move."""
        return 0

    def options(self, now: Situation) -> list[Option]:
        """The ways to make it."""
        return [Option("")]

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        """Make it, and let about `frames` pass. Most kinds are the simulator's method of their name."""
        yield call(self.name, *args)
        yield wait(frames)


class RandomOnlyMove(MoveKind):
    """A kind that the explorer never chooses for progress. Its `random_weight` says how often random play makes it."""

    def weight(self, now: Situation) -> float:
        return 0


class WaitMove(MoveKind):
    """A short pause. The explorer learns from these what changes without input."""

    name = "wait"

    def weight(self, now: Situation) -> float:
        return 3

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        yield wait(frames)


class IdleMove(RandomOnlyMove):
    """A pause of some seconds, for timers to run out."""

    name = "idle"
    repeats = False

    def random_weight(self, now: Situation) -> float:
        return 0.7

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        for _ in range(now.random.randint(2, 10)):
            yield wait(30)


def directions(now: Situation) -> list[tuple[str, float]]:
    """The label and angle of each point of the compass. In some moves all are a little off."""
    error = now.random.choice((0, 0, now.random.uniform(-22, 22)))
    return [(str(angle), angle + error) for angle in COMPASS]
