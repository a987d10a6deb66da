"""Lets a number stop at the end of its range, where a tween's overshoot has taken it beyond.

A game may work out any number from an attribute that it tweens, so the number itself cannot show where it came from.
The launch therefore notes when its tweens overshoot, and only then is a number forgiven.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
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


def end(launch: context.Launch, values: Iterable[tuple[int, str]]) -> None:
    """Note that these values, each a target's id and a name, are no longer past their ends."""
    for value in values:
        if value in launch.overshooting:
            del launch.overshooting[value]
            launch.overshot_at = launch.host.frame


def forget_layer(launch: context.Launch, layer: context.LayerInfo) -> None:
    """A layer has left, and the values that its tweens left past their ends have gone with it."""
    end(launch, [value for value, owner in launch.overshooting.items() if owner is layer])
