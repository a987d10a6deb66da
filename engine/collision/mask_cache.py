"""Masks of colliders on the screen's pixel grid, kept whenever they can be used again.

An unrotated sprite at its natural size has the same mask wherever it goes. Any other has one for each exact pose, which
is worth making only once the sprite has stayed in that pose for a while. That serves rotated or scaled scenery,
which is six to nine times quicker to collide with by its mask than by estimates and sampling.
"""

from __future__ import annotations

from itertools import count
from math import floor
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from engine.assets.images.image import Image
from engine.collision.bitmask import BitMask
from engine.collision.collider import Collider, SpriteGeometry
from engine.collision.map import mask_for_collision
from engine.collision.sampling import Sampler
from engine.frame.cache import FrameCache
from engine.frame.passes import ROTATED
from engine.frame.placement import SUBPIXELS

PlacedMask = tuple[BitMask, int, int]  # and the pixel of its top left

MAX_KEPT = 1 << 16  # small masks of one image and kind
SPARE_KEPT = 4096  # beyond those that recent frames used
PIXELS_TO_A_WEIGHT = 1024  # a larger mask counts as several
MAX_POSED_SIZE = 512  # width plus height, in pixels: a larger mask would take a noticeable time to make
CACHE_AFTER = 3  # queries in one pose before its mask is made, and one more for each PIXELS_A_QUERY
PIXELS_A_QUERY = 4096  # about as many as can be sampled in the time that a query without masks takes
ROUNDING = 0.5 - 0.5 / SUBPIXELS  # floor(edge + ROUNDING) is the rasteriser's first pixel

_NOTHING = BitMask(np.zeros((0, 0), bool))
_UNROTATED = (1, 0, 0, 1)

_by_image: WeakKeyDictionary[Image, dict[float, MaskCache]] = WeakKeyDictionary()


def weight_of(pixels: int) -> int:
    """How much of a cache a mask or a table of this size takes."""
    return 1 + pixels // PIXELS_TO_A_WEIGHT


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
        self.source = source
        self.scale = scale
        self.tables = FrameCache(SPARE_KEPT, MAX_KEPT)  # those of `estimate.py`
        self._natural = FrameCache(SPARE_KEPT, MAX_KEPT)  # by geometry: a mask, and its left and top
        self._cuts = FrameCache(SPARE_KEPT, MAX_KEPT)
        self._posed = FrameCache(SPARE_KEPT, MAX_KEPT)
        self._queries = FrameCache(SPARE_KEPT, MAX_KEPT)  # by pose: how often it was asked for

    def find(self, collider: Collider) -> PlacedMask | None:
        """The collider's mask, or None if it is cheaper to do without. A hot path."""
        _, geometry, x, y, rotation, matrix = collider
        if not rotation and (matrix is None or matrix[:4] == _UNROTATED):
            natural = self._natural[geometry] or self._make_natural(geometry)
            if natural:
                mask, left, top = natural
                if matrix:
                    x = x + matrix[4]
                    y = y + matrix[5]
                try:
                    return mask, floor(x * self.scale + left), floor(y * self.scale + top)
                except (ValueError, OverflowError):
                    return _NOTHING, 0, 0  # at NaN or infinity, it is not drawn
        pose = x, y, rotation, matrix, geometry
        return self._posed[pose] or self._make_posed(pose, collider)

    def _make_natural(self, geometry: SpriteGeometry) -> tuple[BitMask, float, float] | None:
        (left, top, width, height), area, flags, _ = geometry
        rotated = bool(flags & ROTATED)
        columns, rows = area[2:]
        if (abs(width) * self.scale, abs(height) * self.scale) != ((rows, columns) if rotated else (columns, rows)):
            return None
        key = (*area, rotated, width < 0, height < 0)
        cut = self._cuts[key]
        if key == (0, 0, self.source.width, self.source.height, False, False, False):
            cut = self.source
        elif cut is None:
            upright = np.rot90(self.source.area(*area), rotated)
            row_step = -1 if height < 0 else 1
            column_step = -1 if width < 0 else 1
            cut = BitMask(upright[::row_step, ::column_step])
            self._cuts.keep(key, cut, weight_of(columns * rows))
        left = (left + min(width, 0)) * self.scale
        top = (top + min(height, 0)) * self.scale
        natural = cut, left + ROUNDING, top + ROUNDING
        self._natural.keep(geometry, natural)
        return natural

    def _make_posed(self, pose: tuple[Any, ...], collider: Collider) -> PlacedMask | None:
        counter = self._queries[pose]
        if counter is None:
            counter = count(1)
            self._queries.keep(pose, counter)
        queries = next(counter)
        if queries <= CACHE_AFTER:
            return None
        width, height = (2 * reach * self.scale for reach in collider.bounds()[2:])
        if not (width + height <= MAX_POSED_SIZE and queries > CACHE_AFTER + width * height // PIXELS_A_QUERY):
            return None
        sampler = Sampler([collider], self.scale)
        left, top, right, bottom = sampler.boxes[:, 0].tolist()
        mask = BitMask(sampler.picture(self.source, (left, top, right, bottom)))
        self._posed.keep(pose, (mask, left, top), weight_of(mask.width * mask.height))
        return mask, left, top
