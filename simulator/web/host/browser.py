"""What the page offers to the host, and the simulated hardware that is built on it."""

from __future__ import annotations

from typing import Any, Protocol

from simulator.device.profile import Profile, profile_from_values
from simulator.web.host.placement import Placement


class Browser(Protocol):
    """The page's functions, from page/main.js."""

    def place(self, left: float, top: float, width: float, height: float, quarter_turns: int) -> None:
        """Move the canvas."""

    def draw(self, frame: bytes) -> None:
        """Draw an encoded frame."""

    def sound(self, action: str, id: int, path: str, volume: float, loop: bool) -> None:
        """Carry out a command of the speaker's."""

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

    def ended(self) -> None:
        """Show that the game's stack is empty."""

    def crashed(self, details: str) -> None:
        """Show an exception, and stop."""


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
