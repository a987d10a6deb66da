"""Drawing a quad that lays texels one to one on pixels, as most sprites and all text do.

It is cut into strips, each one vector wide. A row of a strip is skipped if it is clear or hidden, and copied if opaque.
"""

from __future__ import annotations

import numpy as np

from simulator.render import lanes
from simulator.render.blending import WHITE
from simulator.render.jit import Array, Record, inlined
from simulator.render.workspace import LANES, STRIP_ROWS


@inlined
def list_strips(
    tint: int, hiding: bool, texture: Record, box: tuple[int, int, int, int], shift: tuple[int, int],
    band: Array, hidden: Array, jobs: Array, listed: int,
) -> int:  # fmt: skip
    """The band's pixel (x, y), within `box`, shows the texel at (x, y) + `shift`. Returns the new `listed`."""
    left, y, right, bottom = box
    while y < bottom:
        x, v = left // LANES * LANES, y + shift[1]
        while x < right:
            u = x + shift[0]
            columns = 255 << max(left - x, 0) & 255 >> max(x + LANES - right, 0)
            area, mask = lanes.area(columns, bottom - y), u * texture.height + v
            nearer = np.int64(hidden.ctypes.data) + x // LANES * hidden.strides[0] + y
            job = jobs[np.uint64(listed)]
            job.tint, job.columns, job.pitch = tint, columns, texture.stride * 4
            job.source = texture.texels + (v * texture.stride + u) * 4
            job.target = y * band.strides[0] + x * 4
            job.rows = lanes.rows_showing(area, texture.inked + mask, nearer)
            opaque = lanes.hide(area, texture.opaque + mask, nearer) if hiding else 0
            job.copied = opaque if tint == WHITE else 0
            listed += job.rows != 0  # else the next takes its place
            x += LANES
        y += STRIP_ROWS
    return listed


@inlined
def draw_strip(job: Record, pixels: int, pitch: int) -> None:
    source, source_pitch, target = job.source, np.int64(job.pitch), pixels + job.target
    columns, tint = np.int64(job.columns), job.tint
    rows = np.int64(job.rows & job.copied)
    while rows:
        row, rows = lanes.lowest_bit(rows), rows & rows - 1
        lanes.store(target + row * pitch, lanes.load(source + row * source_pitch))
    rows = np.int64(job.rows & ~job.copied)
    while rows and tint == WHITE:
        row, rows = lanes.lowest_bit(rows), rows & rows - 1
        lanes.cover(target + row * pitch, lanes.keep(lanes.load(source + row * source_pitch), columns))
    while rows:
        row, rows = lanes.lowest_bit(rows), rows & rows - 1
        lanes.cover(
            target + row * pitch, lanes.tint(lanes.keep(lanes.load(source + row * source_pitch), columns), tint)
        )
