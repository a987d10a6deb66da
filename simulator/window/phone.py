"""What a person does to the phone as a whole, as hardware events."""

from __future__ import annotations

from collections.abc import Callable

from engine.files import PathLike
from engine.orientation import ORIENTATIONS
from simulator.device.camera import encode_photo
from simulator.window.posture import Tilt, gravity, turned
from simulator.window.time_machine import TimeMachine


class Phone:
    def __init__(self, machine: TimeMachine, say: Callable[[str], None]) -> None:
        self._machine, self._say = machine, say
        self.tilt = Tilt()

    def rotate(self, quarters: int) -> None:
        """Clockwise."""
        self._machine.send("rotate", orientation=turned(self._pose()[1], quarters))

    def lay(self, face: str) -> None:
        held, upright = self._pose()
        self._machine.send("rotate", orientation=upright if held == face else face)

    def shake(self) -> None:
        self._machine.session.device.sensors.require("accelerometer")
        self._send_to_game("shake")

    def home(self) -> None:
        """On the home screen, it goes back into the game."""
        self._machine.send({"ended": "relaunch", "home": "resume"}.get(self._machine.moment.state, "home"))

    def lock(self) -> None:
        self._send_to_game("resume" if self._machine.moment.state == "lock" else "lock")

    def call(self) -> None:
        self._send_to_game("resume" if self._machine.moment.state == "call" else "call")

    def memory_warning(self) -> None:
        if self._send_to_game("memory_warning"):
            self._say("Sent a memory warning")

    def photo(self, path: PathLike) -> None:
        device = self._machine.session.device
        device.sensors.require("camera")
        if self._send_to_game("photo", image=encode_photo(path, device.profile)):
            is_heard = any("on_photo" in layer._pocketsim.handlers for layer in device.layers)
            self._say("Took the photo" if is_heard else "Took the photo, but no layer has an on_photo to get it")

    def sense(self, sensor: str, field: str, value: float) -> None:
        self._machine.send("sense", sensor=sensor, **{field: value})

    def step(self, frames: int) -> None:
        """Before live frames: let the accelerometer follow the tilt."""
        for _ in range(frames):
            self.tilt.step()
        machine, pull = self._machine, gravity(*self._pose(), self.tilt.now)
        if pull != machine.moment.gravity and (self.tilt.now or not self._turns()):
            machine.send("tilt", x=pull[0], y=pull[1], z=pull[2])

    def _send_to_game(self, kind: str, /, **data: object) -> bool:
        if self._machine.moment.state in ("home", "ended"):
            self._say("The game is not on the screen. Tap its icon first")
            return False
        self._machine.send(kind, **data)
        return True

    def _turns(self) -> list[str]:
        return [event.data["orientation"] for event in self._machine.queue if event.kind == "rotate"]

    def _pose(self) -> tuple[str, str]:
        """How it is held and which way is up, once the waiting events are through."""
        moment = self._machine.moment
        poses = [moment.upright, moment.held, *self._turns()]
        return poses[-1], next(pose for pose in reversed(poses) if pose in ORIENTATIONS)
