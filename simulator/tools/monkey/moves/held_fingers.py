"""Moves with a finger that stays down: for the length of one move, or through those that follow."""

from __future__ import annotations

from collections.abc import Iterator

from engine.geometry.vectors import Rect, Vec
from simulator.device.steps import Step, by_finger, wait
from simulator.tools.monkey.moves.kind import COMPASS, Args, MoveKind, RandomOnlyMove, directions
from simulator.tools.monkey.situation import DRAG_HANDLERS, HOLD_HANDLERS, Option, Situation, Spot

THUMB = 0  # it stays down from one move to the next
FOREFINGER = 1

HELD_BUTTON_FACTOR = 8  # how much more a press or a hold aims at a button that has no action
CANCEL_WEIGHT = 0.1  # of cancelling a finger, against 1 for lifting it


class PressMove(MoveKind):
    """A finger stays on a target for the length of the move, as on a jump button."""

    name = "press"
    least_random_weight = 2

    def weight(self, now: Situation) -> float:
        if now.held_buttons:
            return 30
        if now.handles(HOLD_HANDLERS):
            return 5
        return 1 if now.buttons else 0.1

    def options(self, now: Situation) -> list[Option]:
        return _targets_to_hold(now)

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        yield by_finger(FOREFINGER, "touch_down", *args)
        yield wait(frames)
        yield by_finger(FOREFINGER, "up")
        yield wait(1)


class HoldMove(MoveKind):
    """The thumb lands on a target, and stays down through the moves that follow."""

    name = "hold"
    least_random_weight = 5

    def weight(self, now: Situation) -> float:
        if now.joysticks:
            return 2
        if now.held_buttons:
            return 20
        return 6 if now.handles(HOLD_HANDLERS | DRAG_HANDLERS) else 0.5

    def options(self, now: Situation) -> list[Option]:
        return _targets_to_hold(now)

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        yield from _land_thumb(now, args)
        yield wait(frames)


class GrabMove(RandomOnlyMove):
    """The thumb begins a drag and stays down, so that what follows happens in the middle of it."""

    name = "grab"
    repeats = False

    def random_weight(self, now: Situation) -> float:
        return 20 if now.handles(DRAG_HANDLERS) or now.adjustable or now.draggables else 2

    def options(self, now: Situation) -> list[Option]:
        return now.targets

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        yield from _land_thumb(now, args)
        yield wait(1)
        flick = Vec.polar(now.random.choice(COMPASS), now.units(now.random.choice((30, 55, 140))))
        end = now.random.choice((now.on_screen(Vec(*args) + flick), now.any_target()))
        yield by_finger(THUMB, "move", *end)
        yield wait(frames)


class ExtraFingerMove(RandomOnlyMove):
    """One more finger lands, and stays down beside the others."""

    name = "extra_finger"
    repeats = False

    def random_weight(self, now: Situation) -> float:
        return 5 if now.held else 0

    def options(self, now: Situation) -> list[Option]:
        return now.targets

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        yield by_finger(free_finger(now), "touch_down", *args)
        yield wait(frames)


class SlideMove(MoveKind):
    """A finger that is down moves a little."""

    name = "slide"
    least_random_weight = 5

    def weight(self, now: Situation) -> float:
        if not now.held:
            return 0
        return 30 if now.handles(DRAG_HANDLERS) else 0.5

    def options(self, now: Situation) -> list[Option]:
        finger = now.random.choice(list(now.held))
        length = now.units(now.random.choice((6, 12, 24, 48)))
        return [Option(label, (finger, *Vec.polar(angle, length))) for label, angle in directions(now)]

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        finger, x, y = args
        if finger in now.held:
            yield by_finger(finger, "move", *now.on_screen(Vec(*now.held[finger]) + Vec(x, y)))
        yield wait(frames)


class ReleaseMove(MoveKind):
    """A finger that is down lifts, or is cancelled."""

    name = "release"
    least_random_weight = 35
    repeats = False

    def weight(self, now: Situation) -> float:
        return 3 if now.held else 0

    def options(self, now: Situation) -> list[Option]:
        finger = now.random.choice(list(now.held))
        return [Option("up", (finger, "up")), Option("cancel", (finger, "cancel"), CANCEL_WEIGHT)]

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        finger, method = args
        yield by_finger(finger, method)
        yield wait(frames)


class JoystickMove(MoveKind):
    """The thumb pushes a joystick, and keeps it there."""

    name = "joystick"

    def weight(self, now: Situation) -> float:
        return 60 if now.joysticks else 0

    def options(self, now: Situation) -> list[Option]:
        area = now.random.choice(now.joysticks).rect
        reach = min(area.size) * now.random.choice((0.2, 0.48, 0.48, 0.48))
        options = []
        for label, angle in directions(now):
            end = now.on_screen(area.center + Vec.polar(angle, reach))
            options.append(Option(label, (area, end)))
        return options

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        area: Rect = args[0]
        end: Spot = args[1]
        if THUMB not in now.held or not area.contains(now.held[THUMB]):
            yield from _land_thumb(now, now.on_screen(area.center))
        yield by_finger(THUMB, "move", *end)
        yield wait(frames)


def free_finger(now: Situation) -> int:
    """A number that no finger that is down has."""
    return max([FOREFINGER, *now.held]) + 1


def _targets_to_hold(now: Situation) -> list[Option]:
    labels = {placed.name for placed in now.held_buttons}
    options = []
    for target in now.targets:
        factor = HELD_BUTTON_FACTOR if target.label in labels else 1
        options.append(target._replace(weight=target.weight * factor))
    return options


def _land_thumb(now: Situation, point: Args) -> Iterator[Step]:
    if THUMB in now.held:
        yield by_finger(THUMB, "up")
    yield by_finger(THUMB, "touch_down", *point)
