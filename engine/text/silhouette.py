"""A glyph's shape in one colour, grown on every side. It is what outlines and shadows are drawn with."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from engine.assets.images.image import Frame, Pixels
from engine.geometry.vectors import Rect
from engine.text.glyphs import Glyph, GlyphImage, PageRegion

MAX_RADIUS = 512  # pixels
_FAINT = 4  # coverage below this is no part of the shape


class Silhouette(NamedTuple):
    """A glyph image, rasterised on demand at the resolution of the glyph itself."""

    source: PageRegion | GlyphImage
    radius: float  # in its pixels
    smooth: bool
    hollow: bool  # without the glyph's own area, where it would show through translucent letters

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
        source = self.source
        if isinstance(source, PageRegion):
            pixels = source.image.pixels[source.y : source.y + source.height, source.x : source.x + source.width]
        else:
            pixels = source.paint()
        coverage = np.pad(np.atleast_3d(pixels)[..., -1], self.margin)
        grown = _grown(coverage, self.radius) if self.radius else coverage
        if not self.smooth:
            grown = np.where(grown < 128, 0, 255).astype(np.uint8)
        if self.hollow:
            grown[coverage == 255] = 0
        return grown


def silhouette_of(glyph: Glyph, thickness: float, smooth: bool, hollow: bool = False) -> tuple[Rect, Silhouette]:
    """The box and the image of a glyph that is grown by `thickness` units."""
    source = glyph.source
    assert not isinstance(source, Frame)
    box = Rect(*glyph.box)
    pixel = box.width / source.width
    # Rounded, so that an outline that swells shares its images between frames.
    radius = round(min(thickness / pixel, MAX_RADIUS) * 8) / 8
    image = Silhouette(source, radius, smooth, hollow)
    return box.inset(-image.margin * pixel), image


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
