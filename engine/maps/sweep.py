"""Moving a rectangle through a grid of solid cells, sliding along them and never passing through."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence
from typing import NamedTuple

from engine.errors import InvalidValueError, UsageError
from engine.geometry.vectors import Point, Rect, as_rect, xy
from engine.host import overshoot

# a one-way cell stops only what falls on its top
EMPTY = 0
SOLID = 1
ONE_WAY = 2
TOUCHING = 1e-6  # an overlap smaller than this is rounding, and counts as contact


class Movement(NamedTuple):
    """Where a moved rectangle ended, and which of its sides were stopped."""

    rect: Rect
    left: bool
    right: bool
    ceiling: bool
    floor: bool
    cells: list[tuple[int, int]]  # the (column, row) of each cell that stopped it

    @property
    def wall(self) -> bool:
        """Whether it was stopped on its left or right."""
        return self.left or self.right


class _Axis:
    """The rectangle's progress along x or y, as the lines of cells that its leading edge enters."""

    def __init__(self, start: float, length: float, motion: float, side: float, low: int, high: int) -> None:
        self.start = start
        self.length = length
        self.motion = motion
        self.side = side
        self.low = low
        self.high = high
        self.step = 1 if motion > 0 else -1
        self.lead = self._covered(start)[motion > 0]
        self.line = max(self.lead + 1, low) if motion > 0 else min(self.lead - 1, high - 1)
        self.stopped = 0

    def contact(self) -> float:
        """Where the rectangle starts when it touches the next line."""
        return self.line * self.side - self.length if self.step > 0 else (self.line + 1) * self.side

    def time(self) -> float:
        """The fraction of the motion at which it touches the next line."""
        if not self.motion or not self.low <= self.line < self.high:
            return math.inf
        return max((self.contact() - self.start) / self.motion, 0)

    def span(self, time: float) -> range:
        """The lines that it covers at a time."""
        first, last = self._covered(self.start + self.motion * time)
        if self.motion:  # at a corner, the line just entered counts although it is only touched
            first, last = (first, self.lead) if self.motion > 0 else (self.lead, last)
        return range(max(first, self.low), min(last + 1, self.high))

    def _covered(self, start: float) -> tuple[int, int]:
        first = math.floor((start + TOUCHING) / self.side)
        return first, math.floor((start + self.length - TOUCHING) / self.side)


def sweep(
    rect: Sequence[float],
    motion: Point,
    cell_size: Sequence[float],
    bounds: tuple[int, int, int, int],
    kind_at: Callable[[int, int], int],
    origin: Sequence[float] = (0, 0),
) -> Movement:
    """Move `rect` in a straight line. Where a cell stops one direction, the other goes on.

    `kind_at(column, row)` is asked only within `bounds`: left, top, right and bottom, in cells. Cell (0, 0) has its
    top left corner at `origin`. A cell that the rectangle overlaps at the start does not stop it, so it can get out.
    """
    rect, dx, dy = checked_move(rect, motion)
    x = _Axis(rect.x - origin[0], rect.width, dx, cell_size[0], bounds[0], bounds[2])
    y = _Axis(rect.y - origin[1], rect.height, dy, cell_size[1], bounds[1], bounds[3])
    hits: list[tuple[int, int]] = []
    while (time := min(x.time(), y.time())) <= 1:
        if x.time() == time:
            axis = x
            cells = [(x.line, row) for row in y.span(time)]
        else:
            axis = y
            cells = [(column, y.line) for column in x.span(time)]
        stopping = (SOLID, ONE_WAY) if axis is y and dy > 0 else (SOLID,)
        if found := [cell for cell in cells if kind_at(*cell) in stopping]:
            axis.start = axis.contact()
            axis.motion = 0
            axis.stopped = axis.step
            hits += found
        else:
            axis.lead = axis.line
            axis.line += axis.step
    left = x.start + origin[0] if x.stopped else rect.x + dx
    top = y.start + origin[1] if y.stopped else rect.y + dy
    end = Rect(left, top, rect.width, rect.height)
    return Movement(end, x.stopped < 0, x.stopped > 0, y.stopped < 0, y.stopped > 0, hits)


def checked_move(rect: Sequence[float], motion: Point) -> tuple[Rect, float, float]:
    """Check the rectangle and the motion that a game gave."""
    rect = as_rect(rect)
    dx, dy = xy(motion)
    x, y, width, height = rect
    if width > 2 * TOUCHING and height > 2 * TOUCHING and abs(x) + abs(y) + width + height + abs(dx) + abs(dy) < 1e9:
        return rect, dx, dy
    if min(width, height) <= 2 * TOUCHING:
        rect = Rect(rect.x, rect.y, *(overshoot.limited(side, 3 * TOUCHING) for side in rect.size))
    if not all(abs(value) < 1e9 for value in (*rect, dx, dy)) or not min(rect.width, rect.height) > 2 * TOUCHING:
        raise InvalidValueError(
            f"Cannot move {rect} by ({dx}, {dy}). Its width and height must be above 0, and every number finite."
        )
    return rect, dx, dy


def as_cell(cell: tuple[int, int]) -> tuple[int, int]:
    """Check a cell that a game gave."""
    try:
        column, row = cell
        return operator.index(column), operator.index(row)
    except (TypeError, ValueError):
        raise UsageError(
            f"A cell is two whole numbers, (column, row), not {cell!r}. For a point, use at(point) or cell(point)."
        ) from None
