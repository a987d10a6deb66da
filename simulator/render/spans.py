"""Drawing a quad that is turned, scaled or solid: find each row's span, then sample and blend a batch at a time.

A span is a few vectors long, and LLVM's unrolling would only slow it. So its loops step by `stages.shape[2]`, which is
LANES, but is not known to be.
"""

from __future__ import annotations

import numpy as np

from engine.graphics.placement import Placement, crossings, pixel_within
from simulator.render import lanes
from simulator.render.blending import WHITE, fill
from simulator.render.jit import Array, Record, inlined, inlined_without_nan
from simulator.render.workspace import BATCH, INDICES, LANES, SAMPLES, SPAN_ROWS, US, VECTOR, VS


@inlined
def draw_spans(
    job: Record, p: Placement, band_top: int, band_bottom: int, pixels: int, pitch: int, stages: Array, spans: Array
) -> None:
    top, step = max(p.top, band_top), stages.shape[2]
    first, rows = 0, min(p.bottom, band_bottom) - top
    find_spans(p, top, rows, spans)
    samples, pixels = np.int64(stages[SAMPLES].ctypes.data), pixels + (top - band_top) * pitch
    while first < rows:
        if job.source:
            end, count = locate_batch(p, top, first, rows, pixels, pitch, stages, spans)
            sample_batch(p, job, count, stages)
        else:
            end = rows
            fill(samples, (p.right - p.left) * 4, job.tint)
        source, advance = samples, 4 if job.source else 0
        for row in range(np.uint64(first), np.uint64(end)):
            target, length, x = pixels + np.int64(row) * pitch + spans[0, row] * 4, np.int64(spans[1, row]), 0
            while x < length - LANES:
                lanes.cover(target + x * 4, lanes.load(source + x * 4))
                x += step
            lanes.cover(target + x * 4, lanes.keep_first(lanes.load(source + x * 4), length - x))
            source += length * advance
        first = end


@inlined_without_nan
def find_spans(p: Placement, top: int, rows: int, spans: Array) -> None:
    left, right = float(p.left), float(p.right)
    for row in range(np.uint64(rows + -rows % SPAN_ROWS)):
        start, stop = crossings(p, np.int32(top + np.int64(row)))
        start = pixel_within(start, left, right)
        spans[0, row], spans[1, row] = start, pixel_within(stop, start, right) - start


@inlined
def locate_batch(
    p: Placement, top: int, row: int, rows: int, pixels: int, pitch: int, stages: Array, spans: Array
) -> tuple[int, int]:
    """Lay the positions of some spans end to end. Returns the row after the last, and the number of pixels."""
    us, vs, count = np.int64(stages[US].ctypes.data), np.int64(stages[VS].ctypes.data), 0
    while row < rows and count < BATCH:
        start, length, x = spans[0, np.uint64(row)], spans[1, np.uint64(row)], 0
        u, v = p.u + start * p.u_x + (top + row) * p.u_y, p.v + start * p.v_x + (top + row) * p.v_y
        lanes.prefetch(pixels + row * pitch + start * 4)
        while x < length:
            lanes.prefetch(pixels + row * pitch + (start + x + LANES) * 4)  # for when these are blended
            lanes.store(us + (count + x) * 4, lanes.positions(u + x * p.u_x, p.u_x))
            lanes.store(vs + (count + x) * 4, lanes.positions(v + x * p.v_x, p.v_x))
            x += stages.shape[2]
        count, row = count + length, row + 1
    return row, count


@inlined
def sample_batch(p: Placement, job: Record, count: int, stages: Array) -> None:
    """Each stage is a short loop of its own, which a processor overlaps far better than one long one."""
    base, size = np.int64(stages.ctypes.data), stages.strides[0]
    us, vs, indices, samples = base + US * size, base + VS * size, base + INDICES * size, base + SAMPLES * size
    source, pitch, tint = job.source, np.int64(job.pitch), job.tint
    step, end = VECTOR, count * 4
    for i in range(0, end, step):
        across, down = lanes.clamp(lanes.load(us + i), p.columns), lanes.clamp(lanes.load(vs + i), p.rows)
        lanes.store(indices + i, lanes.indices(across, down, pitch // 4))
        lanes.store(us + i, lanes.weights(across))
        lanes.store(vs + i, lanes.weights(down))
    if p.smooth:
        for i in range(0, end, step):
            upper = lanes.linear(source, indices + i, lanes.load(us + i))
            lower = lanes.linear(source + pitch, indices + i, lanes.load(us + i))
            lanes.store(samples + i, lanes.mix(upper, lower, lanes.load(vs + i)))
    else:
        for i in range(0, end, step):
            lanes.store(samples + i, lanes.nearest(source, indices + i))
    if tint != WHITE:
        for i in range(0, end, step):
            lanes.store(samples + i, lanes.tint(lanes.load(samples + i), tint))
