"""XML as tools and people save it, read without expanding entities."""

from __future__ import annotations

from xml.parsers import expat

from engine.assets.reading import Unreadable, damaged

Element = tuple[str, dict[str, str]]  # a tag and its attributes; their names are in lower case


def elements(text: str) -> list[Element]:
    """Every element, in the order of the file."""
    found: list[Element] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        found.append((tag.lower(), {name.lower(): value for name, value in attributes.items()}))

    def refuse(*_: object) -> None:
        raise Unreadable("declares XML entities, which are never expanded. Remove its <!ENTITY> lines.")

    parser = expat.ParserCreate("utf-8")
    parser.StartElementHandler = start
    parser.EntityDeclHandler = refuse
    parser.specified_attributes = True  # a DTD's defaults would be copied into every element
    try:
        parser.Parse(text.lstrip().encode(errors="replace"), True)
    except expat.ExpatError as error:
        raise damaged(f"its XML is not well formed ({error})") from None
    return found
