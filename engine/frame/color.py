"""Colours: names, "#rrggbb" or 0–255 tuples."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from engine.errors import InvalidValueError, did_you_mean
from engine.frame.color_names import HEX_BY_NAME
from engine.frame_cache import FrameCache

Color = str | Sequence[float]
"""A CSS name, "#rrggbb", or red, green, blue and optionally alpha, from 0 to 255."""

RGBA = tuple[int, int, int, int]

_parsed = FrameCache(1024)


def rgba(color: Color, alpha: float = 1) -> RGBA:
    """Straight RGBA, with its opacity multiplied by `alpha`."""
    try:
        key = color if isinstance(color, (str, tuple)) else tuple(color)
        result: RGBA = _parsed[key] or _parse(key)
    except TypeError:
        raise _not_a_color(color) from None
    return result if alpha == 1 else (*result[:3], _byte(result[3] * opacity(alpha)))


def opacity(alpha: float) -> float:
    """`alpha` clamped to between 0 and 1, since a fade may overshoot."""
    if isinstance(alpha, str) or alpha is None or alpha != alpha:
        raise InvalidValueError(f"alpha is {alpha!r}. It takes a number from 0 to 1.")
    return 0.0 if alpha < 0 else 1.0 if alpha > 1 else alpha


def _byte(value: float) -> int:
    # A little over a half, so that 0.5 × 255 does not turn on a float's last digit.
    return int(min(max(value, 0), 255) + 0.5001)


def _parse(color: str | tuple[float, ...]) -> RGBA:
    channels = _channels(color) if isinstance(color, str) else color
    if len(channels) not in (3, 4) or any(channel != channel for channel in channels):
        raise _not_a_color(color)
    red, green, blue, alpha = (*map(_byte, channels), 255)[:4]
    _parsed.keep(color, parsed := (red, green, blue, alpha))
    return parsed


def _channels(text: str) -> tuple[int, ...]:
    digits = HEX_BY_NAME.get(text.lower()) or (text[1:] if text[:1] == "#" else "")
    with suppress(ValueError, ImportError):
        if digits.isalnum():
            return tuple(bytes.fromhex("".join(digit * 2 for digit in digits) if len(digits) <= 4 else digits))
        from PIL import ImageColor  # for "rgb(…)" and "hsl(…)". A browser has no Pillow

        return ImageColor.getrgb(text)
    raise _not_a_color(text, did_you_mean(text, HEX_BY_NAME))


def _not_a_color(color: object, hint: str = "") -> InvalidValueError:
    return InvalidValueError(
        f'{color!r} is not a colour.{hint} Give a name, "#rrggbb" or (red, green, blue) from 0 to 255.'
    )
