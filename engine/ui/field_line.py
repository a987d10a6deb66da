"""The part of a text field's value that is in view, and where its caret can stand."""

from __future__ import annotations

from bisect import bisect_left
from functools import cached_property
from itertools import accumulate

from engine.geometry.vectors import Rect
from engine.text.font_list import FontNames
from engine.text.game_fonts import calling_fonts
from engine.text.layout import TextLayout, TextStyle
from engine.text.unicode import graphemes, normalized

SIZE = 17
CARET_WIDTH = 2
MAX_SHOWN = 256  # characters; no field has room for more

_DOTS = "..."


class FieldLine:
    """As much of `value` as fits in `room`, with dots for the rest. With no `caret`, that is its start."""

    def __init__(self, value: str, caret: int | None, room: Rect, font: FontNames) -> None:
        self._fonts = calling_fonts(font)
        self._room = room
        clusters = graphemes(value)
        self._starts = list(accumulate(map(len, clusters), initial=0))
        self._clusters = [cluster if cluster.splitlines() == [cluster] else " " for cluster in clusters]
        self._first, self._stop = self._window(None if caret is None else bisect_left(self._starts, caret))
        self.text = self._shown(self._first, self._stop)
        self._layout = TextLayout(self.text, self._fonts, TextStyle(SIZE))
        self.left: float = room.right - self._layout.size.x if self._layout.right_to_left else room.x

    def caret_left(self, index: int) -> float:
        """The left edge of the caret, when it stands at this index of the value."""
        x, right_to_left = self._place(bisect_left(self._starts, index))
        return self.left + round(x) - (CARET_WIDTH if right_to_left or not self.text else 0)

    def index_at(self, x: float) -> int:
        """The index of the value whose caret is nearest to `x`. Beside the text, it is that of an end."""
        is_before = x < self.left
        if is_before or x > self.left + self._layout.size.x:
            return self._starts[self._first if is_before != self._layout.right_to_left else self._stop]
        places = range(self._first, self._stop + 1)
        return self._starts[min(places, key=lambda place: abs(self.left + self._place(place)[0] - x))]

    @cached_property
    def _carets(self) -> list[tuple[float, bool]]:
        return self._layout.carets()

    def _place(self, place: int) -> tuple[float, bool]:
        before = _DOTS * (self._first > 0) + "".join(self._clusters[self._first : place])
        return self._carets[min(len(normalized(before)), len(self._carets) - 1)]

    def _window(self, caret: int | None) -> tuple[int, int]:
        """The clusters to show: the last ones if the caret is among them, or else the first, or those before it."""
        count = len(self._clusters)
        if self._fits(0, count):
            return 0, count
        if caret is not None and (first := self._first_that_fits(count)) <= caret:
            return first, count
        stop = bisect_left(range(1, min(count, MAX_SHOWN + 1)), True, key=lambda stop: not self._fits(0, stop))
        return (0, stop) if caret is None or caret <= stop else (self._first_that_fits(caret), caret)

    def _first_that_fits(self, stop: int) -> int:
        return bisect_left(range(stop), True, lo=max(stop - MAX_SHOWN, 0), key=lambda first: self._fits(first, stop))

    def _fits(self, first: int, stop: int) -> bool:
        if stop - first > MAX_SHOWN:
            return False
        width = self._fonts.measure(self._shown(first, stop), SIZE, bold=False, width=None, markup=False).x
        return width <= self._room.width - CARET_WIDTH

    def _shown(self, first: int, stop: int) -> str:
        return _DOTS * (first > 0) + "".join(self._clusters[first:stop]) + _DOTS * (stop < len(self._clusters))
