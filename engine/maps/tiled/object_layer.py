"""`ObjectLayer`: a map's objects, of which the tile and text objects in view are drawn."""

from __future__ import annotations

from collections import defaultdict
from itertools import product
from typing import Any

from engine.frame.checks import in_range
from engine.geometry.vectors import Rect
from engine.graphics.canvas import Canvas
from engine.graphics.sprites.sprite import Sprite
from engine.maps.tiled.fields import Fields
from engine.maps.tiled.layers import GroupLayer, MapContext, MapLayer, View
from engine.maps.tiled.objects import MapObject

BUCKET = 256  # pixels on a side, in the index of what lies where
MAX_BUCKETS = 256  # an object or a view over more than this many is not looked up by bucket
_INDEXED = Rect(-(1 << 28), -(1 << 28), 1 << 29, 1 << 29)


class ObjectLayer(MapLayer):
    """A layer of objects. Shapes are for the game to read, and are not drawn."""

    def __init__(self, fields: Fields, shared: MapContext, parent: GroupLayer | None) -> None:
        super().__init__(fields, shared, parent)
        self.objects: list[MapObject] = []
        """Its objects, in the file's order."""
        self._by_height = fields.text("draworder", "topdown") == "topdown"
        self._loaded_offset = self.total_offset  # which the objects' positions include
        self._drawn: list[MapObject] | None = None  # in the order of drawing
        self._buckets: dict[tuple[int, int] | None, list[int]] = defaultdict(list)
        self._sprites: dict[MapObject, list[Sprite | None]] = {}  # one for each frame of its animation
        self._near: list[MapObject] = []
        self._near_to: object = None

    def load_pictures(self) -> None:
        if self._drawn is not None:
            return
        drawn = [each for each in self.objects if each.tile or each.text]
        self._drawn = sorted(drawn, key=lambda each: each.position.y) if self._by_height else drawn
        for index, each in enumerate(self._drawn):
            columns, rows = _buckets(each.rect.inset(-BUCKET) if each.text else each.rect)
            for key in product(columns, rows) if len(columns) * len(rows) <= MAX_BUCKETS else [None]:
                self._buckets[key].append(index)
            if each.visible:
                self._sprites_of(each)

    def _draw(self, canvas: Canvas, view: View) -> None:
        self.load_pictures()
        if self._drawn:
            self.draw_objects(canvas, self._objects_near(view.rect.moved(*self._loaded_offset)), view.milliseconds)

    def draw_objects(self, canvas: Canvas, objects: list[MapObject], milliseconds: float) -> None:
        """Internal: draw these of its objects, wherever they lie."""
        sprites: list[Sprite] = []
        for each in objects:
            if each.visible and each.tile:
                frames = self._sprites_of(each)
                index = each.tile.tileset.settings(each.tile.id).showing(milliseconds)[0] if len(frames) > 1 else 0
                sprites += filter(None, frames[index : index + 1])
            elif each.visible and each.text:
                canvas.draw(sprites)
                sprites = []
                style: dict[str, Any] = each.text_style
                with canvas.transform(
                    *(each.position - self._loaded_offset), rotation=each.rotation, alpha=each.opacity
                ):
                    canvas.text(each.text, **style)
        canvas.draw(sprites)

    def _objects_near(self, rect: Rect) -> list[MapObject]:
        area = _buckets(rect)
        columns, rows = area
        if self._drawn and area != self._near_to:
            self._near = self._drawn
            self._near_to = area
            if len(columns) * len(rows) <= MAX_BUCKETS:
                found: set[int] = set()
                for key in (None, *product(columns, rows)):
                    found.update(self._buckets.get(key, ()))
                self._near = [self._drawn[index] for index in sorted(found)]
        return self._near

    def _sprites_of(self, each: MapObject) -> list[Sprite | None]:
        if each not in self._sprites and (tile := each.tile):
            center = (each.corners[0] + each.corners[2]) / 2 - self._loaded_offset
            frames = self._shared.tilesets.frames(tile.gid, self.name)
            flips = tile.flip_x, tile.flip_y
            rotation = each.rotation + tile.rotation
            sprites = [self._sprite(frame, center, each.size, rotation, flips) if frame else None for frame in frames]
            for sprite in filter(None, sprites):
                sprite.alpha = each.opacity
            self._sprites[each] = sprites
        return self._sprites.get(each, [])


def _buckets(rect: Rect) -> tuple[range, range]:
    x, y, width, height = rect
    if not in_range(x, y, width, height):
        x, y, width, height = _INDEXED.intersection(rect)
    columns = range(int(x // BUCKET), int((x + width) // BUCKET) + 1)
    rows = range(int(y // BUCKET), int((y + height) // BUCKET) + 1)
    return columns, rows
