"""All that a key or a button can do. The toolbar, the key list and the keys themselves come from this table."""

from __future__ import annotations

import sys
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, NamedTuple

from engine.events import FRAME_RATE

if TYPE_CHECKING:
    from simulator.window.app import App

CTRL, ALT = ("Cmd", "Option") if sys.platform == "darwin" else ("Ctrl", "Alt")
_NAMES = {" ": "space", ",": "comma", ".": "period"}
_LABELS = {"ctrl": CTRL, "escape": "Esc"}


class Command(NamedTuple):
    title: str
    keys: tuple[str, ...]  # a single character counts only while the game takes no typing
    action: Callable[[App], object]

    def key_label(self, taken: Collection[str] = ()) -> str:
        """Its first key that `--key` has not made a finger."""
        names = [_NAMES.get(key, key) for key in self.keys]
        name = next((name for name in names if name not in taken), names[0])
        return "+".join(_LABELS.get(part, part.title()) for part in name.split("+"))


PHONE = {
    "rotate_left": Command("Rotate left", ("ctrl+left",), lambda app: app.phone.rotate(-1)),
    "rotate_right": Command("Rotate right", ("ctrl+right",), lambda app: app.phone.rotate(1)),
    "face_up": Command("Lay face up, or pick up", ("ctrl+up",), lambda app: app.phone.lay("face_up")),
    "face_down": Command("Lay face down, or pick up", ("ctrl+down",), lambda app: app.phone.lay("face_down")),
    "shake": Command("Shake", ("ctrl+z",), lambda app: app.phone.shake()),
    "home": Command("Home button", ("ctrl+h",), lambda app: app.phone.home()),
    "lock": Command("Lock or unlock", ("ctrl+l",), lambda app: app.phone.lock()),
    "call": Command("Incoming call", ("ctrl+y",), lambda app: app.phone.call()),
    "memory": Command("Memory warning", ("ctrl+m",), lambda app: app.phone.memory_warning()),
    "relaunch": Command("Relaunch the game", ("ctrl+shift+r",), lambda app: app.machine.send("relaunch")),
}
TIME = {
    "pause": Command("Pause or play", (" ", "ctrl+p"), lambda app: app.pause_or_play()),
    "back": Command("Back a frame", (",", "ctrl+comma"), lambda app: app.machine.step_by(-1)),
    "forward": Command("Forward a frame", (".", "ctrl+period"), lambda app: app.machine.step_by(1)),
    "back_far": Command("Back a second", ("<",), lambda app: app.machine.step_by(-FRAME_RATE)),
    "forward_far": Command("Forward a second", (">",), lambda app: app.machine.step_by(FRAME_RATE)),
    "slower": Command("Slower", ("[",), lambda app: app.change_speed(-1)),
    "faster": Command("Faster", ("]",), lambda app: app.change_speed(1)),
    "reload": Command("Reload to this moment", ("ctrl+r",), lambda app: app.reload()),
    "save": Command("Save the recording", ("ctrl+s",), lambda app: app.save_recording()),
}
WINDOW = {
    "screenshot": Command("Save a screenshot", ("ctrl+shift+s",), lambda app: app.save_screenshot()),
    "teach": Command("Teach a stroke", ("ctrl+t",), lambda app: app.teach()),
    "inspector": Command("Inspector", ("ctrl+i",), lambda app: app.toggle_inspector()),
    "maps": Command("Collision maps", ("ctrl+b",), lambda app: app.toggle_maps()),
    "larger": Command("Larger", ("ctrl+=", "ctrl+plus"), lambda app: app.change_scale(1)),
    "smaller": Command("Smaller", ("ctrl+-",), lambda app: app.change_scale(-1)),
    "help": Command("Key list", ("?", "f1"), lambda app: app.toggle_key_list()),
    "dismiss": Command("Close a panel", ("escape",), lambda app: app.dismiss()),
    "quit": Command("Quit", ("ctrl+q", "ctrl+w"), lambda app: app.quit()),
}
COMMANDS = PHONE | TIME | WINDOW
BY_KEY = {key: command for command in COMMANDS.values() for key in command.keys}

HANDS = (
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
