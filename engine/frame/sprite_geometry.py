"""`SpriteGeometry`: the quad that a sprite covers. Drawing and collision both read it."""

from __future__ import annotations

import math
from array import array
from typing import NamedTuple

from engine.assets.images.image import Frame


def source_area(frame: Frame) -> tuple[int, int, int, int]:
    """The x, y, width and height of the texels that hold a frame."""
    if frame.rotated:
        return frame.x, frame.y, frame.height, frame.width
    return frame.x, frame.y, frame.width, frame.height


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

    def scaled(self, scale: float) -> SpriteGeometry:
        """That of a batch's member with this scale."""
        left, top, width, height = self.box
        return self.of((left * scale, top * scale, width * scale, height * scale), self.source, self.flags)
