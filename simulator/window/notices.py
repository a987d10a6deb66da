"""Short messages that show over the stage for a while."""

from __future__ import annotations

from typing import NamedTuple

from engine.geometry import Rect
from simulator.window.surface import BAR, INK, LINE, WARN, Surface

MAX_SHOWN, MAX_WIDTH, MAX_LENGTH = 3, 420, 500


class Notice(NamedTuple):
    text: str
    is_warning: bool
    until: float


class Notices:
    def __init__(self) -> None:
        self.shown: list[Notice] = []
        self._now = 0.0

    def say(self, text: str, is_warning: bool = False) -> None:
        text = text if len(text) <= MAX_LENGTH else f"{text[:MAX_LENGTH]}…"
        others = [notice for notice in self.shown if notice.text != text]
        self.shown = [*others, Notice(text, is_warning, self._now + 2 + len(text) / 25)][-MAX_SHOWN:]

    def update(self, now: float) -> None:
        self._now = now
        self.shown = [notice for notice in self.shown if notice.until > now]

    def draw(self, surface: Surface, stage: Rect) -> None:
        canvas, top = surface.canvas, stage.y + 12
        for text, is_warning, _ in self.shown:
            indent = 28 * is_warning
            room = min(stage.width - 56, MAX_WIDTH) - indent
            size = canvas.measure(text, size=13, width=room)
            width = round(size.x) + 28 + indent
            card = Rect(round(stage.center.x - width / 2), top, width, round(size.y) + 18)
            canvas.rect(card, BAR, radius=9, alpha=0.96)
            canvas.rect(card, WARN if is_warning else LINE, radius=9, outline=1)
            if is_warning:
                surface.icon("warning", (card.x + 22, card.y + 17), WARN)
            canvas.text(text, rect=(card.x + 14 + indent, card.y + 9, room, size.y), size=13, color=INK)
            top = card.bottom + 6
