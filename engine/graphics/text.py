"""Describes a text to the painter, glyph by glyph."""

from __future__ import annotations

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from engine.assets.bitmap_font import BitmapFont
from engine.assets.images.image import Frame
from engine.errors import InvalidValueError
from engine.frame.checks import in_range, require_finite
from engine.frame.color import RGBA, Color, rgba
from engine.frame.looks import Look, Typeface
from engine.frame.quads import QuadRun
from engine.graphics.painter import Description, ImageArea, Painter, Piece
from engine.host import overshoot
from engine.text.font_list import FontNames
from engine.text.game_fonts import find_fonts
from engine.text.glyphs import Blank, Glyph, PageRegion
from engine.text.layout import TextLayout, TextStyle, require_length
from engine.text.silhouette import merged_silhouettes, silhouette_of

MAX_OUTLINE = 64  # units

Shadow = float | tuple[float, float] | tuple[float, float, Color] | None
"""An offset both across and down, or `(dx, dy)`, or `(dx, dy, color)`."""

_KEPT_SILHOUETTES = 4  # for one text: enough for its outline and shadow, both opaque and translucent
_NUMBERS = (int, float, Real)  # the first two are far quicker to test for
_pages: WeakKeyDictionary[BitmapFont, tuple[Frame, ...]] = WeakKeyDictionary()


class TextEffects(NamedTuple):
    """The options of `canvas.text` that move no glyph, as the game gave them."""

    outline: float
    outline_color: Color
    shadow: Shadow
    reveal: float | None


@dataclass(eq=False, slots=True)
class _SetText:
    """All of a text that does not depend on its colour or its effects."""

    look: Look
    has_colors: bool  # some glyph may not be drawn in the text's colour
    glyphs: list[Glyph]
    pieces: list[Piece]
    silhouettes: dict[tuple[Any, ...], list[Piece]]  # the latest from `_silhouettes`, by its arguments


def describe_text(
    painter: Painter,
    text: str,
    font: FontNames,
    color: Color,
    alpha: float,
    effects: tuple[Any, ...] | None,
    style: tuple[Any, ...],
) -> Description | QuadRun:
    """The glyphs of a text. `effects` and `style` hold the fields of a `TextEffects` and a `TextStyle`.

    The layout has an entry of its own in the cache, so a text that fades, flashes or is typed out is laid out once.
    """
    key: Any = _SetText, painter.detail, text, font, style
    try:
        found = painter.cache[key]
    except TypeError:
        found = key = None
    if found is None:
        # Most texts that get here, such as a score, never do again. Keeping their glyphs would slow the collector.
        look = _look_of(painter, text, font, TextStyle(*style))
        painter.cache.keep(key, look)
        found = _set(look)
    elif isinstance(found, Look):
        found = _set(found)
        painter.cache.keep(key, found, weight=1 + len(text) // 32)
    elif effects is None and found.glyphs and not found.has_colors:
        template = painter.template(_describe_plain, found)
        return template.recolored(rgba(color, alpha), template.look)
    if not found.glyphs or (effects is None and not found.has_colors):
        return Description(found.look, found.pieces, rgba(color, alpha))
    return _decorated(found, color, alpha, TextEffects(*effects or (0, "black", None, None)))


def _describe_plain(painter: Painter, text: _SetText) -> Description:
    return Description(text.look, text.pieces)


def _look_of(painter: Painter, text: str, font: FontNames, style: TextStyle) -> Look:
    require_length(text)
    if style.box:
        require_finite(f"the text {text!r}", width=style.box[0], height=style.box[1])
    fonts = find_fonts(painter.launch.library if painter.launch else None, font)
    layout = TextLayout(text, fonts, style, painter.scale, painter.detail)
    if layout.missing:
        fonts.warn_of_missing(layout)
    pictures = tuple(layout.pictures)
    for used in (layout.font, *layout.other_fonts):
        if isinstance(used.source, BitmapFont):
            pictures += _pages_of(used.source)
    details = Typeface(", ".join(fonts.names), False) if fonts.names else Typeface(None, bool(style.bold))
    if style.markup:
        details = details._replace(styles=_styles_of(layout))
    return Look(
        kind="text",
        name=layout.text if style.markup else text,
        box=layout.bounds,
        details=details,
        pictures=pictures,
        smooth=bool(style.smooth),
        layout=layout,
    )


def _set(look: Look) -> _SetText:
    layout: TextLayout = look.layout
    glyphs = layout.glyphs
    pieces: list[Any] = [_piece(glyph) for glyph in glyphs] if look.pictures else [glyph[:2] for glyph in glyphs]
    if layout.missing and not glyphs:  # a font's box for these may be blank, and the audit must still see the text
        pieces = [(look.box, Blank())]
    has_colors = layout.style.markup or layout.font.is_colored or bool(layout.other_fonts)
    return _SetText(look, has_colors, glyphs, pieces, silhouettes={})


def _piece(glyph: Glyph) -> Piece:
    box, source, _, _ = glyph
    if isinstance(source, PageRegion):
        return box, tuple.__new__(ImageArea, (*source, False))  # quicker than its own constructor
    return box, ImageArea.of(source) if isinstance(source, Frame) else source


def _styles_of(layout: TextLayout) -> tuple[Any, ...]:
    """What the tags do, in plain values, however they were written. Empty if they do nothing."""
    changes = []
    plain = False, None, None, False
    before: tuple[Any, ...] = plain
    offset = 0
    for span in layout.spans:
        style = span.bold, span.color, span.size, span.picture is not None
        if style != before:
            changes.append((offset, *style))
        before = style
        offset += len(span.text)
    return tuple(changes)


def _decorated(text: _SetText, color: Color, alpha: float, effects: TextEffects) -> Description:
    """The shadows, then the outlines, then the letters, so that no letter lies under its neighbour's outline."""
    look = text.look
    layout: TextLayout = look.layout
    assert isinstance(look.details, Typeface)
    details = look.details
    shown = list(zip(text.glyphs, text.pieces, strict=True))
    if effects.reveal is not None:
        name, end = layout.prefix(_checked_reveal(effects.reveal))
        revealed = [(glyph, piece) for glyph, piece in shown if glyph.offset < end]
        if name != look.name or len(revealed) < len(shown):
            look = look._replace(name=name)
            details = details._replace(revealed=end)
        shown = revealed
    outline = _checked_outline(effects.outline)
    shadow = _checked_shadow(effects.shadow)
    base = rgba(color, alpha)
    if not shown:
        return Description(look, (), base)

    # The first quad gives the item its colour, so it is an empty one in the colour of the text.
    pieces: list[Piece] = [((*shown[0][0].ink.center, 0, 0), None)]
    colors = [base]
    letters = [glyph for glyph, _ in shown if not isinstance(glyph.source, Frame)]
    if shadow:
        details = details._replace(shadow=shadow)
        tint = rgba(shadow[2], alpha)
        is_merged = outline > 0 and tint[3] < 255
        for (x, y, width, height), image in _silhouettes(text, letters, outline, merged=is_merged, hollow=False):
            pieces.append(((x + shadow[0], y + shadow[1], width, height), image))
            colors.append(tint)
    if outline:
        details = details._replace(outline=(outline, rgba(effects.outline_color)))
        tint = rgba(effects.outline_color, alpha)
        is_hollow = base[3] < 255
        borders = _silhouettes(text, letters, outline, merged=is_hollow or tint[3] < 255, hollow=is_hollow)
        pieces += borders
        colors += [tint] * len(borders)
    for glyph, (area, source) in shown:
        own = layout.span_at(glyph.offset).color if details.styles else None
        tint = base if own is None else rgba(own, alpha)
        painted: Any = source
        if getattr(source, "foreground", None) is not None:
            painted = painted.in_color(tint)
        if isinstance(glyph.source, Frame) or getattr(source, "foreground", None) is not None:
            tint = 255, 255, 255, tint[3]
        pieces.append((area, painted))
        colors.append(tint)
    return Description(look._replace(details=details), pieces, base, colors=colors)


def _silhouettes(text: _SetText, letters: list[Glyph], thickness: float, *, merged: bool, hollow: bool) -> list[Piece]:
    """The letters that show, grown by `thickness`. They are kept, since a text that fades asks in every frame."""
    key = len(letters), thickness, merged, hollow
    if key not in text.silhouettes:
        if len(text.silhouettes) >= _KEPT_SILHOUETTES:
            text.silhouettes.clear()
        separate = [silhouette_of(glyph, thickness, text.look.smooth) for glyph in letters]
        text.silhouettes[key] = list(merged_silhouettes(separate, hollow=hollow) if merged else separate)
    return text.silhouettes[key]


def _checked_reveal(reveal: Any) -> int:
    if not isinstance(reveal, _NUMBERS) or math.isnan(reveal):
        raise InvalidValueError(f"reveal is {reveal!r}. It takes a number of characters, or None for all.")
    count: Any = reveal
    return int(min(max(count, 0), 1 << 30))


def _checked_outline(outline: Any) -> float:
    outline = overshoot.limited(outline, 0, MAX_OUTLINE)
    if not (isinstance(outline, _NUMBERS) and 0 <= float(outline) <= MAX_OUTLINE):
        raise InvalidValueError(
            f"The text's outline is {outline!r}. It takes a thickness from 0 to {MAX_OUTLINE}, "
            "and outline_color= takes its colour."
        )
    return float(outline)


def _checked_shadow(shadow: Any) -> tuple[float, float, RGBA] | None:
    if shadow is None or shadow is False:
        return None
    parts: Any = (shadow, shadow) if isinstance(shadow, _NUMBERS) else shadow
    is_sequence = isinstance(parts, (tuple, list)) and len(parts) in (2, 3)
    if not (is_sequence and all(isinstance(part, _NUMBERS) for part in parts[:2]) and in_range(*parts[:2])):
        raise InvalidValueError(
            f'The text\'s shadow is {shadow!r}. It takes an offset, such as 2 or (1, 2), or (1, 2, "navy").'
        )
    if len(parts) == 2 and not any(parts):
        return None
    return float(parts[0]), float(parts[1]), rgba(parts[2] if len(parts) == 3 else "black")


def _pages_of(font: BitmapFont) -> tuple[Frame, ...]:
    """The same frames each time, since what is worked out from a picture is kept under its frame."""
    if font not in _pages:
        _pages[font] = tuple(Frame.whole(page, scale=font.scale) for page in font.pages)
    return _pages[font]
