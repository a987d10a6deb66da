"""What a cave holds. Each piece takes its pose from the time, so every flight meets the same cave."""

from __future__ import annotations

import math
from typing import Any

from engine import Sprite, Vec


def wave(seconds: float, period: float) -> float:
    """From -1 to 1 and back. It is rounded, since systems differ in a sine's last digit and a recording must not."""
    return round(math.sin(math.tau * seconds / period), 9)


class Piece(Sprite):
    """A sprite with a halo. The art has two pixels to a unit, so that it bears zooming."""

    def __init__(self, name: str, home: Vec, glow: str, reach: float = 1, **options: Any) -> None:
        super().__init__(name, *home, scale=0.5, **options)
        self.home = home
        self.phase = (home.x * 3 + home.y * 5) / 157  # in seconds, so that neighbours are out of step
        self.halo = Sprite("halo", *home, color=glow, scale=reach, blend="additive")

    def pose(self, seconds: float) -> None:
        """Most pieces move."""

    def hurts(self, ship: Sprite) -> bool:
        """A hazard first rules out a distant ship, which costs less than comparing their pixels."""
        return False


class Crystal(Piece):
    def __init__(self, home: Vec) -> None:
        super().__init__("crystal", home, "#58c8ff")

    def pose(self, seconds: float) -> None:
        self.y = self.home.y + 4 * wave(seconds + self.phase, 2.4)
        self.halo.y = self.y
        self.rotation = 8 * wave(seconds + self.phase, 3.7)


class Urchin(Piece):
    def __init__(self, home: Vec, swing: Vec) -> None:
        super().__init__("urchin", home, "#ff3a6a")
        self.swing = swing

    def pose(self, seconds: float) -> None:
        swung = wave(seconds + self.phase, 4.4)
        self.x = self.home.x + self.swing.x * swung
        self.y = self.home.y + self.swing.y * swung
        self.halo.x = self.x
        self.halo.y = self.y
        self.rotation = seconds * 50

    def hurts(self, ship: Sprite) -> bool:
        return math.hypot(ship.x - self.x, ship.y - self.y) < 42 and bool(ship.collides(self))


class Rotor(Piece):
    def __init__(self, home: Vec) -> None:
        super().__init__("rotor", home, "#ff6a3a")

    def pose(self, seconds: float) -> None:
        self.rotation = (seconds + self.phase) * 48

    def hurts(self, ship: Sprite) -> bool:
        if math.hypot(ship.x - self.x, ship.y - self.y) > 115:
            return False
        from_blade = (ship.position - self).rotated(-self.rotation).y
        return abs(from_blade) < 34 and bool(ship.collides(self))


class Vent(Piece):
    def __init__(self, cell: Vec) -> None:
        super().__init__("vent", cell + (0, 8), "#ff7a2a", 1.6, anchor="top")
        self.burning = False

    def pose(self, seconds: float) -> None:
        """It brightens as a warning, and then burns."""
        heat = (seconds + self.phase) % 3.6 / 2.6
        self.burning = heat > 1
        self.halo.alpha = min(round(heat * 24), 24) / 24

    def hurts(self, ship: Sprite) -> bool:
        return self.burning and abs(ship.x - self.x) < 24 and -14 < self.y - ship.y < 95


class Gate(Piece):
    def __init__(self, home: Vec) -> None:
        super().__init__("gate", home, "#58c8ff", 2.4)
        self.swirl = Sprite("swirl", *home, scale=0.5, alpha=0.1)
        self.halo.alpha = 0.1

    def pose(self, seconds: float) -> None:
        self.swirl.rotation = seconds * 200
