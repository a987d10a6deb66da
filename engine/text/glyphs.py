"""What layout asks of a font at one size, and the glyphs that it gets back."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple, Protocol

from engine.assets.images.image import Image, Pixels
from engine.geometry.vectors import Rect


class PageRegion(NamedTuple):
    """A glyph's place on a page of a bitmap font, in texels."""

    image: Image
    x: int
    y: int
    width: int
    height: int


class GlyphImage(Protocol):
    """A glyph that is rasterised on demand. Equal ones give equal pixels, so it serves as its own atlas key."""

    @property
    def width(self) -> int: ...

    @property
    def height(self) -> int: ...

    def __hash__(self) -> int: ...

    def paint(self) -> Pixels:
        """Its coverage: `height` rows of `width` bytes, with a clear border of one pixel."""


class Glyph(NamedTuple):
    """A glyph placed in a text. Rectangles are in units, from the text's origin."""

    box: Rect  # what `source` is stretched over
    source: PageRegion | GlyphImage
    border: float  # of `box`, which is clear

    @property
    def ink(self) -> Rect:
        """The part of `box` that the glyph's shape takes."""
        return self.box.inset(self.border)


class Face(Protocol):
    """A font at one size. Lengths are in the face's own measure, of which one is `unit` game units."""

    unit: float
    line_height: float

    def width(self, line: str, right_to_left: bool) -> float:
        """How far `line` moves the pen."""

    def glyphs(self, line: str, right_to_left: bool, left: float, top: float) -> Iterator[Glyph]:
        """The visible glyphs of `line`, whose top left corner is given."""
