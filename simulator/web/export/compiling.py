"""Compiles Python for the browser ahead of time, packs it, and keeps the result in the cache."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Literal

from filelock import FileLock

from engine.errors import PocketsimError
from engine.files import atomic_write
from simulator.web.errors import ExportError
from simulator.web.export import archives, runtime
from simulator.web.export.archives import Files

Part = Literal["runtime", "pocketsim"]

_HERE = Path(__file__).parent
_RECIPE = ("archives.py", "compiling.py", "compile.mjs", "compile_bytecode.py")
_DESCRIPTIONS = {"runtime": "Python and numpy", "pocketsim": "pocketsim"}
_CACHED_BUILDS = 8  # of each part
_CACHED_MODULES = 2000


def compiled_archives(part: Part, packages: Files, runtime_files: Files, report: Callable[[str], None]) -> Files:
    """`packages` with their bytecode, under "packages", as a .tar.zst of Python's library folder.

    The runtime also has two ZIPs of the standard library. "standard" is all of it. "boot" is what Pyodide needs
    before it can unpack the rest, which is in the tar.

    Each version of the inputs is built once. Processes that share the cache wait for the one that builds it.
    """
    node = shutil.which("node")
    inputs = {name: (_HERE / name).read_bytes() for name in _RECIPE}
    inputs["standard"] = runtime_files["python_stdlib.zip"]
    inputs["node"] = b"found" if node else b""
    folder = runtime.cache_folder() / "compiled" / part
    cached = folder / f"{archives.digest(packages | inputs)}.zip"
    if built := _read_cached(cached):
        return built

    with ExitStack() as stack:
        with suppress(OSError):  # a cache that cannot be written costs only time
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder / "lock"))
        if built := _read_cached(cached):
            return built
        report(f"Preparing {_DESCRIPTIONS[part]} for the browser (once)")
        try:
            if part == "runtime":
                bytecode = _compile(node, part, runtime_files, packages)
            else:
                modules = folder / "modules"
                bytecode = _compile_changed(node, runtime_files, packages, modules, archives.digest(inputs))
        except ExportError as error:
            if part == "runtime" or node:  # that Node.js is missing is said once
                report(f"{error} The site will work, but will take longer to start.")
            bytecode = {}
        built = _archives_of(part, packages, bytecode, runtime_files)
        if bytecode or node is None:
            _write_cached(cached, built)
        return built


def _archives_of(part: Part, packages: Files, bytecode: Files, runtime_files: Files) -> Files:
    files = {f"site-packages/{name}": data for name, data in _with_bytecode(packages, bytecode, "packages/").items()}
    if part == "pocketsim":
        return {"packages": archives.pack_zstd(files, quickly=True)}
    standard = _with_bytecode(archives.unpack(runtime_files["python_stdlib.zip"]), bytecode, "standard/")
    boot_modules = set(bytecode.get("boot.txt", b"").decode().split())
    boot = {}
    for name, data in standard.items():
        top_level = name.partition("/")[0].partition(".")[0]  # a package lies in one place
        is_rare_encoding = top_level == "encodings" and name.endswith(".py")  # page/unpack.js finds these
        if not boot_modules or (top_level in boot_modules and not is_rare_encoding):
            boot[name] = data
        else:
            files[name] = data
    # What was not compiled is what few games import. The page unpacks it only when one does.
    rare = {name: files.pop(name) for name in sorted(files) if bytecode and name.endswith(".py")}
    modules = (name.removeprefix("site-packages/").removesuffix(".py").removesuffix("/__init__") for name in rare)
    files["rare-modules.txt"] = "\n".join(modules).replace("/", ".").encode()
    files["rare-modules.tar.zst"] = archives.pack_zstd(rare)
    return {"packages": archives.pack_zstd(files), "standard": archives.pack(standard), "boot": archives.pack(boot)}


def _read_cached(path: Path) -> Files | None:
    try:
        return archives.unpack(path.read_bytes())
    except (OSError, zipfile.BadZipFile, zlib.error):
        return None


def _write_cached(path: Path, built: Files) -> None:
    with suppress(OSError, PocketsimError):
        atomic_write(path, archives.pack(built))
        _keep_newest(path.parent.glob("*.zip"), _CACHED_BUILDS)


def _keep_newest(paths: Iterable[Path], count: int) -> None:
    for old in sorted(paths, key=os.path.getmtime)[:-count]:
        old.unlink()


def _with_bytecode(files: Files, bytecode: Files, prefix: str) -> Files:
    compiled = {name.removeprefix(prefix): data for name, data in bytecode.items() if name.startswith(prefix)}
    return {name: data for name, data in files.items() if f"{name}c" not in compiled} | compiled


def _compile_changed(node: str | None, runtime_files: Files, packages: Files, cache: Path, recipe: str) -> Files:
    """The bytecode of each module, to take its source's place. Only those that are not in `cache` are compiled."""
    sources = {name: data for name, data in packages.items() if name.endswith(".py")}
    cached = {name: cache / f"{recipe}-{archives.digest({name: data})}.pyc" for name, data in sources.items()}
    compiled = {name: path.read_bytes() for name, path in cached.items() if path.is_file()}
    if changed := {name: data for name, data in sources.items() if name not in compiled}:
        for entry, data in _compile(node, "pocketsim", runtime_files, changed).items():
            compiled[entry.removeprefix("packages/")] = data
        with suppress(OSError, PocketsimError):
            for name in changed:
                atomic_write(cached[name], compiled[name])
            _keep_newest(cache.glob("*.pyc"), _CACHED_MODULES)

    return {f"packages/{name}c": data for name, data in compiled.items()}


def _compile(node: str | None, part: Part, runtime_files: Files, packages: Files) -> Files:
    """Bytecode must come from the browser's own Python, which Node.js can run."""
    if node is None:
        raise ExportError("Node.js is not installed, so the libraries cannot be compiled ahead of time.")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file in runtime.PYODIDE:
            (folder / file).write_bytes(runtime_files[file])
        (folder / "pyodide-lock.json").write_text(json.dumps(runtime.LOCK_FILE))
        (folder / "packages.zip").write_bytes(archives.pack(packages))
        result = subprocess.run([node, _HERE / "compile.mjs", folder, part], capture_output=True, errors="replace")
        if result.returncode:
            cause = "".join(result.stderr.strip().splitlines()[-1:])[:200]
            raise ExportError(f"Node.js, which must be version 20 or later, could not compile the libraries: {cause}")
        return archives.unpack((folder / "bytecode.zip").read_bytes())
