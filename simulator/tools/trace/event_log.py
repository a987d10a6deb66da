"""The trace's list of all that happened: events with their routes, sounds, and what the game printed."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.errors import plural
from engine.input.touch import Input
from engine.layers.delivery import Delivery, Hop
from engine.layers.handlers import HANDLERS
from simulator.device.device import Device
from simulator.device.events import HardwareEvent
from simulator.device.service import LABEL_KINDS, Effect, Label, in_words, title_of
from simulator.device.services.table import effect_types, streamed_handlers
from simulator.tools.trace.console import MAX_DETAIL, Console
from simulator.tools.trace.page import without_folders
from simulator.tools.trace.rows import Rows

_GESTURE_FIELDS = ("direction", "name", "score", "phase", "scale", "degrees")
_NOT_EVENTS = {"on_add", "on_remove", "on_update", "on_render", "on_transition"}
_MAY_NAME_FILES = ("problem", "warning", "print")  # kinds of row

MAX_LAYERS = 32  # from the top; only a game that has gone wrong has more

# One event may call several handlers of a layer. The outcome that comes first here speaks for them all.
_PRECEDENCE = {outcome: rank for rank, outcome in enumerate(("raised", "control", "consumed", "handled"))}


class LayerResult(NamedTuple):
    """What became of an event in one layer."""

    layer: str
    outcome: str  # "got", "kept", "raised", "listening", "passed" or "blocked"
    why: str
    blocks: bool  # its filter keeps events of this kind from the layers below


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
        self.console = Console(self.add)
        self._entries: list[_PendingRow] = []  # of this frame
        self._expected: dict[str, _PendingRow] = {}  # by handler: the hardware event that its next delivery belongs to
        self._streamed: dict[str, object] = {}
        # These are called on every frame, so they get a row only when something about them changes.
        self._streams = {"on_input", *streamed_handlers()}
        device.event_listeners.append(self._on_event)
        device.observers.append(self._on_delivery)
        device.effect_listeners.append(self._on_effect)

    def add(self, kind: str, title: str, detail: str = "") -> None:
        """Add a row with no route."""
        self._entries.append(_PendingRow(Label(kind, title, detail)))

    def finish_frame(self) -> None:
        """Turn this frame's entries into rows."""
        self.console.finish_frame()
        for entry in self._entries:
            kind, title, detail = entry.label
            results = _layer_results(entry.deliveries)
            handler = entry.deliveries[0].handler if entry.deliveries else ""
            if not entry.event and handler in self._streams:
                signature = results, detail if handler == "on_input" else None
                if self._streamed.get(handler) == signature:
                    continue
                self._streamed[handler] = signature
            route = self.routes.setdefault(("" if results else entry.remark, results), len(self.routes))
            if kind in _MAY_NAME_FILES:
                detail = without_folders(detail, self._device.app.folder)
            detail = detail if len(detail) <= MAX_DETAIL else f"{detail[:MAX_DETAIL]}…"
            self.rows.add(self._device.frame, kind, title, detail, route)
        self._entries.clear()
        self._expected.clear()

    def _on_event(self, event: HardwareEvent | None) -> None:
        # A stream's next reading comes later in the frame, and is still the result of the event before.
        self._expected = {handler: entry for handler, entry in self._expected.items() if handler in self._streams}
        if event:
            entry = _PendingRow(event.type.label(event.data, self._device), event)
            entry.remark = event.type.why_undelivered(event.data, self._device)
            self._entries.append(entry)
            for handler in event.type.handlers_for(event.data):  # any other that it leads to gets a row of its own
                self._expected[handler] = entry

    def _on_delivery(self, delivery: Delivery) -> None:
        if entry := self._expected.get(delivery.handler):
            entry.deliveries.append(delivery)
        elif delivery.handler not in _NOT_EVENTS and not self._is_unwanted_stream(delivery.handler):
            self._entries.append(_PendingRow(_handler_label(delivery.handler, delivery.value), deliveries=[delivery]))

    def _is_unwanted_stream(self, handler: str) -> bool:
        if handler not in self._streams:
            return False
        return not any(handler in layer.handlers for layer in self._device.scene.layers)

    def _on_effect(self, effect: Effect) -> None:
        if label := effect_types()[effect.kind].label:
            self.add(*label(effect, self._device))


def _handler_label(handler: str, value: object) -> Label:
    """The label of a handler's call that is no hardware event itself, such as a gesture."""
    kind = LABEL_KINDS[HANDLERS[handler].flag]
    title = title_of(handler.removeprefix("on_"))
    if isinstance(value, Input):
        return Label(kind, "Polled", f"{plural(len(value.current.touches), 'finger')} down")
    if isinstance(value, str):
        return Label(kind, title, json.dumps(value, ensure_ascii=False) if kind == "text" else value)
    if not dataclasses.is_dataclass(value):
        return Label(kind, title)
    if kind in ("touch", "gesture"):
        return _gesture_label(kind, title, value)
    fields = {part.name: getattr(value, part.name) for part in dataclasses.fields(value)}
    plain = {name: part for name, part in fields.items() if isinstance(part, (str, int, float))}
    return Label(kind, title, in_words(plain))


def _gesture_label(kind: str, title: str, gesture: object) -> Label:
    shown = {name: getattr(gesture, name) for name in _GESTURE_FIELDS if hasattr(gesture, name)}
    if hasattr(gesture, "x") and hasattr(gesture, "y"):
        shown["at"] = f"({gesture.x:.0f}, {gesture.y:.0f})"
    return Label("move" if shown.get("phase") == "changed" else kind, title, in_words(shown))


def _layer_results(deliveries: Sequence[Delivery]) -> tuple[LayerResult, ...]:
    """A result for each layer, top first, from all the deliveries of one event."""
    by_layer: dict[int, list[tuple[str, Hop]]] = {}
    for delivery in deliveries:
        for hop in delivery.hops[:MAX_LAYERS]:
            by_layer.setdefault(id(hop.layer), []).append((delivery.handler, hop))
    return tuple(map(_result, by_layer.values()))


def _result(hops: list[tuple[str, Hop]]) -> LayerResult:
    _, hop = min(hops, key=lambda pair: _PRECEDENCE.get(pair[1].outcome, len(_PRECEDENCE)))
    handlers = ", ".join(dict.fromkeys(handler for handler, other in hops if other.outcome == hop.outcome))
    return LayerResult(type(hop.layer).__name__, *_explained(hop, handlers), hop.blocks)


def _explained(hop: Hop, handlers: str) -> tuple[str, str]:
    by = type(hop.by).__name__
    match hop.outcome:
        case "handled":
            return "got", handlers
        case "consumed":
            return "kept", f"{handlers} returned True"
        case "raised":
            return "raised", f"{handlers if hop.by is None else _control(hop.by)} raised an exception"
        case "control" if "on_key_" in handlers:
            return "kept", f"{_control(hop.by)} {'was released' if 'on_key_up' in handlers else 'has the key'}"
        case "control":
            return "kept", f"{_control(hop.by)} {'was released' if 'on_touch_ended' in handlers else 'has the finger'}"
        case "listening":
            return "listening", "It has the finger, for a click, a gesture or polling"
        case "filtered":
            return "blocked", f"Blocked by {by}'s event_filter"
        case "leaving":
            return "blocked", "It is leaving the stack"
        case "intercepted":
            return "blocked", f"Stopped at {by}"
        case "not_owner":
            return "blocked", "It does not have the finger" if hop.by is None else f"The finger is {by}'s"
    return "passed", "It reached this layer"


def _control(control: object) -> str:
    label = getattr(control, "label", None) or getattr(control, "text", None)
    return f"Its {type(control).__name__} “{label!s:.40}”" if label else f"Its {type(control).__name__}"
