"""The sensors' state, and the readings that they send."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from engine.errors import MissingHardwareError
from engine.events import FRAME_RATE
from engine.input.sensors import SENSORS, Acceleration
from simulator.device.panel import turn
from simulator.device.profile import Profile, device_names, load_profile

Triple = tuple[float, ...]
Send = Callable[[str, object], None]

# The shake detector of Apple's sample code: a high-pass filter, and a threshold on what is left.
SHAKE_RATE, SHAKE_FILTER, SHAKE_THRESHOLD, SHAKE_GAP_FRAMES = 25, 0.1, 2.0, 30
# What a `shake` event does to the phone.
JOLT, JOLT_FRAMES, JOLT_SWING_FRAMES = (2.6, 0.8, 1.4), 20, 5


class Sensors:
    def __init__(self, profile: Profile, gravity: Triple) -> None:
        self._profile = profile
        self.orientation = "portrait"  # the interface's, for readings relative to the screen
        self.values = {
            name: {key: spec.default for key, spec in sensor.fields.items()}
            for name, sensor in SENSORS.items()
            if self.has(name)
        }
        self._streams = [name for name in self.values if SENSORS[name].streams]
        self.reset(gravity)

    def reset(self, gravity: Triple) -> None:
        self.gravity = self._force = self._low_pass = gravity
        self.jolt_frames = 0  # left of a shake
        self._shaken_at = -SHAKE_GAP_FRAMES
        self._reading: tuple[object, Acceleration] | None = None

    def has(self, name: str) -> bool:
        return name in self._profile.hardware

    def require(self, name: str) -> None:
        if not self.has(name):
            others = [device for device in device_names() if name in load_profile(device).hardware]
            raise MissingHardwareError(
                f"The {self._profile.name} has no {name}. Use a device that has one ({', '.join(others)}), "
                f"or ask first with self.device.has({name!r})."
            )

    def read(self, name: str) -> Any:
        self.require(name)
        return self._acceleration() if name == "accelerometer" else SENSORS[name].reading(**self.values[name])

    def set(self, name: str, values: dict[str, float], send: Send) -> None:
        if self.has(name):
            self.values[name].update(values)
            if name not in self._streams:
                send(SENSORS[name].handler, self.read(name))

    def step(self, frame: int, send: Send) -> None:
        self._force = self.gravity
        if self.jolt_frames:
            sign = 1 if self.jolt_frames // JOLT_SWING_FRAMES % 2 else -1
            self._force = tuple(pull + sign * jolt for pull, jolt in zip(self.gravity, JOLT, strict=True))
            self.jolt_frames -= 1
        has_accelerometer = self.has("accelerometer")
        for _ in range(_ticks(frame, self._profile.sensor_rate)):
            if has_accelerometer:
                send("on_accelerate", self._acceleration())
            for name in self._streams:
                send(SENSORS[name].handler, self.read(name))
        if has_accelerometer and self._force != self._low_pass and _ticks(frame, SHAKE_RATE):
            self._detect_shake(frame, send)

    def _detect_shake(self, frame: int, send: Send) -> None:
        self._low_pass = tuple(
            low + (force - low) * SHAKE_FILTER for low, force in zip(self._low_pass, self._force, strict=True)
        )
        strength = math.dist(self._force, self._low_pass)
        if strength < 1e-3:
            self._low_pass = self._force
        elif strength >= SHAKE_THRESHOLD and frame - self._shaken_at >= SHAKE_GAP_FRAMES:
            self._shaken_at = frame
            send("on_shake", self._acceleration())

    def _acceleration(self) -> Acceleration:
        state = self._force, self.orientation
        if self._reading is None or self._reading[0] != state:
            limit = self._profile.accelerometer_range
            x, y, z = (float(min(max(force, -limit), limit)) for force in self._force)
            self._reading = state, Acceleration(x, y, z, turn(self.orientation, x, -y))
        return self._reading[1]


def _ticks(frame: int, rate: float) -> int:
    """How many beats of `rate` a second fall in this frame."""
    return int(frame * rate // FRAME_RATE - (frame - 1) * rate // FRAME_RATE)
