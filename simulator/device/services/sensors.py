"""The sensors' state, and the readings that they send."""

from __future__ import annotations

import math
from typing import Any

from engine.errors import MissingHardwareError
from engine.events import FRAME_RATE
from engine.geometry.orientation import turn
from engine.input.sensors import SENSORS, Acceleration
from engine.runtime.runtime import Runtime
from simulator.device.profile import Profile, device_names, load_profile

Triple = tuple[float, ...]

GRAVITY = {
    "portrait": (0.0, -1.0, 0.0),
    "landscape_right": (-1.0, 0.0, 0.0),
    "landscape_left": (1.0, 0.0, 0.0),
    "portrait_upside_down": (0.0, 1.0, 0.0),
    "face_up": (0.0, 0.0, -1.0),
    "face_down": (0.0, 0.0, 1.0),
}

# The shake detector of Apple's sample code: a high-pass filter, and a threshold on what is left.
SHAKE_RATE = 25
SHAKE_FILTER = 0.1
SHAKE_THRESHOLD = 2.0
SHAKE_GAP_FRAMES = 30
# What a `shake` event does to the phone.
JOLT = (2.6, 0.8, 1.4)
JOLT_FRAMES = 20
JOLT_SWING_FRAMES = 5

_STREAMED = {"on_accelerate", *(sensor.handler for sensor in SENSORS.values() if sensor.streams)}


class Sensors:
    """The device's sensors. They work on while the game cannot receive their readings, and `receiver` is then None."""

    def __init__(self, profile: Profile) -> None:
        self._profile = profile
        self.orientation = "portrait"  # the interface's, for readings relative to the screen
        self.values = {
            name: {key: spec.default for key, spec in sensor.fields.items()}
            for name, sensor in SENSORS.items()
            if self.has(name)
        }
        self._streams = [name for name in self.values if SENSORS[name].streams]
        self._has_accelerometer = self.has("accelerometer")
        self.polled: set[str] = set()
        """The sensors that the game has read as attributes of its device."""
        self.reset(GRAVITY["portrait"])

    def reset(self, gravity: Triple) -> None:
        """Put the device at rest."""
        self.gravity = self._force = self._low_pass = gravity
        self.jolt_frames = 0  # left of a shake
        self._shaken_at = -SHAKE_GAP_FRAMES
        self._reading: tuple[object, Acceleration] | None = None

    def has(self, name: str) -> bool:
        """Whether the device has this hardware."""
        return name in self._profile.hardware

    def require(self, name: str) -> None:
        """Raise MissingHardwareError unless the device has this hardware."""
        if not self.has(name):
            others = [device for device in device_names() if name in load_profile(device).hardware]
            raise MissingHardwareError(
                f"The {self._profile.name} has no {name}. Use a device that has one ({', '.join(others)}), "
                f"or ask first with self.device.has({name!r})."
            )

    def read(self, name: str) -> Any:
        """A sensor's latest reading."""
        self.require(name)
        self.polled.add(name)
        return self._acceleration() if name == "accelerometer" else SENSORS[name].reading(**self.values[name])

    def set(self, name: str, values: dict[str, float], receiver: Runtime | None) -> None:
        """Change some of a sensor's fields."""
        if self.has(name):
            self.values[name].update(values)
            if receiver and name not in self._streams:
                self._report(name, receiver)

    def step(self, frame: int, receiver: Runtime | None) -> None:
        """Run one frame, and send the readings that fall in it."""
        self._force = self.gravity
        if self.jolt_frames:
            sign = 1 if self.jolt_frames // JOLT_SWING_FRAMES % 2 else -1
            self._force = tuple(pull + sign * jolt for pull, jolt in zip(self.gravity, JOLT, strict=True))
            self.jolt_frames -= 1
        if receiver and receiver.wants(_STREAMED):
            for _ in range(_ticks(frame, self._profile.sensor_rate)):
                if self._has_accelerometer:
                    receiver.send("on_accelerate", self._acceleration())
                for name in self._streams:
                    self._report(name, receiver)
        if self._force != self._low_pass and self._has_accelerometer and _ticks(frame, SHAKE_RATE):
            self._detect_shake(frame, receiver)

    def _report(self, name: str, receiver: Runtime) -> None:
        receiver.send(SENSORS[name].handler, SENSORS[name].reading(**self.values[name]))

    def _detect_shake(self, frame: int, receiver: Runtime | None) -> None:
        self._low_pass = tuple(
            low + (force - low) * SHAKE_FILTER for low, force in zip(self._low_pass, self._force, strict=True)
        )
        strength = math.dist(self._force, self._low_pass)
        if strength < 1e-3:
            self._low_pass = self._force
        elif strength >= SHAKE_THRESHOLD and frame - self._shaken_at >= SHAKE_GAP_FRAMES:
            self._shaken_at = frame
            if receiver:
                receiver.send("on_shake", self._acceleration())

    def _acceleration(self) -> Acceleration:
        state = self._force, self.orientation
        if self._reading is None or self._reading[0] != state:
            limit = self._profile.accelerometer_range
            x, y, z = (float(min(max(force, -limit), limit)) for force in self._force)
            self._reading = state, Acceleration(x, y, z, turn(self.orientation, x, -y))
        return self._reading[1]


def _ticks(frame: int, rate: float) -> int:
    """How many readings fall in this frame, at `rate` a second."""
    return int(frame * rate // FRAME_RATE - (frame - 1) * rate // FRAME_RATE)
