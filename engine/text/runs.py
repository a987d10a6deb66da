"""Cuts a line into runs of one script and direction, in the order in which they are drawn.

It follows the implicit rules of Unicode's bidirectional algorithm (UAX #9), whose rule numbers the comments give.
Explicit embeddings, overrides and isolates are ignored.
"""

from __future__ import annotations

import re
import unicodedata
from itertools import groupby
from typing import NamedTuple

from engine.text.characters import INVISIBLE

# One letter for each bidirectional class, so that the rules can be written as patterns. Others are neutral: "n".
_CLASSES = {
    "L": "L", "R": "R", "AL": "A", "EN": "1", "AN": "2", "ES": "+", "ET": "$", "CS": ",", "NSM": "m", "BN": "m",
}  # fmt: skip
_LETTERS = ("Lu", "Ll", "Lo")
_BRACKETS = {"(": ")", "[": "]", "{": "}"}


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
    return [2 if kind in "12" else 1 if side == "R" else left for kind, side in zip(kinds[1:], resolved, strict=True)]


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
                result[first] = result[index] = base if latest[base] > first else before
        elif sides[index] != "n":
            latest[sides[index]] = index
    return "".join(result)
