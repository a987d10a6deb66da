"""Whole processes, beside the first release: importing the engine, and the command's start."""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks import release
from benchmarks.harness import Row, check, interleave
from benchmarks.results import ROOT

COMMANDS = {
    "`import engine`": ["-c", "import engine"],
    "`from engine import Game, Layer, Sprite`": ["-c", "from engine import Game, Layer, Sprite"],
    "`pocketsim run gems --headless --frames 1`": ["-m", "simulator", "run", "gems", "--headless", "--frames", "1"],
}


def start(source: Path, arguments: list[str]) -> None:
    command = [sys.executable, *arguments]
    done = subprocess.run(command, cwd=source, env=release.environment(source), capture_output=True, text=True)
    check(done.returncode == 0, f"{' '.join(command)} would succeed, but it said:\n{done.stderr}")


def run() -> Iterator[Row]:
    for work, arguments in COMMANDS.items():
        times = interleave(*(partial(start, source, arguments) for source in (ROOT, release.checkout())), rounds=21)
        yield Row(work, "the first release", *times, at_most=1, table="games")
