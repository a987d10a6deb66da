"""Runs a game and its sibling modules from source, in a package that no other launch shares.

`sys.modules` has one slot for each name, so two launches could not each have their own `import state`. Each launch
therefore gets a package with a unique name, and its modules get a `__builtins__` whose `__import__` looks for
siblings in that package first. `importlib.import_module` does not call `__import__`; for it, the finder gives a
sibling its plain name in `sys.modules` until the game's code returns. The same `__import__` gives the game its own
`time`, `datetime`, `gettext` and `locale`: see `stand_ins.py`.
"""

from __future__ import annotations

import builtins
import itertools
import os
import sys
import zlib
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import lru_cache
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from engine.errors import PocketsimError
from engine.host import context
from simulator.device.randomness import GlobalRandom, generators_for_import
from simulator.session import stand_ins

_OURS = ("engine", "simulator")

Execute = Callable[[bytes, str, dict[str, Any]], None]  # takes a module's source, its file's name and its globals

_open: dict[str, Namespace] = {}  # by the name of the package
_abandoned: list[str] = []  # the packages that the next launch is to close
_aliases: list[str] = []  # the plain names that siblings have in sys.modules


def execute_source(source: bytes, file: str, scope: dict[str, Any]) -> None:
    """Run a module's source as it is."""
    exec(_compiled(source, file), scope)


def forget_aliases() -> None:
    """Take the siblings' plain names out of `sys.modules`, before another launch or the program can find them."""
    while _aliases:
        sys.modules.pop(_aliases.pop(), None)


class Namespace:
    """The loader of one launch's modules."""

    PREFIX = "pocketsim_game_"
    _numbers = itertools.count(1)

    def __init__(self, main: Path, randomness: GlobalRandom, execute: Execute = execute_source) -> None:
        self._main = main
        self._randomness = randomness
        self._execute = execute
        self.name = f"{self.PREFIX}{next(self._numbers)}"
        self._root = main.parent
        while (self._root / "__init__.py").is_file() and self._root.name.isidentifier():
            self._root = self._root.parent
        self._packages = main.parent.relative_to(self._root).parts  # that the game lies in, outermost first
        self._home = ".".join([self.name, *self._packages])
        is_package = bool(self._packages) and main.name == "__init__.py"
        self._main_name = self._home if is_package else f"{self._home}.{main.stem.replace('.', '_')}"
        self._builtins = {**vars(builtins), "__import__": self._import}
        self._parents: dict[str, str | None] = {}
        self._loaded: list[ModuleType] = []
        self.digests: dict[Path, str] = {}  # of each source file, as it was run

    def run(self) -> ModuleType:
        """Import the game's own module."""
        if _Finder not in sys.meta_path:
            sys.meta_path.insert(0, _Finder)
        while _abandoned:
            if abandoned := _open.get(_abandoned.pop()):
                abandoned.close()
        _open[self.name] = self
        return import_module(self._main_name)

    def modules(self) -> list[ModuleType]:
        """The modules that it has loaded."""
        return list(self._loaded)

    def close(self) -> None:
        """Take its modules out of `sys.modules`."""
        forget_aliases()
        _open.pop(self.name, None)
        for module in self._loaded:
            sys.modules.pop(module.__spec__.name if module.__spec__ else module.__name__, None)

    def abandon(self) -> None:
        """Leave the closing to the next launch. A finalizer can run inside any code that iterates `sys.modules`."""
        _abandoned.append(self.name)

    @staticmethod
    def digest(data: bytes) -> str:
        """A digest of a file, which is the same whichever line endings git checked the file out with."""
        checksum = zlib.crc32(data.replace(b"\r\n", b"\n"))
        return f"{checksum:08x}"

    def spec(self, name: str) -> ModuleSpec | None:
        """How to load a module of this package, given its full name."""
        place = self._root.joinpath(*name.split(".")[1:])
        source = self._source_of(name, place)
        if source is None:
            is_package = place.is_dir() and (name == self.name or _is_spelled_so(place))
            if not is_package:
                return None
        spec = ModuleSpec(name, self, origin=source and str(source))  # type: ignore[arg-type]
        spec.has_location = source is not None
        if source is None or source.name == "__init__.py":
            spec.submodule_search_locations = [str(place)]
        return spec

    def _source_of(self, name: str, place: Path) -> Path | None:
        if name == self._main_name:
            return self._main
        if name == self.name:
            return None
        for file in (place / "__init__.py", Path(f"{place}.py")):
            if _is_file(file):
                return file
        return None

    def create_module(self, spec: ModuleSpec) -> None:
        """Use the default kind of module."""

    def exec_module(self, module: ModuleType) -> None:
        """Run a module's source."""
        self._loaded.append(module)
        if file := getattr(module, "__file__", None):
            try:
                source = Path(file).read_bytes()
            except OSError as error:
                raise PocketsimError(f"Cannot read {file}: {error.strerror}.") from None
            self.digests[Path(file)] = self.digest(source)
            vars(module)["__builtins__"] = self._builtins
            self._execute(source, file, vars(module))

    def full_name(self, name: str) -> str | None:
        """The name in this package of the sibling that a game calls `name`; None for a module from elsewhere."""
        parent = self._parent_of(name.partition(".")[0])
        return parent and f"{parent}.{name}"

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Sequence[str] = (), level: int = 0
    ) -> Any:
        top = name.partition(".")[0]
        full_name = None if level else self.full_name(name)
        if full_name:
            module = builtins.__import__(full_name, globals, locals, fromlist, 0)
            return module if fromlist else sys.modules[f"{self._parents[top]}.{top}"]
        runs_a_library = not level and _is_library(top) and not _is_imported(name, fromlist or ())
        with generators_for_import(top) if runs_a_library else nullcontext():
            module = builtins.__import__(name, globals, locals, fromlist, level)
        if not level and top in stand_ins.STANDARD_MODULES and (name == top or not fromlist):
            return stand_ins.stand_in_for(top)
        return module

    def _parent_of(self, top: str) -> str | None:
        """The package of ours that holds this name, or None for a module from elsewhere."""
        if top not in self._parents:
            parent = self._look_for(top)
            self._parents[top] = parent
            if parent is None and top not in _OURS:
                is_library = _is_library(top)  # which may use either generator
                if top == "random" or (is_library and top != "numpy"):
                    self._randomness.use_python()
                if is_library:
                    self._randomness.use_numpy()
        return self._parents[top]

    def _look_for(self, top: str) -> str | None:
        is_standard = top in sys.stdlib_module_names
        if top in _OURS or (is_standard and (self._packages or top == self._main.stem)):
            return None
        if self._packages[:1] == (top,):
            return self.name
        place = self._main.parent / top
        if _is_file(Path(f"{place}.py")) or _is_file(place / "__init__.py"):
            return self._home
        if place.is_dir() and _is_spelled_so(place) and not is_standard:
            self._parents[top] = None  # find_spec comes back here, through the finder
            if top in sys.modules and getattr(sys.modules[top], "__file__", None) is None:
                return self._home
            installed = find_spec(top)  # which wins over a folder without __init__.py
            if installed is None or installed.origin is None:
                return self._home
        return None


class _Finder:
    """Finds the modules of every open namespace, and the running launch's siblings by their plain names."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if namespace := _open.get(name.partition(".")[0]):
            return namespace.spec(name)
        launch = context.running.get()
        namespace = _open.get(launch.package or "") if launch else None
        if namespace is None or not _called_by_game(namespace):
            return None
        full_name = namespace.full_name(name)
        if full_name is None or namespace.spec(full_name) is None:
            return None
        return ModuleSpec(name, _AliasLoader(full_name))  # type: ignore[arg-type]


class _AliasLoader:
    def __init__(self, full_name: str) -> None:
        self._full_name = full_name

    def create_module(self, spec: ModuleSpec) -> None:
        """Use the default kind of module, which `exec_module` replaces."""

    def exec_module(self, module: ModuleType) -> None:
        _aliases.append(module.__name__)
        sys.modules[module.__name__] = import_module(self._full_name)


def _called_by_game(namespace: Namespace) -> bool:
    """Whether the game is importing, and not a library, whose own imports must not find the game's files."""
    caller = next(context.caller_frames(("importlib", "_frozen_importlib", __name__, stand_ins.__name__)), None)
    return caller is not None and caller.f_globals.get("__name__", "").partition(".")[0] == namespace.name


def _is_library(top: str) -> bool:
    return top not in sys.stdlib_module_names and top not in _OURS


def _is_imported(name: str, members: Sequence[str]) -> bool:
    return name in sys.modules and all(member in vars(sys.modules[name]) for member in members)


def _is_file(path: Path) -> bool:
    return path.is_file() and _is_spelled_so(path.parent if path.name == "__init__.py" else path)


def _is_spelled_so(path: Path) -> bool:
    """Whether its name has this letter case. On macOS and Windows, random.py would otherwise find Random.py."""
    return path.name in os.listdir(path.parent)


@lru_cache(maxsize=128)
def _compiled(source: bytes, file: str) -> CodeType:
    try:
        return compile(source, file, "exec", dont_inherit=True)
    except ValueError as error:  # null bytes, before Python 3.12
        raise SyntaxError(f"{error}; save the file as UTF-8", (file, 1, 1, "")) from None
