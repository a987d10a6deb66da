"""An event in a few words."""

from __future__ import annotations

import dataclasses
import json
from typing import NamedTuple

from engine.errors import plural
from engine.events import GESTURE, KEYBOARD, SENSOR, TOUCH
from engine.input.polling import Input
from engine.layers.handlers import HANDLERS
from simulator.device.device import Device
from simulator.device.events import HardwareEvent
from simulator.device.services.speaker import Command

_KINDS = {TOUCH: "touch", GESTURE: "gesture", SENSOR: "sensor", KEYBOARD: "text", 0: "system"}
_SHOWN_FIELDS = (
    "direction", "name", "score", "phase", "scale", "degrees", "x", "y", "z", "near", "latitude", "longitude", "level",
    "heading",
)  # fmt: skip
_SOUND_TITLES = {"stop": "Stopped", "pause": "Paused", "resume": "Resumed", "vibrate": "Vibration"}


class Label(NamedTuple):
    """The words of one row."""

    kind: str  # the page filters and colours by it
    title: str
    detail: str


def hardware_label(event: HardwareEvent, first_handler: str, device: Device) -> Label:
    """The label of a hardware event that is about to be delivered."""
    kind, data = event
    if "finger" in data:
        raw = (data["x"], data["y"]) if "x" in data else device.touch_screen.fingers.get(data["finger"])
        place = "" if raw is None else "({:.0f}, {:.0f}) ".format(*device.mapping.to_game(*raw))
        return Label("move" if kind == "move" else "touch", f"Finger {kind}", f"{place}#{data['finger']}")
    if kind == "text":
        return Label("text", "Text", _quoted(data["text"]))
    if kind == "resize":
        return Label("system", "Resize", f"{data['width']:g}×{data['height']:g}")
    title = data.get("sensor", kind).replace("_", " ").capitalize()
    detail = data.get("orientation") or _listed({key: data[key] for key in data if key in _SHOWN_FIELDS})
    return Label(_KINDS[HANDLERS[first_handler].flag], title, detail)


def handler_label(handler: str, value: object) -> Label:
    """The label of an event that the engine made itself, such as a gesture."""
    kind = _KINDS[HANDLERS[handler].flag]
    title = handler.removeprefix("on_").replace("_", " ").capitalize()
    if isinstance(value, Input):
        return Label(kind, "Polled", f"{plural(len(value.current.touches), 'finger')} down")
    if isinstance(value, str):
        return Label(kind, title, _quoted(value) if kind == "text" else value)
    names = [name for name in _SHOWN_FIELDS if dataclasses.is_dataclass(value) and hasattr(value, name)]
    values = {name: getattr(value, name) for name in names}
    if kind in ("touch", "gesture") and "x" in values:
        values["at"] = f"({values.pop('x'):.0f}, {values.pop('y'):.0f})"
    return Label("move" if values.get("phase") == "changed" else kind, title, _listed(values))


def sound_label(command: Command, music: str | None) -> Label | None:
    """None for a change of volume, which a fade makes in every frame."""
    if command.action in _SOUND_TITLES:
        return Label("sound", _SOUND_TITLES[command.action], command.name)
    if command.action != "play":
        return None
    parts = [command.name]
    if command.loop:
        parts.append("looped")
    if command.volume != 1:
        parts.append(f"volume {command.volume:.2g}")
    return Label("sound", "Music" if command.name == music else "Sound", ", ".join(parts))


def _listed(values: dict[str, object]) -> str:
    return ", ".join(
        value if isinstance(value, str) else f"{key} {round(value, 3) if isinstance(value, float) else value}"
        for key, value in values.items()
    )


def _quoted(text: str) -> str:
    return json.dumps(str(text), ensure_ascii=False)
