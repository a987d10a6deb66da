"""`ScreenMapping`: the one conversion between panel points, game units and pixels, for input and output alike."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any

from engine.errors import InvalidValueError
from engine.geometry.orientation import ORIENTATIONS, turn
from engine.geometry.vectors import Rect, Vec

FITS = ("expand", "letterbox", "integer")
# of each side of a design size
MIN_SIZE = 8
MAX_SIZE = 16384

_EDGE = 1e-6  # a viewport does not contain its right and bottom edges


@dataclass(frozen=True)
class ScreenMapping:
    """Where a game's viewport lies on a screen, in one orientation."""

    panel: tuple[float, float]  # width and height in points, held in portrait
    density: float = 1  # pixels to a point
    orientation: str = "portrait"
    size: tuple[float, float] | None = None  # the design size; without one, a unit is a point
    fit: str = "expand"
    insets: tuple[float, ...] = (0, 0, 0, 0)  # of the safe area, in points: top, right, bottom and left of `screen`
    keeps_shape: bool = False  # the game is wide on a tall screen, or tall on a wide one, and so lies between bars
    fold_width: float = 0  # points, while a phone is half open

    @property
    def has_design_size(self) -> bool:
        """Whether the game has a `size`, so that its logic must not depend on the device's pixels."""
        return self.size is not None

    @cached_property
    def screen(self) -> Rect:
        """The whole screen as the interface is oriented, in points."""
        width, height = self.panel
        return Rect(0, 0, height, width) if self.orientation.startswith("landscape") else Rect(0, 0, width, height)

    @cached_property
    def pixel_size(self) -> tuple[int, int]:
        """The width and height of the whole screen, in pixels."""
        return round(self.screen.width * self.density), round(self.screen.height * self.density)

    @cached_property
    def scale(self) -> float:
        """Pixels to a game unit."""
        if self._is_in_points:
            return self.density
        largest = min(pixels / units for pixels, units in zip(self.pixel_size, self._design, strict=True))
        return math.floor(largest) if self.size and self.fit == "integer" and largest >= 1 else _tidy(largest, 12)

    @cached_property
    def points_per_unit(self) -> float:
        """Physical points to a game unit."""
        return self.scale / self.density

    @cached_property
    def viewport(self) -> Rect:
        """What the game draws in, in game units."""
        if self._is_in_points:
            return self.screen
        if self._fills_screen:
            return Rect(0, 0, *(_tidy(pixels / self.scale) for pixels in self.pixel_size))
        return Rect(0, 0, *self._design)

    @cached_property
    def origin(self) -> tuple[int, int]:
        """The pixel at the viewport's top left."""
        if self._is_in_points:
            return 0, 0
        width, height = self.pixel_size
        viewport = self.viewport
        return (width - round(viewport.width * self.scale)) // 2, (height - round(viewport.height * self.scale)) // 2

    @cached_property
    def safe_area(self) -> Rect:
        """The part of the viewport that is clear of the notch and the home indicator."""
        top, right, bottom, left = self.insets
        if not any(self.insets):
            return self.viewport
        x, y = self._from_screen(left, top)
        far_x, far_y = self._from_screen(self.screen.width - right, self.screen.height - bottom)
        return Rect(*map(_tidy, self.viewport.intersection((x, y, far_x - x, far_y - y))))

    @cached_property
    def fold(self) -> Rect | None:
        """The strip of the viewport that lies in a half-open phone's fold, which crosses the panel's long side."""
        if not self.fold_width:
            return None
        screen = self.screen
        is_wide = self.orientation.startswith("landscape")
        size = (self.fold_width, screen.height) if is_wide else (screen.width, self.fold_width)
        strip = Rect.around(screen.center, *size)
        x, y = self._from_screen(strip.x, strip.y)
        far_x, far_y = self._from_screen(strip.right, strip.bottom)
        return Rect(*map(_tidy, self.viewport.intersection((x, y, far_x - x, far_y - y))))

    @cached_property
    def clear_area(self) -> Rect:
        """The safe area, or the larger part of it that lies to one side of the fold."""
        safe = self.safe_area
        fold = self.fold
        if fold is None:
            return safe
        if self.orientation.startswith("landscape"):
            before = safe._replace(width=fold.x - safe.x)
            after = safe._replace(x=fold.right, width=safe.right - fold.right)
        else:
            before = safe._replace(height=fold.y - safe.y)
            after = safe._replace(y=fold.bottom, height=safe.bottom - fold.bottom)
        return max(before, after, key=lambda part: round(part.width * part.height))

    def contains(self, x: float, y: float) -> bool:
        """Whether a point of the panel lies on the viewport, and not on a bar beside it."""
        if self._fills_screen:
            return True
        x, y = self._unclamped(x, y)
        return 0 <= x <= self.viewport.width and 0 <= y <= self.viewport.height

    def to_game(self, x: float, y: float) -> Vec:
        """A point of the portrait panel, in game units. One outside the viewport stays at its edge."""
        x, y = self._unclamped(x, y)
        _, _, width, height = self.viewport
        return Vec(min(max(x, 0.0), width - _EDGE), min(max(y, 0.0), height - _EDGE))

    def to_panel(self, x: float, y: float) -> Vec:
        """A point in game units, on the portrait panel."""
        if not self._is_in_points:
            x, y = self.to_pixels(x, y) / self.density
        opposite = ORIENTATIONS[-ORIENTATIONS.index(self.orientation)]
        dx, dy = turn(opposite, x - self.screen.width / 2, y - self.screen.height / 2)
        return Vec(round(self.panel[0] / 2 + dx, 9), round(self.panel[1] / 2 + dy, 9))

    def to_pixels(self, x: float, y: float) -> Vec:
        """A point in game units, in the pixels of a screenshot."""
        return Vec(self.origin[0] + x * self.scale, self.origin[1] + y * self.scale)

    @cached_property
    def _is_in_points(self) -> bool:
        return self.size is None and not self.keeps_shape

    @property
    def _fills_screen(self) -> bool:
        return not self.keeps_shape and (self.size is None or self.fit == "expand")

    @property
    def _design(self) -> tuple[float, float]:
        short, long = sorted(self.size or self.panel)
        is_tall = self.screen.width <= self.screen.height
        return (long, short) if is_tall == self.keeps_shape else (short, long)

    def _unclamped(self, x: float, y: float) -> tuple[float, float]:
        width, height = self.panel
        dx, dy = turn(self.orientation, min(max(x, 0), width) - width / 2, min(max(y, 0), height) - height / 2)
        return self._from_screen(self.screen.width / 2 + dx, self.screen.height / 2 + dy)

    def _from_screen(self, x: float, y: float) -> tuple[float, float]:
        # Rounded, so that a point that is converted there and back is the same point.
        if self._is_in_points:
            return round(x, 9), round(y, 9)
        left, top = self.origin
        density = self.density
        scale = self.scale
        return round((x * density - left) / scale, 6), round((y * density - top) / scale, 6)


def checked_size(size: Any) -> tuple[float, float]:
    """A design size as two plain numbers."""
    sides = list(size) if isinstance(size, Iterable) else []
    if len(sides) != 2 or not all(isinstance(side, Real) and MIN_SIZE <= float(side) <= MAX_SIZE for side in sides):
        raise InvalidValueError(
            f"The game's size is {size!r}. It takes a width and a height from {MIN_SIZE} to {MAX_SIZE}, "
            "such as size=(320, 480)."
        )
    return _tidy(sides[0]), _tidy(sides[1])


def _tidy(number: float, digits: int = 6) -> float:
    """Rounded, and an int if it is whole, so that `range(viewport.width)` works where it can."""
    number = round(float(number), digits)
    return int(number) if number.is_integer() else number
