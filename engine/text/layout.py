"""Lays a text out in lines, and places its glyphs."""

from __future__ import annotations

import numbers
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from engine.assets.bitmap_font import BitmapFont
from engine.errors import InvalidValueError, choose
from engine.frame.cache import FrameCache
from engine.geometry.vectors import Anchor, Rect, Vec, anchor_fractions
from engine.host import overshoot
from engine.text.bitmap import BitmapFace
from engine.text.glyphs import Face, Glyph
from engine.text.unicode import is_right_to_left, paragraphs
from engine.text.wrapping import wrap

DEFAULT_SIZE = 18
MAX_SIZE = 1024
MAX_LENGTH = 100_000  # characters
REGULAR = Path(__file__).with_name("fonts") / "Roboto-Regular.ttf"
BOLD = REGULAR.with_name("Roboto-Bold.ttf")

_ALIGN = {"left": 0.0, "center": 0.5, "right": 1.0}
_VALIGN = {"top": 0.0, "middle": 0.5, "bottom": 1.0}
_sizes = FrameCache(512)

Font = BitmapFont | Path | None  # as the asset library returns it; None is the bundled font


class TextStyle(NamedTuple):
    """The options of `canvas.text` that decide where glyphs lie."""

    size: float | None = None
    bold: bool = False
    align: str | None = None
    valign: str | None = None
    anchor: Anchor | None = None
    box: tuple[float, float] | None = None  # the width to wrap at, and the height to align in
    smooth: bool = True


class Line(NamedTuple):
    """One line of a text. Its width is in the face's measure."""

    text: str
    right_to_left: bool
    width: float


class TextLayout:
    """A text in a font. Lengths are in units, from the point that it is drawn at or the top left of its box.

    The screen has `scale` pixels to a unit, and a transform magnifies the text by `detail`.
    Making one only checks the style and the font. Lines and glyphs are worked out when they are read.
    """

    def __init__(self, text: str, font: Font, style: TextStyle, scale: float = 1, detail: int = 1) -> None:
        require_length(text)
        size = style.size
        if size is not None and not (isinstance(size, numbers.Real) and 0 <= size <= MAX_SIZE):
            style = style._replace(size=overshoot.limited(size, 0, MAX_SIZE))
            if style.size is size:
                raise InvalidValueError(f"The text size is {size!r}. It takes points, from 0 to {MAX_SIZE}.")
        self.text = text
        self.font = font
        self.style = style
        self._scale = scale
        self._detail = detail
        self.alignment, self._across, self._down = _alignment(style)  # 0 is left, 0.5 centred, 1 right
        if isinstance(font, Path):
            _ = self._face  # a damaged font is reported at the game's own line

    @cached_property
    def lines(self) -> list[Line]:
        """The lines, after wrapping."""
        face = self._face
        box = self.style.box
        lines = []
        for paragraph in paragraphs(self.text):
            rtl = is_right_to_left(paragraph)
            parts = [paragraph]
            if box and face.unit:
                parts = wrap(paragraph, partial(face.width, right_to_left=rtl), box[0] / face.unit)
            lines += [Line(part, rtl, face.width(part, rtl)) for part in parts]
        return lines

    @cached_property
    def size(self) -> Vec:
        """The width of the widest line, and the height of all the lines."""
        face = self._face
        return Vec(max(line.width for line in self.lines) * face.unit, len(self.lines) * face.line_height * face.unit)

    @cached_property
    def bounds(self) -> Rect:
        """The rectangle around the lines. Like `size`, it does not depend on the screen."""
        width, height = self.size
        if self.style.box:
            room_x, room_y = self.style.box
            return Rect((room_x - width) * self.alignment, (room_y - height) * self._down, width, height)
        return Rect(-width * self._across, -height * self._down, width, height)

    @property
    def glyphs(self) -> list[Glyph]:
        """The visible glyphs. None of them is rasterised until its `source.paint()` is called."""
        face = self._face
        box = self.style.box
        if not face.unit:
            return []
        height = len(self.lines) * face.line_height
        if box:
            room = box[0] / face.unit
            left = 0.0
            top = (box[1] / face.unit - height) * self._down
        else:
            room = max(line.width for line in self.lines)
            left = -room * self._across
            top = -height * self._down
        return [
            glyph
            for row, (text, rtl, width) in enumerate(self.lines)
            for glyph in face.glyphs(text, rtl, left + (room - width) * self.alignment, top + row * face.line_height)
        ]

    @cached_property
    def ink(self) -> Rect | None:
        """The rectangle around the glyphs' shapes; None if nothing shows."""
        inks = [glyph.ink for glyph in self.glyphs]
        if not inks:
            return None
        left = min(ink.x for ink in inks)
        top = min(ink.y for ink in inks)
        return Rect(left, top, max(ink.right for ink in inks) - left, max(ink.bottom for ink in inks) - top)

    @property
    def overflows(self) -> bool:
        """Whether the lines are too wide or too many for the box, so that glyphs show outside it."""
        box = self.style.box
        ink = self.ink
        if not box or ink is None:
            return False
        too_tall = self.size.y > box[1] and (ink.y < -1 or ink.bottom > box[1] + 1)
        return too_tall or self.size.x > box[0] + 1

    @cached_property
    def _face(self) -> Face:
        font = self.font
        style = self.style
        if isinstance(font, BitmapFont):
            return BitmapFace(font, style.size)
        from engine.text.truetype import load_font, truetype_face  # HarfBuzz is loaded only when it is needed

        size = float(DEFAULT_SIZE if style.size is None else style.size)
        loaded = load_font(font or (BOLD if style.bold else REGULAR))
        return truetype_face(loaded, size, self._scale, self._detail, style.smooth)


def _alignment(style: TextStyle) -> tuple[float, float, float]:
    """As fractions: how lines are aligned with each other, and the block across and down."""
    anchor = None if style.anchor is None else anchor_fractions(style.anchor)
    align = anchor[0] if anchor else 0.0
    if style.align:
        align = _ALIGN[choose("align", style.align, _ALIGN)]
    valign = _VALIGN[choose("valign", style.valign, _VALIGN)] if style.valign else None
    if not style.box:
        return (align, *(anchor or (align, valign or 0.0)))
    if valign is not None:
        return align, 0.0, valign
    if anchor:
        return align, 0.0, anchor[1]
    return align, 0.0, 0.5 if style.align == "center" else 0.0


def measure(text: str, font: Font, size: float | None = None, bold: bool = False, width: float | None = None) -> Vec:
    """The width and height of `text`, wrapped at `width` if that is given. They are the same on every screen."""
    style = TextStyle(size, bold, box=None if width is None else (width, 0))
    if isinstance(font, BitmapFont) or not isinstance(size, (int, float, type(None))):
        return TextLayout(text, font, style).size
    key = text, style, font and (font, font.stat().st_mtime_ns)
    measured: Vec | None = _sizes[key]
    if measured is None:
        measured = TextLayout(text, font, style).size
        _sizes.keep(key, measured, weight=1 + len(text) // 256)
    return measured


def require_length(text: str) -> None:
    """Refuse a text that would take seconds to lay out."""
    if len(text) > MAX_LENGTH:
        raise InvalidValueError(
            f"A text has at most {MAX_LENGTH:,} characters, and {text[:20]!r}… has {len(text):,}. "
            "Split it, and draw the part that is in view."
        )
