"""`Stage`: the window's size, and the size and angle of the device within it."""

from __future__ import annotations

import math
from dataclasses import replace

from simulator.replay.history import FrameRecord
from simulator.window.input.pose import Motion, angle_of
from simulator.window.views.bezel import BezelGeometry
from simulator.window.views.layout import INSPECTOR, MIN_WIDTH, Layout, scale_within, window_size

SCALES = (0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 3, 4)
SHAKE_POINTS = 16
VIBRATION_POINTS = 3


class Stage:
    """The state behind the `layout`. `scale` is that of `--scale`; without it the device is fitted to the desktop."""

    def __init__(self, record: FrameRecord, scale: float | None) -> None:
        self.ratio = 1.0  # the monitor's pixels to a point
        self.inspector_open = False
        self.wanted_size: tuple[float, float] | None = None  # for the native window to take
        self.motion = Motion(record.upright)
        self._bezel = BezelGeometry.of(record.profile)
        self.size: tuple[float, float] = window_size(self._bezel, scale or 1, False)
        self._record = record
        self._lean = 0.0
        self._chosen_scale = self._scale = scale
        self._desktop = 1e6, 1e6

    @property
    def layout(self) -> Layout:
        """Where everything is now."""
        return Layout(
            self._bezel, self.size, self.ratio, self.inspector_open, self.motion.turn, self._lean, self._scale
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
        width, height = self._desktop = desktop or self._desktop
        beside = INSPECTOR if self.inspector_open else 0
        self._set_scale(self._chosen_scale or scale_within(self._bezel, width - beside, height))
        self._chosen_scale = None  # it was chosen for the first device, and a larger one may not fit at it

    def resize(self, size: tuple[float, float], ratio: float = 1) -> None:
        """Follow the native window. Once the user has resized it, the device fills it."""
        if math.dist(size, self.size) > 2:
            self._scale = None
        self.size = size
        self.ratio = ratio

    def change_scale(self, direction: int) -> None:
        """Go to the next larger (1) or smaller (-1) scale."""
        if scale := next_of(SCALES, self.resting_zoom, direction):
            self._set_scale(scale)

    def toggle_inspector(self) -> None:
        """Widen or narrow the window by the inspector, so that the stage keeps its size."""
        self.inspector_open = not self.inspector_open
        width = self.size[0] + (INSPECTOR if self.inspector_open else -INSPECTOR)
        self.size = self.wanted_size = max(width, MIN_WIDTH), self.size[1]

    def _set_scale(self, scale: float) -> None:
        self._scale = scale
        self.size = self.wanted_size = window_size(self._bezel, scale, self.inspector_open)


def next_of(choices: tuple[float, ...], value: float, direction: int) -> float | None:
    """The nearest of the ascending `choices` above (1) or below (-1) `value`."""
    return next((choice for choice in choices[::direction] if (choice - value) * direction > 0.01), None)
