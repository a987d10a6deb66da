import json

import pytest
from typer.testing import CliRunner

from engine import PocketsimError
from simulator.cli.main import app
from simulator.tools.audit import is_audit_page
from tests.simulator.recording.takes import record, write_game

GAME = """
    class Options(Layer):
        def on_render(self, canvas):
            canvas.draw(Button("x", rect=(100, 200, 20, 20)))

    class Play(Layer):
        def on_render(self, canvas):
            print("drawn")
            for _ in range(7):
                canvas.rect((0, 0, 320, 480), "navy")
            canvas.draw(Button("Options", lambda: len(self.stack) == 1 and self.stack.push(Options())))
"""


@pytest.fixture(autouse=True)
def game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_game(tmp_path, GAME, "orientations='portrait'")


def audit(*words):
    quick = "--device", "iphone", "--frames", "200"
    return CliRunner().invoke(app, ["audit", *map(str, words), *quick], catch_exceptions=False)


def test_the_monkey_finds_a_layout_fault_on_a_later_screen(game, tmp_path):
    result = audit(game)
    assert result.exit_code == 1 and "drawn" not in result.output
    assert 'small_target: The Button "x" is 20×20 points' in result.stdout
    assert "1 layout finding, 2 notes, in 2 screens on 1 device." in result.stdout
    assert is_audit_page(tmp_path / "audit.html")


def test_notes_and_accepted_findings_do_not_fail_it(game, tmp_path):
    result = audit(game, "--accept", "small_target:x", "--accept", "unsafe_area")
    assert result.exit_code == 0 and "note (overdraw)" in result.stdout
    assert "matches the accepted unsafe_area" in result.output
    (tmp_path / "audit-accept.txt").write_text("small_target")
    assert audit(game).exit_code == 0


def test_json_from_a_recording(tmp_path):
    path = record(tmp_path, GAME, lambda sim: sim.tap("Options"), "orientations='portrait'")
    result = audit(path, "--json", "--device", "iphone-5,ipad", "-o", "out/sheet.html")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["passed"], is_audit_page(tmp_path / report["page"])) == (1, False, True)
    first = report["findings"][0]
    assert (first["kind"], first["target"], first["places"][0]["rect"]) == ("small_target", "x", [100, 200, 20, 20])
    assert [place["device"] for place in first["places"]] == ["iPhone 5", "iPad", "iPhone"]


def test_it_replaces_its_own_page_but_nobody_elses(game, tmp_path):
    (tmp_path / "audit.html").write_text("mine")
    with pytest.raises(PocketsimError, match="--force"):
        audit(game)
    assert (tmp_path / "audit.html").read_text() == "mine"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--device", "iphone-99"], "iphone-99"),
        (["--orientation", "landscape"], "It allows portrait"),
        (["--accept", "tiny"], "small_target"),
        (["--game", "other"], "goes with a recording"),
    ],
)
def test_bad_options_are_refused(game, words, message):
    with pytest.raises(PocketsimError, match=message) as raised:
        audit(game, *words)
    assert raised.value.exit_code == 2
