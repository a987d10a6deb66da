"""What gesture handlers receive. Positions are in game units."""

from __future__ import annotations

from dataclasses import dataclass

from engine.geometry.vectors import Vec

_STILL = Vec()


@dataclass(frozen=True, slots=True)
class Gesture:
    """What all gestures have: a position."""

    x: float
    y: float

    @property
    def position(self) -> Vec:
        """`x` and `y` as a point."""
        return Vec(self.x, self.y)


@dataclass(frozen=True, slots=True)
class Swipe(Gesture):
    """A quick move in one direction. `x` and `y` are where it began."""

    direction: str  # "left", "right", "up" or "down"

    @property
    def vector(self) -> Vec:
        """The direction as one step across or down."""
        return {"left": Vec(-1, 0), "right": Vec(1, 0), "up": Vec(0, -1), "down": Vec(0, 1)}[self.direction]


@dataclass(frozen=True, slots=True)
class Pan(Gesture):
    """One step of a drag. `x` and `y` are the middle of its fingers."""

    phase: str  # "began", "changed", "ended" or "cancelled"
    dx: float  # since the previous event
    dy: float
    translation: Vec  # since the fingers came down
    velocity: Vec = _STILL  # units a second, over the last tenth of one


@dataclass(frozen=True, slots=True)
class Pinch(Gesture):
    """One step of two fingers moving apart or together. `x` and `y` lie between them."""

    phase: str
    scale: float  # since the gesture began
    change: float  # the factor since the previous event


@dataclass(frozen=True, slots=True)
class Twist(Gesture):
    """One step of two fingers turning. `x` and `y` lie between them."""

    phase: str
    degrees: float  # clockwise, since the gesture began
    change: float  # degrees since the previous event


@dataclass(frozen=True, slots=True)
class Stroke(Gesture):
    """A shape that was drawn and recognised. `x` and `y` are the middle of the shape."""

    name: str
    score: float
    points: tuple[Vec, ...]
