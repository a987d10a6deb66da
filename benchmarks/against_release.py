"""Beside release 0.2: the steps of a busy game written plainly, and verified replays of that release's games."""

from __future__ import annotations

import json
import shutil
import statistics
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import PIL.Image

from benchmarks import release
from benchmarks.busy_game import PICTURES
from benchmarks.games import replay_times, updated
from benchmarks.harness import Row, check
from benchmarks.results import ROOT
from benchmarks.scene import ball_pixels

COMMIT = "3dd28d7"
PEER = "release 0.2"
GAMES = ("cavern", "gems", "hopper", "quest")
TURNS = 30  # each of a second of play

# It runs under either release, and plays a second for each line that it reads.
PLAYER = """
import json, sys, time
from simulator import Simulator
sim = Simulator(sys.argv[1])
sim.step(60)
for _ in sys.stdin:
    times = []
    for _ in range(60):
        start = time.process_time()
        sim.step()
        times.append(time.process_time() - start)
    print(json.dumps([times, sim.top.gold]), flush=True)
"""


def run() -> Iterator[Row]:
    old = release.checkout(COMMIT)
    with tempfile.TemporaryDirectory() as folder:
        yield from busy_game(old, Path(folder))
        for name in GAMES:
            game = old / "games" / name
            recording = old / "tests" / "games" / name / "playthrough.jsonl"
            times, _ = replay_times((ROOT, updated(recording, game, Path(folder)), game), (old, recording, game))
            yield Row(f"Verified replay of that release's {name}", PEER, *times, faster=1.5, table="release")


def busy_game(old: Path, folder: Path) -> Iterator[Row]:
    ours, theirs = step_times(write_busy_game(folder), ROOT, old)
    work = "A step of a busy game written plainly"
    yield Row(work, PEER, statistics.mean(ours), statistics.mean(theirs), faster=2.5, table="release")
    slowest = [statistics.quantiles(times, n=100)[-1] for times in (ours, theirs)]
    yield Row(f"{work}, at the 99th percentile", PEER, *slowest, faster=3, table="release")


def write_busy_game(folder: Path) -> Path:
    game = folder / "busy"
    (game / "assets").mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("busy_game.py"), game / "game.py")
    for index, name in enumerate(PICTURES):
        PIL.Image.fromarray(ball_pixels(255 - index)).save(game / "assets" / f"{name}.png")
    return game


def step_times(game: Path, *sources: Path) -> list[list[float]]:
    """The CPU time of each step under each source. They take turns, a second of play at a time."""
    times: list[list[float]] = [[] for _ in sources]
    with ExitStack() as stack:
        players = [stack.enter_context(release.player(source, PLAYER, game)) for source in sources]
        for _ in range(TURNS):
            scores = set()
            for player, own in zip(players, times, strict=True):
                print(file=player.stdin, flush=True)
                steps, gold = json.loads(player.stdout.readline())
                own.extend(steps)
                scores.add(gold)
            check(len(scores) == 1, "both played the same battle")
    return times
