"""Carries out the changes to the stack, and works out which events reach each layer."""

from __future__ import annotations

from engine.errors import UsageError
from engine.events import ALL, TOUCH, Event
from engine.host import overshoot
from engine.input.gestures import GESTURE_HANDLERS, GestureTracker
from engine.input.sensors import HANDLER_HARDWARE
from engine.layers.handlers import bound_handlers
from engine.layers.router import TouchRouter
from engine.layers.screen import Screen, mark_covered, skip_instant_transition, start_transition
from engine.layers.state import LayerRuntime, LayerState

MAX_CHANGES_AT_ONCE = 100_000
_INPUT = int(Event.INPUT)


def apply_changes(runtime: LayerRuntime, touches: TouchRouter) -> None:
    """Carry out the waiting changes, and those that they cause."""
    table = runtime.table
    for _ in range(MAX_CHANGES_AT_ONCE):
        if table.changes:
            is_addition, state = table.changes.popleft()
            if is_addition:
                _add(runtime, state)
            else:
                _remove(runtime, touches, state)
        elif table.dirty:
            table.dirty = False
            _route(runtime, touches)
        else:
            return
    raise UsageError(
        f"The stack never stops changing; {runtime.current and runtime.current.layer} is one cause. "
        "Look for an on_add, on_remove, on_focus or on_blur that always pushes a layer."
    )


def _add(runtime: LayerRuntime, state: LayerState) -> None:
    runtime.table.states.append(state)
    runtime.table.names.append(type(state.layer).__name__)
    state.on_stack = True
    state.has_focus = True
    state.adding = True
    state.event_mask = ALL
    start_transition(state)
    state.handlers = bound_handlers(state.layer, state.handler_table)
    try:
        state.call("on_add")
    finally:
        state.adding = False
    state.handlers = bound_handlers(state.layer, state.handler_table)  # on_add may have assigned one
    skip_instant_transition(state)
    state.gestures = GestureTracker(state, runtime.library) if GESTURE_HANDLERS & state.handlers.keys() else None
    for handler, hardware in HANDLER_HARDWARE.items():
        if handler in state.handlers and not runtime.host.sensors.can_read(hardware):
            runtime.warn_once(
                f"{type(state.layer).__name__}.{handler} will never be called: the {runtime.host.name} has no "
                f"{hardware}. `pocketsim devices` lists those that do."
            )


def _remove(runtime: LayerRuntime, touches: TouchRouter, state: LayerState) -> None:
    states = runtime.table.states
    state.event_mask = 0
    touches.cut_off()
    index = -1 if states[-1] is state else states.index(state)
    del states[index]
    del runtime.table.names[index]
    state.on_stack = False
    state.has_focus = False
    state.removing = False
    try:
        state.call("on_remove")
    finally:
        for task in state.tasks:
            task.cancel()
        state.tasks = []
        overshoot.forget_layer(runtime, state)
        state.controls = []
        state.drags = []
        state.gestures = None
        state.input = None
        runtime.unload(state)
        if runtime.device.keyboard.shown_by is state:
            runtime.device.keyboard.hide()


def _route(runtime: LayerRuntime, touches: TouchRouter) -> None:
    table = runtime.table
    table.filters = [state.layer.event_filter for state in table.states]
    top_first = table.states[::-1]
    passing = ALL
    for state, event_filter in zip(top_first, reversed(table.filters), strict=True):
        state.event_mask = passing & ~_INPUT if state.exiting else passing
        state.blocks = 0 if state.exiting else int(event_filter)
        passing &= ~state.blocks
    table.receivers = {flag: [state for state in top_first if state.event_mask & flag] for flag in table.receivers}
    table.handled = {handler for state in top_first for handler in state.handlers}
    table.screens = [state for state in top_first if isinstance(state.layer, Screen)]
    mark_covered(table.screens)
    touches.cut_off()
    for focus, handler in ((False, "on_blur"), (True, "on_focus")):
        for state in top_first:
            if bool(state.event_mask & TOUCH) == focus and state.has_focus != focus:
                state.has_focus = focus
                state.call(handler)
