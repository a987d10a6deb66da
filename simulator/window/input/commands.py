"""The titles and keys of the window's commands, for the toolbar and the key list. `App` has their actions."""

from __future__ import annotations

import sys
from collections.abc import Collection
from typing import NamedTuple, Protocol

CTRL, ALT = ("Cmd", "Option") if sys.platform == "darwin" else ("Ctrl", "Alt")
_NAMES = {" ": "space", ",": "comma", ".": "period"}
_LABELS = {"ctrl": CTRL, "escape": "Esc"}


class Perform(Protocol):
    """Carries out the command of that name."""

    def __call__(self, name: str, /, *arguments: object) -> None: ...


class Shortcut(NamedTuple):
    """A command's title and keys."""

    title: str
    keys: tuple[str, ...]  # a single character counts only while the game takes no typing

    def key_label(self, taken: Collection[str] = ()) -> str:
        """The label of its first key that `--key` has not made a finger."""
        names = [_NAMES.get(key, key) for key in self.keys]
        name = next((name for name in names if name not in taken), names[0])
        return "+".join(_LABELS.get(part, part.title()) for part in name.split("+"))


DEVICE = {
    "rotate_left": Shortcut("Rotate left", ("ctrl+left",)),
    "rotate_right": Shortcut("Rotate right", ("ctrl+right",)),
    "face_up": Shortcut("Lay face up, or pick up", ("ctrl+up",)),
    "face_down": Shortcut("Lay face down, or pick up", ("ctrl+down",)),
    "shake": Shortcut("Shake", ("ctrl+z",)),
    "home": Shortcut("Home screen", ("ctrl+shift+h",) if sys.platform == "darwin" else ("ctrl+h",)),
    "lock": Shortcut("Lock or unlock", ("ctrl+l",)),
    "call": Shortcut("Incoming call", ("ctrl+y",)),
    "memory": Shortcut("Memory warning", ("ctrl+m",)),
    "relaunch": Shortcut("Relaunch the game", ("ctrl+shift+r",)),
    "devices": Shortcut("Choose a device", ("ctrl+d",)),
}
TIME = {
    "pause": Shortcut("Pause or play", (" ", "ctrl+p")),
    "back": Shortcut("Back a frame", (",", "ctrl+comma")),
    "forward": Shortcut("Forward a frame", (".", "ctrl+period")),
    "back_far": Shortcut("Back a second", ("<",)),
    "forward_far": Shortcut("Forward a second", (">",)),
    "slower": Shortcut("Slower", ("[",)),
    "faster": Shortcut("Faster", ("]",)),
    "reload": Shortcut("Reload to this frame", ("ctrl+r",)),
    "restart": Shortcut("Skip a long catch-up", ("enter",)),
    "save": Shortcut("Save the recording", ("ctrl+s",)),
}
WINDOW = {
    "screenshot": Shortcut("Save a screenshot", ("ctrl+shift+s",)),
    "teach": Shortcut("Teach a stroke", ("ctrl+t",)),
    "inspector": Shortcut("Inspector", ("ctrl+i",)),
    "maps": Shortcut("Collision maps", ("ctrl+b",)),
    "heat_map": Shortcut("Overdraw heat map", ("ctrl+o",)),
    "larger": Shortcut("Larger", ("ctrl+=", "ctrl+plus")),
    "smaller": Shortcut("Smaller", ("ctrl+-",)),
    "help": Shortcut("Key list", ("?", "f1")),
    "dismiss": Shortcut("Close a panel", ("escape",)),
    "quit": Shortcut("Quit", ("ctrl+q", "ctrl+w")),
}
COMMANDS = DEVICE | TIME | WINDOW
BY_KEY = {key: name for name, shortcut in COMMANDS.items() for key in shortcut.keys}

MOUSE = (
    ("One finger", "Drag"),
    ("Pinch and twist", f"{ALT}+drag"),
    ("Move two fingers", f"{ALT}+Shift+drag"),
    ("Pinch", "Wheel"),
    ("Twist", "Shift+wheel"),
    ("Pin or lift a finger", "Right click"),
    ("Tilt", "Arrows"),
    ("Tilt by hand", "Drag the body"),
    ("Take a photo", "Drop a picture"),
)
