"""All that the engine keeps about one layer, apart from the game's own attributes on it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from engine import context
from engine.handlers import takes_argument

if TYPE_CHECKING:
    from engine.input.controls import PlacedControl
    from engine.input.gestures import GestureTracker
    from engine.input.polling import Input
    from engine.layer import Layer
    from engine.runtime import Runtime
    from engine.timing import Task


class LayerState:
    def __init__(self, layer: Layer) -> None:
        self.layer = layer
        self.serial = context.next_serial()
        self.runtime: Runtime | None = None  # set when the layer is first pushed
        self.on_stack = False
        self.adding = False  # within on_add
        self.handlers: dict[str, Callable[[Any], object]] = {}
        self.own_filter: int | None = None  # set on the instance, over the class's
        self.event_mask = 0  # the flags of the events that reach it
        self.has_focus = False
        self.frames = 0  # its own clock, which stops while its updates are blocked
        self.tasks: list[Task] = []
        self.tweens: dict[tuple[int, str], Task] = {}  # which tween moves each attribute of each target
        self.controls: list[PlacedControl] = []  # the buttons and joysticks that it drew last
        self.gestures: GestureTracker | None = None
        self.input: Input | None = None
        self.polled_at = -1
        self.token = object()  # sprites prepared under this token are known to be charged to the layer
        self.token_catalog: object = None
        # Only a Screen changes these.
        self.transition = 1.0
        self.covered = False
        self.exiting = False

    def bind(self) -> None:
        """Gather the layer's handlers, each as a function of one argument."""
        layer = self.layer
        table = dict(layer._pocketsim_handlers)
        for name, value in vars(layer).items():
            if name.startswith("on_") and callable(value) and hasattr(type(layer), name):
                table[name] = takes_argument(type(layer).__name__, name, value, bound=True)
        self.handlers = {
            name: getattr(layer, name) if wants_argument else _ignoring_argument(getattr(layer, name))
            for name, wants_argument in table.items()
        }

    def call(self, name: str, value: object = None) -> bool:
        """Run a handler, if the layer has it. Returns whether it kept the event."""
        handler = self.handlers.get(name)
        if handler is None:
            return False
        runtime = self.runtime
        assert runtime is not None
        runtime.current = self
        kept = handler(value)
        kept = kept is True or (type(kept).__name__ in ("bool", "bool_") and bool(kept))  # numpy's True counts
        if runtime.observer:
            runtime.observer(self.layer, name, value, kept)
        return kept


def _ignoring_argument(handler: Callable[[], object]) -> Callable[[Any], object]:
    return lambda _: handler()
