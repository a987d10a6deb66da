"""Replacing a pack's files as a whole. `PENDING` in `engine.assets.folders` explains how, and is the reading side."""

from __future__ import annotations

import shutil
from collections.abc import Collection
from pathlib import Path

from engine.assets.folders import PENDING, pending_changes
from engine.errors import PocketsimError
from engine.files import atomic_write, sync_folder


def publish(folder: Path, new: dict[str, bytes], old: Collection[Path]) -> None:
    """Write the `new` files in `folder` and delete the rest of the `old`, all or nothing."""
    for path in (folder / name for name in new):
        if path.exists() and path not in old:
            raise PocketsimError(f"{path} is in the way, and is not from an earlier pack. Move it, or pass -o FOLDER.")
    draft = folder / f"{PENDING}.part"
    shutil.rmtree(draft, ignore_errors=True)
    try:
        for name, data in ({path.name: b"" for path in old if path.exists()} | new).items():
            atomic_write(draft / name, data)
        draft.replace(folder / PENDING)
    except OSError as error:
        raise PocketsimError(f"Cannot write in {folder}: {error.strerror or error}.") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    sync_folder(folder)
    finish_publishing(folder)


def finish_publishing(folder: Path) -> None:
    """Move any committed files into place."""
    pending = folder / PENDING
    try:
        for name, is_kept in pending_changes(folder).items():
            if is_kept:
                (pending / name).replace(folder / name)
            else:
                (folder / name).unlink(missing_ok=True)
                (pending / name).unlink()
        if pending.is_dir():
            sync_folder(folder)
            pending.rmdir()
    except OSError as error:
        raise PocketsimError(
            f"Cannot move the new pages from {pending} into place: {error.strerror or error}. "
            "Games use them from there meanwhile. Close any program that has the old ones open, and pack again."
        ) from None
