"""The list of keys that `?` shows."""

from __future__ import annotations

from typing import TYPE_CHECKING

from engine.geometry import Rect
from simulator.window import commands
from simulator.window.surface import ACCENT, BAR, INK, LINE, RAISED

if TYPE_CHECKING:
    from simulator.window.app import App

ROW, COLUMN, PAD, HEADING = 24, 268, 24, 36

Section = tuple[str, list[tuple[str, str]]]


def draw_key_list(app: App, window: Rect) -> None:
    canvas, columns = app.chrome.canvas, _columns(app)
    app.chrome.area("key list", window, app.toggle_key_list)
    canvas.rect(window, "black", alpha=0.55)
    height = max(sum(HEADING + ROW * len(rows) for _, rows in column) for column in columns) + PAD + 4
    card = Rect(0, 0, 2 * COLUMN + 3 * PAD + 8, height)
    scale = min(1, (window.width - 16) / card.width, (window.height - 16) / card.height)
    with canvas.transform(*map(round, window.center - card.center * scale), scale=scale):
        canvas.rect(card, BAR, radius=14)
        canvas.rect(card, LINE, radius=14, outline=1)
        for index, column in enumerate(columns):
            x, y = PAD + index * (COLUMN + PAD + 8), 8
            for heading, rows in column:
                canvas.text(heading.upper(), x, y + 15, size=11, bold=True, color=ACCENT)
                y += HEADING
                for title, keys in rows:
                    canvas.text(title, x, y + ROW / 2, anchor="left", size=13, color=INK)
                    width = max(round(canvas.measure(keys, size=12).x) + 14, 22)
                    cap = Rect(x + COLUMN - width, y + 2, width, ROW - 4)
                    canvas.rect(cap, RAISED, radius=5)
                    canvas.text(keys, rect=cap, align="center", size=12, color=INK)
                    y += ROW


def _columns(app: App) -> list[list[Section]]:
    phone, time, window = (
        [(command.title, command.key_label(app.keys)) for command in group.values()]
        for group in (commands.PHONE, commands.TIME, commands.WINDOW)
    )
    own = [(f"A finger at {point.x:g}, {point.y:g}", key.title()) for key, point in app.keys.items()]
    return [[("Hands", [*commands.HANDS, *own]), ("Phone", phone)], [("Time", time), ("Window", window)]]
