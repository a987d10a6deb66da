"""The last minute of frames, kept so that scrubbing runs none of the game."""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

from engine.events import FRAME_RATE
from engine.frame.display_list import DisplayList, look_alike
from engine.geometry.orientation import FLAT, ORIENTATIONS
from engine.geometry.screen_mapping import ScreenMapping
from engine.geometry.vectors import Vec
from simulator.device.device import Device
from simulator.device.profile import Profile
from simulator.session.error_report import ErrorReport
from simulator.session.observers import RunObserver

FRAMES = 60 * FRAME_RATE
MAX_BYTES = 256 << 20  # of display lists; a game of over 1,500 moving sprites gets less than a minute


class FrameRecord(NamedTuple):
    """All that the window shows of one frame."""

    frame: int
    display_list: DisplayList
    profile: Profile
    mapping: ScreenMapping
    state: str  # the device's
    held: str
    upright: str  # the last of the four orientations that the body had
    gravity: tuple[float, ...]
    fingers: dict[int, Vec]
    layers: tuple[tuple[str, int], ...]  # each one's name and event filter, bottom first
    texture_bytes: int
    vibrations: int
    shaken: bool
    error: ErrorReport | None = None

    @property
    def orientation(self) -> str:
        """The interface's orientation."""
        return self.mapping.orientation


class History(RunObserver):
    """The records of consecutive frames."""

    def __init__(self) -> None:
        self._records: deque[FrameRecord] = deque()
        self._bytes = 0

    def __contains__(self, frame: int) -> bool:
        return bool(self._records) and self.first <= frame <= self.latest.frame

    def __getitem__(self, frame: int) -> FrameRecord:
        return self._records[frame - self.first]

    @property
    def first(self) -> int:
        """The oldest frame that is kept."""
        return self._records[0].frame

    @property
    def latest(self) -> FrameRecord:
        """The newest record."""
        return self._records[-1]

    def on_frame(self, device: Device) -> None:
        self.add(device)

    def add(self, device: Device, error: ErrorReport | None = None) -> None:
        """Record the device's latest frame."""
        records = self._records
        last = records[-1] if records else None
        record = _record_of(device, last, error)
        if last and last.frame == record.frame:
            self._bytes -= _cost(records.pop(), records[-1] if records else None)
        elif last and last.frame + 1 != record.frame:
            records.clear()
            self._bytes = 0
        self._bytes += _cost(record, records[-1] if records else None)
        records.append(record)
        while len(records) > FRAMES + 1 or (self._bytes > MAX_BYTES and len(records) > 1):
            self._bytes -= _cost(records.popleft(), records[0])


def _record_of(device: Device, last: FrameRecord | None, error: ErrorReport | None) -> FrameRecord:
    mapping = device.mapping
    drawn = device.display_list or device.blank_frame()
    if last and look_alike(drawn, last.display_list):
        drawn = last.display_list  # costs no memory, and tells the window that there is nothing to redraw
    held = device.held or device.orientation
    upright = held if held in ORIENTATIONS else device.orientation
    if held in FLAT and last and device.frame and last.orientation == device.orientation:
        upright = last.upright
    return FrameRecord(
        frame=device.frame,
        display_list=drawn,
        profile=device.profile,
        mapping=mapping,
        state=device.state,
        held=held,
        upright=upright,
        gravity=device.sensors.gravity,
        fingers=dict(device.touch_screen.fingers),
        layers=device.layer_filters,
        texture_bytes=device.textures.bytes,
        vibrations=device.speaker.vibrations,
        shaken=device.sensors.jolt_frames > 0,
        error=error,
    )


def _cost(record: FrameRecord, neighbour: FrameRecord | None) -> int:
    return 0 if neighbour and neighbour.display_list is record.display_list else record.display_list.nbytes
