"""`self.storage`: a small mapping of plain values that outlives a launch."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Mapping, MutableMapping
from typing import Any

from engine.errors import InvalidValueError, UsageError

MAX_DEPTH = 50


class Storage(MutableMapping[str, Any]):
    """Holds None, booleans, numbers, text, and lists and dicts of those. A tuple comes back as a list.

    Changing a stored list or dict in place is saved too.
    """

    def __init__(self, values: Mapping[str, Any] | None = None) -> None:
        self._values: dict[str, Any] = _plain(values or {}, "storage")
        self._assigned = False  # since the host last saved
        self._lent = False  # whether the game holds a list or dict that it might change

    def __getitem__(self, key: str) -> Any:
        value = self._values[key]
        self._lent = self._lent or isinstance(value, (list, dict))
        return value

    def __setitem__(self, key: str, value: Any) -> None:
        self._values.update(_plain({key: value}, "storage"))
        self._assigned = True

    def __delitem__(self, key: str) -> None:
        del self._values[key]
        self._assigned = True

    def setdefault(self, key: str, default: Any = None) -> Any:
        if key not in self._values:
            self[key] = default
        return self[key]  # the stored copy, so that appending to it is saved

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return f"Storage({self._values})"

    def _json(self) -> str:
        return json.dumps(_plain(self._values, "storage"))


def _plain(value: Any, where: str, depth: int = 0) -> Any:
    """A copy made of JSON's types, so that a value is the same before and after a relaunch."""
    if depth > MAX_DEPTH:
        raise InvalidValueError(f"{where[:60]}… holds itself, or is nested more than {MAX_DEPTH} deep.")
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, float) and not math.isfinite(value):
        raise InvalidValueError(f"{where} is {value}. Storage holds finite numbers; use None for no value.")
    if value is None or type(value) in (bool, int, float, str):
        return value
    if isinstance(value, (str, int, float)):
        return json.loads(json.dumps(value))
    if isinstance(value, (list, tuple)):
        return [_plain(item, f"{where}[{index}]", depth + 1) for index, item in enumerate(value)]
    if isinstance(value, Mapping):
        for key in value:
            if not isinstance(key, str):
                raise UsageError(f"{where} has the key {key!r}. Stored keys must be text: use str({key!r}).")
        return {key: _plain(item, f"{where}[{key!r}]", depth + 1) for key, item in value.items()}
    raise UsageError(
        f"{where} is a {type(value).__name__}, which cannot be stored. Use numbers, text, lists and dicts."
    )
