"""Plays a recording with an observer that notes everything that the page shows."""

from __future__ import annotations

import os
import statistics
import warnings
from collections.abc import Callable
from contextlib import closing, redirect_stdout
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
from simulator.recording.recording import Recording
from simulator.replay.divergence import DivergenceError
from simulator.replay.playback import Playback
from simulator.session.observers import FrameProgress, Progress, RunObserver, no_progress
from simulator.tools.touch_marks import RADIUS, TouchMark, TouchMarks
from simulator.tools.trace.event_log import MAX_LAYERS, EventLog
from simulator.tools.trace.frames import FrameStore
from simulator.tools.trace.page import divergence_problem, exception_problem, failure_problem, write_page
from simulator.tools.trace.rows import Rows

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
    failure: str | None = None,
    title: str | None = None,
    progress: Progress = no_progress,
) -> TraceSummary:
    """Write the page over whatever is at `out_path`. A divergence or an exception goes on it, and is not raised.

    `failure` is a test's own message, to show at the last frame.
    """
    playback = Playback(recording_path, game=game, verify=verify)
    source = Path(playback.recording.path)
    with closing(playback), closing(playback.session):
        if os.path.exists(out_path) and source.exists() and source.samefile(out_path):
            raise InvalidValueError(f"The trace would replace its recording, {out_path}. Choose another name.")
        tracer = _Tracer(playback)
        tracer.play(progress)
        write_page(Path(out_path), title or source.stem, tracer.metadata(failure), tracer.parts())
    return tracer.summary


class _Tracer(RunObserver):
    def __init__(self, playback: Playback) -> None:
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

    def play(self, progress: Progress) -> None:
        playback = self._playback
        log = self._log
        with playback.session.running_game(), warnings.catch_warnings(), redirect_stdout(log.console):
            warnings.showwarning = lambda message, *where, **more: log.add("warning", "Warning", str(message))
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
        if not device.running:
            playback.session.stop()
        elif device.frame < playback.length and playback.divergence is self.summary.divergence:
            self._note_frame(is_last=False)

    def metadata(self, failure: str | None) -> dict[str, Any]:
        playback = self._playback
        device = self._device
        summary = self.summary
        file = playback.session.app.file
        problems = [exception_problem(frame, error) for frame, error in summary.exceptions]
        if summary.divergence:
            problems.insert(0, divergence_problem(summary.divergence, playback.frame))
        if failure:
            problems.append(failure_problem(playback.frame, failure))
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
            "problems": sorted(problems, key=lambda problem: problem["frame"]),
            "routes": list(self._log.routes),
        }

    def parts(self) -> dict[str, list[bytes]]:
        return {
            "events": [self._log.rows.packed()],
            "states": [self._states.rows.packed()],
            "fingers": [self._mark_rows.packed()],
            **self._frames.parts(),
        }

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
        self._note_frame_time()
        self._log.finish_frame()
        if (marks := self._marks.current()) != self._shown_marks:
            self._shown_marks = marks
            self._mark_rows.add(device.frame, [self._in_points(mark) for mark in marks])
        if device.display_list is not None:
            is_outlined = divergence is not None and divergence.differences_frame == device.frame
            self._frames.add(device.frame, device.display_list, important=is_last or is_outlined)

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
        costs = device.textures.costs
        mapping = device.mapping
        stack = {id(layer.layer): layer for layer in device.scene.layers}
        topmost = list(stack.values())[::-1][:MAX_LAYERS]
        layers = [(layer.name, layer.receives, layer.blocks) for layer in topmost]
        now = list(stack), layers, list(costs), device.state, mapping, device.speaker.playing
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
        largest = sorted(costs, key=costs.__getitem__, reverse=True)[:MAX_TEXTURES]
        row = {
            "layers": layers,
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
        self.rows.add(device.frame, row)
