"""Placement against geometry worked out another way."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.frame.passes import QUAD, ROTATED, SMOOTH
from engine.frame.placement import WEIGHT_BITS, covers, place, position, sin_cos
from tests.simulator.render.scenes import quad

XS, YS = np.arange(-60, 60), np.arange(-60, 60)[:, None]


def record(*arguments, **options):
    return np.array([quad(*arguments, **options)], QUAD)[0]


def nearest_texel(placement, x, y):
    u, v = position(placement, x, y)
    return u >> WEIGHT_BITS, v >> WEIGHT_BITS


def floats(low, high):
    return st.floats(low, high, width=32)


@given(floats(-1e6, 1e6))
def test_sine_and_cosine_agree_with_libm(degrees):
    radians = math.radians(degrees % 360)
    assert sin_cos(degrees) == pytest.approx((math.sin(radians), math.cos(radians)), abs=1e-12)


def test_right_angles_are_exact():
    sin, cos = sin_cos(np.array([0, 90, 180, 270, -90, 360 * 1000 + 90.0]))
    assert (sin.tolist(), cos.tolist()) == ([0, 1, 0, -1, -1, 1], [1, 0, -1, 0, 0, 0])


@given(
    floats(-9, 9), floats(-9, 9), floats(-400, 400), floats(4, 30), floats(-30, -4), floats(-0.5, 0.5), st.booleans()
)
def test_pixels_and_texels_are_those_of_the_inverse_transform(x, y, rotation, width, height, shear, turned):
    shape = record(x, y, rotation, (-5, 3, width, height), (0, 0, 7, 5), flags=ROTATED * turned)
    placement = place(shape, (1, 0, shear, 0.75, 2, -3), scale=1.5)
    game_y = ((YS + 0.5) / 1.5 + 3) / 0.75
    game_x = (XS + 0.5) / 1.5 - 2 - shear * game_y
    local = (game_x - x + 1j * (game_y - y)) * np.exp(-1j * math.radians(rotation))
    across, down = (local.real + 5) / width, (local.imag - 3) / height
    u, v = ((1 - down) * 7, across * 5) if turned else (across * 7, down * 5)
    clear = (abs(u - u.round()) > 0.02) & (abs(v - v.round()) > 0.02)  # of the edges, which snapping moves
    inside = (u > 0) & (u < 7) & (v > 0) & (v < 5)
    assert (covers(placement, XS, YS) == inside)[clear].all()
    column, row = nearest_texel(placement, XS, YS)
    assert ((column == np.floor(u)) & (row == np.floor(v)))[clear & inside].all()


def test_left_and_top_edges_count_and_right_and_bottom_ones_do_not():
    placement = place(record(2.5, 3.5, box=(0, 0, 4, 2)))
    assert placement[:4] == (2, 3, 6, 5)
    assert covers(placement, XS, YS).sum() == 8


@pytest.mark.parametrize("x", [10, 10.25, 10.5, 10.75, -7.5, 100_000.5])
def test_a_mirrored_quad_shows_each_column_once(x):
    placement = place(record(x, 0, box=(0, 0, -5, 1), source=(0, 0, 5, 1), flags=SMOOTH))
    columns, _ = nearest_texel(placement, np.arange(placement.left, placement.right), 0)
    assert columns.tolist() == [4, 3, 2, 1, 0]


def test_smooth_applies_unless_texels_map_one_to_one():
    shapes = [quad(0.3, 0, turn, (0, 0, size, 8), flags=SMOOTH) for turn, size in [(0, 8), (90, -8), (1, 8), (0, 9)]]
    assert place(np.array(shapes, QUAD)).smooth.tolist() == [False, False, True, True]
    assert not place(np.array(shapes, QUAD), crisp=True).smooth.any()


@pytest.mark.parametrize("field", ["x", "y", "rotation", "left", "top", "width", "height"])
@pytest.mark.parametrize("value", [math.nan, math.inf])
@pytest.mark.filterwarnings("error")
def test_a_quad_that_is_nowhere_covers_nothing(field, value):
    shape = record()
    shape[field] = value
    assert not covers(place(shape), XS, YS).any()
