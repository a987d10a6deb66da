"""The fingers and gestures of `Simulator`. A whole gesture steps the frames that it takes."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any

from engine.errors import InvalidValueError, UsageError
from engine.frame.scene import Drawn, PlacedControl
from engine.geometry.vectors import Point, Rect, Vec, xy
from engine.input.controls import LIFT_FRAMES
from engine.ui.draggable import Draggable
from simulator.device.events import make_event
from simulator.driver import queries
from simulator.driver.queries import Target, frames_in
from simulator.driver.touch_check import requiring_touch
from simulator.session.session import Session

TIMEOUT = 5.0  # simulated seconds
PINCH_RADIUS = 40  # physical points

Place = Point | Target


class Finger:
    """One finger on the glass. What it does is queued until the next step."""

    def __init__(self, session: Session, x: float, y: float, raw: bool) -> None:
        self._session = session
        self._raw = raw
        device = session.device
        x, y = _checked(x, y)
        area = Rect(0, 0, *device.mapping.panel) if raw else device.viewport
        if area.clamp((x, y)) != (x, y):
            raise InvalidValueError(
                f"({x:g}, {y:g}) is off the screen, which is {area.width:g}×{area.height:g} "
                f"{'as a raw panel' if raw else f'in {device.orientation}'}. A finger must come down on it."
            )
        self.id = session.new_finger()
        self._down = True
        self._send("down", x, y)

    def move(self, x: float | Point, y: float | None = None) -> None:
        """Move it to a point."""
        self._require_down()
        self._send("move", *_checked(*(xy(x) if y is None else (x, y))))

    def up(self) -> None:
        """Lift it."""
        self._lift("up")

    def cancel(self) -> None:
        """Take it away, as the system does."""
        self._lift("cancel")

    def _lift(self, kind: str) -> None:
        self._require_down()
        self._down = False
        self._session.send(kind, finger=self.id)

    def _require_down(self) -> None:
        if not self._down:
            raise UsageError("This finger has lifted already. Start another with sim.touch_down(x, y).")

    def _send(self, kind: str, x: float, y: float) -> None:
        x, y = (x, y) if self._raw else self._session.device.mapping.to_panel(x, y)
        self._session.send(kind, finger=self.id, x=x, y=y)


class GestureMixin:
    """A place is (x, y) in game units, anything with `x` and `y`, or the text or name of something drawn."""

    session: Session

    def touch_down(self, x: float | Place, y: float | None = None, *, raw: bool = False) -> Finger:
        """Put a finger down, and return it. Nothing happens until the next step."""
        return Finger(self.session, *self._aim(x, y)[0], raw)

    def tap(self, x: float | Place, y: float | None = None, *, raw: bool = False, timeout: float = TIMEOUT) -> None:
        """Tap a place, in two frames. Given a text or a sprite's name, first wait for that to be touchable."""
        point, thing = self._aim(x, y, timeout)
        with requiring_touch(self.session, thing):
            self._play_paths([[point]], raw)

    def double_tap(self, x: float | Place, y: float | None = None, *, raw: bool = False) -> None:
        """Tap a place twice."""
        point, thing = self._aim(x, y)
        with requiring_touch(self.session, thing):
            self._play_paths([[point]], raw)
            self._play_paths([[point]], raw)

    def long_press(self, x: float | Place, y: float | None = None, *, seconds: float = 0.6, raw: bool = False) -> None:
        """Hold a finger on a place."""
        point, thing = self._aim(x, y)
        with requiring_touch(self.session, thing):
            self._play_paths([[point] * frames_in(seconds)], raw)

    def swipe(self, start: Place, end: Place, *, seconds: float = 0.15, raw: bool = False) -> None:
        """Move a finger quickly from one place to another."""
        point, thing = self._aim(start)
        self._slide(point, thing, end, seconds=seconds, raw=raw)

    def drag(self, start: Place, end: Place, *, seconds: float = 1, raw: bool = False) -> None:
        """Move a finger slowly. As on the phone, 50 points in the first half second are a swipe too.

        A `Draggable` that is named, and lies in a scroll view, is first held until it lifts.
        """
        point, thing = self._aim(start)
        may_scroll = isinstance(thing, PlacedControl) and isinstance(thing.control, Draggable) and thing.parent
        self._slide(point, thing, end, seconds=seconds, raw=raw, rest=LIFT_FRAMES if may_scroll else 0)

    def pinch(self, center: Place, scale: float = 2, *, degrees: float = 0, seconds: float = 0.3) -> None:
        """Move two fingers about `center`, so that their spacing changes by `scale` and they turn by `degrees`."""
        if not isinstance(scale, (int, float, Real)) or not 0 < scale < math.inf:
            raise InvalidValueError(f"The scale is {scale!r}. It takes a factor above 0: 2 spreads, 0.5 squeezes.")
        if not isinstance(degrees, (int, float, Real)) or not math.isfinite(degrees):
            raise InvalidValueError(f"degrees is {degrees!r}. It takes an angle, which is clockwise if above 0.")
        place, thing = self._aim(center, lands=False)
        middle = Vec(*place)
        viewport = self.session.device.viewport
        across = min(middle.x, viewport.width - middle.x)
        down = min(middle.y, viewport.height - middle.y)
        point = 1 / self.session.device.mapping.points_per_unit
        room = (min(across, down) if degrees else max(across, down)) - point
        if room < 8 * point:
            raise InvalidValueError(f"There is no room for two fingers about {tuple(middle)}. Move away from the edge.")
        radius = min(PINCH_RADIUS * point / min(scale, 1), room / max(scale, 1))
        frames = max(frames_in(seconds), math.ceil(abs(degrees) / 30))
        first_angle = 90 if down > across else 0  # along the axis with more room
        reaches = []
        for index in range(frames + 1):
            angle = first_angle + degrees * index / frames
            distance = radius * (1 + (scale - 1) * index / frames)
            reaches.append(Vec.polar(angle, distance))
        paths = [[middle - reach for reach in reaches], [middle + reach for reach in reaches]]
        with requiring_touch(self.session, thing, on_it=False):
            self._play_paths(paths, raw=False)

    def twist(self, center: Place, degrees: float, *, seconds: float = 0.3) -> None:
        """Turn two fingers clockwise about `center`."""
        self.pinch(center, 1, degrees=degrees, seconds=seconds)

    def stroke(self, points: str | Iterable[Point], *, raw: bool = False) -> None:
        """Draw through `points`, one in each frame; or draw the built-in shape of that name, mid-screen."""
        if isinstance(points, str):
            from engine.input.strokes.recognizer import stroke_shape  # most tests draw no shape

            viewport = self.session.device.viewport
            side = min(viewport.size) / 2
            points = stroke_shape(points, *Rect.around(viewport.center, side, side)[:3])
        if not isinstance(points, Iterable):
            raise UsageError(f'A stroke takes points, or a shape\'s name such as "circle", not {points!r}.')
        path = [_stroke_point(point) for point in points]
        if not path:
            raise InvalidValueError("A stroke needs at least one point.")
        self._play_paths([path], raw)

    def _aim(
        self, x: float | Place, y: float | None = None, timeout: float = TIMEOUT, *, lands: bool = True
    ) -> tuple[tuple[float, float], Drawn | None]:
        """A place's point, and the drawn thing if it was named. `lands` is whether a finger comes down there."""
        if isinstance(x, (str, re.Pattern)):
            thing = queries.wait_until_touchable(self.session, x, timeout, may_be_covered=not lands)
            return xy(thing.point), thing
        if isinstance(x, Rect):
            return xy(x.center), None
        return xy(x if y is None else (x, y)), None

    def _slide(
        self, point: tuple[float, float], thing: Drawn | None, end: Place, *, seconds: float, raw: bool, rest: int = 0
    ) -> None:
        """Land a finger on `point`, keep it there for `rest` frames, and move it to `end`."""
        first = Vec(*point)
        last = self._aim(end, lands=False)[0]
        frames = frames_in(seconds)
        on_the_way = [first.lerp(last, index / frames) for index in range(frames)]
        with requiring_touch(self.session, thing):
            self._play_paths([[*[first] * rest, *on_the_way, last]], raw)

    def _play_paths(self, paths: Sequence[Sequence[tuple[float, float]]], raw: bool) -> None:
        """Put a finger on the start of each path, move them a point in each frame, and lift them."""
        paths = [[_checked(*point) for point in path] for path in paths]  # before any finger is down
        with self.session.running_game():
            fingers = [Finger(self.session, *path[0], raw) for path in paths]
            self.session.step()
            for index in range(1, len(paths[0])):
                for finger, path in zip(fingers, paths, strict=True):
                    if path[index] != path[index - 1]:
                        finger.move(*path[index])
                self.session.step()
            for finger in fingers:
                finger.up()
            self.session.step()


def _checked(x: object, y: object) -> tuple[float, float]:
    data = make_event("move", {"finger": 0, "x": x, "y": y}).data
    return data["x"], data["y"]


def _stroke_point(point: Any) -> tuple[float, float]:
    """It may have more after its x and y, such as a time."""
    is_row = isinstance(point, Iterable) and not hasattr(point, "x")
    return xy(tuple(point)[:2] if is_row else point)
