from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from engine import Game, Layer, PocketsimError
from simulator import Simulator
from simulator.cli.main import app
from simulator.device.launch_options import start_text_of
from tests.spies import write

GAME = """
    from engine import Game, Layer

    class Level(Layer):
        def __init__(self, number, *, hard=False):
            self.number, self.hard = number, hard

        def on_render(self, canvas):
            canvas.text(f"{self.number} {self.hard}")

    game = Game(Layer)
"""


class Level(Layer):
    def __init__(self, *args, **kwargs):
        self.given = args, kwargs


def test_start_passes_its_arguments_and_the_recording_holds_them(tmp_path):
    sim = Simulator(write(tmp_path / "game.py", GAME), start=" Level(3, hard=True) ")
    sim.step()
    assert sim.texts == Simulator.replay(sim.save_recording(tmp_path / "take.jsonl")).texts == ["3 True"]


def test_the_command_line_takes_the_same_text(tmp_path):
    game = str(write(tmp_path / "game.py", GAME))
    assert "Level" in CliRunner().invoke(app, ["run", game, "--headless", "--start", "Level(2)"]).output


_SCALARS = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text()
_LITERALS = st.recursive(
    _SCALARS, lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(st.text(), inner), max_leaves=5
)


@given(_LITERALS, _LITERALS)
def test_a_layer_starts_again_from_its_text(first, second):
    sim = Simulator(Game(Level), start=partial(Level, first, second=second))
    assert Simulator(Game(Level), start=start_text_of(sim.top)).top.given == ((first,), {"second": second})


def test_a_relaunch_gets_the_arguments_unchanged():
    sim = Simulator(Game(Level), start=partial(Level, ["key"]))
    sim.top.given[0][0].clear()
    sim.relaunch()
    assert sim.top.given == ((["key"],), {})


@pytest.mark.parametrize(
    ("start", "message"),
    [
        ("Level", r"missing a required argument: 'number'.*Level\(number, hard\)"),
        ("Level(1, herd=True)", "herd"),
        ("Levle(1)", "Did you mean 'Level'"),
        ("Level(print('run'))", "whose arguments are numbers"),
        ("Level(1", "a call such as"),
        ("Level(**{'number': 1})", "a call such as"),
        ("Level(" + "[" * 5000 + ")", "a call such as"),
        (partial(Level, object()), "A recording must be able to hold"),
        (Level(), "class or name"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_wrong_start_says_what_it_takes(tmp_path, start, message):
    with pytest.raises(PocketsimError, match=message):
        Simulator(write(tmp_path / "game.py", GAME), start=start)


@given(st.text("Level(),='\"[]{}1e-*\\\0\n :", max_size=14))
def test_any_start_launches_or_is_refused(text):
    try:
        assert Simulator(Game(Level), start=f"Level({text}").layer_names == ["Level"]
    except PocketsimError as error:
        assert "start is" in str(error)
