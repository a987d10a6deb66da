"""`FrameCache`: keeps what recent frames used, however much that is.

A frame asks for the same things in the same order as the one before. A cache of a fixed size, whether it is cleared
when full or drops the least recently used, then misses every time once a frame needs one entry more than it holds.
"""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any

MAX_LOAD = 1 << 18

_frame = 0


def start_frame() -> None:
    """Tell every cache that a new frame has begun."""
    global _frame
    _frame += 1


class FrameCache(dict[Hashable, Any]):
    """`cache[key]` is the value, or None; `keep` adds one. A hit costs no more than a dict's.

    It has two generations: the dict itself, and the one before, whose entries move back in when they are used. Once
    the new entries outweigh both `spare` and those that moved back, the older generation is dropped. A generation
    takes no more entries once it weighs `max_load`, so a frame that needs more than that misses only the excess.
    """

    __slots__ = ("_added", "_extra_weights", "_max_load", "_older", "_reused", "_spare", "_started")

    def __init__(self, spare: int, max_load: int = MAX_LOAD) -> None:
        self._spare = spare
        self._max_load = max_load
        self.clear()

    def __missing__(self, key: Hashable) -> Any:
        value = self._older.get(key)
        if value is not None and self._added + self._reused < self._max_load:
            self._reused += self._extra_weights.get(key, 0) + 1
            self[key] = value
        return value

    def keep(self, key: Hashable, value: Any, weight: int = 1) -> None:
        """Add `value`, which is not None, unless `key` is None. A large one has the `weight` of several."""
        if key is None:
            return
        is_full = self._added + self._reused >= self._max_load
        # After two starts, a whole frame has had the chance to use the older entries.
        if (is_full or self._added > max(self._spare, self._reused)) and _frame >= self._started + 2:
            self._start_generation()
        elif is_full:
            return
        self._added += weight
        self[key] = value
        if weight > 1:
            self._extra_weights[key] = weight - 1

    def clear(self) -> None:
        """Forget everything."""
        super().clear()
        self._extra_weights: dict[Hashable, int] = {}
        self._start_generation()

    def _start_generation(self) -> None:
        self._older = self.copy()
        self._extra_weights = {key: extra for key, extra in self._extra_weights.items() if key in self}
        super().clear()
        self._added = 0
        self._reused = 0
        self._started = _frame
