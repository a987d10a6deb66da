"""The files that make up a map: finding, reading and limiting them, and naming those that are mistaken for one."""

from __future__ import annotations

import os
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import NamedTuple
from xml.etree.ElementTree import Element

from engine.assets.images.compression import decompress
from engine.assets.images.image import Frame, Image, never_packed
from engine.assets.images.loading import decode_image
from engine.assets.library import AssetLibrary
from engine.assets.limits import DecodeError, errors_for, read_file, read_head
from engine.assets.markup import NestingError, parse_document
from engine.assets.names import IMAGE_SUFFIXES, MAP_SUFFIXES, has_suffix, nfc, split_mark, split_suffix
from engine.errors import AssetError
from engine.maps.tiled.cells import from_base64
from engine.maps.tiled.fields import MAX_FILE_BYTES, MAX_FILE_ITEMS, RGBA, Budget, Fields, too_deep
from engine.maps.tiled.tmx import count_element, count_tags, from_xml

KEYED = "A map gives it a transparent colour"
_KEYS = {"map": "layers", "tileset": "tilewidth", "template": "object"}  # one that each kind has in JSON


class PictureRef(NamedTuple):
    """A picture as a Tiled file gives it: by name, or embedded."""

    owner: Path
    written: str
    embedded: bytes
    color_key: RGBA | None


def looks_like_map(path: Path) -> bool:
    """Whether a file is meant as a Tiled map, without parsing it. Tiled sorts JSON's keys, so they may come late."""
    if path.suffix.lower() == ".json":
        with suppress(AssetError):
            content = read_file(path, MAX_FILE_BYTES).replace(b"\0", b"")
            return all(key in content for key in (b'"layers"', b'"tilewidth"', b'"tilesets"'))
        return False
    if path.suffix.lower() == ".xml":
        return all(word in read_head(path).replace(b"\0", b"") for word in (b"<map", b"tilewidth"))
    return has_suffix(path, MAP_SUFFIXES)


class MapSources:
    """Reads each of one map's files once, and notes them all for `--watch`."""

    def __init__(self, library: AssetLibrary) -> None:
        self.library = library
        self.budget = Budget()
        self.pictures: list[PictureRef] = []
        self._documents: dict[tuple[Path, str], Fields] = {}
        self._frames: dict[PictureRef, Frame] = {}

    def document(self, path: Path, kind: str) -> Fields:
        """A "map", "tileset" or "template", in XML or JSON. Call it within `errors_for(path)`."""
        if (path, kind) not in self._documents:
            self.library.used.add(path)
            data = read_file(path, MAX_FILE_BYTES)
            data = decompress(data) if data.startswith(b"\x1f\x8b") else data  # the first Tiled could save .tmx.gz
            self.budget.spend("bytes of map, tileset and template files", len(data))
            self._documents[path, kind] = Fields(_parse(data, path, kind), f"the {kind}")
        return self._documents[path, kind]

    def picture_in(self, fields: Fields, owner: Path) -> PictureRef | None:
        """The picture of a tileset, a tile or an image layer, if it has one."""
        if "image" not in fields and "imagedata" not in fields:
            return None
        embedded = b"" if "image" in fields else from_base64(fields.text("imagedata"), f"the image of {fields.what}")
        self.pictures.append(PictureRef(owner, fields.text("image"), embedded, fields.color("transparentcolor")))
        return self.pictures[-1]

    def find(self, owner: Path, written: str, kind: str, suffixes: tuple[str, ...] = ()) -> Path:
        """The file that `owner` names, or the one of that name beside it, perhaps converted to one of `suffixes`."""
        folders = self.library.folders
        named = _joined(owner, written)
        names = [nfc(named.name), split_suffix(nfc(named.name), suffixes)[0]]
        listings = folders.listing(named.parent), folders.listing(owner.parent)
        for any_case in (False, True):
            for name, endings in zip(names, [("",), suffixes], strict=True):
                for listing in listings:
                    path = listing.file(name, endings, any_case)
                    if not path:
                        continue
                    if not any_case:
                        return path
                    raise AssetError(
                        f"{owner} needs the {kind} {written}, but the file is {path.name}; "
                        "names are case-sensitive on the phone. Rename the file."
                    )
        raise AssetError(f"{owner} needs the {kind} {written}, and there is no {named}. Put it there.")

    def picture_path(self, picture: PictureRef) -> Path:
        """The file of a picture that is not embedded."""
        return self.find(picture.owner, picture.written, "picture", IMAGE_SUFFIXES)

    def frame(self, picture: PictureRef) -> Frame:
        """A picture whose points are the map's pixels. It may be packed, or the file's @2x or @3x version."""
        if picture not in self._frames:
            frame = self._plain_frame(picture)
            if key := picture.color_key:
                image = self.library.derived((frame.image, key), lambda: _keyed(frame.image, key))
                never_packed[image.stored] = KEYED
                frame = replace(frame, image=image)
            self._frames[picture] = frame
        return self._frames[picture]

    def _plain_frame(self, picture: PictureRef) -> Frame:
        library = self.library
        owner, written, embedded, _ = picture
        if not written:
            with errors_for(f"The image embedded in {owner}"):
                image = library.derived(embedded, lambda: replace(decode_image(embedded), name=f"{owner.name} image"))
            never_packed[image] = f"It is embedded in {owner.name}"
            return Frame.whole(image)
        name = library.name_of(_joined(owner, written))
        stem, suffix = split_suffix(name or "")
        if name and suffix and not split_mark(stem)[1] and library.locate(name, ("",)):
            best = library.frame(name)
            plain = library.base_frame(best)
            # cocos2d's -hd tilesets often keep the plain art's spacing, and then have another layout.
            sizes = ((each.source_width / each.scale, each.source_height / each.scale) for each in (best, plain))
            return best if next(sizes) == next(sizes) else plain
        path = self.picture_path(picture)
        return Frame.whole(library.image(path), split_suffix(path.name)[0])


def _parse(data: bytes, path: Path, kind: str) -> object:
    """A "map", "tileset" or "template" in the shape of Tiled's JSON, or an error that says what else the file is."""
    count_tags(data)
    in_file = Budget()  # the map's own budget counts these again later, in either format
    try:
        document = parse_document(data, MAX_FILE_ITEMS, partial(count_element, in_file))
    except NestingError:
        raise too_deep() from None
    except DecodeError:
        if other := name_by_suffix(path, kind):
            raise other.error(kind) from None
        raise
    if isinstance(document, Element) and document.tag == kind:
        return from_xml(document, in_file)
    if other := name_by_content(document, kind):
        raise other.error(kind)
    if isinstance(document, dict) and _KEYS[kind] in document:
        return document
    if other := name_by_suffix(path, kind):
        raise other.error(kind)
    raise DecodeError(f"is not a Tiled {kind}. Save it from Tiled as XML or JSON.")


def _joined(owner: Path, written: str) -> Path:
    """A path from another kind of machine, or on a network, is taken as its last part."""
    named = PureWindowsPath(written.replace("\0", ""))
    is_foreign = named.drive and (os.name != "nt" or named.drive.startswith("\\"))
    return Path(os.path.normpath(owner.parent / (named.name if is_foreign else named.as_posix())))


def _keyed(image: Image, key: RGBA) -> Image:
    pixels = image.stored.pixels.copy()
    pixels[(pixels[..., :3] == key[:3]).all(axis=2)] = 0
    return replace(image.stored, pixels=image.from_stored(pixels))


class OtherFormat(NamedTuple):
    """A kind of file, and how to get a map from it."""

    name: str
    advice: str
    suffixes: tuple[str, ...]
    keys: tuple[str, ...] = ()  # that its JSON has, all of them
    tag: str = ""  # of its XML's root

    def error(self, wanted: str) -> DecodeError:
        """The error for such a file where a Tiled "map", "tileset" or "template" is wanted."""
        advice = self.advice if wanted == "map" else f"Choose a {wanted} in its place, in Tiled."
        return DecodeError(f"is {self.name}, not a Tiled {wanted}. {advice}")


_FROM_LDTK = 'In LDtk, turn on "Also save as Tiled (TMX)" in the project settings, and load one of those maps.'
_IN_TILED = "Make the level in Tiled."
FORMATS = (
    OtherFormat("a Tiled world", "Load each of the maps that it lists.", (".world",), ("maps",)),
    OtherFormat("a Tiled world", "Load each of the maps that it matches.", (), ("patterns",)),
    OtherFormat("a Tiled project", "Load one of its maps.", (".tiled-project",), ("folders", "commands")),
    OtherFormat("a Tiled session", "Load one of its maps.", (".tiled-session",), ("openFiles",)),
    OtherFormat("a Tiled tileset", "Load a map that uses it.", (".tsx", ".tsj"), ("tilecount",), "tileset"),
    OtherFormat("a Tiled template", "Load a map that uses it.", (".tx", ".tj"), ("object",), "template"),
    OtherFormat("an LDtk project", _FROM_LDTK, (".ldtk",), ("defs", "levels")),
    OtherFormat("an LDtk level", _FROM_LDTK, (".ldtkl",), ("layerInstances",)),
    OtherFormat("an Ogmo Editor project", _IN_TILED, (".ogmo", ".oep"), ("ogmoVersion", "levelPaths")),
    OtherFormat("an Ogmo Editor level", _IN_TILED, (".oel",), ("ogmoVersion",)),
    OtherFormat("a Sprite Fusion map", "Export it as a Tiled map.", (), ("tileSize", "mapWidth")),
    OtherFormat("an RPG Maker map", _IN_TILED, (), ("tilesetId", "events")),
    OtherFormat("a Godot scene", _IN_TILED, (".tscn", ".scn")),
    OtherFormat("a Unity scene", _IN_TILED, (".unity",)),
    OtherFormat("a tIDE map", "Open it in Tiled and save it as TMX.", (".tbin",)),
)
OTHER_SUFFIXES = tuple(suffix for each in FORMATS for suffix in each.suffixes)


def name_by_suffix(path: Path, wanted: str) -> OtherFormat | None:
    """The format that a file's name stands for, unless that is the `wanted` kind of Tiled file."""
    return next((each for each in _others(wanted) if path.suffix.lower() in each.suffixes), None)


def name_by_content(document: object, wanted: str) -> OtherFormat | None:
    """The format of parsed XML or JSON, unless it is the `wanted` kind of Tiled file."""
    if isinstance(document, Element):
        return next((each for each in _others(wanted) if each.tag == document.tag), None)
    if isinstance(document, dict) and "orientation" not in document:
        return next((each for each in _others(wanted) if each.keys and document.keys() >= set(each.keys)), None)
    return None


def _others(wanted: str) -> list[OtherFormat]:
    return [each for each in FORMATS if each.tag != wanted]
