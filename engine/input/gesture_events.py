"""What gesture handlers receive. Positions are in game coordinates."""

from __future__ import annotations

from dataclasses import dataclass

from engine.geometry import Vec


@dataclass(frozen=True, slots=True)
class Gesture:
    x: float
    y: float

    @property
    def position(self) -> Vec:
        return Vec(self.x, self.y)


@dataclass(frozen=True, slots=True)
class Swipe(Gesture):
    """`x` and `y` are where it began."""

    direction: str  # "left", "right", "up" or "down"

    @property
    def vector(self) -> Vec:
        """The direction as one step across or down."""
        return {"left": Vec(-1, 0), "right": Vec(1, 0), "up": Vec(0, -1), "down": Vec(0, 1)}[self.direction]


@dataclass(frozen=True, slots=True)
class Pan(Gesture):
    phase: str  # "began", "changed", "ended" or "cancelled"
    dx: float  # since the previous event
    dy: float
    translation: Vec  # since the fingers came down


@dataclass(frozen=True, slots=True)
class Pinch(Gesture):
    phase: str
    scale: float  # since the gesture began
    change: float  # the factor since the previous event


@dataclass(frozen=True, slots=True)
class Twist(Gesture):
    phase: str
    degrees: float  # clockwise, since the gesture began
    change: float  # degrees since the previous event


@dataclass(frozen=True, slots=True)
class Stroke(Gesture):
    """`x` and `y` are the middle of the shape."""

    name: str
    score: float
    points: tuple[Vec, ...]
