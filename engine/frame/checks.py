"""Refuses numbers that cannot be drawn, with a message that names them."""

from __future__ import annotations

import math

from engine.errors import InvalidValueError
from engine.frame.display_list import MAX_COORDINATE

SQUARED_LIMIT = MAX_COORDINATE**2  # hot paths compare a sum of squares with this, which NaN fails too


def in_range(*numbers: float) -> bool:
    """Whether all are numbers that can be drawn."""
    try:
        return math.hypot(*numbers) <= MAX_COORDINATE or all(abs(number) <= MAX_COORDINATE for number in numbers)
    except (TypeError, ValueError, OverflowError):
        return False


def require_finite(what: str, **numbers: float) -> None:
    """Raise an error that names the first of `numbers` that cannot be drawn."""
    if in_range(*numbers.values()):
        return
    for name, number in numbers.items():
        if not in_range(number):
            raise InvalidValueError(
                f"Cannot draw {what}: its {name} is {number!r}. It must be a number within ±{MAX_COORDINATE:,.0f}; "
                "look at the code that works it out."
            )
