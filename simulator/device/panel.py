"""The one place where raw panel coordinates and game coordinates are converted."""

from __future__ import annotations

from engine.geometry import Rect, Vec
from engine.orientation import ORIENTATIONS

GRAVITY = {
    "portrait": (0.0, -1.0, 0.0),
    "landscape_right": (-1.0, 0.0, 0.0),
    "landscape_left": (1.0, 0.0, 0.0),
    "portrait_upside_down": (0.0, 1.0, 0.0),
    "face_up": (0.0, 0.0, -1.0),
    "face_down": (0.0, 0.0, 1.0),
}

_DIGITS = 9  # so that 320 - (320 - 0.1) is 0.1 again
_INSIDE = 1e-6  # a viewport does not hold its right and bottom edges


def turn(orientation: str, dx: float, dy: float) -> Vec:
    """A direction on the panel as a direction in the game."""
    for _ in range(ORIENTATIONS.index(orientation)):
        dx, dy = dy, -dx
    return Vec(dx + 0.0, dy + 0.0)


class Panel:
    def __init__(self, width: int, height: int) -> None:
        self.rect = Rect(0, 0, width, height)

    def viewport(self, orientation: str) -> Rect:
        return Rect(0, 0, self.rect.height, self.rect.width) if orientation.startswith("landscape") else self.rect

    def to_game(self, orientation: str, x: float, y: float) -> Vec:
        """A point off the panel stays at its edge."""
        viewport = self.viewport(orientation)
        x, y = viewport.center + turn(orientation, *(self.rect.clamp((x, y)) - self.rect.center))
        return Vec(min(round(x, _DIGITS), viewport.width - _INSIDE), min(round(y, _DIGITS), viewport.height - _INSIDE))

    def to_raw(self, orientation: str, x: float, y: float) -> Vec:
        opposite = ORIENTATIONS[-ORIENTATIONS.index(orientation)]
        x, y = self.rect.center + turn(opposite, *(Vec(x, y) - self.viewport(orientation).center))
        return Vec(round(x, _DIGITS), round(y, _DIGITS))
