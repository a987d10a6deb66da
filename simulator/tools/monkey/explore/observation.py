"""Reads a running game's state as named values: its layers' attributes, its storage and what it draws."""

from __future__ import annotations

import re
import zlib
from collections import defaultdict, deque
from contextlib import suppress
from enum import Enum
from functools import lru_cache
from itertools import islice
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from engine.errors import PocketsimError
from engine.frame.looks import Look
from engine.frame.scene import NUMBER, Scene, without_numbers
from engine.geometry.vectors import Rect, Vec
from engine.graphics.camera import Camera
from engine.layers.layer import Layer
from simulator.session.session import Session

Value = float | complex | str  # a number, a position, or anything that is only equal or unequal to another
Values = dict[str, Value]

# The owners of values that belong to no layer.
STORAGE = "<storage>"
GLOBALS = "<globals>"
SCREEN = "<screen>"
# parts of a value's path
CAMERA = " (camera)"
LENGTH = " length"

MAX_DEPTH = 5
MAX_VALUES = 400  # of one owner
MAX_MEMBERS = 8  # of a list, read one by one
MAX_KEYS = 40  # of a dict, or of a collection of strings
MAX_DIGESTED = 300  # plain values in a collection that is compared as a whole
CROWD = 12  # items of one look, above which they are only counted

_ENGINE_ATTRIBUTES = ("x", "y", "visible", "value", "offset")  # of sprites and controls
_COORDINATES = (("x", "y"), ("X", "Y"), ("column", "row"), ("col", "row"))
_SEQUENCES = (list, tuple, deque)


class Observation(NamedTuple):
    """The state of a game after a move."""

    stack: tuple[str, ...]  # the layers' names, bottom first
    serials: tuple[int, ...]  # the layers' serial numbers, which tell a layer from another of its class
    values: dict[str, Values]  # by their owner: a layer's name, STORAGE, GLOBALS or SCREEN
    texts: list[str]  # drawn, with "#" for each number


def observe(session: Session) -> Observation:
    """Reads only stored attributes and the latest frame, so that observing does not change what happens."""
    device = session.device
    app = session.app
    scene = device.scene
    modules = [app.module] if app.module else []
    if app.namespace:
        modules = app.namespace.modules()
    reader = _Reader({module.__name__ for module in modules})
    # A screen that is on its way out takes no input, and would make a new stack of every transition.
    layers = scene.staying_layers or scene.layers
    values = {layer.name: reader.read(reader.attributes(layer.layer)) for layer in layers}
    with suppress(PocketsimError):  # a value that cannot be stored is the game's fault when it is saved
        values[STORAGE] = reader.read(device.storage.snapshot())
    if app.namespace:
        named = (pair for module in modules for pair in vars(module).items())
        values[GLOBALS] = reader.read({name: value for name, value in named if name.islower() and name[0] != "_"})
    values[SCREEN], texts = _read_screen(scene)
    names = tuple(layer.name for layer in layers)
    serials = tuple(layer.serial for layer in layers)
    return Observation(names, serials, values, texts)


class _Reader:
    """Flattens objects, breadth first, so that the limits cut off the least important values."""

    def __init__(self, game_modules: set[str]) -> None:
        self._game_modules = game_modules
        self._seen: dict[int, object] = {}

    def read(self, attributes: dict[str, Any]) -> Values:
        values: Values = {}
        level: list[tuple[str, Any]] = [("", attributes)]
        for _ in range(MAX_DEPTH + 1):
            parents = level
            level = []
            for path, value in parents:
                if len(values) >= MAX_VALUES:
                    return values
                if (simple := _simple(value)) is not None:
                    values[path] = simple
                elif value is not None and not isinstance(value, Layer):
                    level += self._open(path, value, values)
        return values

    def attributes(self, value: object) -> dict[str, Any]:
        """Those of one of the game's own objects, or the few that matter of one of the engine's."""
        found: dict[str, Any] = {}
        is_layer = isinstance(value, Layer)
        is_engines = not is_layer and any(cls.__module__.startswith("engine.") for cls in type(value).__mro__)
        if is_engines:
            with suppress(Exception):  # a game's override of a property may not work at every moment
                found = {name: getattr(value, name, None) for name in _ENGINE_ATTRIBUTES}
        if type(value).__module__ in self._game_modules or is_layer or isinstance(value, SimpleNamespace):
            slots = getattr(type(value), "__slots__", ())
            own = getattr(value, "__dict__", None) or {name: getattr(value, name, None) for name in slots}
            hidden = "_" if is_engines else "_pocketsim"
            found.update({name: item for name, item in own.items() if not name.startswith(hidden)})
        return found

    def _open(self, path: str, value: Any, values: Values) -> list[tuple[str, Any]]:
        """Note what there is to say of a compound value as a whole, and return its parts."""
        if isinstance(value, np.ndarray):
            if value.size > MAX_DIGESTED:
                return []
            value = value.tolist()
        if isinstance(value, (*_SEQUENCES, set, frozenset, dict)) and path:
            values[path + LENGTH] = float(len(value))
            if isinstance(value, dict) and len(value) <= MAX_KEYS and all(type(key) is str for key in value):
                return _with_positions(path, value)
            if value and (text := _plain_text(value, [MAX_DIGESTED])) is not None:  # the length says if it is empty
                values[path] = f"{zlib.crc32(text.encode()):x}"
            if isinstance(value, dict):
                return []
            if len(value) <= MAX_KEYS and all(type(item) is str and len(item) > 1 for item in value):
                values.update({f"{path} has {item}": 1.0 for item in sorted(value)})
            elif isinstance(value, _SEQUENCES) and len(value) <= MAX_MEMBERS:
                return [(f"{path}[{index}]", item) for index, item in enumerate(value)]
            return []
        if id(value) in self._seen or "]." in path:  # of a list's members, only their own attributes
            return []
        self._seen[id(value)] = value
        path += CAMERA if isinstance(value, Camera) else ""
        return _with_positions(path, value if isinstance(value, dict) else self.attributes(value))


def _simple(value: Any) -> Value | None:
    if isinstance(value, Enum):
        return value.name
    if isinstance(value, str):
        return value[-200:]
    if isinstance(value, (int, float, np.integer, np.floating, np.bool_)):
        return float(value) if -1e15 < value < 1e15 else None
    if isinstance(value, (Vec, Rect)):
        return _position(value.x, value.y)
    is_pair = type(value) in (tuple, list) and len(value) == 2  # storage gives a tuple back as a list
    return _position(*value) if is_pair and (type(value) is tuple or type(value[0]) is float) else None


def _position(x: object, y: object) -> complex | None:
    if isinstance(x, (int, float)) and isinstance(y, (int, float)) and abs(x) + abs(y) < 1e15:
        return complex(x, y)
    return None


def _with_positions(path: str, attributes: dict[str, Any]) -> list[tuple[str, Any]]:
    """The attributes by their paths. Pairs such as `ball_x` and `ball_y` become one position."""
    parts = dict(attributes)
    for name in attributes:
        if (partner := _partner(name)) in parts and _position(parts.get(name), parts[partner]) is not None:
            parts[name] = parts[name], parts.pop(partner)
    return [(f"{path}.{name}", value) for name, value in parts.items()]


@lru_cache(maxsize=4096)
def _partner(name: str) -> str:
    for first, second in _COORDINATES:
        if name.endswith(first):
            return name.removesuffix(first) + second
    return ""


def _plain_text(value: Any, budget: list[int]) -> str | None:
    """A text that is equal for equal values. None if the value is too large, or holds objects."""
    budget[0] -= 1
    if value is None or isinstance(value, (str, int, float, Vec, Enum)):
        return ascii(value)
    if not isinstance(value, (*_SEQUENCES, set, frozenset, dict)) or len(value) > budget[0]:
        return None
    texts = []
    for item in value.items() if isinstance(value, dict) else value:
        if (text := _plain_text(item, budget)) is None:
            return None
        texts.append(text)
    return f"[{','.join(texts if isinstance(value, _SEQUENCES) else sorted(texts))}]"


def _read_screen(scene: Scene) -> tuple[Values, list[str]]:
    """How many there are of each kind of item and, if it stands alone, where it is and how large."""
    table = scene.table
    looks = table.look
    rows = np.flatnonzero((np.bincount(looks)[looks] <= CROWD) & (table.color[:, 3] > 0))
    columns = looks, table.builtin, table.color // 64, *table.local[:2]
    values: Values = {}
    texts: dict[str, None] = {}
    groups: dict[str, list[tuple[int, Look, complex]]] = defaultdict(list)
    items = zip(rows.tolist(), *(column[rows].tolist() for column in columns), strict=True)
    for row, index, builtin, color, x, y in items:
        look = scene.look(index)
        name = without_numbers(look.name)
        if look.kind == "text":
            texts[name] = None
            values[f"text {name}"] = 1.0
            for order, number in enumerate(NUMBER.findall(look.name)[:3]):
                values.setdefault(f"text {name} {order}", float(re.sub(r"\D", "", number)[:15]))
        elif not builtin:
            groups[f"{look.kind} {name} {color[:3]}"].append((row, look, complex(x, y)))
    for name, members in groups.items():
        values[f"{name} count"] = float(len(members))
        if len(members) == 1:
            [(row, look, position)] = members
            # The position that the game gave is in the world, whatever the camera does. At 0, a transform places it.
            values[f"{name} position"] = position or complex(*table.placement[4:, row])
            if look.kind == "shape":  # as a gauge is
                values[f"{name} size"] = float(round(look.box[2] + look.box[3]))
    return dict(islice(values.items(), MAX_VALUES)), list(texts)
