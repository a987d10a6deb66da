import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.frame.display_list import ADDITIVE, State
from engine.frame.passes import SOLID, KeptTarget
from engine.graphics.reference import rasterise
from simulator.render.stats import HEAT_COLORS, FrameStats, frame_stats, heat_map, overdraw_map
from tests.simulator.render import scenes
from tests.simulator.render.scenes import mesh_scene, quad, scene, triangle

A, B, PLAIN = quad(), quad(texture=4), quad(flags=SOLID)
MOVED, CLIPPED = State(1, (2, 0, 0, 2, 0, 0)), State(1, clip=(0, 0, 5, 5))


@pytest.mark.parametrize(
    ("quads", "state", "expected"),
    [
        ([], MOVED, 0),
        ([PLAIN, PLAIN], MOVED, 1),
        ([A, A, A], MOVED, 1),
        ([A, A, A], CLIPPED, 2),
        ([A, A, B, A], MOVED, 3),
        ([PLAIN, A, PLAIN, A, PLAIN, B], MOVED, 2),
        ([A, quad(flags=ADDITIVE), A], MOVED, 3),
    ],
)
def test_a_change_of_texture_blend_or_clip_is_a_draw_call(quads, state, expected):
    assert frame_stats(scene(quads, states=[State(0), state])).draw_calls == expected


def test_a_mesh_joins_the_sprites_of_its_texture():
    frame = mesh_scene([triangle([(0, 0), (10, 0), (0, 10)])], under=[A], size=(10, 10))
    assert frame_stats(frame) == FrameStats(draw_calls=1, quads=1, overdraw=(64 + 45) / 100, triangles=1)


def test_every_pass_counts_but_only_the_screens_is_on_the_heat_map():
    frame = scenes.masked_group("destination_in")
    assert frame_stats(frame) == FrameStats(draw_calls=4, quads=5, overdraw=(100 + 300 + 200 + 200) / (70 * 50))
    assert overdraw_map(frame).sum() == 200


def test_a_kept_target_costs_what_any_texture_does():
    frame = scenes.showing(KeptTarget(scenes.masked_group("destination_in").passes[:-1]))
    assert frame_stats(frame) == FrameStats(draw_calls=1, quads=1, overdraw=200 / (70 * 50))


def test_overdraw_counts_only_the_pixels_on_the_screen():
    frame = scene([quad(box=(-50, -50, 500, 500)), quad(box=(35, 0, 99, 50)), quad(200, 0)], scale=2)
    assert frame_stats(frame).overdraw == 1.5
    assert heat_map(frame)[0, [0, -1], :3].tolist() == [list(HEAT_COLORS[1]), list(HEAT_COLORS[2])]


@settings(max_examples=20)
@given(st.integers(0, 2**32))
def test_the_overdraw_map_counts_what_the_rasteriser_fills(seed):
    source = scenes.random_scene(seed)
    quads, corners = source.quads.copy(), np.random.default_rng(seed).uniform(-10, 80, (4, 3, 2))
    quads["flags"], quads["color"] = SOLID | ADDITIVE, (1, 1, 1, 255)
    triangles = [triangle(xy, colors=[(1, 1, 1, 255)] * 3, flags=SOLID) for xy in corners]
    frame = mesh_scene(triangles, "additive", quads, scale=source.scale, states=source.states)
    filled = rasterise(frame)[..., 0]
    np.testing.assert_array_equal(overdraw_map(frame), filled)
    assert frame_stats(frame).overdraw == pytest.approx(filled.mean())
