"""Breaks a paragraph into lines of a given width."""

from __future__ import annotations

import bisect
import unicodedata
from collections.abc import Callable

from engine.text.unicode import BREAKING_SPACES, INVISIBLE, SOFT_HYPHEN, WORD_JOINERS, ZERO_WIDTH_SPACE

_BLANK = BREAKING_SPACES + ZERO_WIDTH_SPACE
_NEVER_FIRST = "、。，．：；！？・ー々ぁぃぅぇぉっゃゅょァィゥェォッャュョ"  # in Chinese and Japanese
_VIRAMA = 9  # the combining class of the marks that join Indic consonants


def wrap(paragraph: str, width: Callable[[str], float], room: float) -> list[str]:
    """Lines that `width` measures at no more than `room`. A word is cut only if it is wider than a line."""

    def fits(line: str) -> bool:
        return width(line) <= room + 1e-6

    lines = []
    start = 0
    while (limit := _longest_fit(paragraph, start, fits)) < len(paragraph):
        end = _word_break(paragraph, start, limit, fits) or _forced_break(paragraph, start, limit)
        if end == len(paragraph):
            break
        lines.append(_broken(paragraph[start:end]))
        start = end
    return [*lines, _trimmed(paragraph[start:])]


def _trimmed(line: str) -> str:
    """Without the spaces at its end, also those that lie behind invisible characters."""
    end = len(line)
    kept = end
    while end and (line[end - 1] in BREAKING_SPACES or INVISIBLE.match(line, end - 1)):
        end -= 1
        if line[end] in BREAKING_SPACES:
            kept = end
    return line[:kept]


def _broken(line: str) -> str:
    """A line as it is drawn before a break, where a soft hyphen shows."""
    hyphenated = line.endswith(SOFT_HYPHEN)
    line = _trimmed(line)
    return line[:-1] + "-" if hyphenated and line.endswith(SOFT_HYPHEN) else line


def _longest_fit(paragraph: str, start: int, fits: Callable[[str], bool]) -> int:
    """Where the longest line from `start` ends. Doubling first keeps the cost to that of one line."""

    def too_wide(end: int) -> bool:
        return not fits(_trimmed(paragraph[start:end]))

    low = start
    high = min(start + 48, len(paragraph))
    while not too_wide(high):
        if high == len(paragraph):
            return high
        low = high
        high = min(2 * high - start, len(paragraph))
    return low + bisect.bisect_left(range(low + 1, high), True, key=too_wide)


def _word_break(paragraph: str, start: int, limit: int, fits: Callable[[str], bool]) -> int | None:
    """The last place up to `limit` where a line may end."""
    hyphen_may_fit = True  # it is tried once in a run of invisible characters
    for end in range(limit, start, -1):
        before = paragraph[end - 1]
        hyphen_may_fit = hyphen_may_fit or not INVISIBLE.match(before)
        if _may_break(before, paragraph[end]) and (hyphen_may_fit or before != SOFT_HYPHEN):
            line = paragraph[start:end]
            if not _trimmed(INVISIBLE.sub("", line)):  # nothing shows, nor in any shorter line
                return None
            if fits(_broken(line)):
                return end
            hyphen_may_fit = before != SOFT_HYPHEN
    return None


def _may_break(before: str, after: str) -> bool:
    if after in _BLANK or after in WORD_JOINERS:
        return False
    if before in _BLANK or before == SOFT_HYPHEN:
        return True
    return (
        _is_ideographic(before)
        and _is_ideographic(after)
        and unicodedata.category(before) != "Ps"
        and unicodedata.category(after) not in ("Pe", "Mn")
        and after not in _NEVER_FIRST
    )


def _is_ideographic(character: str) -> bool:
    """Whether it is of a script that is written without spaces. Korean has them."""
    return unicodedata.east_asian_width(character) in ("W", "F") and not "\uac00" <= character <= "\ud7a3"


def _forced_break(paragraph: str, start: int, limit: int) -> int:
    """The end of a line that cuts a word: never before an accent, and after at least one letter."""
    end = limit
    while end > start and _continues(paragraph, end):
        end -= 1
    if end == start:
        end += 1
        while end < len(paragraph) and (_continues(paragraph, end) or paragraph[end] in _BLANK):
            end += 1
    return end


def _continues(paragraph: str, index: int) -> bool:
    """Whether the character at `index` is drawn as one with the character before it."""
    before = paragraph[index - 1]
    character = paragraph[index]
    return (
        unicodedata.category(character).startswith("M")
        or INVISIBLE.match(character) is not None
        or before in ("\u200d", SOFT_HYPHEN)
        or unicodedata.combining(before) == _VIRAMA
    )
