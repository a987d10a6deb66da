"""Runs a game and its sibling modules from source, in a package that no other launch shares."""

from __future__ import annotations

import builtins
import itertools
import sys
import zlib
from collections.abc import Sequence
from functools import lru_cache, partial
from importlib import import_module
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, ClassVar

from engine.errors import PocketsimError
from simulator.device.randomness import GlobalRandom

_OURS = ("engine", "simulator")


class Namespace:
    """The finder and loader of one launch's modules. It gives them an `__import__` that finds their siblings."""

    PREFIX = "pocketsim_game_"
    _numbers = itertools.count(1)
    _open: ClassVar[dict[str, Namespace]] = {}

    def __init__(self, main: Path, randomness: GlobalRandom) -> None:
        self._main, self._randomness = main, randomness
        self._name = f"{self.PREFIX}{next(self._numbers)}"
        self._root = main.parent
        while (self._root / "__init__.py").is_file() and self._root.name.isidentifier():
            self._root = self._root.parent
        self._packages = main.parent.relative_to(self._root).parts  # that the game lies in, outermost first
        self._home = ".".join([self._name, *self._packages])
        is_package = bool(self._packages) and main.name == "__init__.py"
        self._main_name = self._home if is_package else f"{self._home}.{main.stem.replace('.', '_')}"
        self._builtins = {**vars(builtins), "__import__": self._import}
        self._parents: dict[str, str | None] = {}
        self._loaded: list[ModuleType] = []
        self.digests: dict[Path, str] = {}  # of each source file, as it was run

    def run(self) -> ModuleType:
        if Namespace not in sys.meta_path:
            sys.meta_path.insert(0, Namespace)
        self._open[self._name] = self
        return import_module(self._main_name)

    def modules(self) -> list[ModuleType]:
        return list(self._loaded)

    def close(self) -> None:
        self._open.pop(self._name, None)
        for module in self._loaded:
            sys.modules.pop(module.__spec__.name if module.__spec__ else module.__name__, None)

    @staticmethod
    def digest(data: bytes) -> str:
        """The same whichever line endings git checked the file out with."""
        return f"{zlib.crc32(data.replace(bytes([13, 10]), bytes([10]))):08x}"

    @classmethod
    def find_spec(cls, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        top, *parts = name.split(".")
        namespace = cls._open.get(top)
        return namespace._spec(name, namespace._root.joinpath(*parts)) if namespace else None

    def _spec(self, name: str, place: Path) -> ModuleSpec | None:
        source = self._main if name == self._main_name else None
        if source is None and name != self._name:
            source = next((file for file in (place / "__init__.py", Path(f"{place}.py")) if file.is_file()), None)
        if source is None and not place.is_dir():
            return None
        spec = ModuleSpec(name, self, origin=source and str(source))  # type: ignore[arg-type]
        spec.has_location = source is not None
        if source is None or source.name == "__init__.py":
            spec.submodule_search_locations = [str(place)]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        """The usual kind will do."""

    def exec_module(self, module: ModuleType) -> None:
        self._loaded.append(module)
        if file := getattr(module, "__file__", None):
            try:
                source = Path(file).read_bytes()
            except OSError as error:
                raise PocketsimError(f"Cannot read {file}: {error.strerror}.") from None
            self.digests[Path(file)] = self.digest(source)
            vars(module)["__builtins__"] = self._builtins
            exec(_compiled(source, file), vars(module))

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Sequence[str] = (), level: int = 0
    ) -> Any:
        top = name.partition(".")[0]
        parent = None if level else self._parent_of(top)
        if parent is None:
            module = builtins.__import__(name, globals, locals, fromlist, level)
            return self._importlib() if module is sys.modules["importlib"] else module
        module = builtins.__import__(f"{parent}.{name}", globals, locals, fromlist, 0)
        return module if fromlist else sys.modules[f"{parent}.{top}"]

    def _importlib(self) -> ModuleType:
        """`importlib`, but with an `import_module` that finds siblings too, as for loading a level by its name."""

        def import_sibling(name: str, package: str | None = None) -> ModuleType:
            parent = None if name.startswith(".") else self._parent_of(name.partition(".")[0])
            return import_module(f"{parent}.{name}" if parent else name, package)

        stand_in = ModuleType("importlib")
        vars(stand_in).update(import_module=import_sibling, __getattr__=partial(getattr, sys.modules["importlib"]))
        return stand_in

    def _parent_of(self, top: str) -> str | None:
        """The package of ours that holds this name, or None for a module from elsewhere."""
        if top not in self._parents:
            self._parents[top] = parent = self._look_for(top)
            if parent is None and top not in _OURS:
                is_library = top not in sys.stdlib_module_names  # which may draw on either generator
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
            return self._name
        place = self._main.parent / top
        if Path(f"{place}.py").is_file() or (place / "__init__.py").is_file():
            return self._home
        if place.is_dir() and not is_standard:  # a plain folder of modules, unless something installed has its name
            spec = (
                None if top in sys.modules and getattr(sys.modules[top], "__file__", None) is None else find_spec(top)
            )
            return self._home if spec is None or spec.origin is None else None
        return None


@lru_cache(maxsize=128)
def _compiled(source: bytes, file: str) -> CodeType:
    try:
        return compile(source, file, "exec", dont_inherit=True)
    except ValueError as error:  # null bytes, before Python 3.12
        raise SyntaxError(f"{error}; save the file as UTF-8", (file, 1, 1, "")) from None
