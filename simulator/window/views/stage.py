"""Where everything is in the window, and the size and angle of the device within it.

Window lengths are in points from the top left; `ratio` is the monitor's pixels to a point.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

from engine.geometry.vectors import Point, Rect, Vec, cos_sin, xy
from simulator.replay.history import FrameRecord
from simulator.window.input.pose import Motion, angle_of
from simulator.window.views.bezel import BezelGeometry

TOOLBAR = 40
TIMELINE = 36
INSPECTOR = 272
MARGIN = 16
MIN_WIDTH = 520
MIN_HEIGHT = 400
SNAP = 0.06  # a fit this little over a whole number of pixels is not worth the blur

SCALES = (0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4)
SHAKE_POINTS = 16
VIBRATION_POINTS = 3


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
        if pixels >= 1 and pixels % 1 < SNAP:
            return math.floor(pixels) / self.ratio
        return fit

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


class Stage:
    """The state behind the `layout`. `scale` is that of `--scale`; without it the device is fitted to the desktop."""

    def __init__(self, record: FrameRecord, scale: float | None) -> None:
        self.ratio = 1.0  # the monitor's pixels to a point
        self.inspector_open = False
        self.wanted_size: tuple[float, float] | None = None  # for the native window to take
        self.motion = Motion(record.upright)
        self._bezel = BezelGeometry.of(record.profile)
        self._record = record
        self.size: tuple[float, float] = window_size(self._largest_bezel, scale or 1, inspector=False)
        self._lean = 0.0
        self._chosen_scale = scale
        self._scale = scale
        self._desktop = 1e6, 1e6

    @property
    def layout(self) -> Layout:
        """Where everything is now."""
        return Layout(
            bezel=self._bezel,
            size=self.size,
            ratio=self.ratio,
            inspector_open=self.inspector_open,
            turn=self.motion.turn,
            lean=self._lean,
            scale=self._scale,
        )

    @property
    def resting_zoom(self) -> float:
        """The layout's zoom once the device has stopped rotating."""
        return replace(self.layout, turn=angle_of(self._record.upright)).zoom

    def update(self, now: float, record: FrameRecord, lean: float) -> None:
        """Follow the frame in view. `lean` is the tilt to show, in degrees."""
        before = self._record
        self._record = record
        self._lean = lean
        if record.profile is not before.profile:
            self._bezel = BezelGeometry.of(record.profile)
        if record.frame > before.frame and record.shaken and not before.shaken:
            self.motion.shake(now, SHAKE_POINTS)
        elif record.frame > before.frame and record.vibrations > before.vibrations:
            self.motion.shake(now, VIBRATION_POINTS)
        self.motion.update(now, record.upright)

    def fit_device(self, desktop: tuple[float, float] | None = None) -> None:
        """Ask for the window size that suits the device. `desktop` is the room that a window has, in points."""
        self._desktop = desktop or self._desktop
        width, height = self._desktop
        beside = INSPECTOR if self.inspector_open else 0
        self._set_scale(self._chosen_scale or scale_within(self._largest_bezel, width - beside, height))
        self._chosen_scale = None  # it was chosen for the first device, and a larger one may not fit at it

    def resize(self, size: tuple[float, float], ratio: float = 1) -> None:
        """Follow the native window. Once the user has resized it, the device fills it."""
        if math.dist(size, self.size) > 2:
            self._scale = None
        self.size = size
        self.ratio = ratio

    def change_scale(self, direction: int) -> None:
        """Go to the next larger (1) or smaller (-1) scale."""
        scale = next_of(SCALES, self.resting_zoom, direction)
        if scale:
            self._set_scale(scale)

    def toggle_inspector(self) -> None:
        """Widen or narrow the window by the inspector, so that the stage keeps its size."""
        self.inspector_open = not self.inspector_open
        width = self.size[0] + (INSPECTOR if self.inspector_open else -INSPECTOR)
        self._ask_for((max(width, MIN_WIDTH), self.size[1]))

    @property
    def _largest_bezel(self) -> BezelGeometry:
        """The window has room for a phone to unfold in."""
        return BezelGeometry.of(self._record.profile.unfolded())

    def _set_scale(self, scale: float) -> None:
        self._scale = scale
        self._ask_for(window_size(self._largest_bezel, scale, self.inspector_open))

    def _ask_for(self, size: tuple[float, float]) -> None:
        self.size = size
        self.wanted_size = size


def next_of(choices: tuple[float, ...], value: float, direction: int) -> float | None:
    """The nearest of the ascending `choices` above (1) or below (-1) `value`."""
    for choice in choices[::direction]:
        if (choice - value) * direction > 0.01:
            return choice
    return None
