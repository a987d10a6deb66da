"""A reload at the end of each bundled play-through, beside the game's steps alone and beside real time."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import Row, Table, check, cpu_time, interleave
from engine.events import FRAME_RATE
from simulator.recording.reader import read_recording
from simulator.recording.recording import Recording
from simulator.replay.playback import Playback
from simulator.replay.timeline import Seeking
from simulator.window.app import App, Settings

PLAYTHROUGHS = sorted((Path(__file__).parent.parent / "tests" / "games").glob("*/playthrough.jsonl"))


def run() -> Iterator[Row | Table]:
    lines = [["game", "play-through", "reload", "times real time", "over the steps alone"]]
    for path in PLAYTHROUGHS:
        recording = read_recording(path)
        app = App(Playback(recording, verify=False), Settings(mute=True))
        app.launch()
        app.timeline.go_to(recording.length)
        _catch_up(app, recording)
        ours, alone = interleave(partial(_reload, app, recording), partial(_step, recording), rounds=3, clock=cpu_time)
        app.close()
        seconds = recording.length / FRAME_RATE
        figures = f"{seconds:.0f} s", f"{ours:.1f} s", f"{seconds / ours:.0f}×", f"{ours / alone - 1:+.0%}"
        lines.append([path.parent.name, *figures])
    yield Table("reload", lines)


def _reload(app: App, recording: Recording) -> None:
    app.perform("reload")
    _catch_up(app, recording)


def _catch_up(app: App, recording: Recording) -> None:
    while isinstance(app.timeline.state, Seeking):
        app.tick(app.now)
    check(app.timeline.head == recording.length and not app.timeline.error, "the window reached the last frame")


def _step(recording: Recording) -> None:
    """The same input, with nothing recorded or kept."""
    playback = Playback(recording, record=False)
    playback.advance()
    check(playback.frame == recording.length, "the game ran every frame")
    playback.session.close()
