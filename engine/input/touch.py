"""A finger: as a game sees it at one moment, and as the engine follows it."""

from __future__ import annotations

import math
from dataclasses import dataclass

from engine.events import DT
from engine.geometry.vectors import Vec
from engine.input.controls import Capture
from engine.layers.state import LayerState

# UIKit's thresholds, in physical points and in frames.
TAP_DISTANCE = 45
DOUBLE_TAP_FRAMES = 21
LONG_PRESS_FRAMES = 30

MAX_PATH_POINTS = 2048


@dataclass(frozen=True, slots=True)
class Touch:
    """One finger at one moment. Positions are in game units."""

    id: int
    x: float
    y: float
    tap_count: int  # climbs with quick taps in one place; 0 once the finger has been dragged
    dx: float  # since this finger's previous event
    dy: float
    start: Vec
    raw: Vec  # on the portrait panel, whatever the orientation
    duration: float  # seconds since it began

    @property
    def position(self) -> Vec:
        """`x` and `y` as a point."""
        return Vec(self.x, self.y)


class TrackedFinger:
    """A finger that is down, and the layers that it belongs to."""

    def __init__(
        self, id: int, point: Vec, raw: Vec, frame: int, points_per_unit: float, previous_tap: TrackedFinger | None
    ) -> None:
        self.id = id
        self.start = self.point = point
        self.raw = raw
        self.began = self.last_frame = frame
        self.points_per_unit = points_per_unit
        self.travel = 0.0  # the furthest that it has been from its start, in physical points
        self.path = [point]
        self.tap_count: int = previous_tap.tap_count + 1 if previous_tap else 1
        self.previous_tap_serial: tuple[int, int] | None = previous_tap.serial if previous_tap else None
        self.owners: list[LayerState] = []  # the layers that saw it begin and still receive it, top first
        self.watchers: list[LayerState] = []  # the layers that look for gestures in it
        self.taken_by: list[LayerState] = []  # the layers for which it became a gesture, and so is no click
        self.capture: Capture | None = None  # while a control has it
        self.control: object = None  # the control that it came down on
        self.control_layer: LayerState | None = None

    @property
    def serial(self) -> tuple[int, int]:
        """What tells it from other fingers, since an id may be used again."""
        return self.id, self.began

    def points_from(self, point: Vec) -> float:
        """Its distance from `point`, in physical points."""
        return math.hypot(self.point.x - point.x, self.point.y - point.y) * self.points_per_unit

    def move(self, point: Vec, raw: Vec) -> None:
        """Note its new place."""
        self.point = point
        self.raw = raw
        self.travel = max(self.travel, self.points_from(self.start))
        if len(self.path) >= MAX_PATH_POINTS:  # a thumb may rest on a pad for an hour
            del self.path[1::2]
        self.path.append(point)

    def touch(self, frame: int, delta: tuple[float, float] = (0.0, 0.0)) -> Touch:
        """The finger as a game sees it in `frame`."""
        taps = self.tap_count if self.travel <= TAP_DISTANCE else 0
        return Touch(self.id, *self.point, taps, *delta, self.start, self.raw, (frame - self.began) * DT)
