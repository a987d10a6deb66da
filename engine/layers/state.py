"""The engine's bookkeeping for each layer, and for the stack of them."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager
from random import Random
from typing import Any, Protocol

import numpy as np

from engine.events import GESTURE, KEYBOARD, RENDER, SENSOR, TOUCH, UPDATE
from engine.frame.scene import PlacedControl, SceneLayer
from engine.host import context


class LayerRuntime(context.Launch, Protocol):
    """What layers, timers and input know of a `Runtime`. Members typed `Any` are defined above this module."""

    current: LayerState | None
    table: LayerTable
    random: Random
    tweens: dict[tuple[int, str], Any]
    stack: Any
    device: Any
    deliveries: Any

    def dispatching(self) -> AbstractContextManager[None]: ...

    def apply_pending(self) -> None: ...

    def stack_changed(self) -> None: ...

    def owner(self) -> LayerState: ...

    def unload(self, state: LayerState, name: Any = None) -> None: ...


class LayerState:
    """All that the engine keeps about one layer, so that the layer's attribute names stay the game's."""

    def __init__(self, layer: Any, handler_table: dict[str, bool]) -> None:
        self.layer = layer
        self.serial = context.next_serial()
        self.arguments: tuple[tuple[Any, ...], dict[str, Any]] = (), {}  # that it was made with
        self.runtime: LayerRuntime | None = None  # set when the layer is first pushed
        self.on_stack = False
        self.adding = False  # within on_add
        self.removing = False  # its removal waits for the end of the event
        self.handler_table = handler_table
        self.handlers: dict[str, Callable[[Any], object]] = {}
        self.own_filter: int | None = None  # set on the instance, over the class's
        self.event_mask = 0  # the flags of the events that reach it
        self.blocks = 0  # the flags of the events that it keeps from the layers below
        self.has_focus = False
        self.frames = 0  # its own clock, which stops while its updates are blocked
        self.tasks: list[Any] = []  # its timers and tweens
        self.controls: list[PlacedControl] = []  # those that it drew last
        self.gestures: Any = None  # its GestureTracker, if it has a gesture handler
        self.input: Any = None  # what on_input was last given
        self.polled_at = -1
        # Only a Screen changes these.
        self.transition = 1.0
        self.covered = False
        self.exiting = False

    def call(self, name: str, value: object = None) -> bool:
        """Run a handler, if the layer has it. Returns whether it consumed the event."""
        handler = self.handlers.get(name)
        runtime = self.runtime
        if handler is None or runtime is None:
            return False
        runtime.current = self
        try:
            result = handler(value)
        except BaseException as error:
            runtime.deliveries.note_call(self, name, value, error)
            raise
        consumed = isinstance(result, (bool, np.bool_)) and bool(result)
        if runtime.deliveries.observers:
            runtime.deliveries.note_call(self, name, value, consumed)
        return consumed

    def for_scene(self) -> SceneLayer:
        """How the layer stands now, for those outside the engine."""
        return SceneLayer(
            layer=self.layer,
            name=type(self.layer).__name__,
            serial=self.serial,
            receives=int(self.event_mask),
            blocks=int(self.blocks),
            has_focus=self.has_focus,
            transition=self.transition,
            exiting=self.exiting,
            handlers=frozenset(self.handlers),
            watches_gestures=self.gestures is not None,
            recognizer=self.gestures and self.gestures.recognizer,
            controls=self.controls,
        )


class LayerTable:
    """The layers of one launch: those on the stack, the changes that wait, and which events reach each."""

    def __init__(self) -> None:
        self.states: list[LayerState] = []  # bottom first
        self.names: list[str] = []  # of their classes
        self.planned: dict[LayerState, None] = {}  # the stack as it will be, in order
        self.changes: deque[tuple[bool, LayerState]] = deque()  # each with whether it is an addition
        self.dirty = False  # the members below must be worked out again
        self.filters: list[int] = []  # bottom first
        self.handled: set[str] = set()  # the handlers that any layer has
        self.screens: list[LayerState] = []  # top first, as are the receivers
        self.receivers: dict[int, list[LayerState]] = {
            flag: [] for flag in (TOUCH, GESTURE, SENSOR, KEYBOARD, UPDATE, RENDER)
        }


def state_of(layer: Any) -> LayerState:
    """The engine's bookkeeping for a layer."""
    state: LayerState = layer._pocketsim
    return state
