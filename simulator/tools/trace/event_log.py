"""The trace's list of all that happened: events with their routes, sounds, and what the game printed."""

from __future__ import annotations

import io
from dataclasses import dataclass, field

from engine.input.sensors import SENSORS
from engine.layers.delivery import Delivery
from engine.layers.handlers import HANDLERS
from simulator.device.device import Device
from simulator.device.events import HardwareEvent
from simulator.device.services.speaker import Command
from simulator.tools.trace.labels import Label, handler_label, hardware_label, sound_label
from simulator.tools.trace.routing import LayerResult, layer_results
from simulator.tools.trace.rows import Rows

MAX_DETAIL = 300
MAX_PRINTED = 1_000_000  # characters in all

# The handlers that a hardware event calls itself. Any other that it leads to gets a row of its own.
_CALLS = {
    "down": ("on_touch_began",),
    "move": ("on_touch_moved",),
    "up": ("on_touch_ended", "on_click"),
    "cancel": ("on_touch_cancelled",),
    "rotate": ("on_rotate",),
    "resize": ("on_resize", "on_rotate"),
    "tilt": ("on_accelerate",),
    "shake": ("on_shake",),
    "text": ("on_text",),
    "photo": ("on_photo",),
    "home": ("on_suspend", "on_terminate"),
    "lock": ("on_suspend",),
    "call": ("on_suspend",),
    "answer": ("on_terminate",),
    "resume": ("on_resume",),
    "memory_warning": ("on_memory_warning",),
    "relaunch": ("on_terminate",),
}
# These are called on every frame, so they get a row only when something about them changes.
_STREAMS = {"on_input", "on_accelerate", *(sensor.handler for sensor in SENSORS.values() if sensor.streams)}
_NOT_EVENTS = {"on_add", "on_remove", "on_update", "on_render", "on_transition"}
_INACTIVE = {"lock": "the screen is locked", "call": "the phone is ringing", "home": "the game is in the background"}

Route = tuple[str, tuple[LayerResult, ...]]  # a remark, and the result in each layer


@dataclass
class _PendingRow:
    label: Label
    event: HardwareEvent | None = None
    deliveries: list[Delivery] = field(default_factory=list)
    remark: str = ""  # why no layer got it, to show if none does


class EventLog:
    """Listens to a device, and makes a row of each thing that happens."""

    def __init__(self, device: Device) -> None:
        self._device = device
        self.rows = Rows()
        """Each has a kind, a title, a detail and an index into `routes`."""
        self.routes: dict[Route, int] = {("", ()): 0}
        self.console = _Console(self)
        self._entries: list[_PendingRow] = []  # of this frame
        self._expected: dict[str, _PendingRow] = {}  # by handler: the hardware event that its next delivery belongs to
        self._streamed: dict[str, object] = {}
        device.event_listeners.append(self._on_event)
        device.observers.append(self._on_delivery)
        device.speaker.listeners.append(self._on_sound)

    def add(self, kind: str, title: str, detail: str = "") -> None:
        """Add a row with no route."""
        self._entries.append(_PendingRow(Label(kind, title, detail)))

    def finish_frame(self) -> None:
        """Turn this frame's entries into rows."""
        for entry in self._entries:
            kind, title, detail = entry.label
            results = layer_results(entry.deliveries)
            if not entry.event and entry.deliveries and (handler := entry.deliveries[0].handler) in _STREAMS:
                signature = results, detail if handler == "on_input" else None
                if self._streamed.get(handler) == signature:
                    continue
                self._streamed[handler] = signature
            route = self.routes.setdefault(("" if results else entry.remark, results), len(self.routes))
            detail = detail if len(detail) <= MAX_DETAIL else f"{detail[:MAX_DETAIL]}…"
            self.rows.add(self._device.frame, kind, title, detail, route)
        self._entries.clear()
        self._expected.clear()

    def _on_event(self, event: HardwareEvent | None) -> None:
        # A stream's next reading comes later in the frame, and is still the result of the event before.
        self._expected = {handler: entry for handler, entry in self._expected.items() if handler in _STREAMS}
        if event:
            handlers = _CALLS.get(event.kind) or (SENSORS[event.data["sensor"]].handler,)
            entry = _PendingRow(hardware_label(event, handlers[0], self._device), event)
            entry.remark = _why_undelivered(event, handlers[0], self._device)
            self._entries.append(entry)
            self._expected.update(dict.fromkeys(handlers, entry))

    def _on_delivery(self, delivery: Delivery) -> None:
        if entry := self._expected.get(delivery.handler):
            entry.deliveries.append(delivery)
        elif delivery.handler not in _NOT_EVENTS and not self._is_unwanted_stream(delivery.handler):
            self._entries.append(_PendingRow(handler_label(delivery.handler, delivery.value), deliveries=[delivery]))

    def _is_unwanted_stream(self, handler: str) -> bool:
        runtime = self._device.runtime
        return handler in _STREAMS and not (runtime and any(handler in state.handlers for state in runtime.states))

    def _on_sound(self, command: Command) -> None:
        if label := sound_label(command, self._device.speaker.music):
            self.add(*label)


def _why_undelivered(event: HardwareEvent, handler: str, device: Device) -> str:
    """Why an event would reach no layer, given the device as it is just before."""
    kind, data = event
    if device.runtime is None:
        return "" if kind == "relaunch" else "The game is not running."
    if HANDLERS[handler].flag and not device.active:
        return f"No layer gets it: {_INACTIVE[device.state]}."
    if kind == "text" and not device.keyboard.visible:
        return "No layer gets it: the keyboard is not up."
    if kind == "rotate":
        return f"The interface stays {device.orientation}."
    if kind == "down":
        if not device.mapping.contains(data["x"], data["y"]):
            return "The finger is on a bar beside the viewport."
        if not (device.keyboard.slid and device.keyboard.rect.contains(device.mapping.to_game(data["x"], data["y"]))):
            return "The finger does not count: there are too many, or the phone is at an ear."
    if kind == "down" or data.get("finger") in device.keyboard.fingers:
        return "The keyboard has this finger."
    if "finger" in data and data["finger"] not in device.runtime.touches.fingers:
        return "The finger was cancelled earlier, or never counted."
    return ""


class _Console(io.StringIO):
    """Replaces stdout, and makes a row of each line."""

    def __init__(self, log: EventLog) -> None:
        super().__init__()
        self._log = log
        self._unfinished = ""
        self._room = MAX_PRINTED

    def write(self, text: str) -> int:
        *lines, unfinished = (self._unfinished + text).split("\n")
        self._unfinished = unfinished[: MAX_DETAIL + 1]
        for line in lines:
            if self._room > 0:
                self._room -= min(len(line), MAX_DETAIL) + 1
                self._log.add("print", "Printed", line if self._room > 0 else "(no more is kept)")
        return len(text)
