"""Where cells lie in each of Tiled's orientations, in Tiled's own pixels. Positions take numbers or arrays."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from engine.assets.limits import MAX_SIDE, DecodeError
from engine.geometry.vectors import Rect
from engine.maps.tiled.cells import Bounds, Indices
from engine.maps.tiled.fields import Fields

Box = tuple[float, float, float, float]  # left, top, right and bottom, in pixels


class MapGrid:
    """An orthogonal map's cells, and the base of the other orientations."""

    orientation = "orthogonal"

    def __init__(self, fields: Fields) -> None:
        self.width = fields.integer("tilewidth", low=1)
        self.height = fields.integer("tileheight", low=1)
        if max(self.width, self.height) > MAX_SIDE:
            raise DecodeError(f"has cells of {self.width}×{self.height} pixels; the limit is {MAX_SIDE} a side.")
        order = fields.text("renderorder")
        across = -1 if order.startswith("left") else 1
        down = -1 if order.endswith("up") else 1
        self._directions = across, down

    def corner(self, column: Any, row: Any) -> tuple[Any, Any]:
        """The top left of the box around a cell."""
        return column * self.width, row * self.height

    def cell(self, x: float, y: float) -> tuple[int, int]:
        """The cell that holds a point."""
        return math.floor(x / self.width), math.floor(y / self.height)

    def cells_over(self, box: Box) -> Bounds:
        """A range that includes every cell whose box meets `box`."""
        return *self.cell(*box[:2]), math.ceil(box[2] / self.width), math.ceil(box[3] / self.height)

    def draw_order(self, columns: Indices, rows: Indices) -> Indices | slice:
        """The order in which Tiled draws these cells, which are given row by row."""
        if self._directions == (1, 1):
            return slice(None)
        return np.lexsort((columns * self._directions[0], rows * self._directions[1]))

    def picture(self, bounds: Bounds) -> Rect:
        """The rectangle that Tiled's picture of a range of cells covers."""
        left, top, right, bottom = bounds
        return Rect(*self.corner(left, top), (right - left) * self.width, (bottom - top) * self.height)

    def project(self, x: float, y: float) -> tuple[float, float]:
        """Where a position that an object stores lies in the picture."""
        return x, y


class IsometricGrid(MapGrid):
    """Diamonds, with columns running down to the right and rows down to the left."""

    orientation = "isometric"

    def __init__(self, fields: Fields) -> None:
        super().__init__(fields)
        self._origin = fields.integer("height", 0) * self.width // 2  # the top corner of cell (0, 0)

    def corner(self, column: Any, row: Any) -> tuple[Any, Any]:
        # Tiled draws at whole pixels across, so a half left by an odd width is rounded up.
        return self._origin + ((column - row - 1) * self.width + 1) // 2, (column + row) * self.height / 2

    def cell(self, x: float, y: float) -> tuple[int, int]:
        across = (x - self._origin) / self.width
        down = y / self.height
        return math.floor(down + across), math.floor(down - across)

    def cells_over(self, box: Box) -> Bounds:
        left, top, right, bottom = box
        first = self.cell(left, top)[0] - 1, self.cell(right, top)[1] - 1
        return *first, self.cell(right, bottom)[0] + 2, self.cell(left, bottom)[1] + 2

    def draw_order(self, columns: Indices, rows: Indices) -> Indices:
        return np.lexsort((columns, columns + rows))

    def picture(self, bounds: Bounds) -> Rect:
        left, top, right, bottom = bounds
        side = right - left + bottom - top
        x = self._origin + int((left - bottom) * self.width / 2)
        y = int((left + top) * self.height / 2)
        return Rect(x, y, side * self.width // 2, side * self.height // 2)

    def project(self, x: float, y: float) -> tuple[float, float]:
        return self._origin + (x - y) / self.height * self.width / 2, (x + y) / 2


class StaggeredGrid(MapGrid):
    """Hexagons, or diamonds if their sides have no length, with every other row or column shifted by half a cell."""

    def __init__(self, fields: Fields) -> None:
        super().__init__(fields)
        self.orientation = fields.text("orientation").lower()
        self._by_column = fields.text("staggeraxis").lower() == "x"
        self._even = fields.text("staggerindex").lower() == "even"
        side = fields.integer("hexsidelength", 0, low=0) if self.orientation == "hexagonal" else 0
        # `along` is the axis whose lines are shifted in turn, and `across` the direction of the shift.
        length, breadth = self._swapped(max(self.width, 2), max(self.height, 2))
        self._slope = int((length - side) / 2)
        self._pitch = self._slope + side
        # As in Tiled from 1.10.1, a cell is as large as its parts, which are whole pixels.
        self._length = self._pitch + self._slope
        self._breadth = breadth & ~1
        self.width, self.height = self._swapped(self._length, self._breadth)

    def _swapped(self, x: Any, y: Any) -> tuple[Any, Any]:
        """(x, y) as (along, across), and back."""
        return (x, y) if self._by_column else (y, x)

    def _shift(self, line: Any) -> Any:
        return ((line & 1) ^ self._even) * (self._breadth // 2)

    def corner(self, column: Any, row: Any) -> tuple[Any, Any]:
        line, place = self._swapped(column, row)
        return self._swapped(line * self._pitch, place * self._breadth + self._shift(line))

    def cell(self, x: float, y: float) -> tuple[int, int]:
        along, across = self._swapped(x, y)
        line = math.floor(along / self._pitch)
        from_middle = abs((across - self._shift(line)) % self._breadth / self._breadth * 2 - 1)
        if along - line * self._pitch < self._slope * from_middle:  # beside the pointed end
            line -= 1
        return self._swapped(line, math.floor((across - self._shift(line)) / self._breadth))

    def cells_over(self, box: Box) -> Bounds:
        start, low = self._swapped(*box[:2])
        stop, high = self._swapped(*box[2:])
        first = self._swapped(math.floor((start - self._length) / self._pitch), math.floor(low / self._breadth) - 1)
        return *first, *self._swapped(math.ceil(stop / self._pitch), math.ceil(high / self._breadth))

    def draw_order(self, columns: Indices, rows: Indices) -> Indices:
        return np.lexsort(self.corner(columns, rows))

    def picture(self, bounds: Bounds) -> Rect:
        first, place = self._swapped(*bounds[:2])
        stop, end = self._swapped(*bounds[2:])
        overhang = self._breadth // 2 if stop - first > 1 else 0
        start = first * self._pitch, place * self._breadth
        size = (stop - first) * self._pitch + self._slope, (end - place) * self._breadth + overhang
        return Rect(*self._swapped(*start), *self._swapped(*size))


GRIDS = {"orthogonal": MapGrid, "isometric": IsometricGrid, "staggered": StaggeredGrid, "hexagonal": StaggeredGrid}


def read_grid(fields: Fields) -> MapGrid:
    """The grid that a map's own attributes describe."""
    orientation = fields.text("orientation", "orthogonal").lower()
    if orientation not in GRIDS:
        raise DecodeError(f"has the orientation {orientation[:20]!r}, which is not supported. Use {', '.join(GRIDS)}.")
    return GRIDS[orientation](fields)
