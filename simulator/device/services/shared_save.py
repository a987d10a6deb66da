"""A saved game's format, and merging it with what another window or browser tab has saved meanwhile."""

from __future__ import annotations

import re
import warnings
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from engine.assets.json_nesting import load_json
from engine.errors import PocketsimError, PocketsimWarning
from engine.host.storage.plain import plain_copy, same
from engine.runtime.game import Game

FORMAT = "pocketsim-storage"
VERSION = 1
_ABSENT = object()


class NewerVersionError(Exception):
    """The save was written by a later release."""


def parse_save(text: str) -> dict[str, Any]:
    """A save's keys, in lower case. Raises ValueError or RecursionError if it is damaged."""
    document = load_json(text)
    document = {key.lower(): value for key, value in document.items()} if isinstance(document, dict) else {}
    version = str(document.get("version"))
    if re.fullmatch(r"\d{1,9}(\.\d+)*", version) and int(version.partition(".")[0]) > VERSION:
        raise NewerVersionError(version)
    if not isinstance(document.get("values"), dict):
        raise ValueError("it holds no values")
    if document.get("version") not in (VERSION, str(VERSION)):
        raise ValueError(f"its version is {document.get('version')!r:.40}, and this pocketsim reads {VERSION}")
    return document


class SharedSave(ABC):
    """A store that several copies of a game may use at once: each writes only the keys that it changed.

    A subclass says where the text is kept, and raises OSError if it cannot be read or written.
    """

    viewer = "window"
    """What one copy of the game runs in."""

    def __init__(self) -> None:
        self._known: dict[str, Any] = {}  # the game's values when it last read or wrote
        self._writable = True
        self._conflicts: tuple[str, dict[str, Any]] | None = None  # the other's values that this one replaced

    @abstractmethod
    def open(self, game: Game) -> None:
        """Learn which game this is."""

    def read(self) -> dict[str, Any]:
        """The saved values. A save that cannot be used is kept, with a warning."""
        try:
            self._known = self._read_or_set_aside("the game starts afresh") or {}
        except OSError as error:
            self._give_up("unreadable", f"Cannot read the saved game {self._location()} ({error.strerror}).")
        return dict(self._known)

    def write(self, values: dict[str, Any]) -> None:
        """Replace the save, keeping what another copy of the game has put in it meanwhile."""
        if not self._writable:
            return
        try:
            with self._locked():
                saved = self._read_or_set_aside("a new one is written")
                if self._writable:
                    self._write(values if saved is None else self._merged(values, saved))
                    self._known = values
        except OSError as error:
            raise PocketsimError(f"Cannot write {self._location()}: {error.strerror}.") from None

    @abstractmethod
    def _location(self) -> str:
        """Where the save is, for messages."""

    @abstractmethod
    def _read_text(self) -> str | None:
        """None if nothing is saved."""

    @abstractmethod
    def _write_document(self, document: dict[str, Any], name: str | None) -> None:
        """Replace the save, or what is kept beside it under `name`."""

    @abstractmethod
    def _unused_name(self, reason: str) -> str:
        """A name to keep something under, beside the save."""

    @abstractmethod
    def _move_to(self, name: str) -> None:
        """Rename the save."""

    def _locked(self) -> AbstractContextManager[object]:
        """Keep others from writing between our reading and our writing."""
        return nullcontext()

    def _report(self, problem: str, message: str) -> None:
        """`problem` is "damaged", "newer", "unreadable" or "conflict"."""
        warnings.warn(message, PocketsimWarning, stacklevel=2)

    def _write(self, values: dict[str, Any], name: str | None = None) -> None:
        self._write_document({"format": FORMAT, "version": VERSION, "values": values}, name)

    def _merged(self, ours: dict[str, Any], theirs: dict[str, Any]) -> dict[str, Any]:
        merged = {}
        replaced = {}
        for key in ours | theirs:
            known = self._known.get(key, _ABSENT)
            our = ours.get(key, _ABSENT)
            their = theirs.get(key, _ABSENT)
            merged[key] = their if same(our, known) else our
            if their is not _ABSENT and not same(their, known) and not same(their, merged[key]):
                replaced[key] = their
        if replaced:
            self._keep_replaced(theirs, replaced)
        return {key: value for key, value in merged.items() if value is not _ABSENT}

    def _keep_replaced(self, theirs: dict[str, Any], replaced: dict[str, Any]) -> None:
        is_first = self._conflicts is None
        name, kept = self._conflicts or (self._unused_name("conflict"), theirs)
        self._write(kept | replaced, name)
        self._conflicts = (name, kept | replaced)
        if is_first:
            keys = ", ".join(map(repr, replaced))
            self._report(
                "conflict",
                f"Another {self.viewer} of this game has also changed {keys} in {self._location()}. This "
                f"{self.viewer}'s values replace them, and the other's are kept in {name}. Close one of the two.",
            )

    def _read_or_set_aside(self, consequence: str) -> dict[str, Any] | None:
        """None if there is no usable save."""
        try:
            text = self._read_text()
            return None if text is None else dict(plain_copy(parse_save(text)["values"]))
        except NewerVersionError as error:
            self._give_up(
                "newer",
                f"The saved game {self._location()} is from a newer pocketsim (version {error}; this one reads "
                f"{VERSION}). Upgrade pocketsim to go on with it.",
            )
        except (ValueError, RecursionError) as error:
            name = self._unused_name("damaged")
            self._move_to(name)
            message = f"The saved game {self._location()} is damaged ({error}). It is kept as {name}; {consequence}."
            self._report("damaged", message)
        return None

    def _give_up(self, problem: str, reason: str) -> None:
        self._writable = False
        self._report(problem, f"{reason} It is left as it is, and nothing will be saved.")
