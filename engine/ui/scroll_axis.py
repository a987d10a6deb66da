"""The motion of a scroll view along one axis, with UIKit's deceleration and rubber band."""

from __future__ import annotations

from collections import deque

from engine.graphics.coasting import FRICTION, MIN_SPEED

RUBBER = 0.55  # how much of a drag past the end shows at first
# of the spring, for each frame; critically damped, so it never swings back
STIFFNESS = 0.04
DAMPING = 0.36
# units a frame
MIN_FLICK = 1.0
MAX_SPEED = 130.0
SAMPLED_FRAMES = 5


class ScrollAxis:
    """An offset from 0 to `limit`, which a finger drags, and which then coasts or springs back."""

    def __init__(self) -> None:
        self.offset = 0.0
        self.speed = 0.0
        self.limit = 0.0
        self.length = 1.0  # of the view
        self.target: float | None = None  # where an animated scroll is going
        self._grabbed_at = 0.0
        self._history: deque[float] = deque(maxlen=SAMPLED_FRAMES + 1)

    @property
    def overshoot(self) -> float:
        """How far it is past an end; negative before the start."""
        return self.offset - self.clamp(self.offset)

    @property
    def is_moving(self) -> bool:
        """Whether it has yet to come to rest."""
        return bool(self.speed or self.overshoot) or self.target is not None

    def clamp(self, offset: float) -> float:
        """The nearest offset at which it can rest."""
        return min(max(offset, 0.0), self.limit)

    def jump(self, offset: float) -> None:
        """Stop at `offset`, or at the nearest end."""
        before = self.offset
        self.offset = self.clamp(offset)
        self.speed = 0.0
        self.target = None
        self._grabbed_at += self.offset - before
        self._history.clear()

    def grab(self) -> None:
        """A finger has landed. Past an end, it holds the content as if it had dragged it there."""
        shown = min(abs(self.overshoot), 0.9 * self.length)
        dragged = shown * self.length / (RUBBER * (self.length - shown))
        self._grabbed_at = self.clamp(self.offset) + (dragged if self.overshoot > 0 else -dragged)
        self.speed = 0.0
        self.target = None
        self._history.clear()

    def drag(self, distance: float) -> None:
        """The finger is `distance` from where it landed."""
        if self.limit:
            wanted = self._grabbed_at - distance
            excess = (wanted - self.clamp(wanted)) * RUBBER
            self.offset = self.clamp(wanted) + excess * self.length / (abs(excess) + self.length)

    def sample(self) -> None:
        """A frame has passed with the finger down."""
        self._history.append(self.offset)

    def release(self) -> None:
        """The finger has lifted, and the content keeps its speed over the last few frames."""
        history = self._history
        if history and history[-1] != self.offset:
            history.append(self.offset)
        speed = (history[-1] - history[0]) / (len(history) - 1) if len(history) > 1 else 0.0
        self.speed = min(max(speed, -MAX_SPEED), MAX_SPEED) if abs(speed) >= MIN_FLICK else 0.0

    def advance(self) -> None:
        """A frame has passed with no finger down."""
        if self.target is None and self.overshoot:
            self.target = self.clamp(self.offset)
        if self.target is None:
            self.offset += self.speed
            self.speed = self.speed * FRICTION if abs(self.speed) >= MIN_SPEED else 0.0
            return
        target = self.clamp(self.target)
        self.speed += (target - self.offset) * STIFFNESS - self.speed * DAMPING
        self.offset += self.speed
        if abs(target - self.offset) < 0.3 and abs(self.speed) < MIN_SPEED:
            self.jump(target)
