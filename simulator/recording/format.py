"""The recording format: a header, then events and checksums, one JSON object to a line."""

from __future__ import annotations

import json
import os
import platform
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import engine
from engine.errors import PocketsimError
from engine.events import FRAME_RATE
from simulator.device.events import HardwareEvent
from simulator.device.launch_options import LaunchOptions
from simulator.device.profile import Profile
from simulator.recording.checksums import CHECKSUM_VERSION
from simulator.recording.fingerprints import Fingerprint
from simulator.recording.frame_times import FrameTimes
from simulator.recording.targets import TouchTarget

FORMAT = "pocketsim-recording"
VERSION = 2
CRASHED = "-"  # fills the checksum of a frame that an exception cut short
MAX_FRAME = 24 * 60 * 60 * FRAME_RATE  # a day of play


class RecordingError(PocketsimError):
    """A recording cannot be read or written."""


def current_system() -> dict[str, str]:
    """What a game's arithmetic may depend on, apart from its own files."""
    return {
        "os": f"{platform.system()} {platform.machine()}",
        "python": platform.python_version(),
        "numpy": np.__version__,
        "pocketsim": engine.__version__,
    }


@dataclass(frozen=True)
class Header:
    """A recording's first line: how the game was launched, and where."""

    game: Path | str | None  # its file, the name of a bundled game, or None for a Game object
    profile: Profile
    orientation: str | None = None
    seed: int = 0
    limits: str = "strict"
    start: str | None = None
    storage: dict[str, Any] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)  # a digest of each of the game's files
    checksum: object = CHECKSUM_VERSION
    system: dict[str, str] = field(default_factory=current_system)
    settings: dict[str, Any] = field(default_factory=dict)  # those that the device's services declare
    frame_times: FrameTimes | None = None  # on the player's device, in a recording that was shared

    def launch_options(self) -> LaunchOptions:
        """The options that launch the game as it was recorded."""
        return LaunchOptions(
            device=self.profile,
            orientation=self.orientation,
            seed=self.seed,
            limits=self.limits,
            storage=self.storage,
            start=self.start,
            settings=self.settings,
        )


class EventLine(NamedTuple):
    """A hardware event, sent when `frame` frames have run, and delivered in the next."""

    frame: int
    event: HardwareEvent

    @property
    def end(self) -> int:
        """The length that a recording needs for it to happen. A redraw takes no frame."""
        return self.frame + (self.event.kind != "redraw")


class ChecksLine(NamedTuple):
    """The checksums of the frames that end with `frame`, and what helps to explain a difference in them."""

    frame: int
    checks: Sequence[str] = ()
    layers: Mapping[int, Sequence[str]] = {}  # the stack, at each frame in which it changed
    detail: str = ""  # keyframes and effects, as `detail.py` encodes them
    fingerprints: Sequence[Fingerprint] = ()  # of the pictures and sounds that these frames are the first to use
    targets: Sequence[TouchTarget] = ()  # of the fingers that land or lift in these frames

    @property
    def start(self) -> int:
        """The frame before the first that it covers."""
        return self.frame - len(self.checks)

    @property
    def end(self) -> int:
        """The length that a recording needs to hold it."""
        return self.frame


Line = EventLine | ChecksLine


def header_text(header: Header, folder: Path) -> str:
    """The first line of a recording that lies in `folder`."""
    values = {
        "format": FORMAT,
        "version": VERSION,
        "game": game_from(folder, header.game),
        "bundled": isinstance(header.game, str),
        "orientation": header.orientation,
        "seed": header.seed,
        "limits": header.limits,
        "start": header.start,
        "checksum": header.checksum,
        "system": header.system,
        "storage": header.storage,
        "device": header.profile.values(),
        "files": header.files,
    }
    if header.settings:
        values["settings"] = header.settings
    if header.frame_times:
        values["frame_times"] = header.frame_times._asdict()
    return json_line(values)


def game_from(folder: Path, game: Path | str | None) -> str | None:
    """A header's game, as a file in `folder` names it."""
    if not isinstance(game, Path):
        return game
    if not game.is_absolute():
        return game.as_posix()
    try:
        return Path(os.path.relpath(game, folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return game.as_posix()


def line_text(line: Line) -> str:
    """A line of a recording's body."""
    if isinstance(line, EventLine):
        return json_line({"frame": line.frame, "event": line.event.kind, **line.event.data})
    values: dict[str, Any] = {"frame": line.frame, "checks": "".join(line.checks)}
    for key in ("layers", "detail", "fingerprints"):
        if getattr(line, key):
            values[key] = getattr(line, key)
    if line.targets:
        values["targets"] = [target.values() for target in line.targets]
    return json_line(values)


def json_line(values: Mapping[str, Any]) -> str:
    """An object as one line of ASCII."""
    return json.dumps(values, separators=(",", ":")) + "\n"


def refuse_to_overwrite(path: Path, fix: str) -> None:
    """Raise if something other than an empty file is at `path`."""
    if path.exists() and (path.is_dir() or path.stat().st_size):
        raise RecordingError(f"{path} exists already. Choose another name, or {fix}.")
