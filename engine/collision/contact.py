"""Whether quads touch: by their bounds first, then by their footprints, and failing those by sampling.

A quad is given as its QUAD record and its image; `scale` is the screen's pixels to a point.
"""

from __future__ import annotations

import math
import struct
from collections.abc import Sequence

import numpy as np

from engine.assets.image import Image
from engine.collision.footprints import Footprints, record_at
from engine.collision.map import CollisionMap
from engine.collision.sampling import Placed
from engine.graphics.display_list import QUAD

MARGIN = 1 / 64  # points, by which bounds grow: more than corners move when they snap
FEW = 12  # quads; with more, their bounds are quicker to compare in numpy

_GEOMETRY = struct.Struct("<7f")  # the start of a QUAD
_PIXEL = CollisionMap([[True]])


def is_solid_at(record: bytes, image: Image, scale: float, x: float, y: float) -> bool:
    """Whether the quad is solid on the pixel in which this point lies."""
    footprints = Footprints.of(image, scale)
    centre_x, centre_y, reach_x, reach_y = _bounds(record)
    if not (abs(x - centre_x) < reach_x + 1 / scale and abs(y - centre_y) < reach_y + 1 / scale):
        return False
    column, row = math.floor(x * scale), math.floor(y * scale)
    footprint = footprints.find(record)
    if footprint:
        return footprint[0]._meets(_PIXEL, column - footprint[1], row - footprint[2])
    return bool(Placed(record, scale).picture(footprints.source, (column, row, column + 1, row + 1))[0, 0])


def touching(
    record: bytes, image: Image, scale: float, records: bytes | memoryview, images: Sequence[Image]
) -> list[int]:
    """The indices of the `records` that share a solid pixel with one quad. They have an image each, or one for all."""
    own = Footprints.of(image, scale)
    near = _near(record, records)
    if len(images) == 1:
        return _touching(record, own, records, near, Footprints.of(images[0], scale))
    # Every map is made now, so that a faulty mask is reported at the first query and not at some later near miss.
    groups: dict[Image, tuple[list[int], Footprints]] = {
        i: ([], Footprints.of(i, scale)) for i in dict.fromkeys(images)
    }
    for index in near:
        groups[images[index]][0].append(index)
    return sorted(hit for group in groups.values() for hit in _touching(record, own, records, *group))


def _touching(
    record: bytes, own: Footprints, records: bytes | memoryview, near: list[int], theirs: Footprints
) -> list[int]:
    if not near:
        return []
    hits, undecided = [], near
    footprint = own.find(record)
    if footprint:
        meets, left, top, undecided = footprint[0]._meets, footprint[1], footprint[2], []
        for index in near:
            other = theirs.find(records, index)
            if other is None:
                undecided.append(index)
            elif meets(other[0], other[1] - left, other[2] - top):
                hits.append(index)
    if undecided:
        placed = Placed(b"".join([record, *(record_at(records, index) for index in undecided)]), own.scale)
        hits = sorted(hits + [undecided[quad - 1] for quad in placed.meeting_first(own.source, theirs.source)])
    return hits


def _near(record: bytes, records: bytes | memoryview) -> list[int]:
    """The records whose bounds meet this one's. A hot path."""
    x, y, reach_x, reach_y = _bounds(record)
    count = len(records) // QUAD.itemsize
    if count <= FEW:
        near = []
        for index in range(count):
            other_x, other_y, other_reach_x, other_reach_y = _bounds(records, index)
            if abs(other_x - x) < reach_x + other_reach_x and abs(other_y - y) < reach_y + other_reach_y:
                near.append(index)
        return near
    fields = np.ndarray((7, count), "<f4", records, strides=(4, QUAD.itemsize)).astype(float, order="C")
    centres, rotations, middles, reaches = fields[:2], fields[2], fields[3:5], fields[5:]
    with np.errstate(invalid="ignore"):
        reaches *= 0.5
        middles += reaches
        np.abs(reaches, out=reaches)
        if np.count_nonzero(rotations):
            reaches += np.abs(middles)
            reaches *= reaches
            reaches = np.sqrt(reaches[0] + reaches[1])  # a circle that holds the quad however it is turned
        else:
            centres += middles
        centres[0] -= x
        centres[1] -= y
        gaps = np.abs(centres, out=centres) - reaches
    return ((gaps[0] < reach_x) & (gaps[1] < reach_y)).nonzero()[0].tolist()


def _bounds(records: bytes | memoryview, index: int = 0) -> tuple[float, float, float, float]:
    """The centre of an upright box that holds the quad, and half its width and height."""
    x, y, rotation, left, top, width, height = _GEOMETRY.unpack_from(records, index * QUAD.itemsize)
    across, down = left + width / 2, top + height / 2
    if not rotation:
        return x + across, y + down, abs(width) / 2 + MARGIN, abs(height) / 2 + MARGIN
    angle = math.radians(rotation % 360)
    sin, cos = math.sin(angle), math.cos(angle)
    reach_x, reach_y = abs(width * cos) + abs(height * sin), abs(width * sin) + abs(height * cos)
    return x + across * cos - down * sin, y + across * sin + down * cos, reach_x / 2 + MARGIN, reach_y / 2 + MARGIN
