"""Typed access to one element of a Tiled file, and the limits on a whole map."""

from __future__ import annotations

import re
from collections import Counter
from typing import Any

from engine.assets.limits import MIB, DecodeError, damaged, number

RGBA = tuple[int, int, int, int]
Properties = dict[str, Any]

MAX_FILE_BYTES = 32 * MIB
MAX_DEPTH = 32  # of groups, and of properties within properties
MAX_COORDINATE = 1 << 23  # pixels or cells: float32 holds whole numbers exactly a little beyond this
MAX_FILE_ITEMS = 1 << 21  # XML's elements, or JSON's lists and dictionaries
MAX_TILE_OFFSET = 2048  # pixels: a frame visits all the cells from which a tile could reach the view
MAX_TEXT_LENGTH = 10_000  # characters in one text object
DETAILS = "properties and animation frames"
POINTS = "points in polygons and polylines"
FRAMES_IN_USE = "animation frames in use"
CHARACTERS = "characters in text objects"
UNKNOWN_ELEMENTS = "XML elements that are not Tiled's"
LIMITS = {
    "cells": 1 << 26,
    "chunks": 1 << 18,
    "layers": 1024,
    "tilesets": 1024,
    "templates": 4096,
    "different tiles, counted layer by layer": 1 << 17,
    FRAMES_IN_USE: 1 << 18,
    "objects": 1 << 17,
    "tiles with settings": 1 << 17,
    DETAILS: 1 << 19,
    POINTS: 1 << 19,
    CHARACTERS: 1 << 20,
    UNKNOWN_ELEMENTS: 1 << 16,
    "bytes of map, tileset and template files": 4 * MAX_FILE_BYTES,
}


class Budget:
    """Counts what a map holds, before memory is taken for it."""

    def __init__(self) -> None:
        self._spent: Counter[str] = Counter()

    def spend(self, what: str, count: int = 1) -> None:
        """Refuse the map if it passes the limit on `what`, a key of `LIMITS`."""
        self._spent[what] += count
        if self._spent[what] > LIMITS[what]:
            raise DecodeError(f"has more than {LIMITS[what]:,} {what}, which is the limit for a map. Split it.")

    def spent(self, what: str) -> int:
        """How many have been counted."""
        return self._spent[what]


def check_depth(depth: int) -> None:
    """Refuse nesting that is too deep."""
    if depth > MAX_DEPTH:
        raise too_deep()


def too_deep() -> DecodeError:
    """The error for such nesting."""
    return DecodeError(f"nests groups or properties more than {MAX_DEPTH} deep, which is the limit. Ungroup some.")


def check_place(what: str, *coordinates: float) -> None:
    """Refuse what lies too far off to be drawn, once its offsets and size are added to its position."""
    farthest = max(coordinates, key=abs)
    if abs(farthest) > MAX_COORDINATE:
        raise DecodeError(f"puts {what} as far off as {farthest:,.0f}; the limit is ±{MAX_COORDINATE:,}. Move it.")


class Fields:
    """A dictionary from a Tiled file. `what` names it in errors."""

    def __init__(self, values: object, what: str) -> None:
        if not isinstance(values, dict):
            raise damaged(f"{what} is not a dictionary")
        self.values: dict[str, Any] = values
        self.what = what

    def __contains__(self, key: str) -> bool:
        return self.values.get(key) not in (None, "")

    def text(self, key: str, default: str = "") -> str:
        """A string; a number is taken as its digits."""
        value = self.values.get(key)
        return str(value) if key in self and isinstance(value, str | int | float) else default

    def number(self, key: str, default: float | None = None, low: float = -MAX_COORDINATE) -> float:
        """A number from `low` up to the limit on coordinates. Without a default it is required."""
        value = number(self.values[key] if key in self else default, f"the {key} of {self.what}")
        if value < low and low > -MAX_COORDINATE:
            raise damaged(f"the {key} of {self.what} is {value:g}; it must be at least {low:g}")
        if abs(value) > MAX_COORDINATE:
            raise DecodeError(f"gives {value:g} as the {key} of {self.what}; the limit is {MAX_COORDINATE:,}.")
        return value

    def integer(self, key: str, default: int | None = None, low: int = -MAX_COORDINATE) -> int:
        """As `number`, without its fraction."""
        return int(self.number(key, default, low))

    def gid(self, key: str, default: int | None = None) -> int:
        """A tile's number with its flags, which some writers store as a signed one."""
        return int(number(self.values[key] if key in self else default, f"the {key} of {self.what}")) & 0xFFFFFFFF

    def flag(self, key: str, default: bool = False) -> bool:
        """True for 1 or "true"."""
        return self.text(key).lower() in ("1", "true") if key in self else default

    def color(self, key: str) -> RGBA | None:
        """From #RRGGBB or #AARRGGBB. Tiled ignores any other text."""
        return parse_color(self.text(key))

    def child(self, key: str) -> Fields:
        """A dictionary within this one; empty if it is absent."""
        return Fields(self.values.get(key) or {}, f"the {key} of {self.what}")

    def items(self, key: str) -> list[Any]:
        """A list within this one; empty if it is absent."""
        value = self.values.get(key) or []
        if not isinstance(value, list):
            raise damaged(f"the {key} of {self.what} is not a list")
        return value

    def properties(self, budget: Budget) -> Properties:
        """The custom properties, each as its own type."""
        found = self.values.get("properties") or []
        if isinstance(found, dict):  # JSON before Tiled 1.2
            types = self.child("propertytypes").values
            found = [{"name": name, "value": value, "type": types.get(name)} for name, value in found.items()]
        return dict(_members(found, self.what, budget, 0))


def parse_color(text: str) -> RGBA | None:
    """Tiled's colour, whose alpha comes first."""
    if not re.fullmatch(r"#?([0-9a-fA-F]{2}){3,4}", text):
        return None
    alpha, red, green, blue = bytes.fromhex(text.lstrip("#").rjust(8, "f"))
    return red, green, blue, alpha


def _json_members(values: dict[str, Any]) -> list[dict[str, Any]]:
    """JSON gives no types to a class's members, though it does to the items of a list among them."""
    members = []
    for name, value in values.items():
        kind = "class" if isinstance(value, dict) else ""
        if isinstance(value, list) and all(isinstance(item, dict) and "value" in item for item in value):
            kind = "list"
        members.append({"name": name, "type": kind, "value": value})
    return members


def _members(members: object, owner: str, budget: Budget, depth: int) -> list[tuple[str, Any]]:
    check_depth(depth)
    if not isinstance(members, list):
        raise damaged(f"the properties of {owner} are not a list")
    budget.spend(DETAILS, len(members))
    found = []
    for each in members:
        member = Fields(each, f"a property of {owner}")
        name = member.text("name")
        kind = member.text("type")
        value = member.values.get("value", "")
        if kind in ("class", "list") and isinstance(value, list):
            inner = _members(value, owner, budget, depth + 1)
            value = dict(inner) if kind == "class" else [item for _, item in inner]
        elif kind == "class" and isinstance(value, dict):
            value = dict(_members(_json_members(value), owner, budget, depth + 1))
        elif kind == "bool":
            value = member.flag("value")
        elif kind == "color":
            value = member.color("value")
        elif kind in ("int", "object", "float"):
            try:
                value = float(value or 0) if kind == "float" else int(value or 0)
            except (TypeError, ValueError, OverflowError):
                raise damaged(f"the {kind} property {name[:80]!r} of {owner} is {str(value)[:30]!r}") from None
        found.append((name, value))
    return found
