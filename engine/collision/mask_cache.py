"""Masks of colliders on the screen's pixel grid, kept whenever they can be used again.

An unrotated sprite at its natural size has the same mask wherever it goes. Any other has one for each exact pose, which
is worth making only once the sprite has stayed in that pose for a while.
"""

from __future__ import annotations

from math import floor
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from engine.assets.image import Image
from engine.collision.bitmask import BitMask
from engine.collision.collider import Collider
from engine.collision.map import mask_for_collision
from engine.collision.sampling import Sampler
from engine.display.display_list import ROTATED
from engine.display.placement import SUBPIXELS
from engine.display.sprite_geometry import SpriteGeometry

PlacedMask = tuple[BitMask, int, int]  # and the pixel of its top left

MAX_KEPT = 4096  # masks of one image; all are dropped when there are more
MAX_KEPT_PIXELS = 1 << 26
MAX_POSED_SIZE = 512  # width plus height, in pixels: a larger mask would take a noticeable time to make
CACHE_AFTER = 3  # queries in one pose before its mask is made, and one more for each PIXELS_A_QUERY
PIXELS_A_QUERY = 4096  # about as many as can be sampled in the time that a query without masks takes
ROUNDING = 0.5 - 0.5 / SUBPIXELS  # floor(edge + ROUNDING) is the rasteriser's first pixel

_NOTHING = BitMask(np.zeros((0, 0), bool))
_UNROTATED = (1, 0, 0, 1)

_by_image: WeakKeyDictionary[Image, dict[float, MaskCache]] = WeakKeyDictionary()


class MaskCache:
    """The masks of one image's colliders, at `scale` pixels to a unit."""

    @staticmethod
    def of(image: Image, scale: float) -> MaskCache:
        """The one cache of this image and scale."""
        try:
            return _by_image[image][scale]
        except KeyError:
            return _by_image.setdefault(image, {}).setdefault(scale, MaskCache(mask_for_collision(image), scale))

    def __init__(self, source: BitMask, scale: float) -> None:
        self.source, self.scale = source, scale
        self.tables: dict[tuple[Any, ...], Any] = {}  # those of `estimate.py`
        self._natural: dict[SpriteGeometry, tuple[BitMask, float, float]] = {}
        self._cuts: dict[tuple[Any, ...], BitMask] = {}
        self._posed: dict[tuple[Any, ...], PlacedMask] = {}
        self._queries: dict[tuple[Any, ...], int] = {}
        self._pixels = 0

    def find(self, collider: Collider) -> PlacedMask | None:
        """The collider's mask, or None if it is cheaper to do without. A hot path."""
        _, geometry, x, y, rotation, matrix = collider
        if not rotation and (matrix is None or matrix[:4] == _UNROTATED):
            natural = self._natural.get(geometry) or self._make_natural(geometry)
            if natural:
                mask, left, top = natural
                if matrix:
                    x, y = x + matrix[4], y + matrix[5]
                try:
                    return mask, floor(x * self.scale + left), floor(y * self.scale + top)
                except (ValueError, OverflowError):
                    return _NOTHING, 0, 0  # at NaN or infinity, it is not drawn
        pose = x, y, rotation, matrix, geometry
        return self._posed.get(pose) or self._make_posed(pose, collider)

    def make_room(self, pixels: int) -> None:
        """Count something that is about to be kept."""
        self._pixels += pixels
        if self._pixels > MAX_KEPT_PIXELS or len(self._natural) + len(self._posed) >= MAX_KEPT:
            for kept in (self._natural, self._cuts, self._posed, self._queries, self.tables):
                kept.clear()
            self._pixels = pixels

    def _make_natural(self, geometry: SpriteGeometry) -> tuple[BitMask, float, float] | None:
        (left, top, width, height), area, flags, _ = geometry
        rotated, (columns, rows) = bool(flags & ROTATED), area[2:]
        if (abs(width) * self.scale, abs(height) * self.scale) != ((rows, columns) if rotated else (columns, rows)):
            return None
        key = (*area, rotated, width < 0, height < 0)
        cut = self._cuts.get(key)
        if key == (0, 0, self.source.width, self.source.height, False, False, False):
            cut = self.source
        elif cut is None:
            upright = np.rot90(self.source.area(*area), rotated)
            cut = BitMask(upright[:: -1 if height < 0 else 1, :: -1 if width < 0 else 1])
            self.make_room(columns * rows)
            self._cuts[key] = cut
        self.make_room(0)
        left, top = (left + min(width, 0)) * self.scale, (top + min(height, 0)) * self.scale
        natural = self._natural[geometry] = cut, left + ROUNDING, top + ROUNDING
        return natural

    def _make_posed(self, pose: tuple[Any, ...], collider: Collider) -> PlacedMask | None:
        if len(self._queries) > MAX_KEPT:
            self._queries.clear()
        queries = self._queries[pose] = self._queries.get(pose, 0) + 1
        if queries <= CACHE_AFTER:
            return None
        width, height = (2 * reach * self.scale for reach in collider.bounds()[2:])
        if not (width + height <= MAX_POSED_SIZE and queries > CACHE_AFTER + width * height // PIXELS_A_QUERY):
            return None
        sampler = Sampler([collider], self.scale)
        left, top, right, bottom = sampler.boxes[:, 0].tolist()
        mask = BitMask(sampler.picture(self.source, (left, top, right, bottom)))
        self.make_room(mask.width * mask.height)
        self._posed[pose] = mask, left, top
        return mask, left, top
