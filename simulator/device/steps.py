"""`Step`: one call on a simulator, which can be made now or written into a test."""

from __future__ import annotations

from typing import Any, NamedTuple

FINGER_METHODS = ("move", "up", "cancel")
_PRESSES = ("tap", "double_tap", "long_press", "touch_down")
_SLIDES = ("swipe", "drag")


class Step(NamedTuple):
    """A method of `Simulator`, or of a finger, with its arguments."""

    method: str
    args: tuple[Any, ...]
    options: dict[str, Any]
    finger: int | None = None  # names the finger that `touch_down` makes, for the steps that move and lift it

    @property
    def is_wait(self) -> bool:
        """Whether it only lets frames pass."""
        return self.method == "step"

    @property
    def is_gesture(self) -> bool:
        """A finger is one gesture, however it moves."""
        return not self.is_wait and self.method not in FINGER_METHODS

    @property
    def start(self) -> tuple[float, float] | None:
        """Where its one finger lands, if it says so in coordinates."""
        if self.method == "stroke" and not isinstance(self.args[0], str):
            return self.args[0][0]
        if self.method in _SLIDES and not isinstance(self.args[0], str):
            return self.args[0]
        return (self.args[0], self.args[1]) if self.method in _PRESSES and len(self.args) == 2 else None

    def starting_at(self, point: tuple[float, float]) -> Step | None:
        """The same gesture from another point, if it can be moved."""
        if self.start is None or self.method == "stroke":
            return None
        return self._replace(args=(point, self.args[1]) if self.method in _SLIDES else point)


def call(method: str, /, *args: Any, **options: Any) -> Step:
    """A call of one of the simulator's methods."""
    return Step(method, args, options)


def by_finger(finger: int, method: str, /, *args: Any, **options: Any) -> Step:
    """A call that makes, moves or lifts a finger."""
    return Step(method, args, options, finger)


def wait(frames: int) -> Step:
    """A pause."""
    return call("step", frames)
