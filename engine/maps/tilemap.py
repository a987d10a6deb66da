"""`TileMap`: a grid of pictures, of which only those in view are drawn."""

from __future__ import annotations

import math
import zlib
from collections.abc import Collection, Hashable, Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

from engine.errors import InvalidValueError, UsageError
from engine.geometry.vectors import Point, Rect, Vec, xy
from engine.graphics.canvas import Canvas
from engine.graphics.images import ImageSource
from engine.graphics.sprites.sprite import Sprite
from engine.host import context
from engine.maps.palette import PackedTiles, TilePalette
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
        self._palette = TilePalette("tile map", [self._sprites.get(index) for index in range(len(self._keys))])
        self._has_picture = np.array([index in self._sprites for index in range(len(self._keys))])
        self._serial = context.next_serial()
        self._drawn_for: object = None
        self._drawn: PackedTiles | None = None
        self._content: int | None = None  # a digest of the whole map, for version 1 checksums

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
        return Vec((cell[0] + 0.5) * self.tile_size.x, (cell[1] + 0.5) * self.tile_size.y)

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
        blocking = self._sprites if solid is None else [self._known(key) for key in solid]
        kinds = dict.fromkeys(blocking, SOLID) | {self._known(key): ONE_WAY for key in one_way}
        bounds = 0, 0, self.columns, self.rows
        return sweep(rect, motion, self.tile_size, bounds, lambda x, y: kinds.get(self._grid.item(y, x), EMPTY))

    def __getitem__(self, cell: tuple[int, int]) -> Any:
        column, row = as_cell(cell)
        return self._keys[self._grid[row, column]] if self._holds(column, row) else None

    def __setitem__(self, cell: tuple[int, int], key: Hashable) -> None:
        column, row = as_cell(cell)
        if not self._holds(column, row):
            raise InvalidValueError(f"The cell {cell} is outside this map of {self.columns}×{self.rows}.")
        self._grid[row, column] = self._index(key, column, row)
        self._drawn_for = None
        self._content = None

    def __hash__(self) -> int:
        return self._serial

    def draw(self, canvas: Canvas) -> None:
        """Draw the cells that are in view. `canvas.draw(tiles)` calls this."""
        painter = canvas.painter
        width, height = self.tile_size
        reach_x, reach_y = self._largest
        x, y, view_width, view_height = painter.in_view
        left = max(math.floor((x - reach_x + width) / width), 0)
        top = max(math.floor((y - reach_y + height) / height), 0)
        right = max(math.ceil((x + view_width) / width), 0)
        bottom = max(math.ceil((y + view_height) / height), 0)
        if self._drawn_for != (left, top, right, bottom, painter.key):
            cells = self._grid[top:bottom, left:right]
            rows, columns = np.nonzero(self._has_picture.take(cells))
            overlap = (self._largest - self.tile_size).length >= 1e-6
            self._drawn = self._palette.pack(
                painter, cells[rows, columns], columns + left, rows + top, self.tile_size, overlap
            )
            self._drawn_for = left, top, right, bottom, painter.key
        if self._content is None:
            pictures = [(index, sprite.image) for index, sprite in self._sprites.items()]
            self._content = zlib.crc32(self._grid.astype("<u2").tobytes(), zlib.crc32(ascii(pictures).encode()))
        painter.calls.append((f"tiles {self._content}", width, height))
        if self._drawn:
            self._drawn.draw(painter)

    def _known(self, key: Hashable) -> int:
        if key not in self._indices:
            raise InvalidValueError(f"{key!r} is not one of this map's tiles. They are {self._keys[1:]}.")
        return self._indices[key]

    def _holds(self, column: int, row: int) -> bool:
        return 0 <= column < self.columns and 0 <= row < self.rows

    def _index(self, key: Hashable, column: int, row: int) -> int:
        if key not in self._indices:
            raise InvalidValueError(
                f"The map has {key!r} at column {column}, row {row}, but its tiles do not. "
                f"Add {key!r}: 'picture' to them, or {key!r}: None for an empty cell."
            )
        return self._indices[key]


def _text_rows(text: str) -> list[str]:
    """The lines without their common indent. A blank one at either end is a row only if it is as wide as one."""
    lines = text.removeprefix("\ufeff").replace("\r\n", "\n").split("\n")
    filled = [line for line in lines if line.strip(" \t")]
    indent = min((len(line) - len(line.lstrip(" \t")) for line in filled), default=0)
    widths = [len(line) for line in filled] or [len(text)]
    rows = [index for index, line in enumerate(lines) if line and min(widths) <= len(line) <= max(widths)] or [0]
    return [line[indent:] if line.strip(" \t") else "" for line in lines[rows[0] : rows[-1] + 1]]
