"""Packing quads.

A quad's head, its position and rotation, changes on most frames. Its tail seldom does, so sprites, texts
and shapes keep theirs ready packed, and drawing is little more than joining bytes.
"""

from __future__ import annotations

import math
import zlib
from struct import Struct

from engine.errors import BadValueError
from engine.graphics.display_list import MAX_COORDINATE, QUAD

HEAD = Struct("<3f")
TAIL = Struct("<4f4H4B4H")
WHOLE = Struct(f"<3f{TAIL.size}s")
QUAD_SIZE = QUAD.itemsize
ALPHA_OFFSET, TAG_OFFSET = 39, 46

Stamp = list[bytes]  # an empty string and then tails, so that `head.join(stamp)` is whole quads

# Recordings hold checksums of tags and notes. Changing what goes into either needs a new checksum version.
STEPS = 4  # to a point or a degree
ROUNDING = 0.5137  # not a half, so that no round number sits on a boundary between two steps


def digest(text: str, *numbers: float) -> int:
    """A 16-bit tag, never 0, that ignores the last digits of `numbers`."""
    steps = ",".join([str(math.floor(number * STEPS + ROUNDING)) for number in numbers])
    return zlib.crc32(f"{text}|{steps}".encode(errors="replace")) % 0xFFFF + 1


def require_finite(what: str, **numbers: float) -> None:
    for name, number in numbers.items():
        try:
            if -MAX_COORDINATE <= number <= MAX_COORDINATE:
                continue
        except (TypeError, ValueError):
            pass
        raise BadValueError(
            f"Cannot draw {what}: its {name} is {number!r}. It must be a number within ±{MAX_COORDINATE:,.0f}; "
            "look at the code that works it out."
        )
