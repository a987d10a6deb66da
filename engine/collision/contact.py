"""Whether quads touch: by their footprints where they have them, and otherwise by sampling.

A quad is given as its QUAD record, with the footprints of its image.
"""

from __future__ import annotations

import math
import struct

from engine.collision.footprints import Footprints, record_at
from engine.collision.map import CollisionMap
from engine.collision.sampling import Placed
from engine.graphics.display_list import QUAD

MARGIN = 1 / 64  # points, by which bounds grow: more than corners move when they snap

Bounds = tuple[float, float, float, float]  # the centre of an upright box, and half its width and height

_GEOMETRY = struct.Struct("<7f")  # the start of a QUAD
_PIXEL = CollisionMap([[True]])


def is_solid_at(record: bytes, own: Footprints, x: float, y: float) -> bool:
    """Whether the quad is solid on the pixel in which this point lies."""
    if not _meet(bounds(record), (x, y, 1 / own.scale, 1 / own.scale)):
        return False
    column, row = math.floor(x * own.scale), math.floor(y * own.scale)
    footprint = own.find(record)
    if footprint:
        return footprint[0]._meets(_PIXEL, column - footprint[1], row - footprint[2])
    return bool(Placed(record, own.scale).picture(own.source, (column, row, column + 1, row + 1))[0, 0])


def touching(record: bytes, own: Footprints, records: bytes, theirs: Footprints) -> list[int]:
    """The indices of the `records`, all of one image, that share a solid pixel with one quad. A hot path."""
    hits, undecided = [], list(range(len(records) // QUAD.itemsize))
    footprint = own.find(record)
    if footprint:
        meets, left, top, indices, undecided = footprint[0]._meets, footprint[1], footprint[2], undecided, []
        for index in indices:
            other = theirs.find(records, index)
            if other is None:
                undecided.append(index)
            elif meets(other[0], other[1] - left, other[2] - top):
                hits.append(index)
    if not undecided:
        return hits
    own_bounds = bounds(record)
    near = [index for index in undecided if _meet(own_bounds, bounds(records, index))]
    if near:
        placed = Placed(b"".join([record, *(record_at(records, index) for index in near)]), own.scale)
        hits += [near[quad - 1] for quad in placed.meeting_first(own.source, theirs.source)]
    return sorted(hits)


def bounds(records: bytes, index: int = 0) -> Bounds:
    x, y, rotation, left, top, width, height = _GEOMETRY.unpack_from(records, index * QUAD.itemsize)
    across, down = left + width / 2, top + height / 2
    if not rotation:
        return x + across, y + down, abs(width) / 2 + MARGIN, abs(height) / 2 + MARGIN
    angle = math.radians(rotation % 360)
    sin, cos = math.sin(angle), math.cos(angle)
    reach_x, reach_y = abs(width * cos) + abs(height * sin), abs(width * sin) + abs(height * cos)
    return x + across * cos - down * sin, y + across * sin + down * cos, reach_x / 2 + MARGIN, reach_y / 2 + MARGIN


def _meet(a: Bounds, b: Bounds) -> bool:
    return abs(a[0] - b[0]) < a[2] + b[2] and abs(a[1] - b[1]) < a[3] + b[3]
