"""The kinds of file in a game, and how a file's name relates to the name that the game uses for it."""

from __future__ import annotations

import os
import re
import unicodedata
from pathlib import Path
from typing import NamedTuple

from engine.errors import AssetError, UsageError

# Every kind of file that a game is made of. A file's suffix may be in any letter case: test it with `has_suffix`.
CODE_SUFFIXES = (".py", ".pyw")
# When several files share a name, the first of these wins: a PVR is what a PNG is converted into.
PVR_SUFFIXES = (".pvr.ccz", ".pvr.gz", ".pvr")
NATIVE_SUFFIXES = (*PVR_SUFFIXES, ".ccz", ".png", ".jpg", ".jpeg")
IMAGE_SUFFIXES = (*NATIVE_SUFFIXES, ".webp", ".tga", ".bmp", ".gif", ".tiff", ".tif")
ATLAS_SUFFIXES = (".plist", ".json", ".xml", ".atlas", ".atlas.txt")
# AAC is among them, though it is not decoded, so that such a file is found and the error says how to convert it.
SOUND_SUFFIXES = (".wav", ".caf", ".aiff", ".aif", ".aifc", ".ogg", ".mp3", ".flac", ".opus", ".oga", ".m4a", ".aac")
FONT_SUFFIXES = (".fnt", ".ttf", ".otf")
MAP_SUFFIXES = (".tmx", ".tmj", ".tmx.gz", ".json", ".xml")
TILESET_SUFFIXES = (".tsx", ".tsj", ".tx", ".tj", ".json", ".xml")  # with Tiled's templates
BITMAP_FONT_SUFFIXES = (".fnt", ".xml")  # Sparrow's and Starling's tools write the second
ANY_FONT_SUFFIXES = (*FONT_SUFFIXES, ".xml")
PARTICLE_SUFFIXES = (".plist", ".pex")
STROKE_SUFFIXES = (".yaml", ".yml")
MEDIA_SUFFIXES = (*IMAGE_SUFFIXES, *FONT_SUFFIXES, *SOUND_SUFFIXES)
ASSET_SUFFIXES = (
    *MEDIA_SUFFIXES,
    *ATLAS_SUFFIXES,
    *MAP_SUFFIXES,
    *TILESET_SUFFIXES,
    *PARTICLE_SUFFIXES,
    *STROKE_SUFFIXES,
)
MASK_SUFFIX = ".mask.png"

MARKS = {"": 1, "@2x": 2, "-hd": 2, "@3x": 3}  # what ends the name of art for each scale, and its texels to a point
PACKED = "packed"  # the folder that `pocketsim pack` writes among the pictures that it read


def nfc(text: str) -> str:
    """Compose accents: macOS may store "é" as two characters where a program has one."""
    return unicodedata.normalize("NFC", text)


def has_suffix(path: str | os.PathLike[str], suffixes: tuple[str, ...]) -> bool:
    """Whether a file's name ends in one of `suffixes`, in any letter case."""
    return os.fspath(path).lower().endswith(suffixes)


def is_code(path: str | os.PathLike[str]) -> bool:
    """Whether a file is named as Python source."""
    return has_suffix(path, CODE_SUFFIXES)


def split_suffix(name: str, suffixes: tuple[str, ...] = IMAGE_SUFFIXES) -> tuple[str, str]:
    """A name without the first of `suffixes` that ends it, and that suffix as written."""
    for suffix in suffixes:
        if 0 < len(suffix) < len(name) and name[-len(suffix) :].lower() == suffix:
            return name[: -len(suffix)], name[-len(suffix) :]
    return name, ""


def own_stem(path: Path) -> str:
    """The name of an atlas's or a font's file, without its extension."""
    stem, suffix = split_suffix(path.name, ATLAS_SUFFIXES)
    return stem if suffix else path.stem


def split_mark(stem: str) -> tuple[str, str]:
    """A name without its scale's mark, and the mark: ("coin", "@2x")."""
    if len(stem) > 3 and stem[-3:] in MARKS:
        return stem[:-3], stem[-3:]
    return stem, ""


def is_mask(name: str) -> bool:
    """Whether a file's name is a collision mask's."""
    return name.lower().endswith(MASK_SUFFIX)


def natural_order(name: str) -> tuple[list[tuple[int, str]], str]:
    """A sort key that puts walk2 before walk10."""
    key = []
    for index, part in enumerate(re.split(r"([0-9]+)", name)):
        if index % 2:
            digits = part.lstrip("0")
            key.append((len(digits), digits))
        else:
            key.append((0, part))
    return key, name


def normalize_name(name: object, kind: str) -> str:
    """A name as a game wrote it, in the one spelling that look-ups use."""
    if isinstance(name, os.PathLike):
        name = os.fspath(name).replace(os.sep, "/")
    if not isinstance(name, str):
        raise UsageError(f"The name of the {kind} must be a string such as 'ship', not {name!r}.")
    if "\\" in name:
        fixed = name.replace("\\", "/")
        raise AssetError(f"The {kind} name {name!r} has a backslash; separate folders with '/'. Write {fixed!r}.")
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if name.startswith("/") or name[1:3] == ":/" or ".." in parts:
        raise AssetError(
            f"The {kind} name {name!r} leads out of the game's folder, and an app sees only its own files. "
            "Copy the file into the game's assets folder and name it from there."
        )
    if not parts:
        raise AssetError(f"The {kind} name is empty. Give the file's name, without its extension.")
    return nfc("/".join(parts))


class ArtScales(NamedTuple):
    """The marks to try, best first, and whether the game has a design size."""

    marks: tuple[str, ...]
    sized: bool

    @classmethod
    def for_screen(cls, scale: float, sized: bool = False) -> ArtScales:
        """The smallest art that needs no enlarging at `scale` pixels to a unit, then the largest of the rest.

        Without a design size, a screen of scale 1 or 2 does as those phones did: the first uses only plain art, and
        the second prefers it to @3x.
        """
        if not sized and scale in (1, 2):
            return cls(("",) if scale == 1 else ("@2x", "-hd", "", "@3x"), sized)
        enough = scale - 1e-6
        marks = sorted(MARKS, key=lambda mark: (MARKS[mark] < enough, abs(MARKS[mark] - scale)))
        return cls(tuple(marks), sized)

    def split(self, stem: str) -> tuple[str, str]:
        """A name as a game wrote it, and the mark that it asks for. Without a design size only @2x counts as one."""
        bare, mark = split_mark(stem)
        return (bare, mark) if self.sized or mark == "@2x" else (stem, "")
