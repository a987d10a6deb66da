"""Writes a site to a folder or a ZIP file. Only files that an earlier export listed are ever replaced or removed."""

from __future__ import annotations

import json
import zipfile
from contextlib import suppress
from pathlib import Path

from engine.files import atomic_write
from simulator.web import archives
from simulator.web.archives import Files
from simulator.web.errors import ExportError

MANIFEST = "pocketsim-site.json"
_FORMAT = "pocketsim-site"
_ENTRY_POINTS = ("index.html", "service-worker.js")


def check_folder(folder: Path) -> None:
    """Raise an error unless `folder` is new, empty or an earlier export. Dot files, such as .git, do not count."""
    if folder.exists() and not folder.is_dir():
        raise ExportError(f"{folder} is a file. Give -o a new or empty folder.")
    if folder.is_dir() and _listed(folder) is None and any(path.name[0] != "." for path in folder.iterdir()):
        raise ExportError(f"{folder} holds files that `pocketsim export` did not write. Give -o a new or empty folder.")


def check_zip(path: Path) -> None:
    """Raise an error if `path` exists and is not an earlier export."""
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        if MANIFEST in archive.namelist():
            return
    if path.exists():
        raise ExportError(f"{path} exists, and `pocketsim export` did not write it. Move it, or change -o.")


def write_folder(folder: Path, site: Files) -> None:
    """Bring `folder` up to date. At every moment its index.html refers to files that are there."""
    check_folder(folder)
    previous = _listed(folder) or []
    atomic_write(folder / MANIFEST, _manifest([*previous, *site]))  # so that an interrupted export can be repeated
    for name in sorted(site, key=lambda name: name in _ENTRY_POINTS):
        atomic_write(folder / name, site[name])
    for name in previous:
        path = folder / name
        if name not in site and path.resolve().is_relative_to(folder.resolve()):
            with suppress(OSError):
                path.unlink()
                path.parent.rmdir()
    atomic_write(folder / MANIFEST, _manifest(list(site)))


def write_zip(path: Path, site: Files) -> None:
    """Write an archive with index.html at its top, as itch.io takes it."""
    check_zip(path)
    atomic_write(path, archives.pack(site | {MANIFEST: _manifest(list(site))}))


def _manifest(names: list[str]) -> bytes:
    return json.dumps({"format": _FORMAT, "files": sorted(set(names))}, indent=1).encode() + b"\n"


def _listed(folder: Path) -> list[str] | None:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        return [name for name in manifest["files"] if isinstance(name, str)] if manifest["format"] == _FORMAT else None
    except (OSError, ValueError, LookupError, TypeError):
        return None
