"""Where a triangle lands: which pixels it covers, and the texel and colour at each of them.

As in `engine.frame.placement`, every function takes numbers or arrays alike and uses only operations that IEEE 754
defines exactly, so numpy and the compiled rasteriser give the same integers on every CPU.
"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from engine.frame.passes import REPEAT, ROTATED, SMOOTH
from engine.frame.placement import FAR, NUDGE_X, NUDGE_Y, Numbers, clamp, snap
from engine.geometry.matrix import Matrix

Triple = tuple[float, float, float]


class Corners(NamedTuple):
    """A triangle in pixels, on the 1/256 grid."""

    xs: Triple
    ys: Triple
    area: float  # doubled and signed; 0 if it is not drawn


def corners_of(triangle: Any, matrix: Matrix, scale: float) -> Corners:
    """Place one `TRIANGLE` record."""
    x0, y0 = _to_pixels(triangle["xy"][0], matrix, scale)
    x1, y1 = _to_pixels(triangle["xy"][1], matrix, scale)
    x2, y2 = _to_pixels(triangle["xy"][2], matrix, scale)
    drawn = abs(x0) + abs(y0) + abs(x1) + abs(y1) + abs(x2) + abs(y2) < FAR  # and not NaN
    return Corners((x0, x1, x2), (y0, y1, y2), (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0) if drawn else 0.0)


def rows_of(corners: Corners, top: int, bottom: int) -> tuple[int, int]:
    """The first row that it may cover within these, and the one after the last."""
    return _first_pixel(min(corners.ys), top, bottom), _first_pixel(max(corners.ys), top, bottom)


def span_of(corners: Corners, y: Numbers, left: int, right: int) -> tuple[Numbers, Numbers]:
    """The first pixel covered in row `y` within these columns, and the one after the last."""
    xs = corners.xs
    ys = corners.ys
    centre = y + 0.5
    start = FAR
    stop = -FAR
    for one, other in ((0, 1), (1, 2), (2, 0)):
        # Always from the upper end, so that two triangles round the edge that they share in the same way.
        upper, lower = (one, other) if ys[one] < ys[other] else (other, one)
        if ys[upper] != ys[lower]:
            crossing = xs[upper] + (centre - ys[upper]) * (xs[lower] - xs[upper]) / (ys[lower] - ys[upper])
            missed = ((centre < ys[upper]) | (centre >= ys[lower])) * 1e300
            start = np.fmin(start, crossing + missed)
            stop = np.fmax(stop, crossing - missed)
    return _first_pixel(start, left, right), _first_pixel(stop, left, right)


def color_plane(triangle: Any, corners: Corners, channel: int) -> Triple:
    """How one channel of the premultiplied colour varies, for `color_at`."""
    colors = triangle["color"]
    first = _premultiplied(colors[0], channel)
    second = _premultiplied(colors[1], channel)
    return _plane(corners, first, second, _premultiplied(colors[2], channel))


def color_at(plane: Triple, x: Numbers, y: Numbers) -> Numbers:
    """One channel at pixel (x, y)."""
    return np.int64(clamp(plane[0] + x * plane[1] + y * plane[2] + 0.5, 0.0, 255.0))


def texel_planes(triangle: Any, corners: Corners) -> tuple[Triple, Triple]:
    """How the column and the row in the source area vary, for `texels_at`."""
    uv = triangle["uv"]
    columns = float(triangle["source"][2])
    rows = float(triangle["source"][3])
    u0 = np.float64(uv[0, 0])
    u1 = np.float64(uv[1, 0])
    u2 = np.float64(uv[2, 0])
    v0 = np.float64(uv[0, 1])
    v1 = np.float64(uv[1, 1])
    v2 = np.float64(uv[2, 1])
    if triangle["flags"] & ROTATED:
        across = _plane(corners, (1 - v0) * columns, (1 - v1) * columns, (1 - v2) * columns)
        return across, _plane(corners, u0 * rows, u1 * rows, u2 * rows)
    across = _plane(corners, u0 * columns, u1 * columns, u2 * columns)
    return across, _plane(corners, v0 * rows, v1 * rows, v2 * rows)


def texels_at(plane: Triple, x: Numbers, y: Numbers, size: Numbers, flags: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """Along one axis of `size` texels: the two that pixel (x, y) lies between, and the second's weight in 256ths."""
    if flags & SMOOTH:
        exact = np.floor((plane[0] + x * plane[1] + y * plane[2] - 0.5) * 256 + 0.5)
    else:
        exact = np.floor(plane[0] + (x + NUDGE_X) * plane[1] + (y + NUDGE_Y) * plane[2]) * 256
    if flags & REPEAT:
        position = np.int64(clamp(exact, -FAR, FAR)) % (size * 256)
        following = (position >> 8) + 1
        return position >> 8, following * (following < size), position & 255
    position = np.int64(clamp(exact, 0.0, (size - 1) * 256.0))
    return position >> 8, (position + 255) >> 8, position & 255


def _plane(corners: Corners, first: float, second: float, third: float) -> Triple:
    """Given a value at each corner: its value at the centre of pixel (0, 0), and its change per column and per row."""
    x0, x1, x2 = corners.xs
    y0, y1, y2 = corners.ys
    area = corners.area
    per_column = ((second - first) * (y2 - y0) - (third - first) * (y1 - y0)) / area
    per_row = ((third - first) * (x1 - x0) - (second - first) * (x2 - x0)) / area
    return first + (0.5 - x0) * per_column + (0.5 - y0) * per_row, per_column, per_row


def _premultiplied(color: Any, channel: int) -> float:
    return float(((255 if channel == 3 else int(color[channel])) * int(color[3]) + 127) // 255)


def _to_pixels(point: Any, matrix: Matrix, scale: float) -> tuple[float, float]:
    a, b, c, d, e, f = matrix
    x = np.float64(point[0])
    y = np.float64(point[1])
    return snap((a * x + c * y + e) * scale), snap((b * x + d * y + f) * scale)


def _first_pixel(edge: Numbers, low: int, high: int) -> Numbers:
    return np.int64(np.ceil(clamp(edge, float(low), float(high)) - 0.5))
