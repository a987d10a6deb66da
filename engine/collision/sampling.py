"""Collision under any rotation and scale: sampling the maps where quads overlap, as the rasteriser would."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from engine.assets.images.masks import SOLID_FROM
from engine.collision.bitmask import BitMask
from engine.collision.collider import Collider
from engine.frame.placement import TEXEL, WEIGHT_BITS, Numbers, locate, position, span
from engine.geometry.matrix import IDENTITY

PIXELS_AT_ONCE = 1 << 15  # bounds the working memory, and keeps it in the processor's cache
FULL = 1 << WEIGHT_BITS

Window = tuple[int, int, int, int]  # left, top, right and bottom, in pixels


class Sampler:
    """Colliders, as quads on the screen's grid of pixels."""

    def __init__(self, colliders: Sequence[Collider], scale: float) -> None:
        x, y, rotation, *box = np.array([(*one[2:5], *one.geometry.box) for one in colliders], np.float64).T
        *source, flags = np.array([(*one.geometry.source, one.geometry.flags) for one in colliders], np.int64).T
        matrix: Numbers = IDENTITY
        if any(one.matrix for one in colliders):
            matrix = np.array([one.matrix or IDENTITY for one in colliders]).T
        with np.errstate(all="ignore"):
            self._p = p = locate(x, y, rotation, tuple(box), source[2], source[3], flags, matrix, scale)
        self.boxes = np.array([p.left, p.top, p.right, p.bottom])
        self._corners = np.array([*p.xs, *p.ys])
        self._upright = p.upright.all()
        self._mapping = np.array([p.u, p.u_x, p.u_y, p.v, p.v_x, p.v_y, *source, p.smooth * (FULL - 1)])

    def meeting_first(self, first_map: BitMask, others_map: BitMask) -> list[int]:
        """The quads after the first that share a solid pixel with it."""

        def meeting(quads: np.ndarray, windows: np.ndarray) -> set[int]:
            owners, x, y = self._covered(quads, windows, within_first=True)
            kept = self._solid(first_map, 0, x, y).nonzero()[0]
            owners = owners[kept]
            return set(np.bincount(owners[self._solid(others_map, owners, x[kept], y[kept])]).nonzero()[0].tolist())

        windows = self.boxes.copy()
        windows[:2] = np.maximum(windows[:2], windows[:2, :1])
        windows[2:] = np.minimum(windows[2:], windows[2:, :1])
        areas = np.maximum(windows[2:] - windows[:2], 0).prod(axis=0, dtype=float)
        areas[0] = 0
        hits: set[int] = set()
        small = ((areas > 0) & (areas <= PIXELS_AT_ONCE)).nonzero()[0]
        lots = areas[small].cumsum() // (4 * PIXELS_AT_ONCE)  # a window's corners are seldom covered
        for start, stop in pairwise([0, *((lots[1:] != lots[:-1]).nonzero()[0] + 1), len(small)]):
            if stop > start:
                hits |= meeting(small[start:stop], windows[:, small[start:stop]])
        for quad in (areas > PIXELS_AT_ONCE).nonzero()[0].tolist():
            tiles = self._tiles(tuple(windows[:, quad].tolist()), {0: first_map, quad: others_map})
            if any(meeting(np.array([quad]), np.array(tile)[:, None]) for tile in tiles):
                hits.add(quad)
        return sorted(hits)

    def picture(self, source: BitMask, window: Window) -> np.ndarray:
        """Where the first quad is solid within a window."""
        left, top, right, bottom = window
        solid = np.zeros((bottom - top, right - left), bool)
        within = np.concatenate([np.maximum(self.boxes[:2, 0], window[:2]), np.minimum(self.boxes[2:, 0], window[2:])])
        if (within[:2] < within[2:]).all():
            _, x, y = self._covered(np.array([0]), within[:, None])
            solid[y - top, x - left] = self._solid(source, 0, x, y)
        return solid

    def _covered(self, quads: np.ndarray, windows: np.ndarray, within_first: bool = False) -> tuple[np.ndarray, ...]:
        """The quad, x and y of each pixel that a quad covers within its window, which lies inside its box."""
        left, top, right, bottom = windows
        rows, y = _runs(top, bottom)
        owners = quads[rows]
        start = left[rows]
        stop = right[rows]
        if not self._upright:
            corners = self._corners[:, np.array([owners, owners * 0] if within_first else [owners])]
            starts, stops = span(self._p._replace(xs=tuple(corners[:4]), ys=tuple(corners[4:])), y)
            start = np.maximum(start, starts.max(axis=0))
            stop = np.minimum(stop, stops.min(axis=0))
        pixels, x = _runs(start, np.maximum(start, stop))
        return owners[pixels], x, y[pixels]

    def _solid(self, source: BitMask, quads: Numbers, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Whether each pixel would be at least half opaque if the map, as 0 and 255, were its quad's alpha."""
        u, u_x, u_y, v, v_x, v_y, source_x, source_y, columns, rows, fraction = self._mapping.take(quads, axis=1)
        u, v = position(self._p._replace(u=u, u_x=u_x, u_y=u_y, v=v, v_x=v_x, v_y=v_y), x, y)
        u = np.minimum(np.maximum(u, 0), (columns - 1) * FULL)
        v = np.minimum(np.maximum(v, 0), (rows - 1) * FULL)
        above, below = source.pairs(source_x + (u >> WEIGHT_BITS), source_y + (v >> WEIGHT_BITS))
        across = u & fraction
        above = _ROW_ALPHA.take(above * FULL + across)
        below = _ROW_ALPHA.take(below * FULL + across)
        return _mix(above, below, v & fraction) >= SOLID_FROM

    def _tiles(self, window: Window, sources: dict[int, BitMask]) -> Iterator[Window]:
        """A large window in small pieces, without those in which either quad is plainly clear."""
        left, top, right, bottom = window
        if not all(self._may_be_solid(quad, source, window) for quad, source in sources.items()):
            return
        if (right - left) * (bottom - top) <= PIXELS_AT_ONCE // 4:
            yield window
        elif right - left > bottom - top:
            yield from self._tiles((left, top, (left + right) // 2, bottom), sources)
            yield from self._tiles(((left + right) // 2, top, right, bottom), sources)
        else:
            yield from self._tiles((left, top, right, (top + bottom) // 2), sources)
            yield from self._tiles((left, (top + bottom) // 2, right, bottom), sources)

    def _may_be_solid(self, quad: int, source: BitMask, window: Window) -> bool:
        left, top, right, bottom = window
        *steps, source_x, source_y, columns, rows, fraction = self._mapping[:, quad].tolist()
        ranges = []
        for (origin, per_x, per_y), first, count in ((steps[:3], source_x, columns), (steps[3:], source_y, rows)):
            reached = [origin + x * per_x + y * per_y for x in (left, right - 1) for y in (top, bottom - 1)]
            slack = TEXEL + abs(per_x) + abs(per_y)
            if max(reached) < -slack or min(reached) > count * TEXEL + slack:
                return False
            low = min(reached) // TEXEL
            high = max(reached) // TEXEL + bool(fraction)
            ranges.append([first + min(max(texel, 0), count - 1) for texel in (low, high)])
        (x0, x1), (y0, y1) = ranges
        return source.any_in(x0, y0, x1 + 1, y1 + 1)


def _runs(starts: np.ndarray, stops: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Every integer in each range, with the index of its range."""
    lengths = stops - starts
    owners = np.arange(len(lengths)).repeat(lengths.astype(np.intp))
    return owners, np.arange(len(owners)) + (stops - lengths.cumsum())[owners]


def _mix(a: Numbers, b: Numbers, weight: Numbers) -> Numbers:
    """The rasteriser's blend of two neighbouring texels."""
    return (a * FULL + (b - a) * weight + FULL // 2) >> WEIGHT_BITS


# The alpha between two texels, by their pair of bits and the distance across.
_ROW_ALPHA = _mix(np.array([[0], [255], [0], [255]]), np.array([[0], [0], [255], [255]]), np.arange(FULL)).ravel()
