"""The order of text that runs in both directions, by Unicode's bidirectional algorithm (UAX #9).

python-bidi's pure-Python steps do the work. They date from before isolates and paired brackets, which are added here.
"""

from __future__ import annotations

import unicodedata
from itertools import groupby
from typing import Any, TypeVar

T = TypeVar("T")

_STRONG = ("L", "R", "AL")
_REORDERING = {"R", "AL", "AN", "RLE", "RLO", "RLI"}
_ISOLATES = ("LRI", "RLI", "FSI")
_SIDES = {"L": "L", "R": "R", "EN": "R", "AN": "R"}
_MAX_ISOLATES = 60  # within each other
_MAX_BRACKETS = 63


def embedding_levels(paragraph: str) -> tuple[int, list[int]]:
    """The paragraph's level and each character's. An odd one runs from right to left."""
    kinds = [unicodedata.bidirectional(character) or "ON" for character in paragraph]
    if _REORDERING.isdisjoint(kinds):
        return 0, [0] * len(paragraph)
    levels = [0] * len(paragraph)
    try:
        base = _resolve(paragraph, kinds, _isolates(kinds), levels, owner=-1, outer=None)
    except ModuleNotFoundError:  # a site leaves python-bidi out if the game has no such text, and no font for it
        return 0, levels
    return base, levels


def visual_order(parts: list[tuple[int, T]]) -> list[T]:
    """Things with their levels, put in order from left to right (rule L2)."""
    for lowest in range(max((level for level, _ in parts), default=0), 0, -1):
        reordered = []
        for is_above, group in groupby(parts, lambda part: part[0] >= lowest):  # noqa: B023
            stretch = list(group)
            reordered += stretch[::-1] if is_above else stretch
        parts = reordered
    return [thing for _, thing in parts]


def _isolates(kinds: list[str]) -> dict[int, list[int]]:
    """The characters directly inside each isolate, by the index of its opening mark. The paragraph's is -1."""
    members: dict[int, list[int]] = {-1: []}
    opened = [-1]
    for index, kind in enumerate(kinds):
        if kind == "PDI" and len(opened) > 1:
            opened.pop()
        members[opened[-1]].append(index)
        if kind in _ISOLATES and len(opened) <= _MAX_ISOLATES:
            opened.append(index)
            members[index] = []
    return members


def _resolve(
    text: str, kinds: list[str], isolates: dict[int, list[int]], levels: list[int], owner: int, outer: int | None
) -> int:
    """Set the levels within the paragraph or an isolate, in which an inner isolate is neutral. Returns its level."""
    from bidi import algorithm  # only for text that needs it, since it takes 10 ms to import

    members = isolates[owner]
    first = next((kinds[index] for index in members if kinds[index] in _STRONG), "L")
    base = int(first != "L")
    if outer is not None:
        is_reversed = base if kinds[owner] == "FSI" else kinds[owner] == "RLI"
        base = (outer + 1) | 1 if is_reversed else (outer + 2) & ~1
    characters = []
    for index in members:
        kind = "ON" if kinds[index] in (*_ISOLATES, "PDI", "B") else kinds[index]
        characters.append({"ch": text[index], "level": base, "type": kind, "index": index})
    storage = algorithm.get_empty_storage()
    storage.update(base_level=base, chars=characters)
    algorithm.explicit_embed_and_overrides(storage)
    algorithm.resolve_weak_types(storage)
    for run in storage["runs"]:
        _pair_brackets(storage["chars"][run["start"] : run["start"] + run["length"]], run["sor"])
    embedded = {character["index"]: character["level"] for character in storage["chars"]}
    algorithm.resolve_neutral_types(storage, debug=False)
    algorithm.resolve_implicit_levels(storage, debug=False)

    # The algorithm drops joiners and its own marks, which stay with the character before them.
    resolved = {character["index"]: character["level"] for character in storage["chars"]}
    level = next(iter(resolved.values()), base)
    for index in members:
        level = resolved.get(index, level)
        levels[index] = level
        if index in isolates:
            _resolve(text, kinds, isolates, levels, owner=index, outer=embedded[index])
    return base


def _pair_brackets(run: list[dict[str, Any]], start_side: str) -> None:
    """Give both brackets of a pair one direction (rule N0)."""
    base = "LR"[run[0]["level"] % 2]
    opened: list[tuple[int, str]] = []  # where each open bracket is, and the last direction before it
    latest = {"L": -2, "R": -2, start_side: -1}  # where each direction was last seen
    for index, character in enumerate(run):
        letter = character["ch"]
        if side := _SIDES.get(character["type"]):
            latest[side] = index
        elif unicodedata.mirrored(letter) and unicodedata.category(letter) == "Ps" and len(opened) < _MAX_BRACKETS:
            opened.append((index, "L" if latest["L"] > latest["R"] else "R"))
        elif opened and _closes(letter, run[opened[-1][0]]["ch"]):
            first, before = opened.pop()
            if max(latest.values()) > first:
                side = base if latest[base] > first else before
                run[first]["type"] = side
                character["type"] = side
                latest[side] = index


def _closes(character: str, opening: str) -> bool:
    """Unicode puts each closing bracket one or two places after its opening one."""
    return unicodedata.category(character) == "Pe" and ord(character) - ord(opening) in (1, 2)
