"""Where to draw fingers in a trace or a video. A lifted one fades, so that a tap of one frame is still seen."""

from __future__ import annotations

from typing import NamedTuple

from simulator.device.device import Device
from simulator.device.events import HardwareEvent

RADIUS = 20  # points
FADE_FRAMES = 14
MAX_MARKS = 64


class TouchMark(NamedTuple):
    """A finger to draw."""

    x: float  # in game coordinates
    y: float
    faded: float  # 0 while it is down, then up to 1


class TouchMarks:
    """Tracks fingers from hardware events, so one that the device has cancelled or ignores is still shown."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self._down: dict[int, tuple[float, float]] = {}
        self._lifted: list[tuple[int, tuple[float, float]]] = []

    def on_event(self, event: HardwareEvent | None) -> None:
        """The device's event listener."""
        kind, data = event or ("", {})
        if kind == "down" or (kind == "move" and data["finger"] in self._down):
            self._down[data["finger"]] = data["x"], data["y"]
            if len(self._down) > MAX_MARKS:
                del self._down[next(iter(self._down))]
        elif kind in ("up", "cancel") and data["finger"] in self._down:
            self._lifted = [*self._lifted[-MAX_MARKS:], (self._device.frame, self._down.pop(data["finger"]))]

    def current(self) -> list[TouchMark]:
        """The marks for the latest frame."""
        device = self._device
        if not device.running:  # it gets no more events
            self._down.clear()
        if not self._down and not self._lifted:
            return []
        self._lifted = [lift for lift in self._lifted if device.frame - lift[0] + 1 < FADE_FRAMES]
        places = [(raw, (device.frame - frame + 1) / FADE_FRAMES) for frame, raw in self._lifted]
        places += [(raw, 0) for raw in self._down.values()]
        return [TouchMark(*device.mapping.to_game(*raw), faded) for raw, faded in places]
