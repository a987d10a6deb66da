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

from engine.frame.passes import REPEAT, ROTATED, SMOOTH, SOLID, Drawing, KeptTarget, Pass, Texture
from simulator.render.gpu.encoding import NO_TEXTURE, PROGRAMS, GPUBatch, TextureKeys, gpu_batches
from simulator.render.gpu.shaders import RECORDS, byte_offsets
from simulator.tools.trace.rows import to_json

STEPS = 16  # to a pixel
DEGREE_STEPS = 64  # so that the far end of a line across the screen is within a tenth of a pixel
UV_STEPS = 2**16
FLAG_BITS = 5
SAMPLE = 4096  # records on which the two ways to store a column are tried
_DRAWN_FLAGS = SMOOTH | SOLID | ROTATED | REPEAT
_COPIED_FIELDS = ("source", "color")

Column = NDArray[np.int32]
KeyOf = Callable[[Texture | KeptTarget], int]
PassBatches = tuple[Pass, list[GPUBatch]]


def pack_chunk(frames: Sequence[Drawing], spans: Sequence[tuple[int, int]], key_of: KeyOf) -> bytes:
    """Frames, each with the first and last frame number that it stands for."""
    planned = []
    pictures = []
    for frame, (first, last) in zip(frames, spans, strict=True):
        passes = [(render_pass, gpu_batches(render_pass)) for render_pass in frame.passes]
        planned.append(passes)
        pictures.append((first - spans[0][0], last - first, [_describe(*each) for each in passes]))
    steps = _steps_to_a_unit(planned)
    kinds = []
    planes = []
    for program in range(len(PROGRAMS)):
        kind, its_planes = _pack_records(planned, program, steps, key_of)
        kinds.append(kind)
        planes += its_planes
    head = {"flagBits": FLAG_BITS, "kinds": kinds, "pictures": pictures}
    return zlib.compress(b"".join([to_json(head).encode(), b"\n", *planes]), 4)


def _describe(render_pass: Pass, batches: list[GPUBatch]) -> tuple[Any, ...]:
    """A pass's size and background, and each batch's program, blend, count, matrix, and clip if it has one."""
    target = render_pass.target
    rows = []
    for batch, program, blend, clip, matrix in batches:
        row = [program, blend, len(batch.primitives), *(round(value, 7) for value in matrix)]
        if clip != (0, 0, *target.size):
            row += clip
        rows.append(row)
    return *target.size, target.background, rows


def _steps_to_a_unit(frames: list[list[PassBatches]]) -> float:
    """How finely lengths are stored: to STEPS of a pixel, in the batch that magnifies them most."""
    scale = 0.0
    zoom = 1.0
    for passes in frames:
        for render_pass, _ in passes:
            scale = max(scale, render_pass.scale)
            for batch in render_pass.batches:
                zoom = max(zoom, *map(abs, batch.matrix[:4]))
    return STEPS * scale * 2 ** math.ceil(math.log2(min(zoom, 256)))


def _pack_records(
    frames: list[list[PassBatches]], program: int, steps: float, key_of: KeyOf
) -> tuple[dict[str, Any], list[bytes]]:
    """How the records of one program are stored, and their columns. The last holds their textures' keys and flags."""
    records, keys, counts = _gather(frames, program, key_of)
    if "rotation" in (records.dtype.names or ()):
        records["rotation"] = np.fmod(records["rotation"], 360)
    words = records.view(np.int32).reshape(-1, records.itemsize // 4)
    stored = _stored_words(PROGRAMS[program], steps)
    columns = []
    for word, factor in stored:
        if factor:
            columns.append(_fixed(words[:, word].view(np.float32), factor))
        else:
            columns.append(np.ascontiguousarray(words[:, word]))
    columns.append(keys << FLAG_BITS | records["flags"] & _DRAWN_FLAGS)

    earlier = _earlier_records(counts)
    as_changes = []
    planes = []
    for column in columns:
        change = column - np.append(column, np.int32(0)).take(earlier)
        is_smaller = _sample_size(change) <= _sample_size(column)
        as_changes.append(is_smaller)
        planes.append(_planes(change if is_smaller else column))
    return {"stored": stored, "asChanges": as_changes, "counts": counts}, planes


def _gather(frames: list[list[PassBatches]], program: int, key_of: KeyOf) -> tuple[NDArray[np.void], Column, list[int]]:
    """A copy of one program's records, the key of each one's texture, and how many each frame has."""
    dtype = RECORDS[PROGRAMS[program]]
    data = bytearray()
    keys = [np.zeros(0, np.int32)]
    counts = []
    for passes in frames:
        texture_keys = TextureKeys(key_of)
        start = len(data)
        for render_pass, batches in passes:
            joined = b"".join([each.batch.primitives.tobytes() for each in batches if each.program == program])
            if joined:
                data += joined
                keys.append(_keys_of(np.frombuffer(joined, dtype), render_pass, texture_keys))
            texture_keys.end_pass(render_pass)
        counts.append((len(data) - start) // dtype.itemsize)
    return np.frombuffer(data, dtype), np.concatenate(keys), counts


def _keys_of(records: NDArray[np.void], render_pass: Pass, texture_keys: TextureKeys) -> Column:
    """Only the textures that are sampled are given a key, and so a place in the page."""
    unsampled = len(render_pass.textures)
    indices = np.where(records["flags"] & SOLID, unsampled, records["texture"].astype(np.intp))
    keys = np.full(unsampled + 1, NO_TEXTURE, np.int32)
    for index in np.flatnonzero(np.bincount(indices)[:unsampled]).tolist():
        keys[index] = texture_keys.key(render_pass.textures[index])
    return keys.take(indices, mode="clip")


def _stored_words(program: str, steps: float) -> list[tuple[int, float]]:
    """Each word of a record that has a column to itself, and what it is multiplied by, or 0 if it is no float."""
    factors = {"rotation": DEGREE_STEPS, "uv": UV_STEPS}
    stored = []
    for name, offset in byte_offsets(program).items():
        field = RECORDS[program][name]
        is_float = field.base.kind == "f"
        if is_float or name in _COPIED_FIELDS:
            factor = factors.get(name, steps) if is_float else 0
            stored += [(offset // 4 + word, factor) for word in range(field.itemsize // 4)]
    return stored


def _earlier_records(counts: list[int]) -> NDArray[np.intp]:
    """For each record, the index of the one at its place in the frame before, or the total if there is none."""
    total = sum(counts)
    indices = np.arange(total)
    places = indices - np.repeat(np.cumsum(counts) - counts, counts)
    earlier_counts = np.repeat([0, *counts[:-1]], counts)
    return np.where(places < earlier_counts, indices - earlier_counts, total)


def _fixed(values: NDArray[np.float32], factor: float) -> Column:
    # Upwards, since a pixel is drawn from the first centre at or past an edge: that way no edge crosses a centre.
    # Less a little, so that a whole number of pixels stays one at a fractional scale.
    return np.ceil(values.astype(np.float64) * factor - 0.02).clip(-(2**30), 2**30).astype(np.int32)


def _planes(column: Column) -> bytes:
    small_either_way = (column << 1) ^ (column >> 31)
    return small_either_way.astype("<i4", copy=False).view(np.uint8).reshape(-1, 4).T.tobytes()


def _sample_size(column: Column) -> int:
    return len(zlib.compress(_planes(column[-SAMPLE:]), 1))
