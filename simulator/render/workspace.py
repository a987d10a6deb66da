"""The memory that the rasteriser works in. It reads and writes whole vectors, so all of it has room at the end."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

LANES = 8  # pixels in a vector
VECTOR = LANES * 4  # its bytes
BAND_BYTES = 256 * 1024  # the frame is drawn a band of rows at a time, which stays in the second-level cache
BATCH = 512  # pixels sampled at a time, so that every stage stays in the nearest cache
SPAN_ROWS = 8  # spans are worked out for a multiple of this many rows, which is a vector of floats
STRIP_ROWS = VECTOR  # a strip is one vector wide, and this high: with a byte to a row, its mask is a vector too
MAX_JOBS = 16384
MAX_SPANS = 65536
MAX_WAITING = 1024 * 1024  # bytes of samples that wait to be blended

# The `Placement`s of a block of quads, with their boxes cut down to the clip. Each field's values lie side by side, at
# a distance from the other fields' that the compiler knows, so that it can store a vector of them at once.
BLOCK = 128
PLACED = np.dtype(
    [(name, "i8", BLOCK) for name in ("u", "u_x", "u_y", "v", "v_x", "v_y", "left", "top", "right", "bottom")]
    + [("xs", "f8", (4, BLOCK)), ("ys", "f8", (4, BLOCK)), ("upright", "i8", BLOCK), ("smooth", "i8", BLOCK)],
    align=True,
)
# A strip to draw, or with no `rows` a quad's spans. The two kinds share some bytes, so that a job stays one vector.
JOB = np.dtype(  # type: ignore[call-overload]  # numpy's stubs lack this form
    {
        "source": ("i8", 0),  # the address of its first texel, or of its samples once they are taken; 0 if it is solid
        "pitch": ("u4", 8),  # bytes from one row of texels to the next; 0 for samples; for a solid, its widest span's
        "tint": ("u4", 12),
        "target": ("u4", 16),  # bytes into the band
        "rows": ("u4", 20),  # these three have a bit for each
        "columns": ("u4", 24),
        "copied": ("u4", 28),  # the rows that need no blending
        "quad": ("u4", 16),
        "first_span": ("u4", 24),
        "end_span": ("u4", 28),
    },
    align=True,
)
SPAN = np.dtype([("x", "i4"), ("y", "i4"), ("length", "i4")], align=True)  # pixels of the band
US, VS, INDICES, STAGE_ROWS = range(4)


class Workspace(NamedTuple):
    band: NDArray[np.uint32]  # RGBA
    hidden: NDArray[np.uint8]  # the band's mask (see `texels.mask`) of what nearer quads hide
    jobs: NDArray[np.void]
    stages: NDArray[np.uint32]  # a batch on its way from positions to samples, in the rows named above
    edges: NDArray[np.int32]  # for each of its rows, where the quad in hand starts; then where it stops
    spans: NDArray[np.void]
    covered: NDArray[np.uint8]  # a bit for each pixel that nearer spans hide, row by row, with a spare row at each end
    samples: NDArray[np.uint32]  # those that wait, and then room for one quad's


@lru_cache(maxsize=2)
def workspace(width: int) -> Workspace:
    """Threads can share it, since the kernel holds the GIL."""
    vectors = (width - 1) // LANES + 2
    rows = max(BAND_BYTES // (vectors * VECTOR) // STRIP_ROWS, 1) * STRIP_ROWS
    return Workspace(
        aligned(rows, vectors * LANES),
        np.zeros((vectors, rows + STRIP_ROWS), np.uint8),
        np.zeros(MAX_JOBS + vectors * rows // STRIP_ROWS, JOB),  # and room for the one quad that fills it
        aligned(STAGE_ROWS, BATCH + (vectors + 2) * LANES).reshape(STAGE_ROWS, -1, LANES),
        np.zeros((2, rows + SPAN_ROWS), np.int32),
        np.zeros(MAX_SPANS + rows, SPAN),
        np.zeros((rows + 2, vectors + -vectors % VECTOR), np.uint8),
        aligned(1, MAX_WAITING // 4 + rows * vectors * LANES),
    )


def aligned(rows: int, columns: int) -> NDArray[np.uint32]:
    memory = np.zeros(rows * columns + LANES, np.uint32)
    start = -memory.ctypes.data // 4 % LANES
    return memory[start : start + rows * columns].reshape(rows, columns)
