"""Where a tween stops the engine's own values when its easing overshoots."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

Limit = Callable[[Any, Any, Any], Any]
"""Takes a number on its way, its start and its end, and gives the nearest that is allowed."""


def _within(low: float, high: float = math.inf) -> Limit:
    return lambda value, start, end: min(max(value, low), high)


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
