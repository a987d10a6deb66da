import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Image, Mesh, PocketsimError, Sprite
from simulator import HardwareLimitError
from tests.engine.graphics.pictures import FLAG, assert_only, look, opaque, packed_flag, showing

TWO = [(0, 1, 2), (0, 2, 3)]


def box(left, top, width, height):
    return [(left, top), (left + width, top), (left + width, top + height), (left, top + height)]


def test_an_image_is_stretched_over_the_vertices():
    assert_only(look(showing(lambda: Mesh(opaque(FLAG), box(30, 40, 20, 10), TWO))), FLAG, 30, 40)


@pytest.mark.parametrize("rotated", [False, True])
def test_uvs_run_across_an_atlas_frame_as_it_was_before_packing(rotated):
    mesh = showing(lambda: Mesh(packed_flag(rotated), box(30, 40, 30, 16), TWO, uvs=box(0, 0, 1, 1)))
    sprite = showing(lambda: Sprite(packed_flag(rotated), 30, 40, anchor="top_left"))
    np.testing.assert_array_equal(look(mesh), look(sprite))


@given(st.integers(0, 1 << 32))
def test_triangles_that_share_edges_neither_overlap_nor_leave_a_seam(seed):
    grid = np.stack(np.meshgrid(np.arange(6), np.arange(6)), axis=-1) * 20.0 + 10
    grid[1:-1, 1:-1] += np.random.default_rng(seed).integers(-16, 17, (4, 4, 2)) / 4
    cells = [row * 6 + column for row in range(5) for column in range(5)]
    triangles = [corners for at in cells for corners in ((at, at + 1, at + 7), (at, at + 6, at + 7))]
    picture = look(showing(lambda: Mesh(None, grid.reshape(-1, 2), triangles, alpha=0.5)))
    assert_only(picture, np.full((100, 100, 3), 128), 10, 10)


def test_colours_are_interpolated_and_the_arrays_can_be_changed():
    sim = showing(lambda: Mesh(None, box(0, 0, 256, 10), TWO, colors=["black", "red", "red", "black"]))
    np.testing.assert_allclose(look(sim)[5, :256, 0], np.arange(256), atol=1)
    sim.top.thing.vertices[:, 1] += 100
    sim.top.thing.colors[:] = 0, 255, 0, 255
    assert_only(look(sim), np.full((10, 256, 3), (0, 255, 0)), 0, 100)


def test_a_repeating_image_is_tiled_at_its_own_size():
    tile = np.random.default_rng(0).integers(0, 256, (8, 16, 3), np.uint8)
    sim = showing(lambda: Mesh(Image(tile), box(0, 0, 48, 32), TWO, repeat=True))
    assert_only(look(sim), np.tile(tile, (4, 3, 1)), 0, 0)
    assert sim.texture_bytes == 8 * 16 * 4


@pytest.mark.parametrize("device", ["iphone", "iphone-4"])
def test_early_phones_repeat_only_powers_of_two(device):
    with pytest.raises(HardwareLimitError, match=r"20×10.*powers of two"):
        showing(lambda: Mesh(opaque(FLAG), box(0, 0, 40, 10), TWO, repeat=True), device=device)


def test_a_later_phone_repeats_any_size():
    sim = showing(lambda: Mesh(opaque(FLAG), box(0, 0, 40, 10), TWO, repeat=True, smooth=False), device="iphone-x")
    assert_only(look(sim)[::3, ::3], np.tile(FLAG, (1, 2, 1)), 0, 0)


@pytest.mark.parametrize(("blend", "expected"), [("additive", 250), ("multiply", 59), ("screen", 191)])
@pytest.mark.parametrize("kind", ["mesh", "sprite"])
def test_blend_modes(kind, blend, expected):
    grey = opaque(np.full((8, 8, 3), 150, np.uint8))
    mesh, sprite = lambda: Mesh(grey, box(0, 0, 8, 8), TWO, blend=blend), lambda: Sprite(grey, 4, 4, blend=blend)
    picture = look(showing(mesh if kind == "mesh" else sprite, background=(100, 100, 100)))
    assert (picture[4, 4, 0], picture[20, 20, 0]) == (expected, 100)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"triangles": [(0, 1, 4)]}, "uses vertex 4"),
        ({"triangles": [(0, 1, -1)]}, "uses vertex -1"),
        ({"triangles": [0, 1]}, "whole numbers in threes"),
        ({"uvs": [(0, 0)]}, "4 vertices but 1 uvs"),
        ({"colors": ["red", "blue"]}, "4 vertices but 2 colors"),
        ({"colors": "rde"}, "Did you mean 'red'"),
        ({"vertices": box(0, float("nan"), 1, 1)}, r"vertices\[0\] is nan"),
    ],
)
def test_bad_arrays_are_named(options, message):
    with pytest.raises(PocketsimError, match=message):
        Mesh(None, **({"vertices": box(0, 0, 1, 1), "triangles": TWO} | options))
