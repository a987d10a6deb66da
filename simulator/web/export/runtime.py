"""The browser runtime (Pyodide and two wheels): its pinned versions and hashes, and fetching it into the cache."""

from __future__ import annotations

import hashlib
import http.client
import io
import os
import shutil
import ssl
import subprocess
import sys
import tarfile
import tempfile
import urllib.request
from collections.abc import Callable, Iterable
from pathlib import Path

import certifi
import platformdirs

from engine.files import atomic_write
from simulator.web.errors import ExportError
from simulator.web.export.archives import Files

# 314.0.8 dropped the check that keeps iOS 18 off a path on which Safari crashes (WebKit bug 293113).
PYODIDE_VERSION = "314.0.7"
PYTHON_VERSION = "3.14"
PYTHON_RELEASE = "3.14.2"
PLATFORM = "pyemscripten_2026_0_wasm32"
RELEASE_URL = (
    f"https://github.com/pyodide/pyodide/releases/download/{PYODIDE_VERSION}/pyodide-core-{PYODIDE_VERSION}.tar.bz2"
)

# The SHA-256 of each file. npm and Pyodide's own release pack the same files in different archives.
PYODIDE = {
    "pyodide.mjs": "6f1d60f7bf529beb300f0f47983c921d3982363640ba20af0e38efdddbc66109",
    "pyodide.asm.mjs": "f7cdc8ece80678ceb712f8e65ebe6d3a83203a180c399865f49612a051693635",
    "pyodide.asm.wasm": "cc36e3cab04fdfc9a63ff13eb52eae2b911bf46c025cc7b281f394bd3de1d5e6",
    "python_stdlib.zip": "fa1957e5777068fc4f7437f96d860ae2fbe9c19732ba06c84e004ec16dd7dd7a",
}
WHEELS = {
    f"numpy-2.6.0-cp314-cp314-{PLATFORM}.whl": "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    f"uharfbuzz-0.57.0-cp311-abi3-{PLATFORM}.whl": "430b78efc0cff3365461ff79e0d0a944cda17253171d5a4f8cf4615ebde08541",
}
PINS = PYODIDE | WHEELS
REQUIREMENTS = ["==".join(name.split("-")[:2]) for name in WHEELS]
# All that Pyodide needs of a lock file when it is never asked to install a package.
LOCK_FILE = {"info": {"abi_version": "2026_0", "arch": "wasm32", "python": PYTHON_RELEASE}, "packages": {}}

TIMEOUT_SECONDS = 600
MAX_DOWNLOAD_BYTES = 100 << 20
_OFFLINE = "Without a network, pass --runtime FOLDER: a copy of that folder from a machine that has exported a game."


def cache_folder() -> Path:
    """Where downloads and compiled libraries are kept between exports."""
    chosen = os.environ.get("POCKETSIM_CACHE")
    return (Path(chosen) if chosen else platformdirs.user_cache_path("pocketsim", appauthor=False)) / "web"


def runtime_folder() -> Path:
    """The part of the cache that holds the pinned files."""
    return cache_folder() / f"runtime-{PYODIDE_VERSION}"


def load_runtime(folder: Path | None = None, report: Callable[[str], None] = print) -> Files:
    """The pinned files, each checked against its hash. With a `folder` they are read from it and nothing is fetched."""
    if folder is not None:
        return _read_given(folder)
    cache = runtime_folder()
    files = _matching(cache / name for name in PINS)
    for names, what, fetch in (
        (PYODIDE, f"Pyodide {PYODIDE_VERSION}", _fetch_pyodide),
        (WHEELS, "numpy and uharfbuzz for the browser", _fetch_wheels),
    ):
        if names.keys() <= files.keys():
            continue
        report(f"Fetching {what} into {cache}")
        try:
            fetched = fetch()
        except ExportError as error:
            raise ExportError(f"Cannot fetch {what} into {cache}: {error}\n{_OFFLINE}") from None
        if wrong := [name for name in names if not _is_pinned(name, fetched.get(name, b""))]:
            raise ExportError(
                f"The download of {what} does not match its pinned SHA-256 hash ({', '.join(wrong)}), so it was "
                "discarded. Check any proxy or mirror, and try again."
            )
        for name in names:
            files[name] = fetched[name]
            atomic_write(cache / name, fetched[name])
    return files


def download_wheels(arguments: Iterable[str]) -> Files:
    """The wheels that `pip download` picks for the browser's Python."""
    with tempfile.TemporaryDirectory() as folder:
        _run(
            "pip",
            [
                sys.executable,
                "-m",
                "pip",
                "download",
                "--quiet",
                "--disable-pip-version-check",
                "--dest",
                folder,
                "--only-binary=:all:",
                "--python-version",
                PYTHON_VERSION,
                "--platform",
                PLATFORM,
                *arguments,
            ],
        )
        return {path.name: path.read_bytes() for path in Path(folder).glob("*.whl")}


def _read_given(folder: Path) -> Files:
    if not folder.is_dir():
        raise ExportError(f"--runtime: there is no folder {folder}. It takes a copy of {runtime_folder()}.")
    found = [path for path in folder.rglob("*") if path.name in PINS]
    files = _matching(found)
    if missing := [name for name in PINS if name not in files]:
        present = {path.name for path in found}
        faults = [f"{name} {'does not match its pinned hash' if name in present else 'is missing'}" for name in missing]
        raise ExportError(
            f"--runtime {folder}: {'; '.join(faults)}. Copy {runtime_folder()} from a machine that has exported a "
            "game with this version of pocketsim."
        )
    return files


def _matching(paths: Iterable[Path]) -> Files:
    contents = ((path.name, path.read_bytes()) for path in paths if path.is_file())
    return {name: data for name, data in contents if _is_pinned(name, data)}


def _is_pinned(name: str, data: bytes) -> bool:
    return hashlib.sha256(data).hexdigest() == PINS[name]


def _fetch_wheels() -> Files:
    return download_wheels(["--no-deps", *REQUIREMENTS])


def _fetch_pyodide() -> Files:
    archive = _pyodide_archive()
    files = {}
    try:
        with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
            for member in tar:
                name = member.name.rpartition("/")[2]
                if name in PYODIDE and member.isfile() and (file := tar.extractfile(member)):
                    files[name] = file.read(MAX_DOWNLOAD_BYTES)
    except (tarfile.TarError, EOFError, OSError):
        raise ExportError("the download is not a complete tar archive.") from None
    return files


def _pyodide_archive() -> bytes:
    """From the mirror if one is set, or else from npm, or else from the release."""
    mirror = os.environ.get("POCKETSIM_PYODIDE_URL")
    npm = shutil.which("npm")
    if mirror or not npm:
        return _download(mirror or RELEASE_URL)
    try:
        return _npm_pack(npm)
    except ExportError as npm_error:
        try:
            return _download(RELEASE_URL)
        except ExportError as error:
            raise ExportError(f"{npm_error}\n{error}") from None


def _npm_pack(npm: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        _run("npm", [npm, "pack", "--ignore-scripts", "--loglevel=error", f"pyodide@{PYODIDE_VERSION}"], folder)
        return (Path(folder) / f"pyodide-{PYODIDE_VERSION}.tgz").read_bytes()


def _download(url: str) -> bytes:
    context = ssl.create_default_context()
    context.load_verify_locations(certifi.where())  # python.org's Python for macOS has no root certificates
    try:
        with urllib.request.urlopen(url, timeout=60, context=context) as response:
            return bytes(response.read(MAX_DOWNLOAD_BYTES))
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise ExportError(f"{url}: {getattr(error, 'reason', error)}.") from None


def _run(name: str, command: list[str], folder: str | None = None) -> None:
    try:
        result = subprocess.run(command, cwd=folder, capture_output=True, errors="replace", timeout=TIMEOUT_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise ExportError(f"{name} did not finish: {error}") from None
    if result.returncode:
        raise ExportError("\n  ".join([f"{name} failed:", *result.stderr.strip().splitlines()[-4:]]))
