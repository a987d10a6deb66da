"""Notices when a game's source or art is saved."""

from __future__ import annotations

import queue
import threading
import warnings
from pathlib import Path

from engine.errors import PocketsimWarning
from simulator.driver.session import Session
from simulator.window.keepsakes import RESULTS

# Other files, such as a log or scores that the game itself writes, count only in assets/ or once they are loaded.
SOURCE_AND_ART = {
    ".py", ".pyw", ".png", ".jpg", ".jpeg", ".pvr", ".gz", ".ccz", ".plist", ".xml", ".fnt", ".ttf", ".otf", ".yaml",
    ".yml", ".wav", ".aif", ".aiff", ".ogg", ".mp3", ".caf",
}  # fmt: skip


class Watcher:
    def __init__(self) -> None:
        self._changes: queue.SimpleQueue[tuple[Path, Path]] = queue.SimpleQueue()
        self._stop = threading.Event()
        self._threads: dict[Path, threading.Thread] = {}

    def follow(self, session: Session) -> None:
        """Watch the game's folder, and any other that its code or art has turned out to lie in."""
        app, game = session.app, session.device.game
        if app.file is None:
            return
        sources = [path.parent for path in app.namespace.digests] if app.namespace else []
        for folder in [app.folder, *sources, *([game._assets.resolve()] if game and game._assets else [])]:
            if folder.is_dir() and not any(map(folder.is_relative_to, self._threads)):
                ready = threading.Event()
                self._threads[folder] = threading.Thread(target=self._watch, args=(folder, ready), daemon=True)
                self._threads[folder].start()
                ready.wait(2)

    def saved(self, session: Session) -> list[Path]:
        """The game's files that changed since the last call."""
        if self._changes.empty():
            return []
        loaded = session.device.runtime.library.used if session.device.runtime else set()
        changes = {self._changes.get() for _ in range(self._changes.qsize())}
        return sorted({path for folder, path in changes if path in loaded or _is_the_games(path, folder)})

    def stop(self) -> None:
        self._stop.set()
        while self._threads:
            self._threads.popitem()[1].join()
        self._stop.clear()

    def _watch(self, folder: Path, ready: threading.Event) -> None:
        from watchfiles import Change, watch

        for recursive in (True, False):  # a game in the home folder has more beneath it than the system will watch
            try:
                for changes in watch(
                    folder, stop_event=self._stop, recursive=recursive, rust_timeout=50, yield_on_timeout=True,
                    ignore_permission_denied=True, raise_interrupt=False,
                ):  # fmt: skip
                    ready.set()
                    for change, name in changes:
                        # A new folder may be filled before the system watches it.
                        for path in [Path(name), *(Path(name).rglob("*") if change == Change.added else ())]:
                            self._changes.put((folder, path))
                return
            except (OSError, RuntimeError) as error:
                scope = "the folders inside " * recursive
                warnings.warn(f"Cannot watch {scope}{folder}: {error}", PocketsimWarning, stacklevel=1)
        ready.set()


def _is_the_games(path: Path, folder: Path) -> bool:
    parts = path.relative_to(folder).parts if path.is_relative_to(folder) else (path.name,)
    if not parts or any(part.startswith((".", "#")) or part == RESULTS for part in parts):
        return False
    return path.suffix.lower() in SOURCE_AND_ART or (parts[0] == "assets" and path.is_file())
