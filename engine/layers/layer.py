"""`Layer`: one part of a game, such as a menu, the playfield or a pause overlay."""

from __future__ import annotations

from abc import ABCMeta
from collections.abc import Callable
from random import Random
from typing import Any, ClassVar, TypeVar, cast

from engine.device.device import GameDevice
from engine.errors import UsageError
from engine.events import ALL, Event
from engine.geometry.vectors import Rect
from engine.host import context
from engine.host.storage import Storage
from engine.layers.handlers import Handlers, handler_table
from engine.layers.state import LayerRuntime, LayerState, Stack, as_runtime

Class = TypeVar("Class", bound=type)
Method = TypeVar("Method", bound=Callable[..., Any])


class _ReservedProperty(property):
    """A property whose name a game cannot use for anything else."""

    def __init__(self, name: str, getter: Any, setter: Any, doc: str | None) -> None:
        def refuse(layer: Layer, value: object) -> None:
            raise _reserved(type(layer).__name__, name)

        super().__init__(getter, setter or refuse)
        self.__doc__ = doc


class _ReservedMethod(_ReservedProperty):
    """A method that a subclass may override, but whose name a game cannot use for a value."""


def reserve_properties(cls: Class) -> Class:
    """Make assigning to a read-only property of this class an error that says what to do."""
    for name, member in list(vars(cls).items()):
        if type(member) is property:
            setattr(cls, name, _ReservedProperty(name, member.fget, member.fset, member.__doc__))
    return cls


def reserved_method(method: Method) -> Method:
    """Make assigning to this method's name an error that says what to do."""
    return cast(Method, _ReservedMethod(method.__name__, method.__get__, None, method.__doc__))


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
        runtime = as_runtime(context.runtime_or_none())
        if runtime is None:
            layer.__init__(*args, **kwargs)
            return layer
        maker = runtime.current
        runtime.current = layer._pocketsim
        try:
            layer.__init__(*args, **kwargs)
        finally:
            runtime.current = maker
        return layer


@reserve_properties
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
            is_override = isinstance(inherited, _ReservedMethod) and callable(value)
            if isinstance(inherited, _ReservedProperty) and not is_override:
                raise _reserved(cls.__name__, name)
        declared = next(vars(base)["event_filter"] for base in cls.__mro__ if "event_filter" in vars(base))
        if not isinstance(declared, (_EventFilter, property)):
            cls.event_filter = _EventFilter(cls.__name__, declared)  # type: ignore[assignment]
        cls._pocketsim_handlers = handler_table(cls)

    def __hash__(self) -> int:
        return self._pocketsim.serial

    def __repr__(self) -> str:
        return f"<{type(self).__name__}>"

    @property
    def stack(self) -> Stack:
        """The game's layers: `+=` pushes one and `-=` removes one."""
        if self._pocketsim.runtime is None:
            raise _too_early(self, "stack")
        return self._pocketsim.runtime.stack

    @stack.setter
    def stack(self, stack: Stack) -> None:
        if not (isinstance(stack, Stack) and stack is self.stack):  # `self.stack += …` assigns it back
            raise _reserved(type(self).__name__, "stack")

    @property
    def viewport(self) -> Rect:
        """The area that the game draws in, in game units, as it is oriented."""
        return _runtime(self, "viewport").host.viewport

    @property
    def device(self) -> GameDevice:
        """The phone: its screen, sensors, keyboard, audio and vibration."""
        return _runtime(self, "device").device

    @property
    def random(self) -> Random:
        """The game's random number generator, seeded for each launch."""
        return _runtime(self, "random").random

    @property
    def storage(self) -> Storage:
        """A small mapping that outlives the launch."""
        return _runtime(self, "storage").host.storage

    @property
    def has_focus(self) -> bool:
        """Whether touches reach this layer."""
        state = self._pocketsim
        return state.has_focus and state.runtime is not None and state.runtime.host.active

    @reserved_method
    def unload(self, name: Any) -> None:
        """Release this layer's share of an image's texture memory, until it draws the image again."""
        _runtime(self, "unload").unload(self._pocketsim, name)


def _runtime(layer: Layer, name: str) -> LayerRuntime:
    runtime = layer._pocketsim.runtime or as_runtime(context.own_runtime())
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
