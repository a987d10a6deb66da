"""Cuts a length into spans, for `Rect.rows`, `columns` and `grid`."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from typing import Any

from engine.errors import InvalidValueError

Sizes = int | Sequence[float | str]

MAX_PARTS = 1_000_000
_SHARE = "*"


def spans(start: float, length: float, sizes: Sizes, gap: float, method: str) -> list[tuple[float, float]]:
    """The start and the length of each part. Lengths and gaps that do not fit shrink in proportion."""
    if not _is_length(gap):
        raise InvalidValueError(f"The gap of {method} is {gap!r}. It takes a length, from 0 up.")
    parts = _checked(sizes, method)
    room = max(length, 0)
    shares = parts.count(_SHARE)
    fixed = sum(part for part in parts if part != _SHARE) + gap * max(len(parts) - 1, 0)
    share = max(room - fixed, 0) / shares if shares else 0
    shrink = room / fixed if fixed > room else 1
    result = []
    for part in parts:
        size = share if part == _SHARE else part * shrink
        result.append((start, size))
        start += size + gap * shrink
    return result


def check_count(count: int, method: str) -> None:
    """Refuse a number of parts that could only be a mistake."""
    if count > MAX_PARTS:
        raise InvalidValueError(f"{method} was asked for {count:,} parts. It makes at most {MAX_PARTS:,}.")


def _checked(sizes: Any, method: str) -> list[Any]:
    if isinstance(sizes, (int, Integral)) and not isinstance(sizes, bool) and int(sizes) >= 0:
        check_count(int(sizes), method)
        return [_SHARE] * int(sizes)
    if isinstance(sizes, Iterable) and not isinstance(sizes, str):
        parts = list(sizes)
        if all(_is_length(part) or (isinstance(part, str) and part == _SHARE) for part in parts):
            return parts
    raise InvalidValueError(
        f'{method} was given {sizes!r}. It takes a whole count, or a list of lengths from 0 up and "*"s that share '
        'the rest, such as [44, "*", 60].'
    )


def _is_length(value: Any) -> bool:
    return isinstance(value, (int, float, Real)) and math.isfinite(value) and not value < 0
