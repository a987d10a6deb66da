"""Games and recordings for the tests of recording, replay, the trace and video."""

import json
import subprocess
import sys
import textwrap
from pathlib import Path

from simulator import Simulator
from tests.spies import write

SAMPLER = Path(__file__).parents[2] / "release" / "files" / "0.1" / "sampler"
VERSION_1 = SAMPLER / "every-event.jsonl"
COUNTER = """
    class Play(Layer):
        frames = clicks = 0

        def on_click(self):
            self.clicks += 1

        def on_update(self):
            self.frames += 1

        def on_render(self, canvas):
            canvas.text(f"{self.clicks} clicks", self.frames, 10)
"""


def write_game(folder, source=COUNTER, options=""):
    return write(folder / "game.py", f"from engine import *\n{textwrap.dedent(source)}\ngame = Game(Play, {options})\n")


def record(folder, source=COUNTER, script=None, options="", **settings):
    """Unless there is a script: 150 frames, with a click in frame 72."""
    with Simulator(write_game(folder, source, options), **settings) as sim:
        if script:
            script(sim)
        else:
            sim.step(70)
            sim.tap(100, 100)
            sim.step(78)
        return sim.save_recording(folder / "run.jsonl")


def lines_of(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def rewrite(path, lines):
    path.write_text("".join(f"{line if isinstance(line, str) else json.dumps(line)}\n" for line in lines))
    return path


def command(*words, **options):
    line = [sys.executable, "-m", "simulator", *map(str, words)]
    return subprocess.run(line, capture_output=True, text=True, timeout=300, **options)
