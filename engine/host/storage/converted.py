"""Keeps the plain copy of a converted value, such as a list of tuples or an array, in step with the game's object."""

from __future__ import annotations

import operator
from collections import Counter
from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from engine.host.storage.plain import SCALARS, Steps, check_depth, check_keys, plain_copy, same

_ABSENT = object()
_END = object()


class _Part:
    """One of the game's lists, tuples, dicts or arrays, and its copy, which stays the same object."""

    __slots__ = ("array_state", "copied", "copy", "is_array", "is_fixed", "original")

    def __init__(self, original: Any) -> None:
        self.original = original
        self.is_array = _is_array(original)
        kind = list if isinstance(original, (list, tuple)) or self.is_array else dict
        self.copy: Any = kind()
        self.copied: Any = kind()  # the items that the copy was last given
        self.is_fixed = False  # a tuple of numbers or text, which needs no second look
        self.array_state: object = None

    def is_edited(self) -> bool:
        """Whether the game has changed the copy."""
        if self.is_array:
            return bool(self.copy != self.copied)
        return not _same_items(self.copy, self.copied)

    def update(self, items: Any) -> bool:
        """Give the copy the original's new items. Returns whether that undid a change to the copy."""
        is_edited = bool(self.copy or self.copied) and self.is_edited()
        before = self.copied
        self.copied = items
        if self.is_array:
            self.array_state = _array_state(self.original)
            _fill(self.copy, items)
        elif isinstance(items, list):
            self.is_fixed = isinstance(self.original, tuple) and SCALARS.issuperset(map(type, self.original))
            self.copy[:] = items
        elif is_edited:
            return _merge(self.copy, before, items)
        else:
            self.copy.clear()
            self.copy.update(items)
        return is_edited


class ConvertedValue:
    """A value of the game's that is stored as a copy. The game may hold, and change, any part of either."""

    def __init__(self, key: str, original: Any) -> None:
        self.original = original
        self.copy: Any = None
        self._key = key
        self._survey = _Survey({})
        self._convert()

    def refresh(self) -> bool:
        """Carry the original's changes over to the copy. Returns whether that undid a change to the copy.

        If the original can no longer be stored, this raises an error and leaves the copy as it was.
        """
        return not self._survey.is_current() and self._convert()

    def _convert(self) -> bool:
        known = self._survey.parts
        survey = _Survey(known)
        self.copy = survey.convert(self.original, (self._key,), None)
        undone = [part.update(items) for part, items in survey.updates]
        undone += [part.is_edited() for key, part in known.items() if key not in survey.parts]
        survey.finish()
        self._survey = survey
        return any(undone)


class _Survey:
    """One walk through an original, which finds the copy of each part and notes those that are out of date."""

    def __init__(self, known: dict[Hashable, _Part]) -> None:
        self.parts: dict[Hashable, _Part] = {}
        self.updates: list[tuple[_Part, Any]] = []
        self._known = known
        self._repeats: Counter[Hashable] = Counter()
        self._lists: list[Any] = []
        self._dicts: list[Any] = []
        self._arrays: list[_Part] = []
        self._contents: list[Any] = []
        self._needs_a_walk = False

    def finish(self) -> None:
        """Note what the original holds, for `is_current`, and let go of the earlier survey's parts."""
        self._known = {}
        self.updates = []
        self._contents = self._current_contents()

    def is_current(self) -> bool:
        """Whether the original certainly holds the very same objects still. This is much quicker than a walk."""
        if self._needs_a_walk:
            return False
        for part in self._arrays:
            if part.array_state is None or part.array_state != _array_state(part.original):
                return False
        contents = self._current_contents()
        return len(contents) == len(self._contents) and all(map(operator.is_, contents, self._contents))

    def _current_contents(self) -> list[Any]:
        contents: list[Any] = []
        for items in self._lists:
            contents += items
            contents.append(_END)
        for mapping in self._dicts:
            contents += mapping
            contents += mapping.values()
            contents.append(_END)
        return contents

    def convert(self, value: Any, steps: Steps, parent: _Part | None) -> Any:
        """What stands for `value` in the copy."""
        if type(value) in SCALARS:
            return plain_copy(value, steps)
        if not (isinstance(value, (list, tuple, dict, Mapping)) or _is_array(value)):
            if can_change(value):  # an array without dimensions
                self._needs_a_walk = True
            return plain_copy(value, steps)
        part = self._part_for(value, steps[-1], parent)
        if part.is_fixed:
            return part.copy
        check_depth(steps)
        items: Any
        if part.is_array:
            self._arrays.append(part)
            if part.array_state is None or part.array_state != _array_state(value):
                items = plain_copy(value, steps)
                if not same(items, part.copied):
                    self.updates.append((part, items))
            return part.copy
        if type(part.copy) is dict:
            check_keys(value, steps)
            self._dicts.append(value)
            items = {key: self.convert(item, (*steps, key), part) for key, item in value.items()}
        else:
            if not isinstance(value, tuple):
                self._lists.append(value)
            items = [self.convert(item, (*steps, index), part) for index, item in enumerate(value)]
        if not _same_items(items, part.copied):
            self.updates.append((part, items))
        return part.copy

    def _part_for(self, value: Any, step: object, parent: _Part | None) -> _Part:
        key: Hashable = id(value)
        if isinstance(value, tuple):  # unrelated places often hold one tuple, such as the constant (0, 0)
            key = (key, parent, step if isinstance(step, str) else None)
        if key in self.parts:  # each place has a copy of its own, as it has after a relaunch
            self._repeats[key] += 1
            key = (key, self._repeats[key])
        part = self._known.get(key) or _Part(value)
        self.parts[key] = part
        return part


def can_change(value: Any) -> bool:
    """Whether the game could change a value, or something in it, after storing it."""
    return isinstance(value, (list, tuple, Mapping)) or type(value).__hash__ is None


def _is_array(value: Any) -> bool:
    return hasattr(value, "tolist") and getattr(value, "ndim", 1) > 0


def _array_state(array: Any) -> object:
    """Something that is equal for as long as the array is, or None if only its items can tell."""
    if type(array) is np.ndarray and not array.dtype.hasobject:
        return array.dtype, array.shape, array.tobytes()
    return None


def _same_item(one: Any, other: Any) -> bool:
    return one is other or (type(one) is type(other) and type(one) in SCALARS and one == other)


def _same_items(one: Any, other: Any) -> bool:
    """Whether two lists or dicts hold the same scalars and the very same lists and dicts."""
    if len(one) != len(other):
        return False
    if type(one) is dict:
        return list(one) == list(other) and all(map(_same_item, one.values(), other.values()))
    return all(map(_same_item, one, other))


def _merge(copy: dict[str, Any], before: dict[str, Any], now: dict[str, Any]) -> bool:
    """Change only the keys that differ between `before` and `now`. Returns whether the copy had changed one too."""
    undone = False
    for key in before | now:
        old = before.get(key, _ABSENT)
        new = now.get(key, _ABSENT)
        if _same_item(old, new):
            continue
        edited = copy.get(key, _ABSENT)
        if not _same_item(edited, old) and not _same_item(edited, new):
            undone = True
        if new is _ABSENT:
            copy.pop(key, None)
        else:
            copy[key] = new
    return undone


def _fill(copy: list[Any], items: list[Any]) -> None:
    """Make `copy` equal to an array's items, keeping the lists that are its rows."""
    if SCALARS.issuperset(map(type, items)):
        copy[:] = items
        return
    rows = list(copy)
    copy.clear()
    for index, item in enumerate(items):
        if type(item) is list and index < len(rows) and type(rows[index]) is list:
            _fill(rows[index], item)
            copy.append(rows[index])
        else:
            copy.append(plain_copy(item))
