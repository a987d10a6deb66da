"""OpenGL against the rasteriser.

The tolerance: no channel differs by more than 3 of 255, except that in a scene with quads at odd angles one pixel in
1,000 may lie on the other side of an edge.
"""

import math
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import numpy as np
import pytest

from engine.errors import PocketsimError
from engine.graphics.display_list import SOLID, State
from simulator.render.software import rasterise
from simulator.render.tables import count_draw_calls
from tests.simulator.render import in_gl, scenes
from tests.simulator.render.scenes import quad, random_scene, scene

pytestmark = pytest.mark.window


@pytest.fixture(scope="module")
def run(display):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), in_gl.use_display, [display]) as process:
        yield lambda function, *arguments: process.submit(function, *arguments).result(timeout=120)


def assert_close(picture, expected, turned=False):
    assert picture.shape == expected.shape
    wrong = np.abs(picture.astype(int) - expected).max(axis=2) > 3
    assert wrong.mean() <= (0.001 if turned else 0), np.argwhere(wrong)[:10]


@pytest.mark.parametrize("turned", [False, True])
def test_it_matches_the_rasteriser(run, turned):
    for seed in range(100):
        display_list = random_scene(seed, turned)
        assert_close(run(in_gl.draw, display_list), rasterise(display_list), turned)


@pytest.mark.parametrize("device", ["iphone", "iphone-4"])
def test_it_matches_the_rasteriser_on_a_games_frame(run, device):
    assert_close(run(in_gl.draw_engine_frame, device), rasterise(scenes.engine_frame(device)), turned=True)


def test_it_leaves_out_what_the_rasteriser_leaves_out(run):
    quads = [
        quad(box=(-1e7, -1e7, 2e7, 2e7), color=(0, 0, 90, 255), flags=SOLID),
        quad(math.nan),
        quad(rotation=math.inf),
        quad(box=(0, 0, 1e30, 8)),
        quad(box=(0, 0, 0, 8)),
        quad(source=(0, 0, 0, 8)),
        quad(source=(36, 0, 8, 8)),
        quad(texture=99),
        quad(flags=SOLID),
    ]
    display_list = scene(quads, states=[State(0), State(len(quads) - 1, clip=(6, 6, 2, 2))])
    assert (rasterise(display_list) == (0, 0, 90)).all()
    assert (run(in_gl.draw, display_list) == (0, 0, 90)).all()


@pytest.mark.parametrize("rotation", [0, 17, 45, 90, 200.5])
@pytest.mark.parametrize("x", [35, 35.5, 35.3])
def test_no_seams(run, rotation, x):
    assert (run(in_gl.draw, scenes.tiles(rotation, x, x - 10)) == 50).all()


def test_no_dark_fringe(run):
    assert run(in_gl.draw, scenes.white_on_white()).min() >= 254


@pytest.mark.parametrize("rotation", [0, 33])
def test_no_bleeding(run, rotation):
    assert run(in_gl.draw, scenes.green_in_red_atlas(rotation)).max(axis=(0, 1)).tolist() == [0, 255, 0]


def test_it_makes_the_draw_calls_that_it_counts(run):
    display_list = random_scene(1, count=40)
    assert run(in_gl.counted_draw_calls, display_list) == (count_draw_calls(display_list),) * 2
    one_texture = scene([quad(flags=flags) for flags in range(16)], states=random_scene(1).states)
    assert run(in_gl.counted_draw_calls, one_texture) == (1, 1)


def test_an_offscreen_picture_is_upright_in_the_window_and_can_be_drawn_over(run):
    display_list, overlay = random_scene(3, turn=False), scene([quad(2, 4, flags=SOLID)])
    expected = rasterise(display_list)
    expected[4:12, 2:10] = 255
    assert_close(run(in_gl.through_offscreen_to_window, display_list, overlay), expected)


def test_a_texture_is_uploaded_once_for_each_revision(run):
    uploads, picture = run(in_gl.uploads_and_picture_of_a_growing_texture)
    assert uploads == 2
    assert_close(picture, rasterise(scene([quad()], [scenes.noise(8, 8, 1)])))


def test_gl_objects_go_with_their_owners(run):
    before, during, after = run(in_gl.live_objects_before_during_and_after)
    assert (during, after) == (before + 7, before)


def test_a_driver_that_refuses_the_shaders_gets_one_clear_error(run):
    with pytest.raises(PocketsimError, match=r"(?s)shaders .+ --headless"):
        run(in_gl.link_a_broken_shader)
