"""Gestures of one finger, which lands and lifts within the move."""

from __future__ import annotations

from collections.abc import Iterator

from engine.geometry.vectors import Vec
from simulator.device.steps import Step, call, wait
from simulator.tools.monkey.moves.kind import Args, MoveKind
from simulator.tools.monkey.situation import DRAG_HANDLERS, TAP_HANDLERS, Option, Situation


class TapMove(MoveKind):
    """A tap on a target."""

    name = "tap"
    least_random_weight = 40

    def weight(self, now: Situation) -> float:
        if not now.controls and not now.handles(TAP_HANDLERS):
            return 0.3
        return 6 if now.joysticks or now.is_steered_by_tilt else 20

    def options(self, now: Situation) -> list[Option]:
        return now.targets


class LongPressMove(MoveKind):
    """A long press on a target."""

    name = "long_press"
    least_random_weight = 1

    def weight(self, now: Situation) -> float:
        return 10 if "on_long_press" in now.handlers else 0.1

    def options(self, now: Situation) -> list[Option]:
        return now.targets


class SwipeMove(MoveKind):
    """Along an axis from a target or from the middle, or from one target to another."""

    name = "swipe"
    least_random_weight = 5

    def weight(self, now: Situation) -> float:
        if "on_swipe" in now.handlers:
            return 25
        return 12 if now.handles(DRAG_HANDLERS) else 0.3

    def options(self, now: Situation) -> list[Option]:
        drags = now.handles(DRAG_HANDLERS)
        first = now.any_target()
        is_aimed = now.random.random() < (0.8 if drags else 0.3)
        start = Vec(*first) if is_aimed else now.device.viewport.center
        length = now.units(now.random.choice((40, 60, 60, 120) if drags else (70, 120)))
        options = [Option("between", (first, now.any_target()), 1 if drags else 0.2)]
        for angle in (0, 90, 180, 270):
            end = start + Vec.polar(angle, length)
            options.append(Option(str(angle), (now.on_screen(start), now.on_screen(end))))
        return options


class AdjustMove(MoveKind):
    """A drag within a slider, a scroll view or a control of the game's own."""

    name = "adjust"

    def weight(self, now: Situation) -> float:
        return 25 if now.adjustable else 0

    def options(self, now: Situation) -> list[Option]:
        options = []
        for placed in now.adjustable:
            rect = placed.rect
            beyond = rect.inset(-rect.width / 4, -rect.height / 4)  # at times past its edge
            end = now.point_in(now.random.choice((rect, rect, beyond)))
            options.append(Option(placed.name, (now.point_in(rect), end)))
        return options

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        yield call("swipe", *args)
        yield wait(frames)


class DropMove(MoveKind):
    """A draggable, a control of the game's own or a sprite is taken somewhere, and let go."""

    name = "drag"

    def weight(self, now: Situation) -> float:
        return 40 if now.draggables or now.own_draggables else 0

    def random_weight(self, now: Situation) -> float:
        if now.own_draggables:  # there is no telling where they may be dropped, so most tries are in vain
            return 80
        return self.weight(now) or (10 if "on_touch_moved" in now.handlers else 0)

    def options(self, now: Situation) -> list[Option]:
        names = [placed.name for placed in now.scene.controls]
        options = []
        for placed in now.draggables:
            # By its name it is held first, so that it leaves a scroll view in any direction.
            has_own_name = names.count(placed.name) == 1 and not now.scene.obstacle(placed)
            start = placed.name if has_own_name else now.on_screen(placed.point)
            options.append(Option(placed.name, (start, now.any_target())))
        if now.own_draggables or not options:
            viewport = now.device.viewport
            middle = viewport.inset(viewport.width / 5, viewport.height / 5)
            end = now.random.choice((now.any_target(), now.point_in(middle), now.point_in(middle)))
            options += [Option(placed.name, (now.on_screen(placed.point), end)) for placed in now.own_draggables]
            options = options or [Option("", (now.any_target(), end))]  # a layer may move what it draws itself
        return options

    def steps(self, now: Situation, args: Args, frames: int) -> Iterator[Step]:
        yield call("drag", *args, seconds=0.1)
        yield wait(frames)


class StrokeMove(MoveKind):
    """A shape that a layer is looking for, in the middle of the screen."""

    name = "stroke"

    def weight(self, now: Situation) -> float:
        return 30 if now.stroke_shapes and "on_stroke" in now.handlers else 0

    def options(self, now: Situation) -> list[Option]:
        viewport = now.device.viewport
        radius = min(viewport.size) * now.random.uniform(0.2, 0.4)
        options = []
        for name, outline in now.stroke_shapes:
            scale = radius / max(point.length for point in outline)
            path = [now.on_screen(viewport.center + point * scale) for point in outline]
            options.append(Option(name, (path,)))
        return options
