"""Recordings as pytest tests."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import pytest

from engine.errors import PocketsimWarning, plural
from engine.files import shell_path
from simulator.driver.divergence import DivergenceError
from simulator.driver.error_report import describe
from simulator.driver.playback import Playback
from simulator.driver.update import update_recording
from simulator.recording.format import RecordingError
from simulator.recording.reader import read_recording
from simulator.recording.recording import Recording
from simulator.testing.plugin import watchdog_for

UPDATED = "pocketsim_updated"  # the user property that carries an update's message to the terminal


class RecordingFile(pytest.File):
    """A `.jsonl` file that is, or was, a recording."""

    def collect(self) -> Iterator[pytest.Item]:
        yield Replay.from_parent(self, name="replay")


class Replay(pytest.Item):
    """Passes if the game still plays every frame as it was recorded."""

    def runtest(self) -> None:
        with watchdog_for(self):
            self._replay()

    def _replay(self) -> None:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", PocketsimWarning)  # of a cut-off line, which is a failure here
            recording = read_recording(self.path)
        if self.config.getoption("pocketsim_update_recordings") and not (
            recording.is_input_only or recording.is_cut_off
        ):
            if (update := update_recording(self.path)).is_written:
                self.user_properties.append((UPDATED, update.message))
            return
        _require_checksums(recording)
        playback = Playback(recording)
        try:
            with closing(playback.session):
                playback.advance()
        except DivergenceError as error:
            if error.advice:
                error.advice = "If the change is intended, run pytest with --pocketsim-update-recordings."
            raise
        if not (recording.is_input_only or recording.has_crash) and playback.checked < playback.frame:
            unchecked = plural(playback.frame - playback.checked, "frame")
            message = f"{self.path.name} has no checksums for {unchecked}. {_how_to_add_checksums(recording)}"
            warnings.warn(message, PocketsimWarning, stacklevel=1)

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> str:
        return describe(excinfo.value)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"replay of {self.path.name}"


def _require_checksums(recording: Recording) -> None:
    """A test that verifies nothing must not pass, unless the file says that this is what it is for."""
    path, fix = recording.path, _how_to_add_checksums(recording)
    if recording.is_cut_off:
        raise RecordingError(f"{path} is damaged: its last line is cut off. Restore it, or delete that line.")
    if not recording.verifiable:
        version = f"{recording.header.checksum!r:.40}"
        raise RecordingError(
            f"{path} has checksums of the unknown version {version}, so no frame can be verified. Upgrade pocketsim."
        )
    if next(recording.checks_lines(), None) is None:
        input_only = f'If it is meant as input only, end it with {{"frame": {recording.length}, "checks": ""}}.'
        advice = f"{fix} {input_only}" if recording.length else "Record it again."
        raise RecordingError(f"{path} has no checksums, so no frame is verified. {advice}")


def _how_to_add_checksums(recording: Recording) -> str:
    return f"Add them with `pocketsim replay {shell_path(recording.path)} --update`."
