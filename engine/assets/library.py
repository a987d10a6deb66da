"""A game's assets by name, for one launch."""

from __future__ import annotations

import os
import re
import warnings
from collections.abc import Callable, Hashable
from contextlib import suppress
from fnmatch import fnmatchcase
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from engine.assets.bitmap_font import BitmapFont, is_bitmap_font, load_bitmap_font
from engine.assets.folders import STARTER, STARTER_FOLDER, Folders
from engine.assets.images.image import Frame, Image
from engine.assets.images.loading import load_image
from engine.assets.images.masks import find_mask
from engine.assets.names import (
    ANY_FONT_SUFFIXES,
    ATLAS_SUFFIXES,
    FONT_SUFFIXES,
    IMAGE_SUFFIXES,
    MARKS,
    NATIVE_SUFFIXES,
    PACKED,
    ArtScales,
    is_mask,
    natural_order,
    nfc,
    normalize_name,
    split_mark,
    split_suffix,
)
from engine.assets.unsupported import unsupported_kind
from engine.errors import AssetError, PocketsimWarning, did_you_mean
from engine.files import PathLike

if TYPE_CHECKING:
    from engine.assets.atlases.index import AtlasEntry, AtlasIndex


class AssetLibrary:
    """Finds what lies in `folder/assets` or in `folder`, and hands out the same object each time it is asked.

    `scale` is the screen's pixels to a game unit, and `sized` says whether the game has a design size.
    """

    def __init__(self, folder: Path, scale: float = 1, *, sized: bool = False) -> None:
        self.folder = Path(folder)
        self.scale = scale
        self.scales = ArtScales.for_screen(scale, sized)
        self.used: set[Path] = set()  # every file that was read, which `--watch` watches
        self.folders = Folders(self.folder)
        self._atlases: AtlasIndex | None = None
        self._frames: dict[tuple[PathLike, bool], Frame] = {}
        self._requests: dict[Frame, tuple[str, bool]] = {}
        self._sources: dict[Frame, tuple[Path | AtlasEntry, str]] = {}
        self._current: dict[Frame, Frame] | None = None  # None until the scale has changed
        self._base_frames: dict[Frame, Frame] = {}
        self._images: dict[tuple[Path, bool], Image] = {}
        self._derived: dict[Hashable, Image] = {}
        self._fonts: dict[str, BitmapFont | Path | None] = {}
        self.default_font: str | tuple[str, ...] | None = None  # from `Game(font=…)`
        self.font_lists: dict[Hashable, Any] = {}  # what `engine.text` has made of each `font=` argument
        self.missing_characters: set[str] = set()  # that the game has been warned of
        self._matches: dict[str, list[str]] = {}
        self._files: dict[tuple[str, tuple[str, ...]], Path] = {}

    @property
    def atlases(self) -> AtlasIndex:
        """The index of the game's atlases."""
        if self._atlases is None:
            # The readers of atlases are imported on first use, which saves other games about 20 ms at the start.
            from engine.assets.atlases.index import AtlasIndex

            self._atlases = AtlasIndex(self.folders, self.scales)
        return self._atlases

    def frame(self, name: PathLike, premultiplied: bool = False) -> Frame:
        """A loose image, or a frame of any atlas, by its bare name or as "atlas/frame"."""
        try:
            return self._frames[name, premultiplied]
        except (KeyError, TypeError):
            wanted = normalize_name(name, "image")
        if (wanted, premultiplied) not in self._frames:
            located = self.locate(wanted) or self.rescan().locate(wanted) or self._refuse_image(wanted)
            frame = self._make_frame(wanted, premultiplied, *located)
            self._frames[wanted, premultiplied] = frame
            self._requests[frame] = wanted, premultiplied
            self._sources[frame] = located
        return self._frames.setdefault((name, premultiplied), self._frames[wanted, premultiplied])

    def rescale(self, scale: float) -> set[Image]:
        """Choose art for another scale from now on. Returns the images of the frames that this replaces."""
        best = ArtScales.for_screen(scale, self.scales.sized).marks
        # What the game could use before stays as a last resort, so that a resize never loses a picture.
        marks = tuple(dict.fromkeys((*best, *self.scales.marks)))
        self.scale = scale
        if marks == self.scales.marks:
            return set()
        self.scales = self.scales._replace(marks=marks)
        self._atlases = None
        self._current = {}
        self._fonts.clear()
        self.font_lists.clear()
        self._matches.clear()
        replaced = set()
        for key, frame in list(self._frames.items()):
            located = self.locate(self._requests[frame][0])
            if located and located[1] != self._sources[frame][1]:
                del self._frames[key]
                replaced.add(frame.image)
        return replaced

    def current_frame(self, frame: Frame) -> Frame:
        """The version of a frame for the scale as it is now, which is another only after `rescale`."""
        if self._current is None or not (frame.parent or frame in self._requests):
            return frame
        if frame not in self._current:
            if frame.parent:
                whole = self.current_frame(frame.parent[0])
                if whole is frame.parent[0]:
                    return frame
                self._current[frame] = whole.part(*frame.parent[1], frame.name)
            else:
                self._current[frame] = self.frame(*self._requests[frame])
        return self._current[frame]

    def base_frame(self, frame: Frame) -> Frame:
        """The version of a frame that a screen of scale 1 would use, so that collision is the same on any device."""
        if frame not in self._base_frames:
            if frame.parent:
                base = self.base_frame(frame.parent[0])
                found = frame if base is frame.parent[0] else base.part(*frame.parent[1], frame.name)
            elif request := self._requests.get(frame):
                located = self.locate(request[0], ArtScales.for_screen(1, sized=True).marks)
                is_other = located and located != self._sources[frame]
                found = self._make_frame(*request, *located) if located and is_other else frame
            else:
                return frame
            self._base_frames[frame] = found
        return self._base_frames[frame]

    def names(self, pattern: str) -> list[str]:
        """The names of the frames that match a glob such as "hero/walk*", with walk2 before walk10."""
        pattern = split_suffix(normalize_name(pattern, "image"))[0]
        if pattern not in self._matches:
            self._matches[pattern] = sorted(self._matching(pattern), key=natural_order)
        return list(self._matches[pattern])

    def font(self, name: str) -> BitmapFont | Path | None:
        """A BMFont, or the path of a TrueType font; None if the game has no font of that name."""
        if not isinstance(name, str) or name not in self._fonts:
            self._fonts[name] = self._load_font(normalize_name(name, "font"))
        return self._fonts[name]

    def bold_font(self, name: str) -> BitmapFont | Path | None:
        """The bold font of a family: "title-Bold" for "title" or "title-Regular". None if the game has none."""
        stem = self.scales.split(split_suffix(normalize_name(name, "font"), ANY_FONT_SUFFIXES)[0])[0]
        family = re.sub(r"(?i)(?<=[^/])[-_ ]?(regular|book)$", "", stem)
        for separator in ("-", "_", " ", ""):
            for mark in self.scales.marks:
                if path := self.folders.find(f"{family}{separator}bold{mark}", FONT_SUFFIXES, any_case=True):
                    found = split_suffix(path.name, FONT_SUFFIXES)[0].removesuffix(mark)
                    return self.font("/".join([*stem.split("/")[:-1], found]))
        return None

    def file(self, name: PathLike, suffixes: tuple[str, ...], kind: str) -> Path:
        """Any other asset. `kind` is what messages call it."""
        name = normalize_name(name, kind)
        if (name, suffixes) not in self._files:
            found = self.find(name, suffixes) or self.rescan().find(name, suffixes)
            path = found or self._refuse(name, suffixes, kind)
            self.used.add(self._files.setdefault((name, suffixes), path))
        return self._files[name, suffixes]

    def find(self, name: str, suffixes: tuple[str, ...]) -> Path | None:
        """The game's file of this name, or the starter art's."""
        folder, _, leaf = name.partition("/")
        if folder == STARTER and leaf and self.has_starter_art():
            return self.folders.listing(STARTER_FOLDER).file(leaf, suffixes)
        return self.folders.find(name, suffixes)

    def has_starter_art(self) -> bool:
        """False if the game has "starter/" names of its own, among which ours could hide a missing or misspelt one."""
        if any(self.folders.inside(root, STARTER, any_case=True) for root in self.folders.roots):
            return False
        return not any(name.startswith(f"{STARTER}/") for name, _ in self.atlases.entries)

    def locate(self, name: str, marks: tuple[str, ...] = ()) -> tuple[Path | AtlasEntry, str] | None:
        """Where the picture called `name` comes from, and its scale's mark. Nothing is decoded."""
        stem, suffix = split_suffix(name)
        stem, asked = self.scales.split(stem)
        for mark in (asked,) if asked else marks or self.scales.marks:
            if found := self._locate(stem, mark, suffix):
                return found, mark
        return None

    def frame_at(self, path: Path) -> Frame:
        """The picture that another file names by its path. Among the game's assets, its packed or best version."""
        name = self.name_of(path)
        if name and split_suffix(name)[1] and self.locate(name):
            return self.frame(name)
        return Frame.whole(self.image(path), split_suffix(path.name)[0])

    def name_of(self, path: Path) -> str | None:
        """The name by which the game would ask for a file, extension included; None if it has none."""
        whole = Path(os.path.abspath(path))
        for root in self.folders.roots:
            folder = os.path.abspath(root.path)
            if whole.is_relative_to(folder):
                inner = whole.relative_to(folder)
                name = nfc(inner.as_posix())
                return name if self.folders.find(name, ("",)) in (None, root.path / inner) else None
        return None

    def image(self, path: Path, premultiplied: bool = False) -> Image:
        """The image in a file."""
        if (path, premultiplied) not in self._images:
            self._note(path)
            image = load_image(path, premultiplied=premultiplied)
            # Declaring what the file says itself does not make a second texture.
            self._images[path, premultiplied] = self._images.setdefault((path, image.premultiplied), image)
        return self._images[path, premultiplied]

    def derived(self, key: Hashable, make: Callable[[], Image]) -> Image:
        """An image that is made from others, once for each key, so that it is one texture."""
        if key not in self._derived:
            self._derived[key] = make()
        return self._derived[key]

    def rescan(self) -> AssetLibrary:
        """Forget what the folders held, since a file may have been made while the game ran."""
        self.folders = Folders(self.folder)
        self._atlases = None
        return self

    def _note(self, path: Path) -> None:
        self.used.update(filter(None, (path, find_mask(path, self.folders.listing(path.parent)))))

    def _locate(self, stem: str, mark: str, suffix: str) -> Path | AtlasEntry | None:
        loose = self.find(stem + mark + suffix, IMAGE_SUFFIXES)
        if loose and is_mask(loose.name):
            raise AssetError(f"{loose} is a collision mask, not a sprite. Ask for the picture that it belongs to.")
        if packed := self._packed(stem, suffix, mark, loose):
            return packed
        # The sheet hero.png may hold a frame hero.png, and hero.gif may be the source or a preview of one.
        is_native = loose and split_suffix(loose.name, NATIVE_SUFFIXES)[1]
        if loose and (suffix or (is_native and not self.folders.find(stem + mark, ATLAS_SUFFIXES))):
            return loose
        return self.atlases.find(stem, mark) or loose

    def _make_frame(self, name: str, premultiplied: bool, source: Path | AtlasEntry, mark: str) -> Frame:
        name = self.scales.split(split_suffix(name)[0])[0]
        if isinstance(source, Path):
            return Frame.whole(self.image(source, premultiplied), name, MARKS[mark])
        atlas = source.atlas
        page = source.region.page
        self.used.add(atlas.path)
        if advice := self.atlases.stale.pop(atlas.path, None):
            warnings.warn(advice, PocketsimWarning, 2)
        image = self.image(atlas.picture(page, self.folders), premultiplied or atlas.sheet.pages[page].premultiplied)
        prepared = self.derived((atlas.path, page, image), lambda: atlas.prepare(page, image))
        return atlas.frame(source.name, prepared, MARKS[mark], rename=name)

    def _packed(self, stem: str, suffix: str, mark: str, loose: Path | None) -> AtlasEntry | None:
        """The packed frame that stands for a picture, unless the picture has changed since."""
        if not any(PACKED in listing.folders for listing, _ in self.folders.along(stem)):
            return None
        entries = [entry for entry in self.atlases.packed(stem, mark) if entry.name.endswith(suffix)]
        if not entries or loose is None:
            return entries[0] if entries else None
        from engine.assets.atlases.index import source_digest, stale_advice

        self._note(loose)
        digest = source_digest(loose, self.folders)
        fresh = next((entry for entry in entries if entry.region.digest == digest), None)
        if fresh is None:
            warnings.warn(stale_advice(loose, entries[0].atlas), PocketsimWarning, 2)
        return fresh

    def _matching(self, pattern: str) -> set[str]:
        parts = pattern.split("/")
        *steps, leaf = parts
        places = [("", root) for root in self.folders.roots]
        for step in steps:
            places = [
                (f"{prefix}{name}/", child)
                for prefix, listing in places
                for name in listing.folders
                if name[0] != "." and (name == step or fnmatchcase(name, step))
                for child in self.folders.inside(listing, name)
            ]
        if steps == [STARTER] and self.has_starter_art():
            places = [(f"{STARTER}/", self.folders.listing(STARTER_FOLDER))]
        sheets = set()  # walk.png is not one of the frames walk1, walk2… that it holds
        for _, atlas in self.atlases.atlases:
            with suppress(AssetError):
                sheets.update(atlas.pictures(self.folders))
        names: set[str] = set()
        previews: set[str] = set()  # nor is walk.gif, if there are such frames
        for prefix, listing in places:
            for file, stored in listing.files.items():
                written, suffix = split_suffix(file)
                if not suffix or file[0] == "." or is_mask(file) or listing.path / stored in sheets:
                    continue
                stem, mark = split_mark(written)
                if not fnmatchcase(stem, leaf):
                    stem, mark = self.scales.split(written)
                if mark in self.scales.marks and fnmatchcase(stem, leaf):
                    if suffix.lower() == ".gif" and not stem[-1].isdigit():
                        previews.add(prefix + stem)
                    else:
                        names.add(prefix + stem)
        frames: dict[tuple[Path, str], str] = {}  # a frame has several names, and is listed under one
        for (name, mark), entries in self.atlases.entries.items():
            own = name.split("/")
            if mark in self.scales.marks and len(own) == len(parts) and all(map(fnmatchcase, own, parts)):
                frames.setdefault((entries[0].atlas.path, entries[0].name), name)
        return names | set(frames.values()) or previews

    def _load_font(self, name: str) -> BitmapFont | Path | None:
        suffixes = ANY_FONT_SUFFIXES
        stem, suffix = split_suffix(name, suffixes)
        stem, asked = self.scales.split(stem)
        for mark in (asked,) if asked else self.scales.marks:
            path = self.folders.find(stem + mark + suffix, suffixes)
            if path and is_bitmap_font(path):
                self.used.add(path)
                return load_bitmap_font(path, MARKS[mark], self.image)
            if path and path.suffix.lower() in FONT_SUFFIXES:
                self.used.add(path)
                return path
        self._refuse_wrong_case(name, FONT_SUFFIXES, "font")
        return None

    def _refuse_wrong_case(self, name: str, suffixes: tuple[str, ...], kind: str) -> None:
        stem, suffix = split_suffix(name, suffixes)
        for mark in self.scales.marks:
            if path := self.folders.find(stem + mark + suffix, suffixes, any_case=True):
                meant = "/".join(path.parts[-name.count("/") - 1 :])
                right = meant if suffix else split_suffix(meant, suffixes)[0].removesuffix(mark)
                raise _wrong_case(kind, name, f"the file {meant}", right)

    def _refuse_image(self, name: str) -> NoReturn:
        stem, suffix = split_suffix(name)
        for mark in MARKS:
            if mark not in self.scales.marks and self._locate(stem, mark, suffix):
                raise AssetError(
                    f"There is only {mark} art for {name!r}, which this device does not use. Add {stem}.png."
                )
        self._refuse_wrong_case(name, IMAGE_SUFFIXES, "image")
        for (other, _), entries in self.atlases.entries.items():
            if other != stem and other.casefold() == stem.casefold():
                raise _wrong_case("image", name, f"the frame {entries[0].name} of {entries[0].atlas.path.name}", other)
        notes = "".join(f"\nAn atlas was skipped: {error}" for error in self.atlases.broken.values())
        self._refuse(name, IMAGE_SUFFIXES, "image", [other for other, _ in self.atlases.entries], notes)

    def _refuse(
        self, name: str, suffixes: tuple[str, ...], kind: str, others: list[str] | None = None, notes: str = ""
    ) -> NoReturn:
        self._refuse_wrong_case(name, suffixes, kind)
        paths = self.folders.scan()
        if name.casefold().startswith(f"{STARTER}/"):
            if self.has_starter_art():
                starter = self.folders.listing(STARTER_FOLDER).game_files()
                paths |= {f"{STARTER}/{file}": path for file, path in starter.items()}
            else:
                notes += f"\nThe starter art is not used, because the game has a folder or an atlas called {STARTER}."
        files = {file: split_suffix(file, suffixes) for file in paths if not is_mask(file)}
        known = [split_mark(stem)[0] for stem, suffix in files.values() if suffix or not any(suffixes)] + (others or [])
        same_leaf = [other for other in known if other != name and other.split("/")[-1] == name.split("/")[-1]]
        hint = did_you_mean(name, known)
        if same_leaf:
            hint = f" Did you mean {same_leaf[0]!r}?"
        unfit = [file for file, (_, suffix) in files.items() if not suffix and name in (file, file.rpartition(".")[0])]
        if unfit and (format := unsupported_kind(paths[unfit[0]])):
            hint = f" There is {unfit[0]}, but it is {format}, which is not supported."
        elif unfit and not hint:
            hint = f" There is {unfit[0]}, which is another kind of file."
        if unfit and not any(suffixes):
            hint = f" Give its extension too: {unfit[0]!r}."
        listed = f" ({', '.join(sorted(suffixes))})" if any(suffixes) else ""
        raise AssetError(
            f"There is no {kind} {name!r}{listed} in {self.folder / 'assets'} or {self.folder}.{hint}{notes}"
        )


def _wrong_case(kind: str, name: str, meant: str, right: str) -> AssetError:
    return AssetError(
        f"There is no {kind} {name!r}, but there is {meant}. Names are case-sensitive on the phone: write {right!r}."
    )
