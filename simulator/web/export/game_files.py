"""Chooses the files that go into a site: what the game needs, and nothing that merely lies beside it."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from engine.assets.folders import Folders
from engine.assets.names import is_code, nfc, split_suffix
from engine.errors import AssetError
from engine.files import shell_path
from simulator.recording.format import FORMAT as RECORDING_FORMAT
from simulator.web.errors import ExportError
from simulator.web.export.art_files import ArtFiles, is_media
from simulator.web.export.mentions import Mentions, matcher
from simulator.web.export.private_files import GitIgnore, has_credential_name, secret_in
from simulator.web.export.sources import Sources
from simulator.web.export.trial import TrialPlay

MAX_FILES = 20_000
MAX_BYTES = 500 << 20

_TEST_FOLDERS = ("test", "tests", "screenshots", "recordings", "build", "dist", "venv")  # skipped outside assets/
_TEST_FILES = ("test_*.py", "*_test.py", "conftest.py")
_READS_BY_PATH = {"open", "load_image", "asset_path", "read_bytes", "glob", "rglob", "exists", "is_file", "isfile"}
_LISTS_FOLDERS = {"listdir", "iterdir", "scandir"}
_LOADS_CATALOGUES = {"gettext", "translation", "install", "GNUTranslations"}
_MEDIA_HEAD_BYTES = 1 << 14  # enough to tell a key that is named as a picture
_MAX_NAMES_SHOWN = 8
_NOT_SEEN_OPENED = "the game opens files by computed names, but was not seen to open this"


@dataclass(frozen=True)
class Selection:
    """The files to pack, and why each that the game might want is left out."""

    files: list[Path]
    left_out: dict[Path, str]
    problems: list[str]  # with art whose own files could not all be found
    read_whole: set[Path]  # those whose own bytes the game or the engine may need, and not only their pixels


def walk(folder: Path, *, is_assets: bool = False) -> Iterator[Path]:
    """The game's files under `folder`, without its tests."""

    def is_for_tests(path: Path) -> bool:
        return path.name in _TEST_FOLDERS and not is_assets and not path.is_relative_to(folder / "assets")

    folders = Folders(folder)
    count = 0
    for _, listing in folders.subfolders(folders.listing(folder), sys.maxsize, every_link=True, skip=is_for_tests):
        count += len(listing.files) + 1
        if count > MAX_FILES:
            raise ExportError(f"{folder} holds over {MAX_FILES:,} files. Move the game into a folder of its own.")
        for name, path in listing.game_files().items():
            if os.path.isfile(path) and not any(fnmatchcase(name.lower(), pattern) for pattern in _TEST_FILES):
                yield path


def describe_left_out(left_out: dict[Path, str], folder: Path) -> list[str]:
    """Lines that say what was left out and why, and how to add it."""
    by_reason: dict[str, list[str]] = {}
    for path, reason in sorted(left_out.items()):
        by_reason.setdefault(reason, []).append(_name_from(folder, path))
    lines = []
    for reason, names in by_reason.items():
        more = f" and {len(names) - _MAX_NAMES_SHOWN:,} more" if len(names) > _MAX_NAMES_SHOWN else ""
        lines.append(f"  {', '.join(names[:_MAX_NAMES_SHOWN])}{more}: {reason}.")
    if not lines:
        return []
    example = shell_path(_name_from(folder, min(left_out)))
    if len(left_out) > 1 or os.path.isabs(example.strip("'\"")):
        example = "PATH"
    return ["Left out:", *lines, f"If the game needs one, and every player may read it, add it: --include {example}"]


class FileChooser:
    """Decides on each of a game's files. `include` holds glob patterns from the folder of its script, `main`."""

    def __init__(self, main: Path, include: Iterable[str] = (), *, bundled: bool = False) -> None:
        self._folder = main.parent
        self._git = None if bundled else GitIgnore(main)  # an installed copy lies wherever pip put it
        self._art = ArtFiles(self._folder)
        self._homes = [self._folder]  # where the game's own data may lie
        self._left_out: dict[Path, str] = {}
        self._problems: list[str] = []
        self._included: set[Path] = set()
        self._exact: set[Path] = set()  # a credential is never swept in by a wildcard or a folder
        for pattern in include:
            self._included.update(_included(self._folder, pattern))
            self._exact.add(Path(os.path.normpath(self._folder / pattern)))
        self.sources = Sources(main, self._allows_code)
        self._homes.append(self.sources.root)
        self._refuse_missing_code()

    def choose(self, assets: Path | None = None, trial: TrialPlay | None = None) -> Selection:
        """`assets` is the game's own choice of folder, if any, and `trial` says what it read when it was played."""
        trial = trial or TrialPlay()
        if assets:
            self._art = ArtFiles(assets)
            self._homes.append(assets.resolve())
        for path in sorted(self._included | trial.modules | trial.opened):
            if is_code(path):
                self.sources.add(path)
        self._refuse_missing_code()

        wanted = self._included | trial.opened | trial.assets | set(filter(is_media, trial.inspected))
        for base in dict.fromkeys([self._folder, assets or self._folder]):
            wanted |= self._wanted_in(base)
        wanted |= {atlas.path for _, atlas in self._art.library.atlases.atlases}
        if not self.sources.names.isdisjoint(_LOADS_CATALOGUES):
            wanted |= self._catalogues()
        chosen = self._with_needs(wanted - self.sources.files)
        chosen = self._without_replaced(chosen, self._included | trial.opened) | self.sources.files

        size = sum(path.stat().st_size for path in chosen)
        if size > MAX_BYTES:
            largest = max(chosen, key=lambda path: path.stat().st_size)
            raise ExportError(
                f"The game's files come to {size >> 20:,} MiB, and a page can hold {MAX_BYTES >> 20} MiB. "
                f"Move out what it does not use: the largest is {largest}."
            )
        left_out = {path: reason for path, reason in self._left_out.items() if path not in chosen}
        problems = list(dict.fromkeys(self._problems))
        return Selection(sorted(chosen), left_out, problems, self._read_whole(chosen, trial))

    def _read_whole(self, chosen: set[Path], trial: TrialPlay) -> set[Path]:
        """The engine reads a loose picture that has been packed, to see that it has not changed since."""
        opened = matcher(nfc(name) for name in self.sources.opened_names)
        named = {path for path in chosen if opened.fullmatch(nfc(path.name))}
        return named | trial.opened | self._art.replaced(chosen).keys()

    def _catalogues(self) -> set[Path]:
        """The compiled translations of every language, since a trial opens only one."""
        return {path for path in walk(self._folder) if _is_catalogue(path)}

    def _wanted_in(self, base: Path) -> set[Path]:
        """All of an assets folder. Of a folder that holds the code, the art at its top and what the code names."""
        is_assets = not self._folder.is_relative_to(base)
        mentions = Mentions(self.sources.paths)
        wanted = {path for path in mentions.files_from(base) if not _is_recording(path)}
        for path in walk(base, is_assets=is_assets):
            name = PurePosixPath(nfc(path.relative_to(base).as_posix()))
            if is_code(path):
                if self.sources.imports_by_name and path.is_relative_to(self._folder):
                    self._left_out.setdefault(path, "the game imports modules by name, but was not seen to import this")
            elif _is_recording(path):
                continue
            elif is_assets or name.parts[0] == "assets" or mentions.names_file(name):
                wanted.add(path)
            elif path.suffix in (".po", ".pot"):  # a translator's files, which gettext does not read
                continue
            elif self._art.is_art(path):
                is_beside_code = len(name.parts) == 1 and not name.name.lower().startswith("screenshot")
                if is_beside_code or mentions.names_art(name):
                    wanted.add(path)
                elif len(name.parts) > 1:
                    self._left_out.setdefault(path, "art or sound outside assets/ that the code does not name")
            elif mentions.resembles(name):
                self._left_out.setdefault(path, self._objection(path) or "a string matches only a part of its path")
            elif self.sources.opens_computed_names:
                self._left_out.setdefault(path, self._objection(path) or _NOT_SEEN_OPENED)
        return wanted

    def _with_needs(self, wanted: set[Path]) -> set[Path]:
        """Those that may be published, and the files that they need, directly or through another."""
        chosen = set()
        seen = set(wanted)
        queue = sorted(wanted)
        while queue:
            path = queue.pop()
            if reason := self._objection(path):
                self._left_out[path] = reason
                continue
            chosen.add(path)
            needs = self._needs(path) - seen
            seen |= needs
            queue += needs
        return chosen

    def _needs(self, path: Path) -> set[Path]:
        try:
            needs = {Path(os.path.abspath(each)) for each in self._art.needs(path)}
        except AssetError as error:
            self._problems.append(f"{error} The game will fail if it uses {path.name}.")
            return set()
        text = b"" if is_media(path) or not needs else read(path)
        for each in needs:
            if each.parent != path.parent and b'"' + os.fsencode(each.as_posix()) in text:
                raise ExportError(f"{path} names {each} by its full path, which a browser lacks. Make it relative.")
        return needs

    def _without_replaced(self, chosen: set[Path], kept: set[Path]) -> set[Path]:
        """Swap loose art for the pages that `pocketsim pack` made of it, unless the game may read the file itself."""
        replaced = self._art.replaced(chosen)
        if not self.sources.names.isdisjoint(_READS_BY_PATH):
            named = matcher(PurePosixPath(each).name for each in self.sources.paths if split_suffix(each)[1])
            kept = kept | {path for path in replaced if named.fullmatch(path.name)}
        if not self.sources.names.isdisjoint(_LISTS_FOLDERS):
            kept = chosen
        for path in chosen - replaced.keys():
            if path.suffix.lower() == ".fnt":
                kept = kept | self._needs(path)
        pages = self._with_needs({page for pages in replaced.values() for page in pages} - chosen)
        for path in replaced:
            self._left_out.pop(path, None)
        return (chosen | pages) - (replaced.keys() - kept)

    def _allows_code(self, path: Path) -> bool:
        if reason := self._objection(path):
            self._left_out[path] = reason
        return reason is None

    def _refuse_missing_code(self) -> None:
        if missing := {path: self._left_out[path] for path in self.sources.withheld}:
            lines = describe_left_out(missing, self._folder)[1:]
            raise ExportError("\n".join(["The game runs code that is not published unless you ask:", *lines]))

    def _objection(self, path: Path) -> str | None:
        """Why a file may not be published, if it may not. A link is judged by its target too."""
        if path in self._exact:
            return None
        real = path.resolve()
        if has_credential_name(path) or has_credential_name(real):
            return "named like a key or a credential"
        if kind := secret_in(read(path, _MEDIA_HEAD_BYTES if is_media(real) else MAX_BYTES)):
            return f"holds {kind}"
        if path in self._included or (self._art.is_art(path) and self._art.is_art(real)):
            return None
        is_built = _is_catalogue(path) and _is_catalogue(real)  # the usual .gitignore for Python has *.mo
        if self._git and not is_built and (self._git.ignores(path) or self._git.ignores(real)):
            return "ignored by git"
        if is_code(path) and is_code(real) and path.is_relative_to(self._folder):
            return None
        home = max((home for home in self._homes if real.is_relative_to(home)), default=None)
        if home is None:
            return None if real == path and is_code(path) else "data from outside the game's folder"
        return "hidden" if any(part.startswith(".") for part in real.relative_to(home).parts) else None


def read(path: Path, size: int = -1) -> bytes:
    """A file's content, or its first `size` bytes."""
    try:
        with path.open("rb") as file:
            return file.read(size if size < 0 else min(size, path.stat().st_size))
    except OSError as error:
        raise ExportError(f"Cannot read {path}: {error.strerror}.") from None


def _name_from(folder: Path, path: Path) -> str:
    return Path(os.path.relpath(path, folder)).as_posix() if path.anchor == folder.anchor else str(path)


def _is_catalogue(path: Path) -> bool:
    return path.suffix == ".mo" and path.parent.name == "LC_MESSAGES"


def _is_recording(path: Path) -> bool:
    return RECORDING_FORMAT.encode() in read(path, 200).replace(b"\0", b"")  # in UTF-16 too


def _included(folder: Path, pattern: str) -> list[Path]:
    if not pattern.strip(".") or Path(pattern).anchor:
        raise ExportError(f"--include {pattern!r}: give a pattern inside the game's folder, such as 'levels/*.txt'.")
    literal = Path(os.path.normpath(folder / pattern))
    if os.path.isfile(literal):
        return [literal]
    matches = [Path(os.path.normpath(path)) for path in folder.glob(pattern)]
    visible = [path for path in matches if "/." in f"/{pattern}".replace("/../", "/") or not _is_hidden(path, folder)]
    files = [file for path in visible for file in (walk(path, is_assets=True) if path.is_dir() else [path])]
    if not files:
        raise ExportError(f"--include {pattern!r} matches no file in {folder}.")
    return files


def _is_hidden(path: Path, folder: Path) -> bool:
    return any(part.startswith(".") and part != ".." for part in _name_from(folder, path).split("/"))
