"""Turns a laid-out text into glyph quads."""

from __future__ import annotations

from engine.assets.bitmap_font import BitmapFont
from engine.frame.color import RGBA
from engine.frame.display_list import SMOOTH
from engine.frame.looks import Look
from engine.frame.quads import Piece, QuadRun, pack_run
from engine.graphics.painter import Painter
from engine.text.glyphs import PageRegion
from engine.text.layout import Font, TextLayout, TextStyle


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


def pack_text(painter: Painter, text: str, font_name: str | None, style: TextStyle, color: RGBA) -> QuadRun:
    """The glyphs of a text. The drawing layer is charged for a bitmap font's pages."""
    font = find_font(painter, font_name)
    resources = painter.resources
    layout = TextLayout(text, font, style, painter.scale, painter.detail)
    refused = [page for page in font.pages if not painter.hold(page)] if isinstance(font, BitmapFont) else []
    pieces: list[Piece] = []
    for box, source, _ in layout.glyphs:
        if not isinstance(source, PageRegion):
            pieces.append((box, resources.place(source, source.width, source.height, source.paint)))
        elif source.image in refused:  # the phone draws it white
            pieces.append((box, None))
        else:
            pieces.append((box, (resources.texture(source.image), source.x, source.y, source.width, source.height)))
    request = text, style.size or 0, *(style.box or ())
    face = font_name if font else "bold" if style.bold else None
    look = Look("text", text, layout.bounds, (face, bool(style.smooth), *_line_breaks(layout)), request, layout)
    return pack_run(pieces, color, painter.looks.index(look), SMOOTH if style.smooth else 0)


def _line_breaks(layout: TextLayout) -> list[str | float]:
    """What sets apart two layouts of one text that have the same bounds."""
    lines = layout.lines
    alignment = [layout.alignment] if len({line.width for line in lines}) > 1 else []
    return [*(line.text for line in lines[1:]), *alignment]
