"""The Unicode characters that layout treats specially, and cutting a line into runs of one script and direction.

Runs follow the implicit rules of Unicode's bidirectional algorithm (UAX #9), whose rule numbers the comments give.
Explicit embeddings, overrides and isolates are ignored.
"""

from __future__ import annotations

import re
import unicodedata
from itertools import groupby, islice
from typing import NamedTuple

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

# One letter for each bidirectional class, so that the rules can be written as patterns. Others are neutral: "n".
_CLASSES = {
    "L": "L",
    "R": "R",
    "AL": "A",
    "EN": "1",
    "AN": "2",
    "ES": "+",
    "ET": "$",
    "CS": ",",
    "NSM": "m",
    "BN": "m",
}
_LETTERS = ("Lu", "Ll", "Lo")
_BRACKETS = {"(": ")", "[": "]", "{": "}"}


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


class Run(NamedTuple):
    """Text that is shaped in one piece."""

    text: str
    right_to_left: bool


def is_right_to_left(paragraph: str) -> bool:
    """Whether the paragraph's first letter is of a right-to-left script."""
    directions = (unicodedata.bidirectional(character) for character in paragraph)
    return next((direction != "L" for direction in directions if direction in ("L", "R", "AL")), False)


def runs(line: str, right_to_left: bool) -> list[Run]:
    """The runs of `line` from left to right, in a paragraph of the given direction."""
    if not right_to_left and INVISIBLE.sub("", line).isascii():
        return [Run(line, False)]
    keyed = zip(line, _levels(line, right_to_left), _scripts(line), strict=True)
    parts = [
        (level, "".join(character for character, _, _ in part))
        for (level, _), part in groupby(keyed, lambda item: item[1:])
    ]
    for lowest in (2, 1):  # L2
        parts = _reverse_from(lowest, parts)
    return [Run(text, level == 1) for level, text in parts]


def _reverse_from(level: int, parts: list[tuple[int, str]]) -> list[tuple[int, str]]:
    """`parts` with each stretch at `level` or above reversed."""
    stretches = groupby(parts, lambda part: part[0] >= level)
    return [part for above, stretch in stretches for part in (list(stretch)[::-1] if above else stretch)]


def _scripts(line: str) -> list[str]:
    """Each character's script, taken from its name. What is not a letter goes with the letter before it."""
    own = [
        unicodedata.name(character, "").partition(" ")[0] if unicodedata.category(character) in _LETTERS else ""
        for character in line
    ]
    scripts = []
    current = next(filter(None, own), "")
    for script in own:
        current = script or current
        scripts.append(current)
    return scripts


def _levels(line: str, right_to_left: bool) -> list[int]:
    """Each character's embedding level: odd for right to left."""
    base = "R" if right_to_left else "L"
    kinds = base + "".join(_CLASSES.get(unicodedata.bidirectional(character), "n") for character in line)
    kinds = re.sub("[^m]m+", lambda found: found[0][0] * len(found[0]), kinds)  # W1
    kinds = re.sub("A[^LRA]*", lambda found: found[0].replace("1", "2"), kinds).replace("A", "R")  # W2, W3
    kinds = re.sub("(?<=2),(?=2)", "2", re.sub("(?<=1)[+,](?=1)", "1", kinds))  # W4
    kinds = re.sub("[$1]+", lambda found: "1" * len(found[0]) if "1" in found[0] else found[0], kinds)  # W5
    kinds = re.sub("L[^R]*", lambda found: found[0].replace("1", "L"), re.sub("[+,$]", "n", kinds))  # W6, W7
    sides = _pair_brackets(" " + line, re.sub("[12]", "R", kinds), base) + base

    def neutral(found: re.Match[str]) -> str:  # N1, N2
        before = sides[found.start() - 1]
        after = sides[found.end()]
        return (before if before == after else base) * len(found[0])

    resolved = re.sub("n+", neutral, sides)[1:-1]
    left = 2 if right_to_left else 0
    levels = []
    for kind, side in zip(kinds[1:], resolved, strict=True):
        if kind in "12":
            levels.append(2)
        else:
            levels.append(1 if side == "R" else left)
    return levels


def _pair_brackets(line: str, sides: str, base: str) -> str:
    """Give both brackets of a pair one direction (N0)."""
    result = list(sides)
    opened: list[tuple[int, str]] = []  # where each open bracket is, and the last direction before it
    latest = {"L": -1, "R": -1}  # where each direction was last seen
    for index, character in enumerate(line):
        if character in _BRACKETS:
            opened.append((index, "L" if latest["L"] > latest["R"] else "R"))
        elif opened and character == _BRACKETS[line[opened[-1][0]]]:
            first, before = opened.pop()
            if max(latest.values()) > first:
                side = base if latest[base] > first else before
                result[first] = side
                result[index] = side
        elif sides[index] != "n":
            latest[sides[index]] = index
    return "".join(result)
