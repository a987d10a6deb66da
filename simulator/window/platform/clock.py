"""Turns the wall clock into steps: 60 a second, whatever the monitor's rate and however late we wake."""

from __future__ import annotations

from engine.events import FRAME_RATE

MAX_LAG = 0.25  # seconds. After a longer stall the game continues from where it was, without catching up


class StepClock:
    """Counts the steps that are due."""

    def __init__(self) -> None:
        self._then: float | None = None
        self._backlog = 0.0  # steps

    def due(self, now: float, speed: float = 1) -> int:
        """How many steps to take now."""
        if self._then is not None:
            self._backlog += min(now - self._then, MAX_LAG) * FRAME_RATE * speed
        self._then = now
        steps = int(self._backlog + 0.05)  # a timer that fires slightly early must not cost a second wake
        self._backlog -= steps
        return steps

    def wait(self, speed: float = 1) -> float:
        """Seconds from the last `due` to the next step."""
        return (1 - self._backlog) / FRAME_RATE / speed

    def stop(self) -> None:
        """The time until the next `due` does not count."""
        self._then = None
        self._backlog = 0.0
