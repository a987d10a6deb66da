"""The trace's list of all that happened: events with their routes, sounds, and what the game printed."""

from __future__ import annotations

import io
import traceback
from dataclasses import dataclass

from engine.events import HANDLERS
from engine.input.sensors import SENSORS
from engine.layer import Layer
from engine.layer_state import LayerState
from simulator.device.device import Device
from simulator.device.events import HardwareEvent
from simulator.device.speaker import Command
from simulator.testing.trace.packing import Rows
from simulator.testing.trace.routing import Route, Verdict
from simulator.testing.trace.wording import Words, handler_words, hardware_words

MAX_DETAIL = 300
MAX_PRINTED = 1_000_000  # characters in all

# The handlers that a hardware event calls itself. Any other that it leads to gets a row of its own.
_CALLS = {
    "down": ("on_touch_began",),
    "move": ("on_touch_moved",),
    "up": ("on_touch_ended", "on_click", "control"),
    "cancel": ("on_touch_cancelled",),
    "rotate": ("on_rotate",),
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
_FOR_ONE_LAYER = {"on_blur", "on_focus", "on_touch_cancelled"}
_STATES = {"lock": "the screen is locked", "call": "the phone is ringing", "home": "the game is in the background"}


@dataclass
class _Item:
    words: Words
    route: Route | None = None
    event: HardwareEvent | None = None
    remark: str = ""


class Journal:
    def __init__(self, device: Device) -> None:
        self._device = device
        self.rows = Rows()
        """Each has a kind, a title, a detail and an index into `routes`."""
        self.console = _Console(self)
        self._routes: dict[tuple[str, tuple[Verdict, ...]], int] = {("", ()): 0}
        self._items: list[_Item] = []  # of this frame
        self._delivering: _Item | None = None
        self._open: dict[str, _Item] = {}  # by handler: the item that its next call may belong to
        self._streamed: dict[str, object] = {}

    @property
    def routes(self) -> list[tuple[str, tuple[Verdict, ...]]]:
        """Each is a remark and the layers' verdicts."""
        return list(self._routes)

    def add(self, kind: str, title: str, detail: str = "") -> None:
        self._items.append(_Item((kind, title, detail)))

    def hear_event(self, event: HardwareEvent | None) -> None:
        """Called before each event is delivered, and with None after the last."""
        self._finish_delivery()
        if event is None:
            return
        device, runtime = self._device, self._device.runtime
        handlers = _CALLS.get(event.kind) or (SENSORS[event.data["sensor"]].handler,)
        item = self._delivering = _Item(hardware_words(event, handlers[0], device), Route(runtime, handlers), event)
        self._items.append(item)
        self._open.update(dict.fromkeys(handlers, item))
        if runtime is None:
            item.route, item.remark = None, "" if event.kind == "relaunch" else "The game is not running."
        elif HANDLERS[handlers[0]][0] and not device.active:
            item.route, item.remark = None, f"No layer hears it: {_STATES.get(device.state, 'the game has ended')}."
        elif event.kind == "text" and not device.keyboard.visible:
            item.route, item.remark = None, "No layer hears it: the keyboard is not up."
        elif event.kind in ("move", "up", "cancel"):
            self._follow_finger(item, "The finger was cancelled earlier, or never counted.")

    def hear_handler(self, layer: Layer, handler: str, value: object, kept: bool, *, raised: bool = False) -> None:
        if handler in _NOT_EVENTS:
            return
        item = self._open.get(handler)
        is_delivering = item is not None and item is self._delivering
        if item is None or item.route is None or (not is_delivering and id(layer) in item.route.calls):
            if handler not in HANDLERS:
                return
            item = self._open[handler] = _Item(handler_words(handler, value), Route(self._device.runtime, (handler,)))
            self._items.append(item)
        assert item.route
        item.route.calls.setdefault(id(layer), []).append((handler, "raised" if raised else "kept" if kept else "got"))

    def hear_sound(self, command: Command) -> None:
        if command.action == "play":
            detail = (
                f"{command.name}{', looped' * command.loop}{f', volume {command.volume:.2g}' * (command.volume != 1)}"
            )
            self.add("sound", "Music" if command.name == self._device.speaker.music else "Sound", detail)
        elif command.action != "volume":
            self.add("sound", "Vibration" if command.action == "vibrate" else "Stopped", command.name)

    def hear_exception(self, error: BaseException) -> None:
        """The engine reports only handlers that return, so the one that did not is read from the traceback."""
        for frame, _ in traceback.walk_tb(error.__traceback__):
            if frame.f_code is LayerState.call.__code__:
                known = frame.f_locals
                self.hear_handler(known["self"].layer, known["name"], known["value"], False, raised=True)
        self.add("problem", type(error).__name__, str(error))

    def finish_frame(self) -> None:
        self._finish_delivery()
        for item in self._items:
            kind, title, detail = item.words
            handler = item.route.handlers[0] if item.route and not item.event else None
            verdicts = item.route.verdicts(only_called=handler in _FOR_ONE_LAYER) if item.route else ()
            if handler in _STREAMS:
                signature = verdicts, detail if handler == "on_input" else None
                if self._streamed.get(handler) == signature:
                    continue
                self._streamed[handler] = signature
            route = self._routes.setdefault((item.remark, verdicts), len(self._routes))
            detail = detail if len(detail) <= MAX_DETAIL else f"{detail[:MAX_DETAIL]}…"
            self.rows.add(self._device.frame, kind, title, detail, route)
        self._items.clear()
        self._open.clear()

    def _finish_delivery(self) -> None:
        item, self._delivering = self._delivering, None
        if item is None or item.event is None:
            return
        device, (kind, data) = self._device, item.event
        if kind == "down" and item.route:
            self._follow_finger(item, "The finger does not count: there are too many, or the phone is at an ear.")
        elif kind == "rotate" and device.runtime and device.orientation != data["orientation"]:
            item.route, item.remark = None, f"The interface stays {device.orientation}."
        # A stream's next reading comes later in the frame, and is still this event's doing.
        self._open = {handler: item for handler, item in self._open.items() if handler in _STREAMS}

    def _follow_finger(self, item: _Item, if_unknown: str) -> None:
        assert item.event and item.route
        device, finger = self._device, item.event.data["finger"]
        if device.runtime and finger in device.runtime.touches.fingers:
            item.route.follow(device.runtime.touches.fingers[finger])
        elif not item.route.calls:
            on_keyboard = finger in device.keyboard.fingers
            item.route, item.remark = None, "The keyboard has this finger." if on_keyboard else if_unknown


class _Console(io.StringIO):
    """Stands in for stdout, and makes a row of each line."""

    def __init__(self, journal: Journal) -> None:
        super().__init__()
        self._journal, self._unfinished, self._room = journal, "", MAX_PRINTED

    def write(self, text: str) -> int:
        *lines, unfinished = (self._unfinished + text).split("\n")
        self._unfinished = unfinished[: MAX_DETAIL + 1]
        for line in lines:
            if self._room > 0:
                self._room -= min(len(line), MAX_DETAIL) + 1
                self._journal.add("print", "Printed", line if self._room > 0 else "(no more is kept)")
        return len(text)
