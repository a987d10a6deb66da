"""What a game's TrueType fonts add to its download, and cutting them down to the characters that it holds."""

from __future__ import annotations

import html
import re
import string
import sys
import unicodedata
import zlib
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import uharfbuzz as hb

from engine.assets.names import MEDIA_SUFFIXES, has_suffix
from engine.files import decode_text
from simulator.web.errors import ExportError
from simulator.web.export.archives import Files

_SUFFIXES = (".ttf", ".otf")
_ESCAPES = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|\\U00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}|\\x[0-9a-fA-F]{2}")
# Numbers are worked out while the game runs, and HarfBuzz makes spaces, hyphens and lone accents from the last few.
_ALWAYS_KEPT = string.printable + "\u00a0\u2010\u25cc"
_CRC_POLYNOMIAL = 0x1DB710641  # as zlib has it, lowest power first


class FontCost(NamedTuple):
    """One font in a game's archive."""

    name: str
    characters: int
    download: int  # bytes, compressed
    full_download: int | None  # before it was subset, if it was


def prepare_fonts(files: Files, strings: Iterable[str], subset: bool) -> tuple[Files, list[FontCost]]:
    """The fonts among a game's `files` as they are to be published, and the cost of each.

    With `subset`, each keeps the characters of `strings`, which are those in the code, and of the game's data.
    """
    fonts = {name: data for name, data in files.items() if has_suffix(name, _SUFFIXES)}
    kept = characters_in(files, strings) if subset and fonts else set()
    costs = []
    for name, original in fonts.items():
        full_download = len(zlib.compress(original))
        if subset:
            fonts[name] = _subset(name, original, kept)
        characters = len(hb.Face(fonts[name]).unicodes)
        if subset:
            costs.append(FontCost(name, characters, len(zlib.compress(fonts[name])), full_download))
        else:
            costs.append(FontCost(name, characters, full_download, None))
    return fonts, costs


def characters_of_fonts(files: Files) -> set[str]:
    """What the TrueType fonts among `files` can draw."""
    fonts = [data for name, data in files.items() if has_suffix(name, _SUFFIXES)]
    return {chr(code) for font in fonts for code in hb.Face(font).unicodes if code <= sys.maxunicode}


def characters_in(files: Files, strings: Iterable[str]) -> set[str]:
    """The characters of `strings` and of the data among `files`.

    They are also given in the other letter case, and both composed and decomposed, since a game may draw them so.
    """
    texts = [_ALWAYS_KEPT, *strings]
    for name, data in files.items():
        if not has_suffix(name, MEDIA_SUFFIXES):
            # The first reading is for text in a binary file, such as a compiled translation.
            for text in (data.decode(errors="ignore"), _as_text(data)):
                texts += text, html.unescape(text), *map(_unescaped, set(_ESCAPES.findall(text)))
    found: set[str] = set()
    for text in texts:
        found.update(text, unicodedata.normalize("NFC", text))
    for character in list(found):
        found.update(character.upper(), character.lower(), character.title())
    for character in list(found):
        found.update(unicodedata.normalize("NFD", character))
    return found


def _as_text(data: bytes) -> str:
    with suppress(ValueError):
        return decode_text(data)
    return ""


def _unescaped(escapes: str) -> str:
    """The characters that JSON or YAML writes so. JSON has a surrogate pair for an emoji."""
    text = escapes.encode().decode("unicode_escape")
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def _subset(name: str, original: bytes, characters: set[str]) -> bytes:
    request = hb.SubsetInput()
    request.unicode_set.update({ord(character) for character in characters})
    request.flags = hb.SubsetFlags.NO_HINTING | hb.SubsetFlags.NOTDEF_OUTLINE
    for everything in (request.name_id_set, request.layout_feature_tag_set):  # the names hold the font's licence
        everything.clear()
        everything.invert()
    try:
        subset: bytes = hb.subset(hb.Face(original), request).blob.data
    except RuntimeError:
        raise ExportError(
            f"--subset-fonts: {name} cannot be cut down, and may be damaged. Save it again, or leave the option out."
        ) from None
    return _with_crc(subset, zlib.crc32(original)) if len(subset) < len(original) else original


def _with_crc(data: bytes, wanted: int) -> bytes:
    """`data` with four more bytes, which give it this CRC-32, and which a font's reader ignores.

    A checksum knows a font by its CRC. So a recording verifies whether it was made with the whole font or the subset.
    """
    state = wanted ^ 0xFFFFFFFF
    for _ in range(32):
        state = (state << 1) ^ (_CRC_POLYNOMIAL if state >> 31 else 0)
    return data + (state ^ zlib.crc32(data) ^ 0xFFFFFFFF).to_bytes(4, "little")
