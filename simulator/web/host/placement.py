"""Where the simulated device's screen lies on a web page, and the page's input on the device's own axes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from engine.geometry.orientation import ORIENTATIONS

DEFAULT_PANEL = (320, 480)  # the default device's, for a game with no `size`
MIN_POINTS = 64
MAX_POINTS = 4096
MAX_PIXELS = 8192
MIN_SCALE = 0.25
MAX_SCALE = 16


@dataclass(frozen=True)
class Page:
    """What the browser reports of the page. Lengths are in CSS pixels."""

    width: float
    height: float
    density: float = 1
    insets: Sequence[float] = (0, 0, 0, 0)  # of the safe area: top, right, bottom, left
    angle: int = 0  # how far the device is turned anticlockwise from its natural orientation
    handheld: bool = False


@dataclass(frozen=True)
class Placement:
    """The simulated screen: its panel, how it is held, and the canvas that shows it."""

    panel: tuple[int, int]  # points, in portrait
    scale: float  # pixels to a point
    orientation: str
    insets: tuple[int, ...]  # points, as oriented
    box: tuple[float, float, float, float]  # the canvas on the page, before it is turned
    quarter_turns: int  # of the canvas, clockwise
    device_turns: int  # of the real device, anticlockwise

    def to_panel(self, x: float, y: float) -> tuple[float, float]:
        """A point of the page on the portrait panel, to a hundredth of a point."""
        left, top, width, height = self.box
        dx, dy = _clockwise(x - left - width / 2, y - top - height / 2, self._page_turns)
        factor = max(self.panel) / max(width, height)
        return round(self.panel[0] / 2 + dx * factor, 2), round(self.panel[1] / 2 + dy * factor, 2)

    def to_body(self, x: float, y: float) -> tuple[float, float]:
        """A direction on the real device's axes (y to its top) on the simulated one's."""
        x, y = _clockwise(x, -y, self._page_turns - self.device_turns)
        return x, -y

    @property
    def _page_turns(self) -> int:
        return ORIENTATIONS.index(self.orientation) - self.quarter_turns


def place(page: Page, size: Sequence[float] | None, orientations: Sequence[str]) -> Placement:
    """Fit a game with this design size and these orientations to the page.

    If the game does not allow the page's shape, then on a phone it stays fixed to the body, as a native game does,
    and elsewhere it stands upright between bars.
    """
    device_turns = round(page.angle / 90) % 4
    is_wide = page.width > page.height
    follows_device = device_turns % 2 == is_wide  # a frame or a desktop's window may have the other shape
    index = device_turns if follows_device else int(is_wide)
    same_shape = [name for name in (ORIENTATIONS[index], ORIENTATIONS[index - 2]) if name in orientations]
    orientation = (same_shape or orientations)[0]
    is_turned = page.handheld and follows_device and not same_shape
    turns = (ORIENTATIONS.index(orientation) - index) % 4 if is_turned else 0

    fills_page = size is not None and bool(same_shape or turns)
    top, right, bottom, left = (0, 0, 0, 0) if fills_page else page.insets
    room = max(page.width - left - right, 1), max(page.height - top - bottom, 1)
    across, down = reversed(room) if turns % 2 else room
    if not fills_page:
        shape = sorted(size or DEFAULT_PANEL, reverse=orientation.startswith("landscape"))
        factor = min(across / shape[0], down / shape[1])
        across = shape[0] * factor
        down = shape[1] * factor
    panel = DEFAULT_PANEL if size is None else _panel_for(across, down)
    zoom = max(across, down) / panel[1]  # CSS pixels to a point
    scale = min(max(zoom * page.density, MIN_SCALE), MAX_SCALE, MAX_PIXELS / panel[1])
    if size is None:  # a whole number of pixels on both sides, each on one of the display's
        whole = math.floor(scale * math.gcd(*panel) + 1e-6) / math.gcd(*panel)
        if math.isclose(scale, zoom * page.density):
            across = across * whole / scale
            down = down * whole / scale
        scale = whole

    x = left + (room[0] - across) / 2
    y = top + (room[1] - down) / 2
    if not turns:
        x = round(x * page.density) / page.density
        y = round(y * page.density) / page.density
    insets = [page.insets[(side + turns) % 4] / zoom if fills_page else 0 for side in range(4)]
    limited = tuple(min(math.ceil(round(inset, 2)), panel[0] // 3) for inset in insets)
    scale = math.floor(scale * 1e6 + 1e-3) / 1e6
    return Placement(panel, scale, orientation, limited, (x, y, across, down), turns, device_turns)


def _panel_for(across: float, down: float) -> tuple[int, int]:
    """A point is a CSS pixel, unless that makes a panel smaller or larger than a profile allows."""
    short, long = sorted((across, down))
    factor = min(max(MIN_POINTS / short, 1), MAX_POINTS / long)
    return max(round(short * factor), MIN_POINTS), round(long * factor)


def _clockwise(x: float, y: float, quarter_turns: int) -> tuple[float, float]:
    for _ in range(quarter_turns % 4):
        x, y = -y, x
    return x, y
