import pytest

from engine.errors import AssetError
from engine.input.strokes.recognizer import load_strokes

ROOF = [(0, 90), (40, 0), (80, 90)]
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


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_ordinary_layout_is_read(path, layout):
    path.write_bytes(LAYOUTS[layout])
    assert load_strokes(path) == {"roof": [ROOF]}


def test_a_few_aliases_are_read(path):
    path.write_text(FILE.replace("points:", "points: &p") + "  - {name: tent, points: *p}")
    assert load_strokes(path) == {"roof": [ROOF], "tent": [ROOF]}


LONG = FILE.replace("- name", "- &a\n    name").replace("80,90", "80,90 " * 2000)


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
        pytest.param(FILE + "#" * 1_000_000, "over 1,000,000 bytes", id="large"),
        pytest.param(LONG + "  - *a\n" * 2000, "at most 2,000 examples", id="many aliases"),
        pytest.param(LONG + "  - *a\n" * 100, "aliases expand", id="long aliases"),
        pytest.param("version: 1\nstrokes: &a [*a, *a, *a, *a]", "aliases expand", id="alias of itself"),
    ],
)
def test_a_damaged_file_is_explained(path, text, message):
    path.write_text(text)
    with pytest.raises(AssetError, match=rf"spells\.yaml.*{message}"):
        load_strokes(path)


def test_a_missing_file_is_named(path):
    with pytest.raises(AssetError, match=r"Cannot read the stroke file .*spells"):
        load_strokes(path)
