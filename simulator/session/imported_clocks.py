"""Gives the device's clock to a game that is passed as an object, whose modules Python has imported already."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any, NamedTuple

from engine.runtime.game import Game
from simulator.session.stand_ins import stand_in_for

_CLOCK_MODULES = ("time", "datetime")
_NOT_THE_GAMES = {"engine", "simulator", *sys.stdlib_module_names}


class _Global(NamedTuple):
    """A name in a module that holds `time` or `datetime`, or something that was imported from them."""

    scope: dict[str, Any]
    name: str
    standard: object
    stand_in: object


class ImportedClocks:
    """The modules may be a test's too, so their names hold the stand-ins only while the game runs."""

    def __init__(self, game: Game) -> None:
        self._globals: list[_Global] = []
        self._replaced: list[_Global] = []
        for module in _modules_of(game):
            for name, value in list(vars(module).items()):
                stand_in = _stand_in(value)
                if stand_in is not value:
                    self._globals.append(_Global(vars(module), name, value, stand_in))

    def replace(self) -> None:
        """Put the stand-ins in place. A name that has been given another value keeps it."""
        self._replaced = [each for each in self._globals if each.scope.get(each.name) is each.standard]
        for each in self._replaced:
            each.scope[each.name] = each.stand_in

    def restore(self) -> None:
        """Undo `replace`."""
        for each in self._replaced:
            if each.scope.get(each.name) is each.stand_in:
                each.scope[each.name] = each.standard


def _stand_in(value: Any) -> object:
    """What a game that is loaded from its file has in place of this value. For most values, that is the same."""
    home = _home_of(value)
    if home not in _CLOCK_MODULES:
        return value
    if value is sys.modules[home]:
        return stand_in_for(home)
    name = value.__name__
    if getattr(sys.modules[home], name, None) is value:
        return getattr(stand_in_for(home), name)
    return value


def _modules_of(game: Game) -> Iterator[ModuleType]:
    """Those of its first layers, and those in its folder that they import, directly or not."""
    names = set()
    for layer in game.layers:
        maker = getattr(layer, "func", layer)  # of a partial
        names.add(getattr(maker, "__module__", ""))
    waiting = [sys.modules[name] for name in names if _may_be_the_games(name)]
    while waiting:
        module = waiting.pop()
        yield module
        for name in set(map(_home_of, list(vars(module).values()))) - names:
            names.add(name)
            if _may_be_the_games(name) and _lies_in(sys.modules[name], game.folder):
                waiting.append(sys.modules[name])


def _home_of(value: Any) -> str:
    """The name of a module, or of the one that defines a class or a function. Empty for any other value."""
    kind = type(value)  # `isinstance` would wake lazy proxies
    if issubclass(kind, ModuleType):
        return str(value.__name__)
    if issubclass(kind, (type, FunctionType, BuiltinFunctionType)):
        return str(value.__module__)
    return ""


def _may_be_the_games(name: str) -> bool:
    return name in sys.modules and name.partition(".")[0] not in _NOT_THE_GAMES


def _lies_in(module: ModuleType, folder: Path) -> bool:
    file = vars(module).get("__file__")
    if not file:
        return False
    path = Path(file).resolve()
    return path.is_relative_to(folder) and "site-packages" not in path.relative_to(folder).parts
