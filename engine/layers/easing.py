"""The easings of a tween. Each maps the fraction of the time to the fraction of the way."""

from __future__ import annotations

import math
from collections.abc import Callable

Easing = Callable[[float], float]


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
