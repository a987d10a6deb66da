"""Packs a chunk of frames, which `chunks.js` unpacks.

A chunk is a line of JSON, then the quads and then the triangles, each as columns of 32-bit integers. A column is stored
as it is or as its change since the frame before, and split into planes of bytes, which is what deflates best.
"""

from __future__ import annotations

import math
import zlib
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.frame.display_list import QUAD, REPEAT, ROTATED, SMOOTH, SOLID, TRIANGLE, Batch, DisplayList, Texture
from simulator.render.gpu.encoding import BLEND_ORDER
from simulator.tools.trace.rows import to_json

STEPS = 16  # to a pixel
DEGREE_STEPS = 64  # so that the far end of a line across the screen is within a tenth of a pixel
UV_STEPS = 2**16
FLAG_BITS = 5
SAMPLE = 4096  # records on which the two ways to store a column are tried
_DRAWN_FLAGS = SMOOTH | SOLID | ROTATED | REPEAT

Column = NDArray[np.int32]
Numbering = Callable[[Texture], int]


def pack_chunk(frames: Sequence[DisplayList], spans: Sequence[tuple[int, int]], number: Numbering) -> bytes:
    """Frames of one scale, each with the first and last frame number that it stands for."""
    zoom = max((abs(entry) for frame in frames for batch in frame.batches for entry in batch.matrix[:4]), default=1)
    steps = STEPS * frames[0].scale * 2 ** math.ceil(math.log2(min(max(zoom, 1), 256)))
    # What each of a record's leading floats is multiplied by. Its other words are stored as they are.
    quad_factors = [steps, steps, DEGREE_STEPS, *[steps] * 4]
    triangle_factors = [steps] * 6 + [UV_STEPS] * 6
    quads, quad_planes = _pack_records(frames, QUAD, quad_factors, number)
    triangles, triangle_planes = _pack_records(frames, TRIANGLE, triangle_factors, number)
    head = {
        "flagBits": FLAG_BITS,
        "solid": SOLID,
        "kinds": [quads, triangles],
        "pictures": [
            (
                first - spans[0][0],
                last - first,
                frame.pixel_size,
                frame.background,
                [_batch(batch, frame.scale) for batch in frame.batches],
            )
            for frame, (first, last) in zip(frames, spans, strict=True)
        ],
    }
    return zlib.compress(b"".join([to_json(head).encode(), b"\n", *quad_planes, *triangle_planes]), 4)


def _pack_records(
    frames: Sequence[DisplayList], dtype: np.dtype[np.void], factors: list[float], number: Numbering
) -> tuple[dict[str, Any], list[bytes]]:
    """How the records of one kind are stored, and their columns."""
    arrays = [[batch.primitives for batch in frame.batches if batch.primitives.dtype == dtype] for frame in frames]
    counts = np.array([sum(map(len, of_frame)) for of_frame in arrays])
    records = np.frombuffer(bytearray().join([array.tobytes() for of_frame in arrays for array in of_frame]), dtype)
    if dtype == QUAD:
        records["rotation"] = np.fmod(records["rotation"], 360)
    words = records.view(np.int32).reshape(-1, dtype.itemsize // 4)
    texture_word = dtype.fields["texture"][1] // 4  # type: ignore[index]
    columns = [
        *(_fixed(words[:, index].view(np.float32), factor) for index, factor in enumerate(factors)),
        *(np.ascontiguousarray(words[:, index]) for index in range(len(factors), texture_word)),
        _texture_numbers(frames, records, counts, number) << FLAG_BITS | records["flags"] & _DRAWN_FLAGS,
    ]
    earlier_counts = np.repeat([0, *counts[:-1]], counts)
    indices = np.arange(len(records))
    has_earlier = indices - np.repeat(np.cumsum(counts) - counts, counts) < earlier_counts
    earlier = np.where(has_earlier, indices - earlier_counts, len(records))
    changes = [column - np.append(column, np.int32(0)).take(earlier) for column in columns]
    as_changes = [_sample_size(change) <= _sample_size(plain) for change, plain in zip(changes, columns, strict=True)]
    planes = [_planes(changes[index] if chosen else columns[index]) for index, chosen in enumerate(as_changes)]
    return {"words": words.shape[1], "factors": factors, "asChanges": as_changes, "counts": counts.tolist()}, planes


def _fixed(values: NDArray[np.float32], factor: float) -> Column:
    # Upwards, since a pixel is drawn from the first centre at or past an edge: that way no edge crosses a centre.
    # Less a little, so that a whole number of pixels stays one at a fractional scale.
    return np.ceil(values.astype(np.float64) * factor - 0.02).clip(-(2**30), 2**30).astype(np.int32)


def _texture_numbers(
    frames: Sequence[DisplayList], records: NDArray[np.void], counts: NDArray[np.intp], number: Numbering
) -> Column:
    """Only the textures that are sampled get a number, and so a place in the page."""
    textures: list[Texture | None] = [None]
    offsets: dict[int, int] = {}
    for frame in frames:
        if id(frame.textures) not in offsets:
            offsets[id(frame.textures)] = len(textures)
            textures += frame.textures
    indices = np.repeat([offsets[id(frame.textures)] for frame in frames], counts) + records["texture"]
    indices *= records["flags"] & SOLID == 0
    numbers = np.zeros(len(textures), np.int32)
    for index in np.flatnonzero(np.bincount(indices)).tolist():
        if (texture := textures[index]) is not None:
            numbers[index] = number(texture)
    return numbers.take(indices)


def _batch(batch: Batch, scale: float) -> list[float]:
    """Its kind, blend and count, then its matrix and any clip in pixels."""
    numbers = (round(value * scale, 7) for value in (*batch.matrix, *(batch.clip or ())))
    return [int(batch.primitives.dtype != QUAD), BLEND_ORDER.index(batch.blend), len(batch.primitives), *numbers]


def _planes(column: Column) -> bytes:
    small_either_way = (column << 1) ^ (column >> 31)
    return small_either_way.astype("<i4", copy=False).view(np.uint8).reshape(-1, 4).T.tobytes()


def _sample_size(column: Column) -> int:
    return len(zlib.compress(_planes(column[-SAMPLE:]), 1))
