"""What every layer of a map has, and group and image layers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from engine.assets.images.image import Frame
from engine.events import FRAME_RATE
from engine.frame.checks import in_range, require_finite
from engine.frame.color import opacity
from engine.geometry import matrix
from engine.geometry.vectors import Rect, Vec
from engine.graphics.canvas import Canvas
from engine.graphics.painter import Painter
from engine.graphics.sprites.sprite import Sprite
from engine.host import context
from engine.maps.tiled.fields import RGBA, Fields
from engine.maps.tiled.grid import MapGrid
from engine.maps.tiled.sources import MapSources, PictureRef
from engine.maps.tiled.tileset import Tilesets

BLENDS = {"add": "additive", "multiply": "multiply", "screen": "screen"}
MAX_REPEATS = 4096  # copies of an image layer's picture in one frame


class MapContext(NamedTuple):
    """What all the layers of one map share."""

    grid: MapGrid
    tilesets: Tilesets
    sources: MapSources
    parallax_origin: Vec  # the view's centre at which all layers line up, in the map's coordinates
    smooth: bool


class View(NamedTuple):
    """What a frame shows of a map, in its coordinates."""

    rect: Rect
    scroll: Vec | None  # from the parallax origin to the camera's centre; None without a camera
    milliseconds: float  # on the drawing layer's clock

    @classmethod
    def of(cls, painter: Painter, parallax_origin: Vec) -> View:
        """The view of whatever is drawn next."""
        rect = painter.in_view
        scroll = rect.center - parallax_origin if painter.in_camera else None
        return cls(rect, scroll, painter.owner.frames * 1000 / FRAME_RATE if painter.owner else 0)


class MapLayer:
    """One layer of a Tiled map. A game may change `visible`, `opacity`, `offset` and `parallax`."""

    def __init__(self, fields: Fields, shared: MapContext, parent: GroupLayer | None) -> None:
        self.name = fields.text("name")
        self.type = fields.text("class")
        """Its class in Tiled."""
        self.properties = fields.properties(shared.sources.budget)
        """Its custom properties."""
        self.visible = fields.flag("visible", True)
        self.opacity = min(max(fields.number("opacity", 1), 0), 1)
        self.offset: Sequence[float] = layer_offset(fields)
        """How far it is moved within its group."""
        self.parallax: Sequence[float] = Vec(fields.number("parallaxx", 1), fields.number("parallaxy", 1))
        """How fast it scrolls under a camera, across and down: 0 is still, and 1 moves with the map."""
        self.parent = parent
        """The group that it is in, or None."""
        own = fields.color("tintcolor") or (255,) * 4
        outer = parent.tint if parent else (255,) * 4
        red, green, blue, alpha = ((a * b + 127) // 255 for a, b in zip(own, outer, strict=True))
        self.tint: RGBA = red, green, blue, alpha
        """The colour that multiplies its pictures, its groups' included."""
        self._blend = BLENDS.get(fields.text("mode"), "normal")
        self._shared = shared
        self._serial = context.next_serial()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}>"

    def __hash__(self) -> int:
        return self._serial

    @property
    def total_offset(self) -> Vec:
        """Its offset, with those of its groups."""
        return self.parent.total_offset + self.offset if self.parent else Vec(*self.offset)

    @property
    def shown(self) -> bool:
        """Whether it and all its groups are visible."""
        return self.visible and (self.parent is None or self.parent.shown)

    def draw(self, canvas: Canvas) -> None:
        """Draw this layer alone, as it lies in the map. `canvas.draw(layer)` calls this."""
        self.draw_view(canvas, View.of(canvas.painter, self._shared.parallax_origin))

    def draw_view(self, canvas: Canvas, view: View) -> None:
        """Internal: as `draw`, with the view worked out already."""
        x = 0.0
        y = 0.0
        alpha = 1.0
        across = 1.0
        down = 1.0
        layer: MapLayer | None = self
        while layer:
            if not layer.visible:
                return
            x = x + layer.offset[0]
            y = y + layer.offset[1]
            alpha = alpha * layer.opacity
            across = across * layer.parallax[0]
            down = down * layer.parallax[1]
            layer = layer.parent
        painter = canvas.painter
        if view.scroll is not None and not across == down == 1:
            # Whole pixels, as the camera moves by, so that tiles do not shimmer.
            pixels = painter.scale * math.hypot(*painter.matrix[:2]) or 1
            x += round((1 - across) * view.scroll.x * pixels) / pixels
            y += round((1 - down) * view.scroll.y * pixels) / pixels
        if not (x or y) and alpha == 1:
            return self._draw(canvas, view)
        if not in_range(x, y):
            require_finite(repr(self), offset_x=x, offset_y=y)
        if alpha:
            with painter.state(matrix.placed(painter.matrix, x, y, 0, 1, 1), painter.clip, opacity(alpha)):
                self._draw(canvas, View(view.rect.moved(-x, -y), view.scroll, view.milliseconds))

    def load_pictures(self) -> None:
        """Internal: check the pictures that it shows against the device now, rather than when they come into view."""

    def _draw(self, canvas: Canvas, view: View) -> None:
        raise NotImplementedError

    def _sprite(
        self, frame: Frame, center: Vec, size: Vec, rotation: float = 0, flips: Sequence[bool] = (False, False)
    ) -> Sprite:
        scale = size.x * frame.scale / frame.source_width, size.y * frame.scale / frame.source_height
        return Sprite(
            frame,
            *center,
            scale=scale,
            rotation=rotation,
            flip_x=flips[0],
            flip_y=flips[1],
            color=self.tint,
            blend=self._blend,
            smooth=self._shared.smooth,
        )


class GroupLayer(MapLayer):
    """Layers that share a visibility, an opacity, an offset, a parallax and a tint."""

    def __init__(self, fields: Fields, shared: MapContext, parent: GroupLayer | None) -> None:
        super().__init__(fields, shared, parent)
        self.children: list[MapLayer] = []
        """Its layers, bottom first."""

    def draw_view(self, canvas: Canvas, view: View) -> None:
        for child in self.children:
            child.draw_view(canvas, view)


class ImageLayer(MapLayer):
    """One picture, which may repeat across or down."""

    def __init__(
        self, fields: Fields, shared: MapContext, parent: GroupLayer | None, picture: PictureRef | None, origin: Vec
    ) -> None:
        super().__init__(fields, shared, parent)
        self._picture = picture
        self._origin = origin
        self._repeats = fields.flag("repeatx"), fields.flag("repeaty")
        self._copy: Sprite | None = None

    @property
    def image(self) -> Frame | None:
        """Its picture, if it has one."""
        return self._picture and self._shared.sources.frame(self._picture)

    def load_pictures(self) -> None:
        if self._copy is None and (frame := self.image):
            self._copy = self._sprite(frame, Vec(0, 0), Vec(frame.source_width, frame.source_height) / frame.scale)

    def _draw(self, canvas: Canvas, view: View) -> None:
        self.load_pictures()
        if sprite := self._copy:
            left, top, width, height = view.rect
            x, y = self._origin
            across = sprite.width
            down = sprite.height
            columns = _copies(left - x, width, across, self._repeats[0])
            rows = _copies(top - y, height, down, self._repeats[1])
            for row in rows[: max(MAX_REPEATS // max(len(columns), 1), 1)]:
                for column in columns:
                    sprite.x = x + (column + 0.5) * across
                    sprite.y = y + (row + 0.5) * down
                    canvas.draw(sprite)


def _copies(start: float, length: float, side: float, repeats: bool) -> range:
    first = math.floor(start / side)
    stop = math.ceil((start + length) / side)
    return range(first, min(stop, first + MAX_REPEATS)) if repeats else range(max(first, 0), min(stop, 1))


def layer_offset(fields: Fields) -> Vec:
    """A layer's offset, which an image layer of before Tiled 0.15 gives as its position."""
    is_old = fields.text("type") == "imagelayer" and "offsetx" not in fields and "offsety" not in fields
    return Vec(*(fields.number(axis if is_old else f"offset{axis}", 0) for axis in "xy"))
