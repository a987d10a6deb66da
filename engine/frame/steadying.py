"""Keeps steady on the screen whatever moves in step with the point that a camera follows.

A view scrolls by whole pixels, so something that keeps its distance from that point would tremble. It is found by
comparing a frame with the one before, and only when a renderer asks, so a frame that nobody looks at costs nothing.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.frame.passes import QUAD
from engine.frame.quads import positions_of
from engine.geometry import matrix
from engine.geometry.matrix import Matrix

_PRECISION = 3e-7  # of the difference of two float32 positions, relative to their size


class Things(NamedTuple):
    """The plain quads of a view, and then its inner transforms."""

    positions: NDArray[np.float32]  # count × 2, in the world
    keys: NDArray[np.uint64]  # each position's bytes as one number, so that numpy can treat them as a set
    sorted_keys: NDArray[np.uint64]
    starts: NDArray[np.intp]  # each one's quad, or the first within it
    quad_count: int


@dataclass
class DrawnView:
    """What one `with camera.view(canvas):` drew."""

    data: bytearray  # the whole frame's quads
    states: Sequence[Any]  # the first has the view's own matrix
    start: int
    stop: int
    target: tuple[float, float]  # the followed point

    @cached_property
    def things(self) -> Things:
        """They are kept, since the next frame is compared with them."""
        view = self.states[0].matrix
        to_world = matrix.inverse(view)
        starts = [self.start, *(state.start for state in self.states[1:])]
        plain = []
        origins = []
        inner_starts = []
        for state, start, stop in zip(self.states, starts, [*starts[1:], self.stop], strict=True):
            if state.matrix == view:
                plain.append(np.arange(start, stop))
            elif start < stop:
                origins.append(matrix.apply(to_world, *state.matrix[4:]))
                inner_starts.append(start)
        indices = np.concatenate(plain)
        positions = positions_of(np.frombuffer(self.data, QUAD)).take(indices, axis=0)
        if origins:
            positions = np.concatenate([positions, np.array(origins, np.float32)])
        positions += 0  # it turns -0.0 into 0.0
        keys = positions.view(np.uint64)[:, 0]
        all_starts = np.concatenate([indices, inner_starts]) if origins else indices
        return Things(positions, keys, np.sort(keys), all_starts, len(indices))


class Steadying(NamedTuple):
    """A view, the camera's views when its target was last elsewhere, and the rounding to undo, in the world's units."""

    view: DrawnView
    earlier: Sequence[DrawnView]
    shift: tuple[float, float]

    def apply(self, quads: NDArray[np.void], matrices: dict[int, Matrix]) -> None:
        """Move what keeps in step, in `quads` and in the matrices of the states that begin at each quad."""
        now = self.view.things
        before = self.earlier[0].things.sorted_keys
        if len(self.earlier) > 1:
            before = np.sort(np.concatenate([view.things.keys for view in self.earlier]))
        if not (len(before) and len(now.keys)):
            return
        moved = _missing_from(before, now.keys).nonzero()[0]
        vacated = before[_missing_from(now.sorted_keys, before)].view(np.float32).reshape(-1, 2)
        if not (len(moved) and len(vacated)):
            return
        shifts: dict[int, list[float]] = {}  # of the inner transforms, by their starts
        for axis, field in enumerate("xy"):
            if not self.shift[axis]:
                continue
            step = self.view.target[axis] - self.earlier[0].target[axis]
            came_from = now.positions[:, axis].take(moved).astype(np.float64) - step
            in_step = moved[_is_among(came_from, vacated[:, axis].astype(np.float64))]
            quad_count = in_step.searchsorted(now.quad_count)
            starts = now.starts.take(in_step)
            quads[field][starts[:quad_count]] += np.float64(self.shift[axis])
            for start in starts[quad_count:].tolist():
                shifts.setdefault(start, [0, 0])[axis] = self.shift[axis]
        for start, (x, y) in shifts.items():
            matrices[start] = shifted(matrices[start], self.view.states[0].matrix, x, y)


def shifted(transform: Matrix, view: Matrix, x: float, y: float) -> Matrix:
    """A transform within `view`, moved by (x, y) in the world's units."""
    a, b, c, d, left, top = transform
    moved = matrix.apply(view, x, y)
    return a, b, c, d, left + moved[0] - view[4], top + moved[1] - view[5]


def _missing_from(sorted_keys: NDArray[np.uint64], keys: NDArray[np.uint64]) -> NDArray[np.bool_]:
    """As `~np.isin`, which takes ten times as long over a few values, and imports numpy.ma."""
    return sorted_keys.take(sorted_keys.searchsorted(keys), mode="clip") != keys


def _is_among(values: NDArray[np.float64], others: NDArray[np.float64]) -> NDArray[np.bool_]:
    """It sorts `others`."""
    tolerance = (np.abs(values) + 100) * _PRECISION
    others.sort()
    nearest = others.take(others.searchsorted(values - tolerance), mode="clip")
    return np.abs(nearest - values) <= tolerance
