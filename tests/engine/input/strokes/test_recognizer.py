import math
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InvalidValueError, UsageError
from engine.input.strokes import paths as stroke_paths
from engine.input.strokes.recognizer import STROKE_SHAPES, Match, StrokeRecognizer, recognizer_for, stroke_shape
from tests.engine.input.strokes import samples

ROOF = [(0, 90), (40, 0), (80, 90)]


def built_in(*names):
    return recognizer_for(names or list(STROKE_SHAPES), find_file=None)


def turned(points, degrees):
    path = stroke_paths.as_path(points) * np.exp(1j * math.radians(degrees))
    return np.column_stack([path.real, path.imag])


def taught(templates, **options):
    recognizer = StrokeRecognizer(**options)
    for template in templates:
        recognizer.add(template["label"], template["points"])
    return recognizer


def outcomes(trials, every=1, draw=lambda points: points, **options):
    """The label and the match of each test."""
    for templates, tests in trials:
        recognizer = taught(templates, **options)
        yield from ((test["label"], recognizer.recognize(draw(test["points"]))) for test in tests[::every])


@pytest.fixture(scope="module")
def people(shared_data):
    return samples.read_strokes(shared_data)


def test_a_quarter_of_the_errors_of_dollar_one_on_the_writers_own_strokes(people):
    wrong = [match.name != label for label, match in outcomes(samples.own_writer_trials(people), min_score=0)]
    assert len(wrong) == 2592
    assert np.mean(wrong) <= 0.0150 / 4


def test_a_quarter_of_the_errors_of_dollar_one_on_other_writers_strokes(people):
    trials = samples.other_writer_trials(people)
    wrong = [match.name != label for label, match in outcomes(trials, every=3, min_score=0)]
    assert len(wrong) == 4800
    assert np.mean(wrong) <= 0.0936 / 4


def test_the_default_accepts_careless_strokes_by_somebody_else(people):
    rng = np.random.default_rng(1)
    results = outcomes(samples.other_writer_trials(people), 13, lambda points: samples.untidy(points, rng, 1.2))
    assert np.mean([match is None for _, match in results]) < 0.02


def test_built_in_shapes_know_peoples_strokes_untrained(people):
    recognizer = built_in()
    strokes = [stroke for stroke in people[::3] if stroke["label"] in STROKE_SHAPES]
    matches = [recognizer.recognize(stroke["points"]) for stroke in strokes]
    assert len(strokes) > 500
    assert np.mean([bool(m) and m.name == s["label"] for m, s in zip(matches, strokes, strict=True)]) > 0.97


@pytest.mark.parametrize("kind", samples.SCRIBBLES)
def test_scribbles_match_nothing(people, kind):
    recognizer = taught(next(samples.other_writer_trials(people))[0])
    rng = np.random.default_rng(2)
    assert [recognizer.recognize(samples.scribble(kind, rng)) for _ in range(100)] == [None] * 100


@pytest.mark.parametrize("swings", [16, 29, 30, 31, 32, 33, 61, 62, 63, 124])
def test_a_scribble_in_step_with_the_sampling_is_not_a_clean_shape(swings):
    shading = [(leg % 2 * 100, leg * 3) for leg in range(swings + 1)]
    wool = [(math.cos(angle), math.sin(angle)) for angle in np.linspace(0, math.tau * swings, 1500)]
    assert built_in().recognize(shading) is None
    assert built_in().recognize(wool) is None


@pytest.mark.parametrize("points", [[], [(5, 5)], [(0.1, 0.3)] * 40, np.zeros((0, 2)), iter(())])
def test_a_dot_or_nothing_is_no_match_even_with_no_threshold(points):
    recognizer = StrokeRecognizer(min_score=0)
    recognizer.add("roof", ROOF)
    assert recognizer.recognize(points) is None


def test_with_no_threshold_the_nearest_wins_and_with_no_examples_none_does():
    recognizer = StrokeRecognizer(min_score=0)
    assert recognizer.recognize(ROOF) is None
    recognizer.add("right")
    assert recognizer.recognize(stroke_shape("left")).name == "right"
    recognizer.add("left")
    assert recognizer.recognize(stroke_shape("left")) == Match("left", 1.0)


@pytest.mark.parametrize("name", STROKE_SHAPES)
def test_each_built_in_shape_is_known_among_all_however_it_is_drawn(name):
    recognizer, rng = built_in(), np.random.default_rng(3)
    for variant in STROKE_SHAPES[name]:
        assert np.min(variant) >= 0 and np.max(variant) <= 1
        assert recognizer.recognize(variant) == Match(name, 1.0)
        assert recognizer.recognize(samples.untidy(variant, rng, 0.5)).name == name


def test_a_shape_can_be_placed():
    assert stroke_shape("right", 10, 20, size=100) == [(10, 70), (110, 70)]
    with pytest.raises(InvalidValueError, match="Did you mean 'star'"):
        stroke_shape("stra")


@pytest.mark.parametrize("tilt", [-35, 0, 35])
def test_lines_are_told_apart_by_direction(tilt):
    wavy = [(x, 2 * math.sin(x / 15)) for x in range(0, 200, 5)]
    names = [built_in().recognize(turned(wavy, tilt + quarter * 90)).name for quarter in range(4)]
    assert names == ["right", "down", "left", "up"]


def test_rotation_counts_unless_ignored():
    strict, free = StrokeRecognizer(), StrokeRecognizer(ignore_rotation=True)
    for recognizer in (strict, free):
        recognizer.add("roof", ROOF)
    assert strict.recognize(turned(ROOF, 25)) == Match("roof", 1.0)
    for degrees in (100, 180, 260):
        assert strict.recognize(turned(ROOF, degrees)) is None
        assert free.recognize(turned(ROOF, degrees)) == Match("roof", 1.0)


@given(st.floats(1e-3, 1e4), st.floats(-1e4, 1e4), st.lists(st.floats(0, 1), max_size=30))
def test_size_place_and_speed_do_not_count(size, shift, pauses):
    path = stroke_paths.resample(stroke_paths.as_path(ROOF), np.sort([0, 0.5, 1, *pauses])) * size + shift
    recognizer = recognizer_for({"roof": ROOF}, None)
    assert recognizer.recognize([(p.real, p.imag) for p in path]) == Match("roof", 1.0)


@given(st.lists(st.tuples(st.floats(-1e6, 1e6), st.floats(-1e6, 1e6)), max_size=20))
def test_any_points_give_a_score_from_0_to_1(points):
    recognizer = StrokeRecognizer(min_score=0)
    recognizer.add("roof", ROOF)
    with np.errstate(divide="raise", invalid="raise"):
        match = recognizer.recognize(points)
    assert match is None or 0 <= match.score <= 1


def test_the_vectorised_warping_equals_the_textbook_recurrence():
    size, band = stroke_paths.SEGMENTS, stroke_paths.BAND
    costs = np.random.default_rng(4).random((size, 2 * band + 1, 1)) + stroke_paths._PAST_THE_ENDS
    totals = {(-1, -1): 0}
    for i in range(size):
        for j in range(max(0, i - band), min(size, i + band + 1)):
            before = min(totals.get(cell, math.inf) for cell in [(i - 1, j), (i, j - 1), (i - 1, j - 1)])
            totals[i, j] = before + costs[i, j - i + band, 0]
    assert stroke_paths._cheapest_pairing(costs)[0] == pytest.approx(totals[size - 1, size - 1])


FORMS = [
    ROOF,
    [[x, y, 16 * t] for t, (x, y) in enumerate(ROOF)],
    np.array(ROOF),
    np.asfortranarray(np.array([(x, y, 0) for x, y in ROOF], np.uint8)),
    [SimpleNamespace(x=x, y=y) for x, y in ROOF],
]


@pytest.mark.parametrize("points", FORMS)
def test_points_come_in_any_usual_form(points):
    assert built_in().recognize(points).name == "caret"
    assert recognizer_for({"roof": points}, None).recognize(ROOF) == Match("roof", 1.0)
    assert recognizer_for({"roof": [stroke_shape("z"), points]}, None).recognize(ROOF) == Match("roof", 1.0)


@pytest.mark.parametrize("points", [None, 5, "circle", [1, 2, 3], [(1,), (2,)], [("a", "b")], [ROOF, ROOF]])
def test_what_is_not_points_is_refused(points):
    with pytest.raises(InvalidValueError, match="list of points"):
        built_in("v").recognize(points)


def test_bad_examples_and_settings_are_refused():
    with pytest.raises(InvalidValueError, match="finite"):
        StrokeRecognizer().add("roof", [(0, 0), (math.nan, 1)])
    with pytest.raises(InvalidValueError, match="'spot' is a dot"):
        StrokeRecognizer().add("spot", [(1, 1), (1, 1)])
    with pytest.raises(InvalidValueError, match="name must be some text"):
        StrokeRecognizer().add(7, ROOF)
    with pytest.raises(InvalidValueError, match=r"min_score runs from 0 .* not 80"):
        StrokeRecognizer(min_score=80)


def test_every_form_of_stroke_templates(tmp_path):
    (tmp_path / "mine.yaml").write_text(f"version: 1\nstrokes:\n- name: roof\n  points: {list(map(list, ROOF))}")

    def names(templates):
        return recognizer_for(templates, tmp_path.joinpath).names

    own = StrokeRecognizer()
    assert recognizer_for(own, None) is own
    assert names("circle") == ["circle"]
    assert names("mine.yaml") == names(tmp_path / "mine.yaml") == ["roof"]
    assert names(["v", "mine.yaml", {"dash": [(0, 0), (1, 0)]}]) == ["v", "roof", "dash"]
    assert names({"x", "v", "z", "star"}) == ["star", "v", "x", "z"]
    assert names([]) == []


def test_wrong_stroke_templates_say_what_is_right():
    with pytest.raises(InvalidValueError, match=r"'Circel'\. Did you mean 'circle'"):
        built_in("Circel")
    with pytest.raises(InvalidValueError, match="Did you mean 'rectangle'"):
        built_in("square")
    with pytest.raises(UsageError, match=r"cannot hold \(0, 90\)"):
        recognizer_for(ROOF, None)


def test_a_recognizer_knows_its_own_outlines():
    recognizer = StrokeRecognizer(min_score=0.8)
    recognizer.add("roof", ROOF)
    recognizer.add("check")
    assert [(name, recognizer.recognize(points).name) for name, points in recognizer.outlines()] == [
        ("roof", "roof"),
        ("check", "check"),
    ]
