"""Breaks a paragraph into lines of a given width, where Unicode's line breaking algorithm (UAX #14) allows."""

from __future__ import annotations

import bisect
import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple

from engine.text.unicode import BREAKING_SPACES, INVISIBLE, SOFT_HYPHEN, WORD_JOINERS, ZERO_WIDTH_SPACE, graphemes

_BLANK = BREAKING_SPACES + ZERO_WIDTH_SPACE
_CLUSTERS_BEFORE = 4  # a place, which the rules are shown
_CLUSTERS_AFTER = 3
_GUESSES = 4

# The rules' answers for the commonest pairs in Latin, Greek and Cyrillic, which therefore seldom load uniseg.
_LETTER = "A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u0391-\u03c9\u0400-\u0481"
_CLOSING = ",.;:!?)\\]}/\"'\u2019\u201d\u2026-"
_JOINED = f"[{_LETTER}0-9,.;:'\"\u2019][{_LETTER}0-9]|[{_LETTER}0-9{_CLOSING}][{_CLOSING}]|[(\\[{{\u201c\u00a0\u202f]."
_HYPHENATED = f"[{_LETTER}0-9]-[{_LETTER}]"


class LineRange(NamedTuple):
    """The characters of a paragraph that are on one line."""

    start: int
    end: int
    hyphen: bool = False  # it ends at a soft hyphen, which is left out of the range and drawn as "-"


def wrap(paragraph: str, width: Callable[[LineRange], float], room: float) -> list[LineRange]:
    """Lines that `width` measures at no more than `room`. A word is cut only if it is wider than a line."""
    return _Wrapper(paragraph, width, room).lines()


class _Wrapper:
    def __init__(self, paragraph: str, width: Callable[[LineRange], float], room: float) -> None:
        self._text = paragraph
        self._width = width
        self._room = room + 1e-6

    def lines(self) -> list[LineRange]:
        length = len(self._text)
        lines = []
        start = 0
        while (limit := self._longest_fit(start)) < length:
            end = self._word_break(start, limit) or self._forced_break(start, limit)
            if end == length:
                break
            lines.append(self._broken(start, end))
            start = end
        return [*lines, self._trimmed(start, length)]

    @cached_property
    def _boundaries(self) -> list[int]:
        """Where each grapheme cluster starts, and the last one ends."""
        return [0, *accumulate(map(len, graphemes(self._text)))]

    def _trimmed(self, start: int, end: int) -> LineRange:
        """Without the spaces at its end, also those that lie behind invisible characters."""
        text = self._text
        kept = end
        while end > start and (text[end - 1] in BREAKING_SPACES or INVISIBLE.match(text, end - 1)):
            end -= 1
            if text[end] in BREAKING_SPACES:
                kept = end
        return LineRange(start, kept)

    def _broken(self, start: int, end: int) -> LineRange:
        """A line as it is drawn before a break, where a soft hyphen shows."""
        line = self._trimmed(start, end)
        if self._text[end - 1] == SOFT_HYPHEN and self._text.endswith(SOFT_HYPHEN, start, line.end):
            return LineRange(start, line.end - 1, hyphen=True)
        return line

    def _longest_fit(self, start: int) -> int:
        """Where the longest line from `start` ends. Doubling first keeps the cost to that of one line."""

        def width_to(end: int) -> float:
            return self._width(self._trimmed(start, end))

        length = len(self._text)
        low = start  # fits
        high = min(start + 48, length)  # does not
        while (width := width_to(high)) <= self._room:
            if high == length:
                return high
            low = high
            high = min(2 * high - start, length)
        # Letters are of about one width, so the end is usually beside the place that the widths' ratio gives.
        guess = start + int((high - start) * self._room / width) if self._room > 0 else start
        for _ in range(_GUESSES):
            if not low < guess < high:
                break
            if width_to(guess) > self._room:
                high = guess
                guess -= 1
            else:
                low = guess
                guess += 1
        return low + bisect.bisect_left(range(low + 1, high), True, key=lambda end: width_to(end) > self._room)

    def _word_break(self, start: int, limit: int) -> int | None:
        """The last place up to `limit` where a line may end."""
        hyphen_may_fit = True  # it is tried once in a run of invisible characters
        for end in range(limit, start, -1):
            before = self._text[end - 1]
            hyphen_may_fit = hyphen_may_fit or not INVISIBLE.match(before)
            if (hyphen_may_fit or before != SOFT_HYPHEN) and self._may_break(end):
                if not INVISIBLE.sub("", self._text[start:end]).strip(BREAKING_SPACES):
                    return None  # nothing shows, nor in any shorter line
                if self._width(self._broken(start, end)) <= self._room:
                    return end
                hyphen_may_fit = before != SOFT_HYPHEN
        return None

    def _may_break(self, index: int) -> bool:
        text = self._text
        before = text[index - 1]
        after = text[index]
        if after in _BLANK or after in WORD_JOINERS:
            return False
        if before in (SOFT_HYPHEN, ZERO_WIDTH_SPACE):
            return True
        # Western text breaks at every space, even before punctuation, where a writer has the no-break space.
        if before in BREAKING_SPACES and _is_western(after) and _is_western(text[max(index - 2, 0)]):
            return True
        if re.match(_JOINED, before + after):
            return False
        if index > 1 and re.match(_HYPHENATED, text[index - 2 : index + 1]):
            return True
        return self._rules_allow(index)

    def _rules_allow(self, index: int) -> bool:
        boundaries = self._boundaries
        place = bisect.bisect_left(boundaries, index)
        if boundaries[place] != index or _are_in_one_word(self._text[boundaries[place - 1]], self._text[index]):
            return False
        before = self._context(max(place - _CLUSTERS_BEFORE, 0), place)
        after = self._context(place, min(place + _CLUSTERS_AFTER, len(boundaries) - 1))
        return _breaks_between(before, after)

    def _context(self, first: int, stop: int) -> str:
        """These clusters, each by its first two characters and its last, which is all that the rules need."""
        parts = []
        for place in range(first, stop):
            cluster = self._text[self._boundaries[place] : self._boundaries[place + 1]]
            parts.append(cluster[:2] + cluster[2:][-1:])
        return "".join(parts)

    def _forced_break(self, start: int, limit: int) -> int:
        """The end of a line that cuts a word: never within a cluster, and after at least one."""
        end = limit
        while end > start and self._continues(end):
            end -= 1
        if end == start:
            end += 1
            while end < len(self._text) and (self._continues(end) or self._text[end] in _BLANK):
                end += 1
        return end

    def _continues(self, index: int) -> bool:
        """Whether the character at `index` is drawn as one with the character before it."""
        if INVISIBLE.match(self._text, index) or self._text[index - 1] == SOFT_HYPHEN:
            return True
        return self._boundaries[bisect.bisect_left(self._boundaries, index)] != index


def _is_western(character: str) -> bool:
    return character < "\u0530" or "\u1e00" <= character < "\u2300"


def _are_in_one_word(before: str, after: str) -> bool:
    """A shortcut past the rules, which would take a millisecond for each letter of a word."""
    from uniseg.linebreak import line_break

    return {line_break(before).name, line_break(after).name} <= {"AL", "HL", "NU", "SA", "XX", "AI"}


@lru_cache(maxsize=4096)
def _breaks_between(before: str, after: str) -> bool:
    from uniseg.linebreak import line_break_breakables

    return bool(list(line_break_breakables(before + after))[len(before)])
