"""A first visit to an exported game until it runs, beside the same game as release 0.2 exports it.

Both export that release's copy of the game, and are visited in turns, each time with a new profile.
"""

from __future__ import annotations

import gzip
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks import release
from benchmarks.against_release import COMMIT, PEER
from benchmarks.harness import Row
from benchmarks.web import start_up
from tests.simulator.web.chromium import chromium
from tests.simulator.web.sites import export
from tests.simulator.web.static_server import static_server

GAMES = ("gems", "hopper")
ROUNDS = 3


def run() -> Iterator[Row]:
    old = release.checkout(COMMIT)
    with tempfile.TemporaryDirectory() as name, static_server(name) as host, chromium() as browser:
        for game in GAMES:
            folders = Path(name, f"{game}-ours"), Path(name, f"{game}-release")
            export(old / "games" / game, folders[0], with_previews=True)
            command = [sys.executable, "-m", "simulator", "export", game, "-o", folders[1]]
            subprocess.run(command, cwd=old, env=release.environment(old), check=True, capture_output=True)

            rounds = [[start_up(browser, f"{host.url}{folder.name}/") for folder in folders] for _ in range(ROUNDS)]
            ours, theirs = np.median(rounds, axis=0).tolist()
            work = f"A first visit to that release's {game}"
            yield Row(f"{work}, by the clock", PEER, ours[0], theirs[0], at_most=0.7, table="release")
            yield Row(f"{work}, CPU of the main thread", PEER, ours[1], theirs[1], at_most=0.7, table="release")
            sizes = map(download_size, folders)
            work = f"The whole site of that release's {game}, gzipped"
            yield Row(work, PEER, *sizes, at_most=1, unit="B", table="release")


def download_size(folder: Path) -> int:
    return sum(len(gzip.compress(path.read_bytes(), 6)) for path in folder.rglob("*") if path.is_file())
