"""`Collider`: a sprite as collision sees it, which is the very quad that is drawn."""

from __future__ import annotations

import math
from array import array
from typing import NamedTuple

from engine.assets.images.image import Image
from engine.geometry.matrix import Matrix

MARGIN = 1 / 64  # units, by which bounds grow: more than corners move when they snap

Bounds = tuple[float, float, float, float]  # the centre of an upright box, and half its width and height


class SpriteGeometry(NamedTuple):
    """A sprite's picture about its anchor, before it is rotated and moved."""

    box: tuple[float, float, float, float]  # x, y, width and height of the trimmed art; negative sizes mirror it
    source: tuple[int, int, int, int]  # x, y, width and height of its texels
    flags: int  # SMOOTH and ROTATED
    reach: float  # how far it extends from the anchor, however it is rotated

    @classmethod
    def of(cls, box: tuple[float, ...], source: tuple[int, int, int, int], flags: int) -> SpriteGeometry:
        """With its box rounded to float32, as a quad holds it."""
        left, top, width, height = array("f", box)
        reach = math.hypot(abs(left + width / 2) + abs(width / 2), abs(top + height / 2) + abs(height / 2))
        return cls((left, top, width, height), source, flags, reach * (1 + 1e-6))

    def scaled(self, across: float, down: float) -> SpriteGeometry:
        """That of a batch's member with this scale."""
        left, top, width, height = self.box
        return self.of((left * across, top * down, width * across, height * down), self.source, self.flags)


class Collider(NamedTuple):
    """An image's area with its place in the world."""

    image: Image
    geometry: SpriteGeometry
    x: float
    y: float
    rotation: float = 0
    matrix: Matrix | None = None  # of the groups that it is in

    def axes(self) -> Matrix:
        """Nearly the matrix that takes the unit square to its quad. `placement.py` has the exact rules."""
        _, geometry, x, y, rotation, matrix = self
        left, top, width, height = geometry.box
        angle = math.radians(rotation % 360) if rotation else 0
        sin = math.sin(angle)
        cos = math.cos(angle)
        across_x = width * cos
        across_y = width * sin
        down_x = -height * sin
        down_y = height * cos
        x = x + left * cos - top * sin
        y = y + left * sin + top * cos
        if matrix is None:
            return across_x, across_y, down_x, down_y, x, y
        a, b, c, d, e, f = matrix
        return (
            a * across_x + c * across_y,
            b * across_x + d * across_y,
            a * down_x + c * down_y,
            b * down_x + d * down_y,
            a * x + c * y + e,
            b * x + d * y + f,
        )

    def is_far_from(self, other: Collider) -> bool:
        """A quick test, which most pairs pass. It is false for all that are in groups."""
        _, geometry, x, y, _, matrix = self
        _, other_geometry, other_x, other_y, _, other_matrix = other
        gap = math.hypot(x - other_x, y - other_y) - geometry.reach - other_geometry.reach
        return gap > 2 * MARGIN and matrix is None and other_matrix is None

    def bounds(self) -> Bounds:
        """The upright box around it."""
        a, b, c, d, x, y = self.axes()
        return x + (a + c) / 2, y + (b + d) / 2, (abs(a) + abs(c)) / 2 + MARGIN, (abs(b) + abs(d)) / 2 + MARGIN
