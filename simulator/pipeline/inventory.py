"""What art a folder holds, sorted into loose pictures, the pages of atlases and fonts, maps and particle files."""

from __future__ import annotations

import re
import sys
import warnings
from collections import defaultdict
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from engine.assets.atlases.atlas import AtlasFile
from engine.assets.atlases.index import AtlasEntry
from engine.assets.bitmap_font import font_pages, is_bitmap_font
from engine.assets.library import AssetLibrary
from engine.assets.names import (
    ANY_FONT_SUFFIXES,
    ATLAS_SUFFIXES,
    FONT_SUFFIXES,
    is_mask,
    natural_order,
    split_mark,
    split_suffix,
)
from engine.errors import AssetError, PocketsimWarning
from engine.text.truetype import load_font
from simulator.pipeline.references import References, references_of

# What tests and headless runs leave among a game's files.
_OUR_OUTPUT = re.compile(r"^screenshot\.png$|(^|/)screenshots/[^/]*test[^/]*/")


class Located(NamedTuple):
    """Where a game's request for a picture leads."""

    source: Path | AtlasEntry | None
    mark: str | None  # of its scale
    warnings: list[str]


class Inventory:
    """A folder's files, by the names that a game in it would use, extensions included. No picture is decoded."""

    def __init__(self, library: AssetLibrary) -> None:
        self.library = library
        folders = library.folders
        *assets, beside = folders.roots
        self.root = (assets[0] if assets else beside).path
        everything = sys.maxsize, sys.maxsize
        near = folders.walk(beside, depth=0) if assets else folders.walk(beside, *everything)
        files = {name: path for name, path in near if not _OUR_OUTPUT.search(name)}
        for root in assets:
            files.update(folders.walk(root, *everything))
        self.files = {name: files[name] for name in sorted(files, key=natural_order)}
        self.names = {path: name for name, path in self.files.items()}

        self.atlases: dict[Path, AtlasFile] = {}
        self.pages: dict[Path, list[Path]] = {}  # of each atlas and font
        self.references: dict[Path, References] = {}  # of each map and particle file
        self.broken: dict[Path, AssetError] = {}
        for path in self.files.values():
            try:
                self._read_description(path)
            except AssetError as error:
                self.broken[path] = error
        self.broken.update(library.atlases.broken)
        pages = {page for pages in self.pages.values() for page in pages}
        self.loose = {
            name: path
            for name, path in self.files.items()
            if split_suffix(name)[1] and not is_mask(name) and path not in pages
        }

    def _read_description(self, path: Path) -> None:
        suffix = path.suffix.lower()
        if suffix in ANY_FONT_SUFFIXES and is_bitmap_font(path):
            self.pages[path] = font_pages(path)
        elif suffix in FONT_SUFFIXES:
            load_font(path)
        elif references := references_of(path, self.library):
            self.references[path] = references
        elif split_suffix(path.name, ATLAS_SUFFIXES)[1] and (atlas := self.library.atlases.read(path)):
            self.atlases[path] = atlas
            self.pages[path] = atlas.pictures(self.library.folders)

    def locate(self, name: str) -> Located:
        """What a game's request for `name` would find, and what it would be warned of."""
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", PocketsimWarning)
            try:
                source, mark = self.library.locate(name) or (None, None)
            except AssetError as error:
                return Located(None, "", [str(error)])
        return Located(source, mark, [str(warning.message) for warning in caught])

    def suits_scale(self, path: Path) -> bool:
        """Whether the device would use a picture, an atlas or a font rather than its version for another scale."""
        name = self.names[path]
        scales = self.library.scales
        if path in self.atlases:
            # Its frames may each have better art anywhere: loose, or in an atlas of any name.
            keys = self._frame_keys.get(path)
            if keys is None:
                return split_mark(self.atlases[path].base.name)[1] in scales.marks
            return any(self.locate(frame).mark == mark for frame, mark in keys.values())
        stem = (split_suffix(name, ANY_FONT_SUFFIXES) if path in self.pages else split_suffix(name))[0]
        bare, mark = split_mark(stem)
        if path in self.pages:
            best = next(
                (each for each in scales.marks if self.library.folders.find(bare + each, ANY_FONT_SUFFIXES)), None
            )
        else:
            best = self.locate(bare).mark
        return best == mark or (best is None and not scales.split(stem)[1])

    @cached_property
    def _frame_keys(self) -> dict[Path, dict[str, tuple[str, str]]]:
        """For each atlas, the name and mark that each of its frames is first indexed by."""
        keys: dict[Path, dict[str, tuple[str, str]]] = defaultdict(dict)
        for key, entries in self.library.atlases.entries.items():
            for entry in entries:
                keys[entry.atlas.path].setdefault(entry.name, key)
        return dict(keys)

    def case_clashes(self) -> list[list[str]]:
        """Names that the phone tells apart and that macOS and Windows, or a reader, may not."""
        names = {split_suffix(name)[0]: name for name in self.files}
        for name in self.files:
            names.update({name[: end + 1]: name[: end + 1] for end, letter in enumerate(name) if letter == "/"})
        for path, atlas in self.atlases.items():
            for frame in () if atlas.sheet.packed else atlas.sheet.regions:
                names.setdefault(split_suffix(frame)[0], f"{frame} in {path.name}")
        groups: dict[str, set[str]] = defaultdict(set)
        for spellings in (names, {name: name for name in self.files}):
            for name, shown in spellings.items():
                groups[name.casefold()].add(shown)
        return [list(group) for group in sorted({tuple(sorted(group)) for group in groups.values() if len(group) > 1})]
