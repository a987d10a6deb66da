"""Notices when a game's source or art is saved."""

from __future__ import annotations

import queue
import threading
import warnings
from collections.abc import Collection
from pathlib import Path

from engine.errors import PocketsimWarning
from simulator.window.keepsakes import RESULTS

# Other files, such as a log or scores that the game itself writes, count only in assets/ or once they are loaded.
SOURCE_AND_ART = {
    ".py", ".pyw", ".png", ".jpg", ".jpeg", ".pvr", ".gz", ".ccz", ".plist", ".xml", ".fnt", ".ttf", ".otf", ".yaml",
    ".yml", ".wav", ".aif", ".aiff", ".ogg", ".mp3", ".caf",
}  # fmt: skip


class Watcher:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._changes: queue.SimpleQueue[Path] = queue.SimpleQueue()
        self._stop, self._ready = threading.Event(), threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)
        self._thread.start()
        self._ready.wait(2)

    def saved(self, loaded: Collection[Path] = ()) -> list[Path]:
        """The game's files that changed since the last call."""
        paths = {self._changes.get() for _ in range(self._changes.qsize())}
        return sorted(path for path in paths if path in loaded or self._is_the_games(path))

    def close(self) -> None:
        self._stop.set()
        self._thread.join()

    def _is_the_games(self, path: Path) -> bool:
        parts = path.relative_to(self._folder).parts if path.is_relative_to(self._folder) else (path.name,)
        if not parts or any(part.startswith((".", "#")) or part == RESULTS for part in parts):
            return False
        return path.suffix.lower() in SOURCE_AND_ART or (parts[0] == "assets" and path.is_file())

    def _watch(self) -> None:
        from watchfiles import watch

        for recursive in (True, False):  # a game in the home folder has more beneath it than the system will watch
            try:
                for changes in watch(
                    self._folder, stop_event=self._stop, recursive=recursive, rust_timeout=50, yield_on_timeout=True,
                    ignore_permission_denied=True, raise_interrupt=False,
                ):  # fmt: skip
                    self._ready.set()
                    for _, path in changes:
                        self._changes.put(Path(path))
                return
            except (OSError, RuntimeError) as error:
                scope = "the folders inside " * recursive
                warnings.warn(f"Cannot watch {scope}{self._folder}: {error}", PocketsimWarning, stacklevel=1)
        self._ready.set()
