"""`Canvas`: what `on_render` draws on."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import AbstractContextManager
from functools import lru_cache
from typing import Any, Protocol

from engine.errors import UsageError
from engine.geometry import Anchor, Point, Rect, Vec, as_rect, xy
from engine.graphics import matrix, shapes
from engine.graphics import text as typesetting
from engine.graphics.color import RGBA, Color, opacity, rgba
from engine.graphics.display_list import IDENTITY, MAX_COORDINATE, Box, Matrix
from engine.graphics.painter import Painter
from engine.graphics.quads import HEAD, WHOLE, Stamp, digest, require_finite
from engine.graphics.sprite import Scale, Sprite

_pack = WHOLE.pack
_LIMIT = MAX_COORDINATE**2


class Drawable(Protocol):
    def draw(self, canvas: Canvas) -> None: ...


class Canvas:
    """Lengths are in points. What is drawn later lies on top."""

    def __init__(self, painter: Painter) -> None:
        self._painter = painter

    def draw(self, thing: Sprite | Drawable | Iterable[Any]) -> None:
        """Draw a sprite, anything with a `draw(canvas)` method, or a list of those."""
        painter = self._painter
        if isinstance(thing, Sprite) and not thing._draws_itself:
            if thing._token is painter.token or thing._prepare(painter):
                x, y, rotation = thing.x, thing.y, thing.rotation
                try:
                    if x * x + y * y + rotation * rotation < _LIMIT:
                        return painter.write(_pack(x, y, rotation, thing._tail))
                except (TypeError, ValueError, OverflowError):
                    pass
                if isinstance(rotation, (int, float)) and abs(rotation) < math.inf:
                    rotation %= 360
                require_finite(repr(thing), x=x, y=y, rotation=rotation)
                painter.write(_pack(x, y, rotation, thing._tail))
        elif type(thing) is list:
            if not painter.draw_sprites(thing):
                for item in thing:
                    self.draw(item)
        elif hasattr(thing, "draw") and not isinstance(thing, type):
            thing.draw(self)
        elif isinstance(thing, Iterable) and not isinstance(thing, (str, Rect)):
            self.draw(list(thing))
        else:
            fix = "Make a sprite in on_add, self.ship = Sprite('ship'), and draw that; for words use canvas.text."
            raise UsageError(f"canvas.draw cannot draw {thing!r}. {fix}")

    def clear(self, color: Color = "black") -> None:
        """Fill the viewport, or the clip, whatever the transform."""
        painter = self._painter
        if painter.matrix is IDENTITY:
            self.rect(painter.viewport, color)
        else:
            with painter.state(IDENTITY, painter.clip):
                self.rect(painter.viewport, color)

    def fade(self, amount: float, color: Color = "black") -> None:
        """Veil all that is drawn so far: 0 leaves it, 1 hides it."""
        self.clear(rgba(color, amount))

    def rect(
        self, rect: Sequence[float], color: Color = "white", *, radius: float = 0, outline: float = 0, alpha: float = 1
    ) -> None:
        """Filled, or with `outline` a border that thick, inside the rectangle. `radius` rounds the corners."""
        x, y, width, height = as_rect(rect)
        self._shape(
            shapes.rect, x, y, 0, rgba(color, alpha), width=width, height=height, radius=radius, outline=outline
        )

    def circle(
        self, center: Point, radius: float, color: Color = "white", *, outline: float = 0, alpha: float = 1
    ) -> None:
        self._shape(shapes.circle, *xy(center), 0, rgba(color, alpha), radius=radius, outline=outline)

    def line(self, start: Point, end: Point, color: Color = "white", width: float = 1, *, alpha: float = 1) -> None:
        (x, y), (end_x, end_y) = xy(start), xy(end)
        require_finite("a line", x=x, y=y, end_x=end_x, end_y=end_y)
        span = Vec(end_x - x, end_y - y)
        upright = min(abs(span.x), abs(span.y)) < 1e-6
        degrees = round(span.degrees, 6) % 360
        self._shape(shapes.line, x, y, degrees, rgba(color, alpha), length=span.length, width=width, upright=upright)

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
        font: str | None = None,
        bold: bool = False,
        alpha: float = 1,
    ) -> None:
        """Draw `value` by its top left corner, or by `anchor`; or wrapped in `rect`.

        `align` ("left", "center" or "right") lines up the lines, about `x` if there is no anchor. In a rectangle,
        centred text is also centred from top to bottom unless `valign` is "top" or "bottom".
        """
        painter, box = self._painter, None
        if rect is not None:
            x, y, width, height = as_rect(rect)
            box = width, height
        if anchor is not None and not isinstance(anchor, str):
            anchor = xy(anchor)
        # Most texts are as they were a frame ago. Under the same token, their fonts are still charged to the layer.
        words = str(value)
        call: tuple[object, ...]
        call = painter.token, painter.matrix, words, x, y, box, size, color, align, valign, anchor, font, bold, alpha
        try:
            quads = painter.last_texts.get(call)
        except TypeError:  # a colour in a list, say
            quads, call = None, ()
        if quads:
            painter.texts[call] = quads
            return painter.write(quads)
        if font is not None:
            typesetting.hold_pages(painter, font)
        detail = 1 if painter.matrix is IDENTITY else matrix.detail(painter.matrix)
        key = (words, rgba(color, alpha), detail, size, font, bold, align, valign, anchor, box)
        try:
            stamp = painter.catalog.stamps[key]
        except (KeyError, TypeError):
            stamp = None
        if stamp is None:
            if box:
                require_finite(f"the text {words!r}", width=box[0], height=box[1])
            stamp = typesetting.stamp(painter, words, typesetting.Style(*key[3:]), key[1], detail)
            painter.catalog.keep(key, stamp)
        quads = self._put(stamp, x, y, 0, words)
        if call:
            painter.texts[call] = quads

    def measure(
        self,
        value: object,
        *,
        size: float | None = None,
        font: str | None = None,
        bold: bool = False,
        width: float | None = None,
    ) -> Vec:
        """The width and height that a text would take, wrapped at `width` if that is given."""
        return typesetting.measure(self._painter, str(value), typesetting.Style(size, font, bold), width)

    def clip(self, rect: Sequence[float]) -> AbstractContextManager[None]:
        """`with canvas.clip(rect):` draws only inside it. Under a rotation, inside the upright box around it."""
        painter, rect = self._painter, as_rect(rect)
        clip = _recall(_clipped, painter.matrix, painter.visible, rect)
        painter.note("clip", *rect)
        return painter.state(painter.matrix, clip)

    def transform(
        self, x: float = 0, y: float = 0, *, rotation: float = 0, scale: Scale = 1, alpha: float = 1
    ) -> AbstractContextManager[None]:
        """`with canvas.transform(…):` moves the origin to (x, y), then turns and scales about it, and fades."""
        painter = self._painter
        scale_x, scale_y = xy(scale) if isinstance(scale, (tuple, list)) else (scale, scale)
        combined = _recall(_transformed, painter.matrix, x, y, rotation, scale_x, scale_y)
        painter.note("transform", x, y, rotation, scale_x * 16, scale_y * 16)
        return painter.state(combined, painter.clip, opacity(alpha))

    def _draw_widget(self, look: Hashable, font: str | None, draw: Callable[[Canvas], None]) -> None:
        """Draw one of the engine's controls, outside the checksum. While `look` stays equal, its quads are reused."""
        painter = self._painter
        if font is not None:
            typesetting.hold_pages(painter, font)
        key = (look, font, matrix.detail(painter.matrix))
        if stamp := painter.catalog.stamps.get(key):
            painter.write(stamp[0])
            return
        start = len(painter._data)
        with painter.untagged():
            draw(self)
        painter.catalog.keep(key, [bytes(painter._data[start:])])

    def _shape(
        self, build: Callable[..., list[shapes.Piece]], x: float, y: float, degrees: float, color: RGBA, **sizes: Any
    ) -> None:
        painter = self._painter
        detail = 1 if painter.matrix is IDENTITY else matrix.detail(painter.matrix)
        key = (build, color, detail, *sizes.values())
        try:
            stamp = painter.catalog.stamps[key]
        except (KeyError, TypeError):
            stamp = None
        if stamp is None:
            require_finite(f"a {build.__name__}", **sizes)
            pieces = build(painter.catalog, painter.scale * detail, **sizes)
            stamp = painter.catalog.keep(key, shapes.stamp(pieces, color, digest(build.__name__, *sizes.values())))
        self._put(stamp, x, y, degrees, build)

    def _put(self, stamp: Stamp, x: float, y: float, degrees: float, what: Any) -> bytes:
        try:
            sound = x * x + y * y < _LIMIT
        except (TypeError, OverflowError):
            sound = False
        if not sound:
            if isinstance(x, tuple):
                raise UsageError(f"canvas.text takes x and y apart, not {x!r}. Write: canvas.text(value, *point).")
            require_finite(f"the text {what!r}" if isinstance(what, str) else f"a {what.__name__}", x=x, y=y)
        self._painter.write(quads := HEAD.pack(x, y, degrees).join(stamp))
        return quads


def _recall(cached: Any, *arguments: object) -> Any:
    """Call a cached function, past its cache if an argument cannot be hashed."""
    try:
        return cached(*arguments)
    except TypeError:
        return cached.__wrapped__(*arguments)


@lru_cache(maxsize=64)
def _clipped(outer: Matrix, visible: Rect, rect: Rect) -> Box:
    require_finite("a clip", **rect._asdict())
    area = visible.intersection(matrix.bounds(outer, Rect(rect.x, rect.y, max(rect.width, 0), max(rect.height, 0))))
    return area.x, area.y, area.right, area.bottom


@lru_cache(maxsize=64)
def _transformed(outer: Matrix, x: float, y: float, rotation: float, scale_x: float, scale_y: float) -> Matrix:
    require_finite("with a transform", x=x, y=y, rotation=rotation, scale=scale_x, scale_y=scale_y)
    return matrix.placed(outer, x, y, rotation, scale_x, scale_y)
