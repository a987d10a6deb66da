"""The textures and names that display lists refer to by index, and the sheet that holds glyphs and corners."""

from __future__ import annotations

from collections.abc import Callable, Hashable

import numpy as np

from engine.assets.image import Pixels
from engine.errors import UsageError
from engine.graphics.display_list import Label, Texture
from engine.graphics.quads import Stamp

PAGE_SIDE = 512
MAX_INDEX = 0xFFFF
MAX_STAMPS = 1024

Place = tuple[int, int, int, int, int]  # the texture's index, then x, y, width and height in it


class Page:
    """Rows of white shapes, painted only when somebody looks."""

    def __init__(self, width: int = PAGE_SIDE, height: int = PAGE_SIDE) -> None:
        self._width, self._height = width, height
        self._x = self._y = self._row_height = 0
        self._texels: Pixels | None = None
        self._unpainted: list[tuple[int, int, Callable[[], Pixels]]] = []
        self.revision = 0

    def reserve(self, width: int, height: int, paint: Callable[[], Pixels]) -> tuple[int, int] | None:
        if self._x + width > self._width:
            self._x, self._y, self._row_height = 0, self._y + self._row_height, 0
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
        if self._texels is None:
            self._texels = np.zeros((self._height, self._width, 4), np.uint8)
        while self._unpainted:
            x, y, paint = self._unpainted.pop()
            coverage = paint()
            self._texels[y : y + coverage.shape[0], x : x + coverage.shape[1]] = coverage[..., None]
        return self._texels[: max(self._y + self._row_height, 1)]  # the renderers copy it at each revision


class Catalog:
    """It only grows, so earlier display lists stay valid. When it is `crowded` the painter starts a new one."""

    def __init__(self) -> None:
        self._page = Page()
        self._page_count = 1
        self.textures: list[Texture] = [self._page]
        self.labels: list[Label] = [Label("shape", "")]
        self.stamps: dict[Hashable, Stamp] = {}
        self._texture_indices: dict[Texture, int] = {self._page: 0}
        self._label_indices: dict[tuple[str, str], int] = {}
        self._places: dict[Hashable, Place] = {}
        self._limit: float | None = None
        self.grown = True  # since `crowded` was last asked

    def texture(self, texture: Texture) -> int:
        index = self._texture_indices.setdefault(texture, len(self.textures))
        if index == len(self.textures):
            if index > MAX_INDEX:
                raise UsageError(f"One frame cannot draw more than {MAX_INDEX:,} textures. Pack them into atlases.")
            self.textures.append(texture)
            self.grown = True
        return index

    def label(self, kind: str, name: str) -> int:
        if len(self.labels) > MAX_INDEX:
            return self._label_indices.get((kind, name), 0)
        index = self._label_indices.setdefault((kind, name), len(self.labels))
        if index == len(self.labels):
            self.labels.append(Label(kind, name))
            self.grown = True
        return index

    def place(self, key: Hashable, width: int, height: int, paint: Callable[[], Pixels]) -> Place:
        """Room on the sheet for the coverage that `paint` returns."""
        place = self._places.get(key)
        if place is None:
            corner = self._page.reserve(width, height, paint)
            if corner is None:
                self._page = Page(max(width, PAGE_SIDE), max(height, PAGE_SIDE))
                self._page_count += 1
                corner = self._page.reserve(width, height, paint)
                assert corner is not None
            place = self._places[key] = (self.texture(self._page), *corner, width, height)
        return place

    def keep(self, key: Hashable, stamp: Stamp) -> Stamp:
        if len(self.stamps) >= MAX_STAMPS:
            self.stamps.clear()
        self.stamps[key] = stamp
        return stamp

    def crowded(self) -> bool:
        """Whether it holds far more than its first frame needed, as a changing score makes it do."""
        self.grown = False
        load = self._page_count / 4 + len(self.textures) / 256 + len(self.labels) / 1024
        if self._limit is None:
            self._limit = 2 * load + 1
        return load > self._limit
