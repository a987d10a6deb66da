from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import InvalidValueError, Rect

lengths = st.floats(0, 2000)
rects = st.builds(Rect, st.floats(-1000, 1000), st.floats(-1000, 1000), lengths, lengths)
sizes = st.integers(0, 9) | st.lists(lengths | st.just("*"), max_size=8)


def test_stars_share_what_lengths_and_gaps_leave():
    assert Rect(10, 20, 50, 200).rows([40, "*", "*", 30], gap=10) == [
        (10, 20, 50, 40),
        (10, 70, 50, 50),
        (10, 130, 50, 50),
        (10, 190, 50, 30),
    ]
    assert Rect(0, 0, 100, 8).columns(2, gap=20) == [(0, 0, 40, 8), (60, 0, 40, 8)]
    assert Rect(0, 0, 100, 8).columns([10, 20]) == [(0, 0, 10, 8), (10, 0, 20, 8)]
    assert Rect(0, 0, 50, 8).columns([60, "*", 40]) == [(0, 0, 30, 8), (30, 0, 0, 8), (30, 0, 20, 8)]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(rects, sizes, sizes, st.floats(0, 50))
def test_parts_lie_in_order_inside_the_rectangle_and_stars_fill_it(rect, across, down, gap):
    columns = rect.columns(across, gap)
    wanted = ["*"] * across if isinstance(across, int) else across
    assert len(columns) == len(wanted)
    for column in columns:
        assert (column.y, column.height) == (rect.y, rect.height)
        assert rect.x <= column.x <= column.right <= rect.right + 1e-6
    assert all(left.right <= right.x + 1e-6 for left, right in pairwise(columns))
    if "*" in wanted:
        assert columns[-1].right == pytest.approx(rect.right, abs=1e-6)
        assert len({column.width for column, size in zip(columns, wanted, strict=True) if size == "*"}) == 1
    if sum(size for size in wanted if size != "*") + gap * len(wanted) <= rect.width:
        assert all(size in ("*", column.width) for column, size in zip(columns, wanted, strict=True))
        assert all(right.x - left.right == pytest.approx(gap, abs=1e-6) for left, right in pairwise(columns))
    turned = Rect(rect.y, rect.x, rect.height, rect.width)
    assert [(row.y, row.x, row.height, row.width) for row in turned.rows(across, gap)] == columns
    assert rect.grid(across, down, gap) == [cell for row in rect.rows(down, gap) for cell in row.columns(across, gap)]


@pytest.mark.parametrize("bad", [-1, 2.5, True, "*", None, [-1], ["**"], [float("nan")], [None], 10**12])
def test_bad_sizes_are_named(bad):
    with pytest.raises(InvalidValueError, match=r"^rows was"):
        Rect(0, 0, 9, 9).rows(bad)


def test_a_bad_gap_and_a_huge_grid_are_refused():
    with pytest.raises(InvalidValueError, match="gap of columns is -1"):
        Rect(0, 0, 9, 9).columns(2, gap=-1)
    with pytest.raises(InvalidValueError, match="at most 1,000,000"):
        Rect(0, 0, 9, 9).grid(2000, 2000)
