"""Points and rectangles. The origin is top left, y runs down and degrees run clockwise."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from engine.errors import UsageError, did_you_mean


class HasPosition(Protocol):
    @property
    def x(self) -> float: ...

    @property
    def y(self) -> float: ...


Point = Sequence[float] | HasPosition


def xy(point: Any) -> tuple[float, float]:
    """The coordinates of a pair, or of anything with `x` and `y`."""
    try:
        x, y = (point.x, point.y) if hasattr(point, "x") else point
    except (TypeError, ValueError):
        raise UsageError(f"{point!r} is not a point. Give (x, y), or something with .x and .y.") from None
    return x, y


class Vec(NamedTuple):
    """A point or a direction. It adds to any point, and unpacks as `x, y`."""

    x: float = 0
    y: float = 0

    @classmethod
    def polar(cls, degrees: float, length: float = 1) -> Vec:
        """0° points right and 90° down."""
        return cls(length, 0).rotated(degrees)

    def __add__(self, other: Point) -> Vec:  # type: ignore[override]
        x, y = xy(other)
        return Vec(self.x + x, self.y + y)

    def __radd__(self, other: Point) -> Vec:
        return self + other

    def __sub__(self, other: Point) -> Vec:
        x, y = xy(other)
        return Vec(self.x - x, self.y - y)

    def __rsub__(self, other: Point) -> Vec:
        return -(self - other)

    def __mul__(self, factor: float) -> Vec:  # type: ignore[override]
        return Vec(self.x * factor, self.y * factor)

    def __rmul__(self, factor: float) -> Vec:  # type: ignore[override]
        return self * factor

    def __truediv__(self, divisor: float) -> Vec:
        return Vec(self.x / divisor, self.y / divisor)

    def __neg__(self) -> Vec:
        return Vec(-self.x, -self.y)

    def __bool__(self) -> bool:
        return bool(self.x or self.y)

    @property
    def length(self) -> float:
        return math.hypot(self.x, self.y)

    @property
    def degrees(self) -> float:
        return math.degrees(math.atan2(self.y, self.x))

    def normalized(self) -> Vec:
        """The same direction with length 1. Zero stays zero."""
        return self / self.length if self else self

    def limited(self, length: float) -> Vec:
        """The same direction, no longer than `length`."""
        return self * (length / self.length) if self.length > length else self

    def rotated(self, degrees: float) -> Vec:
        cos, sin = cos_sin(degrees)
        return Vec(self.x * cos - self.y * sin, self.x * sin + self.y * cos)

    def distance_to(self, other: Point) -> float:
        return (self - other).length

    def dot(self, other: Point) -> float:
        x, y = xy(other)
        return self.x * x + self.y * y

    def lerp(self, other: Point, fraction: float) -> Vec:
        """The point that lies `fraction` of the way to `other`."""
        return self - (self - other) * fraction


def cos_sin(degrees: float) -> tuple[float, float]:
    """Exact at right angles, and rounded so that no maths library's last digit shows."""
    radians = math.radians(degrees % 360)
    return round(math.cos(radians), 12), round(math.sin(radians), 12)


class Rect(NamedTuple):
    """A rectangle that holds its left and top edges, not its right and bottom ones."""

    x: float
    y: float
    width: float
    height: float

    @classmethod
    def around(cls, center: Point, width: float, height: float) -> Rect:
        x, y = xy(center)
        return cls(x - width / 2, y - height / 2, width, height)

    @property
    def left(self) -> float:
        return self.x

    @property
    def top(self) -> float:
        return self.y

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def center(self) -> Vec:
        return Vec(self.x + self.width * 0.5, self.y + self.height * 0.5)

    @property
    def size(self) -> Vec:
        return Vec(self.width, self.height)

    def at(self, across: float, down: float) -> Vec:
        """The point at these fractions of the width and the height."""
        return Vec(self.x + self.width * across, self.y + self.height * down)

    def contains(self, point: Point) -> bool:
        x, y = xy(point)
        return self.x <= x < self.x + self.width and self.y <= y < self.y + self.height

    def __contains__(self, point: Any) -> bool:
        return self.contains(point)

    def overlaps(self, other: Sequence[float]) -> bool:
        shared = self.intersection(other)
        return shared.width > 0 and shared.height > 0

    def intersection(self, other: Sequence[float]) -> Rect:
        """The shared part, which has no area if there is none."""
        x, y, width, height = other
        left, top = max(self.x, x), max(self.y, y)
        return Rect(left, top, max(0, min(self.right, x + width) - left), max(0, min(self.bottom, y + height) - top))

    def moved(self, dx: float, dy: float) -> Rect:
        return Rect(self.x + dx, self.y + dy, self.width, self.height)

    def inset(self, dx: float, dy: float | None = None) -> Rect:
        """Each edge moved inwards; a negative amount grows it."""
        dy = dx if dy is None else dy
        return Rect(self.x + dx, self.y + dy, self.width - 2 * dx, self.height - 2 * dy)

    def clamp(self, point: Point) -> Vec:
        """The nearest point that is not outside."""
        x, y = xy(point)
        return Vec(min(max(x, self.x), self.right), min(max(y, self.y), self.bottom))


def as_rect(rect: Any) -> Rect:
    if type(rect) is Rect:
        return rect
    try:
        return Rect(*rect)
    except TypeError:
        raise UsageError(f"{rect!r} is not a rectangle. Give a Rect, or (x, y, width, height).") from None


Anchor = str | tuple[float, float]

_ANCHORS = {
    "top_left": (0.0, 0.0), "top": (0.5, 0.0), "top_right": (1.0, 0.0),
    "left": (0.0, 0.5), "center": (0.5, 0.5), "right": (1.0, 0.5),
    "bottom_left": (0.0, 1.0), "bottom": (0.5, 1.0), "bottom_right": (1.0, 1.0),
}  # fmt: skip


def anchor_fractions(anchor: Anchor) -> tuple[float, float]:
    """An anchor as fractions of the width and the height."""
    if not isinstance(anchor, str):
        return xy(anchor)
    if anchor not in _ANCHORS:
        raise UsageError(
            f"Unknown anchor {anchor!r}.{did_you_mean(anchor, _ANCHORS)} "
            f"Choose from {', '.join(_ANCHORS)}, or give fractions such as (0.5, 1)."
        )
    return _ANCHORS[anchor]
