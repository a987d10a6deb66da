"""The memory that the rasteriser works in. It reads and writes whole vectors, so all of it has room at the end."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from engine.graphics.display_list import Texture

LANES = 16  # pixels in a vector
BATCH = 1024  # pixels sampled at a time, so that every stage stays in the nearest cache
SPAN_ROWS = 8  # spans are worked out for a multiple of this many rows, which is a vector of floats

# The `Placement`s of a block of quads, with their boxes cut down to the clip. Each field's values lie side by side, at
# a distance from the other fields' that the compiler knows, so that it can store a vector of them at once.
BLOCK = 128
PLACED = np.dtype(
    [(name, "i8", BLOCK) for name in ("u", "u_x", "u_y", "v", "v_x", "v_y", "left", "top", "right", "bottom")]
    + [("xs", "f8", (4, BLOCK)), ("ys", "f8", (4, BLOCK)), ("upright", "i8", BLOCK), ("smooth", "i8", BLOCK)],
    align=True,
)
INDICES, WEIGHTS, SAMPLES, WHITE_ROW, STAGE_ROWS = range(5)


class Workspace(NamedTuple):
    frame: NDArray[np.uint32]  # RGBA
    stages: NDArray[np.uint32]  # a batch on its way from positions to samples, in the rows named above
    spans: NDArray[np.int64]  # for each row of the frame, where the quad in hand starts; then its lengths


@lru_cache(maxsize=2)
def workspace(width: int, height: int) -> Workspace:
    """Threads can share it, since the kernel holds the GIL."""
    pitch = (width + 2 * LANES - 1) // LANES * LANES
    stages = _aligned(STAGE_ROWS, BATCH + pitch + LANES)
    stages[WHITE_ROW] = 0xFFFFFFFF
    return Workspace(_aligned(height, pitch), stages, np.zeros((2, height + SPAN_ROWS), np.int64))


def _aligned(rows: int, columns: int) -> NDArray[np.uint32]:
    memory = np.zeros(rows * columns + LANES, np.uint32)
    start = -memory.ctypes.data // 4 % LANES
    return memory[start : start + rows * columns].reshape(rows, columns)


class Padded(NamedTuple):
    """A copy of a texture with a row and a vector after it: smooth sampling reads those, and gives them no weight."""

    revision: int
    memory: NDArray[np.uint32]
    entry: tuple[int, int, int, bool]  # address, width, height, and whether every texel is opaque


_padded: WeakKeyDictionary[Texture, Padded] = WeakKeyDictionary()


def padded(texture: Texture) -> Padded:
    copy = _padded.get(texture)
    if copy is None or copy.revision != texture.revision:
        texels = np.ascontiguousarray(texture.texels).view("<u4")
        height, width, _ = texels.shape
        memory = _aligned(1, (height + 1) * width + LANES)[0]
        memory[: texels.size] = texels.ravel()
        opaque = bool(texels.min(initial=0xFFFFFFFF) >> 24 == 255)
        copy = _padded[texture] = Padded(texture.revision, memory, (memory.ctypes.data, width, height, opaque))
    return copy
