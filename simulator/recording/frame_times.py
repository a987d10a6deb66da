"""How long a player's device took over each frame, as a shared recording's header holds it."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple

from engine.errors import InvalidValueError
from engine.events import FRAME_RATE

KEPT_FRAMES = 30 * 60 * FRAME_RATE  # the last half hour
MAX_MILLISECONDS = 1e9


class FrameTimes(NamedTuple):
    """The real time of consecutive frames. It is never verified."""

    first: int  # the frame of the first
    milliseconds: Sequence[float]

    def at(self, frame: int) -> float | None:
        """That frame's milliseconds, if they are known."""
        index = frame - self.first
        return self.milliseconds[index] if 0 <= index < len(self.milliseconds) else None

    @classmethod
    def read(cls, values: dict[str, Any]) -> FrameTimes:
        """From the object in a header."""
        first = values.get("first")
        times = values.get("milliseconds")
        if type(first) is not int or not isinstance(times, list) or not all(map(_is_a_time, times)):
            raise InvalidValueError(
                'The header\'s frame_times are damaged: they are a "first" frame and a list of "milliseconds". '
                "Delete them; the recording plays without."
            )
        return cls(first, times)


class FrameTimeLog:
    """Keeps the times that a host measures."""

    def __init__(self) -> None:
        self._milliseconds: deque[float] = deque(maxlen=KEPT_FRAMES)
        self._last = 0

    def add(self, before: int, after: int, seconds: float) -> None:
        """The frames after `before`, up to `after`, took this long together. A rewind starts the log again."""
        count = after - before
        if count <= 0:
            return
        if before != self._last:
            self._milliseconds.clear()
        self._milliseconds.extend([round(1000 * seconds / count, 1)] * count)
        self._last = after

    def snapshot(self) -> FrameTimes | None:
        """The times so far, if there are any."""
        times = list(self._milliseconds)
        return FrameTimes(self._last - len(times) + 1, times) if times else None


def _is_a_time(value: Any) -> bool:
    return type(value) in (int, float) and 0 <= value <= MAX_MILLISECONDS
