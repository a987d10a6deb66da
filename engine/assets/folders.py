"""A game's folders as the phone sees them: letter case matters, whatever the host's file system thinks."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from engine.assets.names import nfc, split_suffix
from engine.assets.pending import PENDING, pending_changes

MAX_DEPTH = 12
MAX_FOLDERS = 2000
MAX_FOLDERS_BESIDE = 40  # with more beside a game's file, it is probably in a home or downloads folder
NOT_ASSETS = frozenset({"__pycache__", "__MACOSX", "node_modules", "site-packages"})


class Listing:
    """One folder's entries: the composed name of each, to its name on disk."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.files: dict[str, str] = {}
        self.folders: dict[str, str] = {}
        self.by_folded: dict[str, list[str]] = {}
        try:
            with os.scandir(path) as scan:
                entries = sorted(scan, key=lambda entry: entry.name)
        except OSError:
            return
        for entry in entries:
            with suppress(OSError):
                (self.folders if entry.is_dir() else self.files)[nfc(entry.name)] = entry.name
        if PENDING in self.folders:
            changes = dict.fromkeys(self.files.values(), True) | pending_changes(path)
            self.files = {nfc(name): name for name in sorted(changes) if changes[name]}
        for name in (*self.files, *self.folders):
            self.by_folded.setdefault(name.casefold(), []).append(name)

    def file(self, name: str, suffixes: tuple[str, ...], any_case: bool = False) -> Path | None:
        """`name` with one of `suffixes`, its own if it has one. The case of a suffix left unsaid is free."""
        for suffix in ("",) if split_suffix(name, suffixes)[1] else suffixes:
            for found in self.by_folded.get((name + suffix).casefold(), ()):
                if found in self.files and (any_case or found.startswith(name)):
                    return self.path / self.files[found]
        return None


class Folders:
    """Lists each folder once, and only when a look-up needs it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._listings: dict[Path, Listing] = {}

    def listing(self, path: Path) -> Listing:
        """The entries of any folder."""
        if path not in self._listings:
            self._listings[path] = Listing(path)
        return self._listings[path]

    @property
    def roots(self) -> list[Listing]:
        """Where names start from: assets/ if there is one, then the game's own folder."""
        beside = self.listing(self.folder)
        return [*self.inside(beside, "assets"), beside]

    def inside(self, parent: Listing, name: str, any_case: bool = False) -> list[Listing]:
        """The folders called `name` in `parent`."""
        names = parent.by_folded.get(name.casefold(), []) if any_case else [name]
        return [self.listing(parent.path / parent.folders[found]) for found in names if found in parent.folders]

    def find(self, name: str, suffixes: tuple[str, ...], any_case: bool = False) -> Path | None:
        """The file that a game means by `name`."""
        *steps, leaf = name.split("/")
        listings = self.roots
        for step in steps:
            listings = [child for listing in listings for child in self.inside(listing, step, any_case)]
        return next(filter(None, (listing.file(leaf, suffixes, any_case) for listing in listings)), None)

    def along(self, name: str) -> Iterator[tuple[Listing, str]]:
        """Each folder on the way to `name`, with what the name is from there."""
        for root in self.roots:
            listings = [root]
            rest = name
            while listings:
                yield listings[0], rest
                step, _, rest = rest.partition("/")
                listings = self.inside(listings[0], step) if rest else []

    def walk(self, root: Listing, depth: int = MAX_DEPTH, most: int = MAX_FOLDERS) -> Iterator[tuple[str, Path]]:
        """The files under `root`, shallowest first, each with its name from there. Tools' folders are skipped."""
        queue = deque([("", root.path)])
        seen: set[str] = set()  # links can lead in a circle
        while queue and len(seen) < most:
            prefix, path = queue.popleft()
            real = os.path.realpath(path)
            if real in seen:
                continue
            seen.add(real)
            listing = self.listing(path)
            if prefix and ("pyvenv.cfg" in listing.files or "conda-meta" in listing.folders):
                continue
            yield from ((prefix + name, path / stored) for name, stored in listing.files.items() if name[0] != ".")
            if prefix.count("/") < depth:
                kept = (name for name in listing.folders if name[0] != "." and name not in NOT_ASSETS)
                queue.extend((f"{prefix}{name}/", path / listing.folders[name]) for name in kept)

    def scan(self) -> dict[str, Path]:
        """The files that are surely the game's: all of assets/, and what lies close beside its code."""
        *assets, beside = self.roots
        depth = 0 if assets or len(beside.folders) > MAX_FOLDERS_BESIDE else 2
        files = dict(self.walk(beside, depth, 4 * MAX_FOLDERS_BESIDE))
        for root in assets:
            files.update(self.walk(root))
        return files
