"""The text atlas format of libGDX and Spine, in its older form (xy, size, orig) and its newer (bounds, offsets)."""

from __future__ import annotations

import re

from engine.assets.atlases.sheet import AtlasPage, AtlasRegion, Sheet, check_frame_count, make_region, make_sheet
from engine.assets.limits import DecodeError, damaged, number

Entry = dict[str, list[str]]

MAX_LINES = 1 << 19
MAX_VALUES = 8  # that are kept of one line: no key that is read has more than four

# The format gives the angle anticlockwise.
CLOCKWISE_TURNS = {"false": 0, "0": 0, "true": 3, "90": 3, "180": 2, "270": 1}


def is_libgdx(text: str) -> bool:
    """Whether text that is not JSON or XML has this format's keys."""
    keys = r"(?m)^[ \t]*(xy|bounds|filter|size)[ \t]*:"
    return (
        not text.lstrip().startswith(("{", "[", "<")) and re.search(keys, text[:4096].replace("\r", "\n")) is not None
    )


def parse_libgdx(text: str) -> Sheet:
    """A frame with an index is named as its source picture was: `walk` with index 2 is `walk_2`."""
    pages: list[tuple[str, Entry]] = []
    frames: list[tuple[str, int, Entry]] = []
    entry: Entry = {}  # keys before the first page are the file's header
    for line, starts_page in _lines(text):
        key, colon, values = line.partition(":")
        if colon and not line[1:].startswith((":\\", ":/")):
            entry[key.strip().lower()] = [value.strip() for value in values.split(",", MAX_VALUES)]
        elif starts_page or not pages:
            entry = {}
            pages.append((line, entry))
        else:
            entry = {}
            frames.append((line, len(pages) - 1, entry))
            check_frame_count(len(frames))
    return make_sheet(
        [AtlasPage(name, keys.get("pma") == ["true"]) for name, keys in pages] or [AtlasPage("")],
        (_frame(*frame) for frame in frames),
    )


def _lines(text: str) -> list[tuple[str, bool]]:
    """Each line that is not blank, and whether it names a page: a blank line is before it and no place after it."""
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise DecodeError(f"has more than {MAX_LINES:,} lines, which is the limit. Split it.")
    lines = [line.strip() for line in text.splitlines()]
    found: list[tuple[str, bool]] = []
    has_place = False
    for index in reversed(range(len(lines))):
        if line := lines[index]:
            found.append((line, not has_place and (index == 0 or not lines[index - 1])))
            has_place = ":" in line and (has_place or line.partition(":")[0].strip() in ("xy", "bounds"))
    return found[::-1]


def _frame(name: str, page: int, keys: Entry) -> tuple[str, AtlasRegion]:
    what = f"frame {name[:80]!r}"

    def numbers(key: str, count: int, default: list[float] | None = None) -> list[float]:
        if default and key not in keys:
            return default
        if len(keys.get(key, ())) != count:
            raise damaged(f"the {key} of {what} should be {count} numbers")
        return [number(value, f"the {key} of {what}") for value in keys[key]]

    area = numbers("bounds", 4) if "bounds" in keys else numbers("xy", 2) + numbers("size", 2)
    left, bottom, *full = numbers("offsets", 4, numbers("offset", 2, [0, 0]) + numbers("orig", 2, area[2:]))
    angle = keys.get("rotate", ["false"])[0].lower()
    if angle not in CLOCKWISE_TURNS:
        raise DecodeError(f"turns {what} by {angle[:20]} degrees, which is not supported. Pack it at right angles.")
    top = (full[1] or area[3]) - area[3] - bottom
    region = make_region(what, area, full, [left, top], CLOCKWISE_TURNS[angle])
    (index,) = numbers("index", 1, [-1])
    return name if index < 0 else f"{name}_{round(index)}", region._replace(page=page)
