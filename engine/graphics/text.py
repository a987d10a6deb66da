"""Lays text out in lines, and turns it into glyph quads."""

from __future__ import annotations

import re
import unicodedata
from typing import TYPE_CHECKING, NamedTuple

from engine.assets.bitmap_font import BitmapFont
from engine.errors import choose
from engine.geometry import Anchor, Vec, anchor_fractions
from engine.graphics import shapes
from engine.graphics.color import RGBA
from engine.graphics.faces import Face, face_for, find_font
from engine.graphics.quads import Stamp, digest

if TYPE_CHECKING:
    from engine.graphics.painter import Painter

_ALIGN = {"left": 0.0, "center": 0.5, "right": 1.0}
_VALIGN = {"top": 0.0, "middle": 0.5, "bottom": 1.0}


class Style(NamedTuple):
    size: float | None = None
    font: str | None = None
    bold: bool = False
    align: str | None = None
    valign: str | None = None
    anchor: Anchor | None = None
    box: tuple[float, float] | None = None  # the width to wrap at, and the height to align in


def hold_pages(painter: Painter, font_name: str) -> None:
    if isinstance(font := find_font(painter, font_name), BitmapFont):
        for page in font.pages:
            painter.hold(page)


def measure(painter: Painter, text: str, style: Style, width: float | None) -> Vec:
    face, unit = face_for(find_font(painter, style.font), style.size, style.bold, painter.scale)
    lines = _lines(face, text, None if width is None or not unit else width / unit)
    return Vec(max(_width(face, line) for line in lines) * unit, len(lines) * face.line_height * unit)


def stamp(painter: Painter, text: str, style: Style, color: RGBA, detail: int) -> Stamp:
    font = find_font(painter, style.font)
    face, unit = face_for(font, style.size, style.bold, painter.scale, detail)
    pages = font.pages if isinstance(font, BitmapFont) else ()
    refused = {painter.catalog.texture(page) for page in pages if not painter.hold(page)}  # the phone draws them white
    if not unit:
        return [b""]
    lines = _lines(face, text, style.box[0] / unit if style.box else None)
    widths, height = [_width(face, line) for line in lines], len(lines) * face.line_height
    anchor = None if style.anchor is None else anchor_fractions(style.anchor)
    align = _ALIGN[choose("align", style.align, _ALIGN)] if style.align else anchor[0] if anchor else 0.0
    if style.box:
        down = anchor[1] if anchor else 0.5 if style.align == "center" else 0.0
        down = _VALIGN[choose("valign", style.valign, _VALIGN)] if style.valign else down
        room, left, top = style.box[0] / unit, 0.0, (style.box[1] / unit - height) * down
    else:
        across, down = anchor or (align, _VALIGN[choose("valign", style.valign or "top", _VALIGN)])
        room, left, top = max(widths), -max(widths) * across, -height * down

    pieces: list[shapes.Piece] = []
    for row, (line, width) in enumerate(zip(lines, widths, strict=True)):
        pen, line_top, previous = left + (room - width) * align, round(top + row * face.line_height), ""
        pen = float(round(pen))
        for character in line:
            kerning, advance = face.advance(previous, character)
            if picture := face.picture(painter.catalog, character):
                dx, dy, place = picture
                box = (round(pen + kerning) + dx) * unit, (line_top + dy) * unit, place[3] * unit, place[4] * unit
                pieces.append((box, None if place[0] in refused else place))
            pen, previous = pen + kerning + advance, character
    tag = digest(text, style.size or 0, *(style.box or ()))
    return shapes.stamp(pieces, color, tag, painter.catalog.label("text", text))


def _width(face: Face, line: str) -> float:
    return sum(sum(face.advance(line[index - 1] if index else "", character)) for index, character in enumerate(line))


def _lines(face: Face, text: str, room: float | None) -> list[str]:
    paragraphs = re.split(r"\r\n|[\r\n]", unicodedata.normalize("NFC", text).expandtabs(4))
    paragraphs = [re.sub(r"[\x00-\x1f\ud800-\udfff]", "", paragraph) for paragraph in paragraphs]
    return paragraphs if room is None else [line for paragraph in paragraphs for line in _wrap(face, paragraph, room)]


def _wrap(face: Face, paragraph: str, room: float) -> list[str]:
    """Break at spaces, or within a word that is wider than the room."""
    lines, start, index, width = [], 0, 0, 0.0
    while index < len(paragraph):
        width += sum(face.advance(paragraph[index - 1] if index > start else "", paragraph[index]))
        if width > room + 1e-6 and index > start and paragraph[index] != " ":
            space = paragraph.rfind(" ", start, index)
            end = space + 1 if paragraph[start : max(space, start)].strip() else index
            lines.append(paragraph[start:end].rstrip(" "))
            start, index, width = end, end, 0.0
        else:
            index += 1
    return [*lines, paragraph[start:].rstrip(" ")]
