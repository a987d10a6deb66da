"""The last minute, as it looked. Scrubbing shows these, and runs none of the game."""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

from engine.events import FRAME_RATE
from engine.geometry import Vec
from engine.graphics.display_list import DisplayList, look_alike
from engine.orientation import FLAT, ORIENTATIONS
from simulator.device.device import Device

FRAMES = 60 * FRAME_RATE
MAX_BYTES = 256 << 20  # of display lists; a game of over 1,500 moving sprites gets less than a minute


class Moment(NamedTuple):
    frame: int
    picture: DisplayList
    state: str  # the device's
    orientation: str  # the interface's
    held: str
    upright: str  # the last of the four orientations that the body had
    gravity: tuple[float, ...]
    fingers: dict[int, Vec]
    layers: tuple[tuple[str, int], ...]  # each one's name and filter, bottom first
    texture_bytes: int
    vibrations: int
    shaken: bool
    error: str | None = None


class History:
    """Moments of consecutive frames."""

    def __init__(self) -> None:
        self._moments: deque[Moment] = deque()
        self._bytes = 0

    def __contains__(self, frame: int) -> bool:
        return bool(self._moments) and self.first <= frame <= self._moments[-1].frame

    def __getitem__(self, frame: int) -> Moment:
        return self._moments[frame - self.first]

    @property
    def first(self) -> int:
        return self._moments[0].frame

    def note(self, device: Device, error: str | None = None) -> Moment:
        """Add the device's latest frame."""
        last = self._moments[-1] if self._moments else None
        picture = device.display_list or DisplayList(b"", (), (int(device.viewport.width), int(device.viewport.height)))
        if last and look_alike(picture, last.picture):
            picture = last.picture  # costs no memory, and tells the window that there is nothing to redraw
        held = device.held or device.orientation
        upright = held if held in ORIENTATIONS else device.orientation
        if held in FLAT and last and device.frame and last.orientation == device.orientation:
            upright = last.upright
        entries = zip(device.layers, device.runtime.stack._filters if device.runtime else (), strict=False)
        moment = Moment(
            device.frame, picture, device.state, device.orientation, held, upright, device.sensors.gravity,
            dict(device.touch_screen.fingers), tuple((type(layer).__name__, int(flags)) for layer, flags in entries),
            device.textures.bytes, device.speaker.vibrations, device.sensors.jolt_frames > 0, error,
        )  # fmt: skip
        if last and last.frame == moment.frame:
            self._moments.pop()
            self._bytes -= _cost(last, self._moments[-1] if self._moments else None)
        elif last and last.frame + 1 != moment.frame:
            self._moments, self._bytes = deque(), 0
        self._bytes += _cost(moment, self._moments[-1] if self._moments else None)
        self._moments.append(moment)
        while len(self._moments) > FRAMES + 1 or (self._bytes > MAX_BYTES and len(self._moments) > 1):
            self._bytes -= _cost(self._moments.popleft(), self._moments[0])
        return moment


def _cost(moment: Moment, neighbour: Moment | None) -> int:
    return 0 if neighbour and neighbour.picture is moment.picture else len(moment.picture.data)
