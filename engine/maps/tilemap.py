"""`TileMap`: a grid of pictures, of which only those in view are drawn."""

from __future__ import annotations

import math
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence, Sized
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.errors import InvalidValueError, UsageError
from engine.frame.tiles import Located, Span, TileLooks, TileSnapshot
from engine.geometry.vectors import Point, Rect, Vec, xy
from engine.graphics.canvas import Canvas
from engine.graphics.images import ImageSource
from engine.graphics.sprites.sprite import Sprite
from engine.host import context
from engine.maps.palette import TilePalette
from engine.maps.sweep import EMPTY, ONE_WAY, SOLID, Movement, as_cell, sweep


class TileMap:
    """A grid of pictures. `rows` is text, or rows of any keys; `tiles` gives each key's picture.

    A space or None is empty. Its top left corner is at the origin, and a cell is the size of the first
    picture unless `size` is given.
    """

    def __init__(
        self,
        rows: str | Sequence[Sequence[Hashable]],
        tiles: Mapping[Any, ImageSource | None],
        *,
        size: float | None = None,
        smooth: bool = False,
        premultiplied: bool = False,
    ) -> None:
        if not isinstance(tiles, Mapping):
            raise UsageError(f'A tile map needs each key\'s picture, such as {{"#": "wall"}}, not {tiles!r}.')
        if size is not None and not (isinstance(size, Real) and 0 < size < math.inf):
            raise InvalidValueError(f"The tile size is {size!r}. It takes a cell's side in points, above 0.")
        if isinstance(rows, str):
            rows = _text_rows(rows)
        elif not (isinstance(rows, Sized) and all(isinstance(row, Sized) for row in rows)):
            raise UsageError(f'A tile map takes text, or a list of rows such as ["#.#", "###"], not {rows!r}.')
        self._keys: list[Any] = list(dict.fromkeys([None, *tiles]))
        self._indices = {" ": 0} | {key: index for index, key in enumerate(self._keys)}
        self._sprites = {
            self._indices[key]: Sprite(picture, anchor="top_left", smooth=smooth, premultiplied=premultiplied)
            for key, picture in tiles.items()
            if picture is not None
        }
        if not self._sprites:
            raise InvalidValueError('A tile map needs at least one picture, such as {"#": "wall"}.')
        first = next(iter(self._sprites.values()))
        self.tile_size = Vec(size, size) if size else Vec(first.width, first.height)
        if size:
            for sprite in self._sprites.values():
                sprite.scale = size / sprite.width, size / sprite.height
        # A picture larger than its cell reaches into view from above and to the left.
        sprites = self._sprites.values()
        self._largest = Vec(max(sprite.width for sprite in sprites), max(sprite.height for sprite in sprites))
        self.rows = len(rows)
        self.columns = max(map(len, rows), default=0)
        self._grid = np.zeros((self.rows, self.columns), np.uint16)
        for row, keys in enumerate(rows):
            self._grid[row, : len(keys)] = [self._index(key, column, row) for column, key in enumerate(keys)]
        self._palette = TilePalette("tile map", list(self._sprites.values()))
        self._templates = np.full(len(self._keys), -1)  # by key: the palette's index, or -1 if it has no picture
        self._templates[list(self._sprites)] = range(len(self._sprites))
        self._serial = context.next_serial()
        self._snapshot: _GridSnapshot | None = None  # it shares `_grid`
        self._copied_bytes = 0  # since the map was last drawn

    @property
    def rect(self) -> Rect:
        """The rectangle that it covers."""
        return Rect(0, 0, self.columns * self.tile_size.x, self.rows * self.tile_size.y)

    def cell(self, point: Point) -> tuple[int, int]:
        """The column and row that hold a point."""
        x, y = xy(point)
        return math.floor(x / self.tile_size.x), math.floor(y / self.tile_size.y)

    def center(self, cell: tuple[int, int]) -> Vec:
        """The middle of a cell."""
        column, row = xy(cell)
        return Vec((column + 0.5) * self.tile_size.x, (row + 0.5) * self.tile_size.y)

    def at(self, point: Point) -> Any:
        """The key under a point; None for a space, and outside the map."""
        return self[self.cell(point)]

    def find(self, key: Hashable) -> list[tuple[int, int]]:
        """The cells that hold `key`, row by row."""
        return [(column, row) for row, column in np.argwhere(self._grid == self._indices.get(key, -1)).tolist()]

    def move(
        self,
        rect: Sequence[float],
        motion: Point,
        *,
        solid: Collection[Hashable] | None = None,
        one_way: Collection[Hashable] = (),
    ) -> Movement:
        """Move a rectangle by `motion`, sliding along solid cells and never passing through one.

        `solid` holds the keys that stop it, by default all that have a picture. Those in `one_way` stop only a fall.
        """
        blocking = self._sprites if solid is None else self._known(solid, "solid")
        kinds = dict.fromkeys(blocking, SOLID) | dict.fromkeys(self._known(one_way, "one_way"), ONE_WAY)
        bounds = 0, 0, self.columns, self.rows
        return sweep(rect, motion, self.tile_size, bounds, lambda x, y: kinds.get(self._grid.item(y, x), EMPTY))

    def __getitem__(self, cell: tuple[int, int]) -> Any:
        column, row = as_cell(cell)
        return self._keys[self._grid[row, column]] if self._holds(column, row) else None

    def __setitem__(self, cell: tuple[int, int], key: Hashable) -> None:
        column, row = as_cell(cell)
        if not self._holds(column, row):
            raise InvalidValueError(f"The cell {cell} is outside this map of {self.columns}×{self.rows}.")
        index = self._index(key, column, row)
        if index == self._grid[row, column]:
            return
        if self._snapshot:
            self._snapshot = None
            self._grid = self._grid.copy()
            self._copied_bytes = self._grid.nbytes
        self._grid[row, column] = index

    def __hash__(self) -> int:
        return self._serial

    def draw(self, canvas: Canvas) -> None:
        """Draw the cells that are in view. `canvas.draw(tiles)` calls this."""
        painter = canvas.painter
        tiles = self._palette.tiles(painter)
        snapshot = self._snapshot
        if snapshot is None or snapshot.tiles is not tiles or snapshot.cell != self.tile_size:
            snapshot = _GridSnapshot(tiles, self._grid, self._templates, self.tile_size, self._largest)
            self._snapshot = snapshot
        view = painter.in_view
        span = snapshot.span(view)
        self._palette.charge(painter, snapshot, span)
        self._palette.draw(painter, snapshot, view, span, self._copied_bytes)
        self._copied_bytes = 0

    def _known(self, keys: Collection[Hashable], option: str) -> list[int]:
        if not isinstance(keys, Iterable):
            raise UsageError(f"{option} is {keys!r}. It takes a list of this map's tiles, such as {self._keys[1:2]}.")
        indices = []
        for key in keys:
            if key not in self._indices:
                raise InvalidValueError(f"{key!r} is not one of this map's tiles. They are {self._keys[1:]}.")
            indices.append(self._indices[key])
        return indices

    def _holds(self, column: int, row: int) -> bool:
        return 0 <= column < self.columns and 0 <= row < self.rows

    def _index(self, key: Hashable, column: int, row: int) -> int:
        if key not in self._indices:
            raise InvalidValueError(
                f"The map has {key!r} at column {column}, row {row}, but its tiles do not. "
                f"Add {key!r}: 'picture' to them, or {key!r}: None for an empty cell."
            )
        return self._indices[key]


class _GridSnapshot(TileSnapshot):
    """A `TileMap` at one moment. A span is the first column and row, and those after the last."""

    def __init__(
        self, tiles: TileLooks, grid: NDArray[np.uint16], templates: NDArray[np.integer], cell: Vec, largest: Vec
    ) -> None:
        super().__init__(tiles, cell, overlap=(largest - cell).length >= 1e-6)
        self._grid = grid
        self._templates = templates
        self._largest = largest
        self._last: tuple[Rect | None, Span] = None, (0, 0, 0, 0)  # the view is often the same as in the frame before

    def span(self, rect: Rect) -> Span:
        if rect == self._last[0]:
            return self._last[1]
        width, height = self.cell
        reach_x, reach_y = self._largest
        x, y, rect_width, rect_height = rect
        left = max(math.floor((x - reach_x + width) / width), 0)
        top = max(math.floor((y - reach_y + height) / height), 0)
        right = max(math.ceil((x + rect_width) / width), 0)
        bottom = max(math.ceil((y + rect_height) / height), 0)
        self._last = rect, (left, top, right, bottom)
        return self._last[1]

    def locate(self, span: Span) -> Located:
        left, top, right, bottom = map(int, span)
        indices = self._templates.take(self._grid[top:bottom, left:right])
        rows, columns = np.nonzero(indices >= 0)
        return indices[rows, columns], columns + left, rows + top


def _text_rows(text: str) -> list[str]:
    """The lines without their common indent. A blank one at either end is a row only if it is as wide as one."""
    lines = text.removeprefix("\ufeff").replace("\r\n", "\n").split("\n")
    filled = [line for line in lines if line.strip(" \t")]
    indent = min((len(line) - len(line.lstrip(" \t")) for line in filled), default=0)
    widths = [len(line) for line in filled] or [len(text)]
    rows = [index for index, line in enumerate(lines) if line and min(widths) <= len(line) <= max(widths)] or [0]
    return [line[indent:] if line.strip(" \t") else "" for line in lines[rows[0] : rows[-1] + 1]]
