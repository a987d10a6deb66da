"""Notices when a game's source or art is saved."""

from __future__ import annotations

import queue
import threading
import warnings
from pathlib import Path

from engine.assets.folders import is_skipped_file, is_skipped_folder
from engine.assets.names import ASSET_SUFFIXES, has_suffix, is_code
from engine.errors import PocketsimWarning
from simulator.session.session import Session


class Watcher:
    """A thread for each of a game's folders, which collects the files that change."""

    def __init__(self) -> None:
        self._changes: queue.SimpleQueue[tuple[Path, Path]] = queue.SimpleQueue()
        self._stop = threading.Event()
        self._threads: dict[Path, threading.Thread] = {}
        self._trees: list[Path] = []  # the folders that are watched with all inside them
        self._followed: set[Path] = set()  # the assets that the game had loaded at the last `follow`

    def follow(self, session: Session) -> None:
        """Watch the game's folder, and any other that its code or assets were loaded from."""
        app = session.app
        game = session.device.game
        if app.file is None:
            return
        sources = [path.parent for path in app.namespace.digests] if app.namespace else []
        for folder in [app.folder, *sources, *([game.assets.resolve()] if game and game.assets else [])]:
            self._start(folder, recursive=True)
        self._followed = set(_loaded(session))
        for folder in {path.resolve().parent for path in self._followed}:  # a map may name a tileset anywhere
            self._start(folder, recursive=False)

    def saved(self, session: Session) -> list[Path]:
        """The game's files that changed since the last call."""
        if self._threads and not _loaded(session) <= self._followed:
            self.follow(session)
        if self._changes.empty():
            return []
        loaded = {path.resolve() for path in self._followed}
        changes = {self._changes.get() for _ in range(self._changes.qsize())}
        return sorted({path for folder, path in changes if path in loaded or _belongs_to_game(path, folder)})

    def stop(self) -> None:
        """Stop watching."""
        self._stop.set()
        while self._threads:
            self._threads.popitem()[1].join()
        self._stop.clear()
        self._trees = []

    def _start(self, folder: Path, recursive: bool) -> None:
        if folder.is_dir() and folder not in self._threads and not any(map(folder.is_relative_to, self._trees)):
            ready = threading.Event()
            self._threads[folder] = threading.Thread(target=self._watch, args=(folder, recursive, ready), daemon=True)
            self._threads[folder].start()
            if recursive:
                self._trees.append(folder)
            ready.wait(2)

    def _watch(self, folder: Path, is_tree: bool, ready: threading.Event) -> None:
        from watchfiles import Change, watch  # on this thread, so that the window does not wait for it

        # A game in the home folder has more beneath it than the system will watch.
        for recursive in (True, False) if is_tree else (False,):
            try:
                for changes in watch(
                    folder,
                    stop_event=self._stop,
                    recursive=recursive,
                    rust_timeout=50,
                    yield_on_timeout=True,
                    ignore_permission_denied=True,
                    raise_interrupt=False,
                ):
                    ready.set()
                    for change, name in changes:
                        # A new folder may be filled before the system watches it.
                        for path in [Path(name), *(Path(name).rglob("*") if change == Change.added else ())]:
                            self._changes.put((folder, path))
                return
            except (OSError, RuntimeError) as error:
                scope = "the folders inside " if recursive else ""
                warnings.warn(f"Cannot watch {scope}{folder}: {error}", PocketsimWarning, stacklevel=1)
        ready.set()


def _loaded(session: Session) -> set[Path]:
    return session.device.runtime.library.used if session.device.runtime else set()


def _belongs_to_game(path: Path, folder: Path) -> bool:
    parts = path.relative_to(folder).parts if path.is_relative_to(folder) else (path.name,)
    if not parts or any(map(is_skipped_folder, parts[:-1])) or is_skipped_file(path.name):
        return False
    if parts[0] == "assets" and path.is_file():
        return True
    # A game may write its scores as JSON, so elsewhere such a file counts only once the engine has loaded it.
    return is_code(path) or (has_suffix(path, ASSET_SUFFIXES) and not has_suffix(path, (".json",)))
