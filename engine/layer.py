"""`Layer`: one part of a game, such as a menu, the playfield or a pause overlay."""

from __future__ import annotations

from abc import ABCMeta
from collections.abc import Callable
from random import Random
from typing import Any, ClassVar, Generic, TypeVar, cast

from engine import context
from engine.device import GameDevice
from engine.errors import UsageError
from engine.events import ALL, Event
from engine.geometry import Rect
from engine.handlers import Handlers, handler_table
from engine.layer_state import LayerRuntime, LayerState
from engine.stack import Stack
from engine.storage import Storage

T = TypeVar("T")


class reserved_property(Generic[T]):
    """A read-only property, with an error that says what to do when a game wants its name for something else."""

    def __init__(self, getter: Callable[[Any], T]) -> None:
        self.getter = getter
        self.__doc__ = getter.__doc__

    def __get__(self, layer: Layer | None, owner: type | None = None) -> T:
        return self if layer is None else self.getter(layer)  # type: ignore[return-value]

    def __set__(self, layer: Layer, value: T) -> None:
        if not (isinstance(value, Stack) and value is self.getter(layer)):  # `self.stack += …` assigns it back
            raise _reserved(type(layer).__name__, self.getter.__name__)


class reserved_method(reserved_property[T]):
    """A method that a subclass may override, but whose name a game cannot use for a value."""


class _EventFilter:
    """`event_filter`: checked when it is set, and applied as soon as the current event is done."""

    def __init__(self, owner: str, value: object) -> None:
        self.default = self.checked(owner, value)

    @staticmethod
    def checked(owner: str, value: object) -> Event:
        if not isinstance(value, int) or isinstance(value, bool):
            raise UsageError(
                f"{owner}.event_filter is {value!r}. It takes Event flags, such as Event.INPUT | Event.UPDATE."
            )
        return Event(value & ALL)

    def __get__(self, layer: Layer | None, owner: type | None = None) -> int:
        own = None if layer is None else layer._pocketsim.own_filter
        return self.default if own is None else own

    def __set__(self, layer: Layer, value: object) -> None:
        state = layer._pocketsim
        state.own_filter = self.checked(type(layer).__name__, value)
        if state.runtime:
            state.runtime.stack_changed()


class _LayerType(ABCMeta):
    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        """Run `__init__` as the new layer's code, so that the timers it starts are its own and not its maker's."""
        layer: Any = cls.__new__(cls)  # type: ignore[arg-type, call-arg]
        layer._pocketsim.arguments = args, kwargs
        runtime = cast("LayerRuntime | None", context.runtime_or_none())
        if runtime is None:
            layer.__init__(*args, **kwargs)
            return layer
        maker, runtime.current = runtime.current, layer._pocketsim
        try:
            layer.__init__(*args, **kwargs)
        finally:
            runtime.current = maker
        return layer


class Layer(Handlers, metaclass=_LayerType):
    """The base class of a game's layers. Define the handlers that you need; an `__init__` need not call `super()`."""

    event_filter: Event = _EventFilter("Layer", Event.NONE)  # type: ignore[assignment]
    """The events that lower layers don't get."""

    stroke_templates: Any = ()
    """The shapes that `on_stroke` recognises."""

    # Named so that they clash with none of a game's own private names.
    _pocketsim: LayerState
    _pocketsim_handlers: ClassVar[dict[str, bool]] = {}

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        layer = super().__new__(cls)
        # The layer may be a frozen dataclass.
        object.__setattr__(layer, "_pocketsim", LayerState(layer, cls._pocketsim_handlers))
        return layer

    def __init__(self) -> None:
        """A layer needs no set-up from here."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        for name, value in vars(cls).items():
            inherited = getattr(super(cls, cls), name, None)
            is_override = isinstance(inherited, reserved_method) and callable(value)
            if isinstance(inherited, reserved_property) and not is_override:
                raise _reserved(cls.__name__, name)
        declared = next(vars(base)["event_filter"] for base in cls.__mro__ if "event_filter" in vars(base))
        if not isinstance(declared, (_EventFilter, property)):
            cls.event_filter = _EventFilter(cls.__name__, declared)  # type: ignore[assignment]
        cls._pocketsim_handlers = handler_table(cls)

    def __hash__(self) -> int:
        return self._pocketsim.serial

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    @reserved_property
    def stack(self) -> Stack:
        """The game's layers: `+=` pushes one and `-=` removes one."""
        if self._pocketsim.runtime is None:
            raise _too_early(self, "stack")
        stack: Stack = self._pocketsim.runtime.stack
        return stack

    @reserved_property
    def viewport(self) -> Rect:
        """The area that the game draws in, in game units, as it is oriented."""
        return _runtime(self, "viewport").host.viewport

    @reserved_property
    def device(self) -> GameDevice:
        """The phone: its screen, sensors, keyboard, audio and vibration."""
        device: GameDevice = _runtime(self, "device").device
        return device

    @reserved_property
    def random(self) -> Random:
        """The game's random number generator, seeded for each launch."""
        return _runtime(self, "random").random

    @reserved_property
    def storage(self) -> Storage:
        """A small mapping that outlives the launch."""
        return _runtime(self, "storage").host.storage

    @reserved_property
    def has_focus(self) -> bool:
        """Whether touches reach this layer."""
        state = self._pocketsim
        return state.has_focus and state.runtime is not None and state.runtime.host.active

    @reserved_property
    def unload(self) -> Callable[[Any], None]:
        """`unload(name)` releases this layer's share of an image's texture memory, until it draws it again."""
        return lambda name: _runtime(self, "unload").unload(self._pocketsim, name)


def _runtime(layer: Layer, name: str) -> LayerRuntime:
    runtime = layer._pocketsim.runtime or cast("LayerRuntime | None", context.own_runtime())
    if runtime is None:
        raise _too_early(layer, name)
    return runtime


def _too_early(layer: Layer, name: str) -> UsageError:
    return UsageError(
        f"{type(layer).__name__} is not on the stack yet, so it has no {name}. "
        "Move this line from __init__ to on_add(self)."
    )


def _reserved(owner: str, name: str) -> UsageError:
    return UsageError(f"{owner} cannot set {name}: that name is the engine's own. Use another, such as my_{name}.")
