"""`Layer`: one slice of a game, such as a menu, the playfield or a pause overlay."""

from __future__ import annotations

from abc import ABCMeta
from collections.abc import Callable
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

from engine import context
from engine.errors import UsageError
from engine.events import ALL, Event
from engine.geometry import Rect
from engine.handlers import Handlers, handler_table
from engine.layer_state import LayerState

if TYPE_CHECKING:
    from engine.device import Device
    from engine.runtime import Runtime
    from engine.stack import Stack
    from engine.storage import Storage

T = TypeVar("T")


class OwnName(Generic[T]):
    """A read-only attribute that explains itself when a game wants its name for something else."""

    def __init__(self, getter: Callable[[Any], T]) -> None:
        self.getter = getter
        self.__doc__ = getter.__doc__

    def __get__(self, layer: Layer | None, owner: type | None = None) -> T:
        return self if layer is None else self.getter(layer)  # type: ignore[return-value]

    def __set__(self, layer: Layer, value: T) -> None:
        name = self.getter.__name__
        runtime = layer._pocketsim.runtime
        if not (name == "stack" and runtime and value is runtime.stack):  # `self.stack += …` assigns it back
            raise self.taken(type(layer).__name__, name)

    @staticmethod
    def taken(owner: str, name: str) -> UsageError:
        return UsageError(f"{owner} cannot set {name}: that name is the engine's own. Use another, such as my_{name}.")


class _Filter:
    """`event_filter`: checked when set, and heeded as soon as the current event is done."""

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
        entry = layer._pocketsim
        entry.own_filter = self.checked(type(layer).__name__, value)
        if entry.runtime:
            entry.runtime.stack._changed()


class _LayerType(ABCMeta):
    def __call__(cls, *args: Any, **kwargs: Any) -> Any:
        """Run `__init__` as the new layer's code, so that the timers it starts are its own and not its maker's."""
        layer: Any = cls.__new__(cls)  # type: ignore[arg-type, call-arg]
        runtime = context.runtime_or_none()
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
    """Subclass it and define the handlers that you need. An `__init__` need not call `super()`."""

    event_filter: Event = _Filter("Layer", Event.NONE)  # type: ignore[assignment]
    """What lower layers don't get."""

    stroke_templates: Any = ()
    """The shapes that `on_stroke` recognises."""

    # Named so that they clash with none of a game's own private names.
    _pocketsim: LayerState
    _pocketsim_handlers: ClassVar[dict[str, bool]] = {}

    def __new__(cls, *args: Any, **kwargs: Any) -> Any:
        layer = super().__new__(cls)
        object.__setattr__(layer, "_pocketsim", LayerState(layer))  # it may be a frozen dataclass
        return layer

    def __init__(self) -> None:
        """A layer needs no set-up from here."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        for name, value in vars(cls).items():
            inherited = getattr(super(cls, cls), name, None)
            if isinstance(inherited, OwnName) and not (name == "exit" and callable(value)):
                raise OwnName.taken(cls.__name__, name)
        declared = next(vars(base)["event_filter"] for base in cls.__mro__ if "event_filter" in vars(base))
        if not isinstance(declared, (_Filter, property)):
            cls.event_filter = _Filter(cls.__name__, declared)  # type: ignore[assignment]
        cls._pocketsim_handlers = handler_table(cls)

    def __hash__(self) -> int:
        return self._pocketsim.serial

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    @OwnName
    def stack(self) -> Stack:
        """The game's layers: `+=` pushes one and `-=` removes one."""
        if self._pocketsim.runtime is None:
            raise _too_early(self, "stack")
        return self._pocketsim.runtime.stack

    @OwnName
    def viewport(self) -> Rect:
        """The screen, in points, as the game is now oriented."""
        return _runtime(self, "viewport").host.viewport

    @OwnName
    def device(self) -> Device:
        """The phone: its sensors, keyboard and vibration."""
        return _runtime(self, "device").device

    @OwnName
    def random(self) -> Random:
        """The game's generator, seeded for each launch."""
        return _runtime(self, "random").random

    @OwnName
    def storage(self) -> Storage:
        """A small mapping that outlives the launch."""
        return _runtime(self, "storage").host.storage

    @OwnName
    def has_focus(self) -> bool:
        """Whether touches reach this layer."""
        entry = self._pocketsim
        return entry.has_focus and entry.runtime is not None and entry.runtime.host.active

    @OwnName
    def unload(self) -> Callable[[Any], None]:
        """`unload(name)` gives up this layer's hold on an image's texture memory, until it draws it again."""
        return lambda name: _runtime(self, "unload").unload(self._pocketsim, name)


def _runtime(layer: Layer, name: str) -> Runtime:
    runtime = layer._pocketsim.runtime or context.running.get()
    if runtime is None:
        raise _too_early(layer, name)
    return runtime


def _too_early(layer: Layer, name: str) -> UsageError:
    return UsageError(
        f"{type(layer).__name__} is not on the stack yet, so it has no {name}. "
        "Move this line from __init__ to on_add(self)."
    )
