"""Hardware events: all that can happen to the device, from a mouse, a script or a recording alike."""

from __future__ import annotations

from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple

from engine.errors import InvalidValueError, choose, did_you_mean
from engine.geometry.orientation import one_orientation
from engine.input.sensors import SENSORS
from simulator.device.profile import ProfileError, checked_value

MAX_NUMBER = 1e9
RESIZE_OPTIONS = ("scale", "safe_area_portrait", "safe_area_landscape", "orientation")

# kind: its fields. Positions are on the portrait panel.
FIELDS: dict[str, dict[str, type]] = {
    "down": {"finger": int, "x": float, "y": float},
    "move": {"finger": int, "x": float, "y": float},
    "up": {"finger": int},
    "cancel": {"finger": int},
    "rotate": {"orientation": str},
    "tilt": {"x": float, "y": float, "z": float},
    "resize": {"width": int, "height": int},  # of the panel; and any of RESIZE_OPTIONS
    "shake": {},
    "sense": {"sensor": str},  # and any of that sensor's fields
    "text": {"text": str},
    "photo": {"image": str},  # a PNG or JPEG in base64
    "home": {},
    "lock": {},
    "call": {},
    "answer": {},
    "resume": {},  # unlock, decline the call, or come back from the background
    "memory_warning": {},
    "relaunch": {},
    "redraw": {},  # the screen was read before the first frame, so the game drew without updating
}


class HardwareEvent(NamedTuple):
    """One thing that happened to the device."""

    kind: str
    data: dict[str, Any]


def make_event(kind: object, data: Mapping[str, Any]) -> HardwareEvent:
    """A checked event whose values are plain, so that it is the same when read back from a recording."""
    kind = choose("event", kind, FIELDS)
    wanted = FIELDS[kind]
    if missing := [name for name in wanted if name not in data]:
        raise InvalidValueError(f"The event {kind!r} needs {', '.join(missing)}.")
    values = {name: _plain(kind, name, data[name], expected) for name, expected in wanted.items()}
    if kind == "sense":
        optional = list(SENSORS[choose("sensor", values["sensor"], SENSORS)].fields)
    else:
        optional = list(RESIZE_OPTIONS) if kind == "resize" else []
    for name in [name for name in data if name not in wanted]:
        if name not in optional:
            known = optional if kind == "sense" else [*wanted, *optional]
            raise InvalidValueError(
                f"{values.get('sensor', kind)!r} has no {name!r}.{did_you_mean(name, known)} "
                f"It takes {', '.join(known) or 'nothing'}."
            )
        values[name] = _sensor_value(values["sensor"], name, data[name]) if kind == "sense" else data[name]
    if "orientation" in values:
        values["orientation"] = one_orientation(values["orientation"], flat=True)
    if kind == "resize":
        values = {name: value if name == "orientation" else _panel_value(name, value) for name, value in values.items()}
    return HardwareEvent(kind, values)


def _sensor_value(sensor: str, name: str, value: Any) -> float:
    low, high, default = SENSORS[sensor].fields[name]
    number: float = _plain("sense", name, int(value) if isinstance(value, bool) else value, float)
    if not low <= number <= high:
        raise InvalidValueError(f"{name} is {number!r}; the {sensor} reads from {low:g} to {high:g}.")
    return bool(number) if isinstance(default, bool) else number


def _panel_value(name: str, value: Any) -> Any:
    try:
        return checked_value(name, value, "In the event 'resize'")
    except ProfileError as error:
        raise InvalidValueError(str(error)) from None


def _plain(kind: str, name: str, value: Any, expected: type) -> Any:
    if expected is str:
        if isinstance(value, str):
            return str(value)
    elif isinstance(value, Real) and not isinstance(value, bool) and abs(value) <= MAX_NUMBER:  # type: ignore[operator]
        number = float(value)
        if number.is_integer():
            return int(number)
        if expected is float:
            return number
    takes = {str: "text", int: "a whole number", float: "a finite number"}[expected]
    raise InvalidValueError(f"In the event {kind!r}, {name} is {value!r:.40}. It takes {takes}.")
