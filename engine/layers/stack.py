"""`self.stack`: a game's layers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from engine.errors import UsageError
from engine.layers.handlers import Handlers
from engine.layers.state import LayerRuntime, LayerState, state_of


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

    def pop(self) -> Any:
        """Remove the top layer, and return it. A screen that is playing its exit counts as gone already."""
        planned = self._table.planned
        if not planned:
            raise UsageError("The stack is empty, so there is no top layer to remove.")
        staying = (state for state in reversed(planned) if not state.exiting)
        layer = next(staying, next(reversed(planned))).layer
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
