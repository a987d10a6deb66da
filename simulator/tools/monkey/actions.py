"""`ActionGenerator`: the random monkey's next steps."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterator
from random import Random

from engine.geometry.orientation import FLAT, ORIENTATIONS
from engine.geometry.vectors import Rect, Vec
from engine.input.gestures import GESTURE_HANDLERS
from engine.input.sensors import SENSORS
from engine.input.strokes.recognizer import STROKE_SHAPES
from engine.layers.state import state_of
from engine.ui.button import Button
from simulator.device.device import Device
from simulator.session.session import Session
from simulator.tools.monkey.targeting import Spot, Targeting, controls_in_view, on_screen, point_in
from simulator.tools.steps import Step, by_finger, call, wait

# Each action's weight, and the handlers that earn it a larger one when a layer has them.
ACTIONS: dict[str, tuple[float, float, set[str]]] = {
    "tap": (40, 40, set()),
    "double_tap": (2, 8, {"on_double_tap"}),
    "long_press": (1, 6, {"on_long_press"}),
    "swipe": (5, 25, {"on_swipe", "on_pan", "on_touch_moved", "on_input"}),
    "stroke": (1, 20, {"on_stroke"}),
    "pinch": (1, 10, {"on_pinch", "on_twist"}),
    "chord": (4, 4, set()),
    "hold": (5, 10, {"on_pan", "on_touch_moved", "on_input"}),
    "rotate": (2, 3, {"on_rotate"}),
    "tilt": (3, 12, {"on_accelerate"}),
    "shake": (0.3, 3, {"on_shake"}),
    "sense": (0.3, 4, {sensor.handler for sensor in SENSORS.values()}),
    "interrupt": (1, 2, {"on_suspend", "on_resume", "on_memory_warning"}),
    "leave": (0.15, 0.3, {"on_terminate"}),
    "idle": (0.7, 0.7, set()),
}
_INTERRUPTS = ("rotate", "interrupt", "leave")  # these cancel fingers, so they come more often while one is down
_GAMEPLAY_HANDLERS = GESTURE_HANDLERS | {"on_touch_moved", "on_input"}
_CONTROL_SHARE = 0.25  # of actions, while there is a control that is more than a button
_PAUSES = (0, 0, 1, 2, 4, 8, 12, 20, 30)
TYPED = ("a", "Ada", "42", " ", "\b", "\b\b\b\b\b", "\n", "\n", "é€", "W" * 24, "<'\"%s{}\\")


class ActionGenerator:
    """An endless run of steps. Each is chosen by looking at the game, so make it before asking for the next.

    `without` names the keys of `ACTIONS` to leave out.
    """

    def __init__(
        self, session: Session, random: Random, *, without: Collection[str] = (), first_finger: int = 0
    ) -> None:
        self._device = session.device
        self._random = random
        self._targets = Targeting(session, random)
        self._numbers = itertools.count(first_finger)
        self._held: dict[int, Spot] = {}
        # Each run has weights of its own: one that never rotates gets further than one that does everything.
        self._weights = {name: 1 if name == "tap" else random.choice((0.1, 1, 1, 2)) for name in ACTIONS}
        self._weights.update(dict.fromkeys(without, 0))
        self._avoids_exits = random.random() < 0.7

    def __iter__(self) -> Iterator[Step]:
        device = self._device
        random = self._random
        yield wait(1)
        while True:
            if not device.running:
                yield from self._lift(list(self._held))
                yield call("relaunch")
            elif not device.active and random.random() < 0.8:
                yield call("resume")
            elif device.keyboard.visible and random.random() < 0.5:
                yield call("type", random.choice(TYPED))
            else:
                yield from self.steps_of(self._choose())
                yield from self._move_held()
            yield wait(random.choice(_PAUSES))

    def steps_of(self, action: str) -> Iterator[Step]:
        """The steps of one action, given by its key in `ACTIONS`."""
        yield from getattr(self, f"_{action}")()

    def _choose(self) -> str:
        if self._draggable() and self._random.random() < _CONTROL_SHARE:
            return "control"
        handlers = focused_handlers(self._device)
        self._targets.avoid_exits = self._avoids_exits and bool(handlers & (_GAMEPLAY_HANDLERS | {"on_accelerate"}))
        weights = [
            (handled if handlers & wanted else usual)
            * self._weights[name]
            * (4 if self._held and name in _INTERRUPTS else 1)
            for name, (usual, handled, wanted) in ACTIONS.items()
        ]
        return self._random.choices(list(ACTIONS), weights)[0]

    def _tap(self) -> Iterator[Step]:
        yield call("tap", *self._targets.point())

    def _double_tap(self) -> Iterator[Step]:
        yield call("double_tap", *self._targets.point())

    def _long_press(self) -> Iterator[Step]:
        yield call("long_press", *self._targets.point())

    def _swipe(self) -> Iterator[Step]:
        start = self._targets.point()
        yield call("drag" if self._random.random() < 0.1 else "swipe", start, self._away_from(start))

    def _stroke(self) -> Iterator[Step]:
        """Mostly a shape that a layer is looking for."""
        random = self._random
        shapes = stroke_templates(self._device)
        if not shapes or random.random() < 0.2:
            scribble = [self._targets.anywhere() for _ in range(random.randint(2, 12))]
            yield call("stroke", random.choice([scribble, random.choice(list(STROKE_SHAPES))]))
            return
        name, outline = random.choice(shapes)
        if name in STROKE_SHAPES and random.random() < 0.7:
            yield call("stroke", name)
            return
        yield call("stroke", stroke_path(self._device, outline, random.uniform(0.15, 0.45)))

    def _control(self) -> Iterator[Step]:
        """Tap or drag a slider, toggle, text field, scroll view or joystick, at times to beyond its edge."""
        device = self._device
        random = self._random
        rect = random.choice(self._draggable())
        start = point_in(device, rect, random)
        end = point_in(device, rect.inset(-rect.width / 4, -rect.height / 4), random)
        yield random.choice((call("tap", *start), call("swipe", start, end), call("swipe", start, end, seconds=0.4)))

    def _draggable(self) -> list[Rect]:
        return [rect for placed, rect in controls_in_view(self._device) if not isinstance(placed.control, Button)]

    def _pinch(self) -> Iterator[Step]:
        random = self._random
        x, y = self._device.viewport.inset(30 / self._device.mapping.points_per_unit).clamp(self._targets.point())
        if random.random() < 0.3:
            yield call("twist", (x, y), random.choice((-200, -45, 45, 90, 400)))
        else:
            yield call("pinch", (x, y), random.choice((0.1, 0.5, 2, 8)))

    def _chord(self) -> Iterator[Step]:
        """Several fingers land together, on one item or on many, and at times more than the device tracks."""
        random = self._random
        most = self._device.profile.max_touches
        first = self._targets.point()
        fingers = []
        for _ in range(random.choice((2, 2, 2, 2, 3, most, most + 1))):
            fingers.append(next(self._numbers))
            yield self._press(fingers[-1], first if random.random() < 0.3 else self._targets.point())
        yield wait(random.choice((1, 1, 3, 12)))
        random.shuffle(fingers)
        for finger in fingers:
            yield from self._lift([finger])
            yield wait(random.choice((0, 0, 2)))
        yield wait(1)

    def _hold(self) -> Iterator[Step]:
        """A finger that stays down through what follows."""
        finger = next(self._numbers)
        yield self._press(finger, self._targets.point())
        yield wait(self._random.choice((1, 3)))
        if self._random.random() < 0.7:
            yield from self._slide(finger)

    def _move_held(self) -> Iterator[Step]:
        for finger in list(self._held):
            chance = self._random.random()
            if chance < 0.3:
                yield from self._lift([finger])
                yield wait(1)
            elif chance < 0.6:
                yield from self._slide(finger)

    def _rotate(self) -> Iterator[Step]:
        others = [name for name in ORIENTATIONS if name != self._device.held]
        yield call("rotate", self._random.choice([*others, *others, *FLAT]))

    def _tilt(self) -> Iterator[Step]:
        yield call("tilt", *(self._random.choice((0, 1, 1, 1, 2)) * self._random.randint(-10, 10) / 10 for _ in "xyz"))
        yield wait(self._random.choice(_PAUSES))

    def _shake(self) -> Iterator[Step]:
        yield call("shake")

    def _sense(self) -> Iterator[Step]:
        random = self._random
        if names := [name for name in SENSORS if self._device.sensors.has(name)]:
            name = random.choice(names)
            if name == "proximity":  # the screen takes no touches until it is cleared
                yield from (call("sense", name, near=True), wait(5), call("sense", name, near=False))
                return
            values = {
                key: random.choice((low, high, round(random.uniform(low, high), 2)))
                for key, (low, high, _) in SENSORS[name].fields.items()
            }
            yield call("sense", name, **values)

    def _interrupt(self) -> Iterator[Step]:
        yield call(self._random.choice(("lock", "call", "memory_warning")))

    def _leave(self) -> Iterator[Step]:
        yield from map(call, self._random.choice((["home"], ["call", "answer"], ["relaunch"])))

    def _idle(self) -> Iterator[Step]:
        for _ in range(self._random.randint(2, 10)):
            yield wait(30)

    def _press(self, finger: int, spot: Spot) -> Step:
        self._held[finger] = spot
        return by_finger(finger, "touch_down", *spot)

    def _slide(self, finger: int) -> Iterator[Step]:
        self._held[finger] = self._away_from(self._held[finger])
        yield from (by_finger(finger, "move", *self._held[finger]), wait(self._random.choice((1, 3, 10))))

    def _lift(self, fingers: list[int]) -> Iterator[Step]:
        for finger in fingers:
            del self._held[finger]
            yield by_finger(finger, "cancel" if self._random.random() < 0.1 else "up")

    def _away_from(self, start: Spot) -> Spot:
        """Another item, or a flick along one axis."""
        random = self._random
        if random.random() < 0.35:
            return self._targets.point()
        flick = Vec.polar(90 * random.randrange(4), random.choice((30, 55, 55, 140)))
        return on_screen(self._device, Vec(*start) + flick / self._device.mapping.points_per_unit)


def focused_handlers(device: Device) -> set[str]:
    """The names of the handlers of the layers that have focus."""
    return {name for state in map(state_of, device.layers) if state.has_focus for name in state.handlers}


def stroke_templates(device: Device) -> list[tuple[str, list[Vec]]]:
    """The name and outline of each shape that a layer is looking for."""
    trackers = [state_of(layer).gestures for layer in device.layers]
    return [shape for tracker in trackers if tracker and tracker.recognizer for shape in tracker.recognizer.outlines()]


def stroke_path(device: Device, outline: list[Vec], size: float) -> list[Spot]:
    """An outline in the middle of the screen, with a radius of `size` times the short side."""
    scale = min(device.viewport.size) * size / max(point.length for point in outline)
    return [on_screen(device, device.viewport.center + point * scale) for point in outline]
