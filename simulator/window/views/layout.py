"""Where everything is in the window, and the mapping between the window and the device's panel.

Window lengths are in points from the top left; `ratio` is the monitor's pixels to a point.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

from engine.geometry.vectors import Point, Rect, Vec, cos_sin, xy
from simulator.window.views.bezel import BezelGeometry

TOOLBAR = 40
TIMELINE = 36
INSPECTOR = 272
MARGIN = 16
MIN_WIDTH = 520
MIN_HEIGHT = 400
SNAP = 0.06  # a fit this little over a whole number of pixels is not worth the blur


def window_size(bezel: BezelGeometry, scale: float, inspector: bool) -> tuple[int, int]:
    """The size that gives a square stage, so that the device rotates in place and nothing else moves."""
    stage = math.ceil(max(bezel.body.size) * scale) + 2 * MARGIN
    return max(stage, MIN_WIDTH) + (INSPECTOR if inspector else 0), max(stage + TOOLBAR + TIMELINE, MIN_HEIGHT)


def scale_within(bezel: BezelGeometry, width: float, height: float) -> float:
    """Full size if a desktop of this size has room for it, or else the largest twentieth that fits."""
    room = min(width, height - TOOLBAR - TIMELINE) - 2 * MARGIN
    return min(max(math.floor(room / max(bezel.body.size) * 20) / 20, 0.1), 1)


@dataclass(frozen=True)
class Layout:
    """The places of the bars, the stage and the device, at one window size and angle."""

    bezel: BezelGeometry
    size: tuple[float, float]
    ratio: float = 1
    inspector_open: bool = False
    turn: float = 0  # degrees clockwise from portrait
    lean: float = 0  # more degrees, from a tilt, for which the device does not shrink
    scale: float | None = None  # wanted; without it the device fills the stage

    @property
    def toolbar(self) -> Rect:
        """The bar at the top."""
        return Rect(0, 0, self.size[0], TOOLBAR)

    @property
    def timeline(self) -> Rect:
        """The bar at the bottom."""
        return Rect(0, self.size[1] - TIMELINE, self.size[0], TIMELINE)

    @property
    def stage(self) -> Rect:
        """The area that the device is drawn in."""
        side = INSPECTOR if self.inspector_open else 0
        return Rect(0, TOOLBAR, self.size[0] - side, self.size[1] - TOOLBAR - TIMELINE)

    @property
    def inspector(self) -> Rect:
        """The panel at the right, when it is open."""
        return Rect(self.stage.right, TOOLBAR, INSPECTOR, self.stage.height)

    @property
    def angle(self) -> float:
        """The device's whole rotation, in degrees clockwise."""
        return self.turn + self.lean

    @cached_property
    def zoom(self) -> float:
        """Window points to a panel point."""
        cos, sin = map(abs, cos_sin(self.turn))
        body = self.bezel.body
        room = self.stage.inset(MARGIN)
        across = body.width * cos + body.height * sin
        down = body.width * sin + body.height * cos
        fit = max(min(room.width / across, room.height / down), 0.02)
        if self.scale is not None and self.scale <= fit + 0.002:
            return self.scale
        pixels = fit * self.ratio
        return math.floor(pixels) / self.ratio if pixels >= 1 and pixels % 1 < SNAP else fit

    @cached_property
    def origin(self) -> Vec:
        """Where the panel's (0, 0) is: on a whole pixel, so that the game's pixels stay sharp."""
        x, y = self.stage.center - (self.bezel.panel.center * self.zoom).rotated(self.angle)
        return Vec(round(x * self.ratio), round(y * self.ratio)) / self.ratio

    def to_window(self, point: Point) -> Vec:
        """A point of the panel, in the window."""
        return self.origin + (Vec(*xy(point)) * self.zoom).rotated(self.angle)

    def to_panel(self, point: Point) -> Vec:
        """A point of the window, on the panel."""
        return (point - self.origin).rotated(-self.angle) / self.zoom
