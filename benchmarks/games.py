"""Whole play-throughs of real games, verified: against the first release, and against real time."""

from __future__ import annotations

import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from benchmarks import release
from benchmarks.harness import Row, check
from benchmarks.results import ROOT

RELEASED_GAMES = ("gems", "quest", "cavern")
ROUNDS = 3
TURNS = 20

# It runs under either release, and plays a part of the recording for each line that it reads.
PLAYER = f"""
import os, sys, time
if os.path.isdir("simulator/replay"):
    from simulator.replay.playback import Playback
else:  # the releases' layout
    from simulator.driver.playback import Playback
playback = None
for _ in sys.stdin:
    start = time.process_time()
    playback = playback or Playback(sys.argv[1], game=sys.argv[2])
    playback.advance(playback.length // {TURNS} + 1)
    print(time.process_time() - start, playback.checked, playback.length, flush=True)
"""


def run() -> Iterator[Row]:
    for recording in sorted((ROOT / "tests" / "games").glob("*/playthrough.jsonl")):
        name = recording.parent.name
        [seconds], frames = replay_times((ROOT, recording, ROOT / "games" / name))
        work = f"Verified replay of {name}, {frames:,} frames"
        yield Row(work, "real time", seconds, frames / 60, faster=40, table="games")

    old = release.checkout()
    with tempfile.TemporaryDirectory() as folder:
        for name in RELEASED_GAMES:
            game = old / "games" / name
            recording = old / "tests" / "games" / name / "playthrough.jsonl"
            times, _ = replay_times((ROOT, updated(recording, game, Path(folder)), game), (old, recording, game))
            yield Row(f"Verified replay of the first release's {name}", "that release", *times, faster=2, table="games")


def updated(recording: Path, game: Path, folder: Path) -> Path:
    """A copy of a release's recording in `folder`, with the checksums of today."""
    copy = Path(shutil.copy(recording, folder / f"{game.name}.jsonl"))
    update = [sys.executable, "-m", "simulator", "replay", str(copy), "--game", str(game), "--update"]
    subprocess.run(update, check=True, capture_output=True)
    return copy


def replay_times(*contenders: tuple[Path, Path, Path]) -> tuple[list[float], int]:
    """The median CPU time of each (source, recording, game) from launch to the last frame, and the frames."""
    rounds = [replay_in_turn(contenders) for _ in range(ROUNDS)]
    return [statistics.median(times) for times in zip(*(times for times, _ in rounds), strict=True)], rounds[0][1]


def replay_in_turn(contenders: tuple[tuple[Path, Path, Path], ...]) -> tuple[list[float], int]:
    with ExitStack() as stack:
        players = [
            stack.enter_context(release.player(source, PLAYER, recording, game))
            for source, recording, game in contenders
        ]
        times = [0.0] * len(players)
        for turn in range(1, TURNS + 1):
            for index, player in enumerate(players):
                print(file=player.stdin, flush=True)
                seconds, checked, length = player.stdout.readline().split()
                times[index] += float(seconds)
                check(turn < TURNS or checked == length, "every frame was verified")
    return times, int(length)
