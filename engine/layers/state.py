"""The stack of layers, and all that the engine keeps about each of them."""

from __future__ import annotations

from collections import deque
from collections.abc import Awaitable, Callable, Iterator, Sized
from contextlib import AbstractContextManager
from random import Random
from types import CoroutineType
from typing import Any, Protocol, cast, overload

import numpy as np

from engine.device.device import GameDevice
from engine.errors import UsageError
from engine.events import GESTURE, KEYBOARD, RENDER, SENSOR, TOUCH, UPDATE
from engine.frame.scene import PlacedControl, SceneLayer
from engine.host import context
from engine.input.focus import TextFocus
from engine.input.gestures import GestureTracker
from engine.input.touch import Input
from engine.layers.handlers import Handlers
from engine.layers.interpolation import TweenTrack


class LayerTask(Protocol):
    """A timer or a tween, as its layer keeps it."""

    done: bool

    def advance(self) -> None: ...

    def cancel(self) -> None: ...


class CallLog(Protocol):
    """Where a layer reports each call of a handler, for those who observe the game."""

    @property
    def observers(self) -> Sized: ...

    def note_call(self, state: LayerState, handler: str, value: object, result: bool | BaseException) -> None: ...


class LayerRuntime(context.Launch, Protocol):
    """What layers, timers and controls know of a `Runtime`."""

    current: LayerState | None
    table: LayerTable
    stack: Stack
    device: GameDevice
    text_focus: TextFocus
    random: Random
    tweens: dict[tuple[int, str], TweenTrack]
    drawn_last: list[tuple[LayerState, Callable[[Any], None]]]

    @property
    def deliveries(self) -> CallLog: ...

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
        self.tasks: list[LayerTask] = []  # its timers and tweens
        self.controls: list[PlacedControl] = []  # those that it drew last
        self.drags: list[Any] = []  # of its draggables that are out of their place
        self.gestures: GestureTracker | None = None  # if it has a gesture handler
        self.input: Input | None = None  # what on_input was last given
        self.polled_at = -1
        self.on_answer: Callable[[object], None] | None = None  # if a script pushed it with `ask`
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
            if type(result) is CoroutineType:
                result = runtime.start_script(result)
        except BaseException as error:
            runtime.deliveries.note_call(self, name, value, error)
            raise
        consumed = isinstance(result, (bool, np.bool_)) and bool(result)
        if runtime.deliveries.observers:
            runtime.deliveries.note_call(self, name, value, consumed)
        return consumed

    @property
    def shown_controls(self) -> list[PlacedControl]:
        """The controls that it drew last; none while a layer above keeps it from drawing."""
        return self.controls if self.event_mask & RENDER else []

    def answer(self, result: object) -> None:
        """Give a result to the script that asked this layer. Only the first one counts."""
        if on_answer := self.on_answer:
            self.on_answer = None
            on_answer(result)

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
            controls=self.shown_controls,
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


class Stack:
    """A game's layers, bottom first. A change takes effect when the event being dispatched is done."""

    def __init__(self, runtime: LayerRuntime) -> None:
        self._runtime = runtime
        self._table = runtime.table

    def push(self, layer: Any) -> None:
        """Put a layer on top."""
        state = _checked(layer)
        table = self._table
        if state.exiting and state in table.planned:
            self.__isub__(layer)
        if state in table.planned:
            raise UsageError(f"This {type(layer).__name__} is on the stack already. Push a new one.")
        state.runtime = self._runtime
        state.exiting = False
        table.planned[state] = None
        table.changes.append((True, state))
        self._runtime.stack_changed()

    def ask(self, layer: Any) -> Awaitable[Any]:
        """`await self.stack.ask(layer)` pushes a layer, and gives the result with which it leaves."""
        from engine.layers.scripts import ask  # a cycle: a script needs `Layer`, which has a stack

        return ask(self, layer)

    def pop(self, result: object = None) -> Any:
        """Remove the top layer, and return it. A screen that is playing its exit counts as gone already.

        `result` goes to the script that pushed the layer with `ask`.
        """
        planned = self._table.planned
        if not planned:
            raise UsageError("The stack is empty, so there is no top layer to remove.")
        staying = (state for state in reversed(planned) if not state.exiting)
        layer = next(staying, next(reversed(planned))).layer
        state_of(layer).answer(result)
        self.__isub__(layer)
        return layer

    def replace(self, layer: Any) -> None:
        """Put `layer` in the top layer's place."""
        _checked(layer)
        with self._runtime.dispatching():
            self.pop()
            self.push(layer)

    def __iadd__(self, layer: Any) -> Stack:
        self.push(layer)
        return self

    def __isub__(self, layer: Any) -> Stack:
        state = _checked(layer, removing=True)
        table = self._table
        if state.runtime is not self._runtime:
            raise UsageError(
                f"This {type(layer).__name__} was never on the stack. "
                "Remove the one that you pushed: self.stack -= self."
            )
        if state in table.planned:  # two handlers of one event may both close a layer
            del table.planned[state]
            state.answer(None)
            state.removing = True
            table.changes.append((False, state))
            self._runtime.stack_changed()
        return self

    def __iter__(self) -> Iterator[Any]:
        return iter([state.layer for state in self._table.states])

    def __len__(self) -> int:
        return len(self._table.states)

    def __getitem__(self, index: int) -> Any:
        return self._table.states[index].layer

    def __repr__(self) -> str:
        return f"Stack({list(self)})"


def state_of(layer: Any) -> LayerState:
    """The engine's bookkeeping for a layer."""
    state: LayerState = layer._pocketsim
    return state


@overload
def as_runtime(launch: context.Launch) -> LayerRuntime: ...
@overload
def as_runtime(launch: context.Launch | None) -> LayerRuntime | None: ...
def as_runtime(launch: context.Launch | None) -> LayerRuntime | None:
    """A launch from `context`, with the members that the packages below this one may not use. Every launch has them."""
    return cast("LayerRuntime | None", launch)


def _checked(layer: object, removing: bool = False) -> LayerState:
    if isinstance(layer, Handlers):
        return state_of(layer)
    if isinstance(layer, type) and issubclass(layer, Handlers):
        fix = "self.stack -= self" if removing else f"self.stack += {layer.__name__}()"
        raise UsageError(f"{layer.__name__} is a class, and the stack holds instances. Write: {fix}")
    if isinstance(layer, (list, tuple)):
        raise UsageError("The stack takes one layer at a time. Write a line for each: self.stack += Pause().")
    name = layer.__name__ if isinstance(layer, type) else type(layer).__name__
    raise UsageError(f"The stack holds layers, and {name} is not one. Define it as: class {name}(Layer).")
