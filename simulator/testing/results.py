"""The folder of one failing test."""

from __future__ import annotations

import re
import zlib
from contextlib import suppress
from pathlib import Path

from engine.files import atomic_write

_HEADING = "# Left by a failing test. pocketsim removes these files when the test runs again."
_LONGEST_NAME = 80


class Results:
    """A test's result folder. Its .gitignore lists the files that are ours, so that only those are ever removed."""

    def __init__(self, output: Path, test_id: str) -> None:
        # The digest keeps apart tests whose ids differ only in letter case or punctuation.
        readable = re.sub(r"\W+", "-", test_id.rpartition("/")[2].replace(".py::", "-"), flags=re.ASCII)
        digest = zlib.crc32(test_id.encode(errors="replace"))
        self.folder = output / f"{readable[:_LONGEST_NAME].strip('-')}-{digest:08x}"

    def file(self, name: str) -> Path:
        """Where to write `name`, which is noted as ours."""
        names = dict.fromkeys([*_listed(self.folder), name, ".gitignore"])
        atomic_write(self.folder / ".gitignore", "\n".join([_HEADING, *names, ""]).encode())
        return self.folder / name

    def clear(self) -> None:
        """Remove the files of an earlier run."""
        with suppress(OSError):
            for name in _listed(self.folder):
                (self.folder / Path(name).name).unlink(missing_ok=True)
            self.folder.rmdir()


def left_by_a_test(path: Path) -> bool:
    """Whether a file is among a failing test's results."""
    return path.name in _listed(path.parent)


def _listed(folder: Path) -> list[str]:
    try:
        lines = (folder / ".gitignore").read_text("utf-8").splitlines()
    except (OSError, ValueError):
        return []
    return lines[1:] if lines[:1] == [_HEADING] else []
