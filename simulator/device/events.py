"""Hardware events: all that can happen to the device, from a mouse, a script or a recording alike."""

from __future__ import annotations

from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple

from engine.errors import InvalidValueError, choose, did_you_mean
from engine.input.sensors import SENSORS
from engine.orientation import one_orientation

MAX_NUMBER = 1e9

# kind: its fields. Positions are on the portrait panel.
FIELDS: dict[str, dict[str, type]] = {
    "down": {"finger": int, "x": float, "y": float},
    "move": {"finger": int, "x": float, "y": float},
    "up": {"finger": int},
    "cancel": {"finger": int},
    "rotate": {"orientation": str},
    "tilt": {"x": float, "y": float, "z": float},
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
    "redraw": {},  # somebody looked before the first frame, so the game drew without updating
}


class HardwareEvent(NamedTuple):
    kind: str
    data: dict[str, Any]


def make_event(kind: object, data: Mapping[str, Any]) -> HardwareEvent:
    """A checked event whose values are plain, so that it is the same when read back from a recording."""
    kind = choose("event", kind, FIELDS)
    wanted = FIELDS[kind]
    if missing := [name for name in wanted if name not in data]:
        raise InvalidValueError(f"The event {kind!r} needs {', '.join(missing)}.")
    values = {name: _plain(kind, name, data[name], expected) for name, expected in wanted.items()}
    optional = SENSORS[choose("sensor", values["sensor"], SENSORS)].fields if kind == "sense" else {}
    for name in [name for name in data if name not in wanted]:
        if name not in optional:
            known = list(optional or wanted)
            raise InvalidValueError(
                f"{values.get('sensor', kind)!r} has no {name!r}.{did_you_mean(name, known)} "
                f"It takes {', '.join(known) or 'nothing'}."
            )
        low, high, default = optional[name]
        value = _plain(kind, name, int(data[name]) if isinstance(data[name], bool) else data[name], float)
        if not low <= value <= high:
            raise InvalidValueError(f"{name} is {value!r}; the {values['sensor']} reads from {low:g} to {high:g}.")
        values[name] = bool(value) if isinstance(default, bool) else value
    if kind == "rotate":
        values["orientation"] = one_orientation(values["orientation"], flat=True)
    return HardwareEvent(kind, values)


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
