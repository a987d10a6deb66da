import contextlib

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import AssetError, InvalidValueError
from engine.input.strokes import StrokeRecognizer, load_strokes, save_stroke, stroke_shape

ROOF = [(0, 90), (40, 0), (80, 90)]
DASH = [(-1.5, 0), (100, 0)]
FILE = "version: 1\nstrokes:\n  - name: roof\n    points: 0,90 40,0 80,90\n"

LAYOUTS = {
    "plain": FILE.encode(),
    "no last newline": FILE.rstrip().encode(),
    "bom and crlf": b"\xef\xbb\xbf" + FILE.replace("\n", "\r\n").encode(),
    "utf-16": FILE.encode("utf-16"),
    "cp1252": ("# café\n" + FILE).encode("cp1252"),
    "comments": ("# mine\n" + FILE.replace("roof", "roof  # steep") + "\n  # more to come\n").encode(),
    "capitals": FILE.replace("version", "Version").replace("name", "NAME").encode(),
    "spaced": FILE.replace(",", ", ").replace("90 40", "90\t40").encode(),
    "version last": b"strokes:\n- name: roof\n  points: 0,90 40,0 80,90\nversion: 1\n",
    "lists": FILE.replace("0,90 40,0 80,90", "[[0, 90], [40, 0, 16], [80, 90]]").encode(),
    "block text": FILE.replace("0,90 ", "|\n      0,90\n      ").encode(),
    "json": b'{"version": 1, "strokes": [{"name": "roof", "points": [[0, 90], [40, 0], [80, 90]]}]}',
    "document marks": f"---\n{FILE}...\n".encode(),
}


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
def test_any_ordinary_layout_is_read_and_added_to(path, layout):
    path.write_bytes(LAYOUTS[layout])
    assert load_strokes(path) == {"roof": [ROOF]}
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


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FILE.replace("version: 1", "version: 2"), "line 1: .* Upgrade"),
        (FILE.replace("version: 1\n", ""), "`version:` is missing"),
        (FILE.replace("points", "pionts"), "line 4: unknown key 'pionts'. Did you mean 'points'"),
        (FILE + "    points: 1,1 2,2\n", "line 5: `points:` is given twice"),
        (FILE.replace("40,0", "40"), "line 4: the points of 'roof' must be pairs"),
        (FILE.replace("40,0", "nan,0"), "must be pairs of numbers"),
        (FILE.replace(" 40,0 80,90", ""), "'roof' is a dot"),
        (FILE.replace("roof", ""), "the shape's name"),
        (FILE.replace("roof", "[roof"), "not valid YAML"),
        ("version: 1\nstrokes: {roof: 1}", "must be a list"),
        (FILE.replace("  ", "\t"), "line 3: .*spaces, not tabs"),
        ("- 1", "expected `version:` and `strokes:`"),
        ("\0\1", "not a stroke file"),
        pytest.param("- " * 2000, "not a stroke file", id="deep"),
    ],
)
def test_a_damaged_file_is_explained_and_left_alone(path, text, message):
    path.write_text(text)
    with pytest.raises(AssetError, match=rf"spells\.yaml.*{message}"):
        load_strokes(path)
    with pytest.raises(AssetError, match=message):
        save_stroke(path, "dash", DASH)
    assert path.read_text() == text


def test_a_missing_file_and_a_dot_are_refused(path):
    with pytest.raises(AssetError, match="Cannot read the stroke file"):
        load_strokes(path)
    with pytest.raises(InvalidValueError, match="is a dot"):
        save_stroke(path, "spot", [(1, 1)])
    assert not path.exists()


@given(st.integers(0, len(FILE)), st.integers(0, 8), st.text(" \n\t-:,[]{}#&*!|>'\"a1.", max_size=6))
def test_whatever_the_edit_saving_loses_nothing(tmp_path_factory, at, cut, typed):
    path = tmp_path_factory.mktemp("edits") / "spells.yaml"
    text = FILE[:at] + typed + FILE[at + cut :]
    path.write_text(text)
    with contextlib.suppress(AssetError):
        save_stroke(path, "dash", DASH)
        assert load_strokes(path)["dash"] == [DASH]
    remaining = iter(path.read_text())
    assert all(character in remaining for character in text)
