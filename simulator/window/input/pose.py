"""How the device is held: its rotation on the stage, its tilt, and the gravity that results."""

from __future__ import annotations

import math

from engine.geometry.orientation import ORIENTATIONS
from engine.geometry.vectors import Rect, Vec, cos_sin

TURN_SECONDS = 0.35
SHAKE_SECONDS = 0.4
TILT_DEGREES = 30
TILT_STEP = 0.125  # of the full tilt, in one frame
LEAN_DEGREES = 4  # shown for a full tilt: enough to see, and little enough to go on tapping
ARROWS = {"left": Vec(-1, 0), "right": Vec(1, 0), "up": Vec(0, -1), "down": Vec(0, 1)}

_FULL_TILT = Rect(-1, -1, 2, 2)


def angle_of(orientation: str) -> float:
    """Degrees clockwise from portrait."""
    return -90 * ORIENTATIONS.index(orientation)


def turned(orientation: str, quarters: int) -> str:
    """The orientation after so many quarter turns clockwise."""
    return ORIENTATIONS[(ORIENTATIONS.index(orientation) - quarters) % 4]


def gravity(held: str, upright: str, tilt: Vec) -> tuple[float, float, float]:
    """On the device's axes. `tilt` is the way that a ball should roll in the window, each part from -1 to 1."""
    if held == "face_up":
        pitch = 90 - TILT_DEGREES * tilt.y
    elif held == "face_down":
        pitch = TILT_DEGREES * tilt.y - 90
    else:  # nothing rolls up an upright phone, so "up" lays it back past level
        pitch = -tilt.y * (TILT_DEGREES if tilt.y > 0 else 90 + TILT_DEGREES)
    cos_roll, sin_roll = cos_sin(TILT_DEGREES * tilt.x)
    cos_pitch, sin_pitch = cos_sin(pitch)
    x, y = Vec(sin_roll, cos_roll * cos_pitch).rotated(-angle_of(upright))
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


class Motion:
    """The animation of the device's rotation and shaking, on the wall clock."""

    def __init__(self, orientation: str) -> None:
        self.turn = angle_of(orientation)
        self._from = self.turn
        self._to = self.turn
        self.shake_offset = 0.0  # points to the side
        self._turned_at = -math.inf
        self._shaken_at = -math.inf
        self._amplitude = 0.0

    @property
    def moving(self) -> bool:
        """Whether an animation is under way."""
        return self.turn != self._to or self._amplitude != 0

    def shake(self, now: float, amplitude: float) -> None:
        """Start a shake of so many points."""
        self._shaken_at = now
        self._amplitude = amplitude

    def finish_turn(self) -> None:
        """Skip to the end of the rotation."""
        self.turn = self._to
        self._from = self._to

    def update(self, now: float, orientation: str) -> None:
        """Animate towards this orientation."""
        gap = (angle_of(orientation) - self._to + 180) % 360 - 180  # the shorter way round
        if gap:
            self._from = self.turn
            self._to += gap
            self._turned_at = now
        done = (now - self._turned_at) / TURN_SECONDS
        if done >= 1:
            self.turn = self._to
        else:
            eased = done * done * (3 - 2 * done)
            self.turn = self._from + (self._to - self._from) * eased
        age = now - self._shaken_at
        if age >= SHAKE_SECONDS:
            self.shake_offset = 0.0
            self._amplitude = 0.0
        else:  # a stronger shake is a slower one
            wave = math.sin(age * 230 / math.sqrt(self._amplitude))
            self.shake_offset = self._amplitude * wave * (1 - age / SHAKE_SECONDS)
