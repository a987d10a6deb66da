"""The touch screen: counts the fingers, and hands each to the keyboard or the game."""

from __future__ import annotations

from typing import TYPE_CHECKING

from engine.geometry.vectors import Vec
from engine.input.controls import Text
from simulator.device.service import Data, EventType, Label, Service

if TYPE_CHECKING:
    from simulator.device.device import Device
    from simulator.device.launch_options import LaunchOptions

_AT_A_POINT = {"finger": int, "x": float, "y": float}  # on the portrait panel
_KEYBOARD_HAS_IT = "The keyboard has this finger."


class _FingerEvent(EventType):
    def label(self, data: Data, device: Device) -> Label:
        finger = data["finger"]
        raw = (data["x"], data["y"]) if "x" in data else device.touch_screen.fingers.get(finger)
        detail = f"#{finger}"
        if raw is not None:
            point = device.mapping.to_game(*raw)
            detail = f"({point.x:.0f}, {point.y:.0f}) {detail}"
        return Label("move" if self.kind == "move" else "touch", f"Finger {self.kind}", detail)

    def why_undelivered(self, data: Data, device: Device) -> str:
        return super().why_undelivered(data, device) or self._why_not_the_games(data, device)

    def _why_not_the_games(self, data: Data, device: Device) -> str:
        if data["finger"] in device.keyboard.fingers:
            return _KEYBOARD_HAS_IT
        if device.runtime and data["finger"] not in device.runtime.touches.fingers:
            return "The finger was cancelled earlier, or never counted."
        return ""


class _DownEvent(_FingerEvent):
    def _why_not_the_games(self, data: Data, device: Device) -> str:
        if not device.mapping.contains(data["x"], data["y"]):
            return "The finger is on a bar beside the viewport."
        if device.keyboard.covers(device.mapping.to_game(data["x"], data["y"])):
            return _KEYBOARD_HAS_IT
        return "The finger does not count: there are too many, or the phone is at an ear."


class TouchScreen(Service):
    """The fingers on the glass.

    It declares no moves, since the monkey and codegen aim their gestures at what is on the screen.
    """

    name = "touch_screen"
    events = (
        _DownEvent("down", _AT_A_POINT, handlers=("on_touch_began",)),
        _FingerEvent("move", _AT_A_POINT, handlers=("on_touch_moved",)),
        _FingerEvent("up", {"finger": int}, handlers=("on_touch_ended", "on_click")),
        _FingerEvent("cancel", {"finger": int}, handlers=("on_touch_cancelled",)),
    )

    def __init__(self, device: Device, options: LaunchOptions) -> None:
        super().__init__(device, options)
        self.fingers: dict[int, Vec] = {}  # raw positions. A cancelled finger is gone, though it may still be down

    def down(self, finger: int, x: float, y: float) -> None:
        """A finger comes down. One more than the device tracks cancels them all."""
        device = self.device
        self.cancel(finger)
        if not device.active or device.sensors.is_at_an_ear:
            return
        if len(self.fingers) >= device.profile.max_touches:
            self.cancel_all()
            return
        assert device.runtime
        point = self._place(finger, x, y)
        if not device.mapping.contains(x, y):  # on a bar beside the viewport
            return
        if device.keyboard.covers(point):
            device.keyboard.touch(finger, point)
        else:
            device.runtime.touches.began(finger, point, self.fingers[finger])

    def move(self, finger: int, x: float, y: float) -> None:
        """A finger moves."""
        device = self.device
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
        runtime = self.device.runtime
        if self.fingers.pop(finger, None) is None or runtime is None:
            return
        if finger in runtime.touches.fingers:
            runtime.touches.ended(finger)
        elif character := self.device.keyboard.lift(finger):
            runtime.send("on_text", Text(character))

    def cancel(self, finger: int) -> None:
        """Cancel a finger, if it is down."""
        if finger in self.fingers:
            self._cancel([finger])

    def cancel_all(self) -> None:
        """Cancel every finger."""
        self._cancel(list(self.fingers))

    def game_ended(self) -> None:
        self.cancel_all()

    def _cancel(self, fingers: list[int]) -> None:
        for finger in fingers:
            del self.fingers[finger]
            self.device.keyboard.fingers.pop(finger, None)
        if runtime := self.device.runtime:
            runtime.touches.cancelled([finger for finger in fingers if finger in runtime.touches.fingers])

    def _place(self, finger: int, x: float, y: float) -> Vec:
        mapping = self.device.mapping
        width, height = mapping.panel
        self.fingers[finger] = Vec(min(max(float(x), 0), width), min(max(float(y), 0), height))
        return mapping.to_game(x, y)
