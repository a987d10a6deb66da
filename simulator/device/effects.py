"""`Effect`: something that a game did in a frame, other than drawing."""

from __future__ import annotations

from typing import Any, NamedTuple


class Effect(NamedTuple):
    """A sound that started, a vibration, or a change to the keyboard or to storage.

    | kind       | name     | value                 |
    | "sound"    | its name | its volume, and loop  |
    | "vibrate"  |          |                       |
    | "keyboard" |          | whether it is visible |
    | "store"    | the key  | the new value         |
    | "delete"   | the key  |                       |
    """

    kind: str
    name: str = ""
    value: Any = None
