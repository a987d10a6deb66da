"""Beside release 0.2: a test's step for each of some common ways to draw, to show the range."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import PIL.Image

from benchmarks import release
from benchmarks.against_release import COMMIT, PEER
from benchmarks.harness import Row
from benchmarks.patterns_game import PATTERNS
from benchmarks.results import ROOT
from benchmarks.scene import ball_pixels

TURNS = 5  # each of a second of play

# It runs under either release. For each number that it reads, it plays a second of that pattern.
PLAYER = """
import sys, time
from simulator import Simulator
sims = {}
for line in sys.stdin:
    if line not in sims:
        sims = {line: Simulator(sys.argv[1])}
        sims[line].step()
        sims[line].top.stack += sims[line].top.patterns[int(line)]()
        sims[line].step(59)
    start = time.process_time()
    for _ in range(60):
        sims[line].step()
    print((time.process_time() - start) / 60, flush=True)
"""


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        game = write_game(Path(folder))
        sources = ROOT, release.checkout(COMMIT)
        players = [stack.enter_context(release.player(source, PLAYER, game)) for source in sources]
        for index, pattern in enumerate(PATTERNS):
            totals = [0.0, 0.0]
            for _ in range(TURNS):
                for side, player in enumerate(players):
                    print(index, file=player.stdin, flush=True)
                    totals[side] += float(player.stdout.readline())
            ours, theirs = totals
            yield Row(pattern.__doc__ or "", PEER, ours / TURNS, theirs / TURNS, table="patterns")


def write_game(folder: Path) -> Path:
    game = folder / "patterns"
    assets = game / "assets"
    assets.mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("patterns_game.py"), game / "game.py")
    PIL.Image.fromarray(ball_pixels(255)).save(assets / "ball.png")
    PIL.Image.fromarray(ball_pixels(200)).save(assets / "other_ball.png")
    shutil.copy(ROOT / "engine" / "assets" / "starter" / "laser.wav", assets / "shot.wav")
    return game
