import pytest
from typer.testing import CliRunner

from engine import PocketsimError
from simulator.cli.main import app
from simulator.tools.trace import is_trace
from tests.simulator.recording.takes import COUNTER, record, write_game


def trace(*words):
    result = CliRunner().invoke(app, ["trace", *map(str, words)], catch_exceptions=False)
    assert result.exit_code == 0
    return result.output


def test_the_page_goes_beside_the_recording_or_where_it_is_asked_for(tmp_path):
    path = record(tmp_path / "game")
    assert "run.html: 150 frames (2.5 s)" in trace(path)
    trace(path, "-o", tmp_path)
    trace(path, "-o", tmp_path / "new" / "page.html")
    assert all(is_trace(tmp_path / name) for name in ("game/run.html", "run.html", "new/page.html"))


@pytest.mark.parametrize("name", ["new/", "new.d/", "new"])
def test_a_new_folder_is_made_for_the_page(tmp_path, name):
    trace(record(tmp_path), "-o", f"{tmp_path}/{name}")
    assert is_trace(tmp_path / name / "run.html")


def test_it_replaces_its_own_page_but_nobody_elses(tmp_path):
    path, page = record(tmp_path), tmp_path / "run.html"
    page.write_text("mine")
    with pytest.raises(PocketsimError, match="--force"):
        trace(path)
    assert page.read_text() == "mine"
    trace(path, "--force")
    assert "Wrote" in trace(path)


def test_it_tells_of_a_divergence_on_another_game(tmp_path):
    path, other = record(tmp_path), write_game(tmp_path / "other", COUNTER.replace('clicks"', 'taps"'))
    assert "diverges at frame 1" in trace(path, "--game", other)
    assert "diverges" not in trace(path, "--game", other, "--no-verify")
