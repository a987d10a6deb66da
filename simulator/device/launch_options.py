"""`LaunchOptions`: how a game is started, and `start=` as the text that a recording holds."""

from __future__ import annotations

import ast
import dataclasses
import math
import operator
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any, NamedTuple

from engine.errors import InvalidValueError, UsageError, choose
from engine.files import PathLike
from engine.geometry.orientation import one_orientation
from engine.layers.layer import Layer
from engine.layers.state import state_of
from simulator.device.moments import checked_moment
from simulator.device.profile import Profile, load_profile
from simulator.device.services.saved_data import StorageSource
from simulator.device.services.table import checked_settings
from simulator.device.services.textures import LIMITS

MAX_START_LENGTH = 10_000
_LITERALS = "numbers, text, True, False, None, and lists, tuples and dicts of those"

StartSpec = str | type[Layer] | partial[Layer] | None


class Start(NamedTuple):
    """The layer to begin at, and its arguments."""

    layer: str | type[Layer]
    args: tuple[Any, ...]
    kwargs: dict[str, Any]

    @property
    def name(self) -> str:
        """The name of the layer's class."""
        return self.layer if isinstance(self.layer, str) else self.layer.__name__

    def __str__(self) -> str:
        arguments = [*map(repr, self.args), *(f"{name}={value!r}" for name, value in self.kwargs.items())]
        return f"{self.name}({', '.join(arguments)})" if arguments else self.name


@dataclass(frozen=True)
class LaunchOptions:
    """All the settings of a launch but the game itself. Making one checks them."""

    device: PathLike | Profile = "iphone"
    orientation: str | None = None  # how the device is held; None for the first that the game allows
    seed: int = 0
    limits: str = "strict"
    storage: StorageSource = None
    start: StartSpec = None
    settings: Mapping[str, Any] = field(default_factory=dict)  # those that the services declare

    def __post_init__(self) -> None:
        try:
            object.__setattr__(self, "seed", operator.index(self.seed))
        except TypeError:
            raise InvalidValueError(f"The seed is {self.seed!r}. It takes a whole number.") from None
        if self.orientation is not None:
            object.__setattr__(self, "orientation", one_orientation(self.orientation, flat=True))
        choose("limits setting", self.limits, LIMITS)
        object.__setattr__(self, "settings", checked_settings(self.settings))
        parse_start(self.start)

    @cached_property
    def profile(self) -> Profile:
        """The device's profile."""
        return load_profile(self.device)

    @property
    def start_text(self) -> str | None:
        """`start` as a recording holds it."""
        start = parse_start(self.start)
        return None if start is None else str(start)

    def replace(self, **changes: Any) -> LaunchOptions:
        """A copy with other values for some options."""
        return dataclasses.replace(self, **changes) if changes else self


def given_settings(**given: Any) -> dict[str, Any]:
    """The checked value of every launch setting. One that is None, or is not given, has its default."""
    if given.get("now") is not None:
        given["now"] = checked_moment(given["now"])
    return checked_settings({name: value for name, value in given.items() if value is not None})


def parse_start(start: object) -> Start | None:
    """The layer and arguments of a class, a name, text such as "Level(3)", or a partial. Nothing is executed."""
    if start is None:
        return None
    if isinstance(start, str):
        return _parse_call(start.strip()) if "(" in start else Start(start, (), {})
    layer = start
    args: tuple[Any, ...] = ()
    kwargs: dict[str, Any] = {}
    if isinstance(start, partial):
        layer = start.func
        args = start.args
        kwargs = start.keywords
    if not (isinstance(layer, type) and issubclass(layer, Layer)):
        raise UsageError(f'start is {start!r}. It takes a layer\'s class or name, or a call such as "Level(3)".')
    if not _is_literal((args, kwargs)):
        raise UsageError(f"A recording must be able to hold the arguments of start, so they may be {_LITERALS}.")
    return Start(layer, args, kwargs)


def start_text_of(layer: Layer) -> str | None:
    """The `start` that makes this layer again; None if it was made with arguments that a recording cannot hold."""
    args, kwargs = state_of(layer).arguments
    return str(Start(type(layer), args, kwargs)) if _is_literal((args, kwargs)) else None


def _parse_call(text: str) -> Start:
    try:
        call = ast.parse(text, mode="eval").body if len(text) <= MAX_START_LENGTH else None
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and all(word.arg for word in call.keywords):
            args = tuple(map(ast.literal_eval, call.args))
            kwargs = {str(word.arg): ast.literal_eval(word.value) for word in call.keywords}
            if _is_literal((args, kwargs)):
                return Start(call.func.id, args, kwargs)
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        pass
    raise InvalidValueError(
        f"start is {text!r:.80}. It takes a layer's name, or a call such as Level(3, name='cave') whose arguments are "
        f"{_LITERALS}."
    )


def _is_literal(value: Any, depth: int = 0) -> bool:
    if type(value) in (list, tuple, dict):
        items = [*value, *value.values()] if type(value) is dict else value
        return depth < 20 and all(_is_literal(item, depth + 1) for item in items)
    if type(value) is float:
        return math.isfinite(value)
    return value is None or type(value) in (bool, int, str)
