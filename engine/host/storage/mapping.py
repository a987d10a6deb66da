"""The mapping that a game stores values in, which notices when they change."""

from __future__ import annotations

import marshal
import warnings
from collections.abc import Iterator, Mapping, MutableMapping
from contextlib import suppress
from typing import Any, NamedTuple

from engine.errors import PocketsimError, PocketsimWarning
from engine.host.storage.converted import ConvertedValue, can_change
from engine.host.storage.plain import SCALARS, check_keys, is_large_and_equal, is_plain, plain_copy


class Changes(NamedTuple):
    """The values that may have changed, as copies, and the keys that were deleted."""

    values: dict[str, Any]
    deleted: list[str]
    assigned: bool  # False if all the changes were made in place
    error: PocketsimError | None  # about a value that cannot be stored, to raise once the others are saved


class Storage(MutableMapping[str, Any]):
    """A game's saved values: None, booleans, numbers, text, and lists and dicts of those. A tuple comes back as a list.

    Changing a stored list or dict in place is saved too, through any name that the game has for it.
    """

    def __init__(self, values: Mapping[str, Any] | None = None) -> None:
        self._values: dict[str, Any] = plain_copy(values or {})
        self._converted: dict[str, ConvertedValue] = {}
        self._shared: dict[str, bool] = {}  # the keys whose value the game can change, and whether it read them here
        self._outlines: dict[str, Any] = {}  # of each shared value, as `take_changes` last saw it
        self._fingerprints: dict[str, bytes] = {}  # of shared values, as a thorough `take_changes` last gave them
        self._given: dict[str, Any] = {}  # the last copy of each value that the host was given, which it never changes
        self._assigned: dict[str, None] = {}  # since the last `take_changes`
        self._warned: dict[str, set[str]] = {}  # the problems of each key that were reported

    def __getitem__(self, key: str) -> Any:
        if key in self._converted:
            self._refresh(key)
        value = self._values[key]
        if isinstance(value, (list, dict)):
            self._shared[key] = True
        return value

    def __setitem__(self, key: str, value: Any) -> None:
        check_keys({key: value}, ())
        if type(value) in SCALARS or not can_change(value):
            plain = plain_copy(value, (key,))
            self._forget(key)
            self._values[key] = plain
            return
        if key in self._converted and value is self._values[key]:  # as in storage["path"] += [step]
            plain_copy(value, (key,))
            self._assigned[key] = None
            return
        converted = None
        if is_plain(value):
            plain_copy(value, (key,), self._given.get(key))  # for its errors
        else:
            converted = ConvertedValue(key, value)
        self._forget(key)
        self._shared[key] = False
        self._values[key] = converted.copy if converted else value
        if converted:
            self._converted[key] = converted

    def __delitem__(self, key: str) -> None:
        del self._values[key]
        self._forget(key)
        self._warned.pop(key, None)
        self._given.pop(key, None)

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
        for key in self._converted:
            self._refresh(key)
        copies, error = self._copies(list(self._values), {}, report=True)
        if error:
            raise error
        return copies

    def peek_changes(self) -> Changes:
        """For the host: all that may have changed, without counting it as taken."""
        for key in self._converted:
            self._refresh(key)
        return self._changes([key for key in self._shared if not self._has_fingerprint(key)], report=True)

    def take_changes(self, thorough: bool) -> Changes | None:
        """For the host: what may have changed since the last call.

        A quick check misses an array that was changed in place, and leaves errors to the next `thorough` one.
        """
        if not self._assigned and not self._shared:
            return None
        changed = [key for key in self._shared if self._differs(key)]
        for key in changed:
            self._fingerprints.pop(key, None)
        if thorough:
            changes = self.peek_changes()
            for key in changes.values:
                if key in self._shared and is_plain(self._values[key]):
                    with suppress(ValueError):  # a key is an enum
                        self._fingerprints[key] = marshal.dumps(self._values[key])
        elif changed or self._assigned:
            for key in [*self._assigned, *changed]:
                if key in self._converted:
                    self._refresh(key)
            changes = self._changes(changed, report=False)
        else:
            return None
        self._assigned = {}
        return changes

    def _changes(self, changed: list[str], report: bool) -> Changes:
        keys = [key for key in dict.fromkeys([*self._assigned, *changed]) if key in self._values]
        deleted = [key for key in self._assigned if key not in self._values]
        copies, error = self._copies(keys, self._given, report)
        self._given.update(copies)
        return Changes(copies, deleted, bool(self._assigned), error)

    def _forget(self, key: str) -> None:
        for table in (self._converted, self._shared, self._outlines, self._fingerprints):
            table.pop(key, None)
        self._assigned[key] = None

    def _differs(self, key: str) -> bool:
        """Whether a shared value has changed in place. This runs in every frame, so it is one comparison."""
        converted = self._converted.get(key)
        value = [self._values[key], converted and converted.original]
        try:
            if value == self._outlines.get(key):
                return False
        except (ValueError, RecursionError):  # arrays compare to arrays, and a list may hold itself
            pass
        earlier = self._outlines.get(key, [None])[0]
        with suppress(RecursionError):
            self._outlines[key] = [_outline(value[0], earlier), _outline(value[1])]
        return True

    def _has_fingerprint(self, key: str) -> bool:
        """Whether a value is certainly as it was. Unlike `==`, marshal tells 1 from True and sees the order of keys."""
        try:
            return key in self._fingerprints and self._fingerprints[key] == marshal.dumps(self._values[key])
        except ValueError:
            return False

    def _copies(
        self, keys: list[str], earlier: dict[str, Any], report: bool
    ) -> tuple[dict[str, Any], PocketsimError | None]:
        copies = {}
        first_error = None
        for key in keys:
            try:
                copies[key] = plain_copy(self._values[key], (key,), earlier.get(key))
            except PocketsimError as error:
                if report and self._shared[key]:
                    first_error = first_error or error
                elif report:  # the game may not think of this object as stored
                    self._warn_once(key, "invalid", f"{error} The value that was saved before is kept.")
            else:
                if key in self._warned:
                    self._warned[key].discard("invalid")
        return copies, first_error

    def _refresh(self, key: str) -> None:
        converted = self._converted[key]
        try:
            is_undone = converted.refresh()
        except PocketsimError as error:
            self._warn_once(key, "invalid original", f"{error} The value that was saved before is kept.")
            return
        self._values[key] = converted.copy
        if key in self._warned:
            self._warned[key].discard("invalid original")
        if is_undone:
            message = (
                f"storage[{key!r}] was changed both through the object that was stored and through the copy that "
                "storage returns. The copy's changes are lost. Change only one of them."
            )
            self._warn_once(key, "changed twice", message)

    def _warn_once(self, key: str, problem: str, message: str) -> None:
        reported = self._warned.setdefault(key, set())
        if problem not in reported:
            reported.add(problem)
            warnings.warn(message, PocketsimWarning, stacklevel=2)


def _outline(value: Any, earlier: Any = None) -> Any:
    """A copy of the lists, tuples and dicts in `value`, which equals it until one of them changes.

    It shares its large parts with an `earlier` outline, where they have not changed.
    """
    if type(value) in SCALARS:
        return value
    if earlier is not None and is_large_and_equal(value, earlier):
        return earlier
    if type(value) is dict and SCALARS.issuperset(map(type, value.values())):
        return value.copy()
    if isinstance(value, (dict, Mapping)):
        parts = earlier if type(earlier) is dict else {}
        return {key: _outline(item, parts.get(key)) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return (list if isinstance(value, list) else tuple)(map(_outline, value))
    return value
