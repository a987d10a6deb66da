"""Describes a text to the painter, glyph by glyph."""

from __future__ import annotations

from typing import Any
from weakref import WeakKeyDictionary

from engine.assets.bitmap_font import BitmapFont
from engine.assets.images.image import Frame
from engine.frame.checks import require_finite
from engine.frame.color import Color, rgba
from engine.frame.looks import Look, Typeface
from engine.graphics.painter import Description, ImageArea, Painter, Piece
from engine.text.glyphs import PageRegion
from engine.text.layout import Font, TextLayout, TextStyle, require_length

_pages: WeakKeyDictionary[BitmapFont, tuple[Frame, ...]] = WeakKeyDictionary()


def find_font(painter: Painter, name: str | None) -> Font:
    """One of the game's fonts, or None for the bundled one."""
    if name is None or painter.launch is None:
        return None
    font = painter.launch.library.font(name)
    if font is None:
        painter.launch.warn_once(
            f"The font {name!r} is not among the game's assets, so the bundled one is used. "
            f"Add {name}.ttf or {name}.fnt to use it."
        )
    return font


def describe_text(
    painter: Painter, text: str, font_name: str | None, color: Color, alpha: float, *style_fields: Any
) -> Description:
    """The glyphs of a text. `style_fields` are those of a `TextStyle`, which would be slow to make for every call."""
    style = TextStyle(*style_fields)
    require_length(text)
    if style.box:
        require_finite(f"the text {text!r}", width=style.box[0], height=style.box[1])
    font = find_font(painter, font_name)
    layout = TextLayout(text, font, style, painter.scale, painter.detail)
    pieces: list[Piece] = []
    for box, source, _ in layout.glyphs:
        pieces.append((box, ImageArea(*source) if isinstance(source, PageRegion) else source))
    look = Look(
        kind="text",
        name=text,
        box=layout.bounds,
        details=Typeface(font_name, False) if font else Typeface(None, bool(style.bold)),
        pictures=_pages_of(font) if isinstance(font, BitmapFont) else (),
        smooth=bool(style.smooth),
        layout=layout,
    )
    return Description(look, pieces, rgba(color, alpha))


def _pages_of(font: BitmapFont) -> tuple[Frame, ...]:
    """The same frames each time, since what is worked out from a picture is kept under its frame."""
    if font not in _pages:
        _pages[font] = tuple(Frame.whole(page, scale=font.scale) for page in font.pages)
    return _pages[font]
