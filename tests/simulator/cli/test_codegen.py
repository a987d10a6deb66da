"""`pocketsim codegen`, and the files that it writes."""

import sys

import pytest

import simulator.render.software.rasteriser
import simulator.tools.trace  # noqa: F401  (pytester forgets the modules first imported in a run)
from simulator import Simulator
from simulator.cli.main import main

GAME = """
from engine import Game, Layer

class Taps(Layer):
    taps = 0

    def on_click(self):
        self.taps += 1

    def on_render(self, canvas):
        canvas.text(f"Taps {self.taps}", 10, 10)

game = Game(Taps)
"""


@pytest.fixture
def command(pytester, monkeypatch, capsys):
    pytester.makepyfile(taps=GAME)
    with Simulator("taps.py") as sim:
        sim.step(9)
        sim.tap(100, 200)
        sim.save_recording("my run.v2.jsonl")

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["pocketsim", *arguments])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, "".join(capsys.readouterr())

    return run


def test_codegen_writes_a_test_that_pytest_passes_and_never_overwrites_unasked(command, pytester):
    code, output = command("codegen", "my run.v2.jsonl")
    assert (code, output.splitlines()[-1]) == (0, "Run it with: pytest test_my_run_v2.py")
    pytester.runpytest("test_my_run_v2.py").assert_outcomes(passed=1)

    test = pytester.path / "test_my_run_v2.py"
    test.write_text("mine")
    code, output = command("codegen", "my run.v2.jsonl")
    assert (code, test.read_text()) == (2, "mine")
    assert "--force" in output
    assert command("codegen", "my run.v2.jsonl", "--force")[0] == 0
    assert '"Taps 1" in sim.texts' in test.read_text()


@pytest.mark.parametrize("output", ["deep/er", "deep/er/test_other.py"])
def test_codegen_writes_elsewhere_for_a_moved_game(command, pytester, output):
    (pytester.path / "taps.py").rename("moved.py")
    assert command("codegen", "my run.v2.jsonl", "-o", output)[0] == 2
    assert command("codegen", "my run.v2.jsonl", "-o", output, "--game", "moved.py")[0] == 0
    pytester.runpytest("deep").assert_outcomes(passed=1)


def test_codegen_takes_a_changed_game_only_when_told_to(command, pytester):
    pytester.makepyfile(taps=GAME.replace("+= 1", "+= 5"))
    code, output = command("codegen", "my run.v2.jsonl")
    assert (code, list(pytester.path.glob("test_*"))) == (1, [])
    assert "--no-verify" in output
    assert command("codegen", "my run.v2.jsonl", "--no-verify")[0] == 0
    assert '"Taps 5"' in (pytester.path / "test_my_run_v2.py").read_text()


@pytest.mark.parametrize(
    "arguments",
    [
        ["codegen", "missing.jsonl"],
        ["codegen", "taps.py"],
        ["codegen", "my run.v2.jsonl", "-o", "my run.v2.jsonl", "--force"],
    ],
)
def test_bad_input_exits_2_and_writes_nothing(command, pytester, arguments):
    before = {path: path.read_bytes() for path in pytester.path.glob("*.*")}
    code, output = command(*arguments)
    assert (code, "Traceback" in output) == (2, False)
    assert {path: path.read_bytes() for path in pytester.path.glob("*.*")} == before
