"""A glyph's shape in one colour, grown on every side. It is what outlines and shadows are drawn with."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from engine.assets.images.image import Frame, Pixels
from engine.geometry.vectors import Rect
from engine.text.glyphs import Glyph, GlyphImage, PageRegion

MAX_RADIUS = 512  # pixels
TILE_SIDE = 256  # pixels, of the squares in which silhouettes are merged
MAX_TILES = 64  # in one text. More would fill the glyph atlas
_FAINT = 4  # coverage below this is no part of the shape


class Silhouette(NamedTuple):
    """A glyph image, rasterised on demand at the resolution of the glyph itself."""

    source: PageRegion | GlyphImage
    radius: float  # in its pixels
    smooth: bool

    @property
    def margin(self) -> int:
        """The pixels that it adds on each side. A bitmap font's glyph needs a clear border too."""
        return math.ceil(self.radius) + isinstance(self.source, PageRegion)

    @property
    def width(self) -> int:
        """In pixels."""
        return self.source.width + 2 * self.margin

    @property
    def height(self) -> int:
        """In pixels."""
        return self.source.height + 2 * self.margin

    def paint(self) -> Pixels:
        """Its coverage."""
        return _coverages(self)[1]


class MergedSilhouettes(NamedTuple):
    """An area of silhouettes as one image, so that a translucent outline is no darker where two of them overlap."""

    parts: tuple[tuple[Silhouette, int, int], ...]  # each with the place of its corner in this image
    width: int
    height: int
    hollow: bool  # without the glyphs' own areas, where it would show through translucent letters

    def paint(self) -> Pixels:
        """Its coverage."""
        merged = np.zeros((self.height, self.width), np.uint8)
        in_letters = np.zeros(merged.shape, bool)
        for silhouette, x, y in self.parts:
            letter, grown = _recent_coverages(silhouette)
            here = np.s_[max(y, 0) : y + silhouette.height, max(x, 0) : x + silhouette.width]
            there = np.s_[max(-y, 0) : self.height - y, max(-x, 0) : self.width - x]
            merged[here] = np.maximum(merged[here], grown[there])
            in_letters[here] |= letter[there] == 255
        if self.hollow:
            merged[in_letters] = 0
        return merged


class _PixelGrid(NamedTuple):
    """The pixels that a glyph lies on. Those of a text's glyphs are the same, unless it mixes kinds of font."""

    pixel: float  # its side, in units
    x: float  # of the first corner after the text's origin, in pixels
    y: float


def silhouette_of(glyph: Glyph, thickness: float, smooth: bool) -> tuple[Rect, Silhouette]:
    """The box and the image of a glyph that is grown by `thickness` units."""
    source = glyph.source
    assert not isinstance(source, Frame)
    box = Rect(*glyph.box)
    pixel = box.width / source.width
    # Rounded, so that an outline that swells shares its images between frames.
    radius = round(min(thickness / pixel, MAX_RADIUS) * 8) / 8
    image = Silhouette(source, radius, smooth)
    return box.inset(-image.margin * pixel), image


def merged_silhouettes(
    silhouettes: Sequence[tuple[Rect, Silhouette]], *, hollow: bool
) -> list[tuple[Rect, MergedSilhouettes]]:
    """Tiles that cover what these do, and do not overlap. In a very large text, each stays an image of its own."""
    tiles: dict[tuple[_PixelGrid, int, int], list[tuple[Silhouette, int, int]]] = defaultdict(list)
    for box, image in silhouettes:
        pixel = box.width / image.width
        x, x_fraction = divmod(round(box.x / pixel, 3), 1)
        y, y_fraction = divmod(round(box.y / pixel, 3), 1)
        grid = _PixelGrid(round(pixel, 10), round(x_fraction, 3), round(y_fraction, 3))
        for row in _tiles_across(int(y), image.height):
            for column in _tiles_across(int(x), image.width):
                tiles[grid, column, row].append((image, int(x), int(y)))
    if len(tiles) > MAX_TILES:
        return [(box, MergedSilhouettes(((each, 0, 0),), each.width, each.height, hollow)) for box, each in silhouettes]
    pieces = []
    for (grid, column, row), placed in tiles.items():
        left = max(min(x for _, x, _ in placed), column * TILE_SIDE)
        top = max(min(y for _, _, y in placed), row * TILE_SIDE)
        width = min(max(x + image.width for image, x, _ in placed), (column + 1) * TILE_SIDE) - left
        height = min(max(y + image.height for image, _, y in placed), (row + 1) * TILE_SIDE) - top
        parts = tuple((image, x - left, y - top) for image, x, y in placed)
        box = Rect((left + grid.x) * grid.pixel, (top + grid.y) * grid.pixel, width * grid.pixel, height * grid.pixel)
        pieces.append((box, MergedSilhouettes(parts, width, height, hollow)))
    return pieces


def _tiles_across(start: int, length: int) -> range:
    return range(start // TILE_SIDE, (start + length - 1) // TILE_SIDE + 1)


def _coverages(silhouette: Silhouette) -> tuple[Pixels, Pixels]:
    """That of the glyph itself, and that of its silhouette, at the same size."""
    source = silhouette.source
    if isinstance(source, PageRegion):
        pixels = source.image.pixels[source.y : source.y + source.height, source.x : source.x + source.width]
    else:
        pixels = source.paint()
    letter = np.pad(np.atleast_3d(pixels)[..., -1], silhouette.margin)
    grown = _grown(letter, silhouette.radius) if silhouette.radius else letter
    if not silhouette.smooth:
        grown = np.where(grown < 128, 0, 255).astype(np.uint8)
    return letter, grown


_recent_coverages = lru_cache(maxsize=64)(_coverages)  # a text that changes is merged again from the same letters


def _grown(coverage: Pixels, radius: float) -> Pixels:
    """Stamp an antialiased disc on each pixel of the edge. One that is partly covered reaches that much less far."""
    reach = math.ceil(radius)
    steps = np.arange(-reach, reach + 1)
    distances = np.sqrt(steps[:, None] ** 2 + steps**2)
    disc = np.clip(np.floor((radius - distances) * 255 + 0.5), -255, 255).astype(np.int16)
    full = np.pad(coverage == 255, 1)
    inside = full[1:-1, 1:-1] & full[:-2, 1:-1] & full[2:, 1:-1] & full[1:-1, :-2] & full[1:-1, 2:]
    grown = coverage.astype(np.int16)
    for row, column in np.argwhere((coverage >= _FAINT) & ~inside).tolist():
        area = grown[row - reach : row + reach + 1, column - reach : column + reach + 1]
        np.maximum(area, disc + np.int16(coverage[row, column]), out=area)
    return np.minimum(grown, 255).astype(np.uint8)
