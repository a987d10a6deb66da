"""Writes a site to a folder or a ZIP file. Only files that an earlier export listed are ever replaced or removed."""

from __future__ import annotations

import json
import zipfile
from contextlib import suppress
from pathlib import Path

from engine.assets.folders import SITE_MANIFEST
from engine.files import atomic_write, remove_drafts
from simulator.session.namespace import Namespace
from simulator.web.errors import ExportError
from simulator.web.export import archives
from simulator.web.export.archives import Files

LARGE_BYTES = 25 << 20
MAX_ITCH_BYTES = 200_000_000

_FORMAT = "pocketsim-site"
_ENTRY_POINTS = ("index.html", "service-worker.js")

_Digests = dict[str, list[str]]  # by a file's name: of the contents that an export may have left there


def check_folder(folder: Path) -> None:
    """Raise an error unless `folder` is new, empty or an earlier export. Dot files, such as .git, do not count."""
    if folder.exists() and not folder.is_dir():
        raise ExportError(f"{folder} is a file. Give -o a new or empty folder.")
    if folder.is_dir() and _listed(folder) is None and any(path.name[0] != "." for path in folder.iterdir()):
        raise ExportError(f"{folder} holds files that `pocketsim export` did not write. Give -o a new or empty folder.")


def check_zip(path: Path) -> None:
    """Raise an error if `path` exists and is not an earlier export."""
    with suppress(OSError, zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        if SITE_MANIFEST in archive.namelist():
            return
    if path.exists():
        raise ExportError(f"{path} exists, and `pocketsim export` did not write it. Move it, or change -o.")


def check_fits_itch(site: Files) -> None:
    """Raise an error if itch.io would refuse one of the site's files."""
    for name, content in site.items():
        if len(content) > MAX_ITCH_BYTES:
            raise ExportError(
                f"--zip is for itch.io, which takes files of up to {MAX_ITCH_BYTES // 10**6} MB, and {name} has "
                f"{len(content) / 10**6:.0f} MB. Use smaller or fewer pictures and sounds, or leave out --zip."
            )


def size_warnings(site: Files) -> list[str]:
    """A line for each file that some hosts or phones will not take."""
    return [
        f"warning: {name} has {len(content) / 2**20:.0f} MiB. Cloudflare Pages takes files of up to "
        f"{LARGE_BYTES >> 20} MiB, and an iPhone ends a page that needs some hundreds."
        for name, content in site.items()
        if len(content) > LARGE_BYTES
    ]


def keep_edits(folder: Path, site: Files, keep_in: Path) -> dict[str, Path]:
    """Copy each file that was changed since it was exported, and that `site` will replace. Returns the copies."""
    previous = _listed(folder) or {}
    copies = {}
    for name in sorted({*previous, *site}):
        path = folder / name
        # A list with no digests cannot tell, and the page is the file that people edit.
        is_unknown = previous.get(name) == [] and name != "index.html"
        if is_unknown or not (_is_inside(path, folder) and path.is_file()):
            continue
        content = path.read_bytes()
        digest = Namespace.digest(content)
        if content != site.get(name) and digest not in previous.get(name, []):
            copies[name] = keep_in / f"{path.stem}-edited-{digest}{path.suffix}"
            atomic_write(copies[name], content)
    return copies


def write_folder(folder: Path, site: Files) -> None:
    """Bring `folder` up to date. At every moment its index.html refers to files that are there."""
    check_folder(folder)
    previous = _listed(folder) or {}
    current = _digests(site)
    both = {name: sorted({*previous.get(name, []), *current.get(name, [])}) for name in previous | current}
    atomic_write(folder / SITE_MANIFEST, _manifest(both))  # so that an interrupted export can be repeated
    for name in sorted(site, key=lambda name: name in _ENTRY_POINTS):
        atomic_write(folder / name, site[name])
    for name in previous:
        path = folder / name
        if name not in site and _is_inside(path, folder):
            remove_drafts(path)  # as `atomic_write` has for the others
            with suppress(OSError):
                path.unlink(missing_ok=True)
                path.parent.rmdir()
    atomic_write(folder / SITE_MANIFEST, _manifest(current))


def write_zip(path: Path, site: Files) -> None:
    """Write an archive with index.html at its top, as itch.io takes it."""
    check_zip(path)
    check_fits_itch(site)
    atomic_write(path, archives.pack(site | {SITE_MANIFEST: _manifest(_digests(site))}))


def _is_inside(path: Path, folder: Path) -> bool:
    return folder.resolve() in path.resolve().parents


def _digests(site: Files) -> _Digests:
    return {name: [Namespace.digest(content)] for name, content in site.items()}


def _manifest(digests: _Digests) -> bytes:
    manifest = {"format": _FORMAT, "files": sorted(digests), "digests": dict(sorted(digests.items()))}
    return json.dumps(manifest, indent=1).encode() + b"\n"


def _listed(folder: Path) -> _Digests | None:
    try:
        manifest = json.loads((folder / SITE_MANIFEST).read_bytes())
        if manifest["format"] != _FORMAT:
            return None
        digests = dict(manifest.get("digests", {}))
        return {name: list(map(str, digests.get(name, []))) for name in manifest["files"] if isinstance(name, str)}
    except (OSError, ValueError, LookupError, TypeError):
        return None
