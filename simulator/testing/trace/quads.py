"""Packs a reel of display lists. `reels.js` unpacks it.

A reel is a line of JSON and then eleven columns of 32-bit integers, one for each quad. Each column is stored as it
is or as its change since the picture before, and split into planes of bytes, which is what deflates best.
"""

from __future__ import annotations

import math
import zlib
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from engine.graphics.display_list import ADDITIVE, QUAD, ROTATED, SMOOTH, SOLID, DisplayList, State, Texture
from simulator.testing.trace.packing import to_json

STEPS = 16  # to a pixel
DEGREE_STEPS = 64  # so that the far end of a line across the screen is within a tenth of a pixel
FLAG_BITS = 4
SAMPLE = 4096  # quads on which the two ways to store a column are tried
_DRAWN_FLAGS = SMOOTH | ADDITIVE | SOLID | ROTATED

Column = NDArray[np.int32]


def pack_quads(
    pictures: Sequence[DisplayList], spans: Sequence[tuple[int, int]], number: Callable[[Texture], int]
) -> bytes:
    quads = np.frombuffer(b"".join([picture.data for picture in pictures]), QUAD)
    counts = np.array([len(picture.data) // QUAD.itemsize for picture in pictures])
    zoom = max(abs(entry) for picture in pictures for state in picture.states for entry in (1, *state.matrix[:4]))
    steps = STEPS * pictures[0].scale * 2 ** math.ceil(math.log2(min(zoom, 256)))
    words = quads.view(np.int32).reshape(-1, QUAD.itemsize // 4)
    columns = [
        _fixed(quads["x"], steps),
        _fixed(quads["y"], steps),
        np.rint(np.fmod(quads["rotation"], 360) * DEGREE_STEPS).astype(np.int32),
        *(_fixed(quads[name], steps) for name in ("left", "top", "width", "height")),
        *(np.ascontiguousarray(words[:, index]) for index in (7, 8, 9)),  # the source area and the colour
        _texture_numbers(pictures, quads, counts, number) << FLAG_BITS | quads["flags"] & _DRAWN_FLAGS,
    ]
    earlier_counts = np.repeat([0, *counts[:-1]], counts)
    indices = np.arange(len(quads))
    has_earlier = indices - np.repeat(np.cumsum(counts) - counts, counts) < earlier_counts
    earlier = np.where(has_earlier, indices - earlier_counts, len(quads))
    changes = [column - np.append(column, np.int32(0)).take(earlier) for column in columns]
    as_changes = [_sample_size(change) <= _sample_size(plain) for change, plain in zip(changes, columns, strict=True)]
    head = {
        "steps": steps,
        "degreeSteps": DEGREE_STEPS,
        "scale": pictures[0].scale,
        "asChanges": as_changes,
        "pictures": [
            (first - spans[0][0], last - first, count, picture.size, [_state(state) for state in picture.states])
            for picture, (first, last), count in zip(pictures, spans, counts.tolist(), strict=True)
        ],
    }
    body = [_planes(changes[index] if chosen else columns[index]) for index, chosen in enumerate(as_changes)]
    return zlib.compress(b"".join([to_json(head).encode(), b"\n", *body]), 4)


def _fixed(values: NDArray[np.float32], steps: float) -> Column:
    # Upwards, since a pixel is drawn from the first centre at or past an edge: that way no edge crosses a centre.
    return np.ceil(values * np.float32(steps)).clip(-(2**30), 2**30).astype(np.int32)


def _texture_numbers(
    pictures: Sequence[DisplayList], quads: NDArray[np.void], counts: NDArray[np.intp], number: Callable[[Texture], int]
) -> Column:
    """Only the textures that are sampled get a number, and so a place in the page."""
    textures: list[Texture | None] = [None]
    offsets: dict[int, int] = {}
    for picture in pictures:
        if id(picture.textures) not in offsets:
            offsets[id(picture.textures)] = len(textures)
            textures += picture.textures
    indices = np.repeat([offsets[id(picture.textures)] for picture in pictures], counts) + quads["texture"]
    indices *= quads["flags"] & SOLID == 0
    numbers = np.zeros(len(textures), np.int32)
    for index in np.flatnonzero(np.bincount(indices)).tolist():
        if (texture := textures[index]) is not None:
            numbers[index] = number(texture)
    return numbers.take(indices)


def _state(state: State) -> list[float]:
    return [state.start, *(round(value, 5) for value in (*state.matrix, *(state.clip or ())))]


def _planes(column: Column) -> bytes:
    small_either_way = (column << 1) ^ (column >> 31)
    return small_either_way.astype("<i4", copy=False).view(np.uint8).reshape(-1, 4).T.tobytes()


def _sample_size(column: Column) -> int:
    return len(zlib.compress(_planes(column[-SAMPLE:]), 1))
