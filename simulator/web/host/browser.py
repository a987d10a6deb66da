"""The browser as a device: the page's functions, its profile, where its screen lies, and its input on that screen."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from engine.geometry.orientation import ORIENTATIONS
from simulator.device.profile import MAX_SCREEN_PIXELS, MAX_SCREEN_POINTS, Profile, profile_from_values

DEFAULT_PANEL = (320, 480)  # the default device's, for a game with no `size`
MIN_POINTS = 64
MIN_SCALE = 0.25
MAX_SCALE = 16


class Browser(Protocol):
    """The page's functions, from page/main.js."""

    def place(self, left: float, top: float, width: float, height: float, quarter_turns: int) -> None:
        """Move the canvas."""

    def draw(self, frame: bytes) -> None:
        """Draw an encoded frame."""

    def sound(
        self,
        action: str,
        id: int,
        path: str,
        volume: float,
        loop: bool,
        is_music: bool,
        serial: int,
        pitch: float,
        pan: float,
        gain: float,
    ) -> None:
        """Carry out a command of the speaker's."""

    def is_paused(self) -> bool:
        """Whether a test is stepping the game, so that it should not follow the real time."""

    def stored_keys(self) -> str:
        """The keys of localStorage, as a JSON list."""

    def load(self, key: str) -> str | None:
        """The text that is stored under a key."""

    def save(self, key: str, text: str) -> bool:
        """Store a text. Returns whether the browser took it."""

    def remove(self, key: str) -> None:
        """Delete a stored text."""

    def notice(self, text: str) -> None:
        """Show the player a line for a few seconds."""

    def open_typing(self, text: str, label: str | None) -> None:
        """Take typing that goes on from this text, for the control of this label or else for the layers."""

    def close_typing(self) -> None:
        """Take no more typing."""

    def request(self, id: int, details: str, body: bytes) -> None:
        """Start a request, whose `details` are JSON. Its outcome goes to `BrowserGame.replied`."""

    def open_url(self, url: str) -> None:
        """Open a link, or give the player a button that does."""

    def share(self, text: str, url: str) -> None:
        """Show the share sheet, or give the player a button that does."""

    def offer_recording(self, recording: str) -> None:
        """Say what a recording holds, and give the player a button that shares or saves it."""

    def ended(self) -> None:
        """Show that the game's stack is empty."""

    def crashed(self, details: str, message: str | None) -> None:
        """Show an exception, and stop. Without a `message` for the player, the page has its own."""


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
class PagePlacement:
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


def place(page: Page, size: Sequence[float] | None, orientations: Sequence[str]) -> PagePlacement:
    """Fit a game with this design size and these orientations to the page.

    If the game does not allow the page's shape, then on a phone it stays fixed to the body, as a native game does,
    and elsewhere it stands upright between bars.
    """
    device_turns = round(page.angle / 90) % 4
    orientation, turns, fits_shape = _orient(page, device_turns, orientations)
    fills_page = size is not None and fits_shape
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
    scale = min(max(zoom * page.density, MIN_SCALE), MAX_SCALE, MAX_SCREEN_PIXELS / panel[1])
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
    return PagePlacement(
        panel=panel,
        scale=math.floor(scale * 1e6 + 1e-3) / 1e6,
        orientation=orientation,
        insets=_insets_in_points(page, turns, zoom, most=panel[0] // 3) if fills_page else (0, 0, 0, 0),
        box=(x, y, across, down),
        quarter_turns=turns,
        device_turns=device_turns,
    )


def screen_values(placement: PagePlacement) -> dict[str, Any]:
    """The keys of a profile, and of a `resize` event, that describe the screen."""
    insets = {"safe_area_portrait": [0, 0, 0, 0], "safe_area_landscape": [0, 0, 0, 0]}
    shape = "landscape" if placement.orientation.startswith("landscape") else "portrait"
    insets[f"safe_area_{shape}"] = list(placement.insets)
    return {"width": placement.panel[0], "height": placement.panel[1], "scale": placement.scale, **insets}


def browser_profile(placement: PagePlacement, max_texture_size: int, hardware: list[str]) -> Profile:
    """A device with the page's screen and hardware, and no limit that the browser does not have."""
    values = {
        "name": "browser",
        "ppi": min(max(round(160 * placement.scale), 10), 2000),
        "gpu": "WebGL 2",
        "max_texture_size": min(1 << (max_texture_size.bit_length() - 1), 16384),
        "npot_textures": "full",
        "texture_memory_mb": 4096,
        "pvrtc_square": False,
        "pvrtc_min_bytes": 8,
        "max_touches": 32,
        "hardware": hardware,
        "sensor_rate": 60,
        "accelerometer_range": 16,
        "os": "web",
        "multitasking": True,
        "keyboard_portrait": 216,
        "keyboard_landscape": 162,
    }
    return profile_from_values(values | screen_values(placement), "browser")


def _orient(page: Page, device_turns: int, orientations: Sequence[str]) -> tuple[str, int, bool]:
    """The game's orientation, the canvas's quarter turns, and whether the canvas then has the page's shape."""
    is_wide = page.width > page.height
    follows_device = device_turns % 2 == is_wide  # a frame or a desktop's window may have the other shape
    index = device_turns if follows_device else int(is_wide)
    for orientation in (ORIENTATIONS[index], ORIENTATIONS[index - 2]):
        if orientation in orientations:
            return orientation, 0, True
    orientation = orientations[0]
    if page.handheld and follows_device:
        return orientation, (ORIENTATIONS.index(orientation) - index) % 4, True
    return orientation, 0, False


def _insets_in_points(page: Page, turns: int, zoom: float, most: int) -> tuple[int, ...]:
    insets = []
    for side in range(4):
        points = page.insets[(side + turns) % 4] / zoom
        insets.append(min(math.ceil(round(points, 2)), most))
    return tuple(insets)


def _panel_for(across: float, down: float) -> tuple[int, int]:
    """A point is a CSS pixel, unless that makes a panel smaller or larger than a profile allows."""
    short, long = sorted((across, down))
    factor = min(max(MIN_POINTS / short, 1), MAX_SCREEN_POINTS / long)
    return max(round(short * factor), MIN_POINTS), round(long * factor)


def _clockwise(x: float, y: float, quarter_turns: int) -> tuple[float, float]:
    for _ in range(quarter_turns % 4):
        x, y = -y, x
    return x, y
