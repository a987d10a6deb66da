"""`TileLayer`: a grid of tiles, of which only those in view are drawn."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.assets.images.image import Frame
from engine.errors import InvalidValueError, UsageError
from engine.frame.tiles import Located, Span, TileLooks, TileSnapshot
from engine.geometry.vectors import Point, Rect, Vec, as_rect, xy
from engine.graphics.canvas import Canvas
from engine.maps.palette import TilePalette
from engine.maps.slopes import Convex, ShapeGrid, move_among_shapes
from engine.maps.sweep import EMPTY, ONE_WAY, SOLID, Movement, as_cell, sweep
from engine.maps.tiled.cells import Bounds, Cells
from engine.maps.tiled.fields import MAX_COORDINATE, Fields
from engine.maps.tiled.grid import Box, MapGrid
from engine.maps.tiled.layers import GroupLayer, MapContext, MapLayer, View
from engine.maps.tiled.tileset import NUMBER, Tile

TileFilter = str | Tile | Callable[[Tile], object]
"""Picks tiles: by their type or a property that is true, as one tile however it is flipped, or by a function."""

STEP = 128  # packed tiles reach beyond the view, which can scroll this many pixels before they are packed again
LOAD_STEP = 128  # likewise for the tiles whose textures are charged, which a game can tell from its memory warnings
FEW_CELLS = 8  # on a side: a plain loop searches this many faster than numpy does


class TileLayer(MapLayer):
    """A layer of cells. `layer[column, row]` is a `Tile` or None, and can be assigned to."""

    def __init__(
        self,
        fields: Fields,
        shared: MapContext,
        parent: GroupLayer | None,
        cells: Cells,
        origin: Vec,
        bounds: Bounds | None,
    ) -> None:
        super().__init__(fields, shared, parent)
        self._cells = cells
        self._origin = origin
        self._bounds = bounds
        self._palette = TilePalette(self.name or "tile layer")
        # Every number that the layer has held, in order, and the palette's index for each; -1 draws nothing.
        self._gids = np.zeros(0, np.uint32)
        self._indices = np.zeros(0, np.int64)
        self._animated: dict[int, list[int]] = {}  # by number: the palette's index for each frame
        self._reach: Box = (0, 0, 0, 0)  # how far beyond its cell's box any tile is drawn
        self._shapes: dict[int, list[Any]] = {}  # by number: each `Convex`, once a move has asked for shapes
        self._shape_reach: Box = (0, 0, 0, 0)  # how far beyond its cell any of them goes
        self._is_loaded = False
        self._snapshot: _LayerSnapshot | None = None
        self._valid = 0.0, 0.0  # the milliseconds for which its animations are right
        self._copy: Cells | None = None  # of the cells, for snapshots
        self._span_key: object = None
        self._spans: tuple[Span, Span] = (0, 0, 0, 0), (0, 0, 0, 0)  # of the tiles that are charged, and packed

    def __getitem__(self, cell: tuple[int, int]) -> Tile | None:
        return self._shared.tilesets.tile(self._cells.get(*as_cell(cell)))

    def __setitem__(self, cell: tuple[int, int], tile: Tile | int | None) -> None:
        column, row = as_cell(cell)
        left, top, right, bottom = self._bounds or (-MAX_COORDINATE, -MAX_COORDINATE, MAX_COORDINATE, MAX_COORDINATE)
        if not (left <= column < right and top <= row < bottom):
            raise InvalidValueError(f"The cell {cell} is outside this map of {right - left}×{bottom - top}.")
        if not isinstance(tile, Tile | int | np.integer | None):
            raise UsageError(f"A cell takes a tile, such as map.tile('coin'), its number or None, not {tile!r}.")
        gid = tile.gid if isinstance(tile, Tile) else int(tile or 0)
        found = self._shared.tilesets.tile(gid) if 0 <= gid < 1 << 32 else None
        if gid and not (found and found.image and (found is tile or not isinstance(tile, Tile))):
            raise InvalidValueError(f"{tile!r} is not a tile of this map. Take one from a cell, or from map.tile(…).")
        self._cells.put(column, row, np.array([[gid]], np.uint32))
        self._add_templates([gid] if gid else [])
        self._snapshot = None
        self._copy = None

    def cell(self, point: Point) -> tuple[int, int]:
        """The column and row that hold a point."""
        return self._shared.grid.cell(*(Vec(*xy(point)) - self._placed_origin()))

    def center(self, cell: tuple[int, int]) -> Vec:
        """The middle of a cell."""
        grid = self._shared.grid
        return self._origin + self.total_offset + grid.corner(*as_cell(cell)) + (grid.width / 2, grid.height / 2)

    def at(self, point: Point) -> Tile | None:
        """The tile in the cell that holds a point."""
        return self[self.cell(point)]

    def find(self, tiles: TileFilter | None = None, *, within: Sequence[float] | None = None) -> list[tuple[int, int]]:
        """The cells that hold such tiles, or any, row by row. `within` keeps to those whose box meets a rectangle."""
        grid = self._shared.grid
        tile_of = self._shared.tilesets.tile
        gid_at = self._cells.get
        if within is None:
            columns, rows, gids = self._cells.within(*self._cells.bounds)
        else:
            x, y, width, height = as_rect(within)
            origin_x, origin_y = self._placed_origin()
            box = x - origin_x, y - origin_y, x - origin_x + width, y - origin_y + height
            if not all(map(math.isfinite, box)):
                raise InvalidValueError(f"Cannot find tiles within {within}: every number must be finite.")
            left, top, right, bottom = grid.cells_over(box)
            if grid.orientation == "orthogonal" and max(right - left, bottom - top) <= FEW_CELLS:
                matching = []
                for row in range(top, bottom):
                    for column in range(left, right):
                        gid = gid_at(column, row)
                        if gid and _matches(tile_of(gid), tiles):
                            matching.append((column, row))
                return matching
            columns, rows, gids = _cells_over(grid, self._cells, box)
        found = np.isin(gids, [gid for gid in set(gids.tolist()) if _matches(tile_of(gid), tiles)])
        return list(zip(columns[found].tolist(), rows[found].tolist(), strict=True))

    def move(
        self,
        rect: Sequence[float],
        motion: Point,
        *,
        solid: TileFilter | None = None,
        one_way: TileFilter | None = None,
        shapes: bool = False,
    ) -> Movement:
        """Move a rectangle by `motion`, sliding along solid tiles and never passing through one.

        Every tile is solid unless `solid` picks some. Those that `one_way` picks stop only a fall on their top.
        With `shapes`, a tile that has collision shapes is solid only within them, and the rectangle walks on slopes.
        """
        grid = self._shared.grid
        tile_of = self._shared.tilesets.tile
        gid_at = self._cells.get
        if grid.orientation != "orthogonal":
            raise UsageError(f"move works on orthogonal maps, and this one is {grid.orientation}. Use at(point).")

        def kind_at(column: int, row: int) -> int:
            gid = gid_at(column, row)
            if not gid:
                return EMPTY
            tile = tile_of(gid)
            if one_way is not None and _matches(tile, one_way):
                return ONE_WAY
            return SOLID if _matches(tile, solid) else EMPTY

        if shapes:
            return self._move_among_shapes(rect, motion, kind_at)
        return sweep(rect, motion, (grid.width, grid.height), self._cells.bounds, kind_at, self._placed_origin())

    def _move_among_shapes(self, rect: Sequence[float], motion: Point, kind_at: Callable[[int, int], int]) -> Movement:
        width = self._shared.grid.width
        height = self._shared.grid.height
        self.load_pictures()
        if len(self._shapes) != len(self._gids):
            for gid in self._gids.tolist():
                if gid not in self._shapes:
                    self._shapes[gid] = [Convex.of(corners) for corners in self._shapes_in_cell(gid)]
            lefts, tops, rights, bottoms = zip(
                *(each.edges for tile in self._shapes.values() for each in tile), strict=True
            )
            self._shape_reach = -min(lefts), -min(tops), max(rights) - width, max(bottoms) - height

        def shapes_at(column: int, row: int) -> list[Convex]:
            return self._shapes[self._cells.get(column, row)]

        grid = ShapeGrid((width, height), self._cells.bounds, self._shape_reach, kind_at, shapes_at)
        return move_among_shapes(rect, motion, grid, self._placed_origin())

    def _shapes_in_cell(self, gid: int) -> list[list[Vec]]:
        """A tile's shapes about its cell's corner, where its picture is drawn. One that has none fills its cell."""
        grid = self._shared.grid
        tile = self._shared.tilesets.tile(gid)
        if not (tile and tile.shapes and tile.image):
            return [[Vec(0, 0), Vec(grid.width, 0), Vec(grid.width, grid.height), Vec(0, grid.height)]]
        center, size = self._placement(tile, tile.image)
        natural = Vec(tile.image.source_width, tile.image.source_height) / tile.image.scale
        if tile.rotation in (90, 270):
            size = Vec(size.y, size.x)
            natural = Vec(natural.y, natural.x)
        corner = center - size / 2
        across = size.x / natural.x
        down = size.y / natural.y
        return [[corner + (x * across, y * down) for x, y in shape] for shape in tile.shapes]

    def load_pictures(self) -> None:
        if not self._is_loaded:
            self._add_templates(list(self._cells.distinct))
            self._is_loaded = True

    def _placed_origin(self) -> tuple[float, float]:
        """Where Tiled's (0, 0) lies for this layer."""
        x, y = self.total_offset if self.parent else self.offset
        return self._origin.x + x, self._origin.y + y

    def _draw(self, canvas: Canvas, view: View) -> None:
        painter = canvas.painter
        self.load_pictures()
        tiles = self._palette.tiles(painter)
        snapshot = self._snapshot
        if snapshot is None or snapshot.tiles is not tiles or not self._valid[0] <= view.milliseconds < self._valid[1]:
            snapshot = self._take_snapshot(tiles, view.milliseconds)
            self._snapshot = snapshot
        x, y, width, height = view.rect
        key = snapshot, x // LOAD_STEP, y // LOAD_STEP, x // STEP, y // STEP, round(width), round(height)
        if key != self._span_key:
            self._span_key = key
            self._spans = snapshot.span(_around(view.rect, LOAD_STEP)), snapshot.span(_around(view.rect, STEP))
        charged, packed = self._spans
        self._palette.charge(painter, snapshot, charged)
        self._palette.draw(painter, snapshot, view.rect, packed)

    def _take_snapshot(self, tiles: TileLooks, milliseconds: float) -> _LayerSnapshot:
        indices = self._indices.copy()
        lasts = math.inf
        for gid, frames in self._animated.items():
            if tile := self._shared.tilesets.tile(gid):
                frame, left = tile.tileset.settings(tile.id).showing(milliseconds)
                indices[self._gids.searchsorted(gid)] = frames[frame]
                lasts = min(lasts, left)
        self._valid = milliseconds, milliseconds + lasts - 1e-6
        if self._copy is None:
            self._copy = self._cells.copy()
        return _LayerSnapshot(
            tiles=tiles,
            grid=self._shared.grid,
            origin=self._origin,
            cells=self._copy,
            gids=self._gids,
            indices=indices,
            reach=self._reach,
        )

    def _add_templates(self, gids: list[int]) -> None:
        if not gids or (len(gids) == 1 and gids[0] in self._gids):
            return
        known = dict(zip(self._gids.tolist(), self._indices.tolist(), strict=True))
        for gid in sorted(set(gids) - known.keys()):
            tile = self._shared.tilesets.tile(gid)
            frames = self._shared.tilesets.frames(gid, self.name)
            indices = [self._template(tile, frame) if tile and frame else -1 for frame in frames]
            known[gid] = indices[0]
            if len(indices) > 1:
                self._animated[gid] = indices
        self._gids = np.array(sorted(known), np.uint32)
        self._indices = np.array([known[gid] for gid in sorted(known)], np.int64)

    def _template(self, tile: Tile, frame: Frame) -> int:
        """A tile's sprite about its cell's corner. Its bottom left is the cell's, as in Tiled."""
        grid = self._shared.grid
        center, size = self._placement(tile, frame)
        sprite = self._sprite(frame, center, size, tile.rotation, (tile.flip_x, tile.flip_y))
        left, top, width, height = sprite.rect
        beyond = -left, -top, left + width - grid.width, top + height - grid.height
        a, b, c, d = (max(old, math.ceil(new - 1e-3)) for old, new in zip(self._reach, beyond, strict=True))
        self._reach = a, b, c, d
        return self._palette.add(sprite)

    def _placement(self, tile: Tile, frame: Frame) -> tuple[Vec, Vec]:
        """The centre of a tile's picture, from its cell's corner, and its size before it is turned."""
        grid = self._shared.grid
        tileset = tile.tileset
        natural = Vec(frame.source_width, frame.source_height) / frame.scale
        box = natural
        size = natural
        if tileset.fills_cell:
            box = Vec(grid.width, grid.height)
            size = box
            if tileset.keeps_aspect:
                size = natural * min(box.x / natural.x, box.y / natural.y)
        offset = tileset.offset.x * size.x / natural.x, tileset.offset.y * size.y / natural.y
        center = Vec(box.x / 2, grid.height - box.y / 2) + offset
        if tile.rotation in (90, 270):
            shift = (box.y - box.x) / 2
            center += (shift, shift)
        return center, size


class _LayerSnapshot(TileSnapshot):
    """A `TileLayer` at one moment. A span is a box in Tiled's pixels, and holds the cells whose boxes meet it."""

    from_tiled = True

    def __init__(
        self,
        tiles: TileLooks,
        grid: MapGrid,
        origin: Vec,
        cells: Cells,
        gids: NDArray[np.uint32],
        indices: NDArray[np.int64],
        reach: Box,
    ) -> None:
        super().__init__(tiles, cell=(1, 1), overlap=any(reach) or grid.orientation != "orthogonal")
        self._grid = grid
        self._origin = origin
        self._cells = cells
        self._gids = gids
        self._indices = indices
        self._reach = reach

    def span(self, rect: Rect) -> Span:
        x, y = self._origin
        left, top, right, bottom = self._reach
        return rect.x - x - right, rect.y - y - bottom, rect.right - x + left, rect.bottom - y + top

    def locate(self, span: Span) -> Located:
        columns, rows, gids = _cells_over(self._grid, self._cells, span)
        order = self._grid.draw_order(columns, rows)
        indices = self._indices[self._gids.searchsorted(gids[order])]
        drawn = indices >= 0
        across, down = self._grid.corner(columns[order][drawn], rows[order][drawn])
        return indices[drawn], across + self._origin.x, down + self._origin.y


def _around(view: Rect, step: int) -> Rect:
    """A rectangle that holds `view`, and stays the same until that crosses a multiple of `step`."""
    x, y, width, height = view
    return Rect(x // step * step, y // step * step, round(width) + step + 1, round(height) + step + 1)


def _cells_over(grid: MapGrid, cells: Cells, box: Box) -> tuple[Any, Any, Any]:
    """The columns, rows and numbers of the filled cells whose boxes meet `box`, in Tiled's pixels."""
    limit = float(1 << 40)
    left, top, right, bottom = (min(max(edge, -limit), limit) for edge in box)
    columns, rows, gids = cells.within(*grid.cells_over((left, top, right, bottom)))
    if grid.orientation == "orthogonal":
        return columns, rows, gids
    x, y = grid.corner(columns, rows)
    meets = (x < right) & (x + grid.width > left) & (y < bottom) & (y + grid.height > top)
    return columns[meets], rows[meets], gids[meets]


def _matches(tile: Tile | None, wanted: TileFilter | None) -> bool:
    if tile is None or wanted is None:
        return tile is not None
    if isinstance(wanted, str):
        # Before Tiled 0.16 every property was text.
        return tile.type == wanted or tile.properties.get(wanted) not in (None, False, "", "0", "false", "False")
    if isinstance(wanted, Tile):
        return tile.gid & NUMBER == wanted.gid & NUMBER
    if not callable(wanted):
        raise UsageError(f"Pick tiles by a type or property's name, by a Tile or by a function, not by {wanted!r}.")
    return bool(wanted(tile))
