"""What the screens have in common."""

from __future__ import annotations

from contextlib import AbstractContextManager

from engine import Canvas, Rect, Sprite

AMBER = "#e08a1e"
SLATE = "#39446b"
MIST = "#b9c6e6"
GO_KEYS = ("enter", "space", "pad_a")


def clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes}:{tenths / 10:04.1f}"


def shrunk_to_fit(canvas: Canvas, card: Rect, room: Rect) -> AbstractContextManager[object]:
    """Shrinks what is drawn about the card's middle, if the card is too large for the room."""
    zoom = min((room.width - 8) / card.width, room.height / card.height, 1)
    corner = card.center * (1 - zoom)
    return canvas.transform(*corner, scale=zoom)


def draw_card(canvas: Canvas, card: Rect, title: str) -> Rect:
    """Draws a card with a heading, and returns the room below that."""
    _, heading, body = card.rows([10, 40, "*"])
    canvas.rect(card, "#080b1c", radius=16, alpha=0.82)
    canvas.rect(card, MIST, radius=16, outline=1, alpha=0.3)
    canvas.text(title, *heading.center, anchor="center", size=24, bold=True)
    return body


def draw_stars(canvas: Canvas, area: Rect, count: int) -> None:
    for index, cell in enumerate(Rect.around(area.center, 120, 40).columns(3)):
        color = "white" if index < count else "#303c90"
        canvas.draw(Sprite("star", *cell.center, scale=0.4, color=color))


def draw_note(canvas: Canvas, area: Rect, text: str) -> None:
    canvas.text(text, rect=area, align="center", size=15, color=MIST)
