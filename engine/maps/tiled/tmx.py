"""Turns Tiled's XML (TMX, TSX and TX) into the shape of its JSON, so that one reader serves both."""

from __future__ import annotations

from typing import Any
from xml.etree.ElementTree import Element

from engine.maps.tiled.fields import DETAILS, LIMITS, POINTS, UNKNOWN_ELEMENTS, Budget, check_depth

Tree = dict[str, Any]

LAYER_TYPES = {"layer": "tilelayer", "objectgroup": "objectgroup", "imagelayer": "imagelayer", "group": "group"}

# The limit that each of Tiled's elements counts towards, if it can be told from the tag.
_COUNTED = dict.fromkeys(["layer", "imagelayer", "group"], "layers") | {"object": "objects", "tileset": "tilesets"}
_COUNTED |= dict.fromkeys(["property", "item", "frame"], DETAILS)
_OTHER_TAGS = {
    "map",
    "template",
    "editorsettings",
    "chunksize",
    "export",
    "tileoffset",
    "grid",
    "image",
    "terraintypes",
    "terrain",
    "transformations",
    "tile",
    "animation",
    "wangsets",
    "wangset",
    "wangcolor",
    "wangtile",
    "data",
    "chunk",
    "objectgroup",
    "ellipse",
    "capsule",
    "point",
    "polygon",
    "polyline",
    "text",
    "properties",
}


def count_tags(data: bytes) -> None:
    """Refuse, without parsing, a file with too many elements of one kind. Parsing could take seconds to reach them."""
    budget = Budget()
    budget.spend("tiles with settings", data.count(b"<tile id="))
    for tag, limit in _COUNTED.items():
        budget.spend(limit, data.count(f"<{tag} ".encode()))


def count_element(budget: Budget, tag: str) -> None:
    """Refuse a file that is over a limit while it is still being parsed."""
    if tag not in _OTHER_TAGS:
        budget.spend(_COUNTED.get(tag, UNKNOWN_ELEMENTS))


def from_xml(element: Element, budget: Budget, depth: int = 0) -> Tree:
    """A map, tileset, template or any part of one. Numbers stay text."""
    check_depth(depth)
    tree: Tree = dict(element.attrib)
    lists: dict[str, list[Tree]] = {}
    for child in element:
        tag = child.tag
        if tag in LAYER_TYPES and element.tag != "tile":
            lists.setdefault("layers", []).append(from_xml(child, budget, depth + 1) | {"type": LAYER_TYPES[tag]})
        elif tag == "objectgroup":  # a tile's collision shapes
            tree[tag] = from_xml(child, budget, depth + 1)
        elif tag in ("tileset", "tile", "object"):
            lists.setdefault(f"{tag}s", []).append(from_xml(child, budget, depth + 1))
        elif tag == "properties":
            tree["properties"] = _properties(child, depth)
        elif tag == "image":
            tree |= _image(child)
        elif tag == "data":
            chunks = [chunk.attrib | {"data": _cells(chunk, child)} for chunk in child.findall("chunk")]
            tree |= child.attrib | ({"chunks": chunks} if chunks else {"data": _cells(child, child)})
        elif tag == "animation":
            tree[tag] = [frame.attrib for frame in child]
        elif tag in ("polygon", "polyline"):
            pairs = child.get("points", "").split(maxsplit=LIMITS[POINTS])
            budget.spend(POINTS, len(pairs))
            tree[tag] = [_point(pair) for pair in pairs]
        elif tag == "text":
            tree[tag] = child.attrib | {"text": child.text or ""}
        elif tag == "tileoffset":
            tree[tag] = child.attrib
        elif tag in ("ellipse", "point", "capsule"):
            tree[tag] = True
    return tree | lists


def _point(pair: str) -> Tree:
    x, _, y = pair.partition(",")
    return {"x": x, "y": y}


def _properties(parent: Element, depth: int) -> list[Tree]:
    check_depth(depth)
    found = []
    for element in parent:
        value: object = element.get("value", element.text or "")  # text of several lines is the element's content
        if element.get("type") == "class":
            members = []
            for child in element.findall("properties"):
                members += _properties(child, depth + 1)
            value = members
        elif element.get("type") == "list":
            value = _properties(element, depth + 1)
        found.append(element.attrib | {"value": value})
    return found


def _image(element: Element) -> Tree:
    tree = {"image": element.get("source"), "transparentcolor": element.get("trans")}
    tree |= {"imagewidth": element.get("width"), "imageheight": element.get("height")}
    return tree | {"imagedata": element.findtext("data")}


def _cells(element: Element, data: Element) -> object:
    if data.get("encoding"):
        return element.text or ""
    return [tile.get("gid", "0") for tile in element.findall("tile")]
