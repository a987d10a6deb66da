"""Points and rectangles. The origin is top left, y runs down and degrees run clockwise."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from engine.errors import UsageError, did_you_mean
from engine.geometry.layout import Sizes, check_count, spans


class HasPosition(Protocol):
    @property
    def x(self) -> float: ...

    @property
    def y(self) -> float: ...


Point = Sequence[float] | HasPosition


_new = tuple.__new__  # twice as quick as a NamedTuple's own constructor, and games make these by the thousand
_INTEGER_BITS = 1.5 * 2**52  # adding it rounds a float to a whole number


def xy(point: Any) -> tuple[float, float]:
    """The coordinates of a pair, or of anything with `x` and `y`."""
    if type(point) is Vec:
        return point.x, point.y
    try:
        x, y = point if type(point) is tuple or not hasattr(point, "x") else (point.x, point.y)
        return +x, +y  # the quickest way to refuse a text or None
    except (TypeError, ValueError):
        raise UsageError(f"{point!r} is not a point. Give two numbers, or something with .x and .y.") from None


class Vec(NamedTuple):
    """A point or a direction. It adds to any point, and unpacks as `x, y`."""

    x: float = 0
    y: float = 0

    @classmethod
    def polar(cls, degrees: float, length: float = 1) -> Vec:
        """The vector of this direction and length. 0° points right and 90° down."""
        cos, sin = cos_sin(degrees)
        return _new(Vec, (length * cos - 0 * sin, length * sin + 0 * cos))  # the zeros settle the sign of a 0

    def __add__(self, other: Point) -> Vec:  # type: ignore[override]
        if type(other) is Vec:
            return _new(Vec, (self.x + other.x, self.y + other.y))
        x, y = xy(other)
        return _new(Vec, (self.x + x, self.y + y))

    def __radd__(self, other: Point) -> Vec:
        return self + other

    def __sub__(self, other: Point) -> Vec:
        if type(other) is Vec:
            return _new(Vec, (self.x - other.x, self.y - other.y))
        x, y = xy(other)
        return _new(Vec, (self.x - x, self.y - y))

    def __rsub__(self, other: Point) -> Vec:
        return -(self - other)

    def __mul__(self, factor: float) -> Vec:  # type: ignore[override]
        return _new(Vec, (self.x * factor, self.y * factor))

    def __rmul__(self, factor: float) -> Vec:  # type: ignore[override]
        return self * factor

    def __truediv__(self, divisor: float) -> Vec:
        return _new(Vec, (self.x / divisor, self.y / divisor))

    def __neg__(self) -> Vec:
        return _new(Vec, (-self.x, -self.y))

    def __bool__(self) -> bool:
        return bool(self.x or self.y)

    @property
    def length(self) -> float:
        """Its distance from (0, 0)."""
        return math.hypot(self.x, self.y)

    @property
    def degrees(self) -> float:
        """Its direction, clockwise from the right, from -180 to 180."""
        return math.degrees(math.atan2(self.y, self.x))

    def normalized(self) -> Vec:
        """The same direction with length 1. Zero stays zero."""
        length = self.length
        return self / length if length else self

    def limited(self, length: float) -> Vec:
        """The same direction, no longer than `length`."""
        own = self.length
        return self * (length / own) if own > length else self

    def rotated(self, degrees: float) -> Vec:
        """The vector rotated clockwise about (0, 0)."""
        cos, sin = cos_sin(degrees)
        return _new(Vec, (self.x * cos - self.y * sin, self.x * sin + self.y * cos))

    def distance_to(self, other: Point) -> float:
        """The distance to another point."""
        x, y = xy(other)
        return math.hypot(self.x - x, self.y - y)

    def dot(self, other: Point) -> float:
        """The dot product."""
        x, y = xy(other)
        return self.x * x + self.y * y

    def lerp(self, other: Point, fraction: float) -> Vec:
        """The point that lies `fraction` of the way to `other`."""
        x, y = xy(other)
        return _new(Vec, (self.x - (self.x - x) * fraction, self.y - (self.y - y) * fraction))


def cos_sin(degrees: float) -> tuple[float, float]:
    """Exact at right angles, and rounded so that no maths library's last digit shows."""
    radians = math.radians(degrees % 360)
    return _to_12_places(math.cos(radians)), _to_12_places(math.sin(radians))


def _to_12_places(value: float) -> float:
    """`round(value, 12)`, which goes through text, so is left to the rare values that lie near a tie."""
    scaled = value * 1e12
    whole = scaled + _INTEGER_BITS - _INTEGER_BITS
    return whole / 1e12 if whole and -0.499 < scaled - whole < 0.499 else round(value, 12)


class Rect(NamedTuple):
    """A rectangle that holds its left and top edges, not its right and bottom ones."""

    x: float
    y: float
    width: float
    height: float

    @classmethod
    def around(cls, center: Point, width: float, height: float) -> Rect:
        """The rectangle of this size that is centred on a point."""
        x, y = xy(center)
        return _new(cls, (x - width / 2, y - height / 2, width, height))

    @property
    def left(self) -> float:
        """The same as `x`."""
        return self.x

    @property
    def top(self) -> float:
        """The same as `y`."""
        return self.y

    @property
    def right(self) -> float:
        """The x of its right edge."""
        return self.x + self.width

    @property
    def bottom(self) -> float:
        """The y of its bottom edge."""
        return self.y + self.height

    @property
    def center(self) -> Vec:
        """Its middle."""
        return _new(Vec, (self.x + self.width * 0.5, self.y + self.height * 0.5))

    @property
    def size(self) -> Vec:
        """Its width and height."""
        return _new(Vec, (self.width, self.height))

    def at(self, across: float, down: float) -> Vec:
        """The point at these fractions of the width and the height."""
        return _new(Vec, (self.x + self.width * across, self.y + self.height * down))

    def contains(self, point: Point) -> bool:
        """Whether a point lies in it. `point in rect` asks the same."""
        x, y = xy(point)
        return self.x <= x < self.x + self.width and self.y <= y < self.y + self.height

    def __contains__(self, point: Any) -> bool:
        return self.contains(point)

    def overlaps(self, other: Sequence[float]) -> bool:
        """Whether two rectangles share some area."""
        shared = self.intersection(other)
        return shared.width > 0 and shared.height > 0

    def intersection(self, other: Sequence[float]) -> Rect:
        """The shared part, which has no area if there is none."""
        try:
            x, y, width, height = other
        except (TypeError, ValueError):
            raise _not_a_rectangle(other) from None
        left = self.x
        top = self.y
        right = left + self.width
        bottom = top + self.height
        # Games test rectangles by the hundred, and `min` and `max` would take three times as long.
        if x > left:
            left = x
        if y > top:
            top = y
        if x + width < right:
            right = x + width
        if y + height < bottom:
            bottom = y + height
        return _new(Rect, (left, top, right - left if right > left else 0, bottom - top if bottom > top else 0))

    def moved(self, dx: float, dy: float) -> Rect:
        """The same size at another place."""
        return _new(Rect, (self.x + dx, self.y + dy, self.width, self.height))

    def inset(self, dx: float, dy: float | None = None) -> Rect:
        """Each edge moved inwards; a negative amount grows it."""
        dy = dx if dy is None else dy
        return _new(Rect, (self.x + dx, self.y + dy, self.width - 2 * dx, self.height - 2 * dy))

    def rows(self, sizes: Sizes, gap: float = 0) -> list[Rect]:
        """Cut it into rows, top first. `sizes` is a count, or a list of heights and of "*"s that share the rest."""
        return [Rect(self.x, y, self.width, height) for y, height in spans(self.y, self.height, sizes, gap, "rows")]

    def columns(self, sizes: Sizes, gap: float = 0) -> list[Rect]:
        """Cut it into columns, left first. `sizes` is a count, or a list of widths and of "*"s that share the rest."""
        return [Rect(x, self.y, width, self.height) for x, width in spans(self.x, self.width, sizes, gap, "columns")]

    def grid(self, columns: Sizes, rows: Sizes, gap: float = 0) -> list[Rect]:
        """Cut it into cells, in reading order. `columns` and `rows` are as for the methods of those names."""
        across = self.columns(columns, gap)
        down = self.rows(rows, gap)
        check_count(len(across) * len(down), "grid")
        return [Rect(column.x, row.y, column.width, row.height) for row in down for column in across]

    def clamp(self, point: Point) -> Vec:
        """The nearest point that is not outside."""
        x, y = xy(point)
        return _new(Vec, (min(max(x, self.x), self.right), min(max(y, self.y), self.bottom)))


def as_rect(rect: Any) -> Rect:
    """A `Rect`, from one or from four numbers."""
    if type(rect) is Rect:
        return rect
    if type(rect) is tuple and len(rect) == 4:
        return _new(Rect, rect)
    try:
        return Rect(*rect)
    except TypeError:
        raise _not_a_rectangle(rect) from None


def _not_a_rectangle(value: object) -> UsageError:
    remedy = "Give its .rect." if hasattr(type(value), "rect") else "Give a Rect, or (x, y, width, height)."
    return UsageError(f"{value!r} is not a rectangle. {remedy}")


Anchor = str | tuple[float, float]

_ANCHORS = {
    "top_left": (0.0, 0.0),
    "top": (0.5, 0.0),
    "top_right": (1.0, 0.0),
    "left": (0.0, 0.5),
    "center": (0.5, 0.5),
    "right": (1.0, 0.5),
    "bottom_left": (0.0, 1.0),
    "bottom": (0.5, 1.0),
    "bottom_right": (1.0, 1.0),
}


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
