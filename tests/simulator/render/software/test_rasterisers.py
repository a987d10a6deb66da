"""Both software rasterisers: against known pixels, against the release, and against each other on any data."""

import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.assets.images.image import Image
from engine.frame.display_list import BLENDS, DisplayList, State
from engine.frame.passes import BLEND_MODES, QUAD, REPEAT, ROTATED, SMOOTH, SOLID, KeptTarget, Pass, Target
from engine.graphics import reference
from tests.simulator.render import scenes
from tests.simulator.render.scenes import TEXTURES, WHITE, batch, mesh_scene, noise, quad, random_scene, scene, triangle

RELEASE_DIGEST = 3836129633  # of `scenes.digest`, by release 0.1.0


def compiled(frame, **options):
    return pytest.importorskip("simulator.render.software.compiled", exc_type=ImportError).rasterise(frame, **options)


@pytest.fixture(scope="module", params=[reference.rasterise, compiled], ids=["reference", "compiled"])
def rasterise(request):
    return request.param


def assert_same_bytes(frame):
    np.testing.assert_array_equal(compiled(frame), reference.rasterise(frame))


def test_quads_have_the_bytes_of_the_release(rasterise):
    assert scenes.digest(rasterise) == RELEASE_DIGEST


@settings(max_examples=100)
@given(st.integers(0, 2**32), st.booleans())
def test_they_agree_on_quads(seed, turn):
    assert_same_bytes(scenes.blended(random_scene(seed, turn), seed))


@settings(max_examples=100)
@given(st.integers(0, 2**32))
def test_they_agree_on_triangles(seed):
    assert_same_bytes(scenes.random_mesh_scene(seed))


@pytest.mark.parametrize("scale", [1, 3, 2.75])
def test_they_agree_on_quads_of_nearly_their_natural_size_on_the_edges_of_pixels(scale):
    random = np.random.default_rng(0)
    quads = []
    for _ in range(400):
        corner = random.integers(-9, 60, 2) + random.choice([0, 0.5, 0.5 + 1 / 512, 0.5 - 1 / 512, 0.5 + 1 / 256], 2)
        size = (40, 24) * (1 + random.choice([0, 0, 2e-6, -2e-6, 6e-6, 2e-5], 2))
        quads.append(quad(*corner / scale, 0, (0, 0, *size / scale), (0, 0, 40, 24), flags=random.choice([0, SMOOTH])))
    for start in range(0, len(quads), 4):
        assert_same_bytes(scene(quads[start : start + 4], scale=scale))


@pytest.mark.parametrize("make", [random_scene, scenes.random_mesh_scene])
def test_the_reference_gives_the_same_bytes_when_it_draws_in_parts(monkeypatch, make):
    frames = [make(seed) for seed in range(10)]
    expected = [reference.rasterise(frame) for frame in frames]
    monkeypatch.setattr(reference, "PIXELS_AT_ONCE", 97)
    for frame, picture in zip(frames, expected, strict=True):
        np.testing.assert_array_equal(reference.rasterise(frame), picture)


def test_they_agree_on_texels_brighter_than_their_alpha():
    texture = scenes.Growing()
    texture.texels = noise(8, 8).pixels
    for flags in BLENDS.values():
        quads = [quad(flags=flags), quad(20, 20, 10, flags=flags | SMOOTH)]
        assert_same_bytes(scene(quads, [texture], background=(200, 100, 250)))


@pytest.mark.parametrize("width", [1, 7, 10, 11, 32, 33, 1500, 21_900])
def test_they_agree_at_any_width(width):
    quads = [quad(-3, 0, turn, (0, 0, width + 9, 9), (0, 0, 40, 24), flags=SMOOTH) for turn in (0, 0.2)]
    assert_same_bytes(scene([*quads, quad(width - 5, 2)], size=(width, 7)))


odd_floats = st.floats(width=32) | st.floats(-80, 80, width=32) | st.sampled_from([0, 1, 1e7, -1e7, 2**-20])
odd_quads = st.builds(
    quad,
    *[odd_floats] * 3,
    st.tuples(*[odd_floats] * 4),
    st.tuples(*[st.integers(0, 12) | st.integers(0, 65535)] * 4),
    texture=st.integers(0, len(TEXTURES)),
    flags=st.integers(0, 31),
)
odd_states = st.builds(State, st.just(0), st.tuples(*[odd_floats] * 6), st.none() | st.tuples(*[odd_floats] * 4))


@settings(max_examples=100)
@given(st.lists(odd_quads, max_size=6), st.just(State(0)) | odd_states)
def test_they_agree_on_absurd_numbers(quads, state):
    assert_same_bytes(scene(quads, states=[state]))


odd_corners = st.tuples(*[st.tuples(odd_floats, odd_floats)] * 3)
odd_triangles = st.builds(
    triangle,
    odd_corners,
    odd_corners,
    source=st.tuples(*[st.integers(0, 12) | st.integers(0, 65535)] * 4),
    texture=st.integers(0, len(TEXTURES)),
    flags=st.integers(0, 31),
)


@settings(max_examples=100)
@given(st.lists(odd_triangles, min_size=1, max_size=4))
def test_they_agree_on_absurd_triangles(triangles):
    assert_same_bytes(mesh_scene(triangles))


def test_random_bytes_stay_inside_the_clip(rasterise):
    quads = np.frombuffer(bytearray(np.random.default_rng(0).bytes(QUAD.itemsize * 3000)), QUAD)
    quads["texture"] %= 6
    quads["source"] %= 12
    quads["flags"] &= SMOOTH | SOLID | ROTATED
    picture = rasterise(DisplayList(quads.tobytes(), TEXTURES, scenes.SIZE, states=[State(0, clip=(0, 0, 30, 50))]))
    assert picture[:, :30].any() and not picture[:, 30:].any()


@pytest.mark.parametrize(
    ("blend", "expected"),
    [("normal", [200, 100, 20]), ("additive", [255, 150, 40]), ("multiply", [178, 69, 20]), ("screen", [222, 130, 40])],
)
def test_blending(rasterise, blend, expected):
    color, background = (200, 100, 0, 128), (200, 100, 40)
    as_quad = scene([quad(color=color, flags=SOLID | BLENDS[blend])], background=background)
    as_mesh = mesh_scene(
        [triangle([(0, 0), (9, 0), (0, 9)], colors=[color] * 3, flags=SOLID)], blend, background=background
    )
    assert rasterise(as_quad)[0, 0].tolist() == rasterise(as_mesh)[0, 0].tolist() == expected


@settings(max_examples=40)
@given(st.integers(0, 2**32))
def test_they_agree_on_frames_of_several_passes_and_on_alpha(seed):
    frame = scenes.random_passes(seed)
    assert_same_bytes(frame)
    translucent = KeptTarget(frame.passes[:-1])
    assert_same_bytes(translucent)
    picture = compiled(translucent, alpha=True)
    np.testing.assert_array_equal(picture, reference.rasterise(translucent, alpha=True))
    assert (picture[..., :3] <= picture[..., 3:]).all()


@settings(max_examples=20)
@given(st.integers(0, 2**32))
def test_an_opaque_target_has_the_same_colours_with_alpha_as_without(rasterise, seed):
    frame = scenes.blended(random_scene(seed), seed)
    picture = rasterise(frame, alpha=True)
    np.testing.assert_array_equal(picture[..., :3], rasterise(frame))
    assert (picture[..., 3] == 255).all()


def composited(blend, source, under):
    """By the W3C's Compositing and Blending, which mixes straight colours. Both are straight RGBA from 0 to 1."""
    alpha = source[3]
    under_alpha = under[3]
    color = np.append(source[:3], 1)
    under_color = np.append(under[:3], 1)
    if blend == "additive":
        return np.minimum(color * alpha + under_color * under_alpha, 1)
    if blend.startswith("destination"):
        return under_color * under_alpha * (alpha if blend == "destination_in" else 1 - alpha)
    mixed = {"normal": color, "multiply": color * under_color, "screen": color + under_color - color * under_color}
    color = (1 - under_alpha) * color + under_alpha * mixed[blend]
    return color * alpha + under_color * under_alpha * (1 - alpha)


colors = st.tuples(*[st.integers(0, 255)] * 3, st.sampled_from([0, 255]) | st.integers(0, 255))


@pytest.mark.parametrize("blend", BLEND_MODES)
@settings(max_examples=25)
@given(source=colors, under=colors)
def test_each_blend_gives_the_standard_colour_and_alpha(rasterise, blend, source, under):
    batches = [batch(quad(color=under, flags=SOLID)), batch(quad(color=source, flags=SOLID), blend=blend)]
    pixel = rasterise(KeptTarget([Pass(Target((1, 1)), batches)]), alpha=True)[0, 0]
    expected = composited(blend, np.divide(source, 255), np.divide(under, 255)) * 255
    assert pixel == pytest.approx(expected, abs=2)


@pytest.mark.parametrize(
    ("blend", "expected"),
    [
        ("destination_in", [[128, 0, 100], [0, 128, 100], [0, 0, 200], [0, 0, 200]]),
        ("destination_out", [[0, 0, 200], [0, 0, 200], [0, 128, 100], [0, 128, 100]]),
    ],
)
def test_a_group_is_masked_and_faded_as_one_picture(rasterise, blend, expected):
    assert rasterise(scenes.masked_group(blend))[8, [7, 12, 17, 22]].tolist() == expected


def test_a_target_is_sampled_only_after_a_pass_of_the_same_frame_has_drawn_it(rasterise):
    target = Target((8, 8), (9, 0, 0, 9))
    doubling = Pass(target, [batch(quad(), blend="additive")], [target])
    frame = scene([quad()], [target])
    assert rasterise(replace(frame, earlier_passes=[doubling]))[0, 0, 0] == 9
    assert rasterise(replace(frame, earlier_passes=[doubling] * 3))[0, 0, 0] == 27
    assert not rasterise(frame).any()


def test_a_kept_target_is_drawn_once_and_only_if_it_is_sampled(rasterise):
    class Counted(list):
        reads = 0

        def __iter__(self):
            self.reads += 1
            return super().__iter__()

    batches = Counted([batch(quad(color=(0, 255, 0, 255), flags=SOLID))])
    kept = KeptTarget([Pass(Target((8, 8)), batches)])
    rasterise(scene([quad(flags=SOLID)], [kept]))
    assert batches.reads == 0
    for _ in range(3):
        assert rasterise(scenes.showing(kept))[6, 6].tolist() == [0, 255, 0]
    assert batches.reads == 1
    watched = weakref.ref(kept)
    del kept
    gc.collect()
    assert watched() is None


def square(side, repeats=1, **options):
    corners = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    return [triangle(corners[half] * side, corners[half] * repeats, **options) for half in ([0, 1, 2], [0, 2, 3])]


@pytest.mark.parametrize("flags", [0, SMOOTH, ROTATED, SMOOTH | ROTATED])
def test_two_triangles_look_like_a_quad(rasterise, flags):
    options = {"source": (3, 2, 8, 8), "flags": flags}
    expected = rasterise(scene([quad(box=(0, 0, 32, 32), **options)]))
    np.testing.assert_array_equal(rasterise(mesh_scene(square(32, **options))), expected)


@pytest.mark.parametrize("flags", [0, SMOOTH])
def test_a_repeating_texture_wraps_within_its_source_area(rasterise, flags):
    image = noise(12, 12, alpha=255)
    frame = mesh_scene(square(16, 4, source=(3, 5, 4, 4), flags=REPEAT | flags), textures=[image], size=(16, 16))
    np.testing.assert_array_equal(rasterise(frame), np.tile(image.pixels[5:9, 3:7, :3], (4, 4, 1)))


def test_smooth_sampling_blends_across_a_repeat(rasterise):
    image = Image(np.array([[[0, 0, 0, 255], [200, 200, 200, 255], [255, 0, 0, 255]]], np.uint8))
    frame = mesh_scene(square(8, 2, source=(0, 0, 2, 1), flags=REPEAT | SMOOTH), textures=[image], size=(8, 8))
    assert rasterise(frame)[0].tolist() == [[level] * 3 for level in (50, 50, 150, 150) * 2]


def test_colours_are_interpolated_between_corners(rasterise):
    colors = (0, 0, 0, 255), (200, 0, 0, 255), (0, 200, 0, 255)
    picture = rasterise(mesh_scene([triangle([(0, 0), (20, 0), (0, 10)], colors=colors, flags=SOLID)]))
    assert picture[2, 4].tolist() == [45, 50, 0]


def test_a_triangle_has_the_pixels_on_its_top_and_left_edges_only(rasterise):
    picture = rasterise(mesh_scene([triangle([(0.5, 0.5), (3.5, 0.5), (0.5, 3.5)], colors=[WHITE] * 3, flags=SOLID)]))
    assert np.argwhere(picture[..., 0]).tolist() == [[0, 0], [0, 1], [0, 2], [1, 0], [1, 1], [2, 0]]


@settings(max_examples=12)
@given(st.integers(0, 2**32), st.sampled_from([1, 2, 256, 1000]))
def test_triangles_that_share_an_edge_leave_no_seam_and_do_not_overlap(rasterise, seed, grid):
    assert (rasterise(scenes.triangle_wall(seed, grid)) == 50).all()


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
def test_texels_land_unchanged(rasterise, options, upright):
    image = noise(5, 5, alpha=255)
    frame = scene([quad(**{"box": (0, 0, 5, 5), "source": (0, 0, 5, 5), **options})], [image], (5, 5))
    np.testing.assert_array_equal(rasterise(frame), upright(image.pixels)[..., :3])


def test_smooth_sampling_is_bilinear(rasterise):
    image = Image(np.array([[[0, 0, 0, 255], [200, 200, 200, 255]]], np.uint8))
    frame = scene([quad(box=(0, 0, 4, 1), source=(0, 0, 2, 1), flags=SMOOTH)], [image], (4, 1))
    assert rasterise(frame)[0, :, 0].tolist() == [0, 50, 150, 200]


@settings(max_examples=10)
@given(st.sampled_from([0, 45, 90]) | st.floats(0, 360, width=32), st.sampled_from([35, 35.5, 35.3]))
def test_neighbours_leave_no_seam_and_do_not_overlap(rasterise, rotation, x):
    assert (rasterise(scenes.tiles(rotation, x, x - 10)) == 50).all()


def test_edges_have_no_dark_fringe(rasterise):
    assert (rasterise(scenes.white_on_white()) == 255).all()


@pytest.mark.parametrize("rotation", [0, 33])
def test_nothing_bleeds_in_from_the_atlas(rasterise, rotation):
    colors = np.unique(rasterise(scenes.green_in_red_atlas(rotation)).reshape(-1, 3), axis=0)
    assert colors.tolist() == [[0, 0, 0], [0, 255, 0]]


def test_the_caller_owns_the_picture(rasterise):
    first = rasterise(scene([], scale=2, background=(1, 2, 3)))
    rasterise(scene([], scale=2))
    assert (first.shape, first.dtype, first.flags.c_contiguous) == ((100, 140, 3), "u1", True)
    assert (first == (1, 2, 3)).all()


def test_a_revised_texture_is_read_again_and_none_is_kept_alive(rasterise):
    texture = scenes.Growing()
    rasterise(scene([quad()], [texture]))
    texture.grow()
    picture = rasterise(scene([quad(source=(0, 8, 8, 8))], [texture]))
    np.testing.assert_array_equal(picture, rasterise(scene([quad()], [noise(8, 8, 1)])))
    watched = weakref.ref(texture)
    del texture
    gc.collect()
    assert watched() is None
