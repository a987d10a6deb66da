"""Reading text as people save it, and writing files whole or not at all."""

from __future__ import annotations

import codecs
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from engine.errors import PocketsimError

PathLike = str | os.PathLike[str]

REPLACE_RETRY_DELAYS = (0.01, 0.04, 0.15) if os.name == "nt" else ()  # seconds


def decode_text(data: bytes) -> str:
    """Decode text saved as UTF-8, UTF-16 or Windows-1252, with or without a byte order mark."""
    try:
        return data.decode("utf-8-sig")  # a detector takes some short UTF-8 for Windows-1252, and is slow to import
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        encodings = ["utf_16", "cp1252", "latin_1"]
        data = data.removeprefix(codecs.BOM_UTF8)
        return str(from_bytes(data, cp_isolation=encodings, threshold=10, preemptive_behaviour=False).best())


@contextmanager
def atomic_open(path: PathLike) -> Iterator[BinaryIO]:
    """Open a file that is synced and replaces `path` only if the block succeeds. Missing folders are made."""
    path = Path(path)
    draft = path.parent / f".{path.name}.{os.getpid()}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            _replace(draft, path)
            sync_folder(path.parent)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise PocketsimError(f"Cannot write {path}: {error.strerror or error}.") from None


def shell_path(path: PathLike) -> str:
    """A path to paste into the user's shell: relative if it is under the working folder, and quoted if need be."""
    import shlex

    path = Path(os.path.abspath(path))
    text = str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
    text = os.path.join(".", text) if text.startswith(("-", "~", "@")) else text
    if os.name != "nt":
        return shlex.quote(text)
    return text if all(each.isalnum() or each in "\\.:_-~@" for each in text) else f'"{text}"'


def expand_home(path: PathLike) -> Path:
    """Replace a leading `~` with the home folder. `~draft` stays a name, which Windows would take for a user's."""
    path = Path(path)
    return path.expanduser() if path.parts[:1] == ("~",) else path


def atomic_write(path: PathLike, data: bytes) -> None:
    """Replace `path` with `data`, or leave it as it was."""
    with atomic_open(path) as file:
        file.write(data)


def sync_folder(folder: Path) -> None:
    """Make a rename within `folder` survive a power cut, where the system can: Windows cannot open a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _replace(source: Path, target: Path) -> None:
    """Windows refuses to replace a file while a reader, such as a virus scanner, has it open."""
    for delay in REPLACE_RETRY_DELAYS:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(delay)
    source.replace(target)
