"""The menu of devices, under the toolbar."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from engine.geometry.vectors import Rect
from simulator.device.profile import Profile, device_names, load_profile
from simulator.window.views.immediate_ui import ACCENT, DIM, INK, RAISED, ImmediateUI

WIDTH = 280
ROW = 26
PAD = 6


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
        card = Rect(round(window.center.x - WIDTH / 2), top + 4, WIDTH, ROW * len(self._profiles) + 2 * PAD + 24)
        ui.card(card, 10)
        for index, profile in enumerate(self._profiles):
            row = Rect(card.x + PAD, card.y + PAD + ROW * index, WIDTH - 2 * PAD, ROW)
            if ui.area(("device", index), row, partial(self._pick, profile)) or index == self._selected:
                canvas.rect(row, RAISED, radius=6)
            if profile == self._current:
                ui.icon("check", (row.x + 14, row.center.y), ACCENT, 16)
            size = f"{profile.width}×{profile.height} at {profile.scale:g}×"
            canvas.text(
                ui.shortened(profile.name, 130, 13), row.x + 28, row.center.y, anchor="left", size=13, color=INK
            )
            canvas.text(size, row.right - 8, row.center.y, anchor="right", size=12, color=DIM)
        note = "Relaunches the game, and keeps its storage"
        canvas.text(note, card.center.x, card.bottom - 16, anchor="center", size=11, color=DIM)

    def _pick(self, profile: Profile) -> None:
        self.open = False
        if profile != self._current:
            self._choose(profile)
