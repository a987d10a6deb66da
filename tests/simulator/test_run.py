"""`simulator.run`, up to the native window, which tests/simulator/window/platform/test_native.py opens."""

import runpy

import pytest

import simulator
from simulator import Simulator
from simulator.window.platform import native
from tests.spies import write

HEAD = """
import simulator
from engine import Game, Layer


class Play(Layer):
    pass
"""


@pytest.fixture
def shown(monkeypatch):
    """Each session and its settings that a window was asked for."""
    shown = []

    def show(session, settings):
        shown.append((session.launch(), settings))
        return 0

    monkeypatch.setattr(native, "show", show)
    return shown


@pytest.mark.parametrize(
    ("ending", "has_file"),
    [
        ("game = Game(Play)\nsimulator.run(game)", True),
        ("simulator.run(\n    Game(Play),\n)", True),
        ("game: Game = Game(Play)\nif __name__ == '__main__':\n    simulator.run(game)", True),
        ("game = Game(Play)\ndef main():\n    simulator.run(game)\nmain()", True),
        ("if __name__ == '__main__':\n    game = Game(Play)\n    simulator.run(game)", False),
        ("game = Game(Layer)\nif __name__ == '__main__':\n    simulator.run(Game(Play))", False),
    ],
)
def test_a_script_opens_one_window_and_is_launched_from_its_file_where_that_gives_the_game(
    shown, tmp_path, ending, has_file
):
    script = write(tmp_path / "hop.py", f"{HEAD}\n{ending}\n")
    runpy.run_path(str(script), run_name="__main__")
    ((session, _),) = shown
    assert [type(layer).__name__ for layer in session.device.layers] == ["Play"]
    assert session.device.saved.store.path.name.startswith("hop-") and bool(session.app.file) == has_file
    if has_file:
        session.step(3)
        assert Simulator.replay(session.save_recording(tmp_path / "run.jsonl")).frame == 3


def test_a_game_that_calls_run_is_still_a_game_for_a_test(shown, tmp_path):
    sim = Simulator(write(tmp_path / "hop.py", f"{HEAD}\nsimulator.run(Game(Play))\n"))
    assert sim.running and not shown


def test_a_name_and_options(shown):
    simulator.run("touchlab", "ipad", orientation="landscape", seed=4, scale=0.5, keys={"Space": (900, 10)})
    ((session, settings),) = shown
    assert (session.device.name, session.device.orientation, session.device.seed) == ("iPad", "landscape_right", 4)
    assert (settings.scale, settings.keys) == (0.5, {"space": (900, 10)})


def test_bad_input_ends_the_program_with_one_message(shown, capsys):
    with pytest.raises(SystemExit, match="2"):
        simulator.run("gems", device="ifone")
    assert capsys.readouterr().err.startswith("error: Unknown device 'ifone'") and not shown
