"""`TilePalette`: packs many tiles as one drawn item, with no Python work for each."""

from __future__ import annotations

import zlib
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.graphics.display_list import QUAD
from engine.graphics.looks import ROUNDING, Look, rounded
from engine.graphics.painter import Painter
from engine.graphics.quads import QUAD_SIZE, pack_placeholder, pack_quad
from engine.graphics.sprite import Sprite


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
        columns: NDArray[np.number],
        rows: NDArray[np.number],
        cell: Sequence[float] = (1, 1),
        overlap: bool = True,
    ) -> bytes:
        """The quads of template `indices[i]` at (`columns[i]`, `rows[i]`) × `cell`, for `painter.write`.

        They are right for as long as `painter.key` stays the same. If the tiles do not `overlap`, they are put in the
        order that takes the fewest draw calls.
        """
        if not len(indices):
            return b""
        self._prepare(painter, indices)
        quads = self._templates.take(indices, axis=0).view(QUAD)[:, 0]
        x, y = columns * float(cell[0]), rows * float(cell[1])
        left, top, right, bottom = self._boxes.take(indices, axis=1) + (x, y, x, y)
        box = float(left.min()), float(top.min()), float(right.max() - left.min()), float(bottom.max() - top.min())
        content = np.array(
            [self._digests.take(indices), (left - box[0]) * 16 + ROUNDING, (top - box[1]) * 16 + ROUNDING]
        )
        look = Look("tiles", self.name, box, (zlib.crc32(content.astype("<i8").tobytes()),))

        moved = self._has_transform.take(indices) if self._has_transform.any() else None
        if moved is not None:  # a rotated tile keeps its box about its own position
            quads["x"] += x * moved
            quads["y"] += y * moved
            columns, rows = columns * ~moved, rows * ~moved
        _move(quads["left"], quads["width"], columns, cell[0])
        _move(quads["top"], quads["height"], rows, cell[1])
        if not overlap and self._texture_count > 1:
            quads = quads[np.argsort(quads["texture"], kind="stable")]
        return pack_placeholder(box, (255, 255, 255, 255), 0, painter.looks.index(look)) + quads.tobytes()

    def _allocate(self) -> None:
        count = 2 * len(self._sprites) + 1
        self._templates = np.zeros((count, QUAD_SIZE), np.uint8)
        self._boxes, self._digests = np.zeros((4, count)), np.zeros(count)
        self._has_transform, self._ready = np.zeros(count, bool), np.zeros(count, bool)
        self._texture_count = 0

    def _prepare(self, painter: Painter, indices: NDArray[np.integer]) -> None:
        """Only the textures of tiles in view are charged."""
        if painter.key is not self._key or len(self._sprites) > len(self._ready):
            self._key = painter.key
            self._allocate()
        missing = set(indices[~self._ready.take(indices)].tolist())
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
            self._has_transform[index], self._ready[index] = bool(sprite.x or sprite.y or sprite.rotation), True
        if missing:
            self._texture_count = len(set(templates["texture"][self._ready].tolist()))


def _move(starts: NDArray[np.float32], lengths: NDArray[np.float32], cells: NDArray[np.number], side: float) -> None:
    """Move tiles to their cells along one axis. Neighbours round their shared edge alike, so no seam opens."""
    offsets = cells * float(side)
    to_edge = np.abs(starts + lengths - side) <= 1e-5 * side
    ends = np.where(to_edge, (cells + 1) * float(side), offsets + starts + lengths).astype(np.float32)
    starts[:] = offsets + starts
    lengths[:] = ends - starts
