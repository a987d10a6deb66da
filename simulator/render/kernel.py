"""The rasteriser's loops, which numba compiles: `place_quads`, then `draw_quads`.

Pixels are reached by address and nothing is checked on the way, so each index is bounded where it is made: pixels by
the clip, texels by the source. Counters are unsigned where that spares numba's test for a negative index.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numba import njit
from numba.extending import register_jitable

from engine.graphics import placement
from engine.graphics.display_list import ADDITIVE, SOLID
from engine.graphics.placement import TEXEL, Placement, clip_edge, locate, span
from simulator.render import lanes
from simulator.render.workspace import BATCH, BLOCK, INDICES, LANES, SAMPLES, SPAN_ROWS, WEIGHTS, WHITE_ROW

Array = Any  # numba knows more of these than a type checker can
Record = Any
VECTOR = LANES * 4  # bytes
WHITE = 0xFFFFFFFF
OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}  # no exceptions, no reference counts

# Both end up inlined, and the choice only shortens compiling: numba is slow to inline, and LLVM would otherwise
# optimise each loop again at every level of calls.
inlined = njit(inline="always")
separate = register_jitable(forceinline=True, **OPTIONS)
for _name in ("locate", "span", "clip_edge", "sin_cos", "extent", "first_pixel", "snap", "fixed", "clamp"):
    separate(getattr(placement, _name))


def place_quads(quads: Array, states: Array, scale: float, width: int, height: int, placed: Array) -> None:
    """A loop of its own with no branches, so that LLVM places eight quads at a time."""
    start = 0
    for index in range(len(states)):
        state = states[index]
        stop = min(max(int(state[1]), start), len(quads))
        matrix = state[2], state[3], state[4], state[5], state[6], state[7]
        left, top = max(clip_edge(state[8], scale), 0), max(clip_edge(state[9], scale), 0)
        right, bottom = min(clip_edge(state[10], scale), width), min(clip_edge(state[11], scale), height)
        while start < stop:
            out, first = placed[start // BLOCK], start // BLOCK * BLOCK
            for i in range(np.uint64(start - first), np.uint64(min(stop - first, BLOCK))):
                quad = quads[np.uint64(first) + i]
                box = quad.left * 1.0, quad.top * 1.0, quad.width * 1.0, quad.height * 1.0  # 1.0 widens to float64
                columns, rows, flags = np.int64(quad.source[2]), np.int64(quad.source[3]), np.int64(quad.flags)
                p = locate(quad.x * 1.0, quad.y * 1.0, quad.rotation * 1.0, box, columns, rows, flags, matrix, scale)
                out.left[i], out.right[i] = max(p.left, left), min(p.right, right)
                out.top[i], out.bottom[i] = max(p.top, top), min(p.bottom, bottom)
                out.upright[i], out.smooth[i] = p.upright, p.smooth
                out.xs[0, i], out.xs[1, i], out.xs[2, i], out.xs[3, i] = p.xs
                out.ys[0, i], out.ys[1, i], out.ys[2, i], out.ys[3, i] = p.ys
                out.u[i], out.u_x[i], out.u_y[i] = p.u, p.u_x, p.u_y
                out.v[i], out.v_x[i], out.v_y[i] = p.v, p.v_x, p.v_y
            start = min(stop, first + BLOCK)


@separate
def placement_of(quad: Record, placed: Array, number: int) -> Placement:
    b, i = placed[np.uint64(number // BLOCK)], np.uint64(number % BLOCK)
    xs, ys = (b.xs[0, i], b.xs[1, i], b.xs[2, i], b.xs[3, i]), (b.ys[0, i], b.ys[1, i], b.ys[2, i], b.ys[3, i])
    return Placement(
        b.left[i], b.top[i], b.right[i], b.bottom[i], b.upright[i], xs, ys, b.smooth[i],
        b.u[i], b.u_x[i], b.u_y[i], b.v[i], b.v_x[i], b.v_y[i], np.int64(quad.source[2]), np.int64(quad.source[3]),
    )  # fmt: skip


def draw_quads(
    quads: Array, placed: Array, textures: Array, background: int, frame: Array, stages: Array, spans: Array, rgb: Array
) -> None:
    height, width, _ = rgb.shape
    pixels, pitch = np.int64(frame.ctypes.data), frame.strides[0]
    for offset in range(0, height * pitch, VECTOR):
        lanes.store(pixels + offset, lanes.repeat(background))
    for number in range(first_visible(quads, placed, textures, width, height), len(quads)):
        quad, p = quads[number], placement_of(quads[number], placed, number)
        source, stride = find_source(quad, textures)
        if p.left >= p.right or p.top >= p.bottom or not (source or quad.flags & SOLID):
            continue
        column, row = (p.u + p.left * TEXEL) // TEXEL, (p.v + p.top * TEXEL) // TEXEL
        across, down = p.right - p.left, p.bottom - p.top
        one_to_one = p.upright and not p.smooth and p.u_x == TEXEL and p.v_y == TEXEL and (p.u_y | p.v_x) == 0
        within = 0 <= column <= p.columns - across and 0 <= row <= p.rows - down
        if one_to_one and within and color_of(quad) == WHITE and not quad.flags & (SOLID | ADDITIVE):
            source += (row * stride + column) * 4
            blit(pixels + p.top * pitch + p.left * 4, pitch, source, stride * 4, across, down)
        else:
            draw_spans(quad, p, source, stride, pixels, pitch, stages, spans)
    for y in range(height):
        for x in range(0, width - LANES + 1, LANES):
            lanes.store_rgb(rgb.ctypes.data + (y * width + x) * 3, lanes.load(pixels + y * pitch + x * 4))
        for x in range(width - width % LANES, width):
            rgb[y, x, 0], rgb[y, x, 1], rgb[y, x, 2] = frame[y, x], frame[y, x] >> 8, frame[y, x] >> 16


@inlined
def first_visible(quads: Array, placed: Array, textures: Array, width: int, height: int) -> int:
    """Nothing shows through an opaque quad that fills the frame, so drawing starts at the last of them."""
    for number in range(len(quads) - 1, 0, -1):
        quad, p = quads[number], placement_of(quads[number], placed, number)
        fills = p.right - p.left == width and p.bottom - p.top == height and p.upright
        covers = fills and quad.color[3] == 255 and not quad.flags & ADDITIVE
        if covers and (quad.flags & SOLID or (find_source(quad, textures)[0] and textures[quad.texture, 3])):
            return number
    return 0


@inlined
def find_source(quad: Record, textures: Array) -> tuple[int, int]:
    """The address of the source's first texel and its texture's width; zeros unless all of it is in that texture."""
    if quad.texture < len(textures):
        address, width, height = textures[quad.texture, 0], textures[quad.texture, 1], textures[quad.texture, 2]
        column, row, columns, rows = quad.source[0], quad.source[1], quad.source[2], quad.source[3]
        if 0 < columns <= width - column and 0 < rows <= height - row:
            return address + (row * width + column) * 4, width
    return 0, 0


@inlined
def color_of(quad: Record) -> int:
    return quad.color[0] | quad.color[1] << 8 | quad.color[2] << 16 | quad.color[3] << 24


@inlined
def blit(target: int, pitch: int, source: int, source_pitch: int, width: int, height: int) -> None:
    """The commonest quad: texel for pixel, untinted. It needs no sampling."""
    whole, rest = width // LANES * VECTOR, width % LANES
    for _ in range(height):
        x = 0
        while x < whole:
            lanes.store(target + x, lanes.cover(lanes.load(target + x), lanes.load(source + x)))
            x += VECTOR
        if rest:
            lanes.store(target + x, lanes.cover(lanes.load(target + x), lanes.keep_first(lanes.load(source + x), rest)))
        target, source = target + pitch, source + source_pitch


@inlined
def draw_spans(
    quad: Record, p: Placement, source: int, stride: int, pixels: int, pitch: int, stages: Array, spans: Array
) -> None:
    """Any other quad: find each row's span, then sample and blend the rows a batch at a time."""
    left, top, right, bottom = p.left, p.top, p.right, p.bottom
    for row in range(np.uint64(top), np.uint64(bottom + (top - bottom) % SPAN_ROWS)):
        start, stop = span(p, row)
        start = max(start, left)
        spans[0, row], spans[1, row] = start, max(min(stop, right) - start, 0)
    straight = color_of(quad)
    color = lanes.tint(lanes.repeat(straight | 255 << 24), lanes.repeat((straight >> 24) * 0x01010101))
    solid, additive = quad.flags & SOLID, quad.flags & ADDITIVE
    while top < bottom:
        end = bottom if solid else sample(p, source, stride, top, stages, spans)
        samples = np.int64(stages[WHITE_ROW if solid else SAMPLES].ctypes.data)
        for row in range(np.uint64(top), np.uint64(end)):
            target, length, x = pixels + np.int64(row) * pitch + spans[0, row] * 4, spans[1, row], 0
            while x < length:
                texels, under = lanes.keep_first(lanes.load(samples + x * 4), length - x), lanes.load(target + x * 4)
                if straight != WHITE:
                    texels = lanes.tint(texels, color)
                lanes.store(target + x * 4, lanes.add(under, texels) if additive else lanes.cover(under, texels))
                x += LANES
            samples += 0 if solid else length * 4
        top = end


@inlined
def sample(p: Placement, source: int, stride: int, row: int, stages: Array, spans: Array) -> int:
    """Sample a batch of spans, end to end, from `row` up to the row returned.

    Each stage is a short loop of its own, which a processor overlaps far better than one long one.
    """
    base, size = np.int64(stages.ctypes.data), stages.strides[0]
    indices, weights, samples = base + INDICES * size, base + WEIGHTS * size, base + SAMPLES * size
    count = 0
    while row < p.bottom and count < BATCH:
        start, length, x = spans[0, np.uint64(row)], spans[1, np.uint64(row)], 0
        u, v = p.u + start * p.u_x + row * p.u_y, p.v + start * p.v_x + row * p.v_y
        while x < length:
            us, vs = lanes.positions(u + x * p.u_x, p.u_x, p.columns), lanes.positions(v + x * p.v_x, p.v_x, p.rows)
            lanes.store(indices + (count + x) * 4, lanes.indices(us, vs, stride))
            lanes.store(weights + (count + x) * 4, lanes.weights(us, vs))
            x += LANES
        count, row = count + length, row + 1
    lanes.store(indices + count * 4, lanes.repeat(0))  # so that the last vector's spare lanes stay in the source
    for i in range(0, count * 4, VECTOR):
        if p.smooth:
            lanes.store(samples + i, lanes.bilinear(source, stride, indices + i, lanes.load(weights + i)))
        else:
            lanes.store(samples + i, lanes.nearest(source, indices + i))
    return row
