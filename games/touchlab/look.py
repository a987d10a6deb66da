"""How the lab draws its cards, fingers and strokes."""

import math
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


def card(canvas: Canvas, area: Rect, title: str, lines: list[Line], now: float) -> None:
    heading, table, _ = area.inset(10, 0).rows([25, "*", 4])
    names, details = table.columns([86, "*"])
    canvas.rect(area, CARD, radius=10)
    canvas.text(title, heading.x, heading.y + 8, size=10, bold=True, color="#5c9dff")
    with canvas.clip(area.inset(2, 0)):
        for line, row in zip(lines, table.rows(ROWS), strict=False):
            name_color = DIM
            detail_color = FAINT if line.detail == MISSING else INK
            if now - line.time < FRESH:
                name_color = BRIGHT
                detail_color = BRIGHT
            canvas.text(line.name, names.x, row.y, size=11, color=name_color)
            canvas.text(line.detail, details.x, row.y, size=11, color=detail_color)


def level(canvas: Canvas, center: Vec, pull: Vec) -> None:
    """A dish, with a ball that rolls the way gravity pulls."""
    canvas.circle(center, 40, CARD)
    for radius in (12, 40):
        canvas.circle(center, radius, "#33476f", outline=1)
    canvas.circle(pull.limited(1) * 30 + center, 8, BRIGHT)


def stroke(canvas: Canvas, safe: Rect, shape: Stroke) -> None:
    canvas.polyline(shape.points, BRIGHT, width=3, smooth=True)
    middle = safe.inset(44, 15).clamp(shape)
    tag(canvas, Rect.around(middle, 84, 26), shape.name, BRIGHT)


def finger(canvas: Canvas, view: Rect, safe: Rect, trail: list[Touch]) -> None:
    touch = trail[-1]
    color = FINGERS[touch.id % len(FINGERS)]
    canvas.rect((touch.x, 0, 1, view.height), color, alpha=0.35)
    canvas.rect((0, touch.y, view.width, 1), color, alpha=0.35)
    canvas.polyline(trail, color, width=3, smooth=True)
    canvas.circle(touch, 22, color, alpha=0.25)
    canvas.circle(touch, 22, color, outline=2)
    has_room_above = touch.y > safe.y + 66
    beside = touch.position + (0, -46 if has_room_above else 46)
    middle = safe.inset(54, 20).clamp(beside)
    tag(canvas, Rect.around(middle, 104, 36), f"game {point(touch)}\nraw {point(touch.raw)}", color)


def tag(canvas: Canvas, box: Rect, text: str, color: str) -> None:
    canvas.rect(box, "#0b1222", radius=8)
    canvas.rect(box, color, radius=8, outline=1)
    canvas.text(text, rect=box, align="center", size=12, bold=True, color=color)
