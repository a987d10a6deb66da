"""The window's commands: their titles and keys, and the events of those that act on the device. `App` has the rest."""

from __future__ import annotations

import sys
from collections.abc import Callable, Collection
from typing import NamedTuple, Protocol

from engine.files import PathLike
from engine.geometry.orientation import ORIENTATIONS
from simulator.device.services.camera import encode_photo
from simulator.device.tilt import Tilt, gravity
from simulator.replay.timeline import Timeline
from simulator.window.input.pose import turned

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
        """The label of its first key that the game and `--key` have not taken."""
        names = [_NAMES.get(key, key) for key in self.keys]
        name = next((name for name in names if name not in taken), names[0])
        return "+".join(_LABELS.get(part, part.title()) for part in name.split("+"))


DEVICE = {
    "rotate_left": Shortcut("Rotate left", ("ctrl+left",)),
    "rotate_right": Shortcut("Rotate right", ("ctrl+right",)),
    "face_up": Shortcut("Lay face up, or pick up", ("ctrl+up",)),
    "face_down": Shortcut("Lay face down, or pick up", ("ctrl+down",)),
    "fold": Shortcut("Unfold or fold", ("ctrl+f",)),
    "half_fold": Shortcut("Open by half, or flat", ("ctrl+shift+f",)),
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


class DeviceCommands:
    """Sends the events of each command to a timeline. `say` shows a notice."""

    def __init__(self, timeline: Timeline, say: Callable[[str], None]) -> None:
        self._timeline = timeline
        self._say = say
        self.tilt = Tilt()

    def rotate(self, quarters: int) -> None:
        """Rotate by quarter turns clockwise."""
        _, upright = self._pose()
        self._timeline.send("rotate", orientation=turned(upright, quarters))

    def lay(self, face: str) -> None:
        """Lay the device flat, or pick it up."""
        held, upright = self._pose()
        self._timeline.send("rotate", orientation=upright if held == face else face)

    def fold(self) -> None:
        """Open a closed phone flat, and close an open one."""
        self._timeline.session.device.hinge.require()
        self._timeline.send("fold" if self._timeline.record.profile.is_unfolded else "unfold")

    def half_fold(self) -> None:
        """Open it by half, or from there flat."""
        self._timeline.session.device.hinge.require()
        self._timeline.send("unfold", half=self._timeline.record.mapping.fold is None)

    def shake(self) -> None:
        """Shake the device."""
        self._timeline.session.device.sensors.require("accelerometer")
        self._send_to_game("shake")

    def home(self) -> None:
        """Press the home button. On the home screen, return to the game."""
        state = self._timeline.record.state
        if state == "ended":
            self._timeline.send("relaunch")
        elif state == "home":
            self._timeline.send("resume")
        else:
            self._timeline.send("home")

    def lock(self) -> None:
        """Lock or unlock."""
        self._send_to_game("resume" if self._timeline.record.state == "lock" else "lock")

    def call(self) -> None:
        """Start or decline a call."""
        self._send_to_game("resume" if self._timeline.record.state == "call" else "call")

    def memory_warning(self) -> None:
        """Send a memory warning."""
        if self._send_to_game("memory_warning"):
            self._say("Sent a memory warning")

    def photo(self, path: PathLike) -> None:
        """Deliver an image file as a photo."""
        device = self._timeline.session.device
        device.sensors.require("camera")
        if self._send_to_game("photo", image=encode_photo(path, device.profile)):
            is_handled = any("on_photo" in layer.handlers for layer in device.scene.layers)
            self._say("Took the photo" if is_handled else "Took the photo, but no layer has an on_photo to get it")

    def sense(self, sensor: str, field: str, value: float) -> None:
        """Set one reading of a sensor."""
        self._timeline.send("sense", sensor=sensor, **{field: value})

    def step(self, frames: int) -> None:
        """Before live frames: let the accelerometer follow the tilt."""
        for _ in range(frames):
            self.tilt.step()
        timeline = self._timeline
        held, upright = self._pose()
        pull = gravity(held, upright, self.tilt.now)
        if pull != timeline.record.gravity and (self.tilt.now or not self._queued_rotations()):
            timeline.send("tilt", x=pull[0], y=pull[1], z=pull[2])

    def _send_to_game(self, kind: str, /, **data: object) -> bool:
        if self._timeline.record.state in ("home", "ended"):
            self._say("The game is not on the screen. Tap its icon first")
            return False
        self._timeline.send(kind, **data)
        return True

    def _queued_rotations(self) -> list[str]:
        return [event.data["orientation"] for event in self._timeline.queue if event.kind == "rotate"]

    def _pose(self) -> tuple[str, str]:
        """How it is held and which way is up, once the waiting events are through."""
        record = self._timeline.record
        poses = [record.upright, record.held, *self._queued_rotations()]
        return poses[-1], next(pose for pose in reversed(poses) if pose in ORIENTATIONS)
