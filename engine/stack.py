"""The stack of layers: its changes, and which events reach each layer."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING

from engine.errors import UsageError
from engine.events import ALL, GESTURE, KEYBOARD, RENDER, SENSOR, TOUCH, UPDATE, Event
from engine.layer import Layer
from engine.screen import Screen, mark_covered, skip_instant_transition, start_transition

if TYPE_CHECKING:
    from engine.layer_state import LayerState
    from engine.runtime import Runtime

MAX_CHANGES_AT_ONCE = 100_000
_INPUT = int(Event.INPUT)


class Stack:
    """A game's layers, bottom first. A change takes effect when the event being dispatched is done."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._entries: list[LayerState] = []
        self._planned: dict[LayerState, None] = {}  # the stack as it will be, in order
        self._changes: deque[tuple[bool, LayerState]] = deque()  # (is an addition, entry)
        self._unsettled = False
        self._filters: list[int] = []
        self._screens: list[LayerState] = []  # top first, as are the lists in _receivers
        self._receivers: dict[int, list[LayerState]] = {
            flag: [] for flag in (TOUCH, GESTURE, SENSOR, KEYBOARD, UPDATE, RENDER)
        }

    def push(self, layer: Layer) -> None:
        entry = _entry_of(layer)
        if entry.exiting and entry in self._planned:
            self.__isub__(layer)
        if entry in self._planned:
            raise UsageError(f"This {type(layer).__name__} is on the stack already. Push a new one.")
        entry.runtime, entry.exiting = self._runtime, False
        self._planned[entry] = None
        self._changes.append((True, entry))
        self._changed()

    def pop(self) -> Layer:
        """Remove the top layer, and return it. A screen that is playing its exit counts as gone already."""
        if not self._planned:
            raise UsageError("The stack is empty, so there is no top layer to remove.")
        staying = (entry for entry in reversed(self._planned) if not entry.exiting)
        layer = next(staying, next(reversed(self._planned))).layer
        self.__isub__(layer)
        return layer

    def replace(self, layer: Layer) -> None:
        """Put `layer` in the top layer's place."""
        _entry_of(layer)
        with self._runtime.dispatching():
            self.pop()
            self.push(layer)

    def __iadd__(self, layer: Layer) -> Stack:
        self.push(layer)
        return self

    def __isub__(self, layer: Layer) -> Stack:
        entry = _entry_of(layer, removing=True)
        if entry.runtime is not self._runtime:
            raise UsageError(
                f"This {type(layer).__name__} was never on the stack. "
                "Remove the one that you pushed: self.stack -= self."
            )
        if entry in self._planned:  # two handlers of one event may both close a layer
            del self._planned[entry]
            self._changes.append((False, entry))
            self._changed()
        return self

    def __iter__(self) -> Iterator[Layer]:
        return iter([entry.layer for entry in self._entries])

    def __len__(self) -> int:
        return len(self._entries)

    def __getitem__(self, index: int) -> Layer:
        return self._entries[index].layer

    def __repr__(self) -> str:
        return f"Stack({list(self)})"

    def _changed(self) -> None:
        self._unsettled = True
        if not self._runtime.busy:
            with self._runtime.dispatching():
                pass

    def _watch_filters(self) -> None:
        """Notice a filter that is a property, or was changed on its class."""
        if self._filters != [entry.layer.event_filter for entry in self._entries]:
            self._unsettled = True

    def _settle(self) -> None:
        """Carry out the waiting changes, and those that they cause."""
        for _ in range(MAX_CHANGES_AT_ONCE):
            if self._changes:
                is_addition, entry = self._changes.popleft()
                self._add(entry) if is_addition else self._remove(entry)
            elif self._unsettled:
                self._unsettled = False
                self._route()
            else:
                return
        raise UsageError(
            f"The stack never stops changing; {self._runtime.current and self._runtime.current.layer} is one cause. "
            "Look for an on_add, on_remove, on_focus or on_blur that always pushes a layer."
        )

    def _add(self, entry: LayerState) -> None:
        self._entries.append(entry)
        entry.on_stack = entry.has_focus = entry.adding = True
        entry.event_mask = ALL
        start_transition(entry)
        entry.bind()
        try:
            entry.call("on_add")
        finally:
            entry.adding = False
        entry.bind()  # on_add may have assigned a handler
        skip_instant_transition(entry)
        self._runtime.prepare_input(entry)

    def _remove(self, entry: LayerState) -> None:
        entry.event_mask = 0
        self._runtime.touches.cut_off()
        if self._entries[-1] is entry:
            self._entries.pop()
        else:
            self._entries.remove(entry)
        entry.on_stack = entry.has_focus = False
        try:
            entry.call("on_remove")
        finally:
            for task in entry.tasks:
                task.cancel()
            entry.tasks, entry.tweens, entry.controls = [], {}, []
            entry.gestures = entry.input = None
            self._runtime.unload(entry)
            keyboard = self._runtime.device.keyboard
            if keyboard._asker is entry:
                keyboard.hide()

    def _route(self) -> None:
        self._filters = [entry.layer.event_filter for entry in self._entries]
        top_first = self._entries[::-1]
        passing = ALL
        for entry, blocked in zip(top_first, reversed(self._filters), strict=True):
            if entry.exiting:
                entry.event_mask = passing & ~_INPUT
            else:
                entry.event_mask = passing
                passing &= ~int(blocked)
        self._receivers = {flag: [entry for entry in top_first if entry.event_mask & flag] for flag in self._receivers}
        self._screens = [entry for entry in top_first if isinstance(entry.layer, Screen)]
        mark_covered(self._screens)
        self._runtime.touches.cut_off()
        for focus, handler in ((False, "on_blur"), (True, "on_focus")):
            for entry in top_first:
                if bool(entry.event_mask & TOUCH) == focus and entry.has_focus != focus:
                    entry.has_focus = focus
                    entry.call(handler)


def _entry_of(layer: object, removing: bool = False) -> LayerState:
    if isinstance(layer, Layer):
        return layer._pocketsim
    if isinstance(layer, type) and issubclass(layer, Layer):
        fix = "self.stack -= self" if removing else f"self.stack += {layer.__name__}()"
        raise UsageError(f"{layer.__name__} is a class, and the stack holds instances. Write: {fix}")
    if isinstance(layer, (list, tuple)):
        raise UsageError("The stack takes one layer at a time. Write a line for each: self.stack += Pause().")
    name = layer.__name__ if isinstance(layer, type) else type(layer).__name__
    raise UsageError(f"The stack holds layers, and {name} is not one. Define it as: class {name}(Layer).")
