"""A picture's thumbnail, which tells another picture from the same one saved again or packed."""

from __future__ import annotations

import math
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from engine.assets.images.image import Image, Pixels

# Recordings hold thumbnails, so these cannot change.
CELL_PIXELS = 8
MIN_CELLS = 8
MAX_CELLS = 32
CHANNELS = 6  # the mean red, green, blue and alpha of a cell, then its sharpest edge across and down
EDGE_DIVISOR = 4  # dithering and ringing change an edge more than they change a mean

# By how many of 255 levels a cell may differ: for any picture, and for those that were stored with some loss.
TOLERANCE = 10
LOSSY_TOLERANCES = {"16 bits": 20, "1-bit alpha": 20, "jpeg": 24, "pvrtc": 64}
_LOSSES = {
    "rgba4444": "16 bits",
    "argb4444": "16 bits",
    "rgb565": "16 bits",
    "rgba5551": "1-bit alpha",
    "argb1555": "1-bit alpha",
    "pvrtc4": "pvrtc",
    "pvrtc2": "pvrtc",
    "jpeg": "jpeg",
    "mpo": "jpeg",
    "webp": "jpeg",
}
_LOSS_CODES = ("", *LOSSY_TOLERANCES)


def thumbnail(texels: Pixels, image: Image) -> bytes:
    """Of premultiplied pixels that were cut from `image`: its rows, columns and kind of loss, then its channels."""
    rows = _cell_edges(texels.shape[0])
    columns = _cell_edges(texels.shape[1])
    # A row of cells at a time, so that numpy works along whole rows of bytes.
    sums = np.empty((len(rows) - 1, *texels.shape[1:]), np.int32)
    edges = np.zeros((2, *sums.shape), np.uint8)
    for index, (top, bottom) in enumerate(pairwise(rows.tolist())):
        band = texels[top:bottom]
        band.sum(axis=0, dtype=np.int32, out=sums[index])
        edges[0, index, 1:] = _largest_steps(band[:, 1:], band[:, :-1])
        first = max(top, 1)
        edges[1, index] = _largest_steps(texels[first:bottom], texels[first - 1 : bottom - 1])

    areas = np.outer(np.diff(rows), np.diff(columns))
    totals = np.add.reduceat(sums, columns[:-1], axis=1, dtype=np.int32)
    channels = list((np.moveaxis(totals, 2, 0) + areas // 2) // areas)
    # A cell's pixels and their channels lie side by side.
    sharpest = np.maximum.reduceat(edges.reshape(2, len(sums), -1), 4 * columns[:-1], axis=2)
    channels += list(sharpest // EDGE_DIVISOR)
    loss = _LOSSES.get(image.format) or _LOSSES.get(image.container, "")
    return bytes([*areas.shape, _LOSS_CODES.index(loss)]) + np.array(channels, np.uint8).tobytes()


def _largest_steps(one: Pixels, other: Pixels) -> Pixels:
    """For each column and channel, the largest difference in any row."""
    steps: Pixels = (np.maximum(one, other) - np.minimum(one, other)).max(axis=0, initial=0)
    return steps


def _cell_edges(side: int) -> NDArray[np.intp]:
    count = min(max(side // CELL_PIXELS, MIN_CELLS), MAX_CELLS, (side + 1) // 2)
    return np.arange(count + 1) * side // count


def picture_distance(one: bytes, other: bytes) -> float:
    """How far apart two thumbnails are. Up to 1, they are of the same picture."""
    if one[:2] != other[:2] or len(one) != len(other) or max(one[2], other[2]) >= len(_LOSS_CODES):
        return math.inf
    losses = {_LOSS_CODES[one[2]], _LOSS_CODES[other[2]]}
    cells = np.frombuffer(one[3:] + other[3:], np.uint8).reshape(2, CHANNELS, -1).astype(np.int16)
    differences = np.abs(cells[0] - cells[1])
    if "1-bit alpha" in losses and len(losses) > 1:
        # Each pixel's alpha was rounded to 0 or 255, which can move a soft cell by up to its own distance from those.
        alpha = cells[int(_LOSS_CODES[one[2]] == "1-bit alpha"), 3]
        differences[:4] -= np.minimum(alpha, 255 - alpha)
        differences = differences[:4]  # and makes every soft edge sharp
    tolerance = max(LOSSY_TOLERANCES.get(loss, TOLERANCE) for loss in losses)
    return float(differences.max()) / tolerance
