"""Parsers for atlas descriptions: cocos2d and Zwoptex plists, TexturePacker JSON and Sparrow XML.

Each goes by the keys that are present, since exporters misstate their format.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from engine.assets.markup import Element, elements
from engine.assets.reading import MAX_PIXELS, MAX_SIDE, Unreadable, damaged, number, truncated
from engine.files import decode_text

MAX_FRAMES = 65536
MAX_NAME = 1024
PACK_VERSION = 1  # of what `pocketsim pack` adds to TexturePacker's JSON

Fields = dict[str, Any]


class Region(NamedTuple):
    """A frame's geometry, in the order of `Frame`'s fields."""

    x: int
    y: int
    width: int
    height: int
    source_width: float
    source_height: float
    left: float
    top: float
    rotated: bool
    scale: float = 1  # below 1 for a picture that was scaled down to fit
    digest: str = ""  # of the files that it was packed from


class Sheet(NamedTuple):
    picture: str
    regions: dict[str, Region]
    premultiplied: bool = False
    packed: bool = False  # written by `pocketsim pack`
    mask_digest: str = ""  # of the mask that was written with it
    replaces: str = ""  # the atlas that its frames were packed from, named from the folder above and without extension
    source_digest: str = ""  # of that atlas's files


@lru_cache(maxsize=128)
def parse_sheet(data: bytes) -> Sheet | None:
    """None if the data is well formed but describes something else."""
    if data.startswith(b"bplist"):
        return _from_tree(_plist(data))
    text = decode_text(data).strip()
    if not text:
        raise truncated("it is empty")
    if not text.startswith("<"):
        try:
            return _from_tree(json.loads(text))
        except (ValueError, RecursionError) as error:
            raise damaged(f"it is not a plist, XML or JSON ({error})") from None
    found = elements(text)
    if found[0][0] == "plist":
        return _from_tree(_plist(re.sub(r"\A<\?xml[^>]*>", "", text).encode(errors="replace")))
    return _from_sparrow(found) if found[0][0] == "textureatlas" else None


def _plist(data: bytes) -> object:
    import plistlib

    try:
        return plistlib.loads(data, fmt=plistlib.FMT_BINARY if data.startswith(b"bplist") else plistlib.FMT_XML)
    except Exception as error:  # plistlib lets IndexError, TypeError and more escape
        raise damaged(f"it is not a valid plist ({str(error)[:80]})") from None


def _fields(value: object, what: str = "") -> Fields:
    """A dictionary with its keys in lower case. Anything else is empty, or an error if it is `what` we need."""
    if isinstance(value, dict) and len(value) < 256:
        return {key.lower(): item for key, item in value.items() if isinstance(key, str) and len(key) < 64}
    if what:
        raise damaged(f"{what} is missing, or is not a dictionary")
    return {}


def _from_tree(tree: object) -> Sheet | None:
    top = _fields(tree)
    frames, about = top.get("frames"), _fields(top.get("metadata", top.get("meta")))
    if isinstance(frames, list) and (about or (frames and "filename" in _fields(frames[0]))):
        entries: Iterable[tuple[object, object]] = ((_fields(each).get("filename"), each) for each in frames)
    elif isinstance(frames, dict):
        entries = frames.items()
    else:
        return None
    ours = _fields(about.get("pocketsim"))
    if ours and ours.get("version") != PACK_VERSION:
        raise Unreadable("was packed by another version of pocketsim. Delete it and its page, and pack again.")
    target = _fields(about.get("target"))  # Zwoptex's name for the picture comes in two parts
    picture = _text(about.get("texturefilename")) or _text(about.get("image")) or _text(target.get("texturefilename"))
    premultiplied = _is_true(about.get("premultiplyalpha"))
    notes = [_text(ours.get(key)) for key in ("mask", "replaces", "source")]
    return Sheet(picture, _collect(_tree_regions(entries)), premultiplied, bool(ours), *notes)


def _tree_regions(entries: Iterable[tuple[object, object]]) -> Iterator[tuple[object, Region]]:
    aliases: list[tuple[object, Region]] = []
    for name, value in entries:
        what = f"frame {_text(name)[:80]!r}"
        frame = _fields(value, what)
        region = (_json_region if isinstance(frame.get("frame"), dict) else _plist_region)(frame, what)
        if isinstance(frame.get("aliases"), list):
            aliases += [(alias, region) for alias in frame["aliases"][: MAX_FRAMES + 1 - len(aliases)]]
        yield name, region
    yield from aliases


def _plist_region(frame: Fields, what: str) -> Region:
    def geometry(key: str, count: int, default: list[float] | None = None) -> list[float]:
        if default and key.lower() not in frame:
            return default
        parts = re.findall(r"[^{},\s]+", _text(frame.get(key.lower()))[:200])
        if len(parts) != count:
            raise damaged(f"the {key} of {what} should look like {'{x,y}' if count == 2 else '{{x,y},{w,h}}'}")
        return [number(part, f"the {key} of {what}") for part in parts]

    rotated = _is_true(frame.get("rotated", frame.get("texturerotated")))
    if "texturerect" in frame:
        x, y, *size = geometry("textureRect", 4)
        size = geometry("spriteSize", 2, size)
        offset, full = geometry("spriteOffset", 2, [0, 0]), geometry("spriteSourceSize", 2, size)
    elif "frame" in frame:
        x, y, *size = geometry("frame", 4)
        offset, full = geometry("offset", 2, [0, 0]), geometry("sourceSize", 2, size)
    else:
        x, y, *size = _numbers(frame, what, "x", "y", "width", "height")
        offset = _numbers(frame, what, "offsetX", "offsetY", default=0)
        full = [abs(side) for side in _numbers(frame, what, "originalWidth", "originalHeight", default=0)]
    full = [side or trimmed for side, trimmed in zip(full, size, strict=True)]
    corner = [(full[0] - size[0]) / 2 + offset[0], (full[1] - size[1]) / 2 - offset[1]]
    return _region(what, [x, y, *size], full, corner, rotated)


def _json_region(frame: Fields, what: str) -> Region:
    area = _numbers(_fields(frame["frame"]), what, "x", "y", "w", "h")
    corner = _numbers(_fields(frame.get("spritesourcesize")), what, "x", "y", default=0)
    full = _numbers(_fields(frame.get("sourcesize")), what, "w", "h", default=0)
    region = _region(what, area, full, corner, _is_true(frame.get("rotated")))
    ours = _fields(frame.get("pocketsim"))
    (scale,) = _numbers(ours, what, "scale", default=1)
    if not 1 / MAX_SIDE <= scale <= 1:
        raise damaged(f"the scale of {what} is {scale:g}")
    return region._replace(scale=scale, digest=_text(ours.get("source")))


def _from_sparrow(found: list[Element]) -> Sheet:
    def regions() -> Iterator[tuple[object, Region]]:
        for tag, values in found:
            if tag == "subtexture":
                what = f"frame {values.get('name', '')[:80]!r}"
                x, y, *size = _numbers(values, what, "x", "y", "width", "height")
                rotated = _is_true(values.get("rotated"))
                corner = [0 - each for each in _numbers(values, what, "frameX", "frameY", default=0)]
                full = _numbers(values, what, "frameWidth", "frameHeight", default=0)
                area = [x, y, *(size[::-1] if rotated else size)]
                yield values.get("name"), _region(what, area, full, corner, rotated)
            elif tag == "sprite":
                raise Unreadable("is TexturePacker's generic XML, which is not supported. Export it for Sparrow.")

    return Sheet(found[0][1].get("imagepath", ""), _collect(regions()))


def _region(what: str, area: list[float], full: list[float], corner: list[float], rotated: bool) -> Region:
    x, y, width, height = (round(each) for each in area)
    full_width, full_height = full[0] or width, full[1] or height
    if min(x, y, width, height, full_width, full_height) < 0:
        raise damaged(f"{what} has a negative place or size")
    if max(full_width, full_height, *map(abs, corner)) > MAX_SIDE or full_width * full_height > MAX_PIXELS:
        raise Unreadable(
            f"gives {what} the size {full_width:g}×{full_height:g} and the offset ({corner[0]:g}, {corner[1]:g}); "
            f"the limit is {MAX_SIDE} a side and {MAX_PIXELS:,} pixels."
        )
    full_width, full_height, left, top = (int(n) if n == int(n) else n for n in (full_width, full_height, *corner))
    return Region(x, y, width, height, full_width, full_height, left, top, rotated)


def _collect(named: Iterator[tuple[object, Region]]) -> dict[str, Region]:
    regions: dict[str, Region] = {}
    for count, (name, region) in enumerate(named, 1):
        if count > MAX_FRAMES:
            raise Unreadable(f"has more than {MAX_FRAMES} frames, which is the limit. Split it.")
        if not isinstance(name, str) or not 0 < len(name) <= MAX_NAME:
            raise damaged(f"frame number {count} has no usable name")
        regions.setdefault(name, region)
    return regions


def _numbers(fields: Fields, what: str, *keys: str, default: float | None = None) -> list[float]:
    return [number(fields.get(key.lower(), default), f"the {key} of {what}") for key in keys]


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""


def _is_true(value: object) -> bool:
    return value[:20].strip().lower() in ("true", "yes", "1") if isinstance(value, str) else value == 1
