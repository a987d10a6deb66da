"""What appears over the rest of the window: notices, the menu of devices and the list of keys."""

from __future__ import annotations

import sys
from collections.abc import Callable, Collection, Mapping
from functools import partial
from typing import NamedTuple

from engine.geometry.vectors import Rect, Vec
from simulator.device.profile import Profile, device_names, load_profile
from simulator.window.input import commands
from simulator.window.views.immediate_ui import ACCENT, DIM, INK, LINE, RAISED, WARN, ImmediateUI

MAX_NOTICES = 3
MAX_NOTICE_WIDTH = 420
MAX_NOTICE_LENGTH = 500

PICKER_WIDTH = 280
PICKER_ROW = 26
PICKER_PAD = 6

KEYS_ROW = 24
KEYS_COLUMN = 268
KEYS_PAD = 24
KEYS_HEADING = 36

Section = tuple[str, list[tuple[str, str]]]


class Notice(NamedTuple):
    """A message, and the time at which it goes."""

    text: str
    is_warning: bool
    until: float


class Notices:
    """The short messages that show over the stage for a while."""

    def __init__(self) -> None:
        self.shown: list[Notice] = []
        self._now = 0.0

    def say(self, text: str, is_warning: bool = False) -> None:
        """Show a message in the window."""
        if len(text) > MAX_NOTICE_LENGTH:
            text = f"{text[:MAX_NOTICE_LENGTH]}…"
        others = [notice for notice in self.shown if notice.text != text]
        new = Notice(text, is_warning, until=self._now + 2 + len(text) / 25)
        self.shown = [*others, new][-MAX_NOTICES:]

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
            room = min(stage.width - 56, MAX_NOTICE_WIDTH) - indent
            size = canvas.measure(text, size=13, width=room)
            width = round(size.x) + 28 + indent
            card = Rect(round(stage.center.x - width / 2), top, width, round(size.y) + 18)
            ui.card(card, 9, WARN if is_warning else LINE, alpha=0.96)
            if is_warning:
                ui.icon("warning", (card.x + 22, card.y + 17), WARN)
            canvas.text(text, rect=(card.x + 14 + indent, card.y + 9, room, size.y), size=13, color=INK)
            top = card.bottom + 6


class DevicePicker:
    """Lists the bundled devices, after `first` if that is a user's own, and calls `choose` with the one picked."""

    def __init__(self, first: Profile, choose: Callable[[Profile], object]) -> None:
        self.open = False
        self._first = first
        self._choose = choose
        self._profiles: list[Profile] = []
        self._current = first
        self._selected = 0

    def toggle(self, current: Profile) -> None:
        """Open the menu with `current` ticked, or close it."""
        bundled = [load_profile(name) for name in device_names()]
        current = next((each for each in (self._first, *bundled) if each.name == current.name), current)  # if unfolded
        self._profiles = bundled if self._first in bundled else [self._first, *bundled]
        self._selected = self._profiles.index(current) if current in self._profiles else 0
        self.open = not self.open
        self._current = current

    def key_down(self, key: str) -> None:
        """Up and down select, and Enter picks."""
        if key == "enter":
            self._pick(self._profiles[self._selected])
        elif key in ("up", "down"):
            self._selected = (self._selected + (1 if key == "down" else -1)) % len(self._profiles)

    def draw(self, ui: ImmediateUI, window: Rect, top: float) -> None:
        """Draw the menu. A click elsewhere closes it."""
        canvas = ui.canvas
        ui.area("outside the picker", window, partial(self._pick, self._current))
        height = PICKER_ROW * len(self._profiles) + 2 * PICKER_PAD + 24
        card = Rect(round(window.center.x - PICKER_WIDTH / 2), top + 4, PICKER_WIDTH, height)
        ui.card(card, 10)
        for index, profile in enumerate(self._profiles):
            row = Rect(
                card.x + PICKER_PAD, card.y + PICKER_PAD + PICKER_ROW * index, PICKER_WIDTH - 2 * PICKER_PAD, PICKER_ROW
            )
            if ui.area(("device", index), row, partial(self._pick, profile)) or index == self._selected:
                canvas.rect(row, RAISED, radius=6)
            if profile == self._current:
                ui.icon("check", (row.x + 14, row.center.y), ACCENT, 16)
            size = f"{profile.width}×{profile.height} at {profile.scale:g}×"
            name = ui.shortened(profile.name, 130, size=13)
            canvas.text(name, row.x + 28, row.center.y, anchor="left", size=13, color=INK)
            canvas.text(size, row.right - 8, row.center.y, anchor="right", size=12, color=DIM)
        note = "Relaunches the game, and keeps its storage"
        canvas.text(note, card.center.x, card.bottom - 16, anchor="center", size=11, color=DIM)

    def _pick(self, profile: Profile) -> None:
        self.open = False
        if profile != self._current:
            self._choose(profile)


def draw_key_list(
    ui: ImmediateUI, window: Rect, keys: Mapping[str, Vec], taken: Collection[str], close: Callable[[], object]
) -> None:
    """Draw the list of keys that `?` shows, over the whole window. `keys` are those of `--key`."""
    canvas = ui.canvas
    columns = _key_columns(keys, taken)
    ui.area("key list", window, close)
    canvas.rect(window, "black", alpha=0.55)
    height = max(sum(KEYS_HEADING + KEYS_ROW * len(rows) for _, rows in column) for column in columns) + KEYS_PAD + 4
    card = Rect(0, 0, 2 * KEYS_COLUMN + 3 * KEYS_PAD + 8, height)
    scale = min(1, (window.width - 16) / card.width, (window.height - 16) / card.height)
    with canvas.transform(*map(round, window.center - card.center * scale), scale=scale):
        ui.card(card, 14)
        for index, column in enumerate(columns):
            _draw_key_column(ui, column, x=KEYS_PAD + index * (KEYS_COLUMN + KEYS_PAD + 8))


def _draw_key_column(ui: ImmediateUI, column: list[Section], x: float) -> None:
    canvas = ui.canvas
    y = 8
    for heading, rows in column:
        canvas.text(heading.upper(), x, y + 15, size=11, bold=True, color=ACCENT)
        y += KEYS_HEADING
        for title, label in rows:
            canvas.text(title, x, y + KEYS_ROW / 2, anchor="left", size=13, color=INK)
            width = max(round(canvas.measure(label, size=12).x) + 14, 22)
            cap = Rect(x + KEYS_COLUMN - width, y + 2, width, KEYS_ROW - 4)
            canvas.rect(cap, RAISED, radius=5)
            canvas.text(label, rect=cap, align="center", size=12, color=INK)
            y += KEYS_ROW


def _key_columns(keys: Mapping[str, Vec], taken: Collection[str]) -> list[list[Section]]:
    def rows(group: Mapping[str, commands.Shortcut]) -> list[tuple[str, str]]:
        return [(command.title, command.key_label(taken)) for command in group.values()]

    fingers = [(f"A finger at {point.x:g}, {point.y:g}", key.title()) for key, point in keys.items()]
    left = [("Touch", [*commands.MOUSE, *fingers]), ("Device", rows(commands.DEVICE))]
    right = [("Time", rows(commands.TIME)), ("Window", rows(commands.WINDOW))]
    return [left, right]
