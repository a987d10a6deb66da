"""An event in a few words: its kind, which the page filters by, a title and a detail."""

from __future__ import annotations

import dataclasses
import json

from engine.events import GESTURE, HANDLERS, KEYBOARD, SENSOR, TOUCH
from engine.input.polling import Input
from simulator.device.device import Device
from simulator.device.events import HardwareEvent

Words = tuple[str, str, str]

_KINDS = {TOUCH: "touch", GESTURE: "gesture", SENSOR: "sensor", KEYBOARD: "text", 0: "system"}
_SHOWN_FIELDS = (
    "direction", "name", "score", "phase", "scale", "degrees", "x", "y", "z", "near", "latitude", "longitude", "level",
    "heading",
)  # fmt: skip


def hardware_words(event: HardwareEvent, first_handler: str, device: Device) -> Words:
    kind, data = event
    if "finger" in data:
        raw = (data["x"], data["y"]) if "x" in data else device.touch_screen.fingers.get(data["finger"])
        place = "" if raw is None else "({:.0f}, {:.0f}) ".format(*device.panel.to_game(device.orientation, *raw))
        return "move" if kind == "move" else "touch", f"Finger {kind}", f"{place}#{data['finger']}"
    if kind == "text":
        return "text", "Text", _quoted(data["text"])
    title = data.get("sensor", kind).replace("_", " ").capitalize()
    detail = data.get("orientation") or _listed({key: data[key] for key in data if key in _SHOWN_FIELDS})
    return _KINDS[HANDLERS[first_handler][0]], title, detail


def handler_words(handler: str, value: object) -> Words:
    kind, title = _KINDS[HANDLERS[handler][0]], handler.removeprefix("on_").replace("_", " ").capitalize()
    if isinstance(value, Input):
        count = len(value.current.touches)
        return kind, "Polled", f"{count or 'no'} finger{'s' * (count != 1)} down"
    if isinstance(value, str):
        return kind, title, _quoted(value) if kind == "text" else value
    names = [name for name in _SHOWN_FIELDS if dataclasses.is_dataclass(value) and hasattr(value, name)]
    values = {name: getattr(value, name) for name in names}
    if kind in ("touch", "gesture") and "x" in values:
        values["at"] = f"({values.pop('x'):.0f}, {values.pop('y'):.0f})"
    return "move" if values.get("phase") == "changed" else kind, title, _listed(values)


def _listed(values: dict[str, object]) -> str:
    return ", ".join(
        value if isinstance(value, str) else f"{key} {round(value, 3) if isinstance(value, float) else value}"
        for key, value in values.items()
    )


def _quoted(text: str) -> str:
    return json.dumps(str(text), ensure_ascii=False)
