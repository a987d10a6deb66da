"""A game's assets by name, for one launch."""

from __future__ import annotations

import warnings
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from engine.assets.folders import Folders
from engine.assets.image import Frame, Image
from engine.assets.loading import load_image
from engine.assets.masks import find_mask
from engine.assets.names import (
    ATLAS_SUFFIXES,
    FONT_SUFFIXES,
    IMAGE_SUFFIXES,
    PACKED,
    checked,
    is_mask,
    natural_order,
    split_scale,
    split_suffix,
    with_scale,
)
from engine.errors import AssetError, PocketsimWarning, did_you_mean

if TYPE_CHECKING:
    from engine.assets.atlas_index import AtlasIndex, Entry
    from engine.assets.bitmap_font import BitmapFont


class Library:
    """Finds what lies in `folder/assets` or in `folder`, and hands out the same object each time it is asked."""

    def __init__(self, folder: Path, scale: float = 1) -> None:
        self.folder = Path(folder)
        self.scale = scale
        self.used: set[Path] = set()
        self.folders = Folders(self.folder)
        self._scales = (2, 1) if scale > 1 else (1,)
        self._frames: dict[tuple[str, bool], Frame] = {}
        self._images: dict[tuple[Path, bool], Image] = {}
        self._fonts: dict[str, BitmapFont | Path | None] = {}
        self._matches: dict[str, list[str]] = {}
        self._files: dict[tuple[str, tuple[str, ...]], Path] = {}

    @cached_property
    def atlases(self) -> AtlasIndex:
        from engine.assets.atlas_index import AtlasIndex

        return AtlasIndex(self.folders)

    def frame(self, name: str, premultiplied: bool = False) -> Frame:
        """A loose image, or a frame of any atlas, by its bare name or as "atlas/frame"."""
        try:
            return self._frames[name, premultiplied]
        except (KeyError, TypeError):
            wanted = checked(name, "image")
        if (wanted, premultiplied) not in self._frames:
            self._frames[wanted, premultiplied] = self._load_frame(wanted, premultiplied)
        return self._frames.setdefault((name, premultiplied), self._frames[wanted, premultiplied])

    def names(self, pattern: str) -> list[str]:
        """The names of the frames that match a glob such as "hero/walk*", with walk2 before walk10."""
        pattern = split_suffix(checked(pattern, "image"))[0]
        if pattern not in self._matches:
            self._matches[pattern] = sorted(self._matching(pattern), key=natural_order)
        return list(self._matches[pattern])

    def font(self, name: str) -> BitmapFont | Path | None:
        """A BMFont, or the path of a TrueType font; None if the game has no font of that name."""
        if not isinstance(name, str) or name not in self._fonts:
            self._fonts[name] = self._load_font(checked(name, "font"))
        return self._fonts[name]

    def file(self, name: str, suffixes: tuple[str, ...], kind: str) -> Path:
        """Any other asset. `kind` is what messages call it."""
        name = checked(name, kind)
        if (name, suffixes) not in self._files:
            found = self.folders.find(name, suffixes) or self._afresh().folders.find(name, suffixes)
            path = found or self._refuse(name, suffixes, kind)
            self.used.add(self._files.setdefault((name, suffixes), path))
        return self._files[name, suffixes]

    def locate(self, name: str) -> tuple[Path | Entry, int] | None:
        """Where the picture called `name` comes from, and its texels to a point. Nothing is decoded."""
        stem, suffix = split_suffix(name)
        stem, asked = split_scale(stem)
        for scale in (2,) if asked == 2 else self._scales:
            loose = self.folders.find(with_scale(stem, scale) + suffix, IMAGE_SUFFIXES)
            if loose and is_mask(loose.name):
                raise AssetError(f"{loose} is a collision mask, not a sprite. Ask for the picture that it belongs to.")
            found = self._packed(stem, suffix, scale, loose) or loose or self.atlases.find(stem, scale)
            if found is loose and not suffix and self.folders.find(with_scale(stem, scale), ATLAS_SUFFIXES):
                found = self.atlases.find(stem, scale) or loose  # the sheet hero.png may hold a frame hero.png
            if found:
                return found, scale
        return None

    def image(self, path: Path, premultiplied: bool = False) -> Image:
        if (path, premultiplied) not in self._images:
            self._note(path)
            image = load_image(path, premultiplied=premultiplied)
            # Declaring what the file says itself does not make a second texture.
            self._images[path, premultiplied] = self._images.setdefault((path, image.premultiplied), image)
        return self._images[path, premultiplied]

    def _afresh(self) -> Library:
        """Forget what the folders held, since a file may have been made while the game ran."""
        self.folders = Folders(self.folder)
        vars(self).pop("atlases", None)
        return self

    def _note(self, path: Path) -> None:
        self.used.update(filter(None, (path, find_mask(path, self.folders.listing(path.parent)))))

    def _load_frame(self, name: str, premultiplied: bool) -> Frame:
        source, scale = self.locate(name) or self._afresh().locate(name) or self._refuse_image(name)
        name = split_scale(split_suffix(name)[0])[0]
        if isinstance(source, Path):
            return Frame.whole(self.image(source, premultiplied), name, scale)
        self.used.add(source.atlas.path)
        if advice := self.atlases.stale.pop(source.atlas.path, None):
            warnings.warn(advice, PocketsimWarning, 2)
        image = self.image(self.atlases.picture(source.atlas), premultiplied or source.atlas.sheet.premultiplied)
        return source.atlas.frame(name, source.region, image, scale)

    def _packed(self, stem: str, suffix: str, scale: int, loose: Path | None) -> Entry | None:
        """The packed frame that stands for a picture, unless the picture has changed since."""
        if not any(PACKED in listing.folders for listing, _ in self.folders.along(stem)):
            return None
        entries = [entry for entry in self.atlases.packed(stem, scale) if entry.name.endswith(suffix)]
        if not entries or loose is None:
            return entries[0] if entries else None
        from engine.assets.atlas_index import source_digest, stale_advice

        self._note(loose)
        digest = source_digest(loose, self.folders)
        fresh = next((entry for entry in entries if entry.region.digest == digest), None)
        if fresh is None:
            warnings.warn(stale_advice(loose, entries[0].atlas), PocketsimWarning, 2)
        return fresh

    def _matching(self, pattern: str) -> set[str]:
        *steps, leaf = parts = pattern.split("/")
        places = [("", root) for root in self.folders.roots]
        for step in steps:
            places = [
                (f"{prefix}{name}/", child)
                for prefix, listing in places
                for name in listing.folders
                if name[0] != "." and (name == step or fnmatchcase(name, step))
                for child in self.folders.inside(listing, name)
            ]
        sheets = set()  # walk.png is not one of the frames walk1, walk2… that it holds
        for _, atlas in self.atlases.atlases:
            with suppress(AssetError):
                sheets.add(self.atlases.picture(atlas))
        names = set()
        for prefix, listing in places:
            for file, stored in listing.files.items():
                stem, suffix = split_suffix(file)
                stem, scale = split_scale(stem)
                wanted = suffix and file[0] != "." and scale in self._scales and fnmatchcase(stem, leaf)
                if wanted and not is_mask(file) and listing.path / stored not in sheets:
                    names.add(prefix + stem)
        frames: dict[tuple[Path, str], str] = {}  # a frame has several names, and is listed under one
        for (name, scale), entries in self.atlases.entries.items():
            own = name.split("/")
            if scale in self._scales and len(own) == len(parts) and all(map(fnmatchcase, own, parts)):
                frames.setdefault((entries[0].atlas.path, entries[0].name), name)
        return names | set(frames.values())

    def _load_font(self, name: str) -> BitmapFont | Path | None:
        from engine.assets.bitmap_font import is_bitmap_font, load_bitmap_font

        suffixes = (*FONT_SUFFIXES, ".xml")  # Sparrow's and Starling's tools name a BMFont so
        stem, suffix = split_suffix(name, suffixes)
        for scale in self._scales:
            path = self.folders.find(with_scale(stem, scale) + suffix, suffixes)
            if path and is_bitmap_font(path):
                self.used.add(path)
                return load_bitmap_font(path, split_scale(path.stem)[1], self.image)
            if path and path.suffix.lower() in FONT_SUFFIXES:
                self.used.add(path)
                return path
        self._refuse_wrong_case(name, FONT_SUFFIXES, "font")
        return None

    def _refuse_wrong_case(self, name: str, suffixes: tuple[str, ...], kind: str) -> None:
        stem, suffix = split_suffix(name, suffixes)
        for scale in self._scales:
            if path := self.folders.find(with_scale(stem, scale) + suffix, suffixes, any_case=True):
                meant = "/".join(path.parts[-name.count("/") - 1 :])
                right = meant if suffix else split_scale(split_suffix(meant, suffixes)[0])[0]
                raise _wrong_case(kind, name, f"the file {meant}", right)

    def _refuse_image(self, name: str) -> NoReturn:
        stem = split_suffix(name)[0]
        if self.locate(with_scale(split_scale(stem)[0], 2)) and self.scale <= 1:
            raise AssetError(f"There is only @2x art for {name!r}, which this device does not use. Add {stem}.png.")
        self._refuse_wrong_case(name, IMAGE_SUFFIXES, "image")
        for (other, _), entries in self.atlases.entries.items():
            if other != stem and other.casefold() == stem.casefold():
                raise _wrong_case("image", name, f"the frame {entries[0].name} of {entries[0].atlas.path.name}", other)
        notes = "".join(f"\nAn atlas was passed over: {error}" for error in self.atlases.broken.values())
        self._refuse(name, IMAGE_SUFFIXES, "image", [other for other, _ in self.atlases.entries], notes)

    def _refuse(
        self, name: str, suffixes: tuple[str, ...], kind: str, others: list[str] | None = None, notes: str = ""
    ) -> NoReturn:
        self._refuse_wrong_case(name, suffixes, kind)
        files = {file: split_suffix(file, suffixes) for file in self.folders.survey() if not is_mask(file)}
        known = [split_scale(stem)[0] for stem, suffix in files.values() if suffix] + (others or [])
        same_leaf = [other for other in known if other != name and other.split("/")[-1] == name.split("/")[-1]]
        hint = did_you_mean(name, known)
        if same_leaf:
            hint = f" Did you mean {same_leaf[0]!r}?"
        unfit = [file for file, (_, suffix) in files.items() if not suffix and name in (file, file.rpartition(".")[0])]
        if unfit and not hint:
            hint = f" There is {unfit[0]}, which is another kind of file."
        raise AssetError(
            f"There is no {kind} {name!r} ({', '.join(sorted(suffixes))}) "
            f"in {self.folder / 'assets'} or {self.folder}.{hint}{notes}"
        )


def _wrong_case(kind: str, name: str, meant: str, right: str) -> AssetError:
    return AssetError(
        f"There is no {kind} {name!r}, but there is {meant}. Names are case-sensitive on the phone: write {right!r}."
    )
