"""The sensors and their readings.

The device, recordings, `sim.sense` and the inspector all work from SENSORS. A new sensor needs a reading
and a row here, and its handler in `handlers.py`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.geometry.vectors import Vec


@dataclass(frozen=True, slots=True)
class Acceleration:
    """The accelerometer's reading.

    In g, towards the ground, on axes fixed to the body: x right, y to the top, z out of the glass.
    """

    x: float
    y: float
    z: float
    screen: Vec  # the same on the viewport's axes: the way that a ball would roll


@dataclass(frozen=True, slots=True)
class Proximity:
    """Whether the phone is at the face."""

    near: bool


@dataclass(frozen=True, slots=True)
class Location:
    """The position on Earth, in degrees."""

    latitude: float
    longitude: float


@dataclass(frozen=True, slots=True)
class Microphone:
    """The microphone's level, from 0 to 1."""

    level: float


@dataclass(frozen=True, slots=True)
class Compass:
    """The compass's reading."""

    heading: float  # degrees clockwise from north


@dataclass(frozen=True, slots=True)
class Gyroscope:
    """The gyroscope's reading: degrees a second about the body's axes."""

    x: float
    y: float
    z: float


class SensorField(NamedTuple):
    """The range and the starting value of one part of a reading."""

    low: float
    high: float
    default: float  # a bool marks a switch


class Sensor(NamedTuple):
    """A sensor's handler, and the type and fields of its reading."""

    handler: str
    reading: Callable[..., Any]
    fields: dict[str, SensorField]
    streams: bool = False  # reports at the profile's rate, not only when it changes


SENSORS = {
    "proximity": Sensor("on_proximity", Proximity, {"near": SensorField(0, 1, False)}),
    "location": Sensor(
        "on_location", Location, {"latitude": SensorField(-90, 90, 51.4779), "longitude": SensorField(-180, 180, 0.0)}
    ),
    "microphone": Sensor("on_microphone", Microphone, {"level": SensorField(0, 1, 0.0)}),
    "compass": Sensor("on_compass", Compass, {"heading": SensorField(0, 360, 0.0)}),
    "gyroscope": Sensor("on_gyroscope", Gyroscope, dict.fromkeys("xyz", SensorField(-2000, 2000, 0.0)), streams=True),
}

HARDWARE = ("accelerometer", *SENSORS, "camera", "vibration")
HANDLER_HARDWARE = {sensor.handler: name for name, sensor in SENSORS.items()} | {
    "on_accelerate": "accelerometer",
    "on_shake": "accelerometer",
    "on_photo": "camera",
}
