"""XML, property lists and JSON as tools and people save them, read without expanding entities.

These raise `DecodeError`: call them within `errors_for(path)`, on bytes from `read_file(path, MAX_TEXT_BYTES)`.
"""

from __future__ import annotations

import json
import plistlib
import re
from collections.abc import Callable
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from engine.assets.json_nesting import MAX_NESTING, load_json
from engine.assets.limits import DecodeError, damaged, truncated
from engine.files import decode_text

MAX_ITEMS = 1 << 20  # elements, lists and dictionaries in one file; it may have twice as many attributes or keys
_COMMENT_MARKS = ("//", "/*", "#")
_TRAILING_COMMA = re.compile(r",\s*[]}]")
_PLIST_ROOT = re.compile(r"(?:<[?!][^<>]*>\s*){0,8}<plist[\s>]")

ElementHandler = Callable[[str], None]


class NestingError(DecodeError):
    """A file nests its parts more deeply than any tool writes them."""

    def __init__(self) -> None:
        super().__init__(*damaged(f"it nests its parts more than {MAX_NESTING} deep, which is the limit").args)


def parse_document(data: bytes, max_items: int = MAX_ITEMS, on_element: ElementHandler | None = None) -> object:
    """The root `Element` of XML, or the value that a property list or JSON holds. The content decides which.

    `on_element` is given the tag of each XML element as it is read, so that it can refuse the file early.
    """
    if data.startswith(b"bplist"):
        _check_count(int.from_bytes(data[-24:-16], "big"), max_items, "values")  # from the file's trailer
        return _parse_plist(data)
    whole = decode_text(data)
    text = whole.strip(" \t\r\n\0")
    if not text:
        raise truncated("it is empty")
    if text.startswith("version https://git-lfs"):
        raise DecodeError("is a Git LFS pointer, not the file itself. Run `git lfs pull`.")
    if re.match(r'\{\s*"?[\w.]+"?\s*=|// !\$', text):
        raise DecodeError("is an old-style text plist, which is not supported. Convert it: plutil -convert xml1 FILE")
    if text.startswith("```"):
        raise DecodeError("is wrapped in a Markdown code fence. Remove the lines that begin with ```.")
    if not text.startswith(("<", "{", "[", *_COMMENT_MARKS)):
        raise DecodeError("is not XML, JSON or a plist. Export it in one of those formats.")
    if not text.startswith("<"):
        return _parse_json(whole.strip("\0"), max_items)
    if _PLIST_ROOT.match(text):
        _check_xml_size(text, max_items)
    else:
        root = parse_xml(text, max_items, on_element)
        if root.tag != "plist":
            return root
    return _parse_plist(re.sub(r"\A<\?xml[^>]*>", "", text).encode(errors="replace"))


def parse_xml(text: str, max_items: int = MAX_ITEMS, on_element: ElementHandler | None = None) -> Element:
    """The root element. The names of tags and attributes are in lower case."""
    _check_xml_size(text, max_items)
    builder = TreeBuilder()
    depth = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal depth
        depth += 1
        if depth > MAX_NESTING:
            raise NestingError()
        tag = tag.lower()
        if on_element:
            on_element(tag)
        builder.start(tag, {name.lower(): value for name, value in attributes.items()})

    def end(tag: str) -> None:
        nonlocal depth
        depth -= 1
        builder.end(tag.lower())

    def refuse(*_: object) -> None:
        raise DecodeError("declares XML entities, which are never expanded. Remove its <!ENTITY> lines.")

    parser = expat.ParserCreate("utf-8")
    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = builder.data
    parser.EntityDeclHandler = refuse
    parser.specified_attributes = True  # a DTD's defaults would be copied into every element
    try:
        parser.Parse(text.lstrip().encode(errors="replace"), True)
    except expat.ExpatError as error:
        raise damaged(f"its XML is not well formed ({error})") from None
    return builder.close()


def _parse_json(text: str, max_items: int) -> object:
    _check_count(text.count("{") + text.count("["), max_items, "lists and dictionaries")
    _check_count(text.count(":"), 2 * max_items, "keys")
    try:
        return load_json(text)
    except RecursionError:
        raise NestingError() from None
    except ValueError as error:
        if isinstance(error, json.JSONDecodeError) and text.startswith(_COMMENT_MARKS, error.pos):
            raise DecodeError(f"has a comment on line {error.lineno}, which JSON does not allow. Remove it.") from None
        if isinstance(error, json.JSONDecodeError) and _TRAILING_COMMA.search(text[: error.pos + 80][-160:]):
            raise DecodeError(
                f"has a comma before a closing bracket near line {error.lineno}, which JSON does not allow. Remove it."
            ) from None
        raise damaged(f"it is not valid JSON ({error})") from None


def _check_xml_size(text: str, max_items: int) -> None:
    """Counting characters is a hundred times quicker than parsing them."""
    _check_count(text.count("<") - text.count("</"), max_items, "XML elements")
    _check_count(text.count("="), 2 * max_items, "XML attributes")


def _check_count(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise DecodeError(f"has more than {limit:,} {what}, which is the limit for such a file. Split it.")


def _parse_plist(data: bytes) -> object:
    try:
        return plistlib.loads(data, fmt=plistlib.FMT_BINARY if data.startswith(b"bplist") else plistlib.FMT_XML)
    except expat.ExpatError as error:
        raise damaged(f"its XML is not well formed ({error})") from None
    except Exception as error:  # plistlib lets IndexError, TypeError and more escape
        raise damaged(f"it is not a valid plist ({str(error)[:80]})") from None
