"""Masks of colliders on the screen's pixel grid, kept whenever they can be used again.

An unrotated sprite at its natural size has the same mask wherever it goes. The other two kinds are made only once they
have been asked for a few times:

- Rotated or scaled scenery has an exact mask for the pose that it stays in.
- A small sprite that turns or moves has two masks for each step of its angle, one a little too large and one a little
  too small. They hold wherever it goes, and decide every contact but a graze.
"""

from __future__ import annotations

from collections.abc import Hashable
from itertools import count
from math import ceil, floor, pi
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from engine.assets.images.image import Image
from engine.collision.bitmask import SMALL, BitMask, PlacedMask
from engine.collision.collider import Collider, SpriteGeometry
from engine.collision.estimate import CLEAR, MAX_TEXELS, PIXELS, SLACK, SOLID, Lookup, Table, make_table, window_of
from engine.collision.map import mask_for_collision
from engine.collision.sampling import Sampler
from engine.frame.cache import FrameCache
from engine.frame.passes import ROTATED
from engine.frame.placement import SUBPIXELS

MAX_KEPT = 1 << 16  # small masks of one image and kind
SPARE_KEPT = 4096  # beyond those that recent frames used
PIXELS_TO_A_WEIGHT = 1024  # a larger mask counts as several
MAX_POSED_SIZE = 512  # width plus height, in pixels: a larger mask would take a noticeable time to make
CACHE_AFTER = 3  # queries in one pose before its mask is made, and one more for each PIXELS_A_QUERY
PIXELS_A_QUERY = 4096  # about as many as can be sampled in the time that a query without masks takes
ROUNDING = 0.5 - 0.5 / SUBPIXELS  # floor(edge + ROUNDING) is the rasteriser's first pixel
MAX_RADIUS = (SMALL - 4) / 2  # pixels from the anchor, so that the masks of a sprite that turns are small ones
MAX_SHRINK = 8  # texels to a pixel, for such masks
TURNED_ERROR = 1.215  # pixels: half a pixel's diagonal for the position, half a pixel for the angle, and the snapping
RADIANS_A_DEGREE = pi / 180

_NOTHING = BitMask(np.zeros((0, 0), bool))
_NOWHERE = _NOTHING, _NOTHING, 0, 0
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
        self._tables = FrameCache(SPARE_KEPT, MAX_KEPT)
        self._natural = FrameCache(SPARE_KEPT, MAX_KEPT)  # by geometry: a mask, and its left and top
        self._cuts = FrameCache(SPARE_KEPT, MAX_KEPT)
        self._posed = FrameCache(SPARE_KEPT, MAX_KEPT)
        self._turned = FrameCache(SPARE_KEPT, MAX_KEPT)  # by geometry and step of the angle
        self._queries = FrameCache(SPARE_KEPT, MAX_KEPT)  # by the key of either of those two

    def find(self, collider: Collider) -> PlacedMask | None:
        """The collider's mask, which may be inexact, or None if it is cheaper to do without. A hot path."""
        _, geometry, x, y, rotation, matrix = collider
        if not rotation and (mask := self.natural(collider)):
            return mask
        radius = geometry.reach * self.scale
        if not (radius <= MAX_RADIUS and (matrix is None or matrix[:4] == _UNROTATED)):
            return self.posed(collider)
        if matrix:
            x = x + matrix[4]
            y = y + matrix[5]
        try:
            column = floor(x * self.scale)
            row = floor(y * self.scale)
            step = round(rotation % 360 * radius * RADIANS_A_DEGREE)  # by which the farthest corner moves one pixel
        except (ValueError, OverflowError):
            return _NOWHERE  # at NaN or infinity, it is not drawn
        key = geometry, step
        turned = self._turned[key]
        if turned is None:
            if (mask := self.posed(collider)) or self._count(key) <= CACHE_AFTER:
                return mask
            turned = self._make_turned(collider, step / radius / RADIANS_A_DEGREE if step else 0)
            self._turned.keep(key, turned, 2 * weight_of(4 * ceil(radius) ** 2))
        if not turned:
            return self.posed(collider)
        outer, inner, left, top = turned
        return outer, inner, column + left, row + top

    def exact(self, collider: Collider, found: PlacedMask | None) -> PlacedMask | None:
        """An exact mask in place of the one that `find` gave, if there is one."""
        return found if found is None or found[0] is found[1] else self.posed(collider)

    def natural(self, collider: Collider) -> PlacedMask | None:
        """The mask of a collider that is unrotated and at its natural size. A hot path."""
        _, geometry, x, y, rotation, matrix = collider
        if rotation or not (matrix is None or matrix[:4] == _UNROTATED):
            return None
        natural = self._natural[geometry] or self._make_natural(geometry)
        if not natural:
            return None
        mask, left, top = natural
        if matrix:
            x = x + matrix[4]
            y = y + matrix[5]
        try:
            return mask, mask, floor(x * self.scale + left), floor(y * self.scale + top)
        except (ValueError, OverflowError):
            return _NOWHERE

    def posed(self, collider: Collider) -> PlacedMask | None:
        """The mask of a collider that has kept its pose for a while."""
        pose = collider[1:]
        return self._posed[pose] or self._make_posed(pose, collider)

    def table(self, area: tuple[int, int, int, int], margin: int = 0) -> Table | None:
        """`estimate.make_table` for a source area; None if that is too large."""
        table = self._tables[area, margin]
        if table is None and area[2] * area[3] <= MAX_TEXELS:
            table = make_table(self.source.area(*area), margin)
            self._tables.keep((area, margin), table, weight_of(8 * table.size))
        return table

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
        queries = self._count(pose)
        if queries <= CACHE_AFTER:
            return None
        width, height = (2 * reach * self.scale for reach in collider.bounds()[2:])
        if not (width + height <= MAX_POSED_SIZE and queries > CACHE_AFTER + width * height // PIXELS_A_QUERY):
            return None
        sampler = Sampler([collider], self.scale)
        left, top, right, bottom = sampler.boxes[:, 0].tolist()
        mask = BitMask(sampler.picture(self.source, (left, top, right, bottom)))
        placed = mask, mask, left, top
        self._posed.keep(pose, placed, weight_of(mask.width * mask.height))
        return placed

    def _make_turned(self, collider: Collider, rotation: float) -> PlacedMask | tuple[()]:
        """The masks for all angles near this one, with the anchor anywhere in pixel (0, 0). Empty if it has none."""
        middle = 0.5 / self.scale
        axes = collider._replace(x=middle, y=middle, rotation=rotation, matrix=None).axes()
        lookup = Lookup.of(collider, axes, self.source, self.scale)
        if lookup is None or lookup.shrink > MAX_SHRINK:
            return ()
        margin = ceil(lookup.shrink * TURNED_ERROR + 0.001 - SLACK)
        table = self.table(collider.geometry.source, margin)
        if table is None:
            return ()
        left, top, right, bottom = window_of(axes, self.scale)
        pixels = PIXELS[: bottom - top + 2, : right - left + 2]  # it may lie up to a pixel further out
        cells = lookup.cells(table, pixels.ravel(), left - 1, top - 1).reshape(pixels.shape)
        first_row = int(cells.any(axis=1).argmax())  # clear rows at the top would make every comparison longer
        cells = cells[first_row:]
        return BitMask(cells != CLEAR), BitMask(cells == SOLID), left - 1, top - 1 + first_row

    def _count(self, key: Hashable) -> int:
        """How often a mask that has not been made has now been asked for."""
        counter = self._queries[key]
        if counter is None:
            counter = count(1)
            self._queries.keep(key, counter)
        return next(counter)
