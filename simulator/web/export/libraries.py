"""The Python that every site shares: the standard library, the wheels and pocketsim, with their bytecode."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from engine.errors import PocketsimError
from engine.files import atomic_write
from simulator.device.bundle import bundled_folder
from simulator.web.errors import ExportError
from simulator.web.export import archives, runtime
from simulator.web.export.archives import Files
from simulator.web.export.wheels import installed_files

_HERE = Path(__file__).parent
_ROOT = _HERE.parents[2]
# The part of pocketsim that runs in a browser. `simulator.cli` is there for games that end with simulator.run(game).
_OUR_FILES = (
    "engine/**/*",
    "simulator/__init__.py",
    "simulator/results_folder.py",
    "simulator/cli/__init__.py",
    "simulator/cli/from_python.py",
    "simulator/device/**/*.py",
    "simulator/driver/*.py",
    "simulator/recording/**/*.py",
    "simulator/replay/*.py",
    "simulator/session/*.py",
    "simulator/render/__init__.py",
    "simulator/render/gpu/__init__.py",
    "simulator/render/gpu/encoding.py",
    "simulator/web/__init__.py",
    "simulator/web/host/*.py",
)
# Tools for building and debugging, of no use to a game.
_LEFT_OUT = re.compile(
    r"numpy/(f2py|_pyinstaller|random/_examples)/|.*_tests?\.[^/]*so$|.*\.dist-info/(RECORD|licenses/)"
)
PURE_PYTHON = {"yaml": "PyYAML", "charset_normalizer": "charset-normalizer"}  # copied from this environment
_CACHED_BUILDS = 8


class Libraries(NamedTuple):
    """The standard library as a ZIP, site-packages as a .tar.xz, and the licences of what is in them."""

    standard: bytes
    packages: bytes
    licenses: Files


def build_libraries(runtime_files: Files, report: Callable[[str], None] = print) -> Libraries:
    """Assemble the libraries. They are compiled once for each version of their sources, and kept in the cache."""
    packages = _our_files()
    for module in PURE_PYTHON:
        packages |= _sources_of(module)
    for name in runtime.WHEELS:
        packages |= installed_files(runtime_files[name])
    standard = runtime_files["python_stdlib.zip"]
    licenses = _licenses(packages)
    packages = {name: data for name, data in packages.items() if not _LEFT_OUT.match(name)}
    recipe = {name: (_HERE / name).read_bytes() for name in ("libraries.py", "compile.mjs", "compile_bytecode.py")}
    node = shutil.which("node")
    key = archives.digest(packages | recipe | {"standard": standard, "node": os.fsencode(node or "")})
    cached = runtime.cache_folder() / "compiled" / f"{key}.zip"
    with suppress(OSError, zipfile.BadZipFile, zlib.error):
        built = archives.unpack(cached.read_bytes())
        return Libraries(built["standard"], built["packages"], licenses)

    report("Preparing the libraries for the browser (once)")
    try:
        bytecode = _compile(node, runtime_files, packages)
    except ExportError as error:
        report(f"{error} The site will work, but will take longer to start.")
        bytecode = {}
    built = {
        "standard": archives.pack(_with_bytecode(archives.unpack(standard), bytecode, "standard/")),
        "packages": archives.pack_xz(_with_bytecode(packages, bytecode, "packages/")),
    }
    if bytecode or node is None:
        with suppress(OSError, PocketsimError):  # a cache that cannot be written costs only time
            atomic_write(cached, archives.pack(built))
            for old in sorted(cached.parent.glob("*.zip"), key=os.path.getmtime)[:-_CACHED_BUILDS]:
                old.unlink()
    return Libraries(built["standard"], built["packages"], licenses)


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
    files = dict(packages)
    for distribution in ("pocketsim", *PURE_PYTHON.values()):
        listed = metadata.files(distribution) or []
        folder = f"{distribution.replace('-', '_')}.dist-info"
        files |= {f"{folder}/{path.name}": path.read_binary() for path in listed if _is_license(path.name)}
    ours = {path.name: path.read_bytes() for path in (_HERE / "licenses").iterdir()}
    return licenses_in(files) | ours | {"roboto.txt": packages["engine/text/fonts/LICENSE"]}


def _our_files() -> Files:
    paths = (path for pattern in _OUR_FILES for path in _ROOT.glob(pattern))
    files = {
        path.relative_to(_ROOT).as_posix(): path.read_bytes()
        for path in paths
        if path.is_file() and path.parent.name != "__pycache__" and not path.name.startswith(".")
    }
    profiles = bundled_folder("device_profiles").glob("*.yaml")
    return files | {f"simulator/device_profiles/{path.name}": path.read_bytes() for path in profiles}


def _sources_of(module: str) -> Files:
    spec = find_spec(module)
    assert spec and spec.origin
    folder = Path(spec.origin).parent
    return {f"{module}/{path.name}": path.read_bytes() for path in folder.glob("*.py")}


def _with_bytecode(files: Files, bytecode: Files, prefix: str) -> Files:
    compiled = {name.removeprefix(prefix): data for name, data in bytecode.items() if name.startswith(prefix)}
    return {name: data for name, data in files.items() if f"{name}c" not in compiled} | compiled


def _compile(node: str | None, runtime_files: Files, packages: Files) -> Files:
    """Bytecode must come from the browser's own Python, which Node.js can run."""
    if node is None:
        raise ExportError("Node.js is not installed, so the libraries cannot be compiled ahead of time.")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file in runtime.PYODIDE:
            (folder / file).write_bytes(runtime_files[file])
        (folder / "pyodide-lock.json").write_text(json.dumps(runtime.LOCK_FILE))
        (folder / "packages.zip").write_bytes(archives.pack(packages))
        result = subprocess.run([node, _HERE / "compile.mjs", folder], capture_output=True, errors="replace")
        if result.returncode:
            cause = "".join(result.stderr.strip().splitlines()[-1:])[:200]
            raise ExportError(f"Node.js, which must be version 20 or later, could not compile the libraries: {cause}")
        return archives.unpack((folder / "bytecode.zip").read_bytes())
