"""Lays a text out in lines, and places its glyphs."""

from __future__ import annotations

import numbers
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate, groupby
from typing import NamedTuple, Protocol

from engine.assets.images.image import Frame
from engine.errors import AssetError, InvalidValueError, choose
from engine.geometry.vectors import Anchor, Rect, Vec, anchor_fractions
from engine.host import overshoot
from engine.text.font_list import Font, FontList
from engine.text.glyphs import Face, Glyph, LineFace
from engine.text.markup import MAX_SIZE, Span, parse_markup, pointing_at
from engine.text.paragraph import Paragraph, Run
from engine.text.picture import PictureFace
from engine.text.unicode import graphemes, normalized
from engine.text.wrapping import LineRange, wrap

MAX_LENGTH = 100_000  # characters

_ALIGN = {"left": 0.0, "center": 0.5, "right": 1.0}
_VALIGN = {"top": 0.0, "middle": 0.5, "bottom": 1.0}


class TextAssets(Protocol):
    """What a text is drawn with."""

    def fonts(self, bold: bool) -> FontList:
        """The fonts to try, in one weight."""

    def picture(self, name: str) -> Frame:
        """A picture that markup names."""


class TextStyle(NamedTuple):
    """The options of `canvas.text` that decide where glyphs lie."""

    size: float | None = None
    bold: bool = False
    align: str | None = None
    valign: str | None = None
    anchor: Anchor | None = None
    box: tuple[float, float] | None = None  # the width to wrap at, and the height to align in
    smooth: bool = True
    markup: bool = False


class Line(NamedTuple):
    """One line of a text. Its width and height are in the main face's measure."""

    text: str
    width: float
    height: float
    paragraph: Paragraph
    range: LineRange
    face: LineFace  # the tallest, which places the baseline


class TextLayout:
    """A text in its fonts. Lengths are in units, from the point that it is drawn at or the top left of its box.

    The screen has `scale` pixels to a unit, and a transform magnifies the text by `detail`.
    Making one works out the lines. The glyphs are placed each time that they are read.
    """

    def __init__(self, text: str, assets: TextAssets, style: TextStyle, scale: float = 1, detail: int = 1) -> None:
        require_length(text)
        size = style.size
        is_number = isinstance(size, (int, float, numbers.Real))
        if size is not None and not (is_number and 0 <= size <= MAX_SIZE):
            style = style._replace(size=overshoot.limited(size, 0, MAX_SIZE))
            if style.size is size:
                raise InvalidValueError(f"The text size is {size!r}. It takes points, from 0 to {MAX_SIZE}.")
        self.style = style
        self.alignment, self._across, self._down = _alignment(style)  # 0 is left, 0.5 centred, 1 right
        self.spans = parse_markup(text) if style.markup else [Span(text)]
        self._fonts = assets.fonts(bool(style.bold))
        self.font = self._fonts.main
        self.other_fonts: dict[Font, None] = {}
        """Those that are used besides the main one, in order."""
        self.pictures: list[Frame] = []
        self.missing: dict[str, None] = {}
        """The characters that no font has, in order."""
        self._screen = scale, detail, bool(style.smooth)
        self._size = self.font.natural_size if style.size is None else float(style.size)
        self._face = self.font.face(self._size, *self._screen)
        self._span_starts: list[int] = []
        self.lines = self._wrapped(self._read(text, assets))
        # In the main face's measure.
        self._width = max([line.width for line in self.lines])
        self._height = sum([line.height for line in self.lines])

    @property
    def text(self) -> str:
        """The text without its tags and pictures."""
        return "".join([span.text for span in self.spans if span.picture is None])

    @property
    def size(self) -> Vec:
        """The width of the widest line, and the height of all the lines."""
        return Vec(self._width * self._face.unit, self._height * self._face.unit)

    @property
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
        unit = self._face.unit
        box = self.style.box
        if not unit:
            return []
        room = self._width
        height = self._height
        if box:
            room = box[0] / unit
            left = 0.0
            top = (box[1] / unit - height) * self._down
        else:
            left = -room * self._across
            top = -height * self._down
        glyphs = []
        above = 0.0
        for line in self.lines:
            ratio = unit / line.face.unit if line.face.unit else 0
            x, baseline = line.face.origin((left + (room - line.width) * self.alignment) * ratio, (top + above) * ratio)
            runs = line.paragraph.visual_runs(line.range)
            for run in runs:
                glyphs += run.face.glyphs(run.text, run.level % 2 == 1, x, baseline, line.paragraph.offset + run.start)
                if run is not runs[-1]:
                    x += line.paragraph.run_width(run) * unit
            above += line.height
        return glyphs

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

    @property
    def right_to_left(self) -> bool:
        """The direction of the first paragraph."""
        return self.lines[0].paragraph.level == 1

    def span_at(self, offset: int) -> Span:
        """The span that a glyph's offset lies in."""
        return self.spans[bisect_right(self._span_starts, offset) - 1]

    def prefix(self, count: int) -> tuple[str, int]:
        """The first `count` grapheme clusters and pictures: their text, and the offset at which the rest starts."""
        parts = []
        offset = 0
        for span, clusters in zip(self.spans, self._clusters, strict=True):
            part = "".join(clusters[:count])
            offset += len(normalized(part))
            parts.append("" if span.picture else part)
            count -= len(clusters)
            if count <= 0:
                break
        return "".join(parts), offset

    def carets(self) -> list[tuple[float, bool]]:
        """For each offset in the first line: a caret's x from the line's left, and whether text runs leftwards there.

        A caret follows the character before it, so it stays beside what was last typed.
        """
        line = self.lines[0]
        carets = [(0.0, False)] * (len(line.text) + 1)
        left = 0.0
        for run in line.paragraph.visual_runs(line.range):
            width = run.face.width(run.text, run.right_to_left) * run.face.unit
            advances = [advance * run.face.unit for advance in run.face.advances(run.text, run.right_to_left)]
            distances = [*accumulate(advances, initial=0.0)][:-1] + [width]
            for offset, distance in enumerate(distances, run.start):
                if offset > run.start or offset == 0:
                    carets[offset] = left + (width - distance if run.right_to_left else distance), run.right_to_left
            left += width
        return carets

    @cached_property
    def _clusters(self) -> list[list[str]]:
        return [graphemes(span.text) for span in self.spans]

    def _wrapped(self, paragraphs: list[Paragraph]) -> list[Line]:
        face = self._face
        box = self.style.box
        lines = []
        for paragraph in paragraphs:
            if box and face.unit:
                parts = wrap(paragraph.text, paragraph.width, box[0] / face.unit)
            else:
                parts = [LineRange(0, len(paragraph.text))]
            for part in parts:
                text = paragraph.text[part.start : part.end] + "-" * part.hyphen
                tallest = face
                height = face.line_height
                if self.style.markup and face.unit:
                    faces = [run.line_face for run in paragraph.visual_runs(part)]
                    tallest = max(faces, key=lambda each: each.line_height * each.unit)
                    height = tallest.line_height * (tallest.unit / face.unit)
                lines.append(Line(text, paragraph.width(part), height, paragraph, part, tallest))
        return lines

    def _read(self, source: str, assets: TextAssets) -> list[Paragraph]:
        """Give each character its face."""
        unit = self._face.unit
        if not self.style.markup and source.isprintable() and self._fonts.is_all_in_main(text := normalized(source)):
            self._span_starts.append(0)
            return [Paragraph([Run(0, text, self._face, self._face)], 0, unit)]  # a hot path
        paragraphs = []
        runs: list[Run] = []
        start = 0  # of the paragraph
        offset = 0
        for span in self.spans:
            self._span_starts.append(offset)
            fonts = assets.fonts(bool(span.bold or self.style.bold))
            size = self._size if span.size is None else span.size
            line_face = self._face_of(fonts.main, size)
            for row, text in enumerate(normalized(span.text).split("\n")):
                if row:
                    paragraphs.append(Paragraph(runs or [Run(0, "", line_face, line_face)], start, unit))
                    runs = []
                    offset += 1
                    start = offset
                if span.picture:
                    parts = [(text, self._picture_face(source, span, assets, size))]
                else:
                    parts = self._parts(text, fonts, size) if text else []
                for part, face in parts:
                    # Letters that differ only in colour are shaped together, so that they are kerned and joined.
                    if runs and runs[-1].face is face and runs[-1].line_face is line_face:
                        runs[-1] = runs[-1]._replace(text=runs[-1].text + part)
                    else:
                        runs.append(Run(offset - start, part, face, line_face))
                    offset += len(part)
        paragraphs.append(Paragraph(runs or [Run(0, "", line_face, line_face)], start, unit))
        return paragraphs

    def _parts(self, text: str, fonts: FontList, size: float) -> list[tuple[str, Face]]:
        chosen = fonts.choose(text)
        if chosen is None:
            return [(text, self._face_of(fonts.main, size))]
        for cluster, font in chosen:
            if font is None:
                self.missing.update(dict.fromkeys(fonts.lacking(cluster)))
        parts: list[tuple[str, Face]] = []
        for used, group in groupby(chosen, lambda choice: choice[1] or fonts.nearest(choice[0])):
            parts.append(("".join(cluster for cluster, _ in group), self._face_of(used, size)))
        return parts

    def _face_of(self, font: Font, size: float) -> LineFace:
        if font is not self.font:
            self.other_fonts[font] = None
        elif size == self._size:
            return self._face
        return font.face(size, *self._screen)

    def _picture_face(self, source: str, span: Span, assets: TextAssets, size: float) -> Face:
        assert span.picture is not None
        try:
            frame = assets.picture(span.picture)
        except AssetError as error:
            raise AssetError(pointing_at(source, span.at, str(error))) from None
        self.pictures.append(frame)
        return PictureFace(frame, size)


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


def require_length(text: str) -> None:
    """Refuse a text that would take seconds to lay out."""
    if len(text) > MAX_LENGTH:
        raise InvalidValueError(
            f"A text has at most {MAX_LENGTH:,} characters, and {text[:20]!r}… has {len(text):,}. "
            "Split it, and draw the part that is in view."
        )
