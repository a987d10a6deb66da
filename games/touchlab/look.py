"""How the lab draws its cards, fingers and strokes."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from engine import Canvas, Rect, Stroke, Touch, Vec

CARD_WIDTH = 216
CARD_HEIGHT = 148
ROWS = 7
MISSING = "not on this device"
FRESH = 1  # seconds for which a new event stands out
INK = "#e8eefc"
DIM = "#8fa1c4"
FAINT = "#667594"
BRIGHT = "#ffd75e"
CARD = "#16213ae8"
FINGERS = ("#4fd8ff", "#ff7ab8", "#8dff7a", "#ffb454", "#c49bff")


class Line(NamedTuple):
    name: str
    detail: str
    time: float = -math.inf


def point(place: Touch | Vec) -> str:
    return f"{round(place.x)}, {round(place.y)}"


def grid(canvas: Canvas, view: Rect) -> None:
    canvas.clear("#0b1222")
    for x in range(40, int(view.width), 40):
        canvas.rect((x, 0, 1, view.height), "#17233d")
    for y in range(40, int(view.height), 40):
        canvas.rect((0, y, view.width, 1), "#17233d")


def card(canvas: Canvas, left: float, top: float, title: str, lines: list[Line], now: float) -> None:
    canvas.rect((left, top, CARD_WIDTH, CARD_HEIGHT), CARD, radius=10)
    canvas.text(title, left + 10, top + 8, size=10, bold=True, color="#5c9dff")
    with canvas.clip((left, top, CARD_WIDTH - 2, CARD_HEIGHT)):
        for row, (name, detail, time) in enumerate(lines[:ROWS]):
            y = top + 25 + 17 * row
            fresh = now - time < FRESH
            canvas.text(name, left + 10, y, size=11, color=BRIGHT if fresh else DIM)
            canvas.text(detail, left + 96, y, size=11, color=BRIGHT if fresh else FAINT if detail == MISSING else INK)


def level(canvas: Canvas, center: tuple[float, float], pull: Vec) -> None:
    """A dish, with a ball that rolls the way gravity pulls."""
    canvas.circle(center, 40, CARD)
    for radius in (12, 40):
        canvas.circle(center, radius, "#33476f", outline=1)
    canvas.circle(pull.limited(1) * 30 + center, 8, BRIGHT)


def path(canvas: Canvas, points: Sequence[Touch | Vec], color: str) -> None:
    for start, end in pairwise(points):
        canvas.line(start, end, color, 3)


def stroke(canvas: Canvas, safe: Rect, shape: Stroke) -> None:
    path(canvas, shape.points, BRIGHT)
    tag(canvas, Rect.around(safe.inset(44, 15).clamp(shape), 84, 26), shape.name, BRIGHT)


def finger(canvas: Canvas, view: Rect, safe: Rect, trail: list[Touch]) -> None:
    touch = trail[-1]
    color = FINGERS[touch.id % len(FINGERS)]
    canvas.rect((touch.x, 0, 1, view.height), color, alpha=0.35)
    canvas.rect((0, touch.y, view.width, 1), color, alpha=0.35)
    path(canvas, trail, color)
    canvas.circle(touch, 22, color, alpha=0.25)
    canvas.circle(touch, 22, color, outline=2)
    middle = safe.inset(54, 20).clamp(touch.position + (0, -46 if touch.y > safe.y + 66 else 46))
    tag(canvas, Rect.around(middle, 104, 36), f"game {point(touch)}\nraw {point(touch.raw)}", color)


def tag(canvas: Canvas, box: Rect, text: str, color: str) -> None:
    canvas.rect(box, "#0b1222", radius=8)
    canvas.rect(box, color, radius=8, outline=1)
    canvas.text(text, rect=box, align="center", size=12, bold=True, color=color)
