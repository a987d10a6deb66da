"""Each sensor's reading, in words."""

from collections.abc import Callable
from typing import Any

from engine import Layer

from .look import MISSING, Line

WORDS: dict[str, Callable[[Any], str]] = {
    "accelerometer": lambda pull: f"{pull.x:+.2f}  {pull.y:+.2f}  {pull.z:+.2f} g",
    "gyroscope": lambda spin: f"{spin.x:+.0f}  {spin.y:+.0f}  {spin.z:+.0f} °/s",
    "compass": lambda compass: f"{compass.heading:.0f}°",
    "proximity": lambda proximity: "near" if proximity.near else "far",
    "location": lambda place: f"{place.latitude:.4f}, {place.longitude:.4f}",
    "microphone": lambda microphone: f"{microphone.level:.0%}",
}


def readings(layer: Layer) -> list[Line]:
    device = layer.device
    lines = []
    for name, describe in WORDS.items():
        if device.has(name):
            lines.append(Line(name, describe(getattr(device, name))))
        else:
            lines.append(Line(name, MISSING))
    lines.append(Line("camera", "drop a picture here" if device.has("camera") else MISSING))
    return lines
