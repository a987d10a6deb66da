"""What a frame would cost on the phone: its draw calls, its quads and its overdraw."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.frame.display_list import QUAD, Batch, Box, DisplayList, Texture
from engine.frame.placement import extent, place, snap, span
from simulator.render.clipping import pixel_clip
from simulator.render.runs import texture_runs

# For a pixel that is filled so many times; the last is for any more.
HEAT_COLORS = (
    (0, 0, 0), (30, 60, 150), (30, 160, 170), (70, 190, 80),
    (235, 220, 60), (245, 150, 40), (225, 50, 40), (255, 255, 255),
)  # fmt: skip


@dataclass(frozen=True)
class FrameStats:
    """What one frame would cost on the phone."""

    draw_calls: int
    """How many a batching renderer would make: one for each change of texture, blend mode or clip."""
    quads: int
    """Sprites, glyphs, tiles and the parts of shapes."""
    overdraw: float
    """The pixels filled, in screens. Clear texels count, as they do for a GPU."""
    triangles: int = 0
    """Those of meshes, polygons and polylines."""


class DrawCall(NamedTuple):
    """The state that a run of primitives shares."""

    texture: Texture | None  # None if all of them are plain colour
    blend: str
    clip: Box | None


def frame_stats(frame: DisplayList) -> FrameStats:
    """Measure a frame."""
    counts: Counter[bool] = Counter()
    for batch in frame.batches:
        counts[batch.primitives.dtype == QUAD] += len(batch.primitives)
    filled = sum(int(((right - left) * (bottom - top)).sum()) for left, top, right, bottom in _filled_boxes(frame))
    width, height = frame.pixel_size
    return FrameStats(len(draw_calls(frame)), counts[True], filled / max(width * height, 1), counts[False])


def draw_calls(frame: DisplayList) -> list[DrawCall]:
    """Those of a renderer that keeps the order, transforms vertices itself and has a white texel in each texture."""
    calls: list[DrawCall] = []
    for batch in frame.batches:
        for _, _, index in texture_runs(batch.primitives):
            call = DrawCall(None if index is None else frame.textures[index], batch.blend, batch.clip)
            if not calls or calls[-1][1:] != call[1:]:
                calls.append(call)
            elif calls[-1].texture is None:
                calls[-1] = call
            elif call.texture is not None and call.texture is not calls[-1].texture:
                calls.append(call)
    return calls


def overdraw_map(frame: DisplayList) -> NDArray[np.int32]:
    """Height × width: how many times each pixel is filled."""
    width, height = frame.pixel_size
    changes = np.zeros((height + 1, width + 1), np.int32)
    for left, top, right, bottom in _filled_boxes(frame):
        for y, x, change in ((top, left, 1), (top, right, -1), (bottom, left, -1), (bottom, right, 1)):
            np.add.at(changes, (y, x), np.int32(change))
    return changes.cumsum(1, np.int32).cumsum(0, np.int32)[:-1, :-1]


def heat_map(frame: DisplayList) -> NDArray[np.uint8]:
    """`overdraw_map` in `HEAT_COLORS`, as height × width × opaque RGBA."""
    colors = np.array([(*color, 255) for color in HEAT_COLORS], np.uint8)
    return colors.take(overdraw_map(frame), axis=0, mode="clip")


def _filled_boxes(frame: DisplayList) -> Iterator[tuple[Any, Any, Any, Any]]:
    """Arrays of boxes in pixels: one for each axis-aligned quad, and one for each row of anything else."""
    for batch in frame.batches:
        clip = pixel_clip(batch.clip, frame.scale, frame.pixel_size)
        xs, ys, aligned = _corners(batch, frame.scale)
        left, right = np.clip(extent(tuple(xs)), clip[0], max(clip[0], clip[2]))
        top, bottom = np.clip(extent(tuple(ys)), clip[1], max(clip[1], clip[3]))
        yield left[aligned], top[aligned], right[aligned], bottom[aligned]
        heights = np.where(aligned, 0, bottom - top).astype(np.intp)
        if len(which := np.arange(len(heights)).repeat(heights)):
            y = np.arange(len(which)) + (top + heights - heights.cumsum())[which]
            start, stop = span(SimpleNamespace(xs=xs[:, which], ys=ys[:, which]), y)  # type: ignore[arg-type]
            start = start.clip(left[which], right[which])
            yield start, y, stop.clip(start, right[which]), y + 1


def _corners(batch: Batch, scale: float) -> tuple[Any, Any, Any]:
    """4 × count x and y in pixels, a triangle's last corner twice, and whether each is an axis-aligned box."""
    if batch.primitives.dtype == QUAD:
        placed = place(batch.primitives, batch.matrix, scale)
        return np.array(placed.xs), np.array(placed.ys), placed.upright
    x, y = batch.primitives["xy"][:, [0, 1, 2, 2]].T.astype(np.float64)
    a, b, c, d, e, f = batch.matrix
    return snap((a * x + c * y + e) * scale), snap((b * x + d * y + f) * scale), np.zeros(x.shape[1], bool)
