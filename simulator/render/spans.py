"""Drawing a quad that is turned, scaled or solid: as a span of pixels in each row, less the ends that are hidden.

What such a quad hides is known only from its samples. So one that may hide others is sampled as it is listed, nearest
first, and its samples wait to be blended. The others are sampled when their turn comes.

A span is a few vectors long, and LLVM's unrolling would only slow it. So its loops step by `stages.shape[2]`, which is
LANES, but is not known to be.
"""

from __future__ import annotations

import numpy as np

from engine.graphics.placement import Placement, crossings, pixel_within
from simulator.render import bits, lanes
from simulator.render.blending import fill
from simulator.render.jit import Array, Record, inlined, inlined_without_nan
from simulator.render.sampling import sample_spans
from simulator.render.workspace import LANES, SPAN_ROWS


@inlined_without_nan
def find_edges(p: Placement, top: int, rows: int, edges: Array) -> None:
    left, right = float(p.left), float(p.right)
    for row in range(np.uint64(rows + -rows % SPAN_ROWS)):
        start, stop = crossings(p, np.int32(top + np.int64(row)))
        start = pixel_within(start, left, right)
        edges[0, row], edges[1, row] = start, pixel_within(stop, start, right)


@inlined
def list_spans(edges: Array, y: int, rows: int, covered: Array, spans: Array, listed: int) -> tuple[int, int]:
    """Add what shows of so many rows, from the band's row `y`. Returns the new `listed`, and the number of pixels."""
    count = 0
    for row in range(np.uint64(rows)):
        mask, start, stop = mask_row(covered, y), edges[0, row], edges[1, row]
        start, stop = start + bits.ones_from(mask + start), stop - bits.ones_before(mask + stop)
        span = spans[np.uint64(listed)]
        span.x, span.y, span.length = start, y, stop - start
        listed += stop > start  # else the next takes its place
        count, y = count + max(stop - start, 0), y + 1
    return listed, count


@inlined
def hide_spans(job: Record, count: int, scratch: int, covered: Array, spans: Array) -> None:
    """Mark the pixels whose samples are opaque."""
    samples, i = job.source, 0
    while i * LANES < count:
        lanes.store_opacity(scratch + i, lanes.load(samples + i * LANES * 4))
        i += 1
    opaque = scratch * 8
    for number in range(np.uint64(job.first_span), np.uint64(job.end_span)):
        span, x = spans[number], 0
        while x < span.length:
            bits.merge(mask_row(covered, span.y) + span.x + x, opaque + x, span.length - x)
            x += bits.AT_ONCE
        opaque += span.length


@inlined
def draw_spans(
    job: Record, quad: Record, placed: Array, top: int, pixels: int, pitch: int, scratch: int,
    stages: Array, spans: Array,
) -> None:  # fmt: skip
    samples, advance = scratch, 4
    if not job.source:
        fill(scratch, job.pitch, job.tint)
        advance = 0
    elif job.pitch:
        sample_spans(job, quad, placed, top, scratch, stages, spans)
    else:
        samples = job.source
    for number in range(np.uint64(job.first_span), np.uint64(job.end_span)):
        span, x = spans[number], 0
        target, length = pixels + span.y * pitch + span.x * 4, span.length
        while x < length - LANES:
            lanes.cover(target + x * 4, lanes.load(samples + x * 4))
            x += stages.shape[2]
        lanes.cover(target + x * 4, lanes.keep_first(lanes.load(samples + x * 4), length - x))
        samples += length * advance


@inlined
def mask_row(covered: Array, y: int) -> int:
    """The address, in bits, of this row's first pixel."""
    return (np.int64(covered.ctypes.data) + (y + 1) * covered.strides[0]) * 8
