"""Recording and replaying gems: against real time, against its own length, and against not recording."""

from __future__ import annotations

import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.harness import Row, check, in_new_process, interleave
from benchmarks.memory import FLAT, resident_bytes
from engine import Game, Layer
from simulator import Simulator
from simulator.replay.playback import Playback
from simulator.tools.trace import write_trace

SECOND = 60  # frames
TEN_MINUTES = 600 * SECOND
HOUR = 6 * TEN_MINUTES
SHARE_SECONDS = 300
TRACE_LIMIT = 20_000_000


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        short, long = in_new_process(record_gems, folder)
        short_time, long_time = in_new_process(replay_times, short, long)
        short_size, long_size = (in_new_process(replay_memory, path) for path in (short, long))
        yield Row("Replaying ten minutes of gems, verified", "real time", short_time, 600, faster=100)
        yield Row("Replaying an hour of gems", "ten minutes", long_time, short_time, at_most=6, table="growth")
        work = "Memory after replaying an hour of gems"
        yield Row(work, "ten minutes", long_size, short_size, at_most=FLAT, unit="B", table="growth")
        yield recording_share(short)
        yield more_events(folder)
        check(write_trace(short, folder / "trace.html").frames == TEN_MINUTES, "the trace is whole")
        size = (folder / "trace.html").stat().st_size
        yield Row("The trace of ten minutes of gems", "its limit", size, TRACE_LIMIT, at_most=1, unit="B")


def record_gems(folder: Path) -> list[Path]:
    """A script swipes each hint a second after the gems settle. Returns its first ten minutes, and the hour."""
    sim = Simulator("gems", seed=1)
    paths = []
    for end in TEN_MINUTES, HOUR:
        while sim.frame < end - 4 * SECOND:
            take_a_turn(sim)
        sim.step(end - sim.frame)
        paths.append(sim.save_recording(folder / f"{end}.jsonl"))
    return paths


def take_a_turn(sim: Simulator) -> None:
    top = sim.layer_names[-1]
    if top == "Play":
        if move := sim.top.find_move():
            sim.step(SECOND)
            sim.swipe(*move)
    elif top == "GameOver" and sim.keyboard_visible:
        sim.type("Script\n")
    else:
        sim.tap({"MainMenu": "Play", "GameOver": "Done"}.get(top, "Back"))
    sim.step(20)


def replay_times(*paths: Path) -> list[float]:
    """The seconds from opening each file to its last frame. They take turns, a hundredth of each at a time."""
    Playback(paths[0]).advance(SECOND)  # the first to launch would pay for loading the art
    playbacks = {}
    times = dict.fromkeys(paths, 0.0)
    for _ in range(100):
        for path in paths:
            start = time.process_time()
            playbacks[path] = playbacks.get(path) or Playback(path)
            playbacks[path].advance(int(path.stem) // 100)
            times[path] += time.process_time() - start
    check(all(playbacks[path].checked == int(path.stem) for path in paths), "every frame was verified")
    return list(times.values())


def replay_memory(path: Path) -> int:
    playback = Playback(path)
    playback.advance()
    check(playback.frame == int(path.stem), "it played to the end")
    return resident_bytes()


def recording_share(path: Path) -> Row:
    """The same play in two sessions, a second of each in turn. One does not record."""
    heard = Playback(path, verify=False)
    unheard = Playback(path, record=False)
    times = {heard: 0.0, unheard: 0.0}
    for playback in times:
        playback.advance(SECOND)  # the first to launch would pay for loading the art
    for second in range(SHARE_SECONDS):
        for playback in (heard, unheard) if second % 2 else (unheard, heard):
            start = time.process_time()
            playback.advance(SECOND)
            times[playback] += (time.process_time() - start) / (SECOND * SHARE_SECONDS)
    check(heard.session.recorder.frame == unheard.frame > unheard.session.recorder.frame, "only one recorded")
    return Row("A frame of gems, recorded", "not recorded", *times.values(), at_most=1.05, table="growth")


class Follower(Layer):
    moves = 0

    def on_touch_moved(self) -> None:
        self.moves += 1


def more_events(folder: Path) -> Row:
    game = Game(Follower)
    contenders = []
    for count in 20_000, 2_000:
        sim = Simulator(game)
        finger = sim.touch_down(0, 0)
        for index in range(count):
            finger.move(1 + index % 300, 100.5)
            if index % (count // 2_000) == 0:
                sim.step()
        sim.step()
        path = sim.save_recording(folder / f"events-{count}.jsonl")
        check(Simulator.replay(path, game=game).top.moves == count, "every event was replayed")
        contenders.append(partial(Simulator.replay, path, game=game))
    return Row("Replaying 20,000 events", "2,000", *interleave(*contenders, rounds=3), at_most=10, table="growth")
