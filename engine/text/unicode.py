"""The Unicode characters that layout treats specially, and what a reader sees as one character.

The rules come from uniseg, which takes 40 ms to import and is slow. So it is asked only about the parts of a text
that are not plain letters.
"""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache
from itertools import groupby, islice

MAX_MARKS = 256  # on one letter. Ordering and placing them takes time that grows as their square

SOFT_HYPHEN = "\u00ad"
ZERO_WIDTH_SPACE = "\u200b"
WORD_JOINERS = "\u2060\ufeff"
BREAKING_SPACES = " \u1680\u2002\u2003\u2004\u2005\u2006\u2008\u2009\u200a\u205f\u3000"
NO_BREAK_SPACES = "\u00a0\u2007\u202f"
PICTURE = "\ufffc"  # holds the place of a picture in a text

# Unicode's default ignorable characters, in two sets: those that only steer line breaking and direction, and those
# that choose among a font's glyphs (joiners, variation selectors and tags).
_FORMAT = "\u00ad\u061c\u115f\u1160\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\u3164\ufeff\uffa0\ufff0-\ufffb"
_FORMAT += "\U0001bca0-\U0001bca3\U0001d173-\U0001d17a"
_SHAPING = "\u034f\u17b4\u17b5\u180b-\u180f\u200c\u200d\ufe00-\ufe0f\U000e0000-\U000e0fff"
FORMAT = re.compile(f"[{_FORMAT}]")
INVISIBLE = re.compile(f"[{_FORMAT}{_SHAPING}]")

_LINE_BREAK = re.compile("\r\n|[\n\v\f\r\x85\u2028\u2029]")
_CONTROL = re.compile("[\x00-\x09\x0b-\x1f\ud800-\udfff]")
_MAY_BE_MARKS = re.compile(f"[^ -~]{{{MAX_MARKS + 1},}}")

# All but the common characters that never join one another: Latin, Greek, Cyrillic, symbols, kana, ideographs, Hangul.
# It takes 3 ms to compile, so that is left until it is used.
_MAY_JOIN = (
    "[^\n -\u02ff\u0370-\u0482\u2010-\u2027\u2030-\u205e\u20a0-\u20bf\u2100-\u2bff\u3000-\u3029\u3041-\u3096"
    "\u30a0-\u30ff\u4e00-\u9fff\uac00-\ud7a3\uff01-\uff9d\ufffc]+"
)
_MAX_SEGMENTED = 2 * MAX_MARKS  # characters at a time, since uniseg's time may grow as their square
_LETTERS = ("Lu", "Ll", "Lo")


def normalized(text: str) -> str:
    """`text` composed, with a line feed for each line break, tabs expanded and control characters dropped."""
    if text.isascii() and text.isprintable():
        return text
    text = _MAY_BE_MARKS.sub(_without_excess_marks, text)
    text = _LINE_BREAK.sub("\n", unicodedata.normalize("NFC", text))
    return _CONTROL.sub("", text.expandtabs(4))


def _without_excess_marks(found: re.Match[str]) -> str:
    runs = groupby(found[0], lambda character: unicodedata.category(character).startswith("M"))
    return "".join("".join(islice(run, MAX_MARKS if are_marks else None)) for are_marks, run in runs)


def is_control(character: str) -> bool:
    """Whether it is delete or a C1 control. These are drawn only by a font that keeps a symbol there."""
    return "\x7f" <= character <= "\x9f"


def is_space(character: str) -> bool:
    """Whether it is drawn as a gap."""
    return character in BREAKING_SPACES or character in NO_BREAK_SPACES


def graphemes(text: str) -> list[str]:
    """`text` cut into what a reader sees as characters, such as a letter with its accents or a flag (UAX #29)."""
    if len(text) == 1 or (text.isascii() and "\r\n" not in text):
        return list(text)
    clusters: list[str] = []
    done = 0
    for found in re.finditer(_MAY_JOIN, text):
        clusters += text[done : found.start()]
        done = min(found.end() + 1, len(text))
        for start in range(found.start(), done, _MAX_SEGMENTED):
            # The last cluster is cut again with what follows it, which may be part of it.
            last = clusters.pop() if clusters and len(clusters[-1]) < _MAX_SEGMENTED else ""
            clusters += _segmented(last + text[start : min(start + _MAX_SEGMENTED, done)])
    clusters += text[done:]
    return clusters


@lru_cache(maxsize=1024)
def _segmented(text: str) -> tuple[str, ...]:
    from uniseg.graphemecluster import grapheme_clusters

    return tuple(grapheme_clusters(text))


def scripts(text: str) -> list[str]:
    """Each character's script, taken from its name. What is not a letter goes with the letter before it."""
    own = [_script(character) for character in text]
    found = []
    current = next(filter(None, own), "")
    for script in own:
        current = script or current
        found.append(current)
    return found


@lru_cache(maxsize=8192)
def _script(character: str) -> str:
    is_letter = unicodedata.category(character) in _LETTERS
    return unicodedata.name(character, "").partition(" ")[0] if is_letter else ""
