"""`--key space=420,260`: a key of the host as a finger at a point of the game."""

from __future__ import annotations

import re
import string
from collections.abc import Iterable, Mapping

from engine.errors import InvalidValueError, did_you_mean
from engine.geometry.screen_mapping import ScreenMapping
from engine.geometry.vectors import Point, Vec, xy
from engine.input.keys import NAMED_KEYS, OTHER_NAMES

_NUMBER = r"\s*(-?\d{1,9}(?:\.\d*)?)\s*"


def parse_keys(settings: Iterable[str]) -> dict[str, Vec]:
    """The point of each key, from the values of `--key`."""
    pairs = []
    for setting in settings:
        match = re.fullmatch(rf"\s*(\S+?)\s*=\s*\(?{_NUMBER},{_NUMBER}\)?\s*", setting)
        if not match:
            raise InvalidValueError(f"--key {setting!r} is not KEY=X,Y. Write it as in: --key space=420,260")
        pairs.append((match[1], (float(match[2]), float(match[3]))))
    return named_keys(pairs)


def named_keys(pairs: Iterable[tuple[str, Point]]) -> dict[str, Vec]:
    """The point of each key, under the key's usual name."""
    keys: dict[str, Vec] = {}
    for given, point in pairs:
        name = OTHER_NAMES.get(str(given).lower(), str(given).lower())
        if name not in (*string.ascii_lowercase, *string.digits, *NAMED_KEYS):
            raise InvalidValueError(
                f"--key: unknown key {name!r}.{did_you_mean(name, NAMED_KEYS)} "
                f"Give a letter, a digit, or one of: {', '.join(NAMED_KEYS)}."
            )
        if name in keys:
            raise InvalidValueError(f"--key {name} is given twice. A key is one finger, so keep one of them.")
        keys[name] = Vec(*xy(point))
    return keys


def check_points(keys: Mapping[str, Vec], mapping: ScreenMapping, device_name: str) -> None:
    """Refuse a point that is off the screen in every orientation. A game's units are known only once it is loaded."""
    short, long = sorted(mapping.viewport.size)
    for name, point in keys.items():
        if not (0 <= min(point) <= short and max(point) <= long):
            raise InvalidValueError(
                f"--key {name}: ({point.x:g}, {point.y:g}) is off the {device_name}'s screen, which is "
                f"{short:g}×{long:g} or {long:g}×{short:g}. Give a point in the game's coordinates."
            )


def panel_points(keys: Mapping[str, Vec], mapping: ScreenMapping) -> dict[str, Vec]:
    """Where on the panel each key presses, for those whose point is on the screen."""
    return {key: mapping.to_panel(*point) for key, point in keys.items() if mapping.viewport.clamp(point) == point}
