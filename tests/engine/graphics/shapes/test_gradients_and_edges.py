import math

import numpy as np
import pytest

from engine import Gradient, PocketsimError
from tests.spies import drawing


def pixels(draw, **options):
    return drawing(draw, **options).screenshot().astype(int)


@pytest.mark.parametrize("degrees", [90, 0, 45, 200])
@pytest.mark.parametrize("shape", ["rect", "circle"])
@pytest.mark.parametrize("outline", [0, 6])
def test_a_gradient_runs_across_the_shape_that_a_plain_colour_fills(shape, outline, degrees):
    def draw(color):
        if shape == "rect":
            return pixels(lambda canvas: canvas.rect((10, 20, 80, 60), color, radius=12, outline=outline))
        return pixels(lambda canvas: canvas.circle((50, 50), 40, color, outline=outline))

    cos = math.cos(math.radians(degrees))
    sin = math.sin(math.radians(degrees))
    y, x = np.mgrid[:480, :320] - 49.5
    length = 80 * abs(cos) + 60 * abs(sin) if shape == "rect" else 80
    along = ((x * cos + y * sin) / length + 0.5).clip(0, 1)
    expected = draw("white") * np.dstack([1 - along, 0 * along, along])
    assert np.abs(draw(Gradient("red", "blue", degrees)) - expected).max() <= 3


def test_a_clear_end_lends_no_colour():
    picture = pixels(lambda canvas: canvas.clear(Gradient("red", (0, 255, 0, 0))))
    assert np.abs(picture[240, 100] - (127, 0, 0)).max() <= 1


@pytest.mark.parametrize(("start", "end", "outline"), [(0, 90, 0), (90, 0, 10), (-90, 200, 0), (30, 900, 10)])
def test_an_arc_has_the_area_of_its_angle(start, end, outline):
    picture = pixels(lambda canvas: canvas.arc((60, 60), 40, start, end, outline=outline, alpha=0.5))[..., 0]
    whole = math.pi * (40**2 - (30**2 if outline else 0))
    assert picture.sum() / 128 == pytest.approx(whole * min(abs(end - start) / 360, 1), rel=0.01)
    assert picture.max() == picture[85, 85] == 128  # degrees run clockwise from the right


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("style", ["fill", "outline", "line"])
def test_smooth_edges_are_the_average_of_a_larger_picture(style, seed):
    points = np.random.default_rng(seed).uniform(0, 40, (3 + 2 * seed, 2))

    def draw(smooth, scale):
        def render(canvas):
            with canvas.transform(-5 * scale, -5 * scale, scale=scale):
                if style == "line":
                    canvas.polyline(points, width=3, smooth=smooth)
                else:
                    canvas.polygon(points, outline=2 * (style == "outline"), smooth=smooth)

        return pixels(render)[: 40 * scale, : 40 * scale, 0]

    expected = draw(False, 8).reshape(40, 8, 40, 8).mean(axis=(1, 3))
    assert np.abs(draw(True, 1) - expected).max() <= 40


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda canvas: canvas.clear(Gradient("red", "bleu")), "'bleu' is not a colour"),
        (lambda canvas: canvas.clear(Gradient("red", "blue", math.nan)), "degrees is nan"),
        (lambda canvas: canvas.circle((math.inf, 0), 5, Gradient("red", "blue")), "x is inf"),
        (lambda canvas: canvas.text("Hi", color=Gradient("red", "blue")), "only canvas.clear, rect and circle"),
        (lambda canvas: canvas.arc((0, 0), 5, 0, math.nan), "end is nan"),
    ],
)
def test_bad_arguments_are_named(draw, message):
    with pytest.raises(PocketsimError, match=message):
        drawing(draw)
