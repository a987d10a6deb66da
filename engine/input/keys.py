"""The names of a keyboard's keys and a controller's buttons, and the set of those that are held."""

from __future__ import annotations

import string
from collections.abc import Iterable, Iterator, Set

from engine.errors import InvalidValueError, did_you_mean
from engine.geometry.vectors import Vec

ARROWS = {"left": Vec(-1, 0), "right": Vec(1, 0), "up": Vec(0, -1), "down": Vec(0, 1)}
WASD = {"a": Vec(-1, 0), "d": Vec(1, 0), "w": Vec(0, -1), "s": Vec(0, 1)}
NAMED_KEYS = ("space", "enter", "tab", "backspace", *ARROWS, "shift", "comma", "period", "slash")
PAD_BUTTONS = ("pad_a", "pad_b", "pad_x", "pad_y", "pad_start")
OTHER_NAMES = {"return": "enter", ",": "comma", ".": "period", "/": "slash", "spacebar": "space", " ": "space"}

_LONG_NAMES = (*NAMED_KEYS, "escape", *PAD_BUTTONS)
KEYS = (*string.ascii_lowercase, *string.digits, *_LONG_NAMES)
_USUAL_NAMES = {key: key for key in KEYS} | OTHER_NAMES | {"esc": "escape"}


def key_name(given: object) -> str:
    """A key's usual name. Raises if there is no such key."""
    if isinstance(given, str) and (name := _USUAL_NAMES.get(given.lower())):
        return name
    raise InvalidValueError(
        f"There is no key {given!r:.40}.{did_you_mean(str(given), _LONG_NAMES)} "
        f"Give a letter or a digit in quotes, or one of: {', '.join(_LONG_NAMES)}."
    )


def key_names(given: str | Iterable[str]) -> tuple[str, ...]:
    """The usual names of one key or several."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        return (key_name(given),)
    return tuple(sorted(map(key_name, given)))


class KeyQueries:
    """What a layer has asked of `device.keys`. It tells the hosts and the monkey which keys the game uses."""

    def __init__(self) -> None:
        self.names: set[str] = set()
        self.wants_any = False


class HeldKeys(Set[str]):
    """A set of keys that iterates in the order in which they went down, and refuses a misspelt name."""

    __slots__ = ("_keys", "_queries")

    def __init__(self, keys: Iterable[str], queries: KeyQueries | None = None) -> None:
        self._keys = tuple(keys)
        self._queries = queries or KeyQueries()

    @classmethod
    def _from_iterable(cls, keys: Iterable[str]) -> HeldKeys:  # type: ignore[override]
        return cls(sorted(set(keys)))  # a plain set of strings has another order in each process

    def __contains__(self, key: object) -> bool:
        name = key_name(key)
        self._queries.names.add(name)
        return name in self._keys

    def __iter__(self) -> Iterator[str]:
        self._queries.wants_any = True
        return iter(self._keys)

    def __len__(self) -> int:
        self._queries.wants_any = True
        return len(self._keys)

    def __repr__(self) -> str:
        return "{" + ", ".join(map(repr, self)) + "}"
