"""`Sprite`: a picture with a place on the screen."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

import numpy as np

from engine import context
from engine.assets.bitmap_font import BitmapFont
from engine.assets.image import Frame, Image
from engine.assets.library import Library
from engine.assets.loading import load_image
from engine.errors import InvalidValueError, UsageError, choose
from engine.geometry import Anchor, Point, Rect, Vec, anchor_fractions, xy
from engine.graphics import matrix
from engine.graphics.color import RGBA, Color, rgba
from engine.graphics.display_list import ADDITIVE, FIRST, IDENTITY, ROTATED, SMOOTH, SOLID
from engine.graphics.quads import TAIL, OwnDrawing, both_finite, digest, require_finite

if TYPE_CHECKING:
    from engine.graphics.batch import SpriteBatch
    from engine.graphics.painter import Painter

T = TypeVar("T")
Picture = str | os.PathLike[str] | Image | Frame
Scale = float | tuple[float, float]


def find_frame(picture: Picture, premultiplied: bool = False) -> Frame:
    """Resolve a picture, check it against the device, and charge it to the layer that is being added."""
    if isinstance(picture, str) and not os.path.isabs(picture):
        frame = context.asset(lambda library: library.frame(picture, premultiplied))
    elif isinstance(picture, (str, os.PathLike)):
        frame = Frame.whole(load_image(Path(picture), premultiplied=premultiplied), Path(picture).stem)
    elif isinstance(picture, (Image, Frame)):
        frame = picture if isinstance(picture, Frame) else Frame.whole(picture)
    else:
        raise UsageError(f'A sprite needs the name of an image, such as Sprite("ship"), not {picture!r}.')
    if runtime := context.running.get():
        runtime.host.textures.admit(frame.image)
        if runtime.current and runtime.current.adding:
            runtime.host.textures.charge(frame.image, runtime.current)
    return frame


def images_named(library: Library, name: Picture | Sprite) -> list[Image]:
    """The textures that `unload(name)` means."""
    if isinstance(name, (Sprite, Frame, Image)):
        return [name._frame.image if isinstance(name, Sprite) else name.image if isinstance(name, Frame) else name]
    if isinstance(font := library.font(str(name)), BitmapFont):
        return list(font.pages)
    return [library.frame(str(name), premultiplied).image for premultiplied in (False, True)]


class _Look(Generic[T]):
    """An attribute that is packed in the sprite's tail, which must be packed again when it changes."""

    def __init__(self, check: Callable[[Any], object] | None = None) -> None:
        self._check = check

    def __set_name__(self, owner: type, name: str) -> None:
        self._slot = f"_{name}"

    def __get__(self, sprite: Sprite | None, owner: type | None = None) -> T:
        return self if sprite is None else getattr(sprite, self._slot)  # type: ignore[return-value]

    def __set__(self, sprite: Sprite, value: T) -> None:
        if isinstance(value, (list, np.ndarray)):  # a later change within it would go unnoticed
            value = tuple(value) if getattr(value, "ndim", 1) else value.item()  # type: ignore[assignment, union-attr]
        if self._check:
            self._check(value)
        setattr(sprite, self._slot, value)
        sprite._token = None


def _check_anchor(anchor: Anchor) -> None:
    if not both_finite(*anchor_fractions(anchor)):
        raise InvalidValueError(
            f'The anchor is {anchor!r}. It takes a name such as "top_left", or fractions such as (0.5, 1).'
        )


def _drawing_plainly_within(draw: Callable[..., Any]) -> Callable[..., Any]:
    """A subclass's own `draw(canvas)`, inside which `canvas.draw(self)` draws the sprite's picture."""

    @wraps(draw)
    def wrapper(sprite: Sprite, *args: Any, **kwargs: Any) -> Any:
        outer, sprite._draws_itself = sprite._draws_itself, False
        try:
            return draw(sprite, *args, **kwargs)
        finally:
            sprite._draws_itself, sprite._token = outer, None  # with no token, no shortcut passes it by

    return wrapper


class Sprite:
    """Placed by its centre unless anchored otherwise. A game may keep attributes of its own on it."""

    __slots__ = (
        "__dict__", "__weakref__", "_alpha", "_anchor", "_blend", "_color", "_filled", "_flip_x", "_flip_y",
        "_frame", "_fullscreen", "_scale", "_serial", "_smooth", "_tail", "_token", "_visible", "rotation", "x", "y",
    )  # fmt: skip

    _alpha: float
    _anchor: Anchor
    _blend: str
    _color: Color
    _frame: Frame
    _scale: Scale
    _serial: int
    _tail: bytes
    _token: object

    _draws_itself = False

    scale: _Look[Scale] = _Look()
    alpha: _Look[float] = _Look()
    color: _Look[Color] = _Look(rgba)
    anchor: _Look[Anchor] = _Look(_check_anchor)
    flip_x: _Look[bool] = _Look()
    flip_y: _Look[bool] = _Look()
    blend: _Look[str] = _Look(lambda blend: choose("blend", blend, ("normal", "additive")))
    smooth: _Look[bool] = _Look()
    fullscreen: _Look[bool] = _Look()
    visible: _Look[bool] = _Look()

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        sprite = super().__new__(cls)
        sprite._token, sprite._serial = None, context.next_serial()
        return sprite

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if callable(draw := getattr(cls, "draw", None)):
            cls.draw, cls._draws_itself = _drawing_plainly_within(draw), True  # type: ignore[attr-defined]

    def __init__(
        self,
        name: Picture,
        x: float = 0,
        y: float = 0,
        *,
        rotation: float = 0,
        scale: Scale = 1,
        alpha: float = 1,
        color: Color = "white",
        anchor: Anchor = "center",
        flip_x: bool = False,
        flip_y: bool = False,
        blend: str = "normal",
        smooth: bool = True,
        fullscreen: bool = False,
        visible: bool = True,
        premultiplied: bool = False,
    ) -> None:
        self._frame = find_frame(name, premultiplied)
        self.x, self.y, self.rotation = x, y, rotation
        self._color, self._anchor, self._blend, self._scale = color, anchor, blend, scale
        # Games make sprites by the hundred, so the usual looks skip their checks.
        if not (type(color) is type(anchor) is str and (color, anchor, blend) == ("white", "center", "normal")):
            self.color, self.anchor, self.blend = color, anchor, blend
        if type(scale) not in (int, float):
            self.scale = scale
        self._alpha, self._flip_x, self._flip_y = alpha, flip_x, flip_y
        self._smooth, self._fullscreen, self._visible = smooth, fullscreen, visible
        self._filled: tuple[Rect, Anchor] | None = None  # the viewport that it is stretched over, and how
        if fullscreen and (runtime := context.running.get()):
            self._fill(runtime.host.viewport)

    @property
    def image(self) -> str:
        """The name of its picture. Assign another name, or an image, to change it."""
        return self._frame.name

    @image.setter
    def image(self, picture: Picture) -> None:
        self._frame, self._token = find_frame(picture), None

    @property
    def position(self) -> Vec:
        return Vec(self.x, self.y)

    @position.setter
    def position(self, point: Point) -> None:
        self.x, self.y = xy(point)

    @property
    def width(self) -> float:
        """In points, scaled but not turned."""
        return abs(self._frame.source_width * self._stretch()[0])

    @property
    def height(self) -> float:
        return abs(self._frame.source_height * self._stretch()[1])

    @property
    def rect(self) -> Rect:
        """The upright rectangle around it, as it is scaled and turned."""
        across, down = anchor_fractions(self.anchor)
        width, height = self._frame.source_width, self._frame.source_height
        placement = matrix.placed(IDENTITY, self.x, self.y, self.rotation, *self._stretch())
        return matrix.bounds(placement, Rect(-across * width, -down * height, width, height))

    def contains(self, point: Point) -> bool:
        """Whether a solid pixel of it lies at `point`."""
        from engine.collision.queries import contains

        return contains(self, point)

    @overload
    def collides(self, other: Sprite) -> bool: ...
    @overload
    def collides(self, other: SpriteBatch) -> list[int]: ...
    @overload
    def collides(self, other: Iterable[Sprite]) -> list[Sprite]: ...
    def collides(self, other: Any) -> Any:
        """Whether solid pixels overlap. Given a list it returns the sprites hit; given a batch, their indices."""
        from engine.collision.queries import collides

        return collides(self, other)

    def __hash__(self) -> int:
        return self._serial

    def __repr__(self) -> str:
        return (
            f"<{type(self).__name__} {self._frame.name!r}>"
            if isinstance(getattr(self, "_frame", None), Frame)
            else super().__repr__()
        )

    def _fill(self, viewport: Rect) -> None:
        if (viewport, self._anchor) != self._filled:
            self._filled = viewport, self._anchor
            self.x, self.y = viewport.at(*anchor_fractions(self._anchor))

    def _rgba(self) -> RGBA:
        try:
            return rgba(self._color, self._alpha)
        except (TypeError, ValueError):
            raise InvalidValueError(
                f"Cannot draw {self!r}: its alpha is {self._alpha!r}. It must be a number from 0 to 1."
            ) from None

    def _scales(self) -> tuple[float, float]:
        scale: Any = self._scale
        across, down = scale if isinstance(scale, tuple) and len(scale) == 2 else (scale, scale)
        if not both_finite(across, down):
            for value in (across, down):
                require_finite(repr(self), scale=value)
        return across, down

    def _stretch(self) -> tuple[float, float]:
        """Points to a texel, across and down."""
        frame, (across, down) = self._frame, self._scales()
        if self._fullscreen and self._filled:
            viewport = self._filled[0]
            return across * viewport.width / frame.source_width, down * viewport.height / frame.source_height
        return across / frame.scale, down / frame.scale

    def _box(self) -> tuple[float, float, float, float]:
        """The quad's left, top, width and height about the anchor. Flipping mirrors it within its untrimmed box."""
        frame = self._frame
        (across, down), (stretch_x, stretch_y) = anchor_fractions(self._anchor), self._stretch()
        left, width = (frame.source_width - frame.left, -frame.width) if self._flip_x else (frame.left, frame.width)
        top, height = (frame.source_height - frame.top, -frame.height) if self._flip_y else (frame.top, frame.height)
        left, top = (left - across * frame.source_width) * stretch_x, (top - down * frame.source_height) * stretch_y
        size = width * stretch_x, height * stretch_y
        if not (both_finite(*size) and both_finite(left, top)):
            require_finite(repr(self), width=size[0], height=size[1], anchor=max(left, top, key=abs))
        return left, top, *size

    def _prepare(self, painter: Painter) -> bool:
        """Pack the tail and charge the texture. Returns whether there is anything to draw."""
        if not hasattr(self, "_frame"):
            name = type(self).__name__
            raise UsageError(f'This {name} has no image. Begin {name}.__init__ with super().__init__("image_name").')
        if not isinstance(self._frame, Frame):
            raise UsageError(f"A sprite keeps its picture in _frame. Give {type(self).__name__}._frame another name.")
        if self._draws_itself:
            raise OwnDrawing
        if not self._visible:
            return False
        if self._fullscreen:
            self._fill(painter.viewport)
        frame, box, (across, down), catalog = self._frame, self._box(), self._scales(), painter.catalog
        flags = FIRST | SMOOTH * bool(self._smooth) | ROTATED * frame.rotated | ADDITIVE * (self._blend == "additive")
        if not painter.hold(frame.image):
            flags |= SOLID
        source = (frame.height, frame.width) if frame.rotated else (frame.width, frame.height)
        tag = digest(frame.name, across * 16, down * 16, bool(self._flip_x), bool(self._flip_y))
        self._tail = TAIL.pack(
            *box, frame.x, frame.y, *source, *self._rgba(),
            catalog.texture(frame.image), flags, catalog.label("sprite", frame.name), tag,
        )  # fmt: skip
        self._token = painter.token
        return True
