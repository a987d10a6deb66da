"""How the device is held: its rotation on the stage, and the animation of that and of a shake."""

from __future__ import annotations

import math

from engine.geometry.orientation import ORIENTATIONS

TURN_SECONDS = 0.35
SHAKE_SECONDS = 0.4
LEAN_DEGREES = 4  # shown for a full tilt: enough to see, and little enough to go on tapping


def angle_of(orientation: str) -> float:
    """Degrees clockwise from portrait."""
    return -90 * ORIENTATIONS.index(orientation)


def turned(orientation: str, quarters: int) -> str:
    """The orientation after so many quarter turns clockwise."""
    return ORIENTATIONS[(ORIENTATIONS.index(orientation) - quarters) % 4]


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
