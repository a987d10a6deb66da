"""A group that is drawn as one picture: what a frame keeps of it, and how much of the screen it can cover."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.frame.looks import CompositeContent
from engine.frame.passes import QUAD, Box
from engine.geometry import matrix
from engine.geometry.vectors import Rect

PixelArea = tuple[int, int, int, int]  # x, y, width and height, from the viewport's corner


class DrawnComposite(NamedTuple):
    """Stands in a frame after the items of its group, where their picture is drawn."""

    content: CompositeContent
    area: PixelArea | None  # that its targets cover; None if nothing of it can show
    white: bool  # the device refused its target

    @property
    def nbytes(self) -> int:
        return 200 + (self.content.mask.nbytes if self.content.mask else 0)

    def primitives(self) -> NDArray[np.void]:
        """A quad that shows the whole of a target, with lengths in pixels."""
        if self.area is None:
            return np.zeros(0, QUAD)
        quad = np.zeros(1, QUAD)
        for field, value in zip(("left", "top", "width", "height"), self.area, strict=True):
            quad[field] = value
        quad["source"] = 0, 0, *self.area[2:]
        quad["color"] = 255
        return quad


def covered_box(data: bytes, states: Sequence[Any], skipped: Sequence[int], margin: float) -> Box | None:
    """The upright box around some quads but for the `skipped` ones, in game units. None if they cover nothing.

    Each quad is first grown by `margin`, in its own coordinates. One that is rotated counts as its whole circle.
    """
    quads = np.frombuffer(data, QUAD)
    corners = np.array([quads["left"], quads["top"]], np.float64)
    opposite = corners + (quads["width"], quads["height"])
    low = np.minimum(corners, opposite)
    high = np.maximum(corners, opposite)
    is_rotated = quads["rotation"] != 0
    if is_rotated.any():
        radius = np.sqrt(np.square(np.maximum(-low, high)).sum(axis=0))
        low = np.where(is_rotated, -radius, low)
        high = np.where(is_rotated, radius, high)
    positions = np.array([quads["x"], quads["y"]])
    low += positions - margin
    high += positions + margin
    if skipped:
        low[:, skipped] = np.inf
        high[:, skipped] = -np.inf

    holding = {state.start: state for state in states if state.start < len(quads)}  # the last of each start
    starts = list(holding)
    lows = np.minimum.reduceat(low, starts, axis=1).T.tolist()
    highs = np.maximum.reduceat(high, starts, axis=1).T.tolist()
    boxes = []
    for state, (left, top), (right, bottom) in zip(holding.values(), lows, highs, strict=True):
        if left <= right:
            rect = matrix.bounds(state.matrix, Rect(left, top, right - left, bottom - top))
            box = rect.x, rect.y, rect.right, rect.bottom
            boxes.append(overlap(box, state.clip or box))
    shown = [box for box in boxes if box]
    if not shown:
        return None
    lefts, tops, rights, bottoms = zip(*shown, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def overlap(one: Box | None, other: Box | None) -> Box | None:
    """What two boxes share. None stands for an empty box."""
    if one is None or other is None:
        return None
    box = max(one[0], other[0]), max(one[1], other[1]), min(one[2], other[2]), min(one[3], other[3])
    return box if box[0] <= box[2] and box[1] <= box[3] else None
