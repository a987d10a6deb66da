"""Reports to observers what became of each event in each layer."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from engine.geometry.vectors import Vec
from engine.input.controls import Capture
from engine.input.gestures import GestureTracker
from engine.input.touch import TrackedFinger
from engine.layers.handlers import HANDLERS
from engine.layers.state import LayerState, LayerTable

_FOR_ONE_LAYER = {"on_add", "on_remove", "on_blur", "on_focus", "on_touch_cancelled"}
_UNOBSERVED = nullcontext()


class RoutedFinger(TrackedFinger):
    """A finger that is down, and the layers and the control that it belongs to."""

    def __init__(
        self, id: int, point: Vec, raw: Vec, frame: int, points_per_unit: float, previous_tap: TrackedFinger | None
    ) -> None:
        super().__init__(id, point, raw, frame, points_per_unit, previous_tap)
        self.owners: list[LayerState] = []  # the layers that saw it begin and still receive it, top first
        self.watchers: dict[LayerState, GestureTracker] = {}  # the layers that look for gestures in it, top first
        self.capture: Capture | None = None  # while a control has it
        self.control: object = None  # the control that it came down on
        self.control_layer: LayerState | None = None


class Hop(NamedTuple):
    """What became of an event in one layer.

    | outcome       | meaning                                                 | `by`                   |
    | "handled"     | its handler ran                                         |                        |
    | "consumed"    | its handler returned True                               |                        |
    | "raised"      | its handler, or its control, raised                     | the control, or None   |
    | "control"     | a control that it drew took the event                   | the control            |
    | "listening"   | it has the finger, for a click, polling or a gesture    |                        |
    | "no_handler"  | the event reached it, and it has no handler             |                        |
    | "filtered"    | an event filter above blocked it                        | that filter's layer    |
    | "leaving"     | it is a screen that is playing its exit                 |                        |
    | "intercepted" | a layer above consumed it, or raised                    | that layer             |
    | "not_owner"   | the finger, or the gesture, is not its own              | a layer that has it    |
    """

    layer: Any
    outcome: str
    by: Any = None
    blocks: bool = False  # whether its own filter keeps such events from the layers below


class Delivery(NamedTuple):
    """One event's way down the stack."""

    handler: str
    value: Any
    hops: tuple[Hop, ...]  # top first
    error: BaseException | None = None


Observer = Callable[[Delivery], None]
Result = bool | BaseException  # of a handler: whether it consumed the event, or what it raised


@dataclass
class _Dispatch:
    finger: RoutedFinger | None
    calls: dict[str, tuple[Any, dict[LayerState, Result]]] = field(default_factory=dict)  # by handler
    controls: dict[LayerState | None, Any] = field(default_factory=dict)  # those that took the event


class DeliveryLog:
    """Gathers the handler calls of each dispatch into a `Delivery` for each handler. It is idle without observers."""

    def __init__(self, table: LayerTable, observers: list[Observer]) -> None:
        self.observers = observers
        self._table = table
        self._open: _Dispatch | None = None

    def dispatch(
        self, handler: str | None = None, value: object = None, finger: RoutedFinger | None = None
    ) -> AbstractContextManager[None]:
        """Wrap one dispatch. `handler` is reported even if no layer has it; others only if they are called."""
        return self._observed(handler, value, finger) if self.observers else _UNOBSERVED

    def note_call(self, state: LayerState, handler: str, value: object, result: Result) -> None:
        """Note that a handler returned or raised."""
        if self._open and handler not in _FOR_ONE_LAYER:
            self._open.calls.setdefault(handler, (value, {}))[1][state] = result
        else:
            error = result if isinstance(result, BaseException) else None
            self._tell(Delivery(handler, value, (Hop(state.layer, "raised" if error else "handled"),), error))

    def note_control(self, state: LayerState, control: object) -> None:
        """Note that a layer's control took an event that is not a finger's."""
        if self._open:
            self._open.controls[state] = control

    @contextmanager
    def _observed(self, handler: str | None, value: object, finger: RoutedFinger | None) -> Iterator[None]:
        outer = self._open
        dispatch = _Dispatch(finger, {handler: (value, {})} if handler else {})
        self._open = dispatch
        try:
            yield
        except BaseException as error:
            noted = [result for _, results in dispatch.calls.values() for result in results.values()]
            if handler and finger and finger.control_layer and error not in noted:
                dispatch.calls[handler][1][finger.control_layer] = error
            raise
        finally:
            self._open = outer
            if finger:
                dispatch.controls[finger.control_layer] = finger.control
            for name, (event, results) in dispatch.calls.items():
                raised = next((result for result in results.values() if isinstance(result, BaseException)), None)
                self._tell(Delivery(name, event, tuple(self._hops(name, results, dispatch)), raised))

    def _hops(self, handler: str, results: dict[LayerState, Result], dispatch: _Dispatch) -> Iterator[Hop]:
        flag = HANDLERS[handler].flag
        finger = dispatch.finger
        blocker = None
        interceptor = None
        for state in reversed(self._table.states):
            result = results.get(state)
            by = None
            control = dispatch.controls.get(state)
            watching = finger is not None and state in finger.watchers
            if isinstance(result, BaseException):
                outcome = "raised"
                by = control
            elif result is not None:
                outcome = "consumed" if result and flag else "handled"
            elif control is not None:
                outcome = "control"
                by = control
            elif flag and not state.event_mask & flag and not watching:
                outcome = "leaving" if blocker is None else "filtered"
                by = blocker
            elif interceptor is not None:
                outcome = "intercepted"
                by = interceptor
            elif finger is None:
                outcome = "not_owner" if handler in state.handlers else "no_handler"
            elif watching or state in finger.owners:
                outcome = "listening" if watching or state.handlers.keys() & {"on_click", "on_input"} else "no_handler"
            else:
                owner = finger.owners[-1] if finger.owners else finger.control_layer
                outcome = "not_owner"
                by = owner and owner.layer
            blocks = bool(state.blocks & state.event_mask & flag)
            yield Hop(state.layer, outcome, by, blocks)
            if blocks and blocker is None:
                blocker = state.layer
            if outcome in ("consumed", "raised", "control") and interceptor is None:
                interceptor = state.layer

    def _tell(self, delivery: Delivery) -> None:
        for observer in self.observers:
            observer(delivery)
