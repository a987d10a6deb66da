"""A least-recently-used cache with a limit in bytes, for decoded images and sounds."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class SizedCache(Generic[T]):
    """Keeps the most recently used values whose sizes add up to at most `limit` bytes."""

    def __init__(self, limit: int, size_of: Callable[[T], int]) -> None:
        self.limit = limit
        self._size_of = size_of
        self._values: dict[Hashable, T] = {}  # least recently used first
        self._bytes = 0

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        """The value for `key`, from `make` if it is not cached."""
        value = self._values.pop(key, None)
        if value is None:
            value = make()
            self._bytes += self._size_of(value)
        self._values[key] = value
        while self._bytes > self.limit:
            self._bytes -= self._size_of(self._values.pop(next(iter(self._values))))
        return value

    def clear(self) -> None:
        """Forget every value."""
        self._values = {}
        self._bytes = 0
