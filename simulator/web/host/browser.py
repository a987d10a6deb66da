"""What the page offers to the host, and the simulated hardware that is built on it."""

from __future__ import annotations

import json
import warnings
from collections.abc import Mapping
from typing import Any, Protocol

from engine.errors import PocketsimWarning
from engine.game import Game
from engine.storage import Storage
from simulator.device.profile import Profile, profile_from_values
from simulator.web.host.placement import Placement

_STORAGE_VERSION = 1


class Browser(Protocol):
    """The page's functions, from page/main.js."""

    def place(self, left: float, top: float, width: float, height: float, quarter_turns: int) -> None:
        """Move the canvas."""

    def draw(self, frame: bytes) -> None:
        """Draw an encoded frame."""

    def sound(self, action: str, id: int, path: str, volume: float, loop: bool) -> None:
        """Carry out a command of the speaker's."""

    def load(self) -> str:
        """The saved game, or an empty string."""

    def save(self, text: str, suffix: str) -> None:
        """Keep the saved game, or with a suffix, something beside it."""

    def ended(self) -> None:
        """Show that the game's stack is empty."""

    def crashed(self, details: str) -> None:
        """Show an exception, and stop."""


class BrowserStore:
    """The saved game, in the browser's storage."""

    def __init__(self, browser: Browser) -> None:
        self._browser = browser

    def open(self, game: Game) -> None:
        """The page has chosen the key already."""

    def read(self) -> dict[str, Any]:
        """The stored values. Damaged ones are set aside, and the game starts afresh."""
        text = self._browser.load()
        try:
            return dict(Storage(json.loads(text)["values"])) if text else {}
        except (ValueError, LookupError, TypeError, RecursionError):
            self._browser.save(text, ":damaged")
            warnings.warn("The saved game is damaged, so the game starts afresh.", PocketsimWarning, stacklevel=2)
            return {}

    def write(self, values: Mapping[str, Any]) -> None:
        """Replace the stored values."""
        self._browser.save(json.dumps({"version": _STORAGE_VERSION, "values": values}), "")


def screen_values(placement: Placement) -> dict[str, Any]:
    """The keys of a profile, and of a `resize` event, that describe the screen."""
    insets = {"safe_area_portrait": [0, 0, 0, 0], "safe_area_landscape": [0, 0, 0, 0]}
    insets[f"safe_area_{placement.orientation.partition('_')[0]}"] = list(placement.insets)
    return {"width": placement.panel[0], "height": placement.panel[1], "scale": placement.scale, **insets}


def browser_profile(placement: Placement, max_texture_size: int, hardware: list[str]) -> Profile:
    """A device with the page's screen and hardware, and no limit that the browser does not have."""
    values = {
        "name": "browser",
        "ppi": min(max(round(160 * placement.scale), 10), 2000),
        "gpu": "WebGL 2",
        "max_texture_size": min(1 << max_texture_size.bit_length() - 1, 16384),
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
