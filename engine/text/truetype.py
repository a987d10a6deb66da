"""Shapes and rasterises TrueType and OpenType fonts. It is the engine's only module that uses HarfBuzz."""

from __future__ import annotations

import math
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import uharfbuzz as hb

from engine.assets.images.image import Pixels, unpremultiply
from engine.errors import AssetError
from engine.frame.cache import FrameCache
from engine.text.glyphs import Glyph
from engine.text.unicode import FORMAT, is_control, is_space

MAX_PIXEL_SIZE = 1024  # larger glyphs are stretched
MAX_DETAILED_SIZE = 256  # larger glyphs are stretched under a magnifying transform
MAX_SUBPIXEL_SIZE = 72  # larger glyphs start on whole pixels, where half a pixel of error does not show
SUBPIXELS = 4
MAX_GLYPH_EMS = 16  # a glyph that reaches further from its origin is damaged
MAX_SHAPED = 1 << 18  # characters that a font keeps shaped
CHARACTERS_TO_A_WEIGHT = 16
REGULAR_WEIGHT = 400
BOLD_WEIGHT = 700

_OUTLINE_TABLES = ("glyf", "CFF ", "CFF2")
_PICTURE_TABLES = {"CBDT": "colour bitmaps (CBDT)", "sbix": "colour bitmaps (sbix)", "SVG ": "SVG drawings"}
_USE_COLR = "Use a COLR version of it, or another COLR font, such as Twemoji Mozilla for emoji."
_KEYCAP = "\u20e3"
_BUFFER_FLAGS = hb.BufferFlags.REMOVE_DEFAULT_IGNORABLES
_PROBE_PIXELS = 32
_EXACT = 1 << 24  # steps to a pixel. Rounding to them undoes the error of a division and a multiplication

_new_tuple = tuple.__new__  # several times as quick as a named tuple's own constructor
_faces = FrameCache(64, max_load=4096)

Bounds = tuple[int, int, int, int]  # left, bottom, right and top in font units, y upwards


class ShapedRun(NamedTuple):
    """A run in font units."""

    glyphs: list[tuple[int, int, int, int]]  # the glyph's id, x and y, and the index of its first character
    width: int


class TrueTypeFont:
    """A font file, at no size. `weight` is the one that a variable font was set to, unless that is its default."""

    natural_size = 18.0

    def __init__(self, path: Path, bold: bool = False) -> None:
        self.source = path
        face = hb.Face(path.read_bytes())
        tags = {tag for tag in (*_OUTLINE_TABLES, *_PICTURE_TABLES) if len(face.reference_table(tag))}
        self.is_colored = bool(face.has_color_layers or face.has_color_paint)
        kind = next((kind for tag, kind in _PICTURE_TABLES.items() if tag in tags), None)
        self.problem = ""
        """What a game should be told about a font that is drawn only in part."""
        if kind and not self.is_colored:
            self.problem = f"{path.name} holds its characters as {kind}, a kind that is not supported. {_USE_COLR}"
        if not face.glyph_count or tags.isdisjoint(_OUTLINE_TABLES):
            if self.problem:
                raise AssetError(self.problem)
            if len(face.reference_table("EBDT")) or len(face.reference_table("bdat")):
                raise AssetError(f"{path.name} holds only bitmaps (EBDT), which are not supported. Export a BMFont.")
            raise self._damaged("it has no glyph outlines")
        self._font = hb.Font(face)
        self.is_variable = bool(face.has_var_data)
        self.weight = _set_weight(self._font, BOLD_WEIGHT if bold else REGULAR_WEIGHT)
        extents = self._font.get_font_extents("ltr")
        self.em: int = face.upem
        self.ascent = extents.ascender / self.em
        self.descent = -extents.descender / self.em
        self._runs = FrameCache(512, max_load=MAX_SHAPED // CHARACTERS_TO_A_WEIGHT)
        self.bounds = cache(self._bounds)  # a font has at most 65,536 glyphs
        self.has_colors = cache(self._has_colors)
        self.uses_foreground = cache(self._uses_foreground)
        self.is_emoji = self.has(_KEYCAP) and not self.has("A")

    def has(self, character: str) -> bool:
        """Whether it can draw the character, perhaps from parts or from another, as HarfBuzz does."""
        if glyph := self._font.get_nominal_glyph(ord(character)):
            return not self.problem or is_space(character) or self._has_outline(glyph)
        parts = " " if is_space(character) else unicodedata.normalize("NFD", character).replace("\u2011", "\u2010")
        return parts != character and all(map(self.has, parts))

    def face(self, size: float, scale: float, detail: int, smooth: bool) -> TrueTypeFace:
        """The font at a size, shared with other texts of that size."""
        key = self, size, scale, detail, smooth
        face: TrueTypeFace | None = _faces[key]
        if face is None:
            face = TrueTypeFace(*key)
            _faces.keep(key, face)
        return face

    def shape(self, run: str, right_to_left: bool) -> ShapedRun:
        """The glyphs of a run, and its width."""
        shaped: ShapedRun | None = self._runs[run, right_to_left]
        if shaped is None:
            glyphs = []
            pen = 0
            for info, position in self._shape(run, right_to_left):
                glyphs.append((info.codepoint, pen + position.x_offset, position.y_offset, info.cluster))
                pen += position.x_advance
            shaped = ShapedRun(glyphs, pen)
            self._runs.keep((run, right_to_left), shaped, weight=1 + len(run) // CHARACTERS_TO_A_WEIGHT)
        return shaped

    def advances(self, run: str, right_to_left: bool) -> list[float]:
        """Each character's share of the width. Those of a ligature share it equally."""
        widths: Counter[int] = Counter()
        for info, position in self._shape(run, right_to_left):
            widths[info.cluster] += position.x_advance
        advances = [0.0] * len(run)
        for start, end in pairwise([*sorted(widths), len(run)]):
            advances[start:end] = [widths[start] / (end - start)] * (end - start)
        return advances

    def rasterise(self, image: TrueTypeGlyph) -> Pixels:
        """The coverage of a glyph, top row first."""
        raster = self._placed(hb.RasterDraw(), image)
        if not raster.draw_glyph_or_fail(self._font, image.id):
            raise self._damaged(f"glyph {image.id} is damaged")
        drawn = raster.render()
        return np.frombuffer(drawn.buffer, np.uint8).reshape(image.height, -1)[::-1, : image.width]

    def paint(self, image: TrueTypeGlyph, foreground: tuple[int, ...]) -> Pixels:
        """The premultiplied RGBA of a colour glyph, top row first."""
        raster = self._placed(hb.RasterPaint(), image)
        raster.foreground = hb.Color(*foreground, 255)
        raster.paint_glyph(self._font, image.id)
        drawn = raster.render()
        if drawn is None:
            raise self._damaged(f"glyph {image.id} is damaged")
        bgra = np.frombuffer(drawn.buffer, np.uint8).reshape(image.height, -1, 4)
        return bgra[::-1, : image.width, [2, 1, 0, 3]]

    def _placed(self, raster: Any, image: TrueTypeGlyph) -> Any:
        scale = image.pixels / self.em
        raster.transform = (scale, 0, 0, scale, image.shift, 0)
        raster.extents = hb.RasterExtents(image.left, image.top - image.height, image.width, image.height, 0)
        return raster

    def _shape(self, run: str, right_to_left: bool) -> Iterable[tuple[Any, Any]]:
        """HarfBuzz's information and position for each glyph. A cluster is an index into `run`."""
        buffer = hb.Buffer()
        if run.isprintable() and (run.isascii() or not FORMAT.search(run)):
            buffer.add_str(run)
            kept = None
        else:
            shown = [self._substitute(character) for character in run]
            kept = [index for index, character in enumerate(shown) if character]
            buffer.add_str("".join(shown))
        if not len(buffer):
            return ()
        buffer.direction = "rtl" if right_to_left else "ltr"
        buffer.language = "und"  # or HarfBuzz would take the host's
        buffer.flags = _BUFFER_FLAGS
        buffer.guess_segment_properties()
        hb.shape(self._font, buffer)
        infos = buffer.glyph_infos
        if kept is not None:
            infos = [_Info(info.codepoint, kept[info.cluster]) for info in infos]
        return zip(infos, buffer.glyph_positions or (), strict=True)

    def _has_outline(self, glyph: int) -> bool:
        raster = hb.RasterDraw()
        raster.transform = (_PROBE_PIXELS / self.em, 0, 0, _PROBE_PIXELS / self.em, 0, 0)
        raster.draw_glyph_or_fail(self._font, glyph)
        drawn = raster.render()
        return drawn is not None and any(drawn.buffer)

    def _has_colors(self, glyph: int) -> bool:
        face = self._font.face
        return bool(face.glyph_has_color_paint(glyph) or face.get_glyph_color_layers(glyph))

    def _uses_foreground(self, glyph: int) -> bool:
        """Whether part of a colour glyph takes the text's colour. Few do, and the rest need one image for any."""
        image = TrueTypeFace(self, _PROBE_PIXELS, 1, 1, True).image(glyph, 0)
        return not np.array_equal(self.paint(image, (0, 0, 0)), self.paint(image, (255, 255, 255)))

    def _substitute(self, character: str) -> str:
        """What to shape for a character that the font may lack. HarfBuzz makes the other spaces itself."""
        if FORMAT.match(character):
            return ""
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
        return AssetError(f"{self.source.name} is not a font that can be read ({reason}). Save it again as TTF.")


class _Info(NamedTuple):
    codepoint: int
    cluster: int


def _set_weight(font: hb.Font, weight: float) -> float | None:
    """Set a variable font as near to `weight` as it goes. Returns that weight, if it is not the file's default."""
    for axis in font.face.axis_infos:
        nearest: float = min(max(weight, axis.min_value), axis.max_value)
        # A few old fonts number their weights about 1, and their default is the regular one.
        if axis.tag == "wght" and axis.max_value >= 100 and nearest != axis.default_value:
            font.set_variations({"wght": nearest})
            return nearest
    return None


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
    foreground: tuple[int, ...] | None = None  # None unless it has colours of its own

    def in_color(self, color: tuple[int, ...]) -> TrueTypeGlyph:
        """A colour glyph as it looks in a text of this colour."""
        return self._replace(foreground=color[:3]) if self.font.uses_foreground(self.id) else self

    def paint(self) -> Pixels:
        """Its coverage, or a colour glyph's premultiplied RGBA."""
        if self.foreground is not None:
            pixels = self.font.paint(self, self.foreground)
            if not self.smooth:
                pixels = unpremultiply(pixels) * (pixels[..., 3:] >= 128)
                pixels[pixels[..., 3] > 0, 3] = 255
            return pixels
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
        self._images: dict[int, TrueTypeGlyph] = {}

    def origin(self, left: float, top: float) -> tuple[float, float]:
        density = self._density
        baseline = round(top * density) + math.ceil(self._font.ascent * self._pixels)
        return round(left * density) / density, baseline / density

    def width(self, run: str, right_to_left: bool) -> float:
        return self._font.shape(run, right_to_left).width * self._size / self._font.em

    def advances(self, run: str, right_to_left: bool) -> list[float]:
        return [advance * self._size / self._font.em for advance in self._font.advances(run, right_to_left)]

    def glyphs(self, run: str, right_to_left: bool, left: float, baseline: float, first: int) -> list[Glyph]:
        font = self._font
        density = self._density
        subpixels = self._subpixels
        scale = self._size * density / font.em
        start = round(left * density * _EXACT) / _EXACT
        baseline = round(baseline * density)
        border = 1 / density
        glyphs = []
        images = self._images
        for glyph, x, y, cluster in font.shape(run, right_to_left).glyphs:
            column, subpixel = divmod(round((start + x * scale) * subpixels), subpixels)
            image = images.get(glyph * SUBPIXELS + subpixel)
            if image is None:
                if not font.bounds(glyph):
                    continue
                image = self.image(glyph, subpixel)
            row = baseline - round(y * scale) if y else baseline
            across = (column + image.left) / density
            box = across, (row - image.top) / density, image.width / density, image.height / density
            glyphs.append(_new_tuple(Glyph, (box, image, border, first + cluster)))
        return glyphs

    def image(self, glyph: int, subpixel: int) -> TrueTypeGlyph:
        """A visible glyph's image, when the pen is so many steps past a whole pixel."""
        bounds = self._font.bounds(glyph)
        assert bounds is not None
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
            foreground=(0, 0, 0) if self._font.is_colored and self._font.has_colors(glyph) else None,
        )
        self._images[glyph * SUBPIXELS + subpixel] = image
        return image


def load_font(path: Path, bold: bool = False) -> TrueTypeFont:
    """The font in a file, which is read again only when it has changed. `bold` sets a variable font's weight."""
    status = path.stat()
    font = _load_font(path, False, status.st_mtime_ns, status.st_size)
    return _load_font(path, True, status.st_mtime_ns, status.st_size) if bold and font.is_variable else font


@lru_cache(maxsize=16)
def _load_font(path: Path, bold: bool, *version: int) -> TrueTypeFont:
    return TrueTypeFont(path, bold)
