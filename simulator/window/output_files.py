"""The recordings and screenshots that the window saves, and the commands that open them."""

from __future__ import annotations

import itertools
import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

from engine.assets.folders import RESULTS
from engine.errors import PocketsimError, plural
from engine.files import shell_path
from simulator.device.services.save_file import data_folder
from simulator.session.error_report import exit_code, for_terminal
from simulator.session.session import Session


def name_of(session: Session) -> str:
    """The game's name, for naming files."""
    return session.app.file.name if session.app.file else "game"


def save_unique(name: str, suffix: str, save: Callable[[Path], object]) -> Path:
    """Save under a new name in the working folder's results, or in the data folder if that cannot be written."""
    try:
        save(path := _unused_path(Path(RESULTS), name, suffix))
    except PocketsimError:
        save(path := _unused_path(data_folder() / "results", name, suffix))
    return path


def replay_command(session: Session, path: Path, *options: str) -> str:
    """The command that replays a recording of this session, quoted for the user's shell."""
    return " ".join(["pocketsim replay", shell_path(path), *options, *([] if session.app.file else ["--game GAME"])])


def unchecked_note(session: Session, path: Path) -> str:
    """How to add the checksums that a reload skipped to a saved recording. Empty if it has them all."""
    if not session.recorder.unchecked:
        return ""
    command = replay_command(session, path, "--update")
    return f"A reload left {plural(session.recorder.unchecked, 'frame')} without checksums. To add them:\n  {command}"


def report_crash(error: BaseException, session: Session | None, *options: str) -> None:
    """Print an error, save the session that led to it, and print the command that replays it."""
    print(for_terminal(error), file=sys.stderr)
    if session is None or (not session.device.frame and exit_code(error) == 2):  # bad input needs no recording
        return
    try:
        path = save_unique(f"{name_of(session)}-crash", ".jsonl", session.save_recording)
    except PocketsimError as problem:
        print(f"The recording could not be saved. {problem}", file=sys.stderr)
    else:
        print(f"Saved a recording. To see this again:\n  {replay_command(session, path, *options)}", file=sys.stderr)


def _unused_path(folder: Path, name: str, suffix: str) -> Path:
    stem = f"{name}-{time.strftime('%Y%m%d-%H%M%S')}"
    stems = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(path for each in stems if not os.path.lexists(path := folder / f"{each}{suffix}"))
