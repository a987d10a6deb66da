"""`self.storage`: a small mapping of plain values that outlives a launch."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterator, Mapping, MutableMapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.errors import InvalidValueError, PocketsimError, PocketsimWarning, UsageError

MAX_DEPTH = 50
_ALWAYS_PLAIN = {bool, int, str, type(None)}


class Changes(NamedTuple):
    """The values that may have changed, as copies, and the keys that were deleted."""

    values: dict[str, Any]
    deleted: list[str]
    assigned: bool  # False if all the changes were made in place


@dataclass
class _Source:
    """A list or dict of the game's that had to be converted to be stored, and so is stored as a copy."""

    value: Any
    copied: Any  # what it held when the copy was last brought up to date


class Storage(MutableMapping[str, Any]):
    """A game's saved values: None, booleans, numbers, text, and lists and dicts of those. A tuple comes back as a list.

    Changing a stored list or dict in place is saved too, through any name that the game has for it.
    """

    def __init__(self, values: Mapping[str, Any] | None = None) -> None:
        self._values: dict[str, Any] = _plain(values or {}, "storage")
        self._sources: dict[str, _Source] = {}
        self._shared: dict[str, bool] = {}  # the keys whose value the game can change, and whether it read them here
        self._outlines: dict[str, Any] = {}  # of each shared value, as `take_changes` last saw it
        self._assigned: dict[str, None] = {}  # since the last `take_changes`
        self._warned: set[str] = set()

    def __getitem__(self, key: str) -> Any:
        if key in self._sources:
            self._follow_source(key)
        value = self._values[key]
        if isinstance(value, (list, dict)):
            self._shared[key] = True
        return value

    def __setitem__(self, key: str, value: Any) -> None:
        plain = _plain({key: value}, "storage")[key]
        if key in self._sources and value is self._values[key]:  # as in storage["path"] += [step]
            self._assigned[key] = None
            return
        self._forget(key)
        self._values[key] = plain
        if isinstance(value, (list, tuple, Mapping)):
            self._shared[key] = False
            if _is_plain(value):
                self._values[key] = value
            else:
                self._sources[key] = _Source(value, _plain(value, ""))

    def __delitem__(self, key: str) -> None:
        del self._values[key]
        self._forget(key)

    def __contains__(self, key: object) -> bool:
        return key in self._values

    def setdefault(self, key: str, default: Any = None) -> Any:
        """The value of `key`, which is first set to `default` if there is none."""
        if key not in self._values:
            self[key] = default
        return self[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return f"Storage({self._values})"

    def snapshot(self) -> dict[str, Any]:
        """A copy of all the values, which shares nothing with the game."""
        return self._copies(list(self._values), report=True)

    def take_changes(self, thorough: bool) -> Changes | None:
        """For the host: what may have changed since the last call.

        A quick check misses an array that was changed in place, and leaves errors to the next `thorough` one.
        """
        if not self._assigned and not self._shared:
            return None
        assigned, changed = self._assigned, [key for key in self._shared if self._differs(key) or thorough]
        if not assigned and not changed:
            return None
        self._assigned = {}
        keys = [key for key in dict.fromkeys([*assigned, *changed]) if key in self._values]
        deleted = [key for key in assigned if key not in self._values]
        return Changes(self._copies(keys, report=thorough), deleted, bool(assigned))

    def _forget(self, key: str) -> None:
        self._sources.pop(key, None)
        self._shared.pop(key, None)
        self._outlines.pop(key, None)
        self._assigned[key] = None

    def _differs(self, key: str) -> bool:
        """Whether a shared value has changed in place. This runs in every frame, so it is one comparison."""
        source = self._sources.get(key)
        value = [self._values[key], source and source.value]
        with suppress(ValueError, RecursionError):  # arrays compare to arrays, and a list may hold itself
            if value == self._outlines.get(key):
                return False
        with suppress(RecursionError):
            self._outlines[key] = _outline(value)
        return True

    def _copies(self, keys: list[str], report: bool) -> dict[str, Any]:
        copies = {}
        for key in keys:
            if key in self._sources:
                self._follow_source(key)
            try:
                copies[key] = _plain(self._values[key], f"storage[{key!r}]")
            except PocketsimError as error:
                if report and self._shared[key]:
                    raise
                if report:  # the game may not think of this object as stored
                    self._warn_once(key, f"{error} The value that was saved before is kept.")
        return copies

    def _follow_source(self, key: str) -> None:
        source, copy = self._sources[key], self._values[key]
        try:
            now = _plain(source.value, f"storage[{key!r}]")
        except PocketsimError as error:
            self._warn_once(key, f"{error} The value that was saved before is kept.")
            return
        if now != source.copied:
            if copy != source.copied:
                self._warn_once(
                    key,
                    f"storage[{key!r}] was changed both through the object that was stored and through the copy that "
                    "storage returns. The copy's changes are lost. Change only one of them.",
                )
            source.copied = now
            copy.clear()
            (copy.update if isinstance(copy, dict) else copy.extend)(_plain(now, ""))

    def _warn_once(self, key: str, message: str) -> None:
        if key not in self._warned:
            self._warned.add(key)
            warnings.warn(message, PocketsimWarning, stacklevel=2)


def _outline(value: Any) -> Any:
    """A copy of the lists, tuples and dicts in `value`, which equals it until one of them changes."""
    if type(value) in _ALWAYS_PLAIN or type(value) is float:
        return value
    if isinstance(value, (dict, Mapping)):
        return {key: _outline(item) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return (list if isinstance(value, list) else tuple)(map(_outline, value))
    return value


def _is_plain(value: Any) -> bool:
    if type(value) in (list, dict):
        return all(map(_is_plain, value.values() if type(value) is dict else value))
    return type(value) in _ALWAYS_PLAIN or type(value) is float


def _plain(value: Any, where: str, path: tuple[object, ...] = ()) -> Any:
    """A copy made of JSON's types, so that a value is the same before and after a relaunch."""
    if type(value) in _ALWAYS_PLAIN or (type(value) is float and math.isfinite(value)):
        return value
    if hasattr(value, "tolist"):
        value = value.tolist()
    if len(path) > MAX_DEPTH:
        raise InvalidValueError(f"{_place(where, path)[:60]}… holds itself, or is nested more than {MAX_DEPTH} deep.")
    if isinstance(value, (list, tuple)):
        return [_plain(item, where, (*path, index)) for index, item in enumerate(value)]
    if isinstance(value, (dict, Mapping)):
        for key in value:
            if not isinstance(key, str):
                raise UsageError(
                    f"{_place(where, path)} has the key {key!r}. Stored keys must be text: use str({key!r})."
                )
        return {key: _plain(item, where, (*path, key)) for key, item in value.items()}
    if isinstance(value, float) and not math.isfinite(value):
        raise InvalidValueError(
            f"{_place(where, path)} is {value}. Storage holds finite numbers; use None for no value."
        )
    for kind, convert in ((bool, bool), (int, int), (float, float), (str, str.__str__)):  # str() names an enum
        if isinstance(value, kind):
            return convert(value)
    raise UsageError(
        f"{_place(where, path)} is a {type(value).__name__}, which cannot be stored. "
        "Use numbers, text, lists and dicts."
    )


def _place(where: str, path: tuple[object, ...]) -> str:
    return where + "".join(f"[{step!r}]" for step in path)
