"""The rasteriser's second step: for each band of rows, list what shows, nearest first, and draw the list backwards."""

from __future__ import annotations

import numpy as np

from engine.graphics.display_list import SOLID
from engine.graphics.placement import TEXEL
from simulator.render import lanes
from simulator.render.blending import fill, has_source, hides, tint_of
from simulator.render.jit import Array, inlined
from simulator.render.placing import placement_of
from simulator.render.sampling import sample_spans
from simulator.render.spans import draw_spans, find_edges, hide_spans, list_spans
from simulator.render.strips import draw_strip, list_strips
from simulator.render.workspace import LANES, MAX_JOBS, MAX_SPANS, MAX_WAITING, VECTOR


def draw_quads(
    quads: Array, placed: Array, textures: Array, background: int, rgb: Array,
    band: Array, hidden: Array, jobs: Array, stages: Array, edges: Array, spans: Array, covered: Array, samples: Array,
) -> None:  # fmt: skip
    height, width, _ = rgb.shape
    pixels, pitch = np.int64(band.ctypes.data), band.strides[0]
    scratch = np.int64(samples.ctypes.data) + MAX_WAITING
    for top in range(0, height, len(band)):
        bottom = min(top + len(band), height)
        fill(pixels, (bottom - top) * pitch, background)
        start, count = 0, len(quads)
        while start < len(quads):
            stop = min(start + count, len(quads))
            fill(hidden.ctypes.data, hidden.size, 0)
            fill(covered.ctypes.data, covered.size, 0)
            listed = list_jobs(
                quads, placed, textures, start, stop, top, bottom, width,
                band, hidden, jobs, stages, edges, spans, covered, scratch,
            )  # fmt: skip
            if listed < 0:  # too many at once: draw the farther quads first
                count = (count + 1) // 2
                continue
            while listed:
                listed -= 1
                job = jobs[np.uint64(listed)]
                if job.rows:
                    draw_strip(job, pixels, pitch)
                else:
                    draw_spans(job, quads[job.quad], placed, top, pixels, pitch, scratch, stages, spans)
            start = stop
        for y in range(top, bottom):
            to_rgb(rgb.ctypes.data + y * width * 3, pixels + (y - top) * pitch, width)


@inlined
def list_jobs(
    quads: Array, placed: Array, textures: Array, start: int, stop: int, band_top: int, band_bottom: int, width: int,
    band: Array, hidden: Array, jobs: Array, stages: Array, edges: Array, spans: Array, covered: Array, scratch: int,
) -> int:  # fmt: skip
    """Fill `jobs` for these quads, nearest first. Returns how many there are, or -1 if they do not fit."""
    listed, spanned, waiting = 0, 0, scratch - MAX_WAITING
    for number in range(stop - 1, start - 1, -1):
        quad = quads[np.uint64(number)]
        p, solid = placement_of(quad, placed, number), quad.flags & SOLID
        top, bottom = max(p.top, band_top), min(p.bottom, band_bottom)
        if (top >= bottom) | (p.left >= p.right) or not (solid or has_source(quad, textures)):
            continue
        if listed > MAX_JOBS or spanned > MAX_SPANS:
            return -1
        texture = textures[0 if solid else quad.texture]
        column, row = (p.u + p.left * TEXEL) // TEXEL, (p.v + top * TEXEL) // TEXEL
        one_to_one = p.upright and not p.smooth and p.u_x == TEXEL and p.v_y == TEXEL and (p.u_y | p.v_x) == 0
        within = 0 <= column <= p.columns - (p.right - p.left) and 0 <= row <= p.rows - (bottom - top)
        if one_to_one and within and not solid:
            box = p.left, top - band_top, p.right, bottom - band_top
            shift = quad.source[0] + column - p.left, quad.source[1] + row - (top - band_top)
            listed = list_strips(tint_of(quad), hides(quad), texture, box, shift, band, hidden, jobs, listed)
        else:
            job = jobs[np.uint64(listed)]
            job.quad, job.tint, job.rows, job.first_span = number, tint_of(quad), 0, spanned
            job.source = 0 if solid else texture.texels + (quad.source[1] * texture.stride + quad.source[0]) * 4
            job.pitch = (p.right - p.left if solid else texture.stride) * 4
            find_edges(p, top, bottom - top, edges)
            spanned, count = list_spans(edges, top - band_top, bottom - top, covered, spans, spanned)
            job.end_span = spanned
            if hides(quad) and not solid and number > start and waiting + count * 4 < scratch - VECTOR:
                sample_spans(job, quad, placed, band_top, waiting, stages, spans)
                job.source, job.pitch = waiting, 0
                hide_spans(job, count, scratch, covered, spans)
                waiting += count * 4
            listed += count > 0
        fills = p.upright and p.right - p.left == width and bottom - top == band_bottom - band_top
        if fills and hides(quad) and (solid or texture.all_opaque):
            break  # nothing shows through it
    return listed


@inlined
def to_rgb(target: int, source: int, width: int) -> None:
    x = 0
    while x <= width - LANES - 2:  # two pixels are more than the bytes that it spoils
        lanes.store_rgb(target + x * 3, lanes.load(source + x * 4))
        x += LANES
    while x < width:
        lanes.copy_rgb(target + x * 3, source + x * 4)
        x += 1
