"""`pocketsim run` with no window."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import PIL.Image
import pytest

from simulator import Simulator
from simulator.session import watchdog
from tests.spies import write

GAME = """
from engine import Game, Layer, Sprite


class Play(Layer):
    def on_add(self):
        self.storage["launches"] = self.storage.get("launches", 0) + 1
        self.x = self.random.random() * 300

    def on_update(self):
        if self.device.frame == 100:
            self.x = {}["missing"]

    def on_render(self, canvas):
        canvas.circle((self.x, self.device.frame), 20, "gold")


game = Game(Play)
"""


@pytest.fixture(autouse=True)
def game(tmp_path):
    return write(tmp_path / "my game.py", GAME)


def test_headless_runs_its_frames_and_saves_the_last(pocketsim, game):
    options = "--frames 7 --seed 5 --device iphone-4 --orientation landscape --screenshot out.png --record run.jsonl"
    assert pocketsim(f"run 'my game.py' --headless {options}") == (
        0,
        "Ran 7 frames on the iPhone 4: Play.\nSaved out.png\n",
        "",
    )
    sim = Simulator(game, "iphone-4", orientation="landscape", seed=5)
    sim.step(7)
    assert np.array_equal(PIL.Image.open("out.png"), sim.screenshot())
    assert np.array_equal(Simulator.replay("run.jsonl").screenshot(), sim.screenshot())
    assert not os.listdir(os.environ["POCKETSIM_DATA"])


def test_a_recording_is_overwritten_only_by_force(pocketsim):
    write(Path("run.jsonl"), "precious")
    code, _, errors = pocketsim("run 'my game.py' --headless --record run.jsonl")
    assert code == 2 and "--force" in errors and Path("run.jsonl").read_text() == "precious"
    assert pocketsim("run 'my game.py' --headless --record run.jsonl --force")[0] == 0
    assert Simulator.replay("run.jsonl").frame == 60


def test_a_crash_shows_the_games_line_and_prints_a_command_that_repeats_it(pocketsim):
    code, _, errors = pocketsim("run 'my game.py' --headless --frames 500")
    report, _, advice = errors.partition("Saved a recording")
    assert code == 1 and '{}["missing"]' in report and "simulator" not in report
    code, output, errors = pocketsim(advice.splitlines()[-1].strip())
    assert (code, errors) == (1, report) and output.startswith("Replayed 100 frames")


@pytest.mark.parametrize(("statement", "expected"), [("while True: pass", 1), ("raise KeyboardInterrupt", 130)])
def test_an_endless_loop_or_ctrl_c_shows_the_line_and_saves_a_recording(pocketsim, game, statement, expected):
    write(game, GAME.replace('self.x = {}["missing"]', statement))
    with watchdog.frame_timeout(0.3):
        code, _, errors = pocketsim("run 'my game.py' --headless --frames 500")
    assert code == expected and statement in errors
    write(game, GAME.replace("== 100", "< 0"))
    assert Simulator.replay(next(Path("pocketsim-results").iterdir())).frame == 100


@pytest.mark.parametrize(
    ("options", "source", "words"),
    [
        ("", "x = 1", "has no `game`"),
        ("", "game = (", "SyntaxError"),
        ("", GAME.replace("self.random.random() * 300", "Sprite('ship')"), "ship"),
        ("--device ifone", GAME, "Did you mean 'iphone'"),
        ("--orientation sideways", GAME, "Unknown orientation"),
        ("--limits lax", GAME, "strict, warn, off"),
        ("--scale 0", GAME, "--scale is 0"),
        ("--scale nan", GAME, "--scale is nan"),
        ("--screenshot out.txt", GAME, ".png or .jpg"),
        ("--watch", GAME, "--watch is for the window"),
        ("--key a=1,2", GAME, "--key is for the window"),
        ("--record 'my game.py/run.jsonl'", GAME, "Cannot write"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_input_gets_one_message_and_leaves_nothing(pocketsim, game, options, source, words):
    write(game, source)
    code, output, errors = pocketsim(f"run 'my game.py' --headless {options}")
    assert (code, output) == (2, "") and words in errors and "Traceback" not in errors
    assert os.listdir() == [game.name]


@pytest.mark.parametrize(("line", "words"), [("run gem", "Did you mean 'gems'"), ("run gems --key a", "KEY=X,Y")])
def test_bad_input_is_refused_before_any_window_opens(pocketsim, line, words):
    code, _, errors = pocketsim(line)
    assert code == 2 and words in errors


def without_display(game, *options):
    if sys.platform != "linux":
        pytest.skip("only X11 can be without a display")
    command = [sys.executable, "-m", "simulator", "run", game, *options]
    return subprocess.run(command, cwd=game.parent, env={**os.environ, "DISPLAY": ""}, capture_output=True, text=True)


def test_no_display_points_to_headless(game):
    result = without_display(game)
    assert result.returncode == 2
    assert result.stderr == "error: Cannot open a window: there is no display. Add --headless to run with no window.\n"


def test_or_headless_plays_without_one_and_says_so(game):
    result = without_display(game, "--or-headless")
    assert result.returncode == 0 and "runs headless" in result.stderr and "Saved screenshot.png" in result.stdout
    assert np.asarray(PIL.Image.open(game.parent / "screenshot.png")).any()
    assert not os.listdir(os.environ["POCKETSIM_DATA"])
