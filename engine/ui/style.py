"""The sizes, colours and drawing that the built-in controls share."""

from __future__ import annotations

import math
from functools import partial
from typing import Any

from engine.errors import UsageError
from engine.frame.color import Color
from engine.geometry.vectors import Rect, Vec
from engine.graphics.canvas import Canvas
from engine.host import context
from engine.text.font_list import FontNames
from engine.text.markup import parse_markup

FINGER = 44  # the smallest target that a finger hits reliably
MARGIN = 10
SLIP = 24  # how far outside a control a finger may lift and still press it
BLUE = "#2f6fed"
GREEN = "#34c759"
TRACK = "#8890a070"
DISABLED_ALPHA = 0.45


def safe_area(canvas: Canvas) -> Rect:
    """The part of the viewport that is clear of the notch and the home indicator."""
    launch = canvas.painter.launch
    return launch.host.mapping.safe_area if launch else canvas.painter.viewport


def current_frame() -> int:
    """The device's frame number, by which controls time their own animations."""
    launch = context.runtime_or_none()
    return launch.host.frame if launch else 0


def checked_label(label: Any, kind: str) -> str:
    """`label` as text. An object that has no text of its own is a mistake, such as arguments out of order."""
    if callable(label) or (type(label).__str__ is object.__str__ and not isinstance(label, (int, float))):
        raise UsageError(f'A {kind} needs a label first, such as {kind}("Sound", …), not {label!r}.')
    return str(label)


def draw_knob(canvas: Canvas, center: Vec, radius: float, alpha: float) -> None:
    """The white disc of a slider or a toggle."""
    canvas.circle(center + Vec(0, 1), radius + 0.5, "black", alpha=0.3 * alpha)
    canvas.circle(center, radius, "white" if alpha == 1 else "#a8adb6")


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
    x = math.ceil(room.center.x) if align == "center" else room.x
    write(x=x, y=math.ceil(room.center.y), anchor=align, size=size * shrink)


def _words(text: str, markup: bool) -> list[str]:
    if markup:
        text = "".join(span.text for span in parse_markup(text) if not span.picture)
    return text.split()


def fitting_size(canvas: Canvas, text: str, width: float, size: float, bold: bool = False) -> float:
    """The largest size, up to `size`, at which `text` is no wider than `width`."""
    needed = canvas.measure(text, size=size, bold=bold).x
    return size * max(width, 0) / needed if needed > max(width, 0) else size
