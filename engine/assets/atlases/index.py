"""Which atlas among a game's files holds a frame of a given name."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from engine.assets.atlases.atlas import AtlasFile
from engine.assets.atlases.sheet import AtlasRegion
from engine.assets.folders import Folders
from engine.assets.images.masks import find_mask
from engine.assets.limits import MAX_IMAGE_BYTES, MAX_TEXT_BYTES, read_file, read_head
from engine.assets.names import ATLAS_SUFFIXES, MARKS, PACKED, ArtScales, nfc, split_mark, split_suffix
from engine.errors import AssetError
from engine.files import shell_path

# What the start of an atlas holds, in lower case, and a settings file does not.
ATLAS_WORDS = (
    b'"frames"',
    b"<key>frames<",
    b"<textureatlas",
    b"bplist",
    b"subimages",
    b'"subtexture"',
    b'"sprites"',
    b":format=",
    b"frames =",
)


class AtlasEntry(NamedTuple):
    """One frame of one atlas."""

    atlas: AtlasFile
    name: str  # as in the file
    region: AtlasRegion


AtlasEntries = dict[tuple[str, str], list[AtlasEntry]]  # by a name without extension, and its scale's mark


def digest(data: bytes) -> str:
    """The checksum that `pocketsim pack` stores."""
    return f"{zlib.crc32(data):08x}"


def source_digest(path: Path, folders: Folders) -> str:
    """A checksum of a picture and its mask."""
    paths = (path, find_mask(path, folders.listing(path.parent)))
    return "-".join(digest(read_file(each, MAX_IMAGE_BYTES)) for each in paths if each)


def stale_advice(source: Path, page: AtlasFile) -> str:
    """The warning for a source that is newer than its packed page."""
    command = f"pocketsim pack {shell_path(page.path.parent.parent)}"
    return f"{source} or its mask has changed since it was packed, so it is used unpacked. Run `{command}` again."


class AtlasIndex:
    """Reads descriptions when first needed, and no pictures. One that is broken is noted and skipped."""

    def __init__(self, folders: Folders, scales: ArtScales) -> None:
        self._folders = folders
        self._scales = scales
        self._files: dict[Path, AtlasFile | None] = {}
        self._packed: dict[Path, AtlasEntries] = {}
        self.broken: dict[Path, AssetError] = {}
        self.stale: dict[Path, str] = {}  # advice on each atlas that has changed since its frames were repacked

    def read(self, path: Path) -> AtlasFile | None:
        """None if the file is not an atlas, or is broken."""
        if path not in self._files:
            self._files[path] = None
            try:
                self._files[path] = AtlasFile.read(path)
            except AssetError as error:
                if _was_meant_as_atlas(path):
                    self.broken[path] = error
        return self._files[path]

    def digest(self, atlas: AtlasFile) -> str:
        """A checksum of an atlas's description, pictures and masks."""
        pictures = (source_digest(path, self._folders) for path in atlas.pictures(self._folders))
        return "-".join([digest(read_file(atlas.path, MAX_TEXT_BYTES)), *pictures])

    def replacements(self, atlas: AtlasFile) -> list[AtlasFile]:
        """The pages that `pocketsim pack` made of an atlas's frames, unless it has changed since."""
        return self._replacements.get(atlas.base, [])

    def is_used(self, atlas: AtlasFile) -> bool:
        """False for an atlas that packed pages replace, and for such pages once they are stale."""
        if atlas.sheet.replaces:
            return atlas in self._replacements.get(_replaced_by(atlas), [])
        return not self.replacements(atlas)

    def packed(self, name: str, mark: str) -> list[AtlasEntry]:
        """What `pocketsim pack` made of `name`, in any folder on the way to it, the nearest first."""
        found: list[AtlasEntry] = []
        for listing, rest in self._folders.along(name):
            for output in self._folders.inside(listing, PACKED):
                if output.path not in self._packed:
                    self._packed[output.path] = {}
                    entries = self._packed[output.path]
                    for _, atlas in self._atlases(dict(self._folders.walk(output, depth=0))):
                        if atlas.sheet.packed and not atlas.sheet.replaces:
                            self._add(entries, atlas, [""])
                found[:0] = self._packed[output.path].get((rest, mark), [])
        return found

    def find(self, name: str, mark: str) -> AtlasEntry | None:
        """The frame of that name and scale, or an error if two atlases have one."""
        found = self.entries.get((name, mark)) or self._named_in_full(name).get((name, mark))
        if not found:
            return None
        first = found[0]
        for other in found[1:]:
            if other.atlas.base != first.atlas.base:  # one sheet exported in two formats is no conflict
                one, two = (entry.atlas.path for entry in (first, other))
                full = next((key for (key, _), rest in self.entries.items() if rest == [first]), None)
                fix = f"Put the atlas's name first: {full!r}." if full else "Remove one of them."
                raise AssetError(f"Both {one} and {two} have a frame {name!r}. {fix}")
        return first

    @cached_property
    def atlases(self) -> list[tuple[str, AtlasFile]]:
        """Each atlas among the assets, with its name, which keeps its scale's mark."""
        return list(self._atlases(self._folders.scan()))

    @cached_property
    def entries(self) -> AtlasEntries:
        """Every frame under each of its names: bare, after its atlas's name, and after its atlas's folder."""
        entries: AtlasEntries = {}
        for name, atlas in self.atlases:
            if not self.is_used(atlas):
                continue
            if atlas.sheet.replaces:  # its frames keep all the names that they had
                name = "/".join([*name.split("/")[:-2], atlas.sheet.replaces])
            *steps, stem = name.split("/")
            folder = "".join(f"{step}/" for step in steps)
            if atlas.sheet.packed and steps[-1:] == [PACKED]:
                self._add(entries, atlas, [folder.removesuffix(f"{PACKED}/")])
            else:
                stems = dict.fromkeys([split_mark(stem)[0], self._scales.split(stem)[0]])
                self._add(entries, atlas, ["", *(f"{at}{each}/" for each in stems for at in ("", folder)), folder])
        return self._with_lone_sheets_as_plain(entries)

    @cached_property
    def _replacements(self) -> dict[Path, list[AtlasFile]]:
        """By the path, without extension, of the atlas that they replace. The nearest packed/ wins."""
        pages = [atlas for _, atlas in self.atlases if atlas.sheet.replaces]
        digests: dict[Path, dict[Path, str]] = {_replaced_by(page): {} for page in pages}
        for _, atlas in self.atlases:
            if atlas.base in digests:
                with suppress(AssetError):  # with its picture gone, the pages are all that there is
                    digests[atlas.base][atlas.path] = self.digest(atlas)
        found: dict[Path, list[AtlasFile]] = {}
        for page in sorted(pages, key=lambda page: len(page.path.parts)):
            key = _replaced_by(page)
            if not digests[key] or page.sheet.source_digest in digests[key].values():
                found[key] = [*(other for other in found.get(key, []) if other.path.parent == page.path.parent), page]
            else:
                self.stale |= {path: stale_advice(path, page) for path in digests[key]}
        return found

    def _named_in_full(self, name: str) -> AtlasEntries:
        """An atlas that lies further off than the scan goes is still found by its whole path."""
        entries: AtlasEntries = {}
        for listing, rest in self._folders.along(name):
            stem, _, frame = rest.partition("/")
            for path in filter(None, (listing.file(stem + mark, ATLAS_SUFFIXES) for mark in MARKS if frame)):
                if atlas := self.read(path):
                    self._add(entries, atlas, [name.removesuffix(frame)])
        return self._with_lone_sheets_as_plain(entries)

    def _atlases(self, files: dict[str, Path]) -> Iterator[tuple[str, AtlasFile]]:
        for name, path in files.items():
            stem, suffix = split_suffix(name, ATLAS_SUFFIXES)
            if suffix and (atlas := self.read(path)):
                yield stem, atlas

    def _add(self, entries: AtlasEntries, atlas: AtlasFile, prefixes: list[str]) -> None:
        sheet_mark = split_mark(atlas.sheet.replaces or atlas.base.name)[1]
        for name, region in atlas.sheet.regions.items():
            written = split_suffix(nfc(name).replace("\\", "/"))[0]
            for stem, mark in dict.fromkeys([split_mark(written), self._scales.split(written)]):
                for prefix in dict.fromkeys(prefixes):
                    entries.setdefault((prefix + stem, sheet_mark or mark), []).append(AtlasEntry(atlas, name, region))

    def _with_lone_sheets_as_plain(self, entries: AtlasEntries) -> AtlasEntries:
        """In a game with no design size, a frame that only an -hd or @3x sheet has is plain art."""
        for name, mark in [] if self._scales.sized else [key for key in entries if key[1] in ("-hd", "@3x")]:
            atlas = entries[name, mark][0].atlas
            source_name = atlas.sheet.replaces if atlas.sheet.packed else atlas.base.name
            is_theirs = source_name.endswith(mark)
            if is_theirs and not any((name, other) in entries for other in MARKS if other != mark):
                entries[name, ""] = entries.pop((name, mark))
        return entries


def _replaced_by(page: AtlasFile) -> Path:
    return page.path.parent.parent / page.sheet.replaces


def _was_meant_as_atlas(path: Path) -> bool:
    """Tells a broken atlas from a broken settings file, which is the game's own concern."""
    head = read_head(path).replace(b"\0", b"").lower()
    return ".atlas" in path.name.lower() or any(word in head for word in ATLAS_WORDS)
