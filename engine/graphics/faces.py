"""A font at one size: its measures, and where each glyph's picture is."""

from __future__ import annotations

import io
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from engine.assets.bitmap_font import BitmapFont
from engine.assets.image import Pixels
from engine.errors import AssetError, InvalidValueError
from engine.graphics.catalog import Catalog, Place

if TYPE_CHECKING:
    from engine.graphics.painter import Painter

DEFAULT_SIZE = 18
MAX_PIXEL_SIZE = 1024
MAX_DETAILED_SIZE = 256  # larger glyphs are stretched under a magnifying transform


class Face(Protocol):
    """Lengths are in the face's own pixels."""

    line_height: float

    def advance(self, previous: str, character: str) -> tuple[float, float]:
        """The kerning before `character`, and the pen's move after it."""

    def picture(self, catalog: Catalog, character: str) -> tuple[float, float, Place] | None:
        """Its offset from the pen and the line's top, and its place."""


def find_font(painter: Painter, name: str | None) -> BitmapFont | Path | None:
    """One of the game's fonts, or None for the bundled one."""
    if name is None or painter.runtime is None:
        return None
    font = painter.runtime.library.font(name)
    if font is None:
        painter.runtime.warn_once(
            f"The font {name!r} is not among the game's assets, so the bundled one stands in. "
            f"Add {name}.ttf or {name}.fnt to use it."
        )
    return font


def face_for(
    font: BitmapFont | Path | None, size: float | None, bold: bool, scale: float, detail: int = 1
) -> tuple[Face, float]:
    """A face, and how many points one of its pixels covers."""
    if size is not None and not (isinstance(size, (int, float, np.number)) and 0 <= size * scale <= MAX_PIXEL_SIZE):
        raise InvalidValueError(f"The text size is {size!r}. It takes points, from 0 to {MAX_PIXEL_SIZE / scale:g}.")
    if isinstance(font, BitmapFont):
        return _BitmapFace(font), 1 / font.scale if size is None else size / (abs(font.size) or font.line_height or 1)
    pixels = max(1, round((DEFAULT_SIZE if size is None else size) * scale))
    if pixels * detail <= MAX_DETAILED_SIZE:
        pixels, scale = pixels * detail, scale * detail
    if font is None:
        import font_roboto

        return _outline_face(Path(font_roboto.RobotoBold if bold else font_roboto.Roboto), None, pixels), 1 / scale
    status = font.stat()
    return _outline_face(font, (status.st_mtime_ns, status.st_size), pixels), 1 / scale


class _BitmapFace:
    def __init__(self, font: BitmapFont) -> None:
        self._font = font
        self.line_height: float = font.line_height

    def _code(self, character: str) -> int:
        return ord(character if ord(character) in self._font.glyphs or character == " " else "?")

    def advance(self, previous: str, character: str) -> tuple[float, float]:
        code = self._code(character)
        glyph = self._font.glyphs.get(code)
        kerning = self._font.kerning.get((ord(previous), code), 0) if previous else 0
        return kerning, glyph.xadvance if glyph else self.line_height // 3

    def picture(self, catalog: Catalog, character: str) -> tuple[float, float, Place] | None:
        glyph = self._font.glyphs.get(self._code(character))
        if not glyph or glyph.width <= 0 or glyph.height <= 0:
            return None
        texture = catalog.texture(self._font.pages[glyph.page])
        return glyph.xoffset, glyph.yoffset, (texture, glyph.x, glyph.y, glyph.width, glyph.height)


class _OutlineFace:
    def __init__(self, path: Path, pixels: int) -> None:
        from PIL import ImageFont

        checked = partial(_checked, path)
        self._font = checked(ImageFont.truetype)(_font_file(path), pixels, layout_engine=ImageFont.Layout.BASIC)
        self.line_height: float = sum(self._font.getmetrics())
        self._length = lru_cache(maxsize=4096)(checked(self._font.getlength))
        self._box = lru_cache(maxsize=1024)(checked(self._font.getbbox))
        self._paint = lru_cache(maxsize=256 if pixels <= 128 else 0)(checked(self._coverage))

    def advance(self, previous: str, character: str) -> tuple[float, float]:
        length = self._length(character)
        return self._length(previous + character) - self._length(previous) - length if previous else 0, length

    def picture(self, catalog: Catalog, character: str) -> tuple[float, float, Place] | None:
        left, top, right, bottom = map(int, self._box(character))
        if right <= left or bottom <= top or character.isspace():
            return None
        # A clear border keeps the edges smooth when the text is scaled or turned.
        place = catalog.place((self, character), right - left + 2, bottom - top + 2, partial(self._paint, character))
        return left - 1, top - 1, place

    def _coverage(self, character: str) -> Pixels:
        from PIL import Image, ImageDraw

        left, top, right, bottom = map(int, self._box(character))
        image = Image.new("L", (right - left + 2, bottom - top + 2))
        ImageDraw.Draw(image).text((1 - left, 1 - top), character, 255, self._font)
        return np.asarray(image)


def _checked(path: Path, read: Callable[..., Any]) -> Callable[..., Any]:
    """FreeType finds a damaged glyph only when it is first used."""

    def call(*arguments: Any, **options: Any) -> Any:
        try:
            return read(*arguments, **options)
        except (OSError, ValueError) as error:
            raise AssetError(f"{path.name} is not a font that can be read ({error}). Save it again as TTF.") from None

    return call


def _font_file(path: Path) -> io.BytesIO:
    # Given a name that it cannot open, Pillow would look among the host's fonts.
    return io.BytesIO(path.read_bytes())


@lru_cache(maxsize=32)
def _outline_face(path: Path, version: object, pixels: int) -> _OutlineFace:
    return _OutlineFace(path, pixels)
