"""Sampling a quad's texels for its spans, a batch at a time."""

from __future__ import annotations

import numpy as np

from simulator.render import lanes
from simulator.render.blending import WHITE
from simulator.render.jit import Array, Record, called
from simulator.render.placing import placement_of
from simulator.render.workspace import BATCH, INDICES, US, VECTOR, VS


@called
def sample_spans(job: Record, quad: Record, placed: Array, top: int, samples: int, stages: Array, spans: Array) -> None:
    """Lay the samples end to end from that address. `top` is the band's first row.

    Each stage is a short loop of its own, which a processor overlaps far better than one long one.
    """
    p = placement_of(quad, placed, np.int64(job.quad))
    base, size = np.int64(stages.ctypes.data), stages.strides[0]
    us, vs, indices = base + US * size, base + VS * size, base + INDICES * size
    source, pitch, tint = job.source, np.int64(job.pitch), job.tint
    number, last = np.int64(job.first_span), np.int64(job.end_span)
    while number < last:
        end = 0
        while number < last and end < BATCH * 4:
            span, x = spans[np.uint64(number)], 0
            y, length = top + span.y, span.length
            u, v = p.u + span.x * p.u_x + y * p.u_y, p.v + span.x * p.v_x + y * p.v_y
            while x < length:
                lanes.store(us + end + x * 4, lanes.positions(u + x * p.u_x, p.u_x))
                lanes.store(vs + end + x * 4, lanes.positions(v + x * p.v_x, p.v_x))
                x += stages.shape[2]
            number, end = number + 1, end + length * 4
        for i in range(0, end, VECTOR):
            across, down = lanes.clamp(lanes.load(us + i), p.columns), lanes.clamp(lanes.load(vs + i), p.rows)
            lanes.store(indices + i, lanes.indices(across, down, pitch // 4))
            lanes.store(us + i, lanes.weights(across))
            lanes.store(vs + i, lanes.weights(down))
        if p.smooth:
            for i in range(0, end, VECTOR):
                upper = lanes.linear(source, indices + i, lanes.load(us + i))
                lower = lanes.linear(source + pitch, indices + i, lanes.load(us + i))
                lanes.store(samples + i, lanes.mix(upper, lower, lanes.load(vs + i)))
        else:
            for i in range(0, end, VECTOR):
                lanes.store(samples + i, lanes.nearest(source, indices + i))
        if tint != WHITE:
            for i in range(0, end, VECTOR):
                lanes.store(samples + i, lanes.tint(lanes.load(samples + i), tint))
        samples += end
