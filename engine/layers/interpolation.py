"""How a tween moves one value: its easing, the values between its ends, and where an overshoot stops."""

from __future__ import annotations

import math
import reprlib
from collections.abc import Callable
from typing import Any

import numpy as np

from engine.errors import UsageError
from engine.frame.color import rgba
from engine.geometry.vectors import Rect, Vec, xy

_NUMBERS = (float, int)
_SEQUENCES = (tuple, list, np.ndarray)

Easing = Callable[[float], float]
"""Maps the fraction of the time to the fraction of the way."""

Limit = Callable[[Any, Any, Any], Any]
"""Takes a number on its way, its start and its end, and gives the nearest that is allowed."""


def _bounce(t: float) -> float:
    for end, middle, height in ((4, 0, 0), (8, 6, 0.75), (10, 9, 0.9375), (math.inf, 10.5, 0.984375)):
        if t * 11 < end:
            return (t * 11 - middle) ** 2 / 16 + height
    return 1


def _elastic(t: float) -> float:
    # Rounded, so that no maths library's last digit shows.
    return round(1 - 2 ** (-10 * t) * math.cos(t * math.tau / 0.3), 9)


EASINGS: dict[str, Easing] = {
    "linear": lambda t: t,
    "in": lambda t: t * t,
    "out": lambda t: t * (2 - t),
    "in_out": lambda t: t * t * (3 - 2 * t),
    "back": lambda t: 1 + (t - 1) ** 2 * (2.7 * (t - 1) + 1.7),
    "bounce": _bounce,
    "elastic": _elastic,
}


def _within(low: float, high: float = math.inf) -> Limit:
    return lambda value, start, end: value if low <= value <= high else min(max(value, low), high)


def _above_zero(value: float, start: float, end: float) -> float:
    """There is no least number above 0, so it stops at a tenth of the smaller end."""
    return max(value, min(start, end) / 10)


def _between_ends(value: float, start: float, end: float) -> float:
    """For a value whose range depends on others, so that only its ends are known to be allowed."""
    return min(max(value, min(start, end)), max(start, end))


def _whole_between_ends(value: float, start: float, end: float) -> int:
    return round(_between_ends(value, start, end))


CHANNEL = _within(0, 255)
_FRACTION = _within(0, 1)
_NOT_NEGATIVE = _within(0)

# By the name of the class, so that a game that tweens a sprite need not import maps, particles and controls.
LIMITS: dict[str, dict[str, Limit]] = {
    "Animation": {"fps": _NOT_NEGATIVE},
    "Audio": {"volume": _FRACTION},
    "Button": {"size": _above_zero},
    "Camera": {"zoom": _above_zero},
    "Group": {"alpha": _FRACTION},
    "Joystick": {"radius": _NOT_NEGATIVE},
    "MapLayer": {"opacity": _FRACTION},
    "Mesh": {"alpha": _FRACTION},
    "NineSlice": {"alpha": _FRACTION, "border": _between_ends},
    "Particles": {
        "alpha": _FRACTION,
        "area": _NOT_NEGATIVE,
        "color_variance": CHANNEL,
        "drag": _NOT_NEGATIVE,
        "duration": _NOT_NEGATIVE,
        "end_alpha": _FRACTION,
        "end_color_variance": CHANNEL,
        "end_size": _NOT_NEGATIVE,
        "life": _NOT_NEGATIVE,
        "max_count": _whole_between_ends,
        "rate": _NOT_NEGATIVE,
        "size": _NOT_NEGATIVE,
    },
    "Screen": {"transition_on": _NOT_NEGATIVE, "transition_off": _NOT_NEGATIVE},
    "ScrollView": {"content_size": _NOT_NEGATIVE},
    "Slider": {"maximum": _between_ends, "minimum": _between_ends, "step": _NOT_NEGATIVE},
    "Sound": {"volume": _FRACTION},
    "Sprite": {"alpha": _FRACTION},
    "StrokeRecognizer": {"min_score": _FRACTION},
    "TextField": {"limit": _whole_between_ends},
}


def limit_of(target: object, name: str) -> Limit | None:
    """The limit of one of the engine's attributes. Those that a game adds have none."""
    for kind in type(target).__mro__:
        limit = LIMITS.get(kind.__name__, {}).get(name)
        if limit and kind.__module__.startswith("engine."):
            return limit
    return None


class TweenTrack:
    """One attribute that a tween moves."""

    __slots__ = ("end", "is_color", "limit", "name", "parts", "rest", "shown", "start", "target", "whole", "yoyo")

    def __init__(self, target: object, name: str, end: Any, yoyo: bool) -> None:
        self.target = target
        self.name = name
        self.yoyo = yoyo
        self.start = _starting_value(target, name)
        self.is_color = _are_colors(name, self.start, end)
        self.end = end if self.is_color else _in_form_of(self.start, end)
        self.rest = self.start  # where a yoyo comes back to
        self.shown = self.start  # where a yoyo last left it
        self.limit = CHANNEL if self.is_color else limit_of(target, name)
        is_xy = name == "position" and hasattr(type(target), name) and hasattr(target, "x") and hasattr(target, "y")
        self.parts = ["x", "y"] if is_xy else [name]  # the values that no later tween has taken over
        self.whole = True

    def move(self, fraction: float, at_end: bool) -> None:
        """Set the attribute to its value at `fraction` of the way."""
        if at_end:
            value = self.end if fraction else self.rest
        elif self.is_color:
            value = _between(*_channels(self.start, self.end), fraction, self.limit)
        else:
            try:
                value = _between(self.start, self.end, fraction, self.limit)
            except (TypeError, ValueError):
                raise UsageError(
                    f"The {self.name} of {self.target!r} cannot be tweened from {reprlib.repr(self.start)} to "
                    f"{reprlib.repr(self.end)}. Both must be numbers, points, colours or arrays of one shape."
                ) from None
        if self.whole:
            setattr(self.target, self.name, value)
        else:
            for axis in self.parts:
                setattr(self.target, axis, self._part(value, axis))
        if self.yoyo:
            self.shown = getattr(self.target, self.name)

    def take_over(self, earlier: TweenTrack, part: str) -> None:
        """Take one value from another tween. Yoyos share their rest, unless the game has set the value since."""
        earlier.parts = [other for other in earlier.parts if other != part]
        earlier.whole = False
        if (
            self.yoyo
            and earlier.yoyo
            and np.array_equal(earlier._part(earlier.shown, part), self._part(self.start, part))
        ):
            rest = earlier._part(earlier.rest, part)
            self.rest = rest if part == self.name else Vec(*xy(self.rest))._replace(**{part: rest})

    def _part(self, value: Any, part: str) -> Any:
        return value if part == self.name else xy(value)["xy".index(part)]


def _starting_value(target: object, name: str) -> Any:
    value = getattr(target, name)
    if isinstance(value, np.ndarray):
        # A copy, since a batch fills the same array again. Unsigned numbers would wrap around on their way down.
        return value.astype(float) if value.dtype.kind in "ub" else value.copy()
    if name == "rect" and isinstance(value, (tuple, list)) and len(value) == 4:
        return Rect(*value)  # whose sides stop at 0
    return value


def _in_form_of(start: Any, end: Any) -> Any:
    """`end` as the same kind of value as `start`, where they are arrays or points that are written differently."""
    if isinstance(start, np.ndarray):
        return np.array(end) if isinstance(end, (tuple, list)) else end
    if not isinstance(start, (tuple, list)) or isinstance(end, (tuple, list)):
        return end
    if isinstance(end, np.ndarray) and end.ndim:
        return tuple(end.tolist())
    if len(start) == 2 and hasattr(end, "x") and hasattr(end, "y"):  # a touch or a sprite
        return Vec(end.x, end.y)
    return end


def _are_colors(name: str, start: Any, end: Any) -> bool:
    """Whether either is text, or they are three or four numbers that only make sense as colours."""
    if isinstance(start, str) or isinstance(end, str):
        return True
    if not (isinstance(start, _SEQUENCES) and isinstance(end, _SEQUENCES) and np.ndim(start) == np.ndim(end) == 1):
        return False
    lengths = {len(start), len(end)}
    return lengths == {3, 4} or (lengths <= {3, 4} and name.endswith(("color", "colour")))


def _channels(start: Any, end: Any) -> tuple[tuple[float, ...], tuple[float, ...]]:
    """Two colours, with as many channels each. One without alpha is opaque."""
    if isinstance(start, str) or isinstance(end, str):
        return rgba(start), rgba(end)
    count = max(len(start), len(end))
    return (*start, 255)[:count], (*end, 255)[:count]


def _between(start: Any, end: Any, fraction: float, limit: Limit | None) -> Any:
    if type(start) in _NUMBERS and type(end) in _NUMBERS:
        value = start + (end - start) * fraction
        return limit(value, start, end) if limit else value
    if type(start) is Vec and type(end) is Vec and not limit:
        return Vec(start.x + (end.x - start.x) * fraction, start.y + (end.y - start.y) * fraction)
    pairs = [value for value in (start, end) if isinstance(value, (tuple, list))]
    if not pairs:
        value = start + (end - start) * fraction
        return limit(value, start, end) if limit else value
    size = min(map(len, pairs))
    starts, ends = (value if isinstance(value, (tuple, list)) else [value] * size for value in (start, end))
    values = [_between(first, last, fraction, limit) for first, last in zip(starts, ends, strict=False)]
    if isinstance(start, Rect) and min(*starts[2:], *ends[2:]) >= 0:
        values[2:] = [max(side, 0) for side in values[2:]]
    return type(start)(*values) if isinstance(start, (Vec, Rect)) else tuple(values)
