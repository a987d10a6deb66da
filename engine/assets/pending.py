"""A set of files that `pocketsim pack` has committed but has not finished moving into place.

No file system replaces several files in one step. So `pack` commits its whole output by renaming one folder to
`.pending-pack`, and then moves the files out of it. If it is killed meanwhile, readers take what is left there in
place of the files beside it; an empty file stands for one that is to be deleted.
"""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

PENDING = ".pending-pack"


def current_version(path: Path) -> Path:
    """Where to read `path`'s content from."""
    pending = path.parent / PENDING / path.name
    return pending if os.path.isfile(pending) else path


def pending_changes(folder: Path) -> dict[str, bool]:
    """The name of each file that is waiting, and whether it is to exist."""
    with suppress(OSError), os.scandir(folder / PENDING) as entries:
        return {entry.name: entry.stat().st_size > 0 for entry in entries}
    return {}
