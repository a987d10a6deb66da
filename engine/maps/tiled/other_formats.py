"""Recognising files that are mistaken for a Tiled map, so that a message can name them."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple
from xml.etree.ElementTree import Element

from engine.assets.limits import DecodeError


class OtherFormat(NamedTuple):
    """A kind of file, and how to get a map from it."""

    name: str
    advice: str
    suffixes: tuple[str, ...]
    keys: tuple[str, ...] = ()  # that its JSON has, all of them
    tag: str = ""  # of its XML's root

    def error(self, wanted: str) -> DecodeError:
        """The error for such a file where a Tiled "map", "tileset" or "template" is wanted."""
        advice = self.advice if wanted == "map" else f"Choose a {wanted} in its place, in Tiled."
        return DecodeError(f"is {self.name}, not a Tiled {wanted}. {advice}")


_FROM_LDTK = 'In LDtk, turn on "Also save as Tiled (TMX)" in the project settings, and load one of those maps.'
_IN_TILED = "Make the level in Tiled."
FORMATS = (
    OtherFormat("a Tiled world", "Load each of the maps that it lists.", (".world",), ("maps",)),
    OtherFormat("a Tiled world", "Load each of the maps that it matches.", (), ("patterns",)),
    OtherFormat("a Tiled project", "Load one of its maps.", (".tiled-project",), ("folders", "commands")),
    OtherFormat("a Tiled session", "Load one of its maps.", (".tiled-session",), ("openFiles",)),
    OtherFormat("a Tiled tileset", "Load a map that uses it.", (".tsx", ".tsj"), ("tilecount",), "tileset"),
    OtherFormat("a Tiled template", "Load a map that uses it.", (".tx", ".tj"), ("object",), "template"),
    OtherFormat("an LDtk project", _FROM_LDTK, (".ldtk",), ("defs", "levels")),
    OtherFormat("an LDtk level", _FROM_LDTK, (".ldtkl",), ("layerInstances",)),
    OtherFormat("an Ogmo Editor project", _IN_TILED, (".ogmo", ".oep"), ("ogmoVersion", "levelPaths")),
    OtherFormat("an Ogmo Editor level", _IN_TILED, (".oel",), ("ogmoVersion",)),
    OtherFormat("a Sprite Fusion map", "Export it as a Tiled map.", (), ("tileSize", "mapWidth")),
    OtherFormat("an RPG Maker map", _IN_TILED, (), ("tilesetId", "events")),
    OtherFormat("a Godot scene", _IN_TILED, (".tscn", ".scn")),
    OtherFormat("a Unity scene", _IN_TILED, (".unity",)),
    OtherFormat("a tIDE map", "Open it in Tiled and save it as TMX.", (".tbin",)),
)
OTHER_SUFFIXES = tuple(suffix for each in FORMATS for suffix in each.suffixes)


def name_by_suffix(path: Path, wanted: str) -> OtherFormat | None:
    """The format that a file's name stands for, unless that is the `wanted` kind of Tiled file."""
    return next((each for each in _others(wanted) if path.suffix.lower() in each.suffixes), None)


def name_by_content(document: object, wanted: str) -> OtherFormat | None:
    """The format of parsed XML or JSON, unless it is the `wanted` kind of Tiled file."""
    if isinstance(document, Element):
        return next((each for each in _others(wanted) if each.tag == document.tag), None)
    if isinstance(document, dict) and "orientation" not in document:
        return next((each for each in _others(wanted) if each.keys and document.keys() >= set(each.keys)), None)
    return None


def _others(wanted: str) -> list[OtherFormat]:
    return [each for each in FORMATS if each.tag != wanted]
