"""XML, property lists and JSON as tools and people save them, read without expanding entities.

These raise `DecodeError`: call them within `errors_for(path)`, on bytes from `read_file(path, MAX_TEXT_BYTES)`.
"""

from __future__ import annotations

import json
import re
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from engine.assets.limits import DecodeError, damaged, truncated
from engine.files import decode_text


def parse_document(data: bytes) -> object:
    """The root `Element` of XML, or the value that a property list or JSON holds. The content decides which."""
    if data.startswith(b"bplist"):
        return _parse_plist(data)
    text = decode_text(data).strip(" \t\r\n\0")
    if not text:
        raise truncated("it is empty")
    if text.startswith("version https://git-lfs"):
        raise DecodeError("is a Git LFS pointer, not the file itself. Run `git lfs pull`.")
    if re.match(r'\{\s*"?[\w.]+"?\s*=|// !\$', text):
        raise DecodeError("is an old-style text plist, which is not supported. Convert it: plutil -convert xml1 FILE")
    if not text.startswith(("<", "{", "[")):
        raise DecodeError("is not XML, JSON or a plist. Export it in one of those formats.")
    if not text.startswith("<"):
        try:
            return json.loads(text)
        except (ValueError, RecursionError) as error:
            raise damaged(f"it is not valid JSON ({error})") from None
    root = parse_xml(text)
    if root.tag == "plist":
        return _parse_plist(re.sub(r"\A<\?xml[^>]*>", "", text).encode(errors="replace"))
    return root


def parse_xml(text: str) -> Element:
    """The root element. The names of tags and attributes are in lower case."""
    builder = TreeBuilder()

    def start(tag: str, attributes: dict[str, str]) -> None:
        builder.start(tag.lower(), {name.lower(): value for name, value in attributes.items()})

    def refuse(*_: object) -> None:
        raise DecodeError("declares XML entities, which are never expanded. Remove its <!ENTITY> lines.")

    parser = expat.ParserCreate("utf-8")
    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda tag: builder.end(tag.lower())
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = refuse
    parser.specified_attributes = True  # a DTD's defaults would be copied into every element
    try:
        parser.Parse(text.lstrip().encode(errors="replace"), True)
    except expat.ExpatError as error:
        raise damaged(f"its XML is not well formed ({error})") from None
    return builder.close()


def _parse_plist(data: bytes) -> object:
    import plistlib

    try:
        return plistlib.loads(data, fmt=plistlib.FMT_BINARY if data.startswith(b"bplist") else plistlib.FMT_XML)
    except Exception as error:  # plistlib lets IndexError, TypeError and more escape
        raise damaged(f"it is not a valid plist ({str(error)[:80]})") from None
