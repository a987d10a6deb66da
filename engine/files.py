"""Reading text as people save it, and writing files whole or not at all."""

from __future__ import annotations

import codecs
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from engine.errors import PocketsimError

PathLike = str | os.PathLike[str]


def decode_text(data: bytes) -> str:
    """Decode UTF-8 or UTF-16, with or without a byte order mark, or else Windows-1252."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", errors="replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.removeprefix(codecs.BOM_UTF8).decode("cp1252", errors="replace")


@contextmanager
def atomic_open(path: PathLike) -> Iterator[BinaryIO]:
    """Open a file that takes `path`'s place only if the block ends well. Missing folders are made."""
    path = Path(path)
    draft = path.parent / f".{path.name}.{os.getpid()}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as file:
                yield file
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise PocketsimError(f"Cannot write {path}: {error.strerror or error}.") from None


def shell_path(path: PathLike) -> str:
    """A path to paste into the user's shell: relative if it is under the working folder, and quoted if need be."""
    import shlex
    import subprocess

    path = Path(os.path.abspath(path))
    text = str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
    text = os.path.join(".", text) if text.startswith(("-", "~", "@")) else text
    return subprocess.list2cmdline([text]) if os.name == "nt" else shlex.quote(text)


def atomic_write(path: PathLike, data: bytes) -> None:
    with atomic_open(path) as file:
        file.write(data)
