"""The Unicode characters that layout treats specially: line breaks, spaces and invisible characters."""

from __future__ import annotations

import re
import unicodedata
from itertools import groupby, islice

MAX_MARKS = 256  # on one letter. Ordering and placing them takes time that grows as their square

SOFT_HYPHEN = "\u00ad"
ZERO_WIDTH_SPACE = "\u200b"
WORD_JOINERS = "\u2060\ufeff"
BREAKING_SPACES = " \u1680\u2002\u2003\u2004\u2005\u2006\u2008\u2009\u200a\u205f\u3000"
NO_BREAK_SPACES = "\u00a0\u2007\u202f"

# Unicode's default ignorable characters, in two sets: those that only steer line breaking and direction, and those
# that choose among a font's glyphs (joiners, variation selectors and tags).
_FORMAT = "\u00ad\u061c\u115f\u1160\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\u3164\ufeff\uffa0\ufff0-\ufffb"
_FORMAT += "\U0001bca0-\U0001bca3\U0001d173-\U0001d17a"
_SHAPING = "\u034f\u17b4\u17b5\u180b-\u180f\u200c\u200d\ufe00-\ufe0f\U000e0000-\U000e0fff"
FORMAT = re.compile(f"[{_FORMAT}]")
INVISIBLE = re.compile(f"[{_FORMAT}{_SHAPING}]")

_LINE_BREAK = re.compile("\r\n|[\n\v\f\r\x85\u2028\u2029]")
_CONTROL = re.compile("[\x00-\x1f\ud800-\udfff]")
_MAY_BE_MARKS = re.compile(f"[^ -~]{{{MAX_MARKS + 1},}}")


def paragraphs(text: str) -> list[str]:
    """`text` cut at its line breaks, composed, with tabs expanded and control characters dropped."""
    text = _MAY_BE_MARKS.sub(_without_excess_marks, text)
    return [_CONTROL.sub("", part.expandtabs(4)) for part in _LINE_BREAK.split(unicodedata.normalize("NFC", text))]


def _without_excess_marks(found: re.Match[str]) -> str:
    runs = groupby(found[0], lambda character: unicodedata.category(character).startswith("M"))
    return "".join("".join(islice(run, MAX_MARKS if are_marks else None)) for are_marks, run in runs)


def is_control(character: str) -> bool:
    """Whether it is delete or a C1 control. These are drawn only by a font that keeps a symbol there."""
    return "\x7f" <= character <= "\x9f"
