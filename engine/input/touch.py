"""Fingers: as a game sees them in its handlers and in `on_input`, and as the engine follows them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from engine.events import DT
from engine.geometry.vectors import Vec, as_rect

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
    """A finger that is down, and the way that it has come."""

    def __init__(
        self, id: int, point: Vec, raw: Vec, frame: int, points_per_unit: float, previous_tap: TrackedFinger | None
    ) -> None:
        self.id = id
        self.start = point
        self.point = point
        self.raw = raw
        self.began = frame
        self.last_frame = frame
        self.points_per_unit = points_per_unit
        self.travel = 0.0  # the furthest that it has been from its start, in physical points
        self.path = [point]
        self.tap_count: int = previous_tap.tap_count + 1 if previous_tap else 1
        self.previous_tap_serial: tuple[int, int] | None = previous_tap.serial if previous_tap else None
        self.taken_by: list[object] = []  # the layers for which it became a gesture, and so is no click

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
        return Touch(
            id=self.id,
            x=self.point.x,
            y=self.point.y,
            tap_count=taps,
            dx=delta[0],
            dy=delta[1],
            start=self.start,
            raw=self.raw,
            duration=(frame - self.began) * DT,
        )


@dataclass(frozen=True, slots=True)
class InputState:
    """A layer's fingers in one frame."""

    touches: tuple[Touch, ...] = ()  # oldest first

    @property
    def is_touched(self) -> bool:
        """Whether any finger is down."""
        return bool(self.touches)

    @property
    def location(self) -> Vec | None:
        """Where the oldest finger is."""
        return self.touches[0].position if self.touches else None


@dataclass(frozen=True, slots=True)
class Input:
    """What `on_input` receives: the layer's fingers in this frame and in the one before."""

    current: InputState = InputState()
    previous: InputState = InputState()
    _released: tuple[Touch, ...] = ()

    def pressed(self, rect: Sequence[float]) -> bool:
        """Whether a finger was released inside `rect` in this frame."""
        return any(map(as_rect(rect).contains, self._released))

    def held(self, rect: Sequence[float]) -> bool:
        """Whether a finger is inside `rect` in this frame."""
        return any(map(as_rect(rect).contains, self.current.touches))
