"""To delete once all callers use ScreenMapping."""

from __future__ import annotations

from engine.geometry import Rect, Vec
from engine.screen_mapping import ScreenMapping
from simulator.device.sensors import GRAVITY  # noqa: F401


class Panel:
    def __init__(self, width: int, height: int) -> None:
        self.rect = Rect(0, 0, width, height)

    def viewport(self, orientation: str) -> Rect:
        return ScreenMapping(self.rect.size, 1, orientation).viewport

    def to_game(self, orientation: str, x: float, y: float) -> Vec:
        return ScreenMapping(self.rect.size, 1, orientation).to_game(x, y)

    def to_raw(self, orientation: str, x: float, y: float) -> Vec:
        return ScreenMapping(self.rect.size, 1, orientation).to_panel(x, y)
