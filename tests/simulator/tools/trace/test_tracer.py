import subprocess
import sys

import pytest

from engine import PocketsimError
from simulator.tools.trace import write_trace
from tests.simulator.recording.takes import COUNTER, VERSION_1, record, write_game


def test_it_plays_on_past_an_exception_that_a_test_expected(tmp_path):
    def script(sim):
        with pytest.raises(ZeroDivisionError):
            sim.tap(5, 5)
        sim.step(20)

    summary = write_trace(record(tmp_path, COUNTER.replace("self.clicks += 1", "1 / 0"), script), tmp_path / "a.html")
    assert (summary.frames, summary.divergence) == (22, None)
    assert [(frame, type(error)) for frame, error in summary.exceptions] == [(2, ZeroDivisionError)]


@pytest.mark.parametrize("fault", ["1 / 0", "raise SystemExit", "Sprite('missing')"])
def test_it_stops_at_an_exception_that_the_recording_lacks(tmp_path, fault):
    path = record(tmp_path)
    write_game(tmp_path, COUNTER.replace("self.clicks += 1", fault))
    summary = write_trace(path, tmp_path / "a.html")
    assert (summary.frames, len(summary.exceptions)) == (72, 1)


def test_what_the_game_prints_goes_on_the_page_and_not_to_the_terminal(tmp_path, capsys):
    path = record(tmp_path, COUNTER.replace("self.clicks += 1", "print('click')"))
    assert capsys.readouterr().out == "click\n"
    write_trace(path, tmp_path / "a.html")
    assert capsys.readouterr().out == ""


def test_it_never_replaces_its_recording(tmp_path):
    path = record(tmp_path)
    with pytest.raises(PocketsimError, match="replace its recording"):
        write_trace(path, path)
    assert path.read_text().startswith('{"format"')


def test_it_needs_neither_numba_nor_pyglet(tmp_path):
    script = (
        "import sys; from simulator.tools.trace import write_trace; write_trace(*sys.argv[1:]); "
        "assert not {'numba', 'pyglet'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, VERSION_1, tmp_path / "a.html"], check=True, timeout=120)
