"""Footprints: the solid pixels of a quad as it lies on the screen, kept whenever they can be used again.

An unturned sprite at its natural size has the same footprint wherever it goes. Any other has one for each exact
pose, which is worth making only once the sprite has stayed in that pose for a while.
"""

from __future__ import annotations

import struct
from math import floor
from weakref import WeakKeyDictionary

import numpy as np

from engine.assets.image import Image
from engine.collision.map import CollisionMap
from engine.collision.sampling import Placed
from engine.graphics.display_list import QUAD, ROTATED
from engine.graphics.placement import SUBPIXELS

Footprint = tuple[CollisionMap, int, int]  # and the pixel of its top left

MAX_KEPT = 4096  # footprints of one image; all are forgotten when there are more
MAX_KEPT_PIXELS = 1 << 26
MAX_POSED_SIZE = 512  # width plus height, in pixels: a larger footprint would take a noticeable time to make
PATIENCE = 3  # queries in one pose before its footprint is made, and one more for each PIXELS_A_QUERY
PIXELS_A_QUERY = 4096  # about as many as can be sampled in the time that a query without footprints takes
ROUNDING = 0.5 - 0.5 / SUBPIXELS  # floor(edge + ROUNDING) is the rasteriser's first pixel

_PLACE = struct.Struct("<3f24s6xH")  # of a QUAD: x, y, rotation, its box and source together, and flags
_SHAPE = struct.Struct("<4f4H")
_NOTHING = CollisionMap(np.zeros((0, 0)))

_by_image: WeakKeyDictionary[Image, dict[float, Footprints]] = WeakKeyDictionary()


class Footprints:
    """Those of one image's quads, at `scale` pixels to a point."""

    @staticmethod
    def of(image: Image, scale: float) -> Footprints:
        try:
            return _by_image[image][scale]
        except KeyError:
            return _by_image.setdefault(image, {}).setdefault(scale, Footprints(CollisionMap.from_image(image), scale))

    def __init__(self, source: CollisionMap, scale: float) -> None:
        self.source, self.scale = source, scale
        self._natural: dict[tuple[bytes, int], tuple[CollisionMap, float, float]] = {}
        self._cuts: dict[tuple, CollisionMap] = {}
        self._posed: dict[tuple, Footprint] = {}
        self._waits: dict[tuple, int] = {}
        self._pixels = 0

    def find(self, records: bytes, index: int = 0) -> Footprint | None:
        """The footprint of one of these QUAD records, or None if sampling it is cheaper. A hot path."""
        x, y, rotation, shape, flags = pose = _PLACE.unpack_from(records, index * QUAD.itemsize)
        if not rotation:
            natural = self._natural.get((shape, flags)) or self._make_natural(shape, flags)
            if natural:
                found, left, top = natural
                try:
                    return found, floor(x * self.scale + left), floor(y * self.scale + top)
                except (ValueError, OverflowError):
                    return _NOTHING, 0, 0  # at NaN or infinity, it is not drawn
        return self._posed.get(pose) or self._make_posed(pose, records, index)

    def _make_natural(self, shape: bytes, flags: int) -> tuple[CollisionMap, float, float] | None:
        left, top, width, height, *area = _SHAPE.unpack(shape)
        turned, (columns, rows) = bool(flags & ROTATED), area[2:]
        if (abs(width) * self.scale, abs(height) * self.scale) != ((rows, columns) if turned else (columns, rows)):
            return None
        key = (*area, turned, width < 0, height < 0)
        cut = self._cuts.get(key)
        if key == (0, 0, self.source.width, self.source.height, False, False, False):
            cut = self.source
        elif cut is None:
            upright = np.rot90(self.source._area(*area), turned)
            cut = CollisionMap(upright[:: -1 if height < 0 else 1, :: -1 if width < 0 else 1])
            self._make_room(columns * rows)
            self._cuts[key] = cut
        self._make_room(0)
        left, top = (left + min(width, 0)) * self.scale, (top + min(height, 0)) * self.scale
        natural = self._natural[shape, flags] = cut, left + ROUNDING, top + ROUNDING
        return natural

    def _make_posed(self, pose: tuple, records: bytes, index: int) -> Footprint | None:
        if len(self._waits) > MAX_KEPT:
            self._waits.clear()
        waits = self._waits[pose] = self._waits.get(pose, 0) + 1
        if waits <= PATIENCE:
            return None
        width, height = (abs(side) * self.scale for side in _SHAPE.unpack(pose[3])[2:4])
        if not (width + height <= MAX_POSED_SIZE and waits > PATIENCE + width * height // PIXELS_A_QUERY):
            return None
        placed = Placed(record_at(records, index), self.scale)
        left, top, right, bottom = placed.boxes[:, 0].tolist()
        found = CollisionMap(placed.picture(self.source, (left, top, right, bottom)))
        self._make_room(found.width * found.height)
        self._posed[pose] = found, left, top
        return found, left, top

    def _make_room(self, pixels: int) -> None:
        self._pixels += pixels
        if self._pixels > MAX_KEPT_PIXELS or len(self._natural) + len(self._posed) >= MAX_KEPT:
            for kept in (self._natural, self._cuts, self._posed, self._waits):
                kept.clear()
            self._pixels = pixels


def record_at(records: bytes, index: int) -> bytes:
    return records[index * QUAD.itemsize : (index + 1) * QUAD.itemsize]
