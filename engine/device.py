"""`self.device`: the phone as a game sees it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from engine import context
from engine.errors import choose, did_you_mean
from engine.events import DT
from engine.input.sensors import HARDWARE, SENSORS

if TYPE_CHECKING:
    from engine.geometry import Rect
    from engine.host import Host
    from engine.input.sensors import Acceleration


class Keyboard:
    """The on-screen keyboard. What is typed on it reaches `on_text`."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._asker: object = None

    def show(self) -> None:
        """It stays up until `hide()`, or until the layer that asked for it leaves the stack."""
        runtime = context.running.get()
        self._asker = runtime.current if runtime else None
        self._host.keyboard.show()

    def hide(self) -> None:
        self._host.keyboard.hide()

    @property
    def visible(self) -> bool:
        return self._host.keyboard.visible

    @property
    def rect(self) -> Rect:
        """The part of the viewport that it covers now; no height while it is hidden."""
        return self._host.keyboard.rect


class Device:
    """Each sensor is also an attribute, such as `device.compass`, that gives its latest reading."""

    __slots__ = ("_host", "keyboard")

    def __init__(self, host: Host) -> None:
        self._host = host
        self.keyboard = Keyboard(host)

    @property
    def name(self) -> str:
        return self._host.name

    @property
    def scale(self) -> float:
        """Pixels to a point."""
        return self._host.scale

    @property
    def orientation(self) -> str:
        """The interface's orientation."""
        return self._host.orientation

    @property
    def frame(self) -> int:
        return self._host.frame

    @property
    def time(self) -> float:
        """Simulated seconds. It never pauses."""
        return self._host.frame * DT

    @property
    def accelerometer(self) -> Acceleration:
        reading: Acceleration = self._host.sensors.read("accelerometer")
        return reading

    def has(self, hardware: str) -> bool:
        """Whether the device has this sensor, a "camera" or "vibration"."""
        return self._host.sensors.has(choose("hardware", hardware, HARDWARE))

    def vibrate(self) -> None:
        """As on the phone, this does nothing on a device with no motor."""
        self._host.speaker.vibrate()

    def __getattr__(self, name: str) -> Any:
        if name in SENSORS:
            return self._host.sensors.read(name)
        known = [*SENSORS, *(attribute for attribute in dir(self) if not attribute.startswith("_"))]
        raise AttributeError(f"The device has no attribute {name!r}.{did_you_mean(name, known)}")
