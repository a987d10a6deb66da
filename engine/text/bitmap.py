"""Sets text in a bitmap font."""

from __future__ import annotations

from engine.assets import bitmap_font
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

_new_tuple = tuple.__new__  # several times as quick as a named tuple's own constructor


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
        return sum(self.advances(run, right_to_left))

    def advances(self, run: str, right_to_left: bool) -> list[float]:
        return [kerning + advance for kerning, _, advance in self._steps(run)]

    def glyphs(self, run: str, right_to_left: bool, left: float, baseline: float, first: int) -> list[Glyph]:
        unit = self.unit
        if not unit:
            return []
        pen = round(left / unit, 6)
        top = round(baseline / unit, 6) - self._font.base
        pages = self._font.pages
        steps = list(enumerate(self._steps(run), first))
        glyphs = []
        for offset, (kerning, glyph, advance) in reversed(steps) if right_to_left else steps:
            pen += kerning
            if glyph:
                x, y, width, height, across, down, _, page = glyph
                if width > 0 and height > 0:
                    box = (pen + across) * unit, (top + down) * unit, width * unit, height * unit
                    region = _new_tuple(PageRegion, (pages[page], x, y, width, height))
                    glyphs.append(_new_tuple(Glyph, (box, region, 0, offset)))
            pen += advance
        return glyphs

    def _steps(self, run: str) -> list[tuple[int, bitmap_font.FontCharacter | None, int]]:
        """For each character: the kerning before it, its glyph, and the pen's move after it."""
        glyphs = self._font.glyphs
        kerning = self._font.kerning
        previous = -1
        steps: list[tuple[int, bitmap_font.FontCharacter | None, int]] = []
        for character in run:
            code = ord(character)
            glyph = glyphs.get(code)
            if code > 126 and (INVISIBLE.match(character) or (is_control(character) and not glyph)):
                steps.append((0, None, 0))
            elif glyph:
                steps.append((kerning.get((previous, code), 0) if kerning else 0, glyph, glyph.xadvance))
                previous = code
            elif is_space(character):
                steps.append((kerning.get((previous, 32), 0), None, self._space(character)))
                previous = 32
            else:
                substitute = ord("-" if character in _HYPHENS and ord("-") in glyphs else "?")
                glyph = glyphs.get(substitute)
                advance = glyph.xadvance if glyph else self._font.line_height // 3
                steps.append((kerning.get((previous, substitute), 0), glyph, advance))
                previous = code
        return steps

    def _space(self, character: str) -> int:
        """The width of a space that the font lacks."""
        if character in _EM_SPACES:
            return max(1, round(self._em * _EM_SPACES[character]))
        glyphs = self._font.glyphs
        glyph = glyphs.get(ord(_AS_WIDE_AS.get(character, " "))) or glyphs.get(32)
        return glyph.xadvance if glyph else self._font.line_height // 3
