"""A drawn tile layer by meaning: its cells as they were in one frame, and the part of it that was in view."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.frame.color import RGBA
from engine.frame.looks import Look
from engine.geometry.vectors import Rect

Span = tuple[float, float, float, float]  # a range of cells, in the layer's own terms
Located = tuple[NDArray[np.integer], NDArray[Any], NDArray[Any]]  # each cell's tile, column and row


class TileLook(NamedTuple):
    """One kind of tile: a sprite about the top left corner of its cell."""

    look: Look
    color: RGBA
    blend: str
    x: float
    y: float
    rotation: float
    rect: Rect  # the upright rectangle around its untrimmed picture


class TileLooks(Sequence[TileLook]):
    """A layer's kinds of tile. It never changes, and snapshots share it, so it serves as the key of a cache."""

    def __init__(self, tiles: Sequence[TileLook]) -> None:
        self._tiles = tuple(tiles)
        edges = [(tile.rect.x, tile.rect.y, tile.rect.right, tile.rect.bottom) for tile in tiles]
        self.edges = np.array(edges, np.float64).reshape(-1, 4).T.copy()
        """4 × count: the left, top, right and bottom of each one's `rect`."""

    def __getitem__(self, index: Any) -> Any:
        return self._tiles[index]

    def __len__(self) -> int:
        return len(self._tiles)


class TileCells(NamedTuple):
    """Some filled cells in the order that they are drawn, with an entry for each in the arrays."""

    tiles: TileLooks
    indices: NDArray[np.integer]  # into `tiles`
    x: NDArray[np.float64]  # of the cell's top left corner
    y: NDArray[np.float64]
    edges: NDArray[np.float64]  # 4 × count: the left, top, right and bottom of the cell's picture


class TileSnapshot:
    """All the cells of a layer at one moment, in the layer's coordinates. Each kind of layer has a subclass.

    It never changes. A layer keeps its snapshot until a cell or an animation's frame changes, so it serves as the key
    of a cache.
    """

    from_tiled = False
    """Whether it is a layer of a Tiled map."""

    def __init__(self, tiles: TileLooks, cell: Sequence[float], overlap: bool) -> None:
        self.tiles = tiles
        self.cell = cell
        """What a column and a row of `locate` are multiplied by to give a cell's corner."""
        self.overlap = overlap
        """Whether tiles may cover each other, so that their order shows."""

    def span(self, rect: Rect) -> Span:
        """The range of the cells from which the layer's largest tile would reach into `rect`."""
        raise NotImplementedError

    def locate(self, span: Span) -> Located:
        """The filled cells of a range, in the order that they are drawn."""
        raise NotImplementedError

    def cells_in(self, span: Span) -> TileCells:
        """The filled cells of a range."""
        indices, columns, rows = self.locate(span)
        x = columns * float(self.cell[0])
        y = rows * float(self.cell[1])
        edges = self.tiles.edges.take(indices, axis=1)
        edges[0::2] += x
        edges[1::2] += y
        return TileCells(self.tiles, indices, x, y, edges)

    def cells(self, rect: Rect) -> TileCells:
        """Exactly the cells whose pictures meet `rect`."""
        tiles, indices, x, y, edges = self.cells_in(self.span(rect))
        left, top, right, bottom = edges
        meets = (left < rect.right) & (right > rect.x) & (top < rect.bottom) & (bottom > rect.y)
        return TileCells(tiles, indices[meets], x[meets], y[meets], edges[:, meets])


class TileContent(NamedTuple):
    """A tile layer in one frame."""

    snapshot: TileSnapshot
    view: Rect  # the upright rectangle, in the layer's coordinates, around all that the clip leaves

    def visible_box(self) -> Rect | None:
        """The rectangle around the cells in view; None if there are none."""
        edges = self.snapshot.cells(self.view).edges
        if not edges.size:
            return None
        left, top = edges[:2].min(axis=1).tolist()
        right, bottom = edges[2:].max(axis=1).tolist()
        return Rect(left, top, right - left, bottom - top)
