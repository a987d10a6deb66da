"""`TilePalette`: packs many tiles as one drawn item, with no Python work for each."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.frame.display_list import QUAD
from engine.frame.looks import ROUNDING, Look, rounded
from engine.frame.quads import QUAD_SIZE, pack_quad
from engine.graphics.painter import Painter
from engine.graphics.sprites.sprite import Sprite


class PackedTiles:
    """Tiles that can be drawn in many frames. Their quads are made once, and only if a renderer asks."""

    nbytes = 2000

    def __init__(self, placeholder: bytes, make: Callable[[], NDArray[np.void]]) -> None:
        self._placeholder = placeholder
        self._make = make
        self._quads: NDArray[np.void] | None = None

    def primitives(self) -> NDArray[np.void]:
        """Their quads."""
        if self._quads is None:
            self._quads = self._make()
        return self._quads

    def draw(self, painter: Painter) -> None:
        """Add them to the frame."""
        painter.write_deferred(self._placeholder, self)


class TilePalette:
    """Sprites that serve as the templates of tiles. Their position is an offset from a tile's own."""

    def __init__(self, name: str, sprites: Sequence[Sprite | None] = ()) -> None:
        self.name = name
        self._sprites = list(sprites)
        self._key: object = None
        self._allocate()

    def add(self, sprite: Sprite) -> int:
        """Add a template, which must not change afterwards. Returns its index."""
        self._sprites.append(sprite)
        return len(self._sprites) - 1

    def pack(
        self,
        painter: Painter,
        indices: NDArray[np.integer],
        columns: NDArray[Any],
        rows: NDArray[Any],
        cell: Sequence[float] = (1, 1),
        overlap: bool = True,
    ) -> PackedTiles | None:
        """Template `indices[i]` at (`columns[i]`, `rows[i]`) × `cell`; None if there are no tiles.

        They are right for as long as `painter.key` stays the same. If the tiles do not `overlap`, they are put in the
        order that takes the fewest draw calls.
        """
        if not len(indices):
            return None
        self._prepare(painter, indices)
        edges = self._boxes.take(indices, axis=1)
        edges[0::2] += columns * float(cell[0])
        edges[1::2] += rows * float(cell[1])
        left, top = edges[:2].min(axis=1).tolist()
        right, bottom = edges[2:].max(axis=1).tolist()
        edges[:2] -= (left,), (top,)
        edges[:2] *= 16
        edges[:2] += ROUNDING
        edges[2] = self._digests.take(indices)
        look = Look(
            "tiles",
            self.name,
            (left, top, right - left, bottom - top),
            (zlib.crc32(edges[:3].astype("<i8").tobytes()),),
        )
        make = partial(_quads, self._templates, indices, columns, rows, cell, not overlap and self._texture_count > 1)
        return PackedTiles(painter.placeholder(look), make)

    def _allocate(self) -> None:
        count = 2 * len(self._sprites) + 1
        self._templates = np.zeros((count, QUAD_SIZE), np.uint8)
        self._boxes = np.zeros((4, count))
        self._digests = np.zeros(count)
        self._ready = np.zeros(count, bool)
        self._texture_count = 0

    def _prepare(self, painter: Painter, indices: NDArray[np.integer]) -> None:
        """Only the textures of tiles in view are charged."""
        if painter.key is not self._key or len(self._sprites) > len(self._ready):
            self._key = painter.key
            self._allocate()
        missing = set(indices[~self._ready.take(indices)].tolist())
        if not missing:
            return
        templates = self._templates.view(QUAD)[:, 0]
        for index in sorted(missing):
            sprite = self._sprites[index]
            assert sprite is not None
            state = sprite._pocketsim
            state.prepare(sprite, painter)
            self._templates[index] = np.frombuffer(pack_quad(sprite.x, sprite.y, sprite.rotation, state.body), np.uint8)
            templates["look"][index] = 0
            x, y, width, height = sprite.rect
            self._boxes[:, index] = x, y, x + width, y + height
            traits = (
                state.look.digest,
                state.rgba(),
                state.blend,
                *map(rounded, (*state.look.box[2:], sprite.rotation % 360)),
            )
            self._digests[index] = zlib.crc32(ascii(traits).encode())
            self._ready[index] = True
        self._texture_count = len(set(templates["texture"][self._ready].tolist()))


def _quads(
    templates: NDArray[np.uint8],
    indices: NDArray[np.integer],
    columns: NDArray[Any],
    rows: NDArray[Any],
    cell: Sequence[float],
    sort: bool,
) -> NDArray[np.void]:
    quads = templates.take(indices, axis=0).view(QUAD)[:, 0]
    placed = (quads["x"] != 0) | (quads["y"] != 0) | (quads["rotation"] != 0)
    if placed.any():  # such a tile keeps its box about its own position
        quads["x"] += columns * float(cell[0]) * placed
        quads["y"] += rows * float(cell[1]) * placed
        columns = columns * ~placed
        rows = rows * ~placed
    _move(quads["left"], quads["width"], columns, cell[0])
    _move(quads["top"], quads["height"], rows, cell[1])
    return quads[np.argsort(quads["texture"], kind="stable")] if sort else quads


def _move(starts: NDArray[np.float32], lengths: NDArray[np.float32], cells: NDArray[Any], side: float) -> None:
    """Move tiles to their cells along one axis. Neighbours round their shared edge alike, so no seam opens."""
    offsets = cells * float(side)
    to_edge = np.abs(starts + lengths - side) <= 1e-5 * side
    ends = np.where(to_edge, (cells + 1) * float(side), offsets + starts + lengths).astype(np.float32)
    starts[:] = offsets + starts
    lengths[:] = ends - starts
