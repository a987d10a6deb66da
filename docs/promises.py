"""Reads which members api.md promises, for the site's reference and for the test that they all exist."""

from __future__ import annotations

import ast
import inspect
import re
import textwrap
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import engine
import simulator
from engine.device.device import GameDevice, GameKeyboard
from engine.device.network import Fetch
from engine.device.sound import Audio
from engine.input.sensors import SENSORS
from engine.input.touch import InputState
from engine.maps.tiled.layers import MapLayer

PUBLIC = {name: getattr(package, name) for package in (engine, simulator) for name in package.__all__}

# The rows that do not name all of their classes, by the words that they begin with.
UNNAMED_OWNERS = {
    "its handlers": [engine.Layer],
    "`self.device`, for": [GameDevice, Fetch],
    "`self.device`": [GameDevice, GameKeyboard, Audio],
    "`on_input`": [engine.Input, InputState],
    "each of its layers": [MapLayer],
    "`load_map(": [engine.TiledMap],
    "`load_image(": [engine.Image],
    "`load_atlas(": [engine.Frame],
    "`Gradient(": [engine.Gradient, engine.Canvas],
    "`DrawnItem`": [simulator.DrawnItem, simulator.Simulator],
    "queued until": [simulator.Simulator, simulator.Finger],
}

_CODE = re.compile(r"`([^`]+)`")
_NAME = re.compile(r"(?:([A-Za-z]\w*)\.)?([A-Za-z]\w*)(?:\((.*)\))?")
_NOT_MEMBERS = {"for", "in", "with", "str", "None", "True", "False", "ValueError", "TypeError", "Path"}


class Promise(NamedTuple):
    """A name on the page, which one of the owners must have."""

    owners: tuple[Any, ...]
    name: str
    arguments: str | None  # as the page writes them, for a call


def promises(page: str) -> Iterator[Promise]:
    """Each name that is written as code in one of the page's tables."""
    for table in re.findall(r"(?:^\|.*\n)+", page, re.MULTILINE):
        header, _, *rows = table.splitlines()
        for row in rows:
            owners = _owners(header, row)
            for code in _CODE.findall(row):
                match = _NAME.fullmatch(code)
                if not match or code in _NOT_MEMBERS:
                    continue
                prefix, name, arguments = match.groups()
                if prefix in PUBLIC:
                    yield Promise((PUBLIC[prefix],), name, arguments)
                elif prefix == "self" or name.startswith("on_"):
                    yield Promise((*owners, engine.Layer), name, arguments)
                elif prefix == "canvas":
                    yield Promise((engine.Canvas,), name, arguments)
                else:
                    yield Promise((*owners, engine, simulator), name, arguments)


def _owners(header: str, row: str) -> list[Any]:
    for words, owners in UNNAMED_OWNERS.items():
        if row.startswith(f"| {words}"):
            return owners
    if header.startswith("| `Canvas`"):
        return [engine.Canvas]
    if header.startswith("| |"):
        return [simulator.Simulator]
    all_but_members = row.rstrip("| ").rpartition("|")[0] or row
    names = re.findall(r"`([A-Za-z]\w*)", all_but_members)
    return [PUBLIC[name] for name in names if name in PUBLIC and PUBLIC[name] is not engine.Color]


@cache
def attributes(owner: Any) -> set[str]:
    """What a class or a package has, with the attributes that a class's own code gives to its instances."""
    if inspect.ismodule(owner):
        return set(owner.__all__)
    if not inspect.isclass(owner):
        return set()
    names = {*dir(owner), *getattr(owner, "__members__", ())}
    if owner is GameDevice:
        names.update(SENSORS)
    for base in owner.__mro__:
        if not base.__module__.startswith(("engine.", "simulator.")):
            continue
        names.update(inspect.get_annotations(base))
        for node in ast.walk(ast.parse(textwrap.dedent(inspect.getsource(base)))):
            if (
                isinstance(node, ast.Attribute)
                and isinstance(node.ctx, ast.Store)
                and ast.unparse(node.value) == "self"
            ):
                names.add(node.attr)
    return names


def broken(page: str) -> list[str]:
    """The names on the page that the code lacks, and the calls with an argument that it does not take."""
    found = []
    for owners, name, arguments in promises(page):
        holders = [owner for owner in owners if name in attributes(owner)]
        if not holders:
            if not any(name in _parameters(owner) for owner in owners):
                found.append(name)
        elif arguments and not any(_takes(getattr(owner, name, None), arguments) for owner in holders):
            found.append(f"{name}({arguments})")
    return found


def _parameters(function: Any) -> dict[str, inspect.Parameter]:
    try:
        return dict(inspect.signature(function).parameters)
    except (TypeError, ValueError):
        return {}


def _takes(function: Any, arguments: str) -> bool:
    """Whether it takes each argument that can be passed by name: one with a default, or one after the `*`."""
    if isinstance(function, property):  # a layer's reserved method
        function = getattr(function.fget, "__self__", None)
    parameters = _parameters(function)
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        return callable(function)
    keyword_only = re.findall(r"(?:^|,) ([a-z_]+)", arguments.partition("*,")[2])
    return callable(function) and {*re.findall(r"(\w+)=", arguments), *keyword_only} <= set(parameters)
