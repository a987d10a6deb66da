"""Which of a game's files are art or sound, what each needs beside it, and which ones packed pages replace."""

from __future__ import annotations

import re
import warnings
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from engine.assets.atlases.index import AtlasEntry
from engine.assets.bitmap_font import BitmapFont, font_pages, is_bitmap_font
from engine.assets.images.masks import find_mask
from engine.assets.library import AssetLibrary
from engine.assets.limits import read_head
from engine.assets.names import (
    ATLAS_SUFFIXES,
    BITMAP_FONT_SUFFIXES,
    FONT_SUFFIXES,
    IMAGE_SUFFIXES,
    MARKS,
    MEDIA_SUFFIXES,
    TILESET_SUFFIXES,
    has_suffix,
    is_mask,
    nfc,
    split_mark,
    split_suffix,
)
from engine.errors import AssetError, PocketsimWarning
from engine.maps.tiled.sources import looks_like_map
from simulator.pipeline.references import files_of, looks_like_emitter

_TILESET = re.compile(rb'<(tileset|template)\b|"tilewidth"\s*:|"type"\s*:\s*"(tileset|template)"')


def is_media(path: Path) -> bool:
    """Whether a file is named as a picture, a font or a sound."""
    return has_suffix(path, MEDIA_SUFFIXES)


class ArtFiles:
    """Answers with the engine's own readers, for a game whose asset names start from `folder`."""

    def __init__(self, folder: Path) -> None:
        self.library = AssetLibrary(folder, sized=True)

    def is_art(self, path: Path) -> bool:
        """Whether it is a picture, a sound, a font, an atlas, a particle file, or one of a map's files."""
        if is_media(path) or looks_like_map(path) or looks_like_emitter(path) or self._is_font(path):
            return True
        if has_suffix(path, TILESET_SUFFIXES) and _TILESET.search(read_head(path)):
            return True
        return bool(split_suffix(path.name, ATLAS_SUFFIXES)[1] and self.library.atlases.read(path))

    def needs(self, path: Path) -> list[Path]:
        """The files that the engine may read on account of this one. Raises `AssetError` if it cannot tell."""
        if split_suffix(path.name)[1]:
            return self._versions(path)
        if self._is_font(path):
            return font_pages(path) + self._bold_font(path)
        if has_suffix(path, FONT_SUFFIXES):
            return self._bold_font(path)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", PocketsimWarning)  # those are for `run` and `check` to give
            if files := files_of(path, self.library):
                return files
        if split_suffix(path.name, ATLAS_SUFFIXES)[1] and (atlas := self.library.atlases.read(path)):
            return atlas.pictures(self.library.folders)
        return []

    def replaced(self, paths: Iterable[Path]) -> dict[Path, list[Path]]:
        """The pictures and atlases that the engine never draws from, with the packed atlases that it uses instead."""
        found: dict[Path, list[Path]] = {}
        for path in paths:
            with suppress(AssetError), warnings.catch_warnings():
                warnings.simplefilter("ignore", PocketsimWarning)
                if entry := self._packed_frame(path):
                    pictures = [path]
                    pages = [entry.atlas.path]
                elif split_suffix(path.name, ATLAS_SUFFIXES)[1] and (atlas := self.library.atlases.read(path)):
                    pictures = atlas.pictures(self.library.folders)
                    pages = [page.path for page in self.library.atlases.replacements(atlas)]
                else:
                    continue
                if pages:
                    masks = filter(None, map(self._mask, pictures))
                    found |= dict.fromkeys([path, *pictures, *masks], pages)
        return found

    def _packed_frame(self, path: Path) -> AtlasEntry | None:
        written, suffix = split_suffix(self.library.name_of(path) or "")
        if not suffix or is_mask(path.name):
            return None
        stem, mark = split_mark(written)
        source, _ = self.library.locate(stem + suffix, (mark,)) or (None, "")
        return source if isinstance(source, AtlasEntry) and source.atlas.sheet.packed else None

    def _versions(self, picture: Path) -> list[Path]:
        """A picture's mask, and its versions for other scales."""
        listing = self.library.folders.listing(picture.parent)
        stem = split_mark(split_suffix(nfc(picture.name))[0])[0]
        versions = [listing.file(stem + mark, IMAGE_SUFFIXES) for mark in MARKS]
        return [path for path in (*versions, self._mask(picture)) if path]

    def _bold_font(self, path: Path) -> list[Path]:
        name = self.library.name_of(path)
        bold = self.library.bold_font(name) if name else None
        file = bold.path if isinstance(bold, BitmapFont) else bold
        return [file] if file else []

    def _mask(self, picture: Path) -> Path | None:
        return find_mask(picture, self.library.folders.listing(picture.parent))

    def _is_font(self, path: Path) -> bool:
        return has_suffix(path, BITMAP_FONT_SUFFIXES) and is_bitmap_font(path)
