"""Finds a game's fonts by name, once in a launch, and says what is missing."""

from __future__ import annotations

import unicodedata
import warnings
from collections.abc import Iterable
from functools import cache
from numbers import Real

from engine.assets.images.image import Frame
from engine.assets.library import AssetLibrary
from engine.assets.unsupported import unsupported_kind
from engine.errors import InvalidValueError, PocketsimWarning, UsageError, plural
from engine.geometry.vectors import Vec
from engine.host import context
from engine.text.font_list import FontList, FontNames, font_names
from engine.text.layout import TextLayout, TextStyle

MAX_NAMED = 12  # characters in one message

_OTHER_SUFFIXES = (".woff2", ".woff", ".ttc", ".otc", ".eot", ".pfb", ".bdf", ".pcf", ".fon", ".dfont")


class GameFonts:
    """The fonts that one `font=` argument names, and the pictures beside them. With no library, the bundled font."""

    def __init__(self, library: AssetLibrary | None, names: tuple[str, ...]) -> None:
        self._library = library
        self._lists: dict[bool, FontList] = {}
        self.names = [name for name in names if library and _exists(library, name)]

    def fonts(self, bold: bool) -> FontList:
        """The fonts to try, in one weight."""
        if bold not in self._lists:
            files = []
            for name in self.names:
                assert self._library is not None
                files.append((bold and self._library.bold_font(name)) or self._library.font(name))
            self._lists[bold] = FontList([file for file in files if file], bold) if files else _bundled(bold)
            for font in self._lists[bold].own:
                if font.problem:
                    _warn(f"{font.problem} Until then, only its plain outlines are drawn.")
        return self._lists[bold]

    def picture(self, name: str) -> Frame:
        """A picture that markup names."""
        if self._library is None:
            raise UsageError("A picture in markup needs a running game.")
        return self._library.frame(name)

    def measure(self, text: str, size: float | None, bold: bool, width: float | None, markup: bool) -> Vec:
        """The width and height of `text`, wrapped at `width` if that is given. They are the same on every screen."""
        if width is not None and not isinstance(width, (int, float, Real)):
            raise InvalidValueError(f"The width to wrap at is {width!r}. It takes a number, or None for no wrapping.")
        style = TextStyle(size, bold, box=None if width is None else (width, 0), markup=markup)
        if not isinstance(size, (int, float, type(None))) or (markup and "[img" in text):
            return TextLayout(text, self, style).size
        sizes = self.fonts(bool(bold)).sizes
        measured: Vec | None = sizes[text, style]
        if measured is None:
            measured = TextLayout(text, self, style).size
            sizes.keep((text, style), measured, weight=1 + len(text) // 256)
        return measured

    def warn_of_missing(self, layout: TextLayout) -> None:
        """Name the characters that no font has, each once in a launch."""
        if self._library is not None:
            new = [character for character in layout.missing if character not in self._library.missing_characters]
            self._library.missing_characters.update(new)
            if new:
                _warn(f"The text {layout.text[:40]!r} {describe_missing(new)}")


def find_fonts(library: AssetLibrary | None, font: FontNames) -> GameFonts:
    """The fonts for a `font=` argument."""
    if library is None:
        return GameFonts(None, ())
    key = library.default_font if font is None else font_names(font)
    fonts: GameFonts | None = library.font_lists.get(key)
    if fonts is None:
        fonts = GameFonts(library, (key,) if isinstance(key, str) else key or ())
        library.font_lists[key] = fonts
    return fonts


def calling_fonts(font: FontNames) -> GameFonts:
    """The fonts for a `font=` argument, where there is no canvas."""
    launch = context.running.get() or (context.runtime_or_none() if font is None else context.own_runtime())
    if launch:
        return find_fonts(launch.library, font)
    names = font_names(font)
    first = names if isinstance(names, str) else next(iter(names or ()), None)
    library = context.asset(lambda library: library if first is None or library.font(first) else None)
    return find_fonts(library or AssetLibrary(context.calling_folder()), font)


def measure_text(
    value: object,
    *,
    size: float | None = None,
    font: FontNames = None,
    bold: bool = False,
    width: float | None = None,
    markup: bool = False,
) -> Vec:
    """The width and height that `canvas.text` would give a text, wrapped at `width` if that is given."""
    return calling_fonts(font).measure(str(value), size, bold, width, markup)


def describe_missing(characters: Iterable[str]) -> str:
    """The end of a sentence about a text that has these characters."""
    names = []
    for character in characters:
        code = f"U+{ord(character):04X}"
        is_shown = unicodedata.category(character)[0] not in "CM"
        names.append(f"{character} ({code})" if is_shown else code)
    if len(names) > MAX_NAMED:
        names[MAX_NAMED:] = [f"and {plural(len(names) - MAX_NAMED, 'other')}"]
    return (
        f"has {', '.join(names)}, which none of its fonts can draw. Add a font that can to the game's assets, "
        'and name it, as in font=["title", "japanese"] or Game(font=…).'
    )


def _exists(library: AssetLibrary, name: str) -> bool:
    if library.font(name) is not None:
        return True
    if other := library.folders.find(name, _OTHER_SUFFIXES):
        kind = unsupported_kind(other) or "a kind of font"
        _warn(f"The font {name!r} is left out: {other.name} is {kind} that cannot be read. Convert it to TTF or OTF.")
    else:
        _warn(
            f"The font {name!r} is not among the game's assets, so the bundled one is used. "
            f"Add {name}.ttf or {name}.fnt to use it."
        )
    return False


def _warn(message: str) -> None:
    if launch := context.runtime_or_none():
        launch.warn_once(message)
    else:
        warnings.warn(message, PocketsimWarning, stacklevel=context.game_stack_level())


@cache
def _bundled(bold: bool) -> FontList:
    return FontList((), bold)
