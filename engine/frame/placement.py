"""Where a quad lands: which pixels it covers, and which texel each of them shows.

This is the one definition. The rasteriser compiles it and collision runs it in numpy, so every function takes
numbers or arrays alike, which broadcast, and chooses by arithmetic instead of `if`. It uses only operations that
IEEE 754 defines exactly (no libm, no fused multiply-add), so the integers are the same on every CPU.
"""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from engine.frame.passes import ROTATED, SMOOTH, Box
from engine.geometry.matrix import IDENTITY, Matrix

Numbers = Any  # a number, or an array of them
PixelBox = tuple[int, int, int, int]  # left, top, right, bottom

SUBPIXELS = 256  # corners snap to this grid, as in OpenGL, so that neighbours share their edges exactly
TEXEL = 1 << 32  # one texel, in fixed point
WEIGHT_BITS = 8  # what sampling keeps of the fraction
POSITION_SHIFT = 32 - WEIGHT_BITS
ONE_TO_ONE = 1e-5  # how near to one texel a pixel counts as exactly that
# A centre on the line between two texels takes the one to its right or below, even in a mirrored quad.
NUDGE_X = 1 / 512
NUDGE_Y = 1 / 2048
FAR = 2.0**40  # pixels; a quad that reaches beyond this is not drawn


class Placement(NamedTuple):
    """A quad in pixels. Pixel (x, y) lies at `u + x·u_x + y·u_y` across the source area, and likewise `v` down it."""

    left: Numbers  # the box of pixels that it may cover, without `right` and `bottom`; empty for NaN or no area
    top: Numbers
    right: Numbers
    bottom: Numbers
    upright: Numbers  # it fills its box
    xs: tuple[Numbers, Numbers, Numbers, Numbers]  # the corners, in order round it
    ys: tuple[Numbers, Numbers, Numbers, Numbers]
    smooth: Numbers  # sampled bilinearly; `u` and `v` then count from the first texel's centre, not its corner
    u: Numbers
    u_x: Numbers
    u_y: Numbers
    v: Numbers
    v_x: Numbers
    v_y: Numbers
    columns: Numbers  # the size of the source area
    rows: Numbers


def place(quads: Any, matrix: Matrix = IDENTITY, scale: float = 1, crisp: bool = False) -> Placement:
    """Place one `QUAD` record or an array of them. `crisp` disregards their SMOOTH flag."""
    x, y, rotation, left, top, width, height = (
        np.asarray(quads[name], np.float64)[()] for name in ("x", "y", "rotation", "left", "top", "width", "height")
    )
    source: Numbers = np.int64(quads["source"])
    flags = np.int64(quads["flags"]) & ~(SMOOTH if crisp else 0)
    with np.errstate(all="ignore"):
        return locate(x, y, rotation, (left, top, width, height), source[..., 2], source[..., 3], flags, matrix, scale)


def covers(placement: Placement, x: Numbers, y: Numbers) -> Numbers:
    """Whether the quad is drawn on pixel (x, y)."""
    with np.errstate(all="ignore"):
        start, stop = span(placement, y)
    return (placement.top <= y) & (y < placement.bottom) & (start <= x) & (x < stop)


def position(placement: Placement, x: Numbers, y: Numbers) -> tuple[Numbers, Numbers]:
    """Where pixel (x, y) lies in the source area, in 256ths of a texel."""
    p = placement
    with np.errstate(all="ignore"):
        u = p.u + x * p.u_x + y * p.u_y
        v = p.v + x * p.v_x + y * p.v_y
    return (u >> POSITION_SHIFT).astype(np.int32), (v >> POSITION_SHIFT).astype(np.int32)


def locate(
    x: Numbers,
    y: Numbers,
    rotation: Numbers,
    box: tuple[Numbers, Numbers, Numbers, Numbers],
    columns: Numbers,
    rows: Numbers,
    flags: Numbers,
    matrix: Matrix,
    scale: float,
) -> Placement:
    """`place`, given the quad's fields."""
    left, top, width, height = box
    a, b, c, d, e, f = matrix
    sin, cos = sin_cos(rotation)
    x = x + (left * cos - top * sin)
    y = y + (left * sin + top * cos)
    x, y = (a * x + c * y + e) * scale, (b * x + d * y + f) * scale
    across_x = (a * cos + c * sin) * width * scale
    across_y = (b * cos + d * sin) * width * scale
    down_x = (c * cos - a * sin) * height * scale
    down_y = (d * cos - b * sin) * height * scale
    area = across_x * down_y - across_y * down_x
    drawn = (area != 0) & (abs(x) + abs(y) + abs(across_x) + abs(across_y) + abs(down_x) + abs(down_y) < FAR)
    xs = snap(x), snap(x + across_x), snap(x + across_x + down_x), snap(x + down_x)
    ys = snap(y), snap(y + across_y), snap(y + across_y + down_y), snap(y + down_y)
    upright = ((across_y == 0) & (down_x == 0)) | ((across_x == 0) & (down_y == 0))

    # Texels to a pixel. In a turned source, u runs up the picture and v across it.
    turned = (flags & ROTATED) // ROTATED
    plain = 1 - turned
    u_x = (plain * down_y + turned * across_y) * columns / area
    u_y = (plain * down_x + turned * across_x) * columns / -area
    v_x = (turned * down_y - plain * across_y) * rows / area
    v_y = (plain * across_x - turned * down_x) * rows / area
    straight = abs(abs(u_x) - 1) + abs(abs(v_y) - 1) + abs(u_y) + abs(v_x) < ONE_TO_ONE
    sideways = abs(abs(u_y) - 1) + abs(abs(v_x) - 1) + abs(u_x) + abs(v_y) < ONE_TO_ONE
    exact = straight | sideways
    u_x = u_x + exact * (np.rint(u_x) - u_x)
    u_y = u_y + exact * (np.rint(u_y) - u_y)
    v_x = v_x + exact * (np.rint(v_x) - v_x)
    v_y = v_y + exact * (np.rint(v_y) - v_y)
    smooth = (flags & SMOOTH) > exact
    to_x = 0.5 + (1 - smooth) * NUDGE_X - xs[0]
    to_y = 0.5 + (1 - smooth) * NUDGE_Y - ys[0]
    bias = smooth * (0.5 / (1 << WEIGHT_BITS) - 0.5)  # from texel centres, with weights rounded to nearest
    u = turned * columns + to_x * u_x + to_y * u_y + bias
    v = to_x * v_x + to_y * v_y + bias

    box_left, box_right = extent(xs)
    box_top, box_bottom = extent(ys)
    return Placement(
        left=box_left * drawn,
        top=box_top * drawn,
        right=box_right * drawn,
        bottom=box_bottom * drawn,
        upright=upright,
        xs=xs,
        ys=ys,
        smooth=smooth,
        u=fixed(u, 2.0**29),
        u_x=fixed(u_x, 2.0**15),
        u_y=fixed(u_y, 2.0**15),
        v=fixed(v, 2.0**29),
        v_x=fixed(v_x, 2.0**15),
        v_y=fixed(v_y, 2.0**15),
        columns=columns,
        rows=rows,
    )


def locate_copy(
    x: float, y: float, box: Box, columns: Numbers, rows: Numbers, matrix: Matrix, scale: float
) -> tuple[bool, Numbers, Numbers]:
    """Whether an unrotated quad is sure to show its source area as it is, a texel to a pixel, and its first pixel.

    Most sprites and tiles do, and this takes a fraction of the time that `locate` needs to give the same answer.
    """
    left, top, width, height = box
    a, b, c, d, e, f = matrix
    x = (a * (x + left) + e) * scale
    y = (d * (y + top) + f) * scale
    across = a * width * scale
    down = d * height * scale
    is_natural = abs(across - columns) < columns * (ONE_TO_ONE / 4) and abs(down - rows) < rows * (ONE_TO_ONE / 4)
    if b or c or not is_natural or not abs(x) + abs(y) < 2.0**24:
        return False, 0, 0
    column = first_pixel(snap(x))
    row = first_pixel(snap(y))
    fills_box = first_pixel(snap(x + across)) == column + columns and first_pixel(snap(y + down)) == row + rows
    return fills_box, column, row


def span(placement: Placement, y: Numbers) -> tuple[Numbers, Numbers]:
    """The first pixel covered in row `y` of the box, and the one after the last."""
    start, stop = crossings(placement, y)
    return first_pixel(start), first_pixel(stop)


def crossings(placement: Placement, y: Numbers) -> tuple[Numbers, Numbers]:
    """Where the middle of row `y` enters the quad, and where it leaves."""
    xs = placement.xs
    ys = placement.ys
    centre = y + 0.5
    start = FAR
    stop = -FAR
    for edge in range(4):
        x0 = xs[edge]
        y0 = ys[edge]
        x1 = xs[(edge + 1) & 3]
        y1 = ys[(edge + 1) & 3]
        crossing = x0 + (centre - y0) * ((x1 - x0) / (y1 - y0 + (y0 == y1)))
        missed = ((y0 <= centre) == (y1 <= centre)) * 1e300
        start = np.fmin(start, crossing + missed)
        stop = np.fmax(stop, crossing - missed)
    return start, stop


@lru_cache(maxsize=256)
def pixel_clip(clip: Box | None, scale: float, size: tuple[int, int]) -> PixelBox:
    """The pixels that a batch may draw on. Every edge lies within a target of that size."""
    width, height = size
    if clip is None:
        return 0, 0, width, height
    edges = first_pixel(snap(np.array(clip, np.float64) * scale))
    left, top, right, bottom = clamp(edges, 0, (width, height, width, height)).tolist()
    return left, top, right, bottom


def sin_cos(degrees: Numbers) -> tuple[Numbers, Numbers]:
    """Exact at right angles, and within 1e-12 elsewhere: Taylor's series about the nearest one."""
    quarters = np.rint(degrees / 90)
    t = (degrees - 90 * quarters) * (math.pi / 180)
    s = t * t
    sin = t + t * s * (-1 / 6 + s * (1 / 120 + s * (-1 / 5040 + s * (1 / 362880 + s * (s / 156 - 1) / 39916800))))
    cos = 1 + s * (-1 / 2 + s * (1 / 24 + s * (-1 / 720 + s * (1 / 40320 + s * (s / 132 - 1) / 3628800))))
    quarter = quarters - 4 * np.floor(quarters / 4)
    quarter_sin = 1 - abs(quarter - 1)
    quarter_cos = abs(quarter - 2) - 1
    return sin * quarter_cos + cos * quarter_sin, cos * quarter_cos - sin * quarter_sin


def extent(corners: tuple[Numbers, Numbers, Numbers, Numbers]) -> tuple[Numbers, Numbers]:
    a, b, c, d = corners
    return first_pixel(np.fmin(np.fmin(a, b), np.fmin(c, d))), first_pixel(np.fmax(np.fmax(a, b), np.fmax(c, d)))


def first_pixel(edge: Numbers) -> Numbers:
    return np.int64(pixel_within(edge, -FAR, FAR))


def pixel_within(edge: Numbers, low: Numbers, high: Numbers) -> Numbers:
    """The first pixel whose centre is at or after `edge`, forgiving the rounding of the edge's own arithmetic."""
    return np.ceil(clamp(edge, low, high) - 0.5000001)


def snap(pixels: Numbers) -> Numbers:
    return np.floor(pixels * SUBPIXELS + 0.5) / SUBPIXELS


def fixed(texels: Numbers, limit: float) -> Numbers:
    return np.int64(np.rint(clamp(texels, -limit, limit) * TEXEL))


def clamp(value: Numbers, low: Numbers, high: Numbers) -> Numbers:
    """NaN becomes `low`."""
    return np.fmin(np.fmax(value, low), high)
