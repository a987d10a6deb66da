"""A script for Pyodide: writes bytecode.zip, with the bytecode of the part that PART names.

Entries under standard/ belong in the standard library's archive, and those under packages/ in site-packages. boot.txt
names the modules that Pyodide had imported before this script.
"""

import importlib
import os
import py_compile
import site
import sys
import zipfile
from pathlib import Path

# What pocketsim imports, as a game starts or in play. Bytecode is larger than its source, so only these modules and
# those that they import are compiled. Any other still works, and is unpacked and compiled by the page if need be.
COMMON = """
    array ast base64 bisect calendar collections.abc colorsys contextlib contextvars copy ctypes dataclasses datetime
    encodings.cp437 encodings.utf_8_sig enum fnmatch functools gettext hashlib importlib.machinery importlib.util
    inspect json linecache numbers pathlib pickle platform plistlib random re reprlib struct sysconfig tempfile
    threading traceback typing urllib.parse warnings weakref xml.etree.ElementTree xml.parsers.expat
    numpy numpy.ma numpy.random numpy.typing uharfbuzz uniseg.graphemecluster uniseg.linebreak yaml
""".split()  # noqa: SIM905

PACKAGES = Path(site.getsitepackages()[0])


def compile_runtime(output: zipfile.ZipFile) -> None:
    """The commonly imported modules of the standard library and the wheels. Their bytecode replaces their source."""
    output.write("boot.txt")
    for name in COMMON:
        importlib.import_module(name)
    standard = Path(next(entry for entry in sys.path if entry.endswith(".zip")))
    names = {getattr(module, "__file__", None) or "" for module in list(sys.modules.values())}
    files = sorted(Path(name) for name in names if name.endswith(".py"))
    with zipfile.ZipFile(standard) as sources:
        for file in files:
            if file.is_relative_to(PACKAGES):
                output.writestr(f"packages/{file.relative_to(PACKAGES)}c", bytecode(file.read_bytes(), file))
            elif file.is_relative_to(standard):
                name = str(file.relative_to(standard))
                output.writestr(f"standard/{name}c", bytecode(sources.read(name), file))


def compile_pocketsim(output: zipfile.ZipFile) -> None:
    """The modules of ours that were sent. Each entry has the name of its source."""
    for package in ("engine", "simulator"):
        for file in sorted((PACKAGES / package).rglob("*.py")):
            output.writestr(f"packages/{file.relative_to(PACKAGES)}", bytecode(file.read_bytes(), file))


def bytecode(source: bytes, file: Path) -> bytes:
    """A .pyc file that is valid whatever the time stamp of its source.

    It is not optimised: libraries such as numpy.ma read docstrings, and assertions must act as on a desktop.
    """
    Path("source.py").write_bytes(source)
    mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
    py_compile.compile("source.py", "source.pyc", dfile=str(file), doraise=True, optimize=0, invalidation_mode=mode)
    return Path("source.pyc").read_bytes()


if __name__ == "__main__":
    with zipfile.ZipFile("bytecode.zip", "w") as archive:
        if os.environ["PART"] == "runtime":
            compile_runtime(archive)
        else:
            compile_pocketsim(archive)
