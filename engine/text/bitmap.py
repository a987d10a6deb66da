"""Sets text in a bitmap font."""

from __future__ import annotations

from collections.abc import Iterator

from engine.assets import bitmap_font
from engine.geometry.vectors import Rect
from engine.text.glyphs import Glyph, PageRegion
from engine.text.unicode import INVISIBLE, is_control, is_space

# For a font that lacks them: spaces as a share of the font's size, and characters that another can replace.
_EM_SPACES = {
    "\u2002": 1 / 2,
    "\u2003": 1,
    "\u2004": 1 / 3,
    "\u2005": 1 / 4,
    "\u2006": 1 / 6,
    "\u2009": 1 / 5,
    "\u200a": 1 / 16,
    "\u202f": 1 / 5,
    "\u205f": 4 / 18,
    "\u3000": 1,
}
_AS_WIDE_AS = {"\u2007": "0", "\u2008": "."}
_HYPHENS = "\u2010\u2011"


class BitmapCharacters:
    """A bitmap font as one of a list of fonts."""

    is_colored = False
    is_emoji = False
    problem = ""
    weight = None

    def __init__(self, font: bitmap_font.BitmapFont) -> None:
        self.source = font
        self.natural_size: float = (abs(font.size) or font.line_height or 1) / font.scale

    def has(self, character: str) -> bool:
        """Whether it can draw the character."""
        glyphs = self.source.glyphs
        return ord(character) in glyphs or is_space(character) or (character in _HYPHENS and ord("-") in glyphs)

    def face(self, size: float, scale: float, detail: int, smooth: bool) -> BitmapFace:
        """The font at a size."""
        return BitmapFace(self.source, None if size == self.natural_size else size)


class BitmapFace:
    """A bitmap font, measured in its texels. Characters are drawn one by one, with no shaping."""

    def __init__(self, font: bitmap_font.BitmapFont, size: float | None) -> None:
        self._font = font
        self._em = abs(font.size) or font.line_height or 1
        self.unit = 1 / font.scale if size is None else size / self._em
        self.line_height: float = font.line_height

    def origin(self, left: float, top: float) -> tuple[float, float]:
        return round(left) * self.unit, (round(top) + self._font.base) * self.unit

    def width(self, run: str, right_to_left: bool) -> float:
        return sum(kerning + advance for kerning, _, advance in self._steps(run))

    def advances(self, run: str, right_to_left: bool) -> list[float]:
        return [kerning + advance for kerning, _, advance in self._steps(run)]

    def glyphs(self, run: str, right_to_left: bool, left: float, baseline: float, first: int) -> list[Glyph]:
        unit = self.unit
        if not unit:
            return []
        pen = round(left / unit, 6)
        top = round(baseline / unit, 6) - self._font.base
        steps = list(enumerate(self._steps(run), first))
        glyphs = []
        for offset, (kerning, glyph, advance) in reversed(steps) if right_to_left else steps:
            pen += kerning
            if glyph and glyph.width > 0 and glyph.height > 0:
                x = (pen + glyph.xoffset) * unit
                y = (top + glyph.yoffset) * unit
                region = PageRegion(self._font.pages[glyph.page], glyph.x, glyph.y, glyph.width, glyph.height)
                glyphs.append(Glyph(Rect(x, y, glyph.width * unit, glyph.height * unit), region, 0, offset))
            pen += advance
        return glyphs

    def _steps(self, run: str) -> Iterator[tuple[int, bitmap_font.FontCharacter | None, int]]:
        """For each character: the kerning before it, its glyph, and the pen's move after it."""
        glyphs = self._font.glyphs
        kerning = self._font.kerning
        previous = -1
        for character in run:
            code = ord(character)
            if code > 126 and (INVISIBLE.match(character) or (is_control(character) and code not in glyphs)):
                yield 0, None, 0
                continue
            if code not in glyphs:
                if is_space(character):
                    yield kerning.get((previous, 32), 0), None, self._space(character)
                    previous = 32
                    continue
                code = ord("-" if character in _HYPHENS and ord("-") in glyphs else "?")
            glyph = glyphs.get(code)
            yield kerning.get((previous, code), 0), glyph, glyph.xadvance if glyph else self._font.line_height // 3
            previous = ord(character)

    def _space(self, character: str) -> int:
        """The width of a space that the font lacks."""
        if character in _EM_SPACES:
            return max(1, round(self._em * _EM_SPACES[character]))
        glyphs = self._font.glyphs
        glyph = glyphs.get(ord(_AS_WIDE_AS.get(character, " "))) or glyphs.get(32)
        return glyph.xadvance if glyph else self._font.line_height // 3
