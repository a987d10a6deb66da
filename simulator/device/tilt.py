"""Tilting a device with a computer's keys or mouse, and the gravity that results."""

from __future__ import annotations

from engine.geometry.orientation import ORIENTATIONS
from engine.geometry.vectors import Rect, Vec, cos_sin
from engine.input.keys import ARROWS

TILT_DEGREES = 30
TILT_STEP = 0.125  # of the full tilt, in one frame
FULL_TILT_DRAG = 110  # points

_FULL_TILT = Rect(-1, -1, 2, 2)


def gravity(held: str, upright: str, tilt: Vec) -> tuple[float, float, float]:
    """On the device's axes. `tilt` is the way that a ball should roll on the monitor, each part from -1 to 1."""
    if held == "face_up":
        pitch = 90 - TILT_DEGREES * tilt.y
    elif held == "face_down":
        pitch = TILT_DEGREES * tilt.y - 90
    else:  # nothing rolls up an upright phone, so "up" lays it back past level
        pitch = -tilt.y * (TILT_DEGREES if tilt.y > 0 else 90 + TILT_DEGREES)
    cos_roll, sin_roll = cos_sin(TILT_DEGREES * tilt.x)
    cos_pitch, sin_pitch = cos_sin(pitch)
    x, y = Vec(sin_roll, cos_roll * cos_pitch).rotated(90 * ORIENTATIONS.index(upright))
    # Adding 0.0 turns -0.0 into 0.0.
    return round(x, 3) + 0.0, round(-y, 3) + 0.0, round(-cos_roll * sin_pitch, 3) + 0.0


class Tilt:
    """The device's tilt. The keys and the mouse pull it away from `rest`, and it springs back."""

    def __init__(self) -> None:
        self.now = Vec()
        self.rest = Vec()
        self.dragged = Vec()
        self.arrows: set[str] = set()

    def step(self) -> None:
        """Move one frame towards the wanted tilt."""
        pulled = sum((ARROWS[name] for name in sorted(self.arrows)), self.rest + self.dragged)
        wanted = _FULL_TILT.clamp(pulled)
        gap = wanted - self.now
        self.now = wanted if gap.length <= TILT_STEP else self.now + gap.limited(TILT_STEP)

    def release(self) -> None:
        """Forget the keys and the drag."""
        self.dragged = Vec()
        self.arrows = set()
