"""`SpriteState`: all that the engine keeps about a sprite, which leaves the sprite's attribute names to the game."""

from __future__ import annotations

import copy
from typing import Any

from engine.assets.images.image import Frame
from engine.errors import InvalidValueError, UsageError
from engine.frame.checks import in_range, require_finite
from engine.frame.color import RGBA, Color, rgba
from engine.frame.looks import Look
from engine.frame.passes import ROTATED, SMOOTH
from engine.frame.sprite_geometry import SpriteGeometry, source_area
from engine.geometry.vectors import Anchor, Rect, anchor_fractions
from engine.graphics.painter import Drawing, ImageArea, Painter
from engine.graphics.sprites.group_state import GroupState
from engine.graphics.sprites.playback import Playback
from engine.host import context

Scale = float | tuple[float, float]


class SpriteState:
    """A sprite's picture and options, with its geometry and packed quad, which are kept until an option changes."""

    __slots__ = (
        "alpha",
        "anchor",
        "blend",
        "body",
        "class_name",
        "color",
        "draws_itself",
        "filled",
        "flip_x",
        "flip_y",
        "frame",
        "fullscreen",
        "geometries",
        "key",
        "parent",
        "playback",
        "scale",
        "serial",
        "smooth",
        "visible",
    )

    frame: Frame
    scale: Scale
    alpha: float
    color: Color
    anchor: Anchor
    flip_x: bool
    flip_y: bool
    blend: str
    smooth: bool
    fullscreen: bool
    visible: bool
    body: bytes  # its quad, without the position and rotation

    def __init__(self, owner: type) -> None:
        self.class_name = owner.__name__
        self.serial = context.next_serial()
        self.key: object = None  # `body` is right for as long as this is the painter's key
        self.geometries: dict[Frame, SpriteGeometry] = {}  # by frame, for the options as they are
        self.filled: tuple[Rect, Anchor] | None = None  # the viewport that a fullscreen sprite is stretched over
        self.parent: GroupState | None = None
        self.draws_itself = callable(getattr(owner, "draw", None))  # false while that method runs
        self.playback: Playback | None = None

    def __repr__(self) -> str:
        return f"<{self.class_name} {self.frame.name!r}>" if hasattr(self, "frame") else f"<{self.class_name}>"

    def set_frame(self, frame: Frame) -> None:
        """Show another picture."""
        if frame is not getattr(self, "frame", None):
            self.frame = frame
            self.changed()

    def changed(self, geometric: bool = True) -> None:
        """An option has changed."""
        self.key = None
        if geometric:
            self.geometries.clear()

    def copied(self) -> SpriteState:
        """The state of a copy of the sprite, which is in no group."""
        twin = copy.copy(self)
        twin.key = None
        twin.geometries = {}
        twin.parent = None
        twin.serial = context.next_serial()
        twin.playback = copy.copy(self.playback)
        return twin

    def rgba(self) -> RGBA:
        """Its tint and opacity."""
        try:
            return rgba(self.color, self.alpha)
        except (TypeError, ValueError):
            raise InvalidValueError(
                f"Cannot draw {self!r}: its alpha is {self.alpha!r}. It must be a number from 0 to 1."
            ) from None

    def scales(self) -> tuple[float, float]:
        """Its scale, across and down."""
        scale: Any = self.scale
        across, down = scale if isinstance(scale, tuple) and len(scale) == 2 else (scale, scale)
        if not in_range(across, down):
            for value in (across, down):
                require_finite(repr(self), scale=value)
        return across, down

    def stretch(self, frame: Frame) -> tuple[float, float]:
        """Units to a texel, across and down."""
        across, down = self.scales()
        if self.fullscreen and self.filled:
            viewport = self.filled[0]
            return across * viewport.width / frame.source_width, down * viewport.height / frame.source_height
        return across / frame.scale, down / frame.scale

    def size(self) -> tuple[float, float]:
        """Its untrimmed width and height, which a negative scale makes negative."""
        across, down = self.stretch(self.frame)
        return self.frame.source_width * across, self.frame.source_height * down

    def anchor_point(self, frame: Frame) -> tuple[float, float]:
        """Its anchor, as fractions of the untrimmed picture. A pivot is mirrored with the picture."""
        if self.anchor != "pivot":
            return anchor_fractions(self.anchor)
        across, down = frame.pivot or (0.5, 0.5)
        return 1 - across if self.flip_x else across, 1 - down if self.flip_y else down

    def geometry(self, frame: Frame) -> SpriteGeometry:
        """Where `frame` lies about the anchor. Flipping mirrors it within its untrimmed box."""
        geometry = self.geometries.get(frame)
        if geometry is None:
            across, down = self.anchor_point(frame)
            stretch_x, stretch_y = self.stretch(frame)
            left, width = (frame.source_width - frame.left, -frame.width) if self.flip_x else (frame.left, frame.width)
            top, height = (frame.source_height - frame.top, -frame.height) if self.flip_y else (frame.top, frame.height)
            left = (left - across * frame.source_width) * stretch_x
            top = (top - down * frame.source_height) * stretch_y
            box = left, top, width * stretch_x, height * stretch_y
            if not in_range(*box):
                require_finite(repr(self), width=box[2], height=box[3], anchor=max(left, top, key=abs))
            flags = (SMOOTH if self.smooth else 0) | (ROTATED if frame.rotated else 0)
            geometry = self.geometries[frame] = SpriteGeometry.of(box, source_area(frame), flags)
        return geometry

    def fill(self, sprite: Any, viewport: Rect) -> None:
        """Stretch a fullscreen sprite over the viewport."""
        if (viewport, self.anchor) != self.filled:
            self.filled = viewport, self.anchor
            sprite.x, sprite.y = viewport.at(*self.anchor_point(self.frame))
            self.changed()

    def require_image(self) -> None:
        """Explain a subclass whose `__init__` never called Sprite's."""
        if not hasattr(self, "frame"):
            name = self.class_name
            raise UsageError(f'This {name} has no image. Begin {name}.__init__ with super().__init__("image_name").')

    def prepare(self, sprite: Any, painter: Painter) -> bool:
        """Pack `body`, and charge the drawing layer for the texture. Returns whether there is anything to draw.

        Sprites alone do not go through `painter.add`. A frame has thousands, and building and hashing their options
        would take several times as long as all the rest of drawing one. So each keeps its packed `body`, and drawing
        only compares `key` with the painter's.
        """
        self.require_image()
        if self.playback:
            self.frame = self.playback.show(self, painter)
        self.frame = painter.current(self.frame)
        if not self.visible:
            return False
        if self.fullscreen:
            self.fill(sprite, painter.viewport)
        # Other sprites, or this one in an earlier frame, have often had the same options.
        options: Any = (
            painter.key,
            self.frame,
            self.scale,
            self.alpha,
            self.color,
            self.anchor,
            self.flip_x,
            self.flip_y,
            self.blend,
            self.smooth,
            self.fullscreen and self.filled,
        )
        try:
            body = painter.cache[options]
        except TypeError:
            body = options = None
        if body is None:
            _, body = painter.pack(self.describe())
            painter.cache.keep(options, body)
        self.body = body
        self.key = painter.key
        return True

    def describe(self) -> Drawing:
        """The sprite about its anchor, as it is now."""
        frame = self.frame
        piece = self.geometry(frame).box, ImageArea.of(frame)
        across, down = self.anchor_point(frame)
        width, height = self.size()
        flip_x = bool(self.flip_x)
        flip_y = bool(self.flip_y)
        box = (
            (flip_x - across) * width,
            (flip_y - down) * height,
            -width if flip_x else width,
            -height if flip_y else height,
        )
        look = Look("sprite", frame.name, box, None, (frame,), bool(self.smooth))
        return Drawing(look, (piece,), self.rgba(), self.blend)
