"""`Sprite`: a picture with a place on the screen."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any, Generic, TypeVar, overload

import numpy as np

from engine.assets.bitmap_font import BitmapFont
from engine.assets.images.image import Frame, Image
from engine.assets.library import AssetLibrary
from engine.errors import InvalidValueError, choose
from engine.frame.checks import in_range
from engine.frame.color import Color, rgba
from engine.frame.display_list import BLENDS
from engine.geometry import matrix
from engine.geometry.vectors import Anchor, Point, Rect, Vec, anchor_fractions, xy
from engine.graphics.images import ImageSource, find_frame
from engine.graphics.sprites import collision as sprite_collision
from engine.graphics.sprites.collision import Batch
from engine.graphics.sprites.state import Scale, SpriteState
from engine.host import context

T = TypeVar("T")


class _Option(Generic[T]):
    """An attribute that is kept in the sprite's state, whose cached geometry or quad it invalidates."""

    def __init__(self, doc: str, check: Callable[[Any], object] | None = None, *, geometric: bool = True) -> None:
        self.__doc__ = doc
        self._check = check
        self._geometric = geometric

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, sprite: Sprite | None, owner: type | None = None) -> T:
        return self if sprite is None else getattr(sprite._pocketsim, self._name)  # type: ignore[return-value]

    def __set__(self, sprite: Sprite, value: T) -> None:
        state = sprite._pocketsim
        if isinstance(value, (list, np.ndarray)):  # a later change within it would go unnoticed
            value = tuple(value) if getattr(value, "ndim", 1) else value.item()  # type: ignore[assignment, union-attr]
        before = getattr(state, self._name, self)
        if type(before) is type(value) and before == value:  # games often assign the same value in every frame
            return
        if self._check:
            self._check(value)
        setattr(state, self._name, value)
        state.changed(self._geometric)


def _check_anchor(anchor: Anchor) -> None:
    if anchor != "pivot" and not in_range(*anchor_fractions(anchor)):
        raise InvalidValueError(
            f'The anchor is {anchor!r}. It takes a name such as "top_left", or fractions such as (0.5, 1).'
        )


def _marking_own_draw(draw: Callable[..., Any]) -> Callable[..., Any]:
    """Wrap a subclass's own `draw(canvas)`, inside which `canvas.draw(self)` draws the sprite's picture."""

    @wraps(draw)
    def wrapper(sprite: Sprite, *args: Any, **kwargs: Any) -> Any:
        state = sprite._pocketsim
        outer = state.draws_itself
        state.draws_itself = False
        try:
            return draw(sprite, *args, **kwargs)
        finally:
            state.draws_itself = outer

    return wrapper


class Sprite:
    """A picture at (`x`, `y`), by its centre unless it has another anchor. A game may add attributes of its own."""

    __slots__ = ("__dict__", "__weakref__", "_pocketsim", "rotation", "x", "y")

    _pocketsim: SpriteState

    scale: _Option[Scale] = _Option("Its size: one factor, or one for each axis.")
    anchor: _Option[Anchor] = _Option('Which point of it lies at (x, y): a name, fractions or "pivot".', _check_anchor)
    flip_x: _Option[bool] = _Option("Whether it is mirrored from left to right.")
    flip_y: _Option[bool] = _Option("Whether it is mirrored from top to bottom.")
    smooth: _Option[bool] = _Option("Whether it is filtered when scaled or rotated. False keeps pixel art crisp.")
    fullscreen: _Option[bool] = _Option("Whether it is stretched over the viewport.")
    alpha: _Option[float] = _Option("Its opacity, from 0 to 1.", geometric=False)
    color: _Option[Color] = _Option("A tint, which multiplies its colours.", rgba, geometric=False)
    visible: _Option[bool] = _Option("Whether it is drawn and collides.", geometric=False)
    blend: _Option[str] = _Option(
        'How it mixes with what is below: "normal", "additive", "multiply" or "screen".',
        lambda blend: choose("blend", blend, BLENDS),
        geometric=False,
    )

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        sprite = super().__new__(cls)
        object.__setattr__(sprite, "_pocketsim", SpriteState(cls))
        return sprite

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if callable(draw := getattr(cls, "draw", None)):
            cls.draw = _marking_own_draw(draw)  # type: ignore[attr-defined]

    def __init__(
        self,
        name: ImageSource,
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
        state = self._pocketsim
        state.set_frame(find_frame(name, premultiplied))
        self.x = x
        self.y = y
        self.rotation = rotation
        state.alpha = alpha
        state.flip_x = flip_x
        state.flip_y = flip_y
        state.smooth = smooth
        state.fullscreen = fullscreen
        state.visible = visible
        # Games make sprites by the hundred, so the usual options skip their checks.
        state.color = "white"
        state.anchor = "center"
        state.blend = "normal"
        state.scale = 1
        if not (type(color) is type(anchor) is str and (color, anchor, blend) == ("white", "center", "normal")):
            self.color = color
            self.anchor = anchor
            self.blend = blend
        if type(scale) in (int, float):
            state.scale = scale
        else:
            self.scale = scale
        if fullscreen and (launch := context.running.get()):
            state.fill(self, launch.host.viewport)

    @property
    def image(self) -> str:
        """The name of its picture. Assign another name, or an image, to change it."""
        return self._pocketsim.frame.name

    @image.setter
    def image(self, source: ImageSource) -> None:
        self._pocketsim.set_frame(find_frame(source))

    @property
    def position(self) -> Vec:
        """Its `x` and `y`. Assign any point to move it."""
        return Vec(self.x, self.y)

    @position.setter
    def position(self, point: Point) -> None:
        self.x, self.y = xy(point)

    @property
    def width(self) -> float:
        """Its width, scaled but not rotated."""
        return abs(self._pocketsim.size()[0])

    @property
    def height(self) -> float:
        """Its height, scaled but not rotated."""
        return abs(self._pocketsim.size()[1])

    @property
    def rect(self) -> Rect:
        """The upright rectangle around it, as it is scaled and rotated."""
        state = self._pocketsim
        frame = state.frame
        across, down = state.anchor_point(frame)
        width = frame.source_width
        height = frame.source_height
        placement = matrix.placed(matrix.IDENTITY, self.x, self.y, self.rotation, *state.stretch(frame))
        return matrix.bounds(placement, Rect(-across * width, -down * height, width, height))

    def contains(self, point: Point) -> bool:
        """Whether a solid pixel of it lies at `point`."""
        return sprite_collision.contains(self, point)

    @overload
    def collides(self, other: Sprite) -> bool: ...
    @overload
    def collides(self, other: Batch) -> list[int]: ...
    @overload
    def collides(self, other: Iterable[Sprite]) -> list[Sprite]: ...
    def collides(self, other: Any) -> Any:
        """Whether solid pixels overlap. Given a list it returns the sprites hit; given a batch, their indices."""
        return sprite_collision.collides(self, other)

    def __setstate__(self, parts: tuple[dict[str, Any] | None, dict[str, Any]]) -> None:
        """Give a sprite made by `copy.copy` a state of its own."""
        attributes, slots = parts
        vars(self).update(attributes or {})
        for name, value in slots.items():
            object.__setattr__(self, name, value.copied() if name == "_pocketsim" else value)

    def __hash__(self) -> int:
        return self._pocketsim.serial

    def __repr__(self) -> str:
        return repr(self._pocketsim)


def frame_of(sprite: Sprite) -> Frame:
    """The frame that a sprite shows."""
    return sprite._pocketsim.frame


def images_named(library: AssetLibrary, name: ImageSource | Sprite) -> list[Image]:
    """The textures that `unload(name)` means."""
    if isinstance(name, (Sprite, Frame, Image)):
        return [frame_of(name).image if isinstance(name, Sprite) else name.image if isinstance(name, Frame) else name]
    if isinstance(font := library.font(str(name)), BitmapFont):
        return list(font.pages)
    return [library.frame(str(name), premultiplied).image for premultiplied in (False, True)]
