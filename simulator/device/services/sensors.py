"""The sensors' state, and the readings that they send."""

from __future__ import annotations

import math
from collections.abc import Iterator
from random import Random
from typing import TYPE_CHECKING, Any

from engine.errors import InvalidValueError, MissingHardwareError, choose
from engine.events import FRAME_RATE
from engine.geometry.orientation import ORIENTATIONS, turn
from engine.input.sensors import SENSORS, Acceleration
from engine.runtime.runtime import Runtime
from simulator.device.profile import device_names, load_profile
from simulator.device.service import (
    Data,
    EventType,
    Label,
    MonkeyMove,
    Service,
    in_words,
    refuse_unknown,
    title_of,
)
from simulator.device.steps import Step, call, wait

if TYPE_CHECKING:
    from simulator.device.device import Device
    from simulator.device.launch_options import LaunchOptions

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


class _TiltEvent(EventType):
    def turned(self, data: Data, before: str, after: str) -> Data:
        along_interface = turn(before, data["x"], -data["y"])
        back = ORIENTATIONS[-ORIENTATIONS.index(after)]
        x, down = turn(back, *along_interface)
        return {**data, "x": x, "y": -down}


class _SenseEvent(EventType):
    """Beside the sensor's name, it has any of that sensor's fields."""

    def check(self, data: Data) -> dict[str, Any]:
        sensor = choose("sensor", self.required(data)["sensor"], SENSORS)
        readings = _readings(data)
        refuse_unknown(sensor, readings, known=SENSORS[sensor].fields)
        values = {name: self._in_range(sensor, name, value) for name, value in readings.items()}
        return {"sensor": sensor, **values}

    def handlers_for(self, data: Data) -> tuple[str, ...]:
        return (SENSORS[data["sensor"]].handler,)

    def hardware_for(self, data: Data) -> str:
        return str(data["sensor"])

    def label(self, data: Data, device: Device) -> Label:
        return Label("sensor", title_of(data["sensor"]), in_words(_readings(data)))

    def as_call(self, data: Data) -> Step:
        return call("sense", data["sensor"], **_readings(data))

    def _in_range(self, sensor: str, name: str, value: Any) -> float:
        low, high, default = SENSORS[sensor].fields[name]
        number: float = self.plain(name, int(value) if isinstance(value, bool) else value, float)
        if not low <= number <= high:
            raise InvalidValueError(f"{name} is {number!r}; the {sensor} reads from {low:g} to {high:g}.")
        return bool(number) if isinstance(default, bool) else number


def _readings(data: Data) -> dict[str, Any]:
    return {name: value for name, value in data.items() if name != "sensor"}


def _tilt(device: Device, random: Random) -> Iterator[Step]:
    gravity = [random.choice((0, 1, 1, 1, 2)) * random.randint(-10, 10) / 10 for _ in "xyz"]
    yield call("tilt", *gravity)
    yield wait(random.choice((0, 2, 8, 20, 30)))


def _shake(device: Device, random: Random) -> Iterator[Step]:
    yield call("shake")


def _sense(device: Device, random: Random) -> Iterator[Step]:
    sensor = random.choice(list(device.sensors.values))
    if sensor == "proximity":  # the screen takes no touches until it is cleared
        yield call("sense", sensor, near=True)
        yield wait(5)
        yield call("sense", sensor, near=False)
        return
    values = {}
    for name, (low, high, _) in SENSORS[sensor].fields.items():
        between = round(random.uniform(low, high), 2)
        values[name] = random.choice((low, high, between))
    yield call("sense", sensor, **values)


def _has_accelerometer(device: Device) -> bool:
    return device.sensors.can_read("accelerometer")


def _has_other_sensors(device: Device) -> bool:
    return bool(device.sensors.values)


class Sensors(Service):
    """The device's sensors. They work on while the game cannot receive their readings."""

    name = "sensors"
    events = (
        _TiltEvent(
            "tilt",
            {"x": float, "y": float, "z": float},
            handlers=("on_accelerate",),
            hardware="accelerometer",
            needs_game=False,
            has_method=True,
            is_stream=True,
        ),
        EventType("shake", handlers=("on_shake",), hardware="accelerometer", guess=call("shake")),
        _SenseEvent("sense", {"sensor": str}, needs_game=False, has_method=True, is_stream=True),
    )
    streamed_handlers = _STREAMED
    moves = (
        MonkeyMove(
            "tilt",
            _tilt,
            usual_weight=3,
            wanted_weight=12,
            wanted_by=("on_accelerate", "accelerometer"),
            is_random_only=True,  # its wild readings would undo the explorer's steering
            is_possible=_has_accelerometer,
        ),
        MonkeyMove(
            "shake",
            _shake,
            usual_weight=0.3,
            wanted_weight=3,
            wanted_by=("on_shake",),
            is_possible=_has_accelerometer,
        ),
        MonkeyMove(
            "sense",
            _sense,
            usual_weight=0.3,
            wanted_weight=4,
            wanted_by=(*SENSORS, *(sensor.handler for sensor in SENSORS.values())),
            is_possible=_has_other_sensors,
        ),
    )

    def __init__(self, device: Device, options: LaunchOptions) -> None:
        super().__init__(device, options)
        self.is_busy = True  # a layer that wants readings may come at any time
        self._profile = options.profile
        self.values = {
            name: {key: spec.default for key, spec in sensor.fields.items()}
            for name, sensor in SENSORS.items()
            if self.has(name)
        }
        self._streams = [name for name in self.values if SENSORS[name].streams]
        self._has_accelerometer = self.can_read("accelerometer")
        self.polled: set[str] = set()
        """The sensors that the game has read as attributes of its device."""
        self.reset(GRAVITY[options.orientation or "portrait"])

    def reset(self, gravity: Triple) -> None:
        """Put the device at rest."""
        if self._profile.simulated_motion:
            gravity = GRAVITY["face_up"]
        self.gravity = gravity
        self._force = gravity  # with any jolt
        self._low_pass = gravity
        self.jolt_frames = 0  # left of a shake
        self._shaken_at = -SHAKE_GAP_FRAMES
        self._reading: tuple[object, Acceleration] | None = None

    @property
    def is_at_an_ear(self) -> bool:
        """Whether the proximity sensor is covered, so that the screen takes no touches."""
        return "proximity" in self.values and bool(self.values["proximity"]["near"])

    def has(self, name: str) -> bool:
        """Whether the device has this hardware."""
        return name in self._profile.hardware

    def can_read(self, name: str) -> bool:
        """Whether the device has this hardware, or its host stands in for it."""
        return self.has(name) or (name == "accelerometer" and self._profile.simulated_motion)

    def require(self, name: str) -> None:
        """Raise MissingHardwareError unless this hardware can be read."""
        if not self.can_read(name):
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

    def tilt(self, x: float, y: float, z: float) -> None:
        """Gravity changes. The interface does not turn."""
        self.gravity = (x, y, z)

    def shake(self) -> None:
        """The device is jolted for some frames."""
        self.jolt_frames = JOLT_FRAMES

    def sense(self, sensor: str, **values: float) -> None:
        """Some of another sensor's fields change."""
        if not self.has(sensor):
            return
        if values.get("near"):
            self.device.touch_screen.cancel_all()
        self.values[sensor].update(values)
        if sensor not in self._streams:
            self._report(sensor)

    def before_update(self, runtime: Runtime) -> None:
        """Send the readings that fall in this frame."""
        self._force = self.gravity
        if self.jolt_frames:
            sign = 1 if self.jolt_frames // JOLT_SWING_FRAMES % 2 else -1
            self._force = tuple(pull + sign * jolt for pull, jolt in zip(self.gravity, JOLT, strict=True))
            self.jolt_frames -= 1
        if runtime.wants(_STREAMED) and self.device.active:
            for _ in range(self._ticks(self._profile.sensor_rate)):
                if self._has_accelerometer:
                    runtime.send("on_accelerate", self._acceleration())
                for name in self._streams:
                    self._report(name)
        if self._force != self._low_pass and self._has_accelerometer and self._ticks(SHAKE_RATE):
            self._detect_shake()

    def _ticks(self, rate: float) -> int:
        """How many readings fall in this frame, at `rate` a second."""
        frame = self.device.frame
        return int(frame * rate // FRAME_RATE - (frame - 1) * rate // FRAME_RATE)

    def _report(self, name: str) -> None:
        self.tell(SENSORS[name].handler, SENSORS[name].reading(**self.values[name]))

    def _detect_shake(self) -> None:
        frame = self.device.frame
        self._low_pass = tuple(
            low + (force - low) * SHAKE_FILTER for low, force in zip(self._low_pass, self._force, strict=True)
        )
        strength = math.dist(self._force, self._low_pass)
        if strength < 1e-3:
            self._low_pass = self._force
        elif strength >= SHAKE_THRESHOLD and frame - self._shaken_at >= SHAKE_GAP_FRAMES:
            self._shaken_at = frame
            self.tell("on_shake", self._acceleration())

    def _acceleration(self) -> Acceleration:
        orientation = self.device.orientation
        state = self._force, orientation
        if self._reading is None or self._reading[0] != state:
            limit = self._profile.accelerometer_range
            x, y, z = (float(min(max(force, -limit), limit)) for force in self._force)
            self._reading = state, Acceleration(x, y, z, turn(orientation, x, -y))
        return self._reading[1]
