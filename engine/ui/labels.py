"""The labels of the built-in controls: checking one, and fitting it into its room."""

from __future__ import annotations

import math
import unicodedata
from functools import partial
from itertools import groupby
from typing import Any

from engine.errors import UsageError
from engine.frame.color import Color
from engine.geometry.vectors import Rect
from engine.graphics.canvas import Canvas
from engine.text.font_list import FontNames
from engine.text.markup import parse_markup
from engine.text.unicode import graphemes

WIDE_LETTER = 1.75  # the width of an ideograph or an emoji, in average Latin letters


def checked_label(label: Any, kind: str) -> str:
    """`label` as text. An object that has no text of its own is a mistake, such as arguments out of order."""
    if callable(label) or (type(label).__str__ is object.__str__ and not isinstance(label, (int, float))):
        raise UsageError(f'A {kind} needs a label first, such as {kind}("Sound", …), not {label!r}.')
    return str(label)


def letter_count(text: str) -> float:
    """About how many Latin letters would be as wide as `text`, in any font."""
    if text.isascii() or not any(map(_is_wide, text)):
        return len(text)
    return sum(WIDE_LETTER if _is_wide(cluster[0]) else len(cluster) for cluster in graphemes(text))


def draw_label(
    canvas: Canvas,
    text: str,
    room: Rect,
    size: float,
    color: Color,
    *,
    align: str = "center",
    font: FontNames = None,
    bold: bool = False,
    markup: bool = False,
    **options: Any,
) -> None:
    """Draw `text` inside `room`. One that is too wide shrinks a little, then wraps, then shrinks until it fits."""
    measure = partial(canvas.measure, text, font=font, bold=bold, markup=markup)
    write = partial(canvas.text, text, color=color, font=font, bold=bold, markup=markup, **options)
    if room.width <= 0 or room.height <= 0:
        return
    width, height = measure(size=size)
    shrink = min(room.width / width, room.height / height, 1) if width and height else 1
    x = math.ceil(room.center.x) if align == "center" else room.x
    y = math.ceil(room.center.y)
    if shrink < 1 and markup and any(span.size is not None for span in parse_markup(text)):
        with canvas.transform(x, y, scale=shrink):  # a smaller `size` would leave the tags' sizes as they are
            return write(anchor=align, size=size)
    words = _words(text, markup) if shrink < 0.75 else []
    if len(words) > 1:
        area = sum(math.prod(canvas.measure(word, size=size, font=font, bold=bold)) for word in words)
        wrapped = size
        while area * (wrapped / size) ** 2 > 2 * room.width * room.height:  # far too large to be worth wrapping
            wrapped *= 0.92
        while wrapped > size * shrink:
            longest = max(canvas.measure(word, size=wrapped, font=font, bold=bold).x for word in set(words))
            if longest <= room.width and measure(size=wrapped, width=room.width).y <= room.height:
                return write(rect=room, size=wrapped, align=align, valign="middle")
            wrapped *= 0.92
    write(x=x, y=y, anchor=align, size=size * shrink)


def _words(text: str, markup: bool) -> list[str]:
    """The parts between which a line may break. Chinese and Japanese have no spaces, and break between characters."""
    if markup:
        text = "".join(span.text for span in parse_markup(text) if not span.picture)
    words: list[str] = []
    for word in text.split():
        for is_wide, group in groupby(graphemes(word), lambda cluster: _is_wide(cluster[0])):
            clusters = list(group)
            words += clusters if is_wide else ["".join(clusters)]
    return words


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in ("W", "F")


def fitting_size(canvas: Canvas, text: str, width: float, size: float, bold: bool = False) -> float:
    """The largest size, up to `size`, at which `text` is no wider than `width`."""
    needed = canvas.measure(text, size=size, bold=bold).x
    return size * max(width, 0) / needed if needed > max(width, 0) else size
