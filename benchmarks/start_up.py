"""Whole processes: the command's start, and the first screenshot with and without the compiled rasteriser."""

from __future__ import annotations

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Row, Table, check, interleave
from benchmarks.report import amount

COMMAND = [str(Path(sys.executable).with_name("pocketsim")), "run", "gems", "--headless", "--frames", "1"]
IMPORTS = "import numpy, PIL.Image, yaml"


def output_of(command: list[str], **variables: str) -> str:
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", **variables}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    check(done.returncode == 0, f"{' '.join(command)} would succeed, but it said:\n{done.stderr}")
    return done.stdout + done.stderr


def run() -> Iterator[Row | Table]:
    times = interleave(lambda: output_of(COMMAND), lambda: output_of([sys.executable, "-c", IMPORTS]), rounds=15)
    check("Ran 1 frame" in output_of(COMMAND), "the game ran")
    yield Row("`pocketsim run gems --headless --frames 1`", f'`python -c "{IMPORTS}"`', *times, at_most=2.5)

    with tempfile.TemporaryDirectory() as folder:

        def screenshot(cache: str, compiles: bool) -> None:
            said = output_of([*COMMAND, "--screenshot", f"{folder}/gems.png", "--force"], NUMBA_CACHE_DIR=cache)
            check(("compiling the rasteriser" in said) == compiles, "it compiles only once, and says so")

        screenshot(folder, compiles=True)
        times = interleave(
            lambda: screenshot(tempfile.mkdtemp(dir=folder), compiles=True),
            lambda: screenshot(folder, compiles=False),
            rounds=3,
        )
    names = "The first on a machine, which compiles the rasteriser", "Each later one, which loads numba and its cache"
    lines = [[name, amount(time, "s")] for name, time in zip(names, times, strict=True)]
    yield Table("compiling", [["The same command with `--screenshot`", "Whole process"], *lines])
