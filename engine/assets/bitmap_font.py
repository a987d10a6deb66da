"""BMFont files: text, XML or binary."""

from __future__ import annotations

import re
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from engine.assets.folders import Folders, find_page
from engine.assets.images.image import Image, font_of_page, unpremultiply
from engine.assets.images.loading import load_image
from engine.assets.limits import (
    MAX_PAGES,
    MAX_SIDE,
    MAX_TEXT_BYTES,
    DecodeError,
    damaged,
    errors_for,
    number,
    read_file,
    read_head,
    truncated,
)
from engine.files import PathLike, decode_text

Values = dict[str, Any]  # a line's keys, in lower case
Line = tuple[str, Values]  # with its tag

# The binary format's blocks: the text format's tag, and the layout and keys of what we use.
BLOCKS = {
    1: ("info", "<h", "size"),
    2: ("common", "<HH6xB", "lineheight base flags"),
    4: ("char", "<I4H3hBB", "id x y width height xoffset yoffset xadvance page chnl"),
    5: ("kerning", "<IIh", "first second amount"),
}
PAGES_BLOCK = 3
EXPORT_AS = "Export it as a BMFont in text, XML or binary."
# A quoted value may hold spaces, or be one quotation mark: letter=""".
PAIR = re.compile(r'(?<!\w)(\w+)[ \t]*=[ \t]*(?:"("(?=")|[^"]*)"|(?!\w+=)(\S*))')


_with_alpha: WeakKeyDictionary[Image, Image] = WeakKeyDictionary()  # so that fonts on one page share one texture


class FontCharacter(NamedTuple):
    """A character's place on a page, and its metrics."""

    x: int
    y: int
    width: int
    height: int
    xoffset: int
    yoffset: int
    xadvance: int
    page: int  # an index into the font's pages


@dataclass(frozen=True, eq=False)
class BitmapFont:
    """A font whose characters are pictures. Lengths are in texels."""

    size: int
    line_height: int
    base: int
    pages: list[Image]
    glyphs: dict[int, FontCharacter] = field(repr=False)  # by code point
    kerning: dict[tuple[int, int], int] = field(repr=False)
    scale: float = 1  # texels to a point
    path: Path | None = None


def load_bitmap_font(path: PathLike, scale: float = 1, load: Callable[[Path], Image] = load_image) -> BitmapFont:
    """Read a BMFont and its pages."""
    path = Path(path)
    with errors_for(path):
        font, files = _parse(read_file(path, MAX_TEXT_BYTES))
        pages = [_ensure_alpha(load(page)) for page in _find_pages(path, files)]
        font_of_page.update(dict.fromkeys(pages, path.name))
        for code, glyph in font.glyphs.items():
            page = pages[glyph.page]
            if glyph.x + glyph.width > page.width or glyph.y + glyph.height > page.height:
                raise damaged(f"character {code} reaches outside {page.name}, which is {page.width}×{page.height}")
    return BitmapFont(
        size=font.size,
        line_height=font.line_height,
        base=font.base,
        pages=pages,
        glyphs=dict(font.glyphs),
        kerning=dict(font.kerning),
        scale=scale,
        path=path,
    )


def is_bitmap_font(path: Path) -> bool:
    """Whether the content is a BMFont's. Any .fnt that is not TrueType counts, and gets a BMFont's errors."""
    head = read_head(path)
    if path.suffix.lower() == ".fnt":
        return not head.startswith((b"\0\1\0\0", b"OTTO", b"true", b"ttcf"))
    return re.search(rb"common\s[^\n>]*lineheight", head.replace(b"\0", b"").lower()) is not None


def font_pages(path: Path) -> list[Path]:
    """The pictures of a font, which are not decoded."""
    with errors_for(path):
        return _find_pages(path, _parse(read_file(path, MAX_TEXT_BYTES))[1])


def _find_pages(path: Path, files: list[str]) -> list[Path]:
    folders = Folders(path.parent)
    return [find_page(path, file, folders, index, len(files)) for index, file in enumerate(files)]


def _ensure_alpha(page: Image) -> Image:
    """A page with no alpha has its characters on black, and their brightness is their coverage."""
    if page not in _with_alpha:
        colors = page.pixels[..., :3]
        alpha = page.pixels[..., 3]
        if alpha.min() != alpha.max():
            return page
        brightness = colors.max(axis=2)
        is_grey = (colors.min(axis=2) == brightness).all()
        if brightness.min() > 16 or brightness.max() == 0 or not (is_grey or (brightness <= 16).mean() >= 0.25):
            return page
        pixels = page.pixels.copy()
        pixels[..., 3] = brightness
        _with_alpha[page] = replace(page, pixels=unpremultiply(pixels))
    return _with_alpha[page]


@lru_cache(maxsize=16)
def _parse(data: bytes) -> tuple[BitmapFont, list[str]]:
    """The font without its pages, and their names."""
    tagged: dict[str, list[Values]] = {}
    for tag, values in _binary_lines(data) if data.startswith(b"BMF") else _text_lines(decode_text(data)):
        tagged.setdefault(tag, []).append(values)
    if "common" not in tagged or "char" not in tagged:
        raise DecodeError(f"is not a BMFont: it needs a 'common' line and 'char' lines. {EXPORT_AS}")

    channels = {str(char.get("chnl")) for char in tagged["char"]}
    if tagged["common"][0].get("packed") in ("1", True) and channels & {"1", "2", "4"}:
        raise DecodeError(
            "packs its characters into separate colour channels, which takes a shader to draw. "
            'Export it without "Pack chars in multiple channels".'
        )
    line_height = _length(tagged["common"][0], "lineHeight", "common")
    if line_height < 1:
        raise damaged(f"its lineHeight is {line_height}")
    base = _length(tagged["common"][0], "base", "common", line_height)
    size = abs(_length(tagged.get("info", [{}])[0], "size", "info", 0)) or line_height
    files = {_length(page, "id", "a page", 0): page.get("file", "") for page in tagged.get("page", [{}])}
    if len(files) > MAX_PAGES:
        raise DecodeError(f"has {len(files)} pages; the limit is {MAX_PAGES}. Export fewer characters.")
    page_index = {page: index for index, page in enumerate(sorted(files))}
    glyphs = dict(_glyph(values, page_index) for values in tagged["char"])
    kerning = {
        (_code(pair, "first"), _code(pair, "second")): _length(pair, "amount", "a kerning pair")
        for pair in tagged.get("kerning", [])
    }
    return BitmapFont(size, line_height, base, [], glyphs, kerning), [files[page] for page in page_index]


def _text_lines(text: str) -> list[Line]:
    if text.lstrip().startswith("<"):
        # Every game imports this module, and few need the XML and plist parsers.
        from engine.assets.markup import parse_xml

        return [(element.tag, element.attrib) for element in parse_xml(text).iter()]
    if text.lstrip().startswith("{"):
        raise DecodeError(f"is a font in JSON, which is not supported. {EXPORT_AS}")
    lines = []
    for line in re.split(r"[\r\n]+", text):
        if words := line.split(maxsplit=1):
            values = {key.lower(): quoted or bare for key, quoted, bare in PAIR.findall(line)}
            lines.append((words[0].lower(), values))
    return lines


def _binary_lines(data: bytes) -> Iterator[Line]:
    if data[3:4] not in (b"\3", b""):
        raise DecodeError(f"is a binary BMFont of version {data[3]}; only version 3 is supported. {EXPORT_AS}")
    end = 4
    while end < len(data):
        kind = data[end]
        start = end + 5
        end = start + int.from_bytes(data[start - 4 : start], "little")
        if end > len(data):
            raise truncated(f"it ends within its block number {kind}")
        if kind == PAGES_BLOCK:
            names = data[start:end].rstrip(b"\0").split(b"\0", MAX_PAGES)
            yield from (("page", {"id": page, "file": decode_text(name)}) for page, name in enumerate(names))
        elif kind in BLOCKS:
            tag, layout, keys = BLOCKS[kind]
            size = struct.calcsize(layout)
            body = data[start : end if tag in ("char", "kerning") else min(start + size, end)]
            if len(body) % size:
                raise damaged(f"its {tag} block has {len(body)} bytes")
            for record in struct.iter_unpack(layout, body):
                values = dict(zip(keys.split(), record, strict=True))
                # The documentation numbers the bits from one end, and writers from either.
                yield tag, values | {"packed": bool(values.get("flags", 0) & 0x81)}


def _glyph(values: Values, page_index: dict[int, int]) -> tuple[int, FontCharacter]:
    code = _code(values, "id")
    what = f"character {code}"
    x, y, width, height, left, top, advance = (_length(values, key, what) for key in FontCharacter._fields[:-1])
    page = _length(values, "page", what, min(page_index))
    if width <= 0 or height <= 0:  # a space: tools leave anything in its other fields
        return code, FontCharacter(x=0, y=0, width=0, height=0, xoffset=left, yoffset=top, xadvance=advance, page=0)
    if x < 0 or y < 0 or page not in page_index:
        raise damaged(f"{what} is at ({x}, {y}) on page {page}, and there is no such place")
    return code, FontCharacter(x, y, width, height, xoffset=left, yoffset=top, xadvance=advance, page=page_index[page])


def _code(values: Values, key: str) -> int:
    return round(number(values.get(key), f"a character's {key!r}"))


def _length(values: Values, key: str, owner: str, default: int | None = None) -> int:
    length = round(number(values.get(key.lower(), default), f"the {key} of {owner}"))
    if abs(length) > MAX_SIDE:
        raise damaged(f"the {key} of {owner} is {length}, beyond the limit of {MAX_SIDE}")
    return length
