"""Lets a number stop at the end of its range, where a tween's overshoot has taken it beyond.

A game may work out any number from an attribute that it tweens, so the number itself cannot show where it came from.
The launch therefore notes when its tweens overshoot, and only then is a number forgiven.
"""

from __future__ import annotations

import math
from numbers import Real
from typing import Any

from engine.host import context

_GRACE_FRAMES = 2  # a value that is copied in one frame may be used in the next


def limited(value: Any, low: float = 0, high: float = math.inf) -> Any:
    """The nearer of `low` and `high` if an overshoot can have taken `value` past it. Otherwise `value`, unchecked."""
    is_number = isinstance(value, (float, int, Real))
    if not is_number or low <= value <= high:
        return value
    nearest = low if value < low else high
    if not abs(value - nearest) < high - low:  # NaN, infinity, or further than any easing goes
        return value
    launch = context.runtime_or_none()
    if launch and (launch.overshooting or launch.host.frame - launch.overshot_at <= _GRACE_FRAMES):
        return nearest
    return value
