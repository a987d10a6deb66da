"""BMFont files, in text or XML."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from engine.assets.beside import picture_beside
from engine.assets.image import Image
from engine.assets.loading import load_image
from engine.assets.markup import Element, elements
from engine.assets.reading import MAX_SIDE, MAX_TEXT_BYTES, Unreadable, blaming, damaged, number, read_file, read_head
from engine.files import PathLike, decode_text

MAX_PAGES = 256
# A quoted value may hold spaces, or be one quotation mark: letter=""".
PAIR = re.compile(r'(?<!\w)(\w+)[ \t]*=[ \t]*(?:"("(?=")|[^"]*)"|(?!\w+=)(\S*))')


class Glyph(NamedTuple):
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
    """Lengths are in texels."""

    size: int
    line_height: int
    base: int
    pages: list[Image]
    glyphs: dict[int, Glyph] = field(repr=False)  # by code point
    kerning: dict[tuple[int, int], int] = field(repr=False)
    scale: float = 1  # texels to a point
    path: Path | None = None


def load_bitmap_font(path: PathLike, scale: float = 1, load: Callable[[Path], Image] = load_image) -> BitmapFont:
    path = Path(path)
    with blaming(path):
        font, files = _parse(read_file(path, MAX_TEXT_BYTES))
        pages = [load(picture_beside(path, file)) for file in files]
        for code, glyph in font.glyphs.items():
            page = pages[glyph.page]
            if glyph.x + glyph.width > page.width or glyph.y + glyph.height > page.height:
                raise damaged(f"character {code} reaches outside {page.name}, which is {page.width}×{page.height}")
    return BitmapFont(font.size, font.line_height, font.base, pages, dict(font.glyphs), dict(font.kerning), scale, path)


def is_bitmap_font(path: Path) -> bool:
    """By its content; a .fnt that is not plainly TrueType counts, so that its faults are told as a BMFont's."""
    head = read_head(path)
    if path.suffix.lower() == ".fnt":
        return not head.startswith((b"\0\1\0\0", b"OTTO", b"true", b"ttcf"))
    return re.search(rb"common\s[^\n>]*lineheight", head.replace(b"\0", b"").lower()) is not None


def font_pages(path: Path) -> list[Path]:
    """The pictures of a font, which are not decoded."""
    with blaming(path):
        return [picture_beside(path, file) for file in _parse(read_file(path, MAX_TEXT_BYTES))[1]]


@lru_cache(maxsize=16)
def _parse(data: bytes) -> tuple[BitmapFont, list[str]]:
    """The font without its pages, and their names."""
    if data.startswith(b"BMF"):
        raise Unreadable("is a binary BMFont, which is not supported. Export it as text or XML.")
    text = decode_text(data)
    tagged: dict[str, list[dict[str, str]]] = {}
    for tag, values in elements(text) if text.lstrip().startswith("<") else _lines(text):
        tagged.setdefault(tag, []).append(values)
    if "common" not in tagged or "char" not in tagged:
        raise Unreadable("is not a BMFont: it needs a 'common' line and 'char' lines. Export it as BMFont text or XML.")

    if tagged["common"][0].get("packed") == "1" and any(char.get("chnl") in ("1", "2", "4") for char in tagged["char"]):
        raise Unreadable(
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
        raise Unreadable(f"has {len(files)} pages; the limit is {MAX_PAGES}. Export fewer characters.")
    page_index = {page: index for index, page in enumerate(sorted(files))}
    glyphs = dict(_glyph(values, page_index) for values in tagged["char"])
    kerning = {
        (_code(pair, "first"), _code(pair, "second")): _length(pair, "amount", "a kerning pair")
        for pair in tagged.get("kerning", [])
    }
    return BitmapFont(size, line_height, base, [], glyphs, kerning), [files[page] for page in page_index]


def _lines(text: str) -> list[Element]:
    return [
        (words[0].lower(), {key.lower(): quoted or bare for key, quoted, bare in PAIR.findall(line)})
        for line in re.split(r"[\r\n]+", text)
        if (words := line.split(maxsplit=1))
    ]


def _glyph(values: dict[str, str], page_index: dict[int, int]) -> tuple[int, Glyph]:
    code = _code(values, "id")
    what = f"character {code}"
    x, y, width, height, left, top, advance = (_length(values, key, what) for key in Glyph._fields[:-1])
    page = _length(values, "page", what, min(page_index))
    if width <= 0 or height <= 0:  # a space: tools leave anything in its other fields
        return code, Glyph(0, 0, 0, 0, left, top, advance, 0)
    if x < 0 or y < 0 or page not in page_index:
        raise damaged(f"{what} is at ({x}, {y}) on page {page}, and there is no such place")
    return code, Glyph(x, y, width, height, left, top, advance, page_index[page])


def _code(values: dict[str, str], key: str) -> int:
    return round(number(values.get(key), f"a character's {key!r}"))


def _length(values: dict[str, str], key: str, owner: str, default: int | None = None) -> int:
    length = round(number(values.get(key.lower(), default), f"the {key} of {owner}"))
    if abs(length) > MAX_SIDE:
        raise damaged(f"the {key} of {owner} is {length}, beyond the limit of {MAX_SIDE}")
    return length
