"""Gestures that find faults more often than they make progress."""

from __future__ import annotations

from collections.abc import Iterator

from engine.input.strokes.recognizer import STROKE_SHAPES
from simulator.device.steps import Step, by_finger, call, wait
from simulator.tools.monkey.moves.held_fingers import CANCEL_WEIGHT, free_finger
from simulator.tools.monkey.moves.kind import UNHANDLED_SHARE, Args, MoveKind
from simulator.tools.monkey.situation import Option, Situation


class RareMove(MoveKind):
    """The explorer seldom makes one of these unless the game has a handler for it."""

    handlers: frozenset[str] = frozenset()
    handled_weight: float = 0
    repeats = False

    def weight(self, now: Situation) -> float:
        if self.handlers & now.handlers:
            return self.handled_weight
        return self.least_random_weight * UNHANDLED_SHARE


class DoubleTapMove(RareMove):
    """A double tap on a target."""

    name = "double_tap"
    handlers = frozenset({"on_double_tap"})
    handled_weight = 8
    least_random_weight = 2
    repeats = True

    def options(self, now: Situation) -> list[Option]:
        return now.targets


class PinchMove(RareMove):
    """Two fingers pinch or twist about a target."""

    name = "pinch"
    handlers = frozenset({"on_pinch", "on_twist"})
    handled_weight = 10
    least_random_weight = 1

    def options(self, now: Situation) -> list[Option]:
        x, y = now.device.viewport.inset(now.units(30)).clamp(now.any_target())  # with room for both fingers
        pinches = [Option(f"pinch {scale}", ("pinch", (x, y), scale), 3) for scale in (0.1, 0.5, 2, 8)]
        twists = [Option(f"twist {degrees}", ("twist", (x, y), degrees)) for degrees in (-200, -45, 45, 90, 400)]
        return pinches + twists

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        yield call(*args)
        yield wait(frames)


class ScribbleMove(RareMove):
    """A stroke that no layer may be looking for."""

    name = "scribble"
    handlers = frozenset({"on_stroke"})
    handled_weight = 2
    least_random_weight = 1

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        random = now.random
        if random.random() < 0.5:
            yield call("stroke", random.choice(list(STROKE_SHAPES)))
        else:
            yield call("stroke", [now.anywhere() for _ in range(random.randint(2, 12))])
        yield wait(frames)


class ChordMove(RareMove):
    """Several fingers land together, on one item or on many, and at times more than the device tracks."""

    name = "chord"
    least_random_weight = 4

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        random = now.random
        most = now.device.profile.max_touches
        count = random.choice((2, 2, 2, 2, 3, most, most + 1))
        fingers = [free_finger(now) + index for index in range(count)]
        shared = now.any_target()
        for finger in fingers:
            point = shared if random.random() < 0.3 else now.any_target()
            yield by_finger(finger, "touch_down", *point)
        yield wait(random.choice((1, 1, 3, 12)))
        random.shuffle(fingers)
        for finger in fingers:
            yield by_finger(finger, "cancel" if random.random() < CANCEL_WEIGHT else "up")
            yield wait(random.choice((0, 0, 2)))
        yield wait(frames)
