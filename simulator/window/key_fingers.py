"""`--key space=420,260`: a key of the host as a finger at a point of the game."""

from __future__ import annotations

import re
import string
from collections.abc import Iterable

from engine.errors import InvalidValueError, did_you_mean
from engine.geometry import Vec
from simulator.device.profile import Profile

NAMED_KEYS = ("space", "enter", "tab", "backspace", "left", "right", "up", "down", "shift", "comma", "period", "slash")
_OTHER_NAMES = {"return": "enter", ",": "comma", ".": "period", "/": "slash", "spacebar": "space"}
_NUMBER = r"\s*(-?\d{1,9}(?:\.\d*)?)\s*"


def parse_keys(settings: Iterable[str], profile: Profile) -> dict[str, Vec]:
    keys: dict[str, Vec] = {}
    for setting in settings:
        match = re.fullmatch(rf"\s*(\S+?)\s*=\s*\(?{_NUMBER},{_NUMBER}\)?\s*", setting)
        if not match:
            raise InvalidValueError(f"--key {setting!r} is not KEY=X,Y. Write it as in: --key space=420,260")
        name, point = _OTHER_NAMES.get(match[1].lower(), match[1].lower()), Vec(float(match[2]), float(match[3]))
        if name not in (*string.ascii_lowercase, *string.digits, *NAMED_KEYS):
            raise InvalidValueError(
                f"--key: unknown key {name!r}.{did_you_mean(name, NAMED_KEYS)} "
                f"Give a letter, a digit, or one of: {', '.join(NAMED_KEYS)}."
            )
        short, long = sorted((profile.width, profile.height))
        if not (0 <= min(point) <= short and max(point) <= long):
            raise InvalidValueError(
                f"--key {name}: ({point.x:g}, {point.y:g}) is off the {profile.name}'s screen, which is "
                f"{short}×{long} or {long}×{short}. Give a point in the game's coordinates."
            )
        if name in keys:
            raise InvalidValueError(f"--key {name} is given twice. A key is one finger, so keep one of them.")
        keys[name] = point
    return keys
