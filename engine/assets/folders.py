"""A game's folders as the phone sees them, and which of the files there are the game's.

Letter case matters, whatever the host's file system thinks. All that lists a game's files does so through here.
"""

from __future__ import annotations

import fnmatch
import os
import re
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path, PureWindowsPath

from engine.assets.names import IMAGE_SUFFIXES, nfc, own_stem, split_mark, split_suffix
from engine.errors import AssetError

MAX_DEPTH = 12
MAX_FOLDERS = 2000
MAX_FOLDERS_BESIDE = 40  # with more beside a game's file, it is probably in a home or downloads folder

RESULTS = "pocketsim-results"  # the folder for sessions, screenshots and what failing tests leave
SITE_MANIFEST = "pocketsim-site.json"  # lists the files of an exported site

STARTER = "starter"  # the names of the art that ships with the engine begin with this folder
STARTER_FOLDER = Path(__file__).with_name(STARTER)

# What lies among a game's files and is no part of the game. Nor is any file or folder whose name begins with a dot.
_SKIPPED_FOLDERS = ("__pycache__", "__MACOSX", "node_modules", "site-packages", "*.egg-info", RESULTS)
_SKIPPED_FILES = ("*.pyc", "*~", "#*#", "Thumbs.db", "desktop.ini")
_SKIPPED_FOLDER_MARKERS = frozenset({"pyvenv.cfg", "conda-meta", SITE_MANIFEST})  # environments and exported sites
_SKIPPED_FOLDER_PATTERN = re.compile("|".join(map(fnmatch.translate, (".*", *_SKIPPED_FOLDERS))), re.IGNORECASE)
_SKIPPED_FILE_PATTERN = re.compile("|".join(map(fnmatch.translate, (".*", *_SKIPPED_FILES))), re.IGNORECASE)

# No file system replaces several files in one step. So `pocketsim pack` commits its whole output by renaming one folder
# to this name, and then moves the files out of it. If it is killed meanwhile, readers take what is left there in place
# of the files beside it; an empty file stands for one that is to be deleted.
PENDING = ".pending-pack"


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
                if entry.is_dir():
                    self.folders[nfc(entry.name)] = entry.name
                else:
                    self.files[nfc(entry.name)] = entry.name
        if PENDING in self.folders:
            changes = dict.fromkeys(self.files.values(), True) | pending_changes(path)
            self.files = {nfc(name): name for name in sorted(changes) if changes[name]}
        for name in (*self.files, *self.folders):
            self.by_folded.setdefault(name.casefold(), []).append(name)

    def game_files(self) -> dict[str, Path]:
        """The files by their composed names, without hidden ones and what editors and systems leave."""
        return {name: self.path / stored for name, stored in self.files.items() if not is_skipped_file(name)}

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

    def subfolders(
        self,
        root: Listing,
        depth: int = MAX_DEPTH,
        *,
        every_link: bool = False,
        skip: Callable[[Path], bool] | None = None,
    ) -> Iterator[tuple[str, Listing]]:
        """`root` and the game's folders under it, shallowest first, each with what its files' names start with.

        A folder that several links lead to comes once, unless `every_link`. `skip` leaves out more folders.
        """
        queue: deque[tuple[str, Path, tuple[str, ...]]] = deque([("", root.path, ())])
        seen: set[str] = set()
        while queue:
            prefix, path, real_parents = queue.popleft()
            real = os.path.realpath(path)
            if real in (real_parents if every_link else seen):  # links can lead in a circle
                continue
            seen.add(real)
            listing = self.listing(path)
            if prefix and not _SKIPPED_FOLDER_MARKERS.isdisjoint(listing.by_folded):
                continue
            yield prefix, listing
            if len(real_parents) < depth:
                for name, stored in listing.folders.items():
                    if not is_skipped_folder(name) and not (skip and skip(path / stored)):
                        queue.append((f"{prefix}{name}/", path / stored, (*real_parents, real)))

    def walk(self, root: Listing, depth: int = MAX_DEPTH, most: int = MAX_FOLDERS) -> Iterator[tuple[str, Path]]:
        """The game's files in the first `most` folders from `root`, each with its name from there."""
        for prefix, listing in islice(self.subfolders(root, depth), most):
            for name, path in listing.game_files().items():
                yield prefix + name, path

    def scan(self) -> dict[str, Path]:
        """The files that are surely the game's: all of assets/, and what lies close beside its code."""
        *assets, beside = self.roots
        depth = 0 if assets or len(beside.folders) > MAX_FOLDERS_BESIDE else 2
        files = dict(self.walk(beside, depth, 4 * MAX_FOLDERS_BESIDE))
        for root in assets:
            files.update(self.walk(root))
        return files


def files_under(folder: Path) -> list[Path]:
    """A game's files in a folder and those inside it, as they are now."""
    folders = Folders(folder)
    return [path for _, path in folders.walk(folders.listing(folder))]


def is_skipped_folder(name: str) -> bool:
    """Whether a folder of this name belongs to a tool, and not to the game."""
    return _SKIPPED_FOLDER_PATTERN.match(name) is not None


def is_skipped_file(name: str) -> bool:
    """Whether a file of this name is hidden, or was left by an editor or a system."""
    return _SKIPPED_FILE_PATTERN.match(name) is not None


def current_version(path: Path) -> Path:
    """Where to read `path`'s content from."""
    pending = path.parent / PENDING / path.name
    return pending if os.path.isfile(pending) else path


def pending_changes(folder: Path) -> dict[str, bool]:
    """The name of each file that is waiting, and whether it is to exist."""
    with suppress(OSError), os.scandir(folder / PENDING) as entries:
        return {entry.name: entry.stat().st_size > 0 for entry in entries}
    return {}


def find_page(owner: Path, named: str, folders: Folders | None = None, index: int = 0, count: int = 1) -> Path:
    """The picture that the file `owner` calls `named`, its page number `index` of `count`.

    Tools write the path on the artist's machine, so its last part is tried too. So are other extensions, for a
    picture that was converted; for `owner@2x`, the picture's own @2x; and last the owner's own name, for files that
    were renamed after export.
    """
    folders = Folders(owner.parent) if folders is None else folders
    written = PureWindowsPath(nfc(named))
    own = nfc(own_stem(owner))
    stem, suffix = split_suffix(written.name or f"{own}.png")
    stems = [stem] if split_mark(stem)[1] else [stem + split_mark(own)[1], stem]
    here = folders.listing(owner.parent)
    below = [] if written.anchor else [here]
    for step in written.parts[:-1]:
        below = [child for listing in below for child in folders.inside(listing, step)]

    def find(stems: list[str], any_case: bool = False) -> Path | None:
        names = (each + ending for each in stems for ending in (suffix, ""))
        paths = (at.file(name, (*IMAGE_SUFFIXES, ""), any_case) for name in names for at in (*below, here))
        return next((path for path in paths if path and path != owner), None)

    numbered = [f"{own}_{index}", f"{own}-{index}"]
    if path := find(stems) or find([own, *numbered] if count == 1 else numbered):
        return path
    if path := find(stems, any_case=True):
        raise AssetError(
            f"{owner} needs the picture {stem + suffix}, but the file is {path.name}; "
            "names are case-sensitive on the phone. Rename the file."
        )
    raise AssetError(f"{owner} needs the picture {stem + suffix}, which is not in {owner.parent}. Put it there.")
