"""OpenGL and WebGL against the reference rasteriser.

The tolerance: no channel differs by more than 3 of 255, except that in a scene with triangles, or quads at odd angles,
a few pixels in 1,000 may lie on the other side of an edge.
"""

import math
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pytest

from engine import Canvas, Gradient, Rect, Sprite, render_image
from engine.errors import PocketsimError
from engine.frame.display_list import State
from engine.frame.passes import BLEND_MODES, ROTATED, SMOOTH, SOLID, KeptTarget, Pass, Target
from engine.graphics.painter import Painter
from engine.graphics.reference import rasterise
from simulator.render.gpu.encoding import MANY_QUADS, NEAREST_QUADS, QUADS, RECORDS_A_CALL, gpu_batches
from tests.simulator.render import in_gl, scenes
from tests.simulator.render.in_browser import WebGLPage, chromium
from tests.simulator.render.scenes import batch, quad, random_scene, scene


@pytest.fixture(scope="module")
def run(display):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), in_gl.use_display, [display]) as process:
        yield lambda function, *arguments: process.submit(function, *arguments).result(timeout=120)


@pytest.fixture(scope="module")
def webgl():
    with chromium() as browser:
        yield WebGLPage(browser.new_page())


@pytest.fixture(
    params=[
        pytest.param("opengl", marks=pytest.mark.window),
        pytest.param("webgl", marks=[pytest.mark.browser, pytest.mark.slow]),
    ]
)
def draw(request):
    if request.param == "opengl":
        return partial(request.getfixturevalue("run"), in_gl.draw)
    return request.getfixturevalue("webgl").draw


def share_wrong(picture, expected):
    assert picture.shape == expected.shape
    return (np.abs(picture.astype(int) - expected).max(axis=2) > 3).mean()


def assert_close(picture, expected):
    assert share_wrong(picture, expected) == 0


def test_axis_aligned_quads_match(draw):
    for seed in range(40):
        frame = scenes.blended(random_scene(seed, turn=False), seed)
        assert_close(draw(frame), rasterise(frame))


@pytest.mark.parametrize("make", [random_scene, scenes.random_mesh_scene])
def test_rotated_quads_and_triangles_match(draw, make):
    assert np.mean([share_wrong(draw(frame), rasterise(frame)) for frame in map(make, range(40))]) < 0.003


def crowd(seed, scale=1, last=()):
    """Enough quads to be looked over for the cheaper program, none of which needs filtering, and then `last`."""
    random = np.random.default_rng(seed)
    quads = []
    for _ in range(MANY_QUADS):
        x, y = np.round(random.uniform(-5, 70, 2) * 4) / 4
        width, height = random.choice([1, -1], 2) * (9, 6) / scale
        quads.append(quad(x, y, box=(0, 0, width, height), source=(3, 2, 9, 6), flags=SMOOTH))
        quads.append(quad(y, x, 90, (0, 0, 2.5, 7), color=(9, 200, 90, 150), flags=random.choice([0, SOLID, ROTATED])))
    return scene([*quads, *last], scale=scale)


@pytest.mark.parametrize("scale", [1, 2, 3])
def test_a_batch_that_needs_no_filtering_has_the_cheaper_program_and_matches(draw, scale):
    frame = crowd(scale, scale)
    assert [each.program for each in gpu_batches(frame.passes[-1])] == [NEAREST_QUADS]
    assert_close(draw(frame), rasterise(frame))


@pytest.mark.parametrize(
    "fields",
    [
        {"rotation": 1},
        {"box": (0, 0, 8.5, 8)},
        {"box": (0, 0, 8, 7)},
        {"box": (0, 0, 8, 4), "source": (0, 0, 8, 4), "flags": SMOOTH | ROTATED},
    ],
)
def test_one_filtered_quad_keeps_its_batch_from_the_cheaper_program(fields):
    frame = crowd(0, last=[quad(**{"flags": SMOOTH, **fields})])
    assert [each.program for each in gpu_batches(frame.passes[-1])] == [QUADS]


def test_a_run_too_long_for_one_draw_call_is_drawn_whole(draw):
    count = 2 * RECORDS_A_CALL + 5
    dots = [quad(at % 200, at // 200, box=(0, 0, 1, 1), source=(at % 40, at % 23, 1, 1)) for at in range(count)]
    frame = scene(dots, size=(200, 170))
    expected = np.zeros((170 * 200, 3), np.uint8)
    expected[:count] = scenes.TEXTURES[0].texels[np.arange(count) % 23, np.arange(count) % 40, :3]
    assert_close(draw(frame), expected.reshape(170, 200, 3))


@pytest.mark.parametrize("stretch", [1, 2, 3, -2])
def test_crisp_art_takes_the_same_texels_on_a_long_screen_when_pixels_lie_between_two(draw, stretch):
    length = 2556 // abs(stretch)
    texture = scenes.noise(4, length, alpha=255)
    strip = quad(10.5, 2555.5 if stretch < 0 else 0.5, 0, (0, 0, 4 * stretch, length * stretch), (0, 0, 4, length))
    frame = scene([strip], [texture], size=(24, 2556))
    assert_close(draw(frame), rasterise(frame))


def test_composites_drawn_images_gradients_and_smooth_edges_match(draw):
    badge = render_image((16, 16), lambda canvas: canvas.circle((8, 8), 8, Gradient("gold", "red", 45)))
    painter = Painter()
    painter.begin(Rect(0, 0, 60, 40))
    canvas = Canvas(painter)
    canvas.clear(Gradient("navy", "sienna"))
    with canvas.composite(alpha=0.7, mask=lambda canvas: canvas.arc((30, 20), 19, 30, 330)):
        canvas.rect((5, 5, 50, 30), "white")
        with canvas.composite(blend="multiply", mask=Sprite(badge, 20, 20), invert=True):
            canvas.polygon([(2, 3), (55, 10), (20, 38)], "teal", smooth=True)
    canvas.draw(Sprite(badge, 48, 20))
    frame = painter.finish()
    assert_close(draw(frame), rasterise(frame))


def test_frames_of_several_passes_match(draw):
    for seed in range(25):
        frame = scenes.random_passes(seed, turn=False)
        assert share_wrong(draw(frame), rasterise(frame)) == 0, seed
    frames = [scenes.random_passes(seed) for seed in range(15)]
    assert np.mean([share_wrong(draw(frame), rasterise(frame)) for frame in frames]) < 0.003


@pytest.mark.parametrize("blend", BLEND_MODES)
def test_each_blend_matches_on_a_translucent_target_where_primitives_overlap(draw, blend):
    under = batch(quad(box=(0, 0, 40, 24), source=(0, 0, 40, 24)))
    over = [quad(x, 4, box=(0, 0, 40, 24), source=(0, 0, 40, 24)) for x in (10, 17)]
    turned = quad(5, 30, 90, (-25, -30, 20, 20), color=(200, 90, 10, 180), flags=SOLID)
    target = Target(scenes.SIZE)
    passes = [Pass(target, [under, batch(*over, turned, blend=blend, clip=(0, 7, 50, 26))], scenes.TEXTURES)]
    for background in (0, 0, 0), (255, 255, 255):  # black shows the colour, and white then shows the alpha
        frame = scene([scenes.whole(scenes.SIZE)], [target], background=background, earlier_passes=passes)
        assert_close(draw(frame), rasterise(frame))


def test_a_target_that_this_frame_has_not_drawn_is_left_out(draw):
    frame = scenes.masked_group("destination_in")
    draw(frame)
    assert (draw(scene([scenes.whole((20, 10))], frame.textures, background=(1, 2, 3))) == (1, 2, 3)).all()


@pytest.mark.window
def test_opengl_gives_the_alpha_of_the_reference(run):
    for seed in range(20):
        kept = KeptTarget([scenes.random_pass(seed, turn=False)])
        assert_close(run(in_gl.draw_with_alpha, kept), rasterise(kept, alpha=True))


@pytest.mark.window
def test_passes_and_clips_are_upright_in_the_window(run):
    for seed in range(5):
        frame = scenes.random_passes(seed, turn=False)
        assert_close(run(in_gl.draw_in_window, frame), rasterise(frame))


@pytest.mark.window
def test_opengl_reuses_targets_and_then_releases_them(run):
    assert run(in_gl.allocations_and_objects_of_targets) == (2, 4, 0)


@pytest.mark.window
def test_opengl_draws_a_kept_target_once_and_releases_it_with_its_owner(run):
    assert run(in_gl.passes_and_objects_of_a_kept_target) == (2 + 3, 2, 0)


@pytest.mark.browser
@pytest.mark.slow
def test_webgl_reuses_targets_and_then_releases_them(webgl):
    empty = scene([], [])
    webgl.draw(empty, times=120)
    before = webgl.objects
    for _ in range(3):
        webgl.draw(scenes.masked_group("destination_in"))
    assert webgl.objects == before + 4
    webgl.draw(empty, times=120)
    assert webgl.objects == before


@pytest.mark.browser
@pytest.mark.slow
def test_webgl_draws_a_kept_target_once_and_again_after_a_lost_context(webgl):
    empty = scene([], [])
    frame = scenes.showing(KeptTarget(scenes.masked_group("destination_out").passes[:-1]))
    before = webgl.uploads
    assert_close(webgl.draw(frame, times=130), rasterise(frame))
    assert webgl.uploads == before + 1

    webgl.lose_context()
    webgl.restore_context()
    assert_close(webgl.draw(frame, times=120), rasterise(frame))
    assert webgl.uploads == before + 2
    during = webgl.objects
    webgl.draw(empty, times=60)
    assert webgl.objects == during - 2


@pytest.mark.window
@pytest.mark.parametrize("device", ["iphone", "iphone-4"])
def test_a_games_frame_matches(run, device):
    assert share_wrong(run(in_gl.draw_engine_frame, device), rasterise(scenes.engine_frame(device))) < 0.001


def test_a_letterboxed_frame_matches(draw):
    frame = scene([quad(-5, -5, box=(0, 0, 99, 99), flags=SOLID), quad(3, 3)], scale=2, letterbox=(0, 11, 140, 122))
    assert_close(draw(frame), rasterise(frame))


def test_it_leaves_out_what_the_rasteriser_leaves_out(draw):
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
    frame = scene(quads, states=[State(0), State(len(quads) - 1, clip=(6, 6, 2, 2))])
    assert (rasterise(frame) == (0, 0, 90)).all()
    assert (draw(frame) == (0, 0, 90)).all()


def test_no_seams(draw):
    for rotation in 0, 17, 45, 90, 200.5:
        for x in 35, 35.5, 35.3:
            assert (draw(scenes.tiles(rotation, x, x - 10)) == 50).all(), (rotation, x)
    for grid in 1, 2, 256, 1000:
        assert (draw(scenes.triangle_wall(grid, grid)) == 50).all(), grid


def test_no_dark_fringe(draw):
    assert draw(scenes.white_on_white()).min() >= 254


@pytest.mark.parametrize("rotation", [0, 33])
def test_no_bleeding(draw, rotation):
    assert draw(scenes.green_in_red_atlas(rotation)).max(axis=(0, 1)).tolist() == [0, 255, 0]


@pytest.mark.browser
@pytest.mark.slow
def test_webgl_asks_for_a_texture_once_for_each_revision_and_again_after_a_lost_context(webgl):
    texture, before = scenes.Growing(), webgl.uploads
    for _ in range(3):
        webgl.draw(scene([quad()], [texture]))
    texture.grow()
    frame = scene([quad(source=(0, 8, 8, 8))], [texture])
    assert_close(webgl.draw(frame), rasterise(frame))
    assert webgl.uploads == before + 2

    webgl.lose_context()
    assert webgl.draw(frame) is None
    webgl.restore_context()
    assert_close(webgl.draw(frame), rasterise(frame))
    assert webgl.uploads == before + 3


@pytest.mark.window
def test_an_offscreen_picture_is_upright_in_the_window_and_can_be_drawn_over(run):
    display_list, overlay = random_scene(3, turn=False), scene([quad(2, 4, flags=SOLID)])
    expected = rasterise(display_list)
    expected[4:12, 2:10] = 255
    assert_close(run(in_gl.through_offscreen_to_window, display_list, overlay), expected)


@pytest.mark.window
def test_a_texture_is_uploaded_once_for_each_revision(run):
    uploads, picture = run(in_gl.uploads_and_picture_of_a_growing_texture)
    assert uploads == 2
    assert_close(picture, rasterise(scene([quad()], [scenes.noise(8, 8, 1)])))


@pytest.mark.window
def test_gl_objects_go_with_their_owners(run):
    before, during, after = run(in_gl.live_objects_before_during_and_after)
    assert (during, after) == (before + 7, before)


@pytest.mark.window
def test_a_driver_that_refuses_the_shaders_gets_one_clear_error(run):
    with pytest.raises(PocketsimError, match=r"(?s)shaders .+ --headless"):
        run(in_gl.link_a_broken_shader)
