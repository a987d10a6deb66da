"""Each texture as the rasteriser reads it, made when it is first drawn and kept for as long as it lives."""

from __future__ import annotations

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from engine.graphics.display_list import Texture
from simulator.render.workspace import LANES, STRIP_ROWS, aligned

# Where a `Prepared` texture is. `inked` and `opaque` are the addresses of its masks' columns for texel 0.
ENTRY = np.dtype([(name, "i8") for name in ("texels", "width", "height", "stride", "inked", "opaque", "all_opaque")])
NOTHING = bytes(ENTRY.itemsize)


class Prepared(NamedTuple):
    revision: int
    memory: tuple[NDArray[np.uint32], NDArray[np.uint8], NDArray[np.uint8]]
    entry: bytes


_prepared: WeakKeyDictionary[Texture, Prepared] = WeakKeyDictionary()


def prepared(texture: Texture) -> Prepared:
    """The texels get a clear margin. Strips and smooth sampling read it, and give it no weight."""
    known = _prepared.get(texture)
    if known is None or known.revision != texture.revision:
        texels = np.ascontiguousarray(texture.texels).view("<u4")[..., 0]
        height, width = texels.shape
        padded = aligned(height + 2, LANES + width)
        padded[:height, LANES:] = texels
        is_opaque = texels >= 0xFF000000
        inked, opaque = mask(texels != 0), mask(is_opaque)
        addresses = inked[LANES:].ctypes.data, opaque[LANES:].ctypes.data
        entry = (padded[:, LANES:].ctypes.data, width, height, padded.shape[1], *addresses, is_opaque.all())
        known = _prepared[texture] = Prepared(
            texture.revision, (padded, inked, opaque), np.array(entry, ENTRY).tobytes()
        )
    return known


def mask(marked: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """Bit `i` of `mask[LANES + x, y]` is `marked[y, x + i]`, so that one load gives the whole of a strip."""
    height, width = marked.shape
    bits = np.zeros((LANES + width + STRIP_ROWS, height), np.uint8)
    bits[LANES : LANES + width] = marked.T
    for step in (1, 2, 4):
        bits[:-step] |= bits[step:] * np.uint8(1 << step)
    return bits
