"""Covers areas with one rectangle for each run of pixels, for shapes that are too intricate to cut up exactly.

The time is in proportion to the edges, whose crossings play no part, and the result is no larger than the screen.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from engine.graphics.shapes.tessellation import Floats, edges_of, ranges, trapezoids

STRIP = 16  # rows that are worked on together


def cover_pixels(areas: Sequence[Floats], size: tuple[float, float], scale: float) -> Floats:
    """As `tessellate`, but only for the pixels of a viewport of `size`, with `scale` pixels to a unit."""
    width = int(np.ceil(size[0] * scale))
    height = int(np.ceil(size[1] * scale))
    outlines = [_Outline(area * scale, width, height) for area in areas]
    first_row = max(int(outline.first.min(initial=height)) for outline in outlines)
    stop_row = min(int(outline.stop.max(initial=0)) for outline in outlines)
    parts = [np.zeros((0, 3, 2))]
    for strip in range(first_row, stop_row, STRIP):
        inside = np.all([outline.inside(strip) for outline in outlines], axis=0)
        rows, columns = np.nonzero(np.diff(inside, prepend=False))
        left = columns[0::2] / scale
        right = columns[1::2] / scale
        top = strip + rows[0::2]
        parts.append(trapezoids(top / scale, (top + 1) / scale, (left, right), (left, right)))
    return np.concatenate(parts)


class _Outline:
    """The edges of one area that cross the centre of a row, in pixels."""

    def __init__(self, area: Floats, width: int, height: int) -> None:
        starts, ends = edges_of(area)
        first = _first_pixel(np.minimum(starts[:, 1], ends[:, 1]), height)
        stop = _first_pixel(np.maximum(starts[:, 1], ends[:, 1]), height)
        crossing = first < stop
        self.first = first[crossing]
        self.stop = stop[crossing]
        self._x, self._y = starts[crossing].T
        across, down = (ends - starts)[crossing].T
        self._slope = across / down
        self._direction = np.sign(down)
        self._width = width

    def inside(self, top: int) -> NDArray[np.bool_]:
        """Which pixels it winds around, in the strip from row `top`. A last column is outside."""
        chosen = np.flatnonzero((self.first < top + STRIP) & (self.stop > top))
        first = np.maximum(self.first[chosen], top)
        which, rows = ranges(first, np.minimum(self.stop[chosen], top + STRIP) - first)
        edges = chosen[which]
        columns = _first_pixel(self._x[edges] + (rows + 0.5 - self._y[edges]) * self._slope[edges], self._width)
        stride = self._width + 1
        turns = np.bincount((rows - top) * stride + columns, self._direction[edges], STRIP * stride)
        return np.not_equal(turns.reshape(STRIP, stride).cumsum(axis=1), 0)


def _first_pixel(edge: Floats, limit: int) -> NDArray[np.intp]:
    """The first pixel whose centre is at or after each edge."""
    return np.ceil(edge.clip(0, limit) - 0.5).astype(np.intp)
