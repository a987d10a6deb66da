"""The recording format: a header, then events and checksums, one JSON object to a line."""

from __future__ import annotations

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from engine.errors import PocketsimError
from engine.events import FRAME_RATE
from simulator.device.events import HardwareEvent
from simulator.device.profile import Profile
from simulator.recording import checksum

FORMAT, VERSION = "pocketsim-recording", 1
MAX_FRAME = 24 * 60 * 60 * FRAME_RATE  # a day of play
DIGITS = 4  # of each frame's checksum
UNCHECKED = "----"  # in place of the checksum of a frame that an exception cut short


class RecordingError(PocketsimError):
    """A recording cannot be read or written."""


@dataclass(frozen=True)
class Header:
    game: Path | str | None  # its file, the name of a bundled game, or None for a Game object
    profile: Profile
    orientation: str | None = None
    seed: int = 0
    limits: str = "strict"
    start: str | None = None
    storage: dict[str, Any] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)  # a digest of each of the game's files
    checksum: object = checksum.VERSION


class EventLine(NamedTuple):
    """Sent when `frame` frames have run, and delivered in the next."""

    frame: int
    event: HardwareEvent

    @property
    def end(self) -> int:
        """The length that a recording needs for it to happen. A redraw takes no frame."""
        return self.frame + (self.event.kind != "redraw")


class ChecksLine(NamedTuple):
    """Four hex digits for each of the frames that end with `frame`."""

    frame: int
    checks: str

    @property
    def start(self) -> int:
        return self.frame - len(self.checks) // DIGITS

    @property
    def end(self) -> int:
        return self.frame

    def between(self, start: int, stop: int) -> str:
        """The checksums that it has of the frames after `start`, up to and including `stop`."""
        return self.checks[DIGITS * max(start - self.start, 0) : DIGITS * max(stop - self.start, 0)]


def header_text(header: Header, folder: Path) -> str:
    """The first line of a recording that lies in `folder`."""
    return _json(
        {
            "format": FORMAT,
            "version": VERSION,
            "game": game_from(folder, header.game),
            "bundled": isinstance(header.game, str),
            "orientation": header.orientation,
            "seed": header.seed,
            "limits": header.limits,
            "start": header.start,
            "checksum": header.checksum,
            "storage": header.storage,
            "device": header.profile.values(),
            "files": header.files,
        }
    )


def game_from(folder: Path, game: Path | str | None) -> str | None:
    """A header's game, as a file in `folder` names it."""
    if not isinstance(game, Path):
        return game
    try:
        return Path(os.path.relpath(game, folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return game.as_posix()


def event_text(frame: int, event: HardwareEvent) -> str:
    """Put together here, since events are many and json's encoder is slow to start. Python writes numbers alike."""
    kind, data = event
    text = f'{{"frame":{frame},"event":"{kind}"'
    for name, value in data.items():
        text += f',"{name}":{value if type(value) in (int, float) else _encode(value)}'
    return text + "}\n"


def checks_text(frame: int, checks: str) -> str:
    return f'{{"frame":{frame},"checks":"{checks}"}}\n'


def refuse_to_overwrite(path: Path, fix: str) -> None:
    if path.exists() and (path.is_dir() or path.stat().st_size):
        raise RecordingError(f"{path} exists already. Choose another name, or {fix}.")


_encode = json.JSONEncoder(separators=(",", ":")).encode


def _json(value: object) -> str:
    return _encode(value) + "\n"
