"""`Service`: one part of the device, and the types with which it declares all that the tools must know of it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from numbers import Real
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from engine.errors import InvalidValueError, did_you_mean
from engine.events import GESTURE, KEYBOARD, SENSOR, TOUCH
from engine.layers.handlers import HANDLERS, HandlerSpec
from engine.runtime.runtime import Runtime
from simulator.device.steps import Step, call

if TYPE_CHECKING:
    from simulator.device.device import Device
    from simulator.device.launch_options import LaunchOptions

MAX_NUMBER = 1e9
LABEL_KINDS = {TOUCH: "touch", GESTURE: "gesture", SENSOR: "sensor", KEYBOARD: "text", 0: "system"}
_TYPE_NAMES = {str: "text", int: "a whole number", float: "a finite number"}
_INACTIVE = {"lock": "the screen is locked", "call": "the phone is ringing", "home": "the game is in the background"}

Data = Mapping[str, Any]  # an event's fields


class Label(NamedTuple):
    """An event or an effect in a few words."""

    kind: str  # the trace filters and colours by it
    title: str
    detail: str = ""


@dataclass(frozen=True)
class EventType:
    """One kind of hardware event. The service's method of the same name is called with its fields.

    An event whose checks or words depend on its fields is a subclass.
    """

    kind: str
    fields: Mapping[str, type] = field(default_factory=dict)  # each is str, int or float
    handlers: tuple[str, ...] = ()  # of the layers, that it calls itself
    hardware: str | None = None  # that a profile must list for it to reach the game
    needs_game: bool = True  # false if it counts even once the game has ended
    runs_game: bool = False  # it starts the game's code itself, and so is not delivered from inside a launch
    has_method: bool = False  # `Simulator` has a method of its name, which sends it and steps one frame
    guess: Step | None = None  # another call that codegen tries for it
    is_stream: bool = False  # a run of them is one movement
    changes_screen: bool = False
    may_turn: bool = False  # the interface, so that a point in game units is elsewhere afterwards

    def check(self, data: Data) -> dict[str, Any]:
        """Its fields as plain values, which are the same when read back from a recording."""
        values = self.required(data)
        refuse_unknown(self.kind, data, known=self.fields)
        return values

    def required(self, data: Data) -> dict[str, Any]:
        """The checked values of `fields`."""
        if missing := [name for name in self.fields if name not in data]:
            raise InvalidValueError(f"The event {self.kind!r} needs {', '.join(missing)}.")
        return {name: self.plain(name, data[name], expected) for name, expected in self.fields.items()}

    def plain(self, name: str, value: Any, expected: type) -> Any:
        """One field's value as a built-in str, int or float."""
        # The built-in types come first, since asking an abstract class takes several times as long.
        is_number = isinstance(value, (int, float, Real)) and not isinstance(value, bool)
        if expected is str:
            if isinstance(value, str):
                return str(value)
        elif is_number and abs(value) <= MAX_NUMBER:
            number = float(value)
            if number.is_integer():
                return int(number)
            if expected is float:
                return number
        raise InvalidValueError(
            f"In the event {self.kind!r}, {name} is {value!r:.40}. It takes {_TYPE_NAMES[expected]}."
        )

    def handlers_for(self, data: Data) -> tuple[str, ...]:
        """The handlers that this event calls itself."""
        return self.handlers

    def hardware_for(self, data: Data) -> str | None:
        """The hardware that this event needs."""
        return self.hardware

    def label(self, data: Data, device: Device) -> Label:
        """Its words, given the device as it is just before."""
        return Label(LABEL_KINDS[self._flag(data)], title_of(self.kind), self.detail(data))

    def detail(self, data: Data) -> str:
        """Its fields in words."""
        return in_words(data)

    def why_undelivered(self, data: Data, device: Device) -> str:
        """Why it would reach no layer, given the device as it is just before. Empty if there is no special reason."""
        if device.runtime is None:
            return "" if self.runs_game else "The game is not running."
        if self._flag(data) and not device.active:
            return f"No layer gets it: {_INACTIVE[device.state]}."
        return ""

    def as_call(self, data: Data) -> Step | None:
        """The call that sends it and steps one frame. Without one, a test uses `sim.send`."""
        return call(self.kind, *data.values()) if self.has_method else None

    def turned(self, data: Data, before: str, after: str) -> Data:
        """The fields that mean the same to the player when the interface has the orientation `after`."""
        return data

    def _flag(self, data: Data) -> int:
        """The event filter that blocks it."""
        handlers = self.handlers_for(data)
        return HANDLERS[handlers[0]].flag if handlers else 0


class Effect(NamedTuple):
    """Something that a game did, other than drawing. Its service's `effects` say what the name and value are."""

    kind: str
    name: str = ""
    value: Any = None


class EffectType(NamedTuple):
    """One kind of effect, and the words with which a divergence reports it."""

    kind: str
    subject: str  # may hold {name}
    did: str
    did_not: str
    label: Callable[[Effect, Device], Label] | None = None  # of its row in the trace, if it gets one


def _always(device: Device) -> bool:
    return True


def _never(device: Device) -> float:
    return 0


@dataclass(frozen=True)
class MonkeyMove:
    """Something that the monkey may do to a service. A tap has a weight of 40."""

    name: str
    steps: Callable[[Device, Random], Iterable[Step]]
    usual_weight: float = 0
    wanted_weight: float = 0  # while the game has one of `wanted_by`
    wanted_by: Collection[str] = ()  # handlers, and sensors that the game reads as attributes
    interrupts: bool = False  # it cancels the fingers, and is not part of playing
    is_random_only: bool = False  # the explorer never chooses it for progress
    is_possible: Callable[[Device], bool] = _always
    urgency: Callable[[Device], float] = _never  # the chance that it comes before any other move

    def weight(self, device: Device, wanted: Collection[str]) -> float:
        """How often to choose it, for a game that has these handlers and reads these sensors."""
        if not self.is_possible(device):
            return 0
        return self.wanted_weight if any(name in wanted for name in self.wanted_by) else self.usual_weight


class LaunchSetting(NamedTuple):
    """A value that is fixed at launch, and that a recording's header therefore holds."""

    name: str
    default: Any  # also for a recording from before the setting existed
    check: Callable[[Any], Any]  # returns a value that JSON can hold, or raises InvalidValueError


class RealEnd:
    """What a host puts behind a service, such as its audio output.

    The game hears from it only through events, which are recorded, so a replay needs none.
    """

    def connect(self, send: Callable[..., None]) -> None:
        """`send(kind, **fields)` queues an event. It may be kept, and called from any thread."""

    def perform(self, effect: Effect) -> None:
        """Carry out one of the service's effects."""


class Service:
    """One part of the device. A subclass declares its tables, and has a line in `services/table.py`."""

    name: ClassVar[str]
    events: ClassVar[tuple[EventType, ...]] = ()
    effects: ClassVar[tuple[EffectType, ...]] = ()
    moves: ClassVar[tuple[MonkeyMove, ...]] = ()
    settings: ClassVar[tuple[LaunchSetting, ...]] = ()
    new_handlers: ClassVar[Mapping[str, HandlerSpec]] = {}
    """The layer handlers that it calls, and that the engine does not have."""
    streamed_handlers: ClassVar[Collection[str]] = ()
    """The handlers that it calls in every frame, which a trace lists only when something about them changes."""

    def __init_subclass__(cls) -> None:
        HANDLERS.update(cls.new_handlers)

    def __init__(self, device: Device, options: LaunchOptions) -> None:
        self.device = device
        self.end: RealEnd | None = None
        self.is_used = True
        """Whether the game has asked anything of it. If not, codegen leaves out its settings and events."""
        self._is_busy = False

    @property
    def is_busy(self) -> bool:
        """The three calls of each frame are made only while this is true, so that an idle service costs nothing."""
        return self._is_busy

    @is_busy.setter
    def is_busy(self, is_busy: bool) -> None:
        if is_busy != self._is_busy:
            self._is_busy = is_busy
            self.device.plan_frames()

    def connect(self, end: RealEnd) -> None:
        """Use this real end from now on."""
        self.end = end
        end.connect(self.device.receive)

    def emit(self, effect: Effect) -> None:
        """Note an effect of this frame, and have the real end carry it out."""
        self.device.add_effect(effect)
        if self.end:
            self.end.perform(effect)

    def tell(self, handler: str, value: object = None) -> None:
        """Call a handler of the layers, unless the game is suspended or has ended."""
        device = self.device
        if device.active and device.runtime:
            device.runtime.send(handler, value)

    def before_update(self, runtime: Runtime) -> None:
        """The frame's events have been delivered."""

    def after_update(self) -> None:
        """The game is about to draw."""

    def after_frame(self) -> None:
        """A frame is over, whether or not the game ran in it."""

    def game_ended(self) -> None:
        """Let go of all that belonged to the launch."""


def refuse_unknown(subject: str, names: Iterable[str], known: Collection[str]) -> None:
    """Raise if an event has a field that is not known."""
    for name in names:
        if name not in known:
            raise InvalidValueError(
                f"{subject!r} has no {name!r}.{did_you_mean(name, known)} It takes {', '.join(known) or 'nothing'}."
            )


def title_of(name: str) -> str:
    """A name such as "memory_warning" as the start of a sentence."""
    return name.replace("_", " ").capitalize()


def in_words(values: Data) -> str:
    """Fields as a short list. A text speaks for itself, and a number follows its name."""
    words = []
    for name, value in values.items():
        if isinstance(value, str):
            words.append(value)
        elif isinstance(value, float):
            words.append(f"{name} {round(value, 3)}")
        else:
            words.append(f"{name} {value}")
    return ", ".join(words)
