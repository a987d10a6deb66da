"""A finger: as a game sees it at one moment, and as the engine follows it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from engine.events import DT
from engine.geometry import Vec

if TYPE_CHECKING:
    from engine.input.controls import PlacedControl
    from engine.layer_state import LayerState

# UIKit's thresholds, in points and frames.
TAP_DISTANCE = 45
DOUBLE_TAP_FRAMES = 21
LONG_PRESS_FRAMES = 30

MAX_PATH_POINTS = 2048


@dataclass(frozen=True, slots=True)
class Touch:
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
        return Vec(self.x, self.y)


class Finger:
    def __init__(self, id: int, point: Vec, raw: Vec, frame: int, previous_tap: Finger | None) -> None:
        self.id = id
        self.start = self.point = point
        self.raw = raw
        self.began = self.last_frame = frame
        self.travel = 0.0  # the furthest that it has been from its start
        self.path = [point]
        self.tap_count: int = previous_tap.tap_count + 1 if previous_tap else 1
        self.previous_tap_serial: tuple[int, int] | None = previous_tap.serial if previous_tap else None
        self.owners: list[LayerState] = []  # the layers that saw it begin and still hear of it, top first
        self.watchers: list[LayerState] = []  # the layers that look for gestures in it
        self.taken_by: list[LayerState] = []  # the layers for which it became a gesture, and so is no click
        self.control: PlacedControl | None = None

    @property
    def serial(self) -> tuple[int, int]:
        return self.id, self.began

    def move(self, point: Vec, raw: Vec) -> None:
        self.point, self.raw = point, raw
        self.travel = max(self.travel, self.start.distance_to(point))
        if len(self.path) >= MAX_PATH_POINTS:  # a thumb may rest on a pad for an hour
            del self.path[1::2]
        self.path.append(point)

    def touch(self, frame: int, delta: tuple[float, float] = (0.0, 0.0)) -> Touch:
        taps = self.tap_count if self.travel <= TAP_DISTANCE else 0
        return Touch(self.id, *self.point, taps, *delta, self.start, self.raw, (frame - self.began) * DT)
