"""How a file's name relates to the name that a game uses for it."""

from __future__ import annotations

import os
import re
import unicodedata

from engine.errors import AssetError, UsageError

# When several files share a name, the first of these wins: a PVR is what a PNG is converted into.
IMAGE_SUFFIXES = (".pvr.ccz", ".pvr.gz", ".pvr", ".ccz", ".png", ".jpg", ".jpeg")
ATLAS_SUFFIXES = (".plist", ".json", ".xml")
FONT_SUFFIXES = (".fnt", ".ttf", ".otf")
MASK_SUFFIX = ".mask.png"
RETINA = "@2x"
PACKED = "packed"  # the folder that `pocketsim pack` writes among the pictures that it read


def composed(text: str) -> str:
    """macOS may store "é" as two characters where a program has one."""
    return unicodedata.normalize("NFC", text)


def split_suffix(name: str, suffixes: tuple[str, ...] = IMAGE_SUFFIXES) -> tuple[str, str]:
    for suffix in suffixes:
        if len(name) > len(suffix) and name[-len(suffix) :].lower() == suffix:
            return name[: -len(suffix)], name[-len(suffix) :]
    return name, ""


def split_scale(stem: str) -> tuple[str, int]:
    return (stem[: -len(RETINA)], 2) if stem.endswith(RETINA) else (stem, 1)


def with_scale(stem: str, scale: int) -> str:
    return stem + RETINA if scale == 2 else stem


def is_mask(name: str) -> bool:
    return name.lower().endswith(MASK_SUFFIX)


def natural_order(name: str) -> tuple[list[tuple[int, str]], str]:
    """A sort key that puts walk2 before walk10."""
    parts = re.split(r"([0-9]+)", name)
    return [(len(part.lstrip("0")), part.lstrip("0")) if i % 2 else (0, part) for i, part in enumerate(parts)], name


def checked(name: object, kind: str) -> str:
    """A name as a game wrote it, in the one spelling that look-ups use."""
    if isinstance(name, os.PathLike):
        name = os.fspath(name).replace(os.sep, "/")
    if not isinstance(name, str):
        raise UsageError(f"The name of the {kind} must be a string such as 'ship', not {name!r}.")
    if "\\" in name:
        fixed = name.replace("\\", "/")
        raise AssetError(f"The {kind} name {name!r} has a backslash; folders are parted by '/'. Write {fixed!r}.")
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if name.startswith("/") or name[1:3] == ":/" or ".." in parts:
        raise AssetError(
            f"The {kind} name {name!r} leads out of the game's folder, and an app sees only its own files. "
            "Copy the file into the game's assets folder and name it from there."
        )
    if not parts:
        raise AssetError(f"The {kind} name is empty. Give the file's name, without its extension.")
    return composed("/".join(parts))
