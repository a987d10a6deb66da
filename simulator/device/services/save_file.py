"""A saved game's file: its place in the user's data folder, and its lock."""

from __future__ import annotations

import errno
import itertools
import json
import os
import re
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from engine.errors import PocketsimError, PocketsimWarning
from engine.files import atomic_write, decode_text, remove_drafts, shell_path
from engine.runtime.game import Game
from simulator.device.services.shared_save import NewerVersionError, SharedSave, parse_save

LOCK_SECONDS = 10  # to wait for another process, before the write counts as failed and is left for later


def data_folder() -> Path:
    """Where the window keeps saved games."""
    if chosen := os.environ.get("POCKETSIM_DATA"):
        return Path(chosen)
    import platformdirs  # a browser has neither this package nor a use for it

    return platformdirs.user_data_path("pocketsim", appauthor=False)


class SaveFile(SharedSave):
    """A store in one JSON file, which other processes may use too."""

    def __init__(self, path: Path) -> None:
        import filelock  # a browser has neither this package nor a use for it

        super().__init__()
        self.path = path.absolute()  # the working folder may change before the last write
        self._filelock = filelock
        self._about: dict[str, Any] = {}  # more keys for the file
        self._is_blocked = False  # the last wait for the lock was in vain

    def open(self, game: Game) -> None:
        """Nothing to do: the file is the same for any game."""

    def read(self) -> dict[str, Any]:
        """The saved values. A file that cannot be used is kept, with a warning."""
        remove_drafts(self.path)
        return super().read()

    def _location(self) -> str:
        return str(self.path)

    def _read_text(self) -> str | None:
        try:
            return decode_text(self.path.read_bytes())
        except FileNotFoundError:
            return None

    def _write_document(self, document: dict[str, Any], name: str | None) -> None:
        values = document.pop("values")
        text = json.dumps({**document, **self._about, "values": values}, indent=1) + "\n"
        atomic_write(self.path.with_name(name or self.path.name), text.encode(), mode_from=self._mode_source())

    def _mode_source(self) -> Path:
        """The file whose permissions a new one gets."""
        return self.path

    def _unused_name(self, reason: str) -> str:
        names = (f"{self.path.name}.{reason}-{number}" for number in itertools.count(1))
        return next(name for name in names if not self.path.with_name(name).exists())

    def _move_to(self, name: str) -> None:
        self.path.rename(self.path.with_name(name))

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """The system frees the lock of a process that dies. A lock that stays held stalls the game only once."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        lock = self._filelock.FileLock(self.path.with_name(f".{self.path.name}.lock"))
        try:
            lock.acquire(timeout=0 if self._is_blocked else LOCK_SECONDS, poll_interval=0.002)
        except self._filelock.Timeout:
            self._is_blocked = True
            raise OSError(errno.EBUSY, "another process holds its lock") from None
        self._is_blocked = False
        try:
            yield
        finally:
            lock.release()


class UserSaveFile(SaveFile):
    """The window's store: a file in the user's data folder, named by the game's id or else by where its code lies."""

    def __init__(self, name: str, source: Path, bundled: bool) -> None:
        place = "" if bundled else f"-{zlib.crc32(os.fsencode(source)):08x}"
        self._by_place = data_folder().absolute() / f"{name}{place}.json"
        self._name = name
        self._source = source
        self._bundled = bundled
        super().__init__(self._by_place)

    def open(self, game: Game) -> None:
        """Choose the file by the game's id, if it has one."""
        path = self._by_place if game.id is None else self._by_place.with_name(f"id-{game.id}.json")
        if path != self.path:
            self.path = path
            self._known = {}
            self._writable = True
        if not self._bundled:
            self._about = {"game": str(self._source), "title": game.title and str(game.title)}

    def read(self) -> dict[str, Any]:
        """The saved values. A game that has just been given an id finds those that it saved without one."""
        if not self.path.exists() and self._by_place.exists():
            path = self.path
            self.path = self._by_place
            values = super().read()
            self.path = path
            with suppress(PocketsimError):  # the next change tries again, and warns
                self.write(values)
            return values
        if not self.path.exists() and self._about and (left := self._left_by_a_move()):
            message = (
                f"This game has no saved game here, but there is one from another folder: "
                f"{', '.join(map(shell_path, left[:3]))}. If you moved the game, close it and copy that file to "
                f'{shell_path(self.path)}. With Game(id="…"), saves follow a game wherever it lies.'
            )
            warnings.warn(message, PocketsimWarning, stacklevel=2)
        return super().read()

    def _mode_source(self) -> Path:
        return self.path if self.path.exists() else self._by_place

    def _left_by_a_move(self) -> list[Path]:
        """The saves, latest first, of games of this name or title that are not known to be in their place."""
        found = []
        for path in self.path.parent.glob("*.json"):
            if named := re.fullmatch(r"(?!id-)(.+)-[0-9a-f]{8}", path.stem):
                with suppress(OSError, ValueError, RecursionError, NewerVersionError):
                    document = parse_save(decode_text(path.read_bytes()))
                    title = document.get("title")
                    source = document.get("game")
                    is_alike = named[1] == self._name or (title and title == self._about.get("title"))
                    if is_alike and not (isinstance(source, str) and os.path.exists(source)):
                        found.append((path.stat().st_mtime, path))
        return [path for _, path in sorted(found, reverse=True)]
