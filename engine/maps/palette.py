"""`TilePalette`: draws many tiles as one item, with no Python work for each."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.frame.looks import Look
from engine.frame.quads import pack_quad, pack_tiles
from engine.frame.resources import ResourceTable
from engine.frame.tiles import Span, TileContent, TileLook, TileLooks, TileSnapshot
from engine.geometry.vectors import Rect
from engine.graphics.painter import Painter
from engine.graphics.sprites.sprite import Sprite

DRAWN_BYTES = 2000  # roughly what a tile layer adds to the memory of each frame that holds it


class TilePalette:
    """Sprites that serve as the templates of one layer's tiles. Their position is an offset from a cell's corner."""

    def __init__(self, name: str, sprites: Sequence[Sprite] = ()) -> None:
        self._look = Look("tiles", name)
        self._sprites = list(sprites)
        self._resources: ResourceTable | None = None  # that the templates' quads refer to
        self._tiles = TileLooks([])
        self._templates = b""
        self._packed: _PackedTiles | None = None
        self._drawn: _DrawnTiles | None = None
        self._key: object = None  # the painter's, under which all but `_uncharged` have been charged for
        self._uncharged: set[object] = set()
        self._charged_for: tuple[TileSnapshot, Span] | None = None

    def add(self, sprite: Sprite) -> int:
        """Add a template, which must not change afterwards. Returns its index."""
        self._sprites.append(sprite)
        return len(self._sprites) - 1

    def tiles(self, painter: Painter) -> TileLooks:
        """The templates as this painter draws them. It stays the same object for as long as they do."""
        if painter.resources is not self._resources:
            self._resources = painter.resources
            self._tiles = TileLooks([])
            self._templates = b""
        if len(self._tiles) < len(self._sprites):
            self._pack_new_templates(painter)
        return self._tiles

    def charge(self, painter: Painter, snapshot: TileSnapshot, span: Span) -> None:
        """Charge the drawing layer for the textures of the cells in `span`."""
        if painter.key is not self._key:
            self._key = painter.key
            self._uncharged = {tile.look.pictures[0].image for tile in self._tiles}
            self._charged_for = None
        if not self._uncharged or self._charged_for == (snapshot, span):
            return
        self._charged_for = snapshot, span
        indices, _, _ = snapshot.locate(span)
        for index in sorted(set(indices.tolist())):  # np.unique imports numpy.ma, which is slow
            image = self._tiles[index].look.pictures[0].image
            if image in self._uncharged:
                painter.charge(image)
                self._uncharged.remove(image)

    def draw(self, painter: Painter, snapshot: TileSnapshot, view: Rect, span: Span, new_bytes: int = 0) -> None:
        """Add the layer to the frame. Renderers get the cells in `span`, which must cover `view`.

        `new_bytes` is the memory that this snapshot takes beyond the one before.
        """
        packed = self._packed
        if packed is None or packed.snapshot is not snapshot or packed.span != span:
            packed = self._packed = _PackedTiles(self._templates, snapshot, span)
        drawn = self._drawn
        if drawn is None or drawn.packed is not packed or drawn.content.view != view:
            drawn = self._drawn = _DrawnTiles(TileContent(snapshot, view), packed, DRAWN_BYTES)
        if new_bytes:
            drawn = drawn._replace(nbytes=DRAWN_BYTES + new_bytes)
        painter.add_content(self._look, drawn)

    def _pack_new_templates(self, painter: Painter) -> None:
        tiles = list(self._tiles)
        templates = [self._templates]
        for sprite in self._sprites[len(tiles) :]:
            state = sprite._pocketsim
            state.frame = painter.current(state.frame)
            drawing = state.describe()
            look = painter.admitted(drawing.look)
            _, body = painter.pack_pieces(drawing._replace(look=look), look_index=0)
            templates.append(pack_quad(sprite.x, sprite.y, sprite.rotation, body))
            tiles.append(TileLook(look, drawing.color, drawing.blend, sprite.x, sprite.y, sprite.rotation, sprite.rect))
        self._tiles = TileLooks(tiles)
        self._templates = b"".join(templates)
        self._key = None


class _PackedTiles:
    """A range of cells that can be drawn in many frames. Its quads are made once, and only if a renderer asks."""

    def __init__(self, templates: bytes, snapshot: TileSnapshot, span: Span) -> None:
        self.snapshot = snapshot
        self.span = span
        self._templates = templates
        self._quads: NDArray[np.void] | None = None

    def quads(self) -> NDArray[np.void]:
        if self._quads is None:
            snapshot = self.snapshot
            indices, columns, rows = snapshot.locate(self.span)
            self._quads = pack_tiles(self._templates, indices, columns, rows, snapshot.cell, snapshot.overlap)
        return self._quads


class _DrawnTiles(NamedTuple):
    content: TileContent
    packed: _PackedTiles
    nbytes: int

    def primitives(self) -> NDArray[np.void]:
        return self.packed.quads()
