"""How a file's name relates to the name that a game uses for it."""

from __future__ import annotations

import os
import re
import unicodedata
from pathlib import Path

from engine.errors import AssetError, UsageError

# When several files share a name, the first of these wins: a PVR is what a PNG is converted into.
NATIVE_SUFFIXES = (".pvr.ccz", ".pvr.gz", ".pvr", ".ccz", ".png", ".jpg", ".jpeg")
IMAGE_SUFFIXES = (*NATIVE_SUFFIXES, ".webp", ".tga", ".bmp", ".gif", ".tiff", ".tif")
ATLAS_SUFFIXES = (".plist", ".json", ".xml", ".atlas", ".atlas.txt")
# AAC is among them, though it is not decoded, so that such a file is found and the error says how to convert it.
SOUND_SUFFIXES = (".wav", ".caf", ".aiff", ".aif", ".aifc", ".ogg", ".mp3", ".flac", ".opus", ".oga", ".m4a", ".aac")
FONT_SUFFIXES = (".fnt", ".ttf", ".otf")
MASK_SUFFIX = ".mask.png"
MARKS = {"": 1, "@2x": 2, "-hd": 2, "@3x": 3}  # what ends the name of art for each scale, and its texels to a point
PACKED = "packed"  # the folder that `pocketsim pack` writes among the pictures that it read


def nfc(text: str) -> str:
    """Compose accents: macOS may store "é" as two characters where a program has one."""
    return unicodedata.normalize("NFC", text)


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
    return (stem[:-3], stem[-3:]) if len(stem) > 3 and stem[-3:] in MARKS else (stem, "")


def is_mask(name: str) -> bool:
    """Whether a file's name is a collision mask's."""
    return name.lower().endswith(MASK_SUFFIX)


def natural_order(name: str) -> tuple[list[tuple[int, str]], str]:
    """A sort key that puts walk2 before walk10."""
    parts = re.split(r"([0-9]+)", name)
    return [(len(part.lstrip("0")), part.lstrip("0")) if i % 2 else (0, part) for i, part in enumerate(parts)], name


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
