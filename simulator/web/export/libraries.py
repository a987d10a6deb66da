"""The Python that every site shares: the standard library, the wheels, and the part of pocketsim that runs there."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterable, Iterator
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from engine.assets.folders import STARTER
from simulator.device.bundle import bundled_folder
from simulator.web.export import runtime
from simulator.web.export.archives import Files
from simulator.web.export.compiling import compiled_archives
from simulator.web.export.wheels import installed_files

_HERE = Path(__file__).parent
_ROOT = _HERE.parents[2]
# A site has the engine, these packages whole, and any other module of ours that they import as they load.
_BROWSER_PACKAGES = ("device", "driver", "recording", "replay", "session", "web/host")
_ENTRY_FOR_RUN = "simulator.cli.from_python"  # for games that end with simulator.run(game)
# Tools for building and debugging, of no use to a game, and the part of PyYAML that needs its C extension.
_LEFT_OUT = re.compile(
    r"yaml/cyaml\.py|numpy/(f2py|_pyinstaller|random/_examples)/|.*_tests?\.[^/]*so$|.*\.dist-info/(RECORD|licenses/)"
)
# `from numpy import *` imports numpy.f2py, for which a folder is enough.
_EMPTY_F2PY = {"numpy/f2py/README": b"This tool is left out of the site.\n"}
# Copied from this environment.
PURE_PYTHON = {"yaml": "PyYAML", "charset_normalizer": "charset-normalizer", "uniseg": "uniseg"}


class Libraries(NamedTuple):
    """The archives that a page installs, by file name, and the licences of what is in them."""

    archives: Files
    licenses: Files


def build_libraries(runtime_files: Files, report: Callable[[str], None] = print) -> Libraries:
    """Assemble the libraries.

    pocketsim has an archive of its own. The large ones then change only with the runtime, so they are seldom built
    again, and a player's browser keeps them when a game is exported with a later pocketsim.
    """
    packages: Files = {}
    for module in PURE_PYTHON:
        packages |= installed_sources(module)
    for name in runtime.WHEELS:
        packages |= installed_files(runtime_files[name])
    ours = our_files()
    licenses = _licenses(packages | ours)
    packages = {name: data for name, data in packages.items() if not _LEFT_OUT.match(name)}

    built_runtime = compiled_archives("runtime", packages, runtime_files, report)
    quick_to_start = runtime_files | {"python_stdlib.zip": built_runtime["standard"]}
    built_ours = compiled_archives("pocketsim", ours | _EMPTY_F2PY, quick_to_start, report)
    archives = {
        "standard.zip": built_runtime["boot"],
        "libraries.tar.zst": built_runtime["packages"],
        "pocketsim.tar.zst": built_ours["packages"],
    }
    return Libraries(archives, licenses)


def our_files() -> Files:
    """The part of pocketsim that runs in a browser, by path."""
    modules = set(_files_of_module(_ENTRY_FOR_RUN))
    for package in _BROWSER_PACKAGES:
        modules.update((_ROOT / "simulator" / package).rglob("*.py"))
        modules.update(_files_of_module(f"simulator.{package.replace('/', '.')}"))
    paths = _with_imports(modules)
    for path in (_ROOT / "engine").rglob("[!.]*"):
        is_starter_art = path.parent.parts[-2:] == ("assets", STARTER)  # a game's archive has those that it names
        if path.is_file() and path.suffix not in (".pyc", ".pyi") and not is_starter_art:
            paths.add(path)

    files = {path.relative_to(_ROOT).as_posix(): path.read_bytes() for path in paths}
    for path in bundled_folder("device_profiles").glob("*.yaml"):
        files[f"simulator/device_profiles/{path.name}"] = path.read_bytes()
    return files


def _with_imports(modules: Iterable[Path]) -> set[Path]:
    """The modules, and those of `simulator` that they import as they load, directly or through another."""
    found = set(modules)
    waiting = list(found)
    while waiting:
        for name in _top_level_imports(waiting.pop()):
            if name.startswith("simulator."):
                new = set(_files_of_module(name)) - found
                found |= new
                waiting += new
    return found


def _top_level_imports(path: Path) -> Iterator[str]:
    """Dotted names, some of which are a module's members and not modules."""
    for statement in ast.parse(path.read_bytes()).body:
        if isinstance(statement, ast.Import):
            yield from (alias.name for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom):
            yield from (f"{statement.module}.{alias.name}" for alias in statement.names)


def _files_of_module(name: str) -> Iterator[Path]:
    """The files that Python runs to import a dotted name: its packages' and its own."""
    path = _ROOT
    for part in name.split("."):
        for file in (path / part / "__init__.py", path / f"{part}.py"):
            if file.is_file():
                yield file
        path /= part


def licenses_in(packages: Files) -> Files:
    """The licence files among installed files, joined into one for each distribution."""
    found: Files = {}
    for name, data in packages.items():
        folder, _, inside = name.partition(".dist-info/")
        if _is_license(inside):
            target = f"{folder.partition('-')[0].lower()}.txt"
            found[target] = found.get(target, b"") + f"==== {inside} ====\n".encode() + data + b"\n"
    return found


def _is_license(name: str) -> bool:
    return name.upper().startswith(("LICEN", "COPYING", "NOTICE"))


def _licenses(packages: Files) -> Files:
    files = licenses_in(packages)
    for distribution in ("pocketsim", *PURE_PYTHON.values()):
        files |= installed_license(distribution)
    ours = {path.name: path.read_bytes() for path in (_HERE / "licenses").iterdir()}
    return files | ours | {"roboto.txt": packages["engine/text/fonts/LICENSE"]}


def installed_license(distribution: str) -> Files:
    """The licence of a distribution in this environment, as `licenses_in` gives it."""
    listed = metadata.files(distribution) or []
    folder = f"{distribution.replace('-', '_')}.dist-info"
    return licenses_in({f"{folder}/{path.name}": path.read_binary() for path in listed if _is_license(path.name)})


def installed_sources(module: str) -> Files:
    """The source files of a package in this environment."""
    spec = find_spec(module)
    assert spec and spec.origin
    folder = Path(spec.origin).parent
    return {f"{module}/{path.name}": path.read_bytes() for path in folder.glob("*.py")}
