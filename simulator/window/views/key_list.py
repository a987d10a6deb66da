"""The list of keys that `?` shows."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from engine.geometry.vectors import Rect, Vec
from simulator.window.input import commands
from simulator.window.views.immediate_ui import ACCENT, INK, RAISED, ImmediateUI

ROW = 24
COLUMN = 268
PAD = 24
HEADING = 36

Section = tuple[str, list[tuple[str, str]]]


def draw_key_list(ui: ImmediateUI, window: Rect, keys: Mapping[str, Vec], close: Callable[[], object]) -> None:
    """Draw it over the whole window. `keys` are those of `--key`."""
    canvas = ui.canvas
    columns = _columns(keys)
    ui.area("key list", window, close)
    canvas.rect(window, "black", alpha=0.55)
    height = max(sum(HEADING + ROW * len(rows) for _, rows in column) for column in columns) + PAD + 4
    card = Rect(0, 0, 2 * COLUMN + 3 * PAD + 8, height)
    scale = min(1, (window.width - 16) / card.width, (window.height - 16) / card.height)
    with canvas.transform(*map(round, window.center - card.center * scale), scale=scale):
        ui.card(card, 14)
        for index, column in enumerate(columns):
            x = PAD + index * (COLUMN + PAD + 8)
            y = 8
            for heading, rows in column:
                canvas.text(heading.upper(), x, y + 15, size=11, bold=True, color=ACCENT)
                y += HEADING
                for title, label in rows:
                    canvas.text(title, x, y + ROW / 2, anchor="left", size=13, color=INK)
                    width = max(round(canvas.measure(label, size=12).x) + 14, 22)
                    cap = Rect(x + COLUMN - width, y + 2, width, ROW - 4)
                    canvas.rect(cap, RAISED, radius=5)
                    canvas.text(label, rect=cap, align="center", size=12, color=INK)
                    y += ROW


def _columns(keys: Mapping[str, Vec]) -> list[list[Section]]:
    device, time, window = (
        [(command.title, command.key_label(keys)) for command in group.values()]
        for group in (commands.DEVICE, commands.TIME, commands.WINDOW)
    )
    own = [(f"A finger at {point.x:g}, {point.y:g}", key.title()) for key, point in keys.items()]
    return [[("Touch", [*commands.MOUSE, *own]), ("Device", device)], [("Time", time), ("Window", window)]]
