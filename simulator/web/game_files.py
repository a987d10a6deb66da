"""Chooses the files that go into a site: the game's code and assets, and nothing else that lies beside them."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from pathlib import Path

from engine.assets.names import ATLAS_SUFFIXES
from simulator.recording.format import FORMAT as RECORDING_FORMAT
from simulator.web.errors import ExportError
from simulator.web.output import MANIFEST
from simulator.web.sources import Sources

MAX_FILES = 20_000
MAX_BYTES = 500 << 20

_SKIPPED_FOLDERS = ("__pycache__", "__MACOSX", "node_modules", "site-packages", "pocketsim-results", "*.egg-info")
_TEST_FOLDERS = ("test", "tests", "screenshots", "recordings", "build", "dist", "venv")  # skipped outside assets/
_FOLDER_MARKERS = ("pyvenv.cfg", "conda-meta", MANIFEST)
_SKIPPED_FILES = ("test_*.py", "*_test.py", "conftest.py", "*.pyc", "*~", "#*", "Thumbs.db", "desktop.ini")
_MEDIA = (
    ".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tga", ".webp", ".tif", ".tiff", ".pvr", ".pvr.gz", ".ccz", ".ttf",
    ".otf", ".wav", ".caf", ".aif", ".aiff", ".aifc", ".ogg", ".mp3", ".flac",
)  # fmt: skip
_DESCRIPTIONS = (".json", ".xml", ".plist", ".fnt", ".pex", ".tmx", ".tsx", ".tmj", ".tsj", ".tx", ".tj")
# What marks a .json or .xml file as an atlas, a font or a tile set, which a game can use without naming it.
_ART_DESCRIPTION = re.compile(rb'"(frames|textures|tilewidth)"\s*:|<(TextureAtlas|font|tileset)\b')


def walk(folder: Path, *, is_assets: bool = False) -> Iterator[Path]:
    """The files under `folder`, without dot files, virtual environments, tests and exported sites."""
    seen = set()  # links can lead in a circle
    count = 0
    for parent, folders, files in os.walk(folder, followlinks=True):
        here = Path(parent)
        if here.resolve() in seen or (here != folder and any((here / name).exists() for name in _FOLDER_MARKERS)):
            folders.clear()
            continue
        seen.add(here.resolve())
        in_assets = is_assets or here.is_relative_to(folder / "assets")
        skipped = _SKIPPED_FOLDERS if in_assets else (*_SKIPPED_FOLDERS, *_TEST_FOLDERS)
        folders[:] = sorted(name for name in folders if not _matches(name, skipped))
        count += len(files) + 1
        if count > MAX_FILES:
            raise ExportError(f"{folder} holds over {MAX_FILES:,} files. Move the game into a folder of its own.")
        yield from (here / name for name in sorted(files) if not _matches(name, _SKIPPED_FILES))


def choose_files(folder: Path, assets: Path | None, sources: Sources, include: Iterable[str] = ()) -> list[Path]:
    """The game's code, all of its assets folder, the art beside its code, and the data files that the code names.

    `assets` is the game's own choice of folder, if any. `include` adds files by glob patterns from `folder`.
    """
    named = {word for text in sources.strings for word in re.split(r"[/\\]", text)}
    chosen = set(sources.files)
    if assets is not None and assets != folder:
        chosen.update(path for path in walk(assets, is_assets=True) if _is_data(path))
    has_assets_folder = bool(assets and assets != folder) or (folder / "assets").is_dir()
    other_art = []
    for path in filter(_is_data, walk(folder)):
        relative = path.relative_to(folder)
        is_named = not named.isdisjoint([*relative.parts, _stem(path)])
        if relative.parts[0] == "assets" or is_named:
            chosen.add(path)
        elif _is_art(path):
            # Without an assets folder, the engine looks for atlases two folders deep.
            is_atlas = not has_assets_folder and len(relative.parts) <= 3 and path.suffix.lower() in ATLAS_SUFFIXES
            if len(relative.parts) == 1 or is_atlas:
                chosen.add(path)
            else:
                other_art.append(path)
    chosen |= _referred_to(chosen, other_art)
    for pattern in include:
        chosen.update(_included(folder, pattern))
    if (size := sum(path.stat().st_size for path in chosen)) > MAX_BYTES:
        largest = max(chosen, key=lambda path: path.stat().st_size)
        raise ExportError(
            f"The game's files come to {size >> 20:,} MiB, and a page can hold {MAX_BYTES >> 20} MiB. "
            f"Move out what it does not use: the largest is {largest}."
        )
    return sorted(chosen)


def _referred_to(files: set[Path], candidates: list[Path]) -> set[Path]:
    """The candidates that an atlas, a font or a map among `files` needs, directly or through another."""
    found: set[Path] = set()
    queue = list(files) if candidates else []
    while queue:
        file = queue.pop()
        if file.suffix.lower() in _DESCRIPTIONS:
            text = _head(file, 16 << 20).replace(b"\0", b"")
            needed = {
                path
                for path in set(candidates) - found
                if os.fsencode(_stem(path) + path.suffix) in text
                or os.fsencode(path.name) in text
                or (path.parent, _stem(path)) == (file.parent, _stem(file))
            }
            found |= needed
            queue += needed
    return found


def _matches(name: str, patterns: Iterable[str]) -> bool:
    return name.startswith(".") or any(fnmatch(name, pattern) for pattern in patterns)


def _stem(path: Path) -> str:
    return re.split(r"[.@]", path.name)[0]


def _is_data(path: Path) -> bool:
    if path.suffix in (".py", ".pyw") or not path.is_file():
        return False
    return RECORDING_FORMAT.encode() not in _head(path, 200).replace(b"\0", b"")  # in UTF-16 too


def _is_art(path: Path) -> bool:
    name = path.name.lower()
    if name.endswith((".json", ".xml")):
        return bool(_ART_DESCRIPTION.search(_head(path, 1 << 16).replace(b"\0", b"")))
    return name.endswith((*_MEDIA, *_DESCRIPTIONS)) and not name.startswith("screenshot")


def _head(path: Path, size: int) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        raise ExportError(f"Cannot read {path}: {error.strerror}.") from None


def _included(folder: Path, pattern: str) -> list[Path]:
    if not pattern.strip(".") or Path(pattern).anchor:
        raise ExportError(f"--include {pattern!r}: give a pattern inside the game's folder, such as 'levels/*.txt'.")
    matches = [Path(os.path.normpath(path)) for path in folder.glob(pattern)]
    files = [file for path in matches for file in (walk(path, is_assets=True) if path.is_dir() else [path])]
    if not files:
        raise ExportError(f"--include {pattern!r} matches no file in {folder}.")
    return files
