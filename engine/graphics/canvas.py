"""`Canvas`: what `on_render` draws on."""

from __future__ import annotations

import math
import struct
from collections import deque
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol

from engine.errors import UsageError
from engine.frame.checks import SQUARED_LIMIT, in_range, require_finite
from engine.frame.color import Color, opacity, rgba
from engine.frame.quads import pack_quad, positions_in_range
from engine.geometry import matrix
from engine.geometry.matrix import IDENTITY
from engine.geometry.vectors import Anchor, Point, Rect, Vec, as_rect, xy
from engine.graphics.painter import Painter, Scope
from engine.graphics.shapes.arcs import draw_arc
from engine.graphics.shapes.basic import Gradient, copy_circle, copy_line, copy_rect, describe_circle, describe_rect
from engine.graphics.shapes.gradients import draw_gradient
from engine.graphics.shapes.polygons import draw_polygon
from engine.graphics.sprites.sprite import Scale, Sprite
from engine.graphics.text import Shadow, describe_text
from engine.text.font_list import FontNames, font_names
from engine.text.game_fonts import find_fonts

MAX_NESTING = 200  # of lists within lists
_PAIRS = (tuple, list)
_FEW = 6  # a list of fewer things is quicker to draw one by one


class Drawable(Protocol):
    """Anything that `canvas.draw` can draw."""

    def draw(self, canvas: Canvas) -> None: ...


class Canvas:
    """The drawing surface that `on_render` is given. Lengths are in game units. What is drawn later lies on top."""

    def __init__(self, painter: Painter) -> None:
        self.painter = painter
        """Internal: what the engine's own drawables write to."""
        self._sprite_classes: set[type] = set()  # that were found to have no `draw` of their own

    def draw(self, thing: Sprite | Drawable | Iterable[Any]) -> None:
        """Draw a sprite, anything with a `draw(canvas)` method, or a list of those."""
        if isinstance(thing, Sprite) and not (state := thing._pocketsim).draws_itself:
            painter = self.painter
            if state.key is painter.key or state.prepare(thing, painter):
                x = thing.x
                y = thing.y
                rotation = thing.rotation
                try:
                    if x * x + y * y + rotation * rotation < SQUARED_LIMIT:
                        return painter.write(pack_quad(x, y, rotation, state.body))
                except (TypeError, ValueError, OverflowError):
                    pass
                if isinstance(rotation, (int, float)) and abs(rotation) < math.inf:
                    rotation %= 360
                require_finite(repr(thing), x=x, y=y, rotation=rotation)
                painter.write(pack_quad(x, y, rotation, state.body))
        elif type(thing) is list:
            if len(thing) < _FEW or not self._draw_sprites(thing):
                try:
                    for item in thing:
                        self.draw(item)
                except RecursionError:
                    _refuse_deep_lists(thing)
                    raise
        elif hasattr(thing, "draw") and not isinstance(thing, type):
            thing.draw(self)
        elif isinstance(thing, Iterable) and not isinstance(thing, (str, Rect)):
            self.draw(list(thing))
        else:
            fix = "Make a sprite in on_add, self.ship = Sprite('ship'), and draw that; for words use canvas.text."
            raise UsageError(f"canvas.draw cannot draw {thing!r}. {fix}")

    def _draw_sprites(self, things: list[Any]) -> bool:
        """The hot path. Draws nothing and returns False unless they are all plain sprites at ordinary positions."""
        if not self._sprite_classes.issuperset(map(type, things)):
            for kind in set(map(type, things)) - self._sprite_classes:
                if not issubclass(kind, Sprite) or hasattr(kind, "draw"):
                    return False
                self._sprite_classes.add(kind)
        painter = self.painter
        key = painter.key
        pack = pack_quad
        try:
            quads = b"".join(
                [
                    pack(s.x, s.y, s.rotation, s._pocketsim.body)
                    for s in things
                    if s._pocketsim.key is key or s._pocketsim.prepare(s, painter)
                ]
            )
        except (OverflowError, struct.error):
            return False
        ordinary = positions_in_range(quads)
        if ordinary:
            painter.write(quads)
        return ordinary

    def clear(self, color: Color | Gradient = "black") -> None:
        """Fill the viewport, or the clip, whatever the transform."""
        painter = self.painter
        if painter.matrix is IDENTITY:
            self.rect(painter.viewport, color)
        else:
            with painter.state(IDENTITY, painter.clip):
                self.rect(painter.viewport, color)

    def fade(self, amount: float, color: Color = "black") -> None:
        """Cover all that is drawn so far with a translucent colour: 0 leaves it, 1 hides it."""
        self.clear(rgba(color, amount))

    def rect(
        self,
        rect: Sequence[float],
        color: Color | Gradient = "white",
        *,
        radius: float = 0,
        outline: float = 0,
        alpha: float = 1,
    ) -> None:
        """Draw a filled rectangle, or with `outline` a border that thick inside it. `radius` rounds the corners."""
        x, y, width, height = rect if type(rect) is tuple and len(rect) == 4 else as_rect(rect)
        if type(color) is Gradient:
            draw_gradient(self.painter, describe_rect, (width, height, radius, outline), (x, y), color, alpha)
        else:
            self.painter.add(copy_rect, (color, alpha, width, height, radius, outline), x, y)

    def circle(
        self, center: Point, radius: float, color: Color | Gradient = "white", *, outline: float = 0, alpha: float = 1
    ) -> None:
        """Draw a disc, or with `outline` a ring that thick inside it."""
        x, y = xy(center)
        if type(color) is Gradient:
            draw_gradient(self.painter, describe_circle, (radius, outline), (x, y), color, alpha)
        else:
            self.painter.add(copy_circle, (color, alpha, radius, outline), x, y)

    def arc(
        self,
        center: Point,
        radius: float,
        start: float,
        end: float,
        color: Color = "white",
        *,
        outline: float = 0,
        alpha: float = 1,
    ) -> None:
        """Draw the part of a disc between two angles, or with `outline` that of a ring. 0° is right and 90° is down."""
        draw_arc(self.painter, xy(center), radius, (start, end), rgba(color, alpha), outline)

    def line(self, start: Point, end: Point, color: Color = "white", width: float = 1, *, alpha: float = 1) -> None:
        """Draw a straight line with square ends."""
        x, y = xy(start)
        end_x, end_y = xy(end)
        if not in_range(x, y, end_x, end_y):
            require_finite("a line", x=x, y=y, end_x=end_x, end_y=end_y)
        across = end_x - x
        down = end_y - y
        axis_aligned = abs(across) < 1e-6 or abs(down) < 1e-6
        options = color, alpha, math.hypot(across, down), width, axis_aligned
        self.painter.add(copy_line, options, x, y, round(math.degrees(math.atan2(down, across)), 6) % 360)

    def polygon(
        self,
        points: Iterable[Point],
        color: Color = "white",
        *,
        outline: float = 0,
        alpha: float = 1,
        smooth: bool = False,
    ) -> None:
        """Fill any polygon, or with `outline` draw a border that thick inside it. `smooth` antialiases its edges."""
        require_finite("a polygon", outline=outline)
        draw_polygon(
            self.painter, points, rgba(color, alpha), filled=True, width=2 * max(outline, 0), closed=True, smooth=smooth
        )

    def polyline(
        self,
        points: Iterable[Point],
        color: Color = "white",
        width: float = 1,
        *,
        closed: bool = False,
        alpha: float = 1,
        smooth: bool = False,
    ) -> None:
        """Draw joined lines through `points`. A translucent one is blended once where it bends or crosses itself."""
        require_finite("a polyline", width=width)
        if width > 0:
            draw_polygon(
                self.painter, points, rgba(color, alpha), filled=False, width=width, closed=closed, smooth=smooth
            )

    def text(
        self,
        value: object,
        x: float = 0,
        y: float = 0,
        *,
        rect: Sequence[float] | None = None,
        size: float | None = None,
        color: Color = "white",
        align: str | None = None,
        valign: str | None = None,
        anchor: Anchor | None = None,
        font: FontNames = None,
        bold: bool = False,
        alpha: float = 1,
        smooth: bool = True,
        outline: float = 0,
        outline_color: Color = "black",
        shadow: Shadow = None,
        markup: bool = False,
        reveal: float | None = None,
    ) -> None:
        """Draw `value` by its top left corner, or by `anchor`; or wrapped in `rect`.

        `align` ("left", "center" or "right") lines up the lines, about `x` if there is no anchor. In a rectangle,
        centred text is also centred from top to bottom unless `valign` is "top" or "bottom". `smooth=False` keeps a
        pixel font crisp. Each character comes from the first font in `font` that has it.

        `outline` is a thickness, and `shadow` an offset or `(dx, dy, color)`. `markup=True` reads the tags `[b]`,
        `[color=gold]`, `[size=12]` and `[img=coin]`.
        `reveal` draws only so many characters, each where it lies in the whole text.
        """
        box = None
        if rect is not None:
            x, y, width, height = as_rect(rect)
            box = width, height
        elif isinstance(x, tuple):
            raise UsageError(f"canvas.text takes x and y separately, not {x!r}. Write: canvas.text(value, *point).")
        if anchor is not None and not isinstance(anchor, str):
            anchor = xy(anchor)
        if font is not None and type(font) is not str:
            font = font_names(font)
        text = str(value)
        effects = None
        if outline or shadow is not None or reveal is not None:
            if isinstance(reveal, (int, float)) and reveal >= 0:
                reveal = int(min(reveal, len(text)))  # so that the text is packed again only when more of it shows
            effects = outline, outline_color, shadow, reveal
        style = size, bold, align, valign, anchor, box, smooth, markup
        self.painter.add(describe_text, (text, font, color, alpha, effects, style), x, y)

    def measure(
        self,
        value: object,
        *,
        size: float | None = None,
        font: FontNames = None,
        bold: bool = False,
        width: float | None = None,
        markup: bool = False,
    ) -> Vec:
        """The width and height that a text would take, wrapped at `width` if that is given."""
        launch = self.painter.launch
        return find_fonts(launch.library if launch else None, font).measure(str(value), size, bold, width, markup)

    def clip(self, rect: Sequence[float]) -> AbstractContextManager[None]:
        """`with canvas.clip(rect):` draws only inside it. Under a rotation, inside the upright box around it."""
        painter = self.painter
        rect = as_rect(rect)
        key = painter.matrix, painter.clip, rect
        try:
            clip = painter.cache[key]
        except TypeError:
            clip = None
        if clip is None:
            require_finite("a clip", **rect._asdict())
            rect = Rect(*map(float, rect))
            x, y, width, height = rect
            inner = matrix.bounds(painter.matrix, (x, y, max(width, 0), max(height, 0)))
            area = painter.visible.intersection(inner)
            clip = area.x, area.y, area.right, area.bottom
            painter.cache.keep((painter.matrix, painter.clip, rect), clip)
        return Scope(painter, painter.matrix, clip, 1)

    def transform(
        self, x: float = 0, y: float = 0, *, rotation: float = 0, scale: Scale = 1, alpha: float = 1
    ) -> AbstractContextManager[None]:
        """`with canvas.transform(…):` moves the origin to (x, y), then rotates and scales about it, and fades."""
        painter = self.painter
        across, down = xy(scale) if isinstance(scale, _PAIRS) else (scale, scale)
        combined = painter.transformed(x, y, rotation, across, down)
        return Scope(painter, combined, painter.clip, 1 if alpha == 1 else opacity(alpha))

    def composite(
        self,
        *,
        alpha: float = 1,
        blend: str = "normal",
        mask: Sprite | Drawable | Iterable[Any] | Callable[[Canvas], object] | None = None,
        invert: bool = False,
    ) -> AbstractContextManager[None]:
        """`with canvas.composite(…):` draws its content as one picture, which is then faded, blended or masked.

        `mask` is something to draw, or a function of a canvas. What its alpha covers is kept, or with `invert` removed.
        """
        from engine.graphics.compositing import CompositeScope  # a cycle: `render_image` makes a canvas

        return CompositeScope(self, alpha, blend, mask, invert)


def painter_of(canvas: Canvas, call: str) -> Painter:
    """The painter of a canvas that the game passed to `call`."""
    if not isinstance(canvas, Canvas):
        raise UsageError(f"{call} takes the canvas of on_render, not {canvas!r:.80}. Write: with {call}(canvas):")
    return canvas.painter


def _refuse_deep_lists(things: list[Any]) -> None:
    """Explain a RecursionError, if lists within lists are its cause."""
    level: list[Collection[Any]] = [things]
    for _ in range(MAX_NESTING):
        inner = {id(item): item for outer in level for item in outer if isinstance(item, (list, tuple, deque))}
        level = list(inner.values())
    if level:
        raise UsageError(
            f"canvas.draw was given a list that holds itself, or lists nested more than {MAX_NESTING} deep. "
            "Put the things in one list, with extend in place of append."
        ) from None
