"""Follows the changes to a game's storage, and writes them to a store."""

from __future__ import annotations

import atexit
import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from engine.errors import PocketsimError, PocketsimWarning, UsageError
from engine.events import FRAME_RATE
from engine.files import PathLike
from engine.host.storage import Storage
from engine.host.storage.mapping import Changes
from engine.host.storage.plain import same
from engine.runtime.game import Game
from simulator.device.service import Effect, EffectType, Service
from simulator.device.services.save_file import SaveFile

if TYPE_CHECKING:
    from simulator.device.device import Device
    from simulator.device.launch_options import LaunchOptions


@runtime_checkable
class Store(Protocol):
    """Where a game's values are kept between runs."""

    def open(self, game: Game) -> None:
        """Learn which game this is. It comes before `write`, but a game's module may cause a `read` sooner."""

    def read(self) -> dict[str, Any]:
        """The saved values."""

    def write(self, values: dict[str, Any]) -> None:
        """Save all the values. Raises PocketsimError if that fails."""


StorageSource = Mapping[str, Any] | PathLike | Store | None


class SavedData(Service):
    """A game's storage.

    The launch option `storage` is its first values, a file, a folder to keep storage.json in, or the host's store.
    """

    name = "storage"
    effects = (  # each is named by its key
        EffectType("store", "storage[{name}]", "was written", "was not written"),  # with the new value
        EffectType("delete", "storage[{name}]", "was deleted", "was not deleted"),
    )

    def __init__(self, device: Device, options: LaunchOptions) -> None:
        super().__init__(device, options)
        self.is_busy = True  # a game may change a stored list in place, at any time
        source = options.storage
        self.store: Store | None = None
        self._opened = False
        self._read_early = False
        self._unwritten = False
        self._failure: str | None = None  # why the last write failed
        if source is None or isinstance(source, Mapping):
            self._load(source or {})
            return
        if isinstance(source, Store):
            self.store = source
        elif isinstance(source, (str, os.PathLike)):
            self.store = SaveFile(Path(source) / "storage.json" if Path(source).is_dir() else Path(source))
        else:
            raise UsageError(f"storage is {source!r:.60}. It takes a dict of values, or the path of a file.")
        self._load({})

    @property
    def storage(self) -> Storage:
        """The game's storage."""
        if self.store and not self._opened and not self._read_early:  # by a layer that the game's module made
            self._read_early = True
            self._load(self.store.read())
        return self._storage

    def open(self, game: Game) -> bool:
        """Read the store, once the game's id is known. Returns whether the game has already seen other values."""
        if self.store is None or self._opened:
            return False
        self._opened = True
        atexit.register(self.rescue)  # for a script that never closes its simulator
        self.store.open(game)
        values = self.store.read()
        if self._read_early and same(values, self.initial):
            return False
        self._load(values)
        return self._read_early

    def attach(self, store: Store | None, game: Game | None) -> None:
        """Save to `store` from now on. It is not written until the game next changes a value."""
        self._commit_all()
        self.store = store
        self._unwritten = False
        if store and game:
            store.open(game)
        self._opened = game is not None

    def after_frame(self) -> None:
        """Note a frame's changes. An assignment is written in its frame, and a change in place in its second."""
        if self.device.frame % FRAME_RATE == 0:
            self.save()
            return
        changes = self._storage.take_changes(thorough=False)
        if changes is not None:
            self._commit(changes)
            if changes.assigned and self._failure is None:
                self._write()

    def game_ended(self) -> None:
        self.save()

    def save(self) -> None:
        """Write all changes, also those that an earlier write failed to."""
        try:
            self._commit_all()
        finally:
            self._write()

    def close(self) -> None:
        """Save for the last time."""
        atexit.unregister(self.rescue)
        try:
            self.save()
        finally:
            if self._unwritten and self._failure:
                _warn(f"{self._failure} The game has closed, and its latest progress is lost.")

    def rescue(self) -> None:
        """Write what the game holds now, after a crash. It is no effect of a frame, so a recording is the same."""
        if not (self.store and self._opened):
            return
        changes = self._storage.peek_changes()
        values = {key: value for key, value in self.values.items() if key not in changes.deleted} | changes.values
        if self._unwritten or not same(values, self.values):
            try:
                self.store.write(values)
            except PocketsimError as error:
                _warn(f"{error} The game's latest progress is not saved.")
            self._unwritten = True  # the store may now be ahead of `values`
        if changes.error:
            _warn(f"{changes.error} The value that was saved before is kept.")

    def reopen(self) -> None:
        """Give a new launch what was stored, and none of the old one's objects."""
        self.save()
        self._storage = Storage(self.values)

    def _load(self, values: Mapping[str, Any]) -> None:
        self._storage = Storage(values)
        self.values: dict[str, Any] = self._storage.snapshot()
        """The values as they were at the end of the latest frame."""
        self.initial = dict(self.values)
        """The values at the first launch."""

    def _commit_all(self) -> None:
        changes = self._storage.take_changes(thorough=True)
        if changes is not None:
            self._commit(changes)

    def _commit(self, changes: Changes) -> None:
        """Bring `values` up to date."""
        for key in changes.deleted:
            if key in self.values:
                del self.values[key]
                self._changed(Effect("delete", key))
        for key, value in changes.values.items():
            if key not in self.values or not same(value, self.values[key]):
                self.values[key] = value
                self._changed(Effect("store", key, value))
        if changes.error:
            raise changes.error

    def _changed(self, effect: Effect) -> None:
        self._unwritten = True
        self.emit(effect)

    def _write(self) -> None:
        if not (self._unwritten and self.store and self._opened):
            return
        try:
            self.store.write(dict(self.values))
        except PocketsimError as error:
            failure = self._failure
            self._failure = str(error)
            if failure != self._failure:
                _warn(f"{error} The game goes on, but its progress is not saved yet; this is tried every second.")
        else:
            self._unwritten = False
            self._failure = None


def _warn(message: str) -> None:
    warnings.warn(message, PocketsimWarning, stacklevel=2)
