"""`pocketsim monkey`: its output, its files, and how it ends."""

import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from simulator import Simulator
from simulator.session.watchdog import StuckFrameError, frame_timeout
from tests.systems import last_argument

GAME = """\
import os
from engine import Game, Layer

class Taps(Layer):
    def on_click(self):
        {on_click}

    def on_shake(self):
        {on_shake}

class Won(Layer):
    pass

game = Game(Taps)
"""
NOTE_PID = "open(f'{os.getpid()}.pid', 'w').close()"
posix_only = pytest.mark.skipif(os.name != "posix", reason="it sends signals")


def write_game(on_click="pass", on_shake="pass"):
    Path("taps.py").write_text(GAME.format(on_click=on_click, on_shake=on_shake))


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def started(arguments):
    command = [sys.executable, "-m", "simulator", "monkey", "taps.py", *shlex.split(arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def running(pids):
    states = subprocess.run(["ps", "-o", "stat=", "-p", ",".join(pids)], capture_output=True, text=True).stdout
    return [state for state in states.split() if not state.startswith("Z")]


def test_a_fault_leaves_a_test_that_fails_until_the_game_is_fixed(pocketsim, pytester):
    write_game(on_shake="raise ValueError('[red]dizzy')")
    for name in ("monkey_taps", "monkey_taps_2"):
        code, output, _ = pocketsim("monkey taps.py --jobs 1 -o 'found it'")
        assert code == 1
        assert "ValueError: [red]dizzy" in output
        assert "1 gesture:\n    sim.shake()\n" in output
        assert [last_argument(line) for line in output.splitlines() if " it: " in line] == [
            f"found it/{name}.jsonl",
            f"found it/test_{name}.py",
        ]
    pytester.runpytest("found it").assert_outcomes(failed=4)
    write_game()
    pytester.runpytest("found it").assert_outcomes(passed=4)

    code, output, _ = pocketsim("monkey taps.py --jobs 1 --frames 1000")
    assert (code, list(Path().glob("*monkey*"))) == (0, [])
    assert "Nothing broke.\nLayers reached: Taps\nNot reached: Won\n" in output


@pytest.mark.parametrize(
    "arguments",
    ["missing", "broken.py", "taps.py -o old.jsonl", "taps.py -o taps.py/inside", "taps.py --goal Lost",
     "taps.py --from old.jsonl", "taps.py --corpus taps.py"],
)  # fmt: skip
def test_bad_input_exits_2_and_writes_nothing(pocketsim, arguments):
    write_game()
    Path("broken.py").write_text("def (")
    Path("old.jsonl").write_text("mine")
    before = {path: path.read_bytes() for path in Path().glob("*.*")}
    code, _, errors = pocketsim(f"monkey {arguments}")
    assert (code, "Traceback" in errors) == (2, False)
    assert {path: path.read_bytes() for path in Path().glob("*.*")} == before


def test_a_goal_exits_0_with_its_files_or_else_1_with_the_code_never_run(pocketsim):
    write_game(on_shake="self.stack.replace(Won())")
    code, output, _ = pocketsim("monkey taps.py --explore --goal Won --jobs 1")
    assert (code, "Reached Won." in output) == (0, True)
    assert Simulator.replay("monkey_taps_won.jsonl").layer_names == ["Won"]
    assert 'sim.shake()\n    assert sim.layer("Won")' in Path("test_monkey_taps_won.py").read_text()

    write_game(on_shake="pass\n\n    def unused(self):\n        pass")
    code, output, _ = pocketsim("monkey taps.py --explore --goal Won --jobs 1 --frames 1500")
    assert code == 1
    assert "Lines run: 91% (11 of 12)\nFunctions never run:\n  taps.py:11 Taps.unused\n\nDid not reach Won." in output


def test_an_endless_loop_is_a_fault_with_its_line_and_a_shrunk_recording(pocketsim):
    write_game(on_shake="while True: pass")
    code, output, _ = pocketsim("monkey taps.py --jobs 1 --stuck-after 0.3")
    assert code == 1
    assert 'taps.py", line 9, in on_shake\n    while True: pass' in output
    assert "1 gesture:\n    sim.shake()\n" in output
    with pytest.raises(StuckFrameError), frame_timeout(0.2):
        Simulator.replay("monkey_taps.jsonl")


@posix_only
@pytest.mark.slow
@pytest.mark.parametrize("arguments", ["--jobs 1", "--jobs 2", "--explore --jobs 2"])
def test_ctrl_c_in_an_endless_loop_gives_the_line_and_a_recording(pocketsim, arguments):
    write_game(on_click=f"{NOTE_PID}\n        while True: pass")
    with started(f"{arguments} --stuck-after 1000") as process:
        try:
            wait_until(lambda: list(Path().glob("*.pid")))
            process.send_signal(signal.SIGINT)
            output = process.communicate(timeout=120)[0]
        finally:
            process.kill()
    assert process.returncode == 1
    assert 'taps.py", line 7, in on_click\n    while True: pass' in output
    with pytest.raises(StuckFrameError), frame_timeout(0.2):
        Simulator.replay("monkey_taps.jsonl")


@posix_only
@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "signal_name"), [("--explore", "SIGINT"), ("--explore", "SIGKILL"), ("", "SIGINT"), ("", "SIGKILL")]
)
def test_no_process_outlives_the_command(pocketsim, arguments, signal_name):
    # The parent of a worker is a checkpoint, and the slow handler makes checkpoints worth keeping.
    write_game(on_click=f"{NOTE_PID}; open(f'{{os.getppid()}}.pid', 'w').close(); sum(range(1_000_000))")
    with started(f"{arguments} --jobs 2 --frames 9000000") as process:
        try:
            wait_until(lambda: len(list(Path().glob("*.pid"))) > (12 if arguments else 2))
            pids = [path.stem for path in Path().glob("*.pid")]
            assert len(running(pids)) > 2
            process.send_signal(getattr(signal, signal_name))
            output = process.communicate(timeout=120)[0]
        finally:
            process.kill()
    wait_until(lambda: not running(pids))
    if signal_name == "SIGINT":
        assert (process.returncode, "Stopped early" in output, "Played 0" in output) == (130, True, False)


def test_force_does_not_write_the_test_over_the_game(pocketsim):
    write_game(on_shake="1 / 0")
    source = Path("taps.py").read_text()
    code, _, errors = pocketsim("monkey taps.py --jobs 1 -o taps.py --force")
    assert (code, "is the game" in errors) == (2, True)
    assert Path("taps.py").read_text() == source
