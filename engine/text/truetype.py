"""Shapes and rasterises TrueType and OpenType fonts. It is the only module that uses HarfBuzz."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import uharfbuzz as hb

from engine.assets.images.image import Pixels
from engine.errors import AssetError
from engine.frame.cache import FrameCache
from engine.geometry.vectors import Rect
from engine.text.glyphs import Glyph
from engine.text.unicode import FORMAT, is_control, runs

MAX_PIXEL_SIZE = 1024  # larger glyphs are stretched
MAX_DETAILED_SIZE = 256  # larger glyphs are stretched under a magnifying transform
MAX_SUBPIXEL_SIZE = 72  # larger glyphs start on whole pixels, where half a pixel of error does not show
SUBPIXELS = 4
MAX_GLYPH_EMS = 16  # a glyph that reaches further from its origin is damaged
MAX_SHAPED = 1 << 18  # characters that a font keeps shaped
CHARACTERS_TO_A_WEIGHT = 16

_faces = FrameCache(64, max_load=4096)

Bounds = tuple[int, int, int, int]  # left, bottom, right and top in font units, y upwards


class ShapedLine(NamedTuple):
    """A line in font units."""

    glyphs: list[tuple[int, int, int]]  # the glyph's id, x and y
    width: int


class TrueTypeFont:
    """A font file, at no size."""

    def __init__(self, path: Path) -> None:
        self._path = path
        face = hb.Face(path.read_bytes())
        if not (face.glyph_count and any(len(face.reference_table(tag)) for tag in ("glyf", "CFF ", "CFF2"))):
            raise self._damaged("it has no glyph outlines")
        self._font = hb.Font(face)
        extents = self._font.get_font_extents("ltr")
        self.em: int = face.upem
        self.ascent = extents.ascender / self.em
        self.descent = -extents.descender / self.em
        self._lines = FrameCache(512, max_load=MAX_SHAPED // CHARACTERS_TO_A_WEIGHT)
        self.bounds = cache(self._bounds)  # a font has at most 65,536 glyphs

    def shape(self, line: str, right_to_left: bool) -> ShapedLine:
        """The glyphs of a line, and its width."""
        shaped: ShapedLine | None = self._lines[line, right_to_left]
        if shaped is None:
            shaped = self._shape(line, right_to_left)
            self._lines.keep((line, right_to_left), shaped, weight=1 + len(line) // CHARACTERS_TO_A_WEIGHT)
        return shaped

    def rasterise(self, image: TrueTypeGlyph) -> Pixels:
        """The coverage of a glyph, top row first."""
        raster = hb.RasterDraw()
        scale = image.pixels / self.em
        raster.transform = (scale, 0, 0, scale, image.shift, 0)
        raster.extents = hb.RasterExtents(image.left, image.top - image.height, image.width, image.height, 0)
        if not raster.draw_glyph_or_fail(self._font, image.id):
            raise self._damaged(f"glyph {image.id} is damaged")
        drawn = raster.render()
        return np.frombuffer(drawn.buffer, np.uint8).reshape(image.height, -1)[::-1, : image.width]

    def _shape(self, line: str, right_to_left: bool) -> ShapedLine:
        glyphs = []
        pen = 0
        for run in runs(line, right_to_left):
            text = FORMAT.sub("", run.text)
            if not text.isprintable():
                text = "".join(self._substitute(character) for character in text)
            if not text:
                continue
            buffer = hb.Buffer()
            buffer.add_str(text)
            buffer.direction = "rtl" if run.right_to_left else "ltr"
            buffer.language = "und"  # or HarfBuzz would take the host's
            buffer.flags = hb.BufferFlags.REMOVE_DEFAULT_IGNORABLES
            buffer.guess_segment_properties()
            hb.shape(self._font, buffer)
            for info, position in zip(buffer.glyph_infos, buffer.glyph_positions or (), strict=True):
                glyphs.append((info.codepoint, pen + position.x_offset, position.y_offset))
                pen += position.x_advance
        return ShapedLine(glyphs, pen)

    def _substitute(self, character: str) -> str:
        """What to shape for a character that the font may lack. HarfBuzz makes the other spaces itself."""
        if self._font.get_nominal_glyph(ord(character)):
            return character
        if is_control(character):
            return ""
        return " " if character == "\u1680" else character

    def _bounds(self, glyph: int) -> Bounds | None:
        extents = self._font.get_glyph_extents(glyph)
        if not (extents and extents.width and extents.height):
            return None
        left = extents.x_bearing
        top = extents.y_bearing
        bounds = left, top + extents.height, left + extents.width, top
        if extents.width < 0 or extents.height > 0 or max(map(abs, bounds)) > MAX_GLYPH_EMS * self.em:
            raise self._damaged(f"glyph {glyph} is damaged")
        return bounds

    def _damaged(self, reason: str) -> AssetError:
        return AssetError(f"{self._path.name} is not a font that can be read ({reason}). Save it again as TTF.")


class TrueTypeGlyph(NamedTuple):
    """One glyph at one size. `left` and `top` place its image from the pen, in pixels, y upwards."""

    font: TrueTypeFont
    id: int
    pixels: float  # to an em
    shift: float  # the fraction of a pixel by which the pen is to the right of a whole one
    smooth: bool
    left: int
    top: int
    width: int
    height: int

    def paint(self) -> Pixels:
        """Its coverage: `height` rows of `width` bytes."""
        coverage = self.font.rasterise(self)
        return coverage if self.smooth else np.where(coverage < 128, 0, 255).astype(np.uint8)


class TrueTypeFace:
    """A font at one size, measured in game units. Only its glyph images depend on the screen."""

    unit = 1.0

    def __init__(self, font: TrueTypeFont, size: float, scale: float, detail: int, smooth: bool) -> None:
        self._font = font
        self._size = size
        self._smooth = smooth
        if size * scale * detail <= MAX_DETAILED_SIZE:
            scale *= detail
        self._density = min(scale, MAX_PIXEL_SIZE / size) if size else scale  # image pixels to a unit
        # Rounded, so that text that grows smoothly shares its images between frames.
        self._pixels = max(round(size * self._density * 4), 1) / 4
        self._subpixels = SUBPIXELS if smooth and self._pixels <= MAX_SUBPIXEL_SIZE else 1
        above = font.ascent * size
        below = font.descent * size
        # Whole units keep lines evenly spaced, unless a unit is a large part of the text's size.
        self.line_height: float = math.ceil(above) + math.ceil(below) if size >= 5 else above + below
        self._images: dict[tuple[int, int], TrueTypeGlyph] = {}

    def width(self, line: str, right_to_left: bool) -> float:
        return self._font.shape(line, right_to_left).width * self._size / self._font.em

    def glyphs(self, line: str, right_to_left: bool, left: float, top: float) -> Iterator[Glyph]:
        font = self._font
        density = self._density
        scale = self._size * density / font.em
        start = round(left * density)
        baseline = round(top * density) + math.ceil(font.ascent * self._pixels)
        for glyph, x, y in font.shape(line, right_to_left).glyphs:
            if bounds := font.bounds(glyph):
                column, subpixel = divmod(round((start + x * scale) * self._subpixels), self._subpixels)
                row = baseline - round(y * scale)
                image = self._images.get((glyph, subpixel)) or self._image(glyph, subpixel, bounds)
                box = Rect(
                    (column + image.left) / density,
                    (row - image.top) / density,
                    image.width / density,
                    image.height / density,
                )
                yield Glyph(box, image, 1 / density)

    def _image(self, glyph: int, subpixel: int, bounds: Bounds) -> TrueTypeGlyph:
        shift = subpixel / self._subpixels
        scale = self._pixels / self._font.em
        # A clear border keeps the edges smooth when the text is scaled or rotated.
        left = math.floor(bounds[0] * scale + shift) - 1
        right = math.ceil(bounds[2] * scale + shift) + 1
        bottom = math.floor(bounds[1] * scale) - 1
        top = math.ceil(bounds[3] * scale) + 1
        image = TrueTypeGlyph(
            font=self._font,
            id=glyph,
            pixels=self._pixels,
            shift=shift,
            smooth=self._smooth,
            left=left,
            top=top,
            width=right - left,
            height=top - bottom,
        )
        self._images[glyph, subpixel] = image
        return image


def load_font(path: Path) -> TrueTypeFont:
    """The font in a file, which is read again only when it has changed."""
    status = path.stat()
    return _load_font(path, status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=16)
def _load_font(path: Path, *version: int) -> TrueTypeFont:
    return TrueTypeFont(path)


def truetype_face(font: TrueTypeFont, size: float, scale: float, detail: int, smooth: bool) -> TrueTypeFace:
    """The face, shared with other texts of that size."""
    key = font, size, scale, detail, smooth
    face: TrueTypeFace | None = _faces[key]
    if face is None:
        face = TrueTypeFace(*key)
        _faces.keep(key, face)
    return face
