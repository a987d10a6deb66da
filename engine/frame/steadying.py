"""Keeps steady on the screen whatever moves in step with the point that a camera follows.

A view scrolls by whole pixels, so something that keeps its distance from that point would tremble. It is found by
comparing a frame with the one before, and only when a renderer asks, so a frame that nobody looks at costs nothing.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.frame.passes import QUAD
from engine.geometry import matrix
from engine.geometry.matrix import Matrix

_PRECISION = 3e-7  # of the difference of two float32 positions, relative to their size


class DrawnView(NamedTuple):
    """What one `with camera.view(canvas):` drew."""

    data: bytearray  # the whole frame's quads
    states: Sequence[Any]  # the first has the view's own matrix
    start: int
    stop: int
    target: tuple[float, float]  # the followed point

    def things(self) -> tuple[NDArray[np.complex128], list[int], NDArray[np.intp]]:
        """The world positions of plain quads and then of inner transforms, the transforms' starts, and the quads.

        Positions are complex, so that numpy can treat them as a set.
        """
        view = self.states[0].matrix
        to_world = matrix.inverse(view)
        starts = [self.start, *(state.start for state in self.states[1:])]
        is_plain = np.ones(self.stop - self.start, bool)
        origins = []
        inner_starts = []
        for state, start, stop in zip(self.states, starts, [*starts[1:], self.stop], strict=True):
            if state.matrix != view and start < stop:
                is_plain[start - self.start : stop - self.start] = False
                origins.append(complex(*matrix.apply(to_world, *state.matrix[4:])))
                inner_starts.append(start)
        indices = np.flatnonzero(is_plain) + self.start
        quads = np.frombuffer(self.data, QUAD)[indices]
        positions = np.concatenate([quads["x"] + 1j * quads["y"], np.array(origins, np.complex64)])
        return positions.astype(np.complex128), inner_starts, indices


class Steadying(NamedTuple):
    """A view, the camera's views when its target was last elsewhere, and the rounding to undo, in the world's units."""

    view: DrawnView
    earlier: Sequence[DrawnView]
    shift: tuple[float, float]

    def apply(self, quads: NDArray[np.void], matrices: dict[int, Matrix]) -> None:
        """Move what keeps in step, in `quads` and in the matrices of the states that begin at each quad."""
        now, inner_starts, indices = self.view.things()
        before = np.concatenate([view.things()[0] for view in self.earlier])
        has_moved = ~_is_in(now, before)
        vacated = before[~_is_in(before, now)]
        step_x, step_y = np.subtract(self.view.target, self.earlier[0].target)
        across = self.shift[0] * (has_moved & _is_among(now.real - step_x, vacated.real))
        down = self.shift[1] * (has_moved & _is_among(now.imag - step_y, vacated.imag))
        count = len(indices)
        quads["x"][indices] += across[:count]
        quads["y"][indices] += down[:count]
        view = self.view.states[0].matrix
        for start, x, y in zip(inner_starts, across[count:].tolist(), down[count:].tolist(), strict=True):
            matrices[start] = shifted(matrices[start], view, x, y)


def shifted(transform: Matrix, view: Matrix, x: float, y: float) -> Matrix:
    """A transform within `view`, moved by (x, y) in the world's units."""
    a, b, c, d, left, top = transform
    moved = matrix.apply(view, x, y)
    return a, b, c, d, left + moved[0] - view[4], top + moved[1] - view[5]


def _is_in(values: NDArray[np.complex128], others: NDArray[np.complex128]) -> NDArray[np.bool_]:
    """As `np.isin`, which takes ten times as long over a few values, and imports numpy.ma."""
    others = np.sort(others)
    return others.searchsorted(values) < others.searchsorted(values, "right")


def _is_among(values: NDArray[np.float64], others: NDArray[np.float64]) -> NDArray[np.bool_]:
    tolerance = (np.abs(values) + 100) * _PRECISION
    others = np.sort(others)
    return np.searchsorted(others, values - tolerance) < np.searchsorted(others, values + tolerance)
