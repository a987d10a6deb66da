"""Reading text as people save it, and writing files whole or not at all."""

from __future__ import annotations

import codecs
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from engine.errors import PocketsimError

PathLike = str | os.PathLike[str]

REPLACE_RETRY_DELAYS = (0.01, 0.04, 0.15) if os.name == "nt" else ()  # seconds
_DRAFT_NAME = re.compile(r"\.(?P<target>.+)\.(?P<process>[1-9][0-9]{0,9})\.part")
_LARGE_FOLDER = 200  # files
_drafts_in_large_folders: dict[str, list[re.Match[str]]] = {}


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
def atomic_open(path: PathLike, mode_from: Path | None = None) -> Iterator[BinaryIO]:
    """Open a file that is synced and replaces `path` only if the block succeeds. Missing folders are made.

    It gets the permissions of the file that it replaces, or else those of `mode_from`.
    """
    path = Path(path)
    draft = path.parent / f".{path.name}.{os.getpid()}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        remove_drafts(path)
        try:
            with draft.open("wb") as file:
                _copy_mode(path if mode_from is None or path.exists() else mode_from, draft)
                yield file
                file.flush()
                os.fsync(file.fileno())
            _replace(draft, path)
            sync_folder(path.parent)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise PocketsimError(f"Cannot write {path}: {error.strerror or error}.") from None


def remove_drafts(path: Path) -> None:
    """Delete the unfinished copies of `path` that `atomic_open` left in processes that were killed."""
    for draft in _drafts_in(os.path.abspath(path.parent)):
        if draft["target"] == path.name and not _may_be_writing(int(draft["process"])):
            with suppress(OSError):
                (path.parent / draft.string).unlink()


def shell_path(path: PathLike) -> str:
    """A path to paste into the user's shell: relative if it is under the working folder, and quoted if need be."""
    import shlex  # only a message needs it, and a browser would compile it at every start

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


def atomic_write(path: PathLike, data: bytes, mode_from: Path | None = None) -> None:
    """Replace `path` with `data`, or leave it as it was."""
    with atomic_open(path, mode_from) as file:
        file.write(data)


def sync_folder(folder: Path) -> None:
    """Make a rename within `folder` survive a power cut, where the system can: Windows cannot open a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _drafts_in(folder: str) -> list[re.Match[str]]:
    """A large folder is listed only once, so that the time to fill it stays in proportion to its files."""
    if folder in _drafts_in_large_folders:
        return _drafts_in_large_folders[folder]
    try:
        names = os.listdir(folder)
    except OSError:
        return []
    drafts = [match for name in names if (match := _DRAFT_NAME.fullmatch(name))]
    if len(names) > _LARGE_FOLDER:
        _drafts_in_large_folders[folder] = drafts
    return drafts


def _may_be_writing(process: int) -> bool:
    if process == os.getpid():  # left by an earlier run: in a container, each has the same number
        return False
    if os.name == "nt":  # it has no harmless signal, but refuses to delete a file that is open
        return False
    try:
        os.kill(process, 0)
    except ProcessLookupError:
        return False
    except (OSError, OverflowError):  # another user's process, or a number that no process could have had
        pass
    return True


def _copy_mode(source: Path, target: Path) -> None:
    if os.name != "nt":  # its only mode is read-only, which would keep the draft from being deleted
        with suppress(OSError):  # no such file yet, or a disk without modes
            target.chmod(source.stat().st_mode & 0o777)


def _replace(source: Path, target: Path) -> None:
    """Windows refuses to replace a file while a reader, such as a virus scanner, has it open."""
    for delay in REPLACE_RETRY_DELAYS:
        with suppress(PermissionError):
            source.replace(target)
            return
        time.sleep(delay)
    source.replace(target)
