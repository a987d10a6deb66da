import contextlib

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import AssetError, InvalidValueError
from engine.input.strokes import files as stroke_files
from engine.input.strokes.recognizer import StrokeRecognizer, load_strokes, stroke_shape
from simulator.window.views.stroke_editor import save_stroke
from tests.engine.input.strokes.test_files import FILE, LAYOUTS, ROOF

DASH = [(-1.5, 0), (100, 0)]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "spells.yaml"


def test_saved_strokes_teach_a_recognizer(tmp_path):
    path = tmp_path / "new" / "spells.yaml"
    save_stroke(path, "swirl", stroke_shape("spiral", -50, -50, 200))
    save_stroke(path, "tiny", stroke_shape("star", size=0.001))
    save_stroke(path, "swirl", ROOF)
    recognizer = StrokeRecognizer.load(path, min_score=0.97)
    assert [len(examples) for examples in load_strokes(path).values()] == [2, 1]
    assert recognizer.recognize(stroke_shape("spiral")).name == "swirl"
    assert recognizer.recognize(stroke_shape("star")).name == "tiny"
    assert yaml.safe_load(path.read_text())["version"] == 1


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_ordinary_layout_is_added_to(path, layout):
    path.write_bytes(LAYOUTS[layout])
    save_stroke(path, "dash", DASH)
    assert load_strokes(path) == {"roof": [ROOF], "dash": [DASH]}


@pytest.mark.parametrize("text", ["# todo\n", "version: 1\nstrokes:  # todo\n", "version: 1\nstrokes: [] # todo"])
def test_a_file_with_no_examples_is_added_to(path, text):
    path.write_text(text)
    save_stroke(path, "roof", ROOF)
    assert load_strokes(path) == {"roof": [ROOF]}
    assert "# todo" in path.read_text()


def test_comments_and_line_ends_are_kept(path):
    before = LAYOUTS["comments"].replace(b"\n", b"\r\n")
    path.write_bytes(before)
    save_stroke(path, "dash", DASH)
    assert path.read_bytes() == before + b"  - name: dash\r\n    points: -1.5,0 100,0\r\n"


@given(st.text(min_size=1).filter(str.strip) | st.sampled_from(["no", "1", "a: b", "#", "é", "x\n- name: y", "a\xa0b"]))
def test_a_name_stays_text(tmp_path_factory, name):
    path = tmp_path_factory.mktemp("names") / "spells.yaml"
    save_stroke(path, name, ROOF)
    assert load_strokes(path) == {name: [ROOF]}


def test_a_damaged_or_full_file_and_a_dot_are_refused_and_nothing_changes(path, monkeypatch):
    path.write_text(damaged := FILE.replace("points", "pionts"))
    with pytest.raises(AssetError, match="unknown key"):
        save_stroke(path, "dash", DASH)
    assert path.read_text() == damaged
    path.write_text(FILE)
    with pytest.raises(InvalidValueError, match="is a dot"):
        save_stroke(path, "spot", [(1, 1)])
    monkeypatch.setattr(stroke_files, "MAX_FILE_BYTES", len(FILE) + 10)
    with pytest.raises(AssetError, match="is full"):
        save_stroke(path, "dash", DASH)
    assert path.read_text() == FILE


@given(st.integers(0, len(FILE)), st.integers(0, 8), st.text(" \n\t-:,[]{}#&*!|>'\"a1.", max_size=6))
def test_whatever_the_edit_saving_loses_no_example(tmp_path_factory, at, cut, typed):
    path = tmp_path_factory.mktemp("edits") / "spells.yaml"
    path.write_text(FILE[:at] + typed + FILE[at + cut :])
    with contextlib.suppress(AssetError):
        before = load_strokes(path)
        save_stroke(path, "dash", DASH)
        assert load_strokes(path) == before | {"dash": [DASH]}
