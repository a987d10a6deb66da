"""A release, taken from git history, for benchmarks to run beside this one."""

from __future__ import annotations

import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path

from benchmarks.results import FOLDER, ROOT

COMMIT = "ef8eda8"


def checkout(commit: str = COMMIT) -> Path:
    """The folder that holds its source: by default, the first release's."""
    folder = FOLDER / commit
    if not (folder / "setup.cfg").exists():
        archive = subprocess.run(["git", "archive", commit], cwd=ROOT, capture_output=True, check=True).stdout
        with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
            tar.extractall(folder, filter="data")
    return folder


def environment(source: Path) -> dict[str, str]:
    """For a process that imports pocketsim from `source`, with its bytecode cached as after an install."""
    return {**os.environ, "PYTHONPATH": str(source), "PYTHONDONTWRITEBYTECODE": ""}


def player(source: Path, script: str, *arguments: Path) -> subprocess.Popen[str]:
    """A process that runs `script` on the pocketsim in `source`, and is driven through its input and output."""
    return subprocess.Popen(
        [sys.executable, "-c", script, *map(str, arguments)],
        cwd=source,
        env=environment(source),
        text=True,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )
