"""Plain values, which are those that JSON can hold: checking, copying and comparing them."""

from __future__ import annotations

import marshal
import math
from collections.abc import Mapping
from typing import Any

from engine.errors import InvalidValueError, UsageError

MAX_DEPTH = 50
MAX_DIGITS = 4300  # Python refuses to write or read a longer whole number
LARGE = 16  # items. Such a list or dict is quicker to compare with its last copy than to copy again
_HIGHEST = 10**MAX_DIGITS - 1
_LOWEST = -_HIGHEST
_ALWAYS_PLAIN = {bool, str, type(None)}
SCALARS = {int, float, *_ALWAYS_PLAIN}

Steps = tuple[object, ...]
"""The keys and indices that lead from the storage to a value."""


def plain_copy(value: Any, steps: Steps = (), earlier: Any = None) -> Any:
    """A copy made of JSON's types, so that a value is the same before and after a relaunch.

    It shares its large parts with an `earlier` copy, where they have not changed.
    """
    kind = type(value)
    if kind in _ALWAYS_PLAIN or (kind is int and _LOWEST <= value <= _HIGHEST):
        return value
    if kind is float and math.isfinite(value):
        return value
    if earlier is not None and is_large_and_equal(value, earlier) and _is_written_alike(value, earlier):
        return earlier
    if kind is dict and len(steps) <= MAX_DEPTH and _is_flat(value):  # as most of a large save is
        return value.copy()
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, (list, tuple)):
        check_depth(steps)
        return [plain_copy(item, (*steps, index)) for index, item in enumerate(value)]
    if isinstance(value, (dict, Mapping)):
        check_depth(steps)
        check_keys(value, steps)
        parts = earlier if type(earlier) is dict else {}
        return {key: plain_copy(item, (*steps, key), parts.get(key)) for key, item in value.items()}
    return _plain_scalar(value, steps)


def is_large_and_equal(value: Any, earlier: Any) -> bool:
    """Whether `value` is a list or a dict of many items, and equal to `earlier`."""
    try:
        return type(value) in (list, dict) and len(value) >= LARGE and bool(value == earlier)
    except (ValueError, RecursionError):  # arrays compare to arrays, and a list may hold itself
        return False


def _is_written_alike(value: Any, plain: Any) -> bool:
    """Unlike `==`, marshal tells 1 from True and sees the order of keys. Its version 2 leaves out what is shared."""
    try:
        return marshal.dumps(value, 2) == marshal.dumps(plain, 2)
    except ValueError:  # it has a type that is not plain
        return False


def check_depth(steps: Steps) -> None:
    """Raise an error if a list or dict lies too deep."""
    if len(steps) > MAX_DEPTH:
        raise InvalidValueError(f"{_place(steps)[:60]}… holds itself, or is nested more than {MAX_DEPTH} deep.")


def check_keys(mapping: Mapping[Any, Any], steps: Steps) -> None:
    """Raise an error unless all the keys are text."""
    for key in mapping:
        if not isinstance(key, str):
            raise UsageError(f"{_place(steps)} has the key {key!r}. Stored keys must be text: use str({key!r}).")


def is_plain(value: Any, depth: int = 0) -> bool:
    """Whether a value is made of JSON's types alone, and so needs no conversion."""
    if type(value) not in (list, dict):
        return type(value) in SCALARS
    if depth > MAX_DEPTH:
        return False
    for item in value.values() if type(value) is dict else value:
        if type(item) not in SCALARS and not is_plain(item, depth + 1):
            return False
    return True


def same(one: Any, other: Any) -> bool:
    """Whether two plain values are written alike. `==` alone takes 1 for True, and ignores the order of keys."""
    return one is other or (bool(one == other) and repr(one) == repr(other))


def _is_flat(mapping: dict[Any, Any]) -> bool:
    """Whether a dict holds only scalars that can be stored as they are."""
    for key, item in mapping.items():
        kind = type(item)
        if type(key) is not str or kind not in SCALARS:
            return False
        if (kind is int and not _LOWEST <= item <= _HIGHEST) or (kind is float and not math.isfinite(item)):
            return False
    return True


def _plain_scalar(value: Any, steps: Steps) -> Any:
    if value is None:
        return None
    if isinstance(value, float) and not math.isfinite(value):
        raise InvalidValueError(f"{_place(steps)} is {value}. Storage holds finite numbers; use None for no value.")
    if isinstance(value, int) and not _LOWEST <= value <= _HIGHEST:
        raise InvalidValueError(
            f"{_place(steps)} is a number of more than {MAX_DIGITS:,} digits, which cannot be stored. "
            "Store hex(number), and read it with int(text, 16)."
        )
    for kind, convert in ((bool, bool), (int, int), (float, float), (str, str.__str__)):  # str() names an enum
        if isinstance(value, kind):
            return convert(value)
    raise UsageError(
        f"{_place(steps)} is a {type(value).__name__}, which cannot be stored. Use numbers, text, lists and dicts."
    )


def _place(steps: Steps) -> str:
    return "storage" + "".join(f"[{step!r}]" for step in steps)
