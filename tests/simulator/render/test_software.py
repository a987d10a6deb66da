"""The rasteriser: against known pixels, against its oracle, and on any data at all."""

import gc
import weakref

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.assets.image import Image
from engine.graphics.display_list import ADDITIVE, QUAD, ROTATED, SMOOTH, SOLID, DisplayList, State
from simulator.render.software import rasterise
from simulator.render.workspace import MAX_JOBS, MAX_SPANS, MAX_WAITING, workspace
from tests.simulator.render import oracle, scenes
from tests.simulator.render.scenes import TEXTURES, noise, quad, random_scene, scene

FULL = {"box": (0, 0, *scenes.SIZE), "source": (0, 0, *scenes.SIZE)}


def assert_as_oracle(display_list):
    np.testing.assert_array_equal(rasterise(display_list), oracle.draw(display_list))


@settings(max_examples=150)
@given(st.integers(0, 2**32), st.booleans())
def test_it_equals_the_oracle(seed, turn):
    assert_as_oracle(random_scene(seed, turn))


def test_it_equals_the_oracle_across_blocks_of_quads():
    assert_as_oracle(random_scene(3, count=400))


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("turned", [0.1, 0.9])
def test_it_equals_the_oracle_where_sprites_hide_each_other(seed, turned):
    assert_as_oracle(scenes.pile(seed, (90 + seed, 80), 60, turned))


@pytest.mark.parametrize("width", [55, 56, 57, 63, 64, 65, 112, 113, 200])
def test_a_stretched_sprite_hides_exactly_its_opaque_pixels_at_any_offset(width):
    pixels = np.full((3, 2, 4), 255, np.uint8)
    pixels[1, 1, 3] = 90
    behind = quad(0, 0, 0, (0, 0, 230, 54), (0, 0, 40, 24), flags=SMOOTH)
    bars = [quad(x, 6 * x, 0, (0, 0, width, 6), (0, 0, 2, 3), texture=1) for x in range(9)]
    assert_as_oracle(scene([behind, *bars], [TEXTURES[0], Image(pixels)], (230, 54)))


def test_more_samples_than_can_wait_are_taken_in_their_turn():
    size = (250, 200)
    veils = [quad(-9, -9, turn / 9, (0, 0, 300, 250), (0, 0, 40, 24), flags=SMOOTH) for turn in range(9)]
    assert len(veils) * size[0] * size[1] * 4 > 1.5 * MAX_WAITING
    assert_as_oracle(scene(veils, size=size))


def test_more_spans_than_one_list_holds_are_all_drawn():
    size = (70, 200)
    bars = [quad(x % 70, 0, 0, (0, 0, 1, 200), color=(1, 2, 3, 255), flags=SOLID | ADDITIVE) for x in range(70 * 12)]
    assert len(bars) * size[1] > 2 * MAX_SPANS
    assert (rasterise(scene(bars, size=size)) == (12, 24, 36)).all()


def test_it_equals_the_oracle_from_band_to_band():
    size = (1100, 150)
    assert len(workspace(size[0]).band) < size[1] / 4
    pile = scenes.pile(0, size, 40)
    half = quad(0, 40, 0, (0, 0, 1100, 70), flags=SOLID)  # fills one band, and parts of its neighbours
    turned = quad(500, 75, 20, (-90, -90, 180, 180), (0, 0, 90, 80), flags=SMOOTH)
    assert_as_oracle(scene([*pile.quads[:20], *scene([half, turned]).quads, *pile.quads[20:]], pile.textures, size))


def test_more_quads_than_one_list_of_jobs_holds_are_all_drawn_in_order():
    dots = np.tile(scene([quad(box=(0, 0, 1, 1), source=(0, 0, 1, 1), texture=4)]).quads, 3 * MAX_JOBS)
    dots["x"], dots["y"] = np.random.default_rng(0).integers(0, 50, (2, len(dots)))
    dots["source"][:, 0] = np.arange(len(dots)) % 70
    dots["color"][:, 3] = 254  # so that none hides another
    picture = rasterise(scene(dots))
    for x, y in [(0, 0), (7, 31), (49, 49)]:
        expected = oracle.draw(scene(dots[(dots["x"] == x) & (dots["y"] == y)]))
        assert picture[y, x].tolist() == expected[y, x].tolist()
    dots["flags"], dots["color"], dots["texture"] = ADDITIVE | SOLID, (1, 1, 1, 255), 0
    assert rasterise(scene(dots))[..., 0].sum() == len(dots)


@pytest.mark.parametrize("width", [1, 7, 8, 9, 10, 15, 16, 17, 1500])
def test_it_equals_the_oracle_at_any_width(width):
    quads = [quad(-3, 0, turn, (0, 0, width + 9, 9), (0, 0, 40, 24), flags=SMOOTH) for turn in (0, 0.2)]
    assert_as_oracle(scene([*quads, quad(width - 5, 2)], size=(width, 7)))


odd_floats = st.floats(width=32) | st.floats(-80, 80, width=32) | st.sampled_from([0, 1, 1e7, -1e7, 2**-20])
odd_quads = st.builds(
    quad,
    *[odd_floats] * 3,
    st.tuples(*[odd_floats] * 4),
    st.tuples(*[st.integers(0, 12) | st.integers(0, 65535)] * 4),
    texture=st.integers(0, len(TEXTURES)),
    flags=st.integers(0, 15),
)
odd_states = st.builds(State, st.just(0), st.tuples(*[odd_floats] * 6), st.none() | st.tuples(*[odd_floats] * 4))


@settings(max_examples=200)
@given(st.lists(odd_quads, max_size=6), st.just(State(0)) | odd_states)
def test_it_equals_the_oracle_on_absurd_numbers(quads, state):
    assert_as_oracle(scene(quads, states=[state]))


@pytest.mark.parametrize("starts", [(), (0,), (5,), (-3, 900, 2), (0, 10**9)])
def test_random_bytes_and_disordered_states_stay_inside_the_clip(starts):
    quads = np.frombuffer(bytearray(np.random.default_rng(0).bytes(QUAD.itemsize * 3000)), QUAD)
    quads["texture"] %= 6
    quads["source"] %= 12
    states = [State(start, clip=(0, 0, 30, 50)) for start in starts]
    picture = rasterise(DisplayList(quads.tobytes(), TEXTURES, scenes.SIZE, states=states))
    assert picture[:, :30].any()
    assert picture[:, 30:].any() == (not starts)


@pytest.mark.parametrize(
    ("options", "upright"),
    [
        ({}, lambda pixels: pixels),
        ({"x": 5, "box": (0, 0, -5, 5)}, np.fliplr),
        ({"x": 5, "rotation": 90}, lambda pixels: np.rot90(pixels, -1)),
        ({"flags": ROTATED}, np.rot90),
        ({"x": 0.3, "y": -0.4, "flags": SMOOTH}, lambda pixels: pixels),
    ],
)
def test_texels_land_unchanged(options, upright):
    image = noise(5, 5, alpha=255)
    display_list = scene([quad(**{"box": (0, 0, 5, 5), "source": (0, 0, 5, 5), **options})], [image], (5, 5))
    np.testing.assert_array_equal(rasterise(display_list), upright(image.pixels)[..., :3])


@pytest.mark.parametrize(("flags", "expected"), [(0, [200, 100, 20]), (ADDITIVE, [255, 150, 40])])
def test_blending(flags, expected):
    display_list = scene([quad(color=(200, 100, 0, 128), flags=SOLID | flags)], background=(200, 100, 40))
    assert rasterise(display_list)[0, 0].tolist() == expected


def test_smooth_sampling_is_bilinear():
    image = Image(np.array([[[0, 0, 0, 255], [200, 200, 200, 255]]], np.uint8))
    display_list = scene([quad(box=(0, 0, 4, 1), source=(0, 0, 2, 1), flags=SMOOTH)], [image], (4, 1))
    assert rasterise(display_list)[0, :, 0].tolist() == [0, 50, 150, 200]


@pytest.mark.parametrize(
    "cover",
    [
        quad(**FULL, texture=4),
        quad(**FULL, flags=SOLID),
        quad(**FULL, texture=4, flags=ADDITIVE),
        quad(**FULL, texture=4, color=(255, 255, 255, 200)),
        quad(1, **FULL, texture=4),
        quad(35, -20, 45, (0, 0, 60, 60), flags=SOLID),
        quad(box=FULL["box"]),  # a texture with holes
        quad(box=FULL["box"], source=(1, 0, 70, 50), texture=4),  # a source out of range
    ],
)
def test_only_what_is_hidden_is_skipped(cover):
    assert_as_oracle(scene([quad(**FULL, color=(9, 200, 9, 255), flags=SOLID), quad(3, 3), cover, quad(20, 20)]))


@given(st.sampled_from([0, 45, 90]) | st.floats(0, 360, width=32), st.sampled_from([35, 35.5, 35.3]))
def test_neighbours_leave_no_seam_and_do_not_overlap(rotation, x):
    assert (rasterise(scenes.tiles(rotation, x, x - 10)) == 50).all()


def test_edges_have_no_dark_fringe():
    assert (rasterise(scenes.white_on_white()) == 255).all()


@pytest.mark.parametrize("rotation", [0, 33])
def test_nothing_bleeds_in_from_the_atlas(rotation):
    colors = np.unique(rasterise(scenes.green_in_red_atlas(rotation)).reshape(-1, 3), axis=0)
    assert colors.tolist() == [[0, 0, 0], [0, 255, 0]]


def test_the_caller_owns_the_picture():
    first = rasterise(scene([], scale=2, background=(1, 2, 3)))
    rasterise(scene([], scale=2))
    assert (first.shape, first.dtype, first.flags.c_contiguous, first.flags.owndata) == (
        (100, 140, 3),
        "u1",
        True,
        True,
    )
    assert (first == (1, 2, 3)).all()


def test_a_revised_texture_is_read_again_and_none_is_kept_alive():
    texture = scenes.Growing()
    rasterise(scene([quad()], [texture]))
    texture.grow()
    assert_as_oracle(scene([quad(source=(0, 8, 8, 8))], [texture]))
    reference = weakref.ref(texture)
    del texture
    gc.collect()
    assert reference() is None
