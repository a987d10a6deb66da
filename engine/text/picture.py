"""Sets a picture in a line of text, as if it were a character."""

from __future__ import annotations

from engine.assets.images.image import Frame
from engine.geometry.vectors import Rect
from engine.text.glyphs import Glyph

# As shares of the text's size.
_ABOVE_BASELINE = 0.85  # which centres it on the capitals
_MARGIN = 0.05


class PictureFace:
    """A picture as tall as the text's size, measured in game units."""

    unit = 1.0

    def __init__(self, frame: Frame, size: float) -> None:
        self.frame = frame
        self._size = size
        self._scale = size / frame.source_height

    def width(self, run: str, right_to_left: bool) -> float:
        return self.frame.source_width * self._scale + 2 * _MARGIN * self._size

    def advances(self, run: str, right_to_left: bool) -> list[float]:
        return [self.width(run, right_to_left)]

    def glyphs(self, run: str, right_to_left: bool, left: float, baseline: float, first: int) -> list[Glyph]:
        frame = self.frame
        x = left + _MARGIN * self._size + frame.left * self._scale
        y = baseline - _ABOVE_BASELINE * self._size + frame.top * self._scale
        return [Glyph(Rect(x, y, frame.width * self._scale, frame.height * self._scale), frame, 0, first)]
