import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Rect, Vec

whole = st.integers(-50, 50)
vectors = st.builds(Vec, st.floats(-1e4, 1e4), st.floats(-1e4, 1e4))
rects = st.builds(Rect, whole, whole, st.integers(0, 60), st.integers(0, 60))


def test_vectors_add_to_pairs_and_scale():
    assert Vec(1, 2) + (3, 4) == (3, 4) + Vec(1, 2) == Vec(4, 6)
    assert (5, 5) - Vec(1, 2) == (4, 3)
    assert 2 * Vec(1, 2) == Vec(1, 2) * 2 == Vec(4, 8) / 2 == -Vec(-2, -4)
    assert Vec(0, 0).lerp((10, 20), 0.25) == (2.5, 5)
    assert not Vec().normalized()


def test_degrees_run_clockwise_with_y_down():
    assert Vec.polar(90, 3) == (0, 3)
    assert Vec(0, -1).rotated(90) == (1, 0)
    assert Vec(-1, 0).degrees == 180


@given(vectors, st.floats(-720, 720))
def test_turning_keeps_the_length_and_can_be_undone(vector, degrees):
    assert vector.rotated(degrees).length == pytest.approx(vector.length, abs=1e-6)
    assert vector.rotated(degrees).rotated(-degrees) == pytest.approx(vector, abs=1e-6)


@given(vectors, st.floats(0, 100))
def test_limiting_only_shortens(vector, limit):
    assert vector.limited(limit).length == pytest.approx(min(vector.length, limit))


def test_a_rectangle_holds_its_left_and_top_edges_only():
    rect = Rect(10, 20, 30, 40)
    assert [point in rect for point in [(10, 20), (39.9, 59.9), (40, 30), (20, 60)]] == [True, True, False, False]
    assert not rect.overlaps((40, 20, 5, 5))
    assert (rect.center, rect.at(1, 0), rect.inset(5)) == ((25, 40), (40, 20), (15, 25, 20, 30))


@given(rects, rects, st.tuples(whole, whole))
def test_an_intersection_holds_what_both_hold(first, second, point):
    assert (point in first.intersection(second)) == (point in first and point in second)
    assert first.overlaps(second) == second.overlaps(first)


def test_what_is_not_a_point_is_named():
    with pytest.raises(TypeError, match=r"5 is not a point"):
        Rect(0, 0, 1, 1).contains(5)
