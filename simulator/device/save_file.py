"""A saved game's file: its format, its place in the user's data folder, and sharing it between two windows."""

from __future__ import annotations

import itertools
import json
import os
import re
import time
import warnings
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from engine.errors import PocketsimError, PocketsimWarning
from engine.files import atomic_write, decode_text, shell_path
from engine.game import Game
from engine.storage import Storage

FORMAT, VERSION = "pocketsim-storage", 1
LOCK_SECONDS = 2  # after which a lock counts as left behind by a process that was killed
_ABSENT = object()


class _NewerVersionError(Exception):
    """The file was written by a later release."""


def data_folder() -> Path:
    """Where the window keeps saved games."""
    if chosen := os.environ.get("POCKETSIM_DATA"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_data_path("pocketsim", appauthor=False)


def same(one: Any, other: Any) -> bool:
    """Whether two stored values are written alike. `==` alone takes 1 for True, and ignores the order of keys."""
    return bool(one == other) and repr(one) == repr(other)


class SaveFile:
    """A store in one JSON file. Another process may use the file too: each writes only the keys that it changed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._about: dict[str, Any] = {}  # more keys for the file
        self._known: dict[str, Any] = {}  # the game's values when it last read or wrote
        self._writable = True
        self._conflicts: tuple[Path, dict[str, Any]] | None = None  # the other window's values that this one replaced

    def open(self, game: Game) -> None:
        """Nothing to do: the file is the same for any game."""

    def read(self) -> dict[str, Any]:
        """The saved values. A file that cannot be used is kept, with a warning."""
        try:
            self._known = self._read_or_set_aside("the game starts afresh") or {}
        except OSError as error:
            self._give_up(f"Cannot read the saved game {self.path} ({error.strerror}).")
        return dict(self._known)

    def write(self, values: dict[str, Any]) -> None:
        """Replace the file, keeping what another process has saved in it meanwhile."""
        if not self._writable:
            return
        try:
            with _locked(self.path):
                on_disk = self._read_or_set_aside("a new one is written")
                if self._writable:
                    self._write(self.path, values if on_disk is None else self._merged(values, on_disk))
                    self._known = values
        except OSError as error:
            raise PocketsimError(f"Cannot write {self.path}: {error.strerror}.") from None

    def _merged(self, ours: dict[str, Any], theirs: dict[str, Any]) -> dict[str, Any]:
        merged, replaced = {}, {}
        for key in ours | theirs:
            known, our, their = (values.get(key, _ABSENT) for values in (self._known, ours, theirs))
            merged[key] = their if same(our, known) else our
            if their is not _ABSENT and not same(their, known) and not same(their, merged[key]):
                replaced[key] = their
        if replaced:
            self._keep_replaced(theirs, replaced)
        return {key: value for key, value in merged.items() if value is not _ABSENT}

    def _keep_replaced(self, theirs: dict[str, Any], replaced: dict[str, Any]) -> None:
        path, kept = self._conflicts or (_unused_name(self.path, "conflict"), theirs)
        self._write(path, kept | replaced)
        is_first, self._conflicts = self._conflicts is None, (path, kept | replaced)
        if is_first:
            _warn(
                f"Another window of this game has also changed {', '.join(map(repr, replaced))} in {self.path}. "
                f"This window's values replace them, and the other's are kept in {path.name}. Close one of the two."
            )

    def _write(self, path: Path, values: dict[str, Any]) -> None:
        document = {"format": FORMAT, "version": VERSION, **self._about, "values": values}
        atomic_write(path, json.dumps(document, indent=1).encode() + b"\n")

    def _read_or_set_aside(self, consequence: str) -> dict[str, Any] | None:
        """None if there is no usable file."""
        try:
            return Storage(_read_document(self.path)["values"]).snapshot()
        except FileNotFoundError:
            pass
        except _NewerVersionError as error:
            self._give_up(
                f"The saved game {self.path} is from a newer pocketsim (version {error}; this one reads {VERSION}). "
                "Upgrade pocketsim to go on with it."
            )
        except (ValueError, RecursionError) as error:
            aside = self.path.rename(_unused_name(self.path, "damaged"))
            _warn(f"The saved game {self.path} is damaged ({error}). It is kept as {aside.name}; {consequence}.")
        return None

    def _give_up(self, reason: str) -> None:
        self._writable = False
        _warn(f"{reason} The file is left as it is, and nothing will be saved.")


class UserSaveFile(SaveFile):
    """The window's store: a file in the user's data folder, named by the game's id or else by where its code lies."""

    def __init__(self, name: str, source: Path, bundled: bool) -> None:
        place = "" if bundled else f"-{zlib.crc32(os.fsencode(source)):08x}"
        self._by_place = data_folder() / f"{name}{place}.json"
        self._name, self._source, self._bundled = name, source, bundled
        super().__init__(self._by_place)

    def open(self, game: Game) -> None:
        """Choose the file by the game's id, if it has one."""
        path = self._by_place if game.id is None else self._by_place.with_name(f"id-{game.id}.json")
        if path != self.path:
            self.path, self._known, self._writable = path, {}, True
        if not self._bundled:
            self._about = {"game": str(self._source), "title": game.title and str(game.title)}

    def read(self) -> dict[str, Any]:
        """The saved values. A game that has just been given an id finds those that it saved without one."""
        if not self.path.exists() and self._by_place.exists():
            path, self.path = self.path, self._by_place
            values = super().read()
            self.path = path
            with suppress(PocketsimError):  # the next change tries again, and warns
                self.write(values)
            return values
        if not self.path.exists() and self._about and (left := self._left_by_a_move()):
            _warn(
                f"This game has no saved game here, but there is one from another folder: "
                f"{', '.join(map(shell_path, left[:3]))}. If you moved the game, close it and copy that file to "
                f'{shell_path(self.path)}. With Game(id="…"), saves follow a game wherever it lies.'
            )
        return super().read()

    def _left_by_a_move(self) -> list[Path]:
        """The saves, latest first, of games of this name or title that are not known to be in their place."""
        found = []
        for path in self.path.parent.glob("*.json"):
            if named := re.fullmatch(r"(?!id-)(.+)-[0-9a-f]{8}", path.stem):
                with suppress(OSError, ValueError, RecursionError, _NewerVersionError):
                    document = _read_document(path)
                    title, source = document.get("title"), document.get("game")
                    is_alike = named[1] == self._name or (title and title == self._about.get("title"))
                    if is_alike and not (isinstance(source, str) and os.path.exists(source)):
                        found.append((path.stat().st_mtime, path))
        return [path for _, path in sorted(found, reverse=True)]


def _read_document(path: Path) -> dict[str, Any]:
    document = json.loads(decode_text(path.read_bytes()))
    document = {key.lower(): value for key, value in document.items()} if isinstance(document, dict) else {}
    version = str(document.get("version"))
    if re.fullmatch(r"\d{1,9}(\.\d+)*", version) and int(version.partition(".")[0]) > VERSION:
        raise _NewerVersionError(version)
    if not isinstance(document.get("values"), dict):
        raise ValueError("it holds no values")
    if document.get("version") not in (VERSION, str(VERSION)):
        raise ValueError(f"its version is {document.get('version')!r:.40}, and this pocketsim reads {VERSION}")
    return document


def _unused_name(path: Path, reason: str) -> Path:
    names = (path.with_name(f"{path.name}.{reason}-{number}") for number in itertools.count(1))
    return next(name for name in names if not name.exists())


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Keep other processes from writing `path` between our reading and replacing it."""
    lock, deadline = path.with_name(f".{path.name}.lock"), time.monotonic() + LOCK_SECONDS
    path.parent.mkdir(parents=True, exist_ok=True)
    while time.monotonic() < deadline:
        with suppress(FileExistsError):
            lock.touch(exist_ok=False)
            break
        time.sleep(0.002)
    try:
        yield
    finally:
        lock.unlink(missing_ok=True)


def _warn(message: str) -> None:
    warnings.warn(message, PocketsimWarning, stacklevel=2)
