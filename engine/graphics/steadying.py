"""Keeps what a camera follows from trembling.

The view scrolls by whole pixels, so its rounding changes in every frame. Against scenery that goes unseen, but it shows
on something that should stand still on the screen. That is therefore drawn as if the view had not been rounded.
"""

from __future__ import annotations

import math

from engine.frame.display_list import State
from engine.frame.quads import quads_at
from engine.geometry import matrix
from engine.geometry.matrix import Matrix
from engine.graphics.painter import CameraScope, Painter


class FollowingScope(CameraScope):
    """A camera's view, in which whatever is drawn at `target` is moved by `shift`. Both are in the world's units."""

    __slots__ = ("_first_state", "_shift", "_target")

    def __init__(self, painter: Painter, view: Matrix, target: tuple[float, float], shift: tuple[float, float]) -> None:
        super().__init__(painter, view, painter.clip, 1)
        self._target = target
        self._shift = shift

    def __enter__(self) -> None:
        super().__enter__()
        self._first_state = len(self._painter.states) - 1

    def __exit__(self, *exception: object) -> None:
        painter = self._painter
        view = self._inner[0]
        states = painter.states[self._first_state :]
        stops = [*(state[0] for state in states[1:]), painter.count]
        origin = matrix.apply(view, *self._target)
        result = []
        is_within_target = False  # a group or a transform that lies at the target, or one inside that
        for state, stop in zip(states, stops, strict=True):
            start, transform, clip = state
            if transform == view:
                is_within_target = False
                result.append(state)
                for index in quads_at(painter.data, self._target, max(start, self._start), stop):
                    result.append(State(index, self._shifted(view), clip))
                    result.append(State(index + 1, view, clip))
            else:
                is_within_target = is_within_target or math.dist(transform[4:], origin) < 1e-6
                result.append(State(start, self._shifted(transform), clip) if is_within_target else state)
        painter.states[self._first_state :] = result
        super().__exit__(*exception)

    def _shifted(self, transform: Matrix) -> Matrix:
        view = self._inner[0]
        x, y = self._shift
        a, b, c, d, left, top = transform
        moved = matrix.apply(view, x, y)
        return a, b, c, d, left + moved[0] - view[4], top + moved[1] - view[5]
