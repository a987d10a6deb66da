"""Cuts areas into triangles that do not overlap, by slicing them into horizontal bands."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

STRIP = 16  # rows that are worked on together

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

MAX_ROUNDS = 12  # of looking for edges that cross; each round finds at least one crossing in every band that has any
MAX_PIECES = 100_000  # of edges. Their number can grow as the square of the corners, or faster where edges cross
TOLERANCE = 1e-6


def tessellate(areas: Sequence[Floats]) -> Floats | None:
    """The triangles, count × 3 × 2, of what lies in all of `areas`; None if they are too intricate.

    An area is some polygons, count × corners × 2, and holds the points that they wind around.
    """
    if len(areas) == 1 and len(areas[0]) == 1 and _is_convex(polygon := areas[0][0]):
        return np.stack([np.broadcast_to(polygon[0], polygon[2:].shape), polygon[1:-1], polygon[2:]], axis=1)
    starts, ends = np.concatenate([edges_of(area) for area in areas], axis=1)
    of_area = np.arange(len(areas)).repeat([area.size // 2 for area in areas])
    levels = np.unique(starts[:, 1])
    for remaining in reversed(range(MAX_ROUNDS)):
        pieces = _slice(starts, ends, levels)
        if pieces is None:
            return None
        edges, bands, upper, lower = pieces
        # Two neighbours cross if they have changed places at the band's top or bottom.
        upper_gap = np.diff(upper)
        lower_gap = np.diff(lower)
        crossed = np.flatnonzero((bands[1:] == bands[:-1]) & (np.minimum(upper_gap, lower_gap) < -TOLERANCE))
        if not (len(crossed) and remaining):
            break
        top = levels[bands[crossed]]
        bottom = levels[bands[crossed] + 1]
        fraction = upper_gap[crossed] / (upper_gap[crossed] - lower_gap[crossed])
        levels = np.union1d(levels, top + (bottom - top) * fraction)

    direction = np.sign(ends[edges, 1] - starts[edges, 1])
    inside = np.all([np.cumsum(direction * (of_area[edges] == area)) != 0 for area in range(len(areas))], axis=0)
    changes = np.flatnonzero(np.diff(inside, prepend=False))
    left = changes[0::2]
    right = changes[1::2]
    top = levels[bands[left]]
    bottom = levels[bands[left] + 1]
    return trapezoids(top, bottom, (upper[left], upper[right]), (lower[left], lower[right]))


def edges_of(area: Floats) -> tuple[Floats, Floats]:
    """Where each edge of an area starts and ends."""
    return area.reshape(-1, 2), _following(area.swapaxes(0, 1)).swapaxes(0, 1).reshape(-1, 2)


def ranges(firsts: Indices, counts: Indices) -> tuple[Indices, Indices]:
    """Some ranges laid end to end: for each number, the index of its range, and the number itself."""
    which = np.arange(len(firsts)).repeat(counts)
    return which, np.arange(len(which)) + (firsts - counts.cumsum() + counts)[which]


def trapezoids(top: Floats, bottom: Floats, upper: tuple[Floats, Floats], lower: tuple[Floats, Floats]) -> Floats:
    """Two triangles for each, given the left and right ends of its upper and lower sides."""
    corners = np.array([(upper[0], top), (upper[1], top), (lower[1], bottom), (lower[0], bottom)])
    return corners.transpose(2, 0, 1)[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3, 2)


def _slice(starts: Floats, ends: Floats, levels: Floats) -> tuple[Indices, Indices, Floats, Floats] | None:
    """Each piece of an edge within a band, in reading order: its edge, its band, and its x at the top and bottom."""
    first = levels.searchsorted(np.minimum(starts[:, 1], ends[:, 1]))
    counts = levels.searchsorted(np.maximum(starts[:, 1], ends[:, 1])) - first
    if counts.sum(dtype=np.int64) > MAX_PIECES:
        return None
    edges, bands = ranges(first, counts)
    x, y = starts[edges].T
    dx, dy = (ends - starts)[edges].T
    upper = x + (levels[bands] - y) / dy * dx
    lower = x + (levels[bands + 1] - y) / dy * dx
    order = np.lexsort((upper + lower, bands))
    return edges[order], bands[order], upper[order], lower[order]


def _following(values: Floats) -> Floats:
    """For each, the next one round a polygon. `np.roll` takes five times as long."""
    return np.concatenate([values[1:], values[:1]])


def _is_convex(polygon: Floats) -> bool:
    sides = _following(polygon) - polygon
    sides = sides[sides.any(axis=1)]
    following = _following(sides)
    turns = sides[:, 0] * following[:, 1] - sides[:, 1] * following[:, 0]
    rises = np.sign(sides[sides[:, 1] != 0, 1])
    goes_round_once = np.count_nonzero(rises != _following(rises)) <= 2
    return bool(goes_round_once and ((turns > 0).all() or (turns < 0).all()))


def cover_pixels(areas: Sequence[Floats], size: tuple[float, float], scale: float) -> Floats:
    """As `tessellate`, but only for the pixels of a viewport of `size`, with `scale` pixels to a unit.

    It covers each run of pixels with a rectangle, and serves shapes that are too intricate to cut up exactly. The time
    is in proportion to the edges, whose crossings play no part, and the result is no larger than the screen.
    """
    width = int(np.ceil(size[0] * scale))
    height = int(np.ceil(size[1] * scale))
    outlines = [PixelEdges(area * scale, width, height) for area in areas]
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


class PixelEdges:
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
        self.direction = np.sign(down)
        self._width = width

    def columns(self, edges: Indices, rows: Indices) -> Indices:
        """The first pixel at or after the place where each of these edges crosses the centre of its row."""
        return _first_pixel(self._x[edges] + (rows + 0.5 - self._y[edges]) * self._slope[edges], self._width)

    def inside(self, top: int) -> NDArray[np.bool_]:
        """Which pixels it winds around, in the strip from row `top`. A last column is outside."""
        chosen = np.flatnonzero((self.first < top + STRIP) & (self.stop > top))
        first = np.maximum(self.first[chosen], top)
        which, rows = ranges(first, np.minimum(self.stop[chosen], top + STRIP) - first)
        edges = chosen[which]
        columns = self.columns(edges, rows)
        stride = self._width + 1
        turns = np.bincount((rows - top) * stride + columns, self.direction[edges], STRIP * stride)
        return np.not_equal(turns.reshape(STRIP, stride).cumsum(axis=1), 0)


def _first_pixel(edge: Floats, limit: int) -> NDArray[np.intp]:
    """The first pixel whose centre is at or after each edge."""
    return np.ceil(np.minimum(np.maximum(edge, 0), limit) - 0.5).astype(np.intp)
