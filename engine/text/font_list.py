"""The fonts that a text may use, and which of them draws each character."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from engine.assets.bitmap_font import BitmapFont
from engine.errors import UsageError
from engine.frame.cache import FrameCache
from engine.text.bitmap import BitmapCharacters
from engine.text.glyphs import LineFace
from engine.text.unicode import INVISIBLE, graphemes, is_control

REGULAR = Path(__file__).with_name("fonts") / "Roboto-Regular.ttf"
BOLD = REGULAR.with_name("Roboto-Bold.ttf")

_EMOJI_STYLE = "\ufe0f"
_TEXT_STYLE = "\ufe0e"
_MAX_CHOICES = 1 << 16

FontFile = BitmapFont | Path  # as the asset library returns it
FontNames = str | Sequence[str] | None
"""The name of one of the game's fonts, or a list of them to try in order. None is the game's default."""


class Font(Protocol):
    """A TrueType or a bitmap font, at no size."""

    @property
    def source(self) -> FontFile: ...

    @property
    def weight(self) -> float | None:
        """That of a variable font, if it is not the file's default."""

    natural_size: float  # at which it is drawn if no size is given
    is_colored: bool
    is_emoji: bool  # its digits and spaces are only there to be parts of emoji
    problem: str  # why some of its characters cannot be drawn

    def has(self, character: str) -> bool:
        """Whether it can draw the character."""

    def face(self, size: float, scale: float, detail: int, smooth: bool) -> LineFace:
        """The font at a size, on a screen of `scale` pixels to a unit, magnified by `detail`."""


def font_names(font: FontNames) -> str | tuple[str, ...] | None:
    """A `font=` argument, checked, as a value that can be part of a key."""
    if font is None or isinstance(font, str):
        return font
    names: Any = [font] if isinstance(font, os.PathLike) else font
    if not (isinstance(names, (list, tuple)) and all(isinstance(name, (str, os.PathLike)) for name in names)):
        raise UsageError(f'font= takes a name or a list of names, such as ["title", "emoji"], not {font!r:.80}.')
    return tuple([name if isinstance(name, str) else Path(name).as_posix() for name in names])


class FontList:
    """Fonts of one weight, in the order in which they are tried. The bundled one comes last."""

    def __init__(self, files: Sequence[FontFile] = (), bold: bool = False) -> None:
        self._bold = bold
        self.own = [_load(file, bold) for file in files]
        self.main = next(font for font in self if not font.is_emoji)
        """The one that decides the height of a line, and draws what no font has."""
        self.sizes = FrameCache(512)
        """Of the texts that were measured."""
        self._in_main: set[str] = set()
        self._choices: dict[str, Font | None] = {}

    def __iter__(self) -> Iterator[Font]:
        yield from self.own
        yield _bundled(self._bold)

    def is_all_in_main(self, text: str) -> bool:
        """A quick test, which is true only if the main font draws every character."""
        return self._in_main.issuperset(text)

    def choose(self, text: str) -> list[tuple[str, Font | None]] | None:
        """Each grapheme cluster with its font, or None if no font has it. None if the main font draws them all."""
        if self.is_all_in_main(text):
            return None
        chosen = []
        for cluster in graphemes(text):
            if cluster not in self._choices:
                if len(self._choices) >= _MAX_CHOICES:
                    self._choices.clear()
                self._choices[cluster] = self._font_for(cluster)
                if len(cluster) == 1 and self._choices[cluster] is self.main and not INVISIBLE.match(cluster):
                    self._in_main.add(cluster)
            chosen.append((cluster, self._choices[cluster]))
        return None if all(font is self.main for _, font in chosen) else chosen

    def lacking(self, cluster: str) -> str:
        """The characters of a cluster that no font has; all that show, if each is in a different font."""
        shown = _shown(cluster)
        return "".join(each for each in shown if not any(font.has(each) for font in self)) or shown

    def nearest(self, cluster: str) -> Font:
        """For a cluster that no font has whole: one that has its first character, or else the main font."""
        return self._font_for(cluster[0]) or self.main

    def _font_for(self, cluster: str) -> Font | None:
        shown = _shown(cluster)
        if not shown:
            return next((font for font in self.own if is_control(cluster[0]) and font.has(cluster[0])), self.main)
        able = (font for font in self if all(map(font.has, shown)) and not (font.is_emoji and _is_plain(cluster)))
        if _EMOJI_STYLE in cluster:
            return min(able, key=lambda font: not (font.is_colored or font.is_emoji), default=None)
        if _TEXT_STYLE in cluster:
            return min(able, key=lambda font: font.is_colored, default=None)
        return next(able, None)


def _shown(cluster: str) -> str:
    return "".join(character for character in INVISIBLE.sub("", cluster) if not is_control(character))


def _is_plain(cluster: str) -> bool:
    """Whether it is a digit, a space or a sign such as "©" on its own."""
    return len(cluster) == 1 and (cluster <= "\xff" or cluster.isspace() or cluster == "\u2122")


def _load(file: FontFile, bold: bool) -> Font:
    if isinstance(file, BitmapFont):
        return BitmapCharacters(file)
    from engine.text.truetype import load_font  # HarfBuzz is loaded only when it is needed

    return load_font(file, bold)


@cache
def _bundled(bold: bool) -> Font:
    return _load(BOLD if bold else REGULAR, bold)
