"""Commands that act on the whole device, such as rotate and lock, as hardware events."""

from __future__ import annotations

from collections.abc import Callable

from engine.files import PathLike
from engine.geometry.orientation import ORIENTATIONS
from engine.layers.state import state_of
from simulator.device.services.camera import encode_photo
from simulator.replay.timeline import Timeline
from simulator.window.input.pose import Tilt, gravity, turned


class DeviceCommands:
    """Sends the events of each command to a timeline. `say` shows a notice."""

    def __init__(self, timeline: Timeline, say: Callable[[str], None]) -> None:
        self._timeline = timeline
        self._say = say
        self.tilt = Tilt()

    def rotate(self, quarters: int) -> None:
        """Rotate by quarter turns clockwise."""
        self._timeline.send("rotate", orientation=turned(self._pose()[1], quarters))

    def lay(self, face: str) -> None:
        """Lay the device flat, or pick it up."""
        held, upright = self._pose()
        self._timeline.send("rotate", orientation=upright if held == face else face)

    def shake(self) -> None:
        """Shake the device."""
        self._timeline.session.device.sensors.require("accelerometer")
        self._send_to_game("shake")

    def home(self) -> None:
        """Press the home button. On the home screen, return to the game."""
        self._timeline.send({"ended": "relaunch", "home": "resume"}.get(self._timeline.record.state, "home"))

    def lock(self) -> None:
        """Lock or unlock."""
        self._send_to_game("resume" if self._timeline.record.state == "lock" else "lock")

    def call(self) -> None:
        """Start or decline a call."""
        self._send_to_game("resume" if self._timeline.record.state == "call" else "call")

    def memory_warning(self) -> None:
        """Send a memory warning."""
        if self._send_to_game("memory_warning"):
            self._say("Sent a memory warning")

    def photo(self, path: PathLike) -> None:
        """Deliver an image file as a photo."""
        device = self._timeline.session.device
        device.sensors.require("camera")
        if self._send_to_game("photo", image=encode_photo(path, device.profile)):
            is_handled = any("on_photo" in state_of(layer).handlers for layer in device.layers)
            self._say("Took the photo" if is_handled else "Took the photo, but no layer has an on_photo to get it")

    def sense(self, sensor: str, field: str, value: float) -> None:
        """Set one reading of a sensor."""
        self._timeline.send("sense", sensor=sensor, **{field: value})

    def step(self, frames: int) -> None:
        """Before live frames: let the accelerometer follow the tilt."""
        for _ in range(frames):
            self.tilt.step()
        timeline = self._timeline
        pull = gravity(*self._pose(), self.tilt.now)
        if pull != timeline.record.gravity and (self.tilt.now or not self._queued_rotations()):
            timeline.send("tilt", x=pull[0], y=pull[1], z=pull[2])

    def _send_to_game(self, kind: str, /, **data: object) -> bool:
        if self._timeline.record.state in ("home", "ended"):
            self._say("The game is not on the screen. Tap its icon first")
            return False
        self._timeline.send(kind, **data)
        return True

    def _queued_rotations(self) -> list[str]:
        return [event.data["orientation"] for event in self._timeline.queue if event.kind == "rotate"]

    def _pose(self) -> tuple[str, str]:
        """How it is held and which way is up, once the waiting events are through."""
        record = self._timeline.record
        poses = [record.upright, record.held, *self._queued_rotations()]
        return poses[-1], next(pose for pose in reversed(poses) if pose in ORIENTATIONS)
