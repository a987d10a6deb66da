"""Plays a recording a frame at a time, with everything that the page shows listening."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable
from contextlib import closing, redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from engine.errors import InvalidValueError
from engine.events import FRAME_RATE
from engine.files import PathLike
from engine.game import Game
from simulator.device.events import HardwareEvent
from simulator.driver.playback import DivergenceError, Playback
from simulator.driver.report import describe
from simulator.testing import touch_marks
from simulator.testing.trace.journal import Journal
from simulator.testing.trace.packing import Rows
from simulator.testing.trace.page import write_page
from simulator.testing.trace.pictures import Pictures
from simulator.testing.trace.states import States

MAX_PROBLEMS = 20
MAX_PROBLEM_LENGTH = 20_000


@dataclass
class TraceSummary:
    frames: int = 0
    divergence: DivergenceError | None = None
    exceptions: list[tuple[int, BaseException]] = field(default_factory=list)  # the game's, each with its frame


def write_trace(
    recording_path: PathLike,
    out_path: PathLike,
    *,
    game: Game | PathLike | None = None,
    verify: bool = True,
    failure: str | None = None,
    title: str | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> TraceSummary:
    """Write the page over whatever is at `out_path`. A divergence or an exception goes on it, and is not raised.

    `failure` is a test's own message, to show at the last frame. `progress` is given the frame reached and the length.
    """
    playback = Playback(recording_path, game=game, verify=verify)
    with closing(playback), closing(playback.session):
        if os.path.exists(out_path) and os.path.samefile(out_path, recording_path):
            raise InvalidValueError(
                f"The trace would take the place of its recording, {out_path}. Choose another name."
            )
        tracer = _Tracer(playback)
        tracer.play(progress)
        if failure:
            tracer.add_problem("failure", playback.frame, "The test failed", failure)
        write_page(Path(out_path), title or Path(recording_path).stem, tracer.facts(), tracer.parts())
    return tracer.summary


class _Tracer:
    def __init__(self, playback: Playback) -> None:
        self._playback = playback
        device = self._device = playback.session.device
        self.summary = TraceSummary()
        self._journal = Journal(device)
        self._states = States(device, self._journal)
        self._pictures = Pictures(playback.length)
        self._marks, self._mark_rows = touch_marks.TouchMarks(device), Rows()
        self._shown_marks: list[touch_marks.Mark] = []
        self._problems: list[dict[str, Any]] = []
        device.observer, device.listener = self._journal.hear_handler, self._hear_event
        device.speaker.listener = self._journal.hear_sound

    def play(self, progress: Callable[[int, int], None] | None) -> None:
        playback, journal = self._playback, self._journal
        with playback.session.running_game(), warnings.catch_warnings(), redirect_stdout(journal.console):
            warnings.showwarning = lambda message, *where, **more: journal.add("warning", "Warning", str(message))
            goes_on = self._advance(0)
            if goes_on and not playback.length and self._device.display_list is None:
                goes_on = self._attempt(playback.session.look)
            while goes_on and not playback.done:
                self._note_frame(important=False)
                goes_on = self._advance(1)
                if progress and playback.frame % FRAME_RATE == 0:
                    progress(playback.frame, playback.length)
            self._note_frame(important=True)
        self.summary.frames = playback.frame

    def add_problem(self, kind: str, frame: int, title: str, text: str) -> None:
        self._problems.append({"kind": kind, "frame": frame, "title": title, "text": text[-MAX_PROBLEM_LENGTH:]})

    def facts(self) -> dict[str, Any]:
        playback, device = self._playback, self._device
        file = playback.session.app.file
        return {
            "game": getattr(device.game, "title", None) or (file.name if file else "A game"),
            "recording": playback.recording.path.name,
            "device": device.name,
            "seed": str(device.seed),
            "rate": FRAME_RATE,
            "frames": playback.frame,
            "checked": playback.checked,
            "budget": device.textures.budget,
            "panel": device.panel.rect.size,
            "fingerRadius": touch_marks.RADIUS,
            "problems": self._problems,
            "routes": self._journal.routes,
        }

    def parts(self) -> dict[str, list[bytes]]:
        return {
            "events": [self._journal.rows.packed()],
            "states": [self._states.rows.packed()],
            "fingers": [self._mark_rows.packed()],
            **self._pictures.parts(),
        }

    def _advance(self, frames: int) -> bool:
        return self._attempt(lambda: self._playback.advance(frames))

    def _attempt(self, action: Callable[[], object]) -> bool:
        """Returns whether to play on."""
        playback = self._playback
        try:
            action()
        except DivergenceError as error:
            self.summary.divergence = error
            self.add_problem("divergence", min(error.frame, playback.frame), "The replay diverged", str(error))
            self._journal.add("problem", "Diverged", "from here on, this is not what was recorded")
        except (Exception, SystemExit) as error:
            self.summary.exceptions.append((playback.frame, error))
            self.add_problem("exception", playback.frame, f"The game raised {type(error).__name__}", describe(error))
            self._journal.hear_exception(error)
            # A test may have expected this exception, and played on.
            return playback.was_cut_short() and len(self._problems) < MAX_PROBLEMS
        return True

    def _hear_event(self, event: HardwareEvent | None) -> None:
        self._marks.hear(event)
        self._journal.hear_event(event)

    def _note_frame(self, *, important: bool) -> None:
        device = self._device
        self._states.note()
        self._journal.finish_frame()
        if (marks := self._marks.now()) != self._shown_marks:
            self._shown_marks = marks
            self._mark_rows.add(device.frame, [(round(x), round(y), round(faded, 2)) for x, y, faded in marks])
        if device.display_list is not None:
            self._pictures.add(device.frame, device.display_list, important=important)
