"""The textures that frames refer to by index, and the atlas that holds glyphs and rounded corners."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import partial

import numpy as np

from engine.assets.images.image import Frame, Pixels
from engine.errors import UsageError
from engine.frame.passes import Texture

PAGE_SIDE = 512
MAX_TEXTURES = 0xFFFF
MAX_SHARP_TEXELS = 1 << 26  # of atlas pages, 256 MiB. Further shapes are kept at `COARSE_SIDE`, and stretched
COARSE_SIDE = 64

Region = tuple[int, int, int, int, int]  # the texture's index, then x, y, width and height in it
NO_REGION: Region = (0, 0, 0, 1, 1)  # of a primitive that has only a colour


def source_area(frame: Frame) -> tuple[int, int, int, int]:
    """The x, y, width and height of the texels that hold a frame."""
    if frame.rotated:
        return frame.x, frame.y, frame.height, frame.width
    return frame.x, frame.y, frame.width, frame.height


class GlyphAtlas:
    """A texture with rows of white shapes and colour glyphs, which are rasterised only when a renderer reads it."""

    def __init__(self, width: int = PAGE_SIDE, height: int = PAGE_SIDE) -> None:
        self._width = width
        self._height = height
        self._x = self._y = self._row_height = 0
        self._texels: Pixels = np.zeros((0, width, 4), np.uint8)
        self._unpainted: list[tuple[int, int, Callable[[], Pixels]]] = []
        self.revision = 0

    def reserve(self, width: int, height: int, paint: Callable[[], Pixels]) -> tuple[int, int] | None:
        """The corner of a new area for the coverage that `paint` returns; None if the page is full."""
        if self._x + width > self._width:
            self._x = 0
            self._y += self._row_height
            self._row_height = 0
        if width > self._width or self._y + height > self._height:
            return None
        corner = self._x, self._y
        self._unpainted.append((*corner, paint))
        self._x += width
        self._row_height = max(self._row_height, height)
        self.revision += 1
        return corner

    @property
    def texels(self) -> Pixels:
        """The rows in use, premultiplied."""
        rows = max(self._y + self._row_height, 1)
        if rows > len(self._texels):  # it grows as it is filled, since each drawn image has a page of its own
            grown = np.zeros((min(2 * rows, self._height), self._width, 4), np.uint8)
            grown[: len(self._texels)] = self._texels
            self._texels = grown
        while self._unpainted:
            x, y, paint = self._unpainted.pop()
            coverage = paint()
            self._texels[y : y + coverage.shape[0], x : x + coverage.shape[1]] = np.atleast_3d(coverage)
        return self._texels[:rows]  # the renderers copy it at each revision


class ResourceTable:
    """A painter's textures. It only grows, so earlier frames stay valid; the painter replaces one that is too large."""

    def __init__(self) -> None:
        self._page = GlyphAtlas()
        self.textures: list[Texture] = [self._page]
        self.load = 1 / 4
        """How full it is: 1 for every 4 atlas pages or 256 textures."""
        self._indices: dict[Texture, int] = {self._page: 0}
        self.regions: dict[Hashable, Region] = {}
        """What `place` has given, by key."""
        self._texels = 0  # of the pages that were added

    def texture(self, texture: Texture) -> int:
        """The index of `texture`, which is added if it is new."""
        index = self._indices.setdefault(texture, len(self.textures))
        if index == len(self.textures):
            if index > MAX_TEXTURES:
                raise UsageError(f"One frame cannot draw more than {MAX_TEXTURES:,} textures. Pack them into atlases.")
            self.textures.append(texture)
            self.load += 1 / 4 if isinstance(texture, GlyphAtlas) else 1 / 256
        return index

    def place(self, key: Hashable, width: int, height: int, paint: Callable[[], Pixels]) -> Region:
        """The area of the glyph atlas that holds the coverage which `paint` returns."""
        region = self.regions.get(key)
        if region is None:
            if self._texels > MAX_SHARP_TEXELS:
                width = min(width, COARSE_SIDE)
                height = min(height, COARSE_SIDE)
                paint = partial(_shrunk, paint, width, height)
            corner = self._page.reserve(width, height, paint)
            if corner is None:
                self._page = GlyphAtlas(max(width, PAGE_SIDE), max(height, PAGE_SIDE))
                self._texels += max(width, PAGE_SIDE) * max(height, PAGE_SIDE)
                corner = self._page.reserve(width, height, paint)
                assert corner is not None
            region = self.regions[key] = (self.texture(self._page), *corner, width, height)
        return region


def _shrunk(paint: Callable[[], Pixels], width: int, height: int) -> Pixels:
    """The coverage that `paint` returns, averaged down to this size."""
    coverage = np.atleast_3d(paint()).astype(np.float64)
    for length in (height, width):
        edges = np.arange(length + 1) * len(coverage) // length
        coverage = (np.add.reduceat(coverage, edges[:-1]) / np.diff(edges)[:, None, None]).swapaxes(0, 1)
    return (coverage + 0.5).astype(np.uint8)
