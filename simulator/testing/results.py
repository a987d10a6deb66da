"""The folder of one failing test, and how to name its files in a command."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
import zlib
from contextlib import suppress
from pathlib import Path

from engine.files import atomic_write

_HEADING = "# Left by a failing test. pocketsim removes these files when the test runs again."
_LONGEST_NAME = 80


class Results:
    """Its .gitignore lists the files that are ours, so that clearing it never takes one of the user's."""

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
        with suppress(OSError):
            for name in _listed(self.folder):
                (self.folder / Path(name).name).unlink(missing_ok=True)
            self.folder.rmdir()


def left_by_a_test(path: Path) -> bool:
    return path.name in _listed(path.parent)


def shown(path: Path) -> str:
    """A path to paste into a shell: short if it lies under the working folder, and quoted if it needs to be."""
    path = Path(os.path.abspath(path))
    text = str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)
    text = os.path.join(".", text) if text.startswith(("-", "~", "@")) else text
    return subprocess.list2cmdline([text]) if os.name == "nt" else shlex.quote(text)


def _listed(folder: Path) -> list[str]:
    try:
        lines = (folder / ".gitignore").read_text("utf-8").splitlines()
    except (OSError, ValueError):
        return []
    return lines[1:] if lines[:1] == [_HEADING] else []
