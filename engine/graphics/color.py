"""Colours: names, "#rrggbb" or 0–255 tuples."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from engine.errors import InvalidValueError, did_you_mean

Color = str | Sequence[float]
RGBA = tuple[int, int, int, int]


def rgba(color: Color, alpha: float = 1) -> RGBA:
    """Straight RGBA, with its opacity multiplied by `alpha`."""
    try:
        result = _parse(color if isinstance(color, (str, tuple)) else tuple(color))
    except TypeError:
        raise _not_a_color(color) from None
    return result if alpha == 1 else (*result[:3], _byte(result[3] * opacity(alpha)))


def opacity(alpha: float) -> float:
    """`alpha` held between 0 and 1, since a fade may overshoot."""
    if isinstance(alpha, str) or alpha is None or alpha != alpha:
        raise InvalidValueError(f"alpha is {alpha!r}. It takes a number from 0 to 1.")
    return 0.0 if alpha < 0 else 1.0 if alpha > 1 else alpha


def _byte(value: float) -> int:
    # A little over a half, so that 0.5 × 255 does not turn on a float's last digit.
    return int(min(max(value, 0), 255) + 0.5001)


@lru_cache(maxsize=1024)
def _parse(color: str | tuple[float, ...]) -> RGBA:
    if isinstance(color, str):
        from PIL import ImageColor

        try:
            color = ImageColor.getrgb(color)
        except ValueError:
            raise _not_a_color(color, did_you_mean(color, ImageColor.colormap)) from None
    if len(color) not in (3, 4) or any(channel != channel for channel in color):
        raise _not_a_color(color)
    red, green, blue, alpha = (*map(_byte, color), 255)[:4]
    return red, green, blue, alpha


def _not_a_color(color: object, hint: str = "") -> InvalidValueError:
    return InvalidValueError(
        f'{color!r} is not a colour.{hint} Give a name, "#rrggbb" or (red, green, blue) from 0 to 255.'
    )
