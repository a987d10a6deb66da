"""The files that the window leaves unasked or at a key press, and the commands that open them."""

from __future__ import annotations

import itertools
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from engine.errors import PocketsimError
from simulator.device.saved_data import data_folder
from simulator.driver.report import exit_code, for_terminal
from simulator.driver.session import Session

RESULTS = "pocketsim-results"


def name_of(session: Session) -> str:
    return session.app.file.name if session.app.file else "game"


def keep(name: str, suffix: str, save: Callable[[Path], object]) -> Path:
    """Save under a new name in the working folder's results, or in the data folder if that cannot be written."""
    try:
        save(path := _unused(Path(RESULTS), name, suffix))
    except PocketsimError:
        save(path := _unused(data_folder() / "results", name, suffix))
    return path


def replay_command(session: Session, path: Path, *options: str) -> str:
    """As the user's shell wants it."""
    words = ["pocketsim", "replay", os.path.join(os.curdir, path) if str(path).startswith("-") else str(path), *options]
    if session.app.file is None:
        words += ["--game", "GAME"]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def report_crash(error: Exception, session: Session | None, *options: str) -> None:
    """Print it, save the session that led to it, and say how to see it again."""
    print(for_terminal(error), file=sys.stderr)
    if session is None or (not session.device.frame and exit_code(error) != 1):  # bad input needs no recording
        return
    try:
        path = keep(f"{name_of(session)}-crash", ".jsonl", session.save_recording)
    except PocketsimError as problem:
        print(f"The recording of this crash is lost. {problem}", file=sys.stderr)
    else:
        print(
            f"Saved a recording. To see the crash again:\n  {replay_command(session, path, *options)}", file=sys.stderr
        )


def _unused(folder: Path, name: str, suffix: str) -> Path:
    stem = f"{name}-{time.strftime('%Y%m%d-%H%M%S')}"
    paths = (folder / f"{stem}{f'-{number}' * (number > 1)}{suffix}" for number in itertools.count(1))
    return next(path for path in paths if not os.path.lexists(path))
