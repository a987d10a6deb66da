"""`TileMap`: a grid of pictures, of which only those in view are drawn."""

from __future__ import annotations

import math
import operator
import textwrap
import zlib
from collections.abc import Hashable, Mapping, Sequence
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from engine import context
from engine.errors import InvalidValueError, UsageError
from engine.geometry import Point, Rect, Vec, xy
from engine.graphics.display_list import FIRST, QUAD
from engine.graphics.quads import WHOLE
from engine.graphics.sprite import Picture, Sprite

if TYPE_CHECKING:
    from engine.graphics.canvas import Canvas
    from engine.graphics.painter import Painter


class TileMap:
    """`rows` is text, or rows of any keys; `tiles` gives each key's picture. A space or None is empty.

    Its top left corner is at the origin, and a cell is the size of the first picture unless `size` is given.
    """

    def __init__(
        self,
        rows: str | Sequence[Sequence[Hashable]],
        tiles: Mapping[Any, Picture | None],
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
            rows = textwrap.dedent(rows.removeprefix("\ufeff").replace("\r\n", "\n")).strip("\n").split("\n")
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
        self.rows, self.columns = len(rows), max(map(len, rows), default=0)
        self._grid = np.zeros((self.rows, self.columns), np.uint16)
        for row, keys in enumerate(rows):
            self._grid[row, : len(keys)] = [self._index(key, column, row) for column, key in enumerate(keys)]
        self._serial = context.next_serial()
        self._drawn_for: object = None
        self._drawn = b""
        self._content = ""

    @property
    def rect(self) -> Rect:
        return Rect(0, 0, self.columns * self.tile_size.x, self.rows * self.tile_size.y)

    def cell(self, point: Point) -> tuple[int, int]:
        """The column and row that hold a point."""
        x, y = xy(point)
        return math.floor(x / self.tile_size.x), math.floor(y / self.tile_size.y)

    def center(self, cell: tuple[int, int]) -> Vec:
        return Vec((cell[0] + 0.5) * self.tile_size.x, (cell[1] + 0.5) * self.tile_size.y)

    def at(self, point: Point) -> Any:
        """The key under a point; None for a space, and outside the map."""
        return self[self.cell(point)]

    def find(self, key: Hashable) -> list[tuple[int, int]]:
        """The cells that hold `key`, row by row."""
        return [(column, row) for row, column in np.argwhere(self._grid == self._indices.get(key, -1)).tolist()]

    def __getitem__(self, cell: tuple[int, int]) -> Any:
        column, row = _whole(cell)
        return self._keys[self._grid[row, column]] if self._holds(column, row) else None

    def __setitem__(self, cell: tuple[int, int], key: Hashable) -> None:
        column, row = _whole(cell)
        if not self._holds(column, row):
            raise InvalidValueError(f"The cell {cell} is outside this map of {self.columns}×{self.rows}.")
        self._grid[row, column] = self._index(key, column, row)
        self._drawn_for, self._content = None, ""

    def __hash__(self) -> int:
        return self._serial

    def draw(self, canvas: Canvas) -> None:
        painter = canvas._painter
        view = painter.in_view
        left, top = self.cell(Vec(view.x, view.y) - self._largest + self.tile_size)
        right, bottom = math.ceil(view.right / self.tile_size.x), math.ceil(view.bottom / self.tile_size.y)
        window = tuple(max(edge, 0) for edge in (left, top, right, bottom))
        if self._drawn_for != (window, painter.token):
            self._drawn, self._drawn_for = self._quads(painter, *window), (window, painter.token)
        if not self._content:
            pictures = [(index, sprite.image) for index, sprite in self._sprites.items()]
            self._content = str(zlib.crc32(self._grid.astype("<u2").tobytes(), zlib.crc32(ascii(pictures).encode())))
        painter.note(f"tiles {self._content}", *self.tile_size)
        painter.write(self._drawn)

    def _quads(self, painter: Painter, left: int, top: int, right: int, bottom: int) -> bytes:
        cells = self._grid[top:bottom, left:right]
        templates, has_picture = np.zeros(len(self._keys), QUAD), np.zeros(len(self._keys), bool)
        for index in np.flatnonzero(np.bincount(cells.ravel())).tolist():
            sprite = self._sprites.get(index)
            if sprite and (sprite._token is painter.token or sprite._prepare(painter)):
                templates[index], has_picture[index] = np.frombuffer(WHOLE.pack(0, 0, 0, sprite._tail), QUAD)[0], True
        rows, columns = np.nonzero(has_picture[cells])
        quads = templates[cells[rows, columns]]
        _place(quads["left"], quads["width"], columns + left, self.tile_size.x)
        _place(quads["top"], quads["height"], rows + top, self.tile_size.y)
        quads["tag"] = quads["label"] = 0
        if (self._largest - self.tile_size).length < 1e-6:  # nothing overlaps, so take the fewest draw calls
            quads = quads[np.argsort(quads["texture"], kind="stable")]
        quads["flags"][1:] &= ~np.uint16(FIRST)
        return quads.tobytes()

    def _holds(self, column: int, row: int) -> bool:
        return 0 <= column < self.columns and 0 <= row < self.rows

    def _index(self, key: Hashable, column: int, row: int) -> int:
        if key not in self._indices:
            raise InvalidValueError(
                f"The map has {key!r} at column {column}, row {row}, but its tiles do not. "
                f"Add {key!r}: 'picture' to them, or {key!r}: None for an empty cell."
            )
        return self._indices[key]


def _whole(cell: tuple[int, int]) -> tuple[int, int]:
    try:
        column, row = cell
        return operator.index(column), operator.index(row)
    except (TypeError, ValueError):
        raise UsageError(
            f"A cell is two whole numbers, (column, row), not {cell!r}. For a point, use at(point) or cell(point)."
        ) from None


def _place(starts: NDArray[np.float32], lengths: NDArray[np.float32], cells: NDArray[np.intp], side: float) -> None:
    """Move tiles to their cells along one axis. Neighbours round their shared edge alike, so no seam opens."""
    to_edge = np.isclose(starts + lengths, side)
    ends = np.where(to_edge, (cells + 1) * side, cells * side + starts + lengths).astype(np.float32)
    starts[:] = cells * side + starts
    lengths[:] = ends - starts
