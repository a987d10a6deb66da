"""Polygons and polylines cover the right pixels, once each."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import PocketsimError, Vec
from tests.spies import drawing

HALF = 128  # white at an alpha of 0.5, over black
Y, X = np.mgrid[:480, :320] + 0.5

points = st.lists(st.tuples(st.integers(10, 150), st.integers(10, 150)), min_size=3, max_size=9)


def red(draw, **options):
    return drawing(draw, **options).screenshot()[..., 0]


def winding(corners):
    total = np.zeros(X.shape, int)
    for (x0, y0), (x1, y1) in zip(corners, [*corners[1:], corners[0]], strict=True):
        side = (x1 - x0) * (Y - y0) - (X - x0) * (y1 - y0)
        total += ((y0 <= Y) & (y1 > Y) & (side > 0)).astype(int) - ((y1 <= Y) & (y0 > Y) & (side < 0))
    return total


def distance(corners, closed):
    nearest = np.full(X.shape, np.inf)
    for (x0, y0), (x1, y1) in zip(corners, [*corners[1:], *corners[:closed]], strict=False):
        along = ((X - x0) * (x1 - x0) + (Y - y0) * (y1 - y0)) / max((x1 - x0) ** 2 + (y1 - y0) ** 2, 1e-9)
        along = along.clip(0, 1)
        nearest = np.minimum(nearest, np.hypot(X - x0 - along * (x1 - x0), Y - y0 - along * (y1 - y0)))
    return nearest


@settings(max_examples=25)
@given(points)
def test_a_polygon_fills_what_it_winds_around_once(corners):
    picture, clear_of_edges = red(lambda canvas: canvas.polygon(corners, alpha=0.5)), distance(corners, True) > 0.02
    np.testing.assert_array_equal(picture[clear_of_edges], HALF * (winding(corners) != 0)[clear_of_edges])


@settings(max_examples=25)
@given(points, st.booleans(), st.sampled_from([2, 7, 20]))
def test_a_polyline_is_blended_once_and_has_no_gaps(corners, closed, width):
    picture = red(lambda canvas: canvas.polyline(corners, width=width, closed=closed, alpha=0.5))
    assert set(np.unique(picture)) <= {0, HALF}
    assert not picture[distance(corners, closed) > 2 * width].any()
    for (x0, y0), (x1, y1) in zip(corners, [*corners[1:], *corners[:closed]], strict=False):
        if length := np.hypot(x1 - x0, y1 - y0):
            along = ((X - x0) * (x1 - x0) + (Y - y0) * (y1 - y0)) / length
            across = ((X - x0) * (y1 - y0) - (Y - y0) * (x1 - x0)) / length
            assert picture[(along > 0.02) & (along < length - 0.02) & (abs(across) < width / 2 - 0.02)].all()


@pytest.mark.parametrize("device", ["iphone", "iphone-x"])
@pytest.mark.parametrize("outline", [0, 5])
@pytest.mark.parametrize("order", [1, -1])
def test_a_rectangular_polygon_is_that_rectangle(device, outline, order):
    corners = [(20, 30), (120, 30), (120, 90), Vec(20, 90)][::order]
    np.testing.assert_array_equal(
        red(lambda canvas: canvas.polygon(corners, outline=outline, alpha=0.5), device=device),
        red(lambda canvas: canvas.rect((20, 30, 100, 60), outline=outline, alpha=0.5), device=device),
    )


@pytest.mark.parametrize("order", [1, -1])
def test_a_closed_polyline_has_square_corners(order):
    corners = [(20, 30), (120, 30), (120, 90), (20, 90)][::order]
    np.testing.assert_array_equal(
        red(lambda canvas: canvas.polyline(corners, width=6, closed=True, alpha=0.5)),
        red(lambda canvas: canvas.rect((17, 27, 106, 66), outline=6, alpha=0.5)),
    )


def test_a_rotated_and_faded_polygon_has_no_cracks():
    star = [Vec.polar(36 * index, 140 if index % 2 else 60) for index in range(10)]

    def draw(canvas):
        with canvas.transform(160, 240, rotation=17, alpha=0.5):
            canvas.polygon(star)

    placed = [tuple(point.rotated(17) + (160, 240)) for point in star]
    clear_of_edges = distance(placed, True) > 0.02
    np.testing.assert_array_equal(red(draw)[clear_of_edges], HALF * (winding(placed) != 0)[clear_of_edges])


@pytest.mark.parametrize("corners", [[], [(5, 5)], [(5, 5), (5, 5), (5, 5)], np.zeros((0, 2))])
def test_too_few_points_draw_nothing(corners):
    assert not red(lambda canvas: (canvas.polygon(corners), canvas.polyline(corners, closed=True))).any()


@pytest.mark.parametrize(
    ("corners", "message"),
    [
        ([(0, 0), (1, float("nan")), (2, 2)], r"points\[1\] is nan"),
        ([0, 0, 1, 1, 2, 2], "not a point"),
        ([("a", "b")] * 3, "not a point"),
        (np.zeros((3, 3)), "list of points"),
        (np.zeros((20_000, 2)), "at most 10,000 points"),
    ],
)
def test_bad_points_are_named(corners, message):
    with pytest.raises(PocketsimError, match=message):
        drawing(lambda canvas: canvas.polygon(corners))


@settings(max_examples=15)
@given(points, st.sampled_from([1, 1.7, -2]), st.floats(0, 40))
def test_a_polygon_that_scrolls_and_zooms_is_drawn_in_each_of_its_places(corners, zoom, scroll):
    def draw(left, canvas):
        with canvas.transform(left, 310 * (zoom < 0), scale=(1.5, zoom)):
            canvas.polygon(corners, alpha=0.5)

    for left in (0, scroll):
        placed = [(1.5 * x + left, zoom * y + 310 * (zoom < 0)) for x, y in corners]
        clear_of_edges = distance(placed, True) > 0.02
        picture = red(partial(draw, left))
        np.testing.assert_array_equal(picture[clear_of_edges], HALF * (winding(placed) != 0)[clear_of_edges])
