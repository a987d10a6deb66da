"""The touch screen: counts the fingers, and hands each to the keyboard or the game."""

from __future__ import annotations

from typing import Protocol

from engine.geometry.screen_mapping import ScreenMapping
from engine.geometry.vectors import Vec
from engine.input.text import Text
from engine.runtime.runtime import Runtime
from simulator.device.profile import Profile
from simulator.device.services.keyboard import Keyboard
from simulator.device.services.sensors import Sensors


class _Device(Protocol):
    active: bool
    keyboard: Keyboard
    mapping: ScreenMapping
    profile: Profile
    runtime: Runtime | None
    sensors: Sensors


class TouchScreen:
    """The fingers on the glass. Its methods take the fields of the hardware events of their names."""

    def __init__(self, device: _Device) -> None:
        self._device = device
        self.fingers: dict[int, Vec] = {}  # raw positions. A cancelled finger is gone, though it may still be down

    def down(self, finger: int, x: float, y: float) -> None:
        """A finger comes down. One more than the device tracks cancels them all."""
        device = self._device
        self.cancel(finger)
        if not device.active or device.sensors.values.get("proximity", {}).get("near"):
            return
        if len(self.fingers) >= device.profile.max_touches:
            self.cancel_all()
            return
        assert device.runtime
        point = self._place(finger, x, y)
        if not device.mapping.contains(x, y):  # on a bar beside the viewport
            return
        if device.keyboard.slid and device.keyboard.rect.contains(point):
            device.keyboard.touch(finger, point)
        else:
            device.runtime.touches.began(finger, point, self.fingers[finger])

    def move(self, finger: int, x: float, y: float) -> None:
        """A finger moves."""
        device = self._device
        before = self.fingers.get(finger)
        if before is None or device.runtime is None:
            return
        point = self._place(finger, x, y)
        if finger in device.keyboard.fingers:
            device.keyboard.touch(finger, point)
        elif finger in device.runtime.touches.fingers and self.fingers[finger] != before:
            device.runtime.touches.moved(finger, point, self.fingers[finger])

    def up(self, finger: int) -> None:
        """A finger lifts."""
        runtime = self._device.runtime
        if self.fingers.pop(finger, None) is None or runtime is None:
            return
        if finger in runtime.touches.fingers:
            runtime.touches.ended(finger)
        elif character := self._device.keyboard.lift(finger):
            runtime.send("on_text", Text(character))

    def cancel(self, finger: int) -> None:
        """Cancel a finger, if it is down."""
        if finger in self.fingers:
            self._cancel([finger])

    def cancel_all(self) -> None:
        """Cancel every finger."""
        self._cancel(list(self.fingers))

    def _cancel(self, fingers: list[int]) -> None:
        for finger in fingers:
            del self.fingers[finger]
            self._device.keyboard.fingers.pop(finger, None)
        if runtime := self._device.runtime:
            runtime.touches.cancelled([finger for finger in fingers if finger in runtime.touches.fingers])

    def _place(self, finger: int, x: float, y: float) -> Vec:
        mapping = self._device.mapping
        width, height = mapping.panel
        self.fingers[finger] = Vec(min(max(float(x), 0), width), min(max(float(y), 0), height))
        return mapping.to_game(x, y)
