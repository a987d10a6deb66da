"""Plays a recording with an observer that notes everything that the page shows."""

from __future__ import annotations

import os
import statistics
import zlib
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from engine.errors import InvalidValueError
from engine.events import DT, FRAME_RATE
from engine.files import PathLike
from engine.frame.scene import SceneLayer
from engine.runtime.game import Game
from simulator.device.device import Device
from simulator.recording.frame_times import FrameTimes
from simulator.recording.recording import Recording
from simulator.replay.divergence import DivergenceError
from simulator.replay.playback import Playback
from simulator.session.cpu_clock import cpu_seconds
from simulator.session.observers import FrameProgress, Progress, RunObserver, no_progress
from simulator.tools.touch_marks import RADIUS, TouchMark, TouchMarks
from simulator.tools.trace.event_log import MAX_LAYERS, EventLog
from simulator.tools.trace.failure import Failure
from simulator.tools.trace.frames import FrameStore
from simulator.tools.trace.page import (
    Problem,
    departure_problem,
    divergence_problem,
    exception_problem,
    failure_problem,
    without_folders,
    write_page,
)
from simulator.tools.trace.rows import Rows, to_json

MAX_TEXTURES = 12  # the largest
MAX_EXCEPTIONS = 20


@dataclass
class TraceSummary:
    """What a trace shows."""

    frames: int = 0
    divergence: DivergenceError | None = None
    exceptions: list[tuple[int, BaseException]] = field(default_factory=list)  # the game's, each with its frame


def write_trace(
    recording_path: Recording | PathLike,
    out_path: PathLike,
    *,
    game: Game | PathLike | None = None,
    verify: bool = True,
    failure: Failure | str | None = None,
    title: str | None = None,
    progress: Progress = no_progress,
) -> TraceSummary:
    """Write the page over whatever is at `out_path`. A divergence or an exception goes on it, and is not raised.

    `failure` is a test's own failure, or just its message, to show at the last frame.
    """
    playback = Playback(recording_path, game=game, verify=verify)
    source = Path(playback.recording.path)
    with closing(playback), closing(playback.session):
        if os.path.exists(out_path) and source.exists() and source.samefile(out_path):
            raise InvalidValueError(f"The trace would replace its recording, {out_path}. Choose another name.")
        tracer = _Tracer(playback, Failure(failure) if isinstance(failure, str) else failure)
        tracer.play(progress)
        write_page(Path(out_path), title or source.stem, tracer.metadata(), tracer.parts())
    return tracer.summary


class _Tracer(RunObserver):
    def __init__(self, playback: Playback, failure: Failure | None) -> None:
        self._failure = failure
        self._playback = playback
        device = playback.session.device
        self._device = device
        self.summary = TraceSummary()
        self._marks = TouchMarks(device)
        self._mark_rows = Rows()
        self._shown_marks: list[TouchMark] = []
        device.event_listeners.append(self._marks.on_event)
        self._log = EventLog(device)
        self._states = States(device, self._log)
        self._frames = FrameStore(playback.length)
        self._milliseconds: list[float] = []  # of each frame of this replay
        self._frame_began = 0.0

    def play(self, progress: Progress) -> None:
        playback = self._playback
        with playback.session.running_game(), self._log.console.capturing():
            goes_on = self._attempt(partial(playback.advance, 0))
            if goes_on and not playback.length and self._device.display_list is None:
                goes_on = self._attempt(playback.session.current_frame)
            observers = [self, FrameProgress(progress, playback.length, "Tracing")]
            while goes_on and not playback.done:
                self._note_frame(is_last=False)
                goes_on = self._attempt(partial(playback.advance, playback.length, observers=observers))
            self._note_frame(is_last=True)
        self.summary.frames = playback.frame

    def on_frame(self, device: Device) -> None:
        """The frame at which an advance ends is left to `play`, which then knows what ended it."""
        playback = self._playback
        self._time_frame()
        if not device.running:
            playback.session.stop()
        elif device.frame < playback.length and playback.divergence is self.summary.divergence:
            self._note_frame(is_last=False)

    def on_crash(self, device: Device, error: BaseException) -> None:
        self._time_frame()

    def metadata(self) -> dict[str, Any]:
        playback = self._playback
        device = self._device
        file = playback.session.app.file
        return {
            "game": getattr(device.game, "title", None) or (file.name if file else "A game"),
            "recording": Path(playback.recording.path).name,
            "device": device.name,
            "frameTimes": self._frame_times_in_words(),
            "seed": str(device.seed),
            "rate": FRAME_RATE,
            "frames": playback.frame,
            "checked": playback.checked,
            "budget": device.textures.budget,
            "fingerRadius": RADIUS,
            "problems": list(map(self._without_folders, self._problems())),
            "endsAsTested": self._tested_device() is not None,
            "routes": list(self._log.routes),
        }

    def parts(self) -> dict[str, list[bytes]]:
        return {
            "events": [self._log.rows.packed()],
            "states": [self._states.rows.packed()],
            "fingers": [self._mark_rows.packed()],
            "times": [zlib.compress(to_json(self._frame_times()).encode())],
            **self._frames.parts(),
        }

    def _problems(self) -> list[Problem]:
        """In order of their frames, except that a test's own come first if the replay has left its run."""
        last = self._playback.frame
        summary = self.summary
        replayed = [exception_problem(frame, error) for frame, error in summary.exceptions]
        if summary.divergence and self._tested_device():
            departure = min(summary.divergence.frame, last)
            earlier = [problem for problem in replayed if problem["frame"] < departure]
            return [*self._test_problems(is_replayed=False), departure_problem(departure), *earlier]
        if summary.divergence:
            replayed.insert(0, divergence_problem(summary.divergence, last))
        replayed.sort(key=lambda problem: problem["frame"])
        raised = type(self._failure.error).__name__ if self._failure else ""
        is_replayed = any(frame == last and type(error).__name__ == raised for frame, error in summary.exceptions)
        return replayed + self._test_problems(is_replayed=is_replayed)

    def _without_folders(self, problem: Problem) -> Problem:
        folder = self._device.app.folder
        texts = {key: without_folders(value, folder) for key, value in problem.items() if isinstance(value, str)}
        return problem | texts

    def _test_problems(self, *, is_replayed: bool) -> list[Problem]:
        """The test's failure, after the game's exception behind it, unless the replay has raised that too."""
        failure = self._failure
        if failure is None:
            return []
        last = self._playback.frame
        in_test, in_game = failure.calls()
        problems = [failure_problem(last, failure.message, in_test)]
        if failure.error and in_game and not is_replayed:
            problems.insert(0, exception_problem(last, failure.error, in_game))
        return problems

    def _tested_device(self) -> Device | None:
        """The failing test's device, once the replay has stopped showing what that showed."""
        return self._failure.device if self._failure and self.summary.divergence else None

    def _attempt(self, action: Callable[[], object]) -> bool:
        """Returns whether to play on."""
        playback = self._playback
        summary = self.summary
        try:
            action()
        except DivergenceError as error:
            summary.divergence = error
            self._log.add("problem", "Diverged", "from here on, this is not what was recorded")
        except (Exception, SystemExit) as error:
            summary.exceptions.append((playback.frame, error))
            self._log.add("problem", type(error).__name__, str(error))
            # A test may have expected this exception, and played on.
            return playback.was_cut_short() and len(summary.exceptions) < MAX_EXCEPTIONS
        return True

    def _note_frame(self, *, is_last: bool) -> None:
        device = self._device
        divergence = self.summary.divergence
        self._states.note()
        display_list = device.display_list
        if is_last and (tested := self._tested_device()):
            self._states.add_row(tested)
            display_list = tested.display_list
        self._note_frame_time()
        self._log.finish_frame()
        if (marks := self._marks.current()) != self._shown_marks:
            self._shown_marks = marks
            self._mark_rows.add(device.frame, [self._in_points(mark) for mark in marks])
        if display_list is not None:
            is_outlined = divergence is not None and divergence.differences_frame == device.frame
            self._frames.add(device.frame, display_list, important=is_last or is_outlined)
        self._frame_began = cpu_seconds()

    def _time_frame(self) -> None:
        if len(self._milliseconds) < self._device.frame:
            self._milliseconds.append(round(1000 * (cpu_seconds() - self._frame_began), 1))

    def _frame_times(self) -> dict[str, Any]:
        """The player's, if the recording has them, and otherwise this replay's."""
        players = self._playback.recording.header.frame_times
        if players and players.milliseconds:
            return {**players._asdict(), "where": "on the player's device"}
        return {**FrameTimes(1, self._milliseconds)._asdict(), "where": "in this replay"}

    def _note_frame_time(self) -> None:
        """Each frame that was too slow on the player's device gets a row."""
        times = self._playback.recording.header.frame_times
        milliseconds = times.at(self._device.frame) if times else None
        if milliseconds and milliseconds > 1000 * DT:
            self._log.add("warning", "Slow frame", f"{milliseconds:g} ms on the player's device")

    def _frame_times_in_words(self) -> str:
        times = self._playback.recording.header.frame_times
        if not times or not times.milliseconds:
            return ""
        median = statistics.median(times.milliseconds)
        return f"frames took {median:.1f} ms there, and at worst {max(times.milliseconds):g} ms"

    def _in_points(self, mark: TouchMark) -> tuple[int, int, float]:
        mapping = self._device.mapping
        x, y = mapping.to_pixels(mark.x, mark.y) / mapping.density
        return round(x), round(y), round(mark.faded, 2)


class States:
    """Makes a row for each change, and tells the event log of the layers that come and go."""

    def __init__(self, device: Device, log: EventLog) -> None:
        self._device = device
        self._log = log
        self.rows = Rows()
        self._stack: dict[int, SceneLayer] = {}  # by the id of the layer, which the value keeps alive
        self._noted: object = None

    def note(self) -> None:
        """Look at the device after a frame."""
        device = self._device
        stack = {id(layer.layer): layer for layer in device.scene.layers}
        layers = _topmost(list(stack.values()))
        now = list(stack), layers, list(device.textures.costs), device.state, device.mapping, device.speaker.playing
        if now == self._noted:
            return
        for key, layer in reversed(self._stack.items()):
            if key not in stack:
                self._log.add("stack", "Layer removed", layer.name)
        for key, layer in stack.items():
            if key not in self._stack:
                self._log.add("stack", "Layer added", layer.name)
        self._noted = now
        self._stack = stack
        self.add_row(device)

    def add_row(self, device: Device) -> None:
        """Show this device's state from the current frame on."""
        costs = device.textures.costs
        mapping = device.mapping
        stack = device.scene.layers
        largest = sorted(costs, key=costs.__getitem__, reverse=True)[:MAX_TEXTURES]
        row = {
            "layers": _topmost(stack),
            "depth": len(stack),
            "state": device.state,
            "orientation": device.orientation,
            "screen": mapping.screen.size,
            "viewport": mapping.viewport.size,
            "playing": device.speaker.playing,
            "bytes": device.textures.bytes,
            "textureCount": len(costs),
            "textures": [(image.name, image.width, image.height, costs[image]) for image in largest],
        }
        self.rows.add(self._device.frame, row)


def _topmost(stack: Sequence[SceneLayer]) -> list[tuple[str, int, int]]:
    return [(layer.name, layer.receives, layer.blocks) for layer in stack[::-1][:MAX_LAYERS]]
