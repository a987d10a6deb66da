"""What art a folder holds, sorted into loose pictures and the pages of atlases and fonts."""

from __future__ import annotations

import re
import sys
import warnings
from collections import defaultdict
from pathlib import Path

from engine.assets.atlas import AtlasFile
from engine.assets.atlas_index import Entry
from engine.assets.bitmap_font import font_pages, is_bitmap_font
from engine.assets.library import Library
from engine.assets.names import ATLAS_SUFFIXES, FONT_SUFFIXES, is_mask, natural_order, split_suffix
from engine.errors import AssetError, PocketsimWarning
from engine.graphics.faces import face_for

# What tests and headless runs leave among a game's files.
_OUR_OUTPUT = re.compile(r"^screenshot\.png$|(^|/)(pocketsim-results|screenshots/[^/]*test[^/]*)/")


class Inventory:
    """Files go by the names that a game in `folder` would use, extensions included. No picture is decoded."""

    def __init__(self, folder: Path, scale: float = 1) -> None:
        self.library = Library(folder, scale)
        folders = self.library.folders
        *assets, beside = folders.roots
        self.root = (assets[0] if assets else beside).path
        everything = sys.maxsize, sys.maxsize
        near = folders.walk(beside, depth=0) if assets else folders.walk(beside, *everything)
        files = {name: path for name, path in near if not _OUR_OUTPUT.search(name)}
        for root in assets:
            files.update(folders.walk(root, *everything))
        self.files = {name: files[name] for name in sorted(files, key=natural_order)}

        self.atlases: dict[Path, AtlasFile] = {}
        self.pages: dict[Path, list[Path]] = {}  # of each atlas and font
        self.broken: dict[Path, AssetError] = {}
        for path in self.files.values():
            try:
                self._read_description(path)
            except AssetError as error:
                self.broken[path] = error
        self.broken.update(self.library.atlases.broken)
        pages = {page for pages in self.pages.values() for page in pages}
        self.loose = {
            name: path
            for name, path in self.files.items()
            if split_suffix(name)[1] and not is_mask(name) and path not in pages
        }

    def _read_description(self, path: Path) -> None:
        suffix = path.suffix.lower()
        if suffix in (*FONT_SUFFIXES, ".xml") and is_bitmap_font(path):
            self.pages[path] = font_pages(path)
        elif suffix in FONT_SUFFIXES:
            face_for(path, None, False, 1)
        elif suffix in ATLAS_SUFFIXES and (atlas := self.library.atlases.read(path)):
            self.atlases[path] = atlas
            self.pages[path] = [self.library.atlases.picture(atlas)]

    def locate(self, name: str) -> tuple[Path | Entry | None, int, list[str]]:
        """Where a game's request for `name` leads, at what scale, and what it would be warned of."""
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", PocketsimWarning)
            try:
                source, scale = self.library.locate(name) or (None, 1)
            except AssetError as error:
                return None, 1, [str(error)]
        return source, scale, [str(warning.message) for warning in caught]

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
