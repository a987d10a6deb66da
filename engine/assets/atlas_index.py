"""Which atlas among a game's files holds a frame of a given name."""

from __future__ import annotations

import shlex
import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from engine.assets.atlas import AtlasFile
from engine.assets.atlas_formats import Region
from engine.assets.beside import picture_beside
from engine.assets.folders import Folders
from engine.assets.masks import find_mask
from engine.assets.names import ATLAS_SUFFIXES, PACKED, composed, split_scale, split_suffix
from engine.assets.reading import MAX_IMAGE_BYTES, MAX_TEXT_BYTES, read_file, read_head
from engine.errors import AssetError


class Entry(NamedTuple):
    atlas: AtlasFile
    name: str  # as in the file
    region: Region


Entries = dict[tuple[str, int], list[Entry]]  # by a name without extension, and 2 for @2x art or else 1


def digest(data: bytes) -> str:
    return f"{zlib.crc32(data):08x}"


def source_digest(path: Path, folders: Folders) -> str:
    """Changes when a picture or its mask does."""
    paths = (path, find_mask(path, folders.listing(path.parent)))
    return "-".join(digest(read_file(each, MAX_IMAGE_BYTES)) for each in paths if each)


def stale_advice(source: Path, page: AtlasFile) -> str:
    command = f"pocketsim pack {shlex.quote(str(page.path.parent.parent))}"
    return f"{source} or its mask has changed since it was packed, so it is used unpacked. Run `{command}` again."


class AtlasIndex:
    """Reads descriptions when first needed, and no pictures. One that is broken is noted and passed over."""

    def __init__(self, folders: Folders) -> None:
        self._folders = folders
        self._files: dict[Path, AtlasFile | None] = {}
        self._packed: dict[Path, Entries] = {}
        self.broken: dict[Path, AssetError] = {}
        self.stale: dict[Path, str] = {}  # advice on each atlas that has changed since its frames were packed anew

    def read(self, path: Path) -> AtlasFile | None:
        if path not in self._files:
            self._files[path] = None
            try:
                self._files[path] = AtlasFile.read(path)
            except AssetError as error:
                if _was_meant_as_atlas(path):
                    self.broken[path] = error
        return self._files[path]

    def picture(self, atlas: AtlasFile) -> Path:
        return picture_beside(atlas.path, atlas.sheet.picture, self._folders)

    def digest(self, atlas: AtlasFile) -> str:
        return f"{digest(read_file(atlas.path, MAX_TEXT_BYTES))}-{source_digest(self.picture(atlas), self._folders)}"

    def stand_ins(self, atlas: AtlasFile) -> list[AtlasFile]:
        """The pages that `pocketsim pack` made of an atlas's frames, unless it has changed since."""
        return self._stand_ins.get(atlas.path.with_suffix(""), [])

    def is_used(self, atlas: AtlasFile) -> bool:
        if atlas.sheet.replaces:
            return atlas in self._stand_ins.get(_replaced_by(atlas), [])
        return not self.stand_ins(atlas)

    def packed(self, name: str, scale: int) -> list[Entry]:
        """What `pocketsim pack` made of `name`, in any folder on the way to it, the nearest first."""
        found: list[Entry] = []
        for listing, rest in self._folders.along(name):
            for output in self._folders.inside(listing, PACKED):
                if output.path not in self._packed:
                    entries = self._packed[output.path] = {}
                    for _, atlas in self._atlases(dict(self._folders.walk(output, depth=0))):
                        if atlas.sheet.packed and not atlas.sheet.replaces:
                            _add(entries, atlas, [""])
                found[:0] = self._packed[output.path].get((rest, scale), [])
        return found

    def find(self, name: str, scale: int) -> Entry | None:
        found = self.entries.get((name, scale)) or self._named_in_full(name).get((name, scale))
        if not found:
            return None
        first = found[0]
        for other in found[1:]:
            # One sheet exported in two formats is no conflict.
            if other.atlas.path.with_suffix("") != first.atlas.path.with_suffix(""):
                one, two = (entry.atlas.path for entry in (first, other))
                full = next((key for (key, _), rest in self.entries.items() if rest == [first]), None)
                fix = f"Put the atlas's name first: {full!r}." if full else "Remove one of them."
                raise AssetError(f"Both {one} and {two} have a frame {name!r}. {fix}")
        return first

    @cached_property
    def atlases(self) -> list[tuple[str, AtlasFile]]:
        """Each atlas among the assets, with its name."""
        return list(self._atlases(self._folders.survey()))

    @cached_property
    def entries(self) -> Entries:
        """Every frame under each of its names: bare, after its atlas's name, and after its atlas's folder."""
        entries: Entries = {}
        for name, atlas in self.atlases:
            if not self.is_used(atlas):
                continue
            if atlas.sheet.replaces:  # its frames keep all the names that they had
                name = "/".join([*name.split("/")[:-2], split_scale(atlas.sheet.replaces)[0]])
            *steps, stem = name.split("/")
            folder = "".join(f"{step}/" for step in steps)
            if atlas.sheet.packed and steps[-1:] == [PACKED]:
                _add(entries, atlas, [folder.removesuffix(f"{PACKED}/")])
            else:
                _add(entries, atlas, ["", f"{stem}/", f"{name}/", folder])
        return entries

    @cached_property
    def _stand_ins(self) -> dict[Path, list[AtlasFile]]:
        """By the path, without extension, of the atlas that they replace. The nearest packed/ wins."""
        pages = [atlas for _, atlas in self.atlases if atlas.sheet.replaces]
        digests: dict[Path, dict[Path, str]] = {_replaced_by(page): {} for page in pages}
        for _, atlas in self.atlases:
            if atlas.path.with_suffix("") in digests:
                with suppress(AssetError):  # with its picture gone, the pages are all that there is
                    digests[atlas.path.with_suffix("")][atlas.path] = self.digest(atlas)
        found: dict[Path, list[AtlasFile]] = {}
        for page in sorted(pages, key=lambda page: len(page.path.parts)):
            key = _replaced_by(page)
            if not digests[key] or page.sheet.source_digest in digests[key].values():
                found[key] = [*(other for other in found.get(key, []) if other.path.parent == page.path.parent), page]
            else:
                self.stale |= {path: stale_advice(path, page) for path in digests[key]}
        return found

    def _named_in_full(self, name: str) -> Entries:
        """An atlas that lies further off than the survey goes is still found by its whole path."""
        entries: Entries = {}
        for listing, rest in self._folders.along(name):
            stem, _, frame = rest.partition("/")
            for path in filter(None, (listing.file(stem + mark, ATLAS_SUFFIXES) for mark in ("", "@2x") if frame)):
                if atlas := self.read(path):
                    _add(entries, atlas, [name.removesuffix(frame)])
        return entries

    def _atlases(self, files: dict[str, Path]) -> Iterator[tuple[str, AtlasFile]]:
        for name, path in files.items():
            stem, suffix = split_suffix(name, ATLAS_SUFFIXES)
            if suffix and (atlas := self.read(path)):
                yield split_scale(stem)[0], atlas


def _add(entries: Entries, atlas: AtlasFile, prefixes: list[str]) -> None:
    sheet_scale = split_scale(atlas.path.stem)[1]
    for name, region in atlas.sheet.regions.items():
        stem, scale = split_scale(split_suffix(composed(name).replace("\\", "/"))[0])
        for prefix in dict.fromkeys(prefixes):
            entries.setdefault((prefix + stem, max(scale, sheet_scale)), []).append(Entry(atlas, name, region))


def _replaced_by(page: AtlasFile) -> Path:
    return page.path.parent.parent / page.sheet.replaces


def _was_meant_as_atlas(path: Path) -> bool:
    """Tells a broken atlas from a broken settings file, which is none of our business."""
    head = read_head(path).replace(b"\0", b"").lower()
    return any(word in head for word in (b'"frames"', b"<key>frames<", b"<textureatlas", b"bplist"))
