"""Recordings as pytest tests."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import pytest

from engine.errors import PocketsimWarning
from simulator.recording.reader import read_recording
from simulator.replay.divergence import DivergenceError
from simulator.replay.playback import Playback
from simulator.replay.update import update_recording
from simulator.session.error_report import describe
from simulator.testing.plugin import watchdog_for

# The user properties that carry results to the terminal.
UPDATED = "pocketsim_updated"  # an update's message
VERIFIED = "pocketsim_verified"  # how many frames were compared
NOTE = "pocketsim_note"  # why that was not all of them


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
            update = update_recording(self.path)
            if update.is_written:
                self.user_properties.append((UPDATED, update.message))
            return
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", PocketsimWarning)  # of unknown checksums, likewise
            playback = Playback(recording)
        try:
            with closing(playback.session):
                playback.advance()
        except DivergenceError as error:
            if error.advice:
                error.advice = "If the change is intended, run pytest with --pocketsim-update-recordings."
            raise
        playback.require_checksums()
        self.user_properties.append((VERIFIED, playback.checked))
        if playback.checked < playback.length or not playback.checked:
            self.user_properties.append((NOTE, f"{self.nodeid}: {playback.summary()}"))

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> str:
        return describe(excinfo.value)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"replay of {self.path.name}"
