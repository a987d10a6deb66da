"""What a frame would cost on the phone: its draw calls, its quads and its overdraw."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.frame.passes import QUAD, Batch, Box, Drawing, Pass, Sampled, Target
from engine.frame.placement import extent, pixel_clip, place, snap, span

# For a pixel that is filled so many times; the last is for any more.
HEAT_COLORS = (
    (0, 0, 0),
    (30, 60, 150),
    (30, 160, 170),
    (70, 190, 80),
    (235, 220, 60),
    (245, 150, 40),
    (225, 50, 40),
    (255, 255, 255),
)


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

    texture: Sampled | None  # None if all of them are plain colour
    blend: str
    clip: Box | None
    target: Target


def frame_stats(frame: Drawing) -> FrameStats:
    """Measure all of a frame's passes. A kept target was paid for when it was drawn, and counts only as a texture."""
    quads = 0
    triangles = 0
    filled = 0
    for render_pass in frame.passes:
        for batch in render_pass.batches:
            if batch.primitives.dtype == QUAD:
                quads += len(batch.primitives)
            else:
                triangles += len(batch.primitives)
        for left, top, right, bottom in _filled_boxes(render_pass):
            filled += int(((right - left) * (bottom - top)).sum())
    width, height = frame.passes[-1].target.size
    overdraw = filled / max(width * height, 1)
    return FrameStats(draw_calls=len(draw_calls(frame)), quads=quads, overdraw=overdraw, triangles=triangles)


def draw_calls(frame: Drawing) -> list[DrawCall]:
    """Those of a renderer that keeps the order, transforms vertices itself and has a white texel in each texture."""
    return [call for render_pass in frame.passes for call in _draw_calls_of(render_pass)]


def overdraw_map(frame: Drawing) -> NDArray[np.int32]:
    """Height × width: how many times each pixel of the screen is filled. Other targets have no place on it."""
    screen = frame.passes[-1]
    width, height = screen.target.size
    changes = np.zeros((height + 1, width + 1), np.int32)
    for left, top, right, bottom in _filled_boxes(screen):
        for y, x, change in ((top, left, 1), (top, right, -1), (bottom, left, -1), (bottom, right, 1)):
            np.add.at(changes, (y, x), np.int32(change))
    return changes.cumsum(1, np.int32).cumsum(0, np.int32)[:-1, :-1]


def heat_map(frame: Drawing) -> NDArray[np.uint8]:
    """`overdraw_map` in `HEAT_COLORS`, as height × width × opaque RGBA."""
    colors = np.array([(*color, 255) for color in HEAT_COLORS], np.uint8)
    return colors.take(overdraw_map(frame), axis=0, mode="clip")


def _draw_calls_of(render_pass: Pass) -> list[DrawCall]:
    calls: list[DrawCall] = []
    for batch in render_pass.batches:
        for _, _, index in batch.texture_runs():
            texture = None if index is None else render_pass.textures[index]
            call = DrawCall(texture, batch.blend, batch.clip, render_pass.target)
            if not calls or (calls[-1].blend, calls[-1].clip) != (call.blend, call.clip):
                calls.append(call)
            elif calls[-1].texture is None:
                calls[-1] = call
            elif texture is not None and texture is not calls[-1].texture:
                calls.append(call)
    return calls


def _filled_boxes(render_pass: Pass) -> Iterator[tuple[Any, Any, Any, Any]]:
    """Arrays of boxes in pixels: one for each axis-aligned quad, and one for each row of anything else."""
    for batch in render_pass.batches:
        clip = pixel_clip(batch.clip, render_pass.scale, render_pass.target.size)
        xs, ys, aligned = _corners(batch, render_pass.scale)
        left, right = np.clip(extent(tuple(xs)), clip[0], max(clip[0], clip[2]))
        top, bottom = np.clip(extent(tuple(ys)), clip[1], max(clip[1], clip[3]))
        yield left[aligned], top[aligned], right[aligned], bottom[aligned]
        heights = np.where(aligned, 0, bottom - top).astype(np.intp)
        which = np.arange(len(heights)).repeat(heights)
        if len(which):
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
