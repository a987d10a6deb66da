"""What layout asks of a font at one size, and the glyphs that it gets back."""

from __future__ import annotations

from typing import NamedTuple, Protocol

import numpy as np

from engine.assets.images.image import Frame, Image, Pixels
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
        """Its coverage, or its premultiplied RGBA: `height` rows of `width`, with a clear border of one pixel."""


class Blank(NamedTuple):
    """A glyph image that shows nothing."""

    width: int = 3
    height: int = 3

    def paint(self) -> Pixels:
        """Its coverage."""
        return np.zeros((self.height, self.width), np.uint8)


class Glyph(NamedTuple):
    """A glyph placed in a text. Rectangles are in units, from the text's origin."""

    box: tuple[float, float, float, float]  # what `source` is stretched over
    source: PageRegion | GlyphImage | Frame
    border: float  # of `box`, which is clear
    offset: int  # of the first character that it shows, in the whole text

    @property
    def ink(self) -> Rect:
        """The part of `box` that the glyph's shape takes."""
        return Rect(*self.box).inset(self.border)


class Face(Protocol):
    """A font at one size, which sets runs: text of one script and direction.

    Widths are in the face's own measure, of which one is `unit` game units.
    """

    unit: float

    def width(self, run: str, right_to_left: bool) -> float:
        """How far `run` moves the pen."""

    def advances(self, run: str, right_to_left: bool) -> list[float]:
        """Each character's share of the width."""

    def glyphs(self, run: str, right_to_left: bool, left: float, baseline: float, first: int) -> list[Glyph]:
        """The visible glyphs of `run`, from a point in game units. Its characters are numbered from `first`."""


class LineFace(Face, Protocol):
    """A face that also decides how tall a line is."""

    line_height: float

    def origin(self, left: float, top: float) -> tuple[float, float]:
        """Where the baseline starts, on a whole pixel and in game units, for a line with this corner."""
