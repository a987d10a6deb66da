"""`Sprite`: a picture with a place on the screen."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable
from functools import wraps
from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

import numpy as np

from engine.assets.bitmap_font import BitmapFont
from engine.assets.images.image import Frame, Image
from engine.assets.library import AssetLibrary
from engine.collision.collider import SpriteGeometry
from engine.errors import InvalidValueError, UsageError, choose
from engine.frame.checks import in_range, require_finite
from engine.frame.color import RGBA, Color, rgba
from engine.frame.display_list import BLENDS, MAX_COORDINATE
from engine.frame.looks import LocalBox, Look
from engine.frame.passes import ROTATED, SMOOTH
from engine.frame.quads import recolored
from engine.frame.resources import source_area
from engine.geometry import matrix
from engine.geometry.vectors import Anchor, Point, Rect, Vec, anchor_fractions, xy
from engine.graphics.images import ImageSource, find_frame, is_file_path
from engine.graphics.painter import Description, ImageArea, Painter
from engine.graphics.sprites import collision
from engine.host import context

if TYPE_CHECKING:
    from engine.graphics.sprites.animation import AnimationProgress
    from engine.graphics.sprites.batch import SpriteBatch
    from engine.graphics.sprites.group import GroupState

Scale = float | tuple[float, float]

T = TypeVar("T")

_MUTABLE = (list, np.ndarray)
_NUMBERS = (int, float)

_new_object = object.__new__


class SpriteState:
    """All that the engine keeps about a sprite, which leaves the sprite's attribute names to the game.

    Its geometry and packed quad are kept until an option changes. Plain sprites that a layer makes with equal options
    while it draws share one state, so that making them anew in each frame packs nothing. `own_state` ends the sharing.
    """

    kind = "sprite"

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
        "is_shared",
        "key",
        "parent",
        "placed",
        "playback",
        "scale",
        "shape_key",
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
        self.is_shared = False
        self.key: object = None  # `body` is right for as long as this is the painter's key
        self.shape_key: object = None  # likewise for all of `body` but its colour
        self.geometries: dict[Frame, SpriteGeometry] = {}  # by frame, for the options as they are
        self.placed: tuple[tuple[Any, ...], Rect] | None = None  # the last pose whose `rect` was asked for, and that
        self.filled: tuple[Rect, Anchor] | None = None  # the viewport that a fullscreen sprite is stretched over
        self.parent: GroupState | None = None
        # It is false while that method runs. Looking for a method that is not there is slow.
        self.draws_itself = owner is not Sprite and callable(getattr(owner, "draw", None))
        self.playback: AnimationProgress | None = None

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
            self.shape_key = None
            self.geometries.clear()
            self.placed = None

    def copied(self) -> SpriteState:
        """An equal state for one sprite, which is in no group. `copy.copy` would take ten times as long."""
        twin = SpriteState(Sprite)
        twin.class_name = self.class_name
        twin.draws_itself = self.draws_itself
        twin.filled = self.filled
        twin.frame = self.frame
        twin.scale = self.scale
        twin.alpha = self.alpha
        twin.color = self.color
        twin.anchor = self.anchor
        twin.flip_x = self.flip_x
        twin.flip_y = self.flip_y
        twin.blend = self.blend
        twin.smooth = self.smooth
        twin.fullscreen = self.fullscreen
        twin.visible = self.visible
        if self.playback:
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
        across: Any = self.scale
        down = across
        if type(across) not in _NUMBERS or not abs(across) <= MAX_COORDINATE:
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
        """Where `frame` lies about the anchor, as collision needs it."""
        geometry = self.geometries.get(frame)
        if geometry is None:
            box = self._art_box(frame, *self.anchor_point(frame), *self.stretch(frame))
            flags = (SMOOTH if self.smooth else 0) | (ROTATED if frame.rotated else 0)
            geometry = self.geometries[frame] = SpriteGeometry.of(box, source_area(frame), flags)
        return geometry

    def _art_box(self, frame: Frame, across: float, down: float, stretch_x: float, stretch_y: float) -> LocalBox:
        """Where the trimmed picture lies about the anchor. Flipping mirrors it within its untrimmed box."""
        left, width = (frame.source_width - frame.left, -frame.width) if self.flip_x else (frame.left, frame.width)
        top, height = (frame.source_height - frame.top, -frame.height) if self.flip_y else (frame.top, frame.height)
        left = (left - across * frame.source_width) * stretch_x
        top = (top - down * frame.source_height) * stretch_y
        box = left, top, width * stretch_x, height * stretch_y
        if not in_range(*box):
            require_finite(repr(self), width=box[2], height=box[3], anchor=max(left, top, key=abs))
        return box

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
        try:
            frame = self.frame
        except AttributeError:
            self.require_image()
            raise
        if self.playback:
            frame = self.playback.show(self, painter)
        frame = painter.current(frame)
        if frame is not self.frame:
            self.frame = frame
            self.shape_key = None
        if not self.visible:
            return False
        if self.fullscreen:
            self.fill(sprite, painter.viewport)
        if self.shape_key is painter.key:
            self.body = recolored(self.body, self.rgba())
        else:
            self.body = self._packed(painter)
            self.shape_key = painter.key
        self.key = painter.key
        return True

    def _packed(self, painter: Painter) -> bytes:
        """Its body. Other sprites, or this one earlier, have often had the same options in another size or colour."""
        frame = self.frame
        options: Any = painter.key, frame, self.anchor, self.flip_x, self.flip_y, self.blend, self.smooth
        try:
            template = painter.cache[options]
        except TypeError:
            template = options = None
        if template is None:
            template = painter.pack_template(self._describe_stretched(1, 1))
            painter.cache.keep(options, template)
        across, down = self.stretch(frame)
        return template.stretched(self.rgba(), across, down) or painter.pack(self.describe())[1]

    def describe(self) -> Description:
        """The sprite about its anchor, as it is now."""
        return self._describe_stretched(*self.stretch(self.frame))

    def _describe_stretched(self, stretch_x: float, stretch_y: float) -> Description:
        frame = self.frame
        across, down = self.anchor_point(frame)
        piece = self._art_box(frame, across, down, stretch_x, stretch_y), ImageArea.of(frame)
        width = frame.source_width * stretch_x
        height = frame.source_height * stretch_y
        flip_x = bool(self.flip_x)
        flip_y = bool(self.flip_y)
        box = (
            (flip_x - across) * width,
            (flip_y - down) * height,
            -width if flip_x else width,
            -height if flip_y else height,
        )
        look = Look("sprite", frame.name, box, None, (frame,), bool(self.smooth))
        return Description(look, (piece,), self.rgba(), self.blend)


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
        if isinstance(value, _MUTABLE):  # a later change within it would go unnoticed
            value = tuple(value) if getattr(value, "ndim", 1) else value.item()  # type: ignore[assignment, union-attr]
        before = getattr(sprite._pocketsim, self._name, self)
        if type(before) is type(value) and before == value:  # games often assign the same value in every frame
            return
        if self._check:
            self._check(value)
        state = own_state(sprite)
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

    __slots__ = ("__dict__", "__weakref__", "_pocketsim", "_pocketsim_serial", "rotation", "x", "y")

    _pocketsim: SpriteState
    _pocketsim_serial: int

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
    )

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        if cls is Sprite:  # games make these by the hundred in each frame
            sprite = _new_object(cls)
            sprite._pocketsim = _UNSET
            sprite._pocketsim_serial = context.next_serial()
            return sprite
        sprite = super().__new__(cls)
        object.__setattr__(sprite, "_pocketsim", SpriteState(cls))
        object.__setattr__(sprite, "_pocketsim_serial", context.next_serial())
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
        launch: Any = context.running.get()
        options = None
        if self._pocketsim is _UNSET and launch and launch.painter.owner and not fullscreen:
            key = launch.painter.key
            options = key, name, scale, alpha, color, anchor, flip_x, flip_y, blend, smooth, visible, premultiplied
            try:
                shared = launch.painter.cache[options]
            except TypeError:  # a colour in a list, say
                shared = options = None
            if shared is not None:
                self._pocketsim = shared
                self.x = x
                self.y = y
                self.rotation = rotation
                return

        state = own_state(self)
        state.frame = find_frame(name, premultiplied)
        if state.shape_key or state.geometries or state.placed:  # it is being used again
            state.changed()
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
        if type(color) is not str or color != "white":
            self.color = color
        if type(anchor) is not str or anchor != "center":
            self.anchor = anchor
        if blend != "normal":
            self.blend = blend
        if type(scale) is int or type(scale) is float:
            state.scale = scale
        else:
            self.scale = scale
        if fullscreen and launch:
            state.fill(self, launch.host.viewport)
        if options and not is_file_path(name):  # a file may change
            state.is_shared = True
            launch.painter.cache.keep(options, state)

    @property
    def image(self) -> str:
        """The name of its picture. Assign another name, or an image, to change it."""
        return self._pocketsim.frame.name

    @image.setter
    def image(self, source: ImageSource) -> None:
        own_state(self).set_frame(find_frame(source))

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
        pose = self.x, self.y, self.rotation, frame
        if state.placed and state.placed[0] == pose:
            return state.placed[1]
        across, down = state.anchor_point(frame)
        width = frame.source_width
        height = frame.source_height
        placement = matrix.placed(matrix.IDENTITY, self.x, self.y, self.rotation, *state.stretch(frame))
        rect = matrix.bounds(placement, (-across * width, -down * height, width, height))
        state.placed = pose, rect
        return rect

    def contains(self, point: Point) -> bool:
        """Whether a solid pixel of it lies at `point`."""
        return collision.contains(self, point)

    @overload
    def collides(self, other: Sprite) -> bool: ...
    @overload
    def collides(self, other: SpriteBatch) -> list[int]: ...
    @overload
    def collides(self, other: Iterable[Sprite]) -> list[Sprite]: ...
    def collides(self, other: Any) -> Any:
        """Whether solid pixels overlap. Given a list it returns the sprites hit; given a batch, their indices."""
        return collision.collides(self, other)

    def __setstate__(self, parts: tuple[dict[str, Any] | None, dict[str, Any]]) -> None:
        """Give a sprite made by `copy.copy` a state of its own."""
        attributes, slots = parts
        vars(self).update(attributes or {})
        for name, value in slots.items():
            object.__setattr__(self, name, value.copied() if name == "_pocketsim" else value)
        object.__setattr__(self, "_pocketsim_serial", context.next_serial())

    def __hash__(self) -> int:
        return self._pocketsim_serial

    def __repr__(self) -> str:
        return repr(self._pocketsim)


# Of a plain sprite, until its `__init__` finds or makes one.
_UNSET = SpriteState(Sprite)
_UNSET.is_shared = True


def own_state(sprite: Sprite) -> SpriteState:
    """The sprite's state, to be changed. It is first copied if other sprites share it."""
    state = sprite._pocketsim
    if state.is_shared:
        state = SpriteState(Sprite) if state is _UNSET else state.copied()
        sprite._pocketsim = state
    return state


def frame_of(sprite: Sprite) -> Frame:
    """The frame that a sprite shows."""
    return sprite._pocketsim.frame


def images_named(library: AssetLibrary, name: ImageSource | Sprite) -> list[Image]:
    """The textures that `unload(name)` means."""
    if isinstance(name, Sprite):
        return [frame_of(name).image]
    if isinstance(name, Frame):
        return [name.image]
    if isinstance(name, Image):
        return [name]
    if isinstance(font := library.font(str(name)), BitmapFont):
        return list(font.pages)
    return [library.frame(str(name), premultiplied).image for premultiplied in (False, True)]
