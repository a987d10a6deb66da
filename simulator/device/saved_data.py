"""Keeps a game's storage in a file, or only in memory."""

from __future__ import annotations

import itertools
import json
import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from engine.errors import PocketsimError, PocketsimWarning
from engine.events import FRAME_RATE
from engine.files import PathLike, atomic_write, decode_text
from engine.storage import Storage

FORMAT, VERSION = "pocketsim-storage", 1


def data_folder() -> Path:
    """Where the window keeps saved games."""
    if chosen := os.environ.get("POCKETSIM_DATA"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_data_path("pocketsim", appauthor=False)


class SavedData:
    def __init__(self, source: Mapping[str, Any] | PathLike | None) -> None:
        """`source` is the first values, or a file, or a folder to keep storage.json in."""
        self.path: Path | None = None
        if source is None or isinstance(source, Mapping):
            self.storage = Storage(source)
        else:
            self.path = Path(source) / "storage.json" if Path(source).is_dir() else Path(source)
            self.storage = self._read(self.path)
        self.at_launch = self._written = self.storage._json()

    def step(self, frame: int) -> None:
        """An assignment is saved in its frame, and a change within a list or dict in its second."""
        if self.storage._assigned or (self.storage._lent and frame % FRAME_RATE == 0):
            self.save()

    def save(self) -> None:
        self.storage._assigned = False
        values = self.storage._json()
        if self.path and values != self._written:
            document = {"format": FORMAT, "version": VERSION, "values": json.loads(values)}
            try:
                atomic_write(self.path, json.dumps(document, indent=1).encode() + b"\n")
            except PocketsimError as error:
                _warn(f"{error} The game goes on, but its progress is not saved.")
            self._written = values

    def reopen(self) -> None:
        """Give a new launch what was stored, and none of the old one's objects."""
        self.save()
        self.storage = Storage(self.storage)

    def _read(self, path: Path) -> Storage:
        try:
            document = json.loads(decode_text(path.read_bytes()))
            document = {key.lower(): value for key, value in document.items()} if isinstance(document, dict) else {}
            if not isinstance(document.get("values"), dict):
                raise ValueError("it holds no values")
            if document.get("version") not in (VERSION, str(VERSION)):
                raise ValueError(f"its version is {document.get('version')!r}, and this pocketsim reads {VERSION}")
            return Storage(document["values"])
        except FileNotFoundError:
            return Storage()
        except (OSError, ValueError, RecursionError) as error:
            self._set_aside(path, error)
            return Storage()

    def _set_aside(self, path: Path, cause: Exception) -> None:
        names = (path.with_name(f"{path.name}.damaged-{number}") for number in itertools.count(1))
        try:
            aside = path.rename(next(name for name in names if not name.exists()))
        except OSError:
            self.path = None
            _warn(f"Cannot read the saved game {path} ({cause}). It is left as it is, and nothing will be saved.")
        else:
            _warn(f"The saved game {path} is damaged ({cause}). It is kept as {aside.name}; the game starts afresh.")


def _warn(message: str) -> None:
    warnings.warn(message, PocketsimWarning, stacklevel=2)
