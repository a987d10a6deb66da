import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Rect
from engine.errors import InvalidValueError
from engine.maps.sweep import EMPTY, ONE_WAY, SOLID, sweep

ROOM = ["#....#", "#.--.#", "#....#", "######"]


def move(rect, motion, rows=ROOM, size=(10, 10)):
    kinds = {"#": SOLID, "-": ONE_WAY, ".": EMPTY}
    return sweep(rect, motion, size, (0, 0, len(rows[0]), len(rows)), lambda column, row: kinds[rows[row][column]])


def test_it_slides_along_a_floor_into_a_wall():
    moved = move((12, 21, 6, 8), (500, 3))
    assert moved.rect == (44, 22, 6, 8)
    assert (moved.floor, moved.right, moved.wall, moved.left, moved.ceiling) == (True, True, True, False, False)
    assert moved.cells == [(5, 2), (4, 3)]


def test_standing_on_a_floor_catches_on_no_joint():
    rect = Rect(10, 19.9, 9.9, 10.1)
    for _ in range(200):
        rect, *sides, floor, _ = move(rect, (0.1, 0.3))
        assert floor and not any(sides)
    assert rect.x == pytest.approx(30)


def test_a_rectangle_fits_a_gap_of_its_own_size():
    assert move((10, 0, 10, 10), (0, 100)).rect == (10, 20, 10, 10)


def test_one_way_cells_stop_only_a_fall_from_above():
    assert move((22, 22, 6, 6), (0, -30)).rect.y == -8
    assert move((11, 12, 6, 6), (20, 0)).rect.x == 31
    assert move((22, -8, 6, 6), (0, 30)).rect.y == 4
    assert move((22, 6, 6, 6), (0, 30)).rect.y == 24


def test_the_path_is_a_straight_line():
    rows = ["...", ".#.", "..."]
    assert move((0, 0, 4, 4), (25, 25), rows).cells == [(1, 1)]
    assert move((0, 0, 4, 4), (25, 5), rows).cells == []
    assert move((0, 10, 4, 4), (30, -60), ["..#", "..#"]).rect == (30, -50, 4, 4)


def test_a_huge_motion_from_outside_is_quick_and_stopped():
    assert move((-1e8, 22, 5, 5), (9e8, 0)).rect.x == -5
    assert move((22, 1e8, 5, 5), (0, -9e8)).rect.y == 40


def test_it_can_leave_a_cell_that_it_starts_in():
    assert move((2, 22, 5, 5), (12, 0)).rect.x == 14


@pytest.mark.parametrize(("rect", "motion"), [((0, 0, 0, 5), (1, 1)), ((0, 0, 5, 5), (math.nan, 1))])
def test_bad_numbers(rect, motion):
    with pytest.raises(InvalidValueError, match="Cannot move"):
        move(rect, motion)


LENGTHS = st.floats(-90, 90) | st.integers(-18, 18).map(lambda n: n * 5)


@settings(max_examples=400)
@given(st.lists(st.text("..#", min_size=6, max_size=6), min_size=6, max_size=6), *[LENGTHS] * 4, st.integers(1, 25))
def test_it_never_touches_the_inside_of_a_solid_cell(rows, x, y, dx, dy, side):
    solid = [Rect(c * 10, r * 10, 10, 10) for r, row in enumerate(rows) for c, key in enumerate(row) if key == "#"]
    start = Rect(x, y, side, side)
    solid = [cell.inset(1e-4) for cell in solid if not cell.overlaps(start)]
    moved = move(start, (dx, dy), rows)
    end_x, end_y = moved.rect.x - x, moved.rect.y - y
    assert moved.wall or end_x == pytest.approx(dx, abs=1e-9)
    assert moved.floor or moved.ceiling or end_y == pytest.approx(dy, abs=1e-9)
    for step in range(101):  # each axis goes at its own speed until it is stopped
        along = min(dx * step / 100, end_x, key=abs), min(dy * step / 100, end_y, key=abs)
        assert not any(cell.overlaps(start.moved(*along)) for cell in solid)
    assert all(moved.rect.inset(-200).overlaps((c * 10, r * 10, 10, 10)) and rows[r][c] == "#" for c, r in moved.cells)
