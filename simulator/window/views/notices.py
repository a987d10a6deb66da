"""Short messages that show over the stage for a while."""

from __future__ import annotations

import sys
from typing import NamedTuple

from engine.geometry.vectors import Rect
from simulator.window.views.immediate_ui import INK, LINE, WARN, ImmediateUI

MAX_SHOWN = 3
MAX_WIDTH = 420
MAX_LENGTH = 500


class Notice(NamedTuple):
    """A message, and the time at which it goes."""

    text: str
    is_warning: bool
    until: float


class Notices:
    """The messages that are showing."""

    def __init__(self) -> None:
        self.shown: list[Notice] = []
        self._now = 0.0

    def say(self, text: str, is_warning: bool = False) -> None:
        """Show a message in the window."""
        text = text if len(text) <= MAX_LENGTH else f"{text[:MAX_LENGTH]}…"
        others = [notice for notice in self.shown if notice.text != text]
        self.shown = [*others, Notice(text, is_warning, self._now + 2 + len(text) / 25)][-MAX_SHOWN:]

    def tell(self, text: str) -> None:
        """Show a message, and print it."""
        print(text, flush=True)
        self.say(text)

    def warn(self, text: str) -> None:
        """Show a warning, and print it."""
        print(f"warning: {text}", file=sys.stderr)
        self.say(text, is_warning=True)

    def update(self, now: float) -> None:
        """Drop the messages whose time is over."""
        self._now = now
        self.shown = [notice for notice in self.shown if notice.until > now]

    def draw(self, ui: ImmediateUI, stage: Rect) -> None:
        """Draw them down from the top of the stage."""
        canvas = ui.canvas
        top = stage.y + 12
        for text, is_warning, _ in self.shown:
            indent = 28 if is_warning else 0
            room = min(stage.width - 56, MAX_WIDTH) - indent
            size = canvas.measure(text, size=13, width=room)
            width = round(size.x) + 28 + indent
            card = Rect(round(stage.center.x - width / 2), top, width, round(size.y) + 18)
            ui.card(card, 9, WARN if is_warning else LINE, alpha=0.96)
            if is_warning:
                ui.icon("warning", (card.x + 22, card.y + 17), WARN)
            canvas.text(text, rect=(card.x + 14 + indent, card.y + 9, room, size.y), size=13, color=INK)
            top = card.bottom + 6
