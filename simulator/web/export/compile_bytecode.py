"""A script for Pyodide: imports all that a game may need, and writes the bytecode of those modules to bytecode.zip."""

import importlib
import pkgutil
import py_compile
import site
import sys
import zipfile
from contextlib import suppress
from importlib.util import cache_from_source
from pathlib import Path

COMMON = ("simulator.web.host.game", "simulator.replay.playback", "numpy.random", "yaml", "tarfile")


def main() -> None:
    """Entries under standard/ belong in the standard library's archive, and those under packages/ in site-packages."""
    packages = Path(site.getsitepackages()[0])
    standard = Path(next(entry for entry in sys.path if entry.endswith(".zip")))
    for name in COMMON:
        importlib.import_module(name)
    for module in pkgutil.walk_packages([str(packages / "engine")], "engine."):
        with suppress(ImportError):  # those that need Pillow are never used in a browser
            importlib.import_module(module.name)
    files = {Path(file) for module in list(sys.modules.values()) if (file := getattr(module, "__file__", None))}
    with zipfile.ZipFile("bytecode.zip", "w") as output, zipfile.ZipFile(standard) as sources:
        for file in sorted(files):
            if file.suffix == ".py" and file.is_relative_to(packages):
                # Our own sources stay beside their bytecode, for tracebacks. The others' are replaced by it.
                is_ours = file.relative_to(packages).parts[0] in ("engine", "simulator")
                target = Path(cache_from_source(str(file)) if is_ours else f"{file}c").relative_to(packages)
                output.writestr(f"packages/{target}", bytecode(file.read_bytes(), file))
            elif file.suffix == ".py" and file.is_relative_to(standard):
                name = str(file.relative_to(standard))
                output.writestr(f"standard/{name}c", bytecode(sources.read(name), file))


def bytecode(source: bytes, file: Path) -> bytes:
    """A .pyc file without docstrings, which is valid whatever the time stamp of its source."""
    Path("source.py").write_bytes(source)
    mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
    py_compile.compile("source.py", "source.pyc", str(file), doraise=True, optimize=2, invalidation_mode=mode)
    return Path("source.pyc").read_bytes()


if __name__ == "__main__":
    main()
