"""Packing quads.

A quad's head, its position and rotation, changes on most frames. Its tail seldom does, so sprites, texts
and shapes keep theirs ready packed, and drawing is little more than joining bytes.
"""

from __future__ import annotations

import math
import zlib
from functools import lru_cache
from struct import Struct

from engine.errors import InvalidValueError
from engine.graphics.display_list import MAX_COORDINATE, QUAD

HEAD = Struct("<3f")
TAIL = Struct("<4f4H4B4H")
WHOLE = Struct(f"3f{TAIL.size}s")  # native floats pack faster, and like the renderers need a little-endian CPU
QUAD_SIZE = QUAD.itemsize
ALPHA_OFFSET, TAG_OFFSET = 39, 46

Stamp = list[bytes]  # an empty string and then tails, so that `head.join(stamp)` is whole quads

# Recordings hold checksums of tags and notes. Changing what goes into either needs a new checksum version.
STEPS = 4  # to a point or a degree
ROUNDING = 0.5137  # not a half, so that no round number sits on a boundary between two steps

# The last byte of every float32 within ±2²³, which is a little short of MAX_COORDINATE.
_MODEST = bytes(byte for byte in range(256) if byte & 0x7F < 0x4B)


def heads_are_modest(quads: bytes) -> bool:
    """A quick test of many quads. If it fails, one of their heads may hold NaN or a huge number."""
    return not (quads[3::QUAD_SIZE] + quads[7::QUAD_SIZE] + quads[11::QUAD_SIZE]).translate(None, _MODEST)


def digest(text: str, *numbers: float) -> int:
    """A 16-bit tag, never 0, that ignores the last digits of `numbers`."""
    try:
        return _digest(text, *numbers)
    except TypeError:  # a numpy array of one number cannot be hashed
        return _digest.__wrapped__(text, *numbers)


class OwnDrawing(Exception):
    """Raised in place of packing a sprite that has a `draw` of its own, so that the usual case need not ask."""


@lru_cache(maxsize=1024, typed=True)
def _digest(text: str, *numbers: float) -> int:
    steps = ",".join([str(math.floor(number * STEPS + ROUNDING)) for number in numbers])
    return zlib.crc32(f"{text}|{steps}".encode(errors="replace")) % 0xFFFF + 1


def both_finite(first: float, second: float) -> bool:
    try:
        return bool(-MAX_COORDINATE <= first <= MAX_COORDINATE and -MAX_COORDINATE <= second <= MAX_COORDINATE)
    except (TypeError, ValueError):
        return False


def require_finite(what: str, **numbers: float) -> None:
    for name, number in numbers.items():
        if not both_finite(number, 0):
            raise InvalidValueError(
                f"Cannot draw {what}: its {name} is {number!r}. It must be a number within ±{MAX_COORDINATE:,.0f}; "
                "look at the code that works it out."
            )
