"""Parsers for atlas descriptions: cocos2d and Zwoptex plists, TexturePacker and Aseprite JSON, and Sparrow XML.

Each goes by the keys that are present, since exporters misstate their format.
"""

from __future__ import annotations

import re
import reprlib
from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import Element

from engine.assets.atlases.libgdx import is_libgdx, parse_libgdx
from engine.assets.atlases.sheet import (
    MAX_FRAMES,
    AtlasPage,
    AtlasRegion,
    Point,
    Sheet,
    Triangle,
    check_frame_count,
    make_region,
    make_sheet,
)
from engine.assets.limits import MAX_SIDE, DecodeError, damaged, number
from engine.assets.markup import parse_document
from engine.files import decode_text

PACK_VERSION = 1  # of what `pocketsim pack` adds to TexturePacker's JSON
MAX_TRIANGLES = 1 << 18
FORMATS = "a cocos2d plist, TexturePacker JSON, Sparrow XML or a libGDX atlas"
_FRAME_TAGS = ("<SubTexture ", "<key>frame</key>", "<key>textureRect</key>", "<key>originalWidth</key>")

Fields = dict[str, Any]
Named = Iterator[tuple[object, AtlasRegion]]


class UnsupportedAtlasError(DecodeError):
    """The file is an atlas, in a format that we do not read."""

    def __init__(self, format: str) -> None:
        super().__init__(f"is {format}, which is not supported. Export it as {FORMATS}.")


@lru_cache(maxsize=128)
def parse_sheet(data: bytes) -> Sheet | None:
    """None if the data is well formed but describes something else."""
    if not data.startswith(b"bplist"):
        text = decode_text(data)
        check_frame_count(max(map(text.count, _FRAME_TAGS)))  # so much XML takes seconds to parse
        if is_libgdx(text):
            return parse_libgdx(text)
        if re.search(r"(?m)^:(format|texture)=", text[:4096]):
            raise UnsupportedAtlasError("TexturePacker's sheet for Unity")
    document = parse_document(data)
    return _from_xml(document) if isinstance(document, Element) else _from_tree(_fields(document))


def _fields(value: object, what: str = "") -> Fields:
    """A dictionary with its keys in lower case. Anything else is empty, or an error if it is `what` we need."""
    if isinstance(value, dict) and len(value) < 256:
        return {key.lower(): item for key, item in value.items() if isinstance(key, str) and len(key) < 64}
    if what:
        raise damaged(f"{what} is missing, or is not a dictionary")
    return {}


def _list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _from_tree(top: Fields) -> Sheet | None:
    about = _fields(top.get("metadata", top.get("meta")))
    textures = [_fields(each) for each in _list(top.get("textures"))]
    if "frames" in top or not any("frames" in texture for texture in textures):
        textures = [top]
    if not _is_atlas(textures[0], about):
        return None
    check_frame_count(sum(len(each["frames"]) for each in textures if isinstance(each.get("frames"), list | dict)))
    ours = _fields(about.get("pocketsim"))
    if ours and ours.get("version") != PACK_VERSION:
        raise DecodeError("was packed by another version of pocketsim. Delete it and its page, and pack again.")
    target = _fields(about.get("target"))  # Zwoptex's name for the picture comes in two parts
    picture = _text(about.get("texturefilename")) or _text(about.get("image")) or _text(target.get("texturefilename"))
    premultiplied = _is_true(about.get("premultiplyalpha"))
    pictures = [picture or _text(top.get("image"))] if textures == [top] else [_text(t.get("image")) for t in textures]
    sheet = make_sheet(
        [AtlasPage(each, premultiplied) for each in pictures], _tree_regions(textures, _slice_pivots(about))
    )
    mask, replaces, source = (_text(ours.get(key)) for key in ("mask", "replaces", "source"))
    return sheet._replace(packed=bool(ours), mask_digest=mask, replaces=replaces, source_digest=source)


def _is_atlas(top: Fields, about: Fields) -> bool:
    """Tells an atlas that we read from a game's own data, and raises for another tool's atlas."""
    frames = top.get("frames")
    if any("subimages" in _fields(image) for image in _list(top.get("images"))[:1]):
        raise UnsupportedAtlasError("a SpriteKit atlas")
    if "subtexture" in top and "imagepath" in top:
        raise UnsupportedAtlasError("a DragonBones atlas")
    if frames and _list(top.get("images")) and not about:
        raise UnsupportedAtlasError("an EaselJS sprite sheet")
    if "sprites" in _fields(top.get("atlas")):
        raise UnsupportedAtlasError("an Adobe Animate texture atlas")
    if not isinstance(frames, list | dict):
        return False
    first = _fields(next(iter(frames.values() if isinstance(frames, dict) else frames), None))
    if first and not first.keys() & {"frame", "texturerect", "width", "height"}:
        if about or first.keys() >= {"x", "y", "w", "h"}:
            raise UnsupportedAtlasError("an Egret atlas" if "file" in top else "an atlas in an unknown JSON layout")
        return False
    return bool(about) or ("filename" in first if isinstance(frames, list) else bool(first) or not frames)


def _tree_regions(textures: list[Fields], slice_pivots: dict[int, Point]) -> Named:
    aliases: list[tuple[object, AtlasRegion]] = []
    triangles = 0
    pivot = None
    for page, texture in enumerate(textures):
        frames = texture.get("frames")
        entries = (
            frames.items() if isinstance(frames, dict) else ((_fields(f).get("filename"), f) for f in _list(frames))
        )
        for index, (name, value) in enumerate(entries):
            what = f"frame {_text(name)[:80]!r}"
            frame = _fields(value, what)
            region = (_json_region if isinstance(frame.get("frame"), dict) else _plist_region)(frame, what)
            pivot = slice_pivots.get(index, pivot)
            region = region._replace(
                page=page, triangles=_triangles(frame, what), pivot=region.pivot or _as_fractions(pivot, region)
            )
            triangles += len(region.triangles)
            if triangles > MAX_TRIANGLES:
                raise _too_many_triangles()
            aliases += [(alias, region) for alias in _list(frame.get("aliases"))[: MAX_FRAMES + 1 - len(aliases)]]
            yield name, region
    yield from aliases


def _plist_region(frame: Fields, what: str) -> AtlasRegion:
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
        offset = geometry("spriteOffset", 2, [0, 0])
        full = geometry("spriteSourceSize", 2, size)
    elif "frame" in frame:
        x, y, *size = geometry("frame", 4)
        offset = geometry("offset", 2, [0, 0])
        full = geometry("sourceSize", 2, size)
    else:
        x, y, *size = _numbers(frame, what, "x", "y", "width", "height")
        offset = _numbers(frame, what, "offsetX", "offsetY", default=0)
        full = [abs(side) for side in _numbers(frame, what, "originalWidth", "originalHeight", default=0)]
    full = [side or trimmed for side, trimmed in zip(full, size, strict=True)]
    corner = [(full[0] - size[0]) / 2 + offset[0], (full[1] - size[1]) / 2 - offset[1]]
    region = make_region(what, [x, y, *size], full, corner, int(rotated))
    if frame.get("anchor") in (None, ""):
        return region
    try:
        across, up = geometry("anchor", 2)
    except DecodeError:  # a frame is usable without its pivot
        return region._replace(unreadable=_unreadable("pivot (anchor)", frame["anchor"]))
    return region._replace(pivot=(across, 1 - up))


def _json_region(frame: Fields, what: str) -> AtlasRegion:
    area = _numbers(_fields(frame["frame"]), what, "x", "y", "w", "h")
    corner = _numbers(_fields(frame.get("spritesourcesize")), what, "x", "y", default=0)
    full = _numbers(_fields(frame.get("sourcesize")), what, "w", "h", default=0)
    region = make_region(what, area, full, corner, int(_is_true(frame.get("rotated"))))
    ours = _fields(frame.get("pocketsim"))
    (scale,) = _numbers(ours, what, "scale", default=1)
    if not 1 / MAX_SIDE <= scale <= 1:
        raise damaged(f"the scale of {what} is {scale:g}")
    written_pivot = frame.get("pivot", frame.get("anchor"))
    pivot = _point(_fields(written_pivot), "x", "y")
    milliseconds = frame.get("duration")
    duration = milliseconds / 1000 if isinstance(milliseconds, int | float) and 0 < milliseconds < 2**32 else None
    if pivot is None and written_pivot is not None:
        region = region._replace(unreadable=_unreadable("pivot", written_pivot))
    elif duration is None and milliseconds not in (None, 0):
        region = region._replace(unreadable=_unreadable("duration", milliseconds))
    return region._replace(scale=scale, digest=_text(ours.get("source")), pivot=pivot, duration=duration)


def _unreadable(setting: str, value: object) -> str:
    rule = "a number of milliseconds" if setting == "duration" else "two numbers, x and y"
    return f"the {setting} {reprlib.repr(value)}, which should be {rule}"


def _slice_pivots(about: Fields) -> dict[int, Point]:
    """Aseprite's pivots, from its first slice that has any: pixels, by the frame from which each holds."""
    for each in _list(about.get("slices"))[:256]:
        pivots = {}
        for key in map(_fields, _list(_fields(each).get("keys"))[:MAX_FRAMES]):
            corner, pivot = (_point(_fields(key.get(name)), "x", "y") for name in ("bounds", "pivot"))
            if corner and pivot and isinstance(key.get("frame"), int):
                pivots[key["frame"]] = corner[0] + pivot[0], corner[1] + pivot[1]
        if pivots:
            return pivots
    return {}


def _triangles(frame: Fields, what: str) -> tuple[Triangle, ...]:
    """A plist has numbers in a string, and JSON has lists of pairs and triples."""

    def values(key: str, group: int) -> list[float]:
        value = frame[key.lower()]
        items = value.split(maxsplit=3 * MAX_TRIANGLES) if isinstance(value, str) else _list(value)
        if len(items) > 3 * MAX_TRIANGLES:
            raise _too_many_triangles()
        flat = [each for item in items for each in (item[:3] if isinstance(item, list) else [item])]
        if len(flat) > 3 * MAX_TRIANGLES:
            raise _too_many_triangles()
        if len(flat) % group:
            raise damaged(f"the {key} of {what} are not in groups of {group}")
        return [number(each, f"one of the {key} of {what}") for each in flat]

    if not (frame.get("triangles") and frame.get("verticesuv")):
        return ()
    coordinates = values("verticesUV", 2)
    indices = values("triangles", 3)
    points = list(zip(coordinates[::2], coordinates[1::2], strict=True))
    if not all(0 <= index < len(points) for index in indices):
        raise damaged(f"a triangle of {what} names a vertex that it does not have")
    corners = [points[int(index)] for index in indices]
    return tuple(zip(corners[::3], corners[1::3], corners[2::3], strict=True))


def _too_many_triangles() -> DecodeError:
    return DecodeError(f"has more than {MAX_TRIANGLES:,} triangles, which is the limit. Split it.")


def _from_xml(root: Element) -> Sheet | None:
    def regions() -> Named:
        pivots: dict[str, Point | None] = {}  # Adobe Animate gives one only to an animation's first frame
        for element in root.iter("subtexture"):
            values = element.attrib
            name = element.get("name", "")
            what = f"frame {name[:80]!r}"
            animation = name.rstrip("0123456789")
            x, y, *size = _numbers(values, what, "x", "y", "width", "height")
            rotated = _is_true(values.get("rotated"))
            corner = [0 - each for each in _numbers(values, what, "frameX", "frameY", default=0)]
            full = _numbers(values, what, "frameWidth", "frameHeight", default=0)
            region = make_region(what, [x, y, *(size[::-1] if rotated else size)], full, corner, int(rotated))
            pivot = _point(values, "pivotX", "pivotY")
            if pivot is None and "pivotx" in values and "pivoty" in values:
                region = region._replace(unreadable=_unreadable("pivot", (values["pivotx"], values["pivoty"])))
            pivots[animation] = pivot or pivots.get(animation)
            yield name, region._replace(pivot=_as_fractions(pivots[animation], region))

    if root.tag != "textureatlas":
        return None
    if next(root.iter("sprite"), None) is not None:
        raise UnsupportedAtlasError("TexturePacker's generic XML")
    check_frame_count(sum(1 for _ in root.iter("subtexture")))
    return make_sheet([AtlasPage(root.get("imagepath", ""))], regions())


def _point(fields: Fields, *keys: str) -> Point | None:
    """None if either number is missing or invalid."""
    try:
        x, y = _numbers(fields, "", *keys)
    except DecodeError:
        return None
    return x, y


def _as_fractions(pixels: Point | None, region: AtlasRegion) -> Point | None:
    return pixels and (pixels[0] / (region.source_width or 1), pixels[1] / (region.source_height or 1))


def _numbers(fields: Fields, what: str, *keys: str, default: float | None = None) -> list[float]:
    return [number(fields.get(key.lower(), default), f"the {key} of {what}") for key in keys]


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""


def _is_true(value: object) -> bool:
    return value[:20].strip().lower() in ("true", "yes", "1") if isinstance(value, str) else value == 1
