"""Archives in memory. The same files give the same bytes, so a digest of an archive names its version."""

from __future__ import annotations

import hashlib
import io
import sys
import tarfile
import zipfile
from collections.abc import Mapping

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Files = dict[str, bytes]  # by path, with "/" between folders


def pack(files: Mapping[str, bytes], *, stored: str | tuple[()] = ()) -> bytes:
    """A ZIP archive of `files`. Those whose paths start with `stored` are compressed already."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name in sorted(files):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o100644 << 16
            archive.writestr(
                entry, files[name], zipfile.ZIP_STORED if name.startswith(stored) else zipfile.ZIP_DEFLATED
            )
    return buffer.getvalue()


def pack_zstd(files: Mapping[str, bytes], *, quickly: bool = False) -> bytes:
    """A .tar.zst archive of `files`, for page/unpack.js. It is nearly as small as xz, and far quicker to unpack."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for name in sorted(files, key=lambda name: (name.rpartition(".")[2], name)):
            entry = tarfile.TarInfo(name)
            entry.size = len(files[name])
            archive.addfile(entry, io.BytesIO(files[name]))
    return zstd.compress(buffer.getvalue(), level=16 if quickly else 19)


def unpack(data: bytes) -> Files:
    """The files in a ZIP archive."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {entry.filename: archive.read(entry) for entry in archive.infolist() if not entry.is_dir()}


def digest(files: Mapping[str, bytes]) -> str:
    """Twelve hex digits that change with any name or content."""
    result = hashlib.sha256()
    for name in sorted(files):
        result.update(f"{name}\0{len(files[name])}\0".encode())
        result.update(files[name])
    return result.hexdigest()[:12]
