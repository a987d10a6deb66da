"""Frames that start from kept pixels have the bytes of those drawn afresh."""

import gc
import weakref

import numpy as np
import pytest

from engine.frame.passes import SMOOTH, KeptTarget, Pass, Target
from engine.graphics import reference
from simulator.render.software.backdrop import MARGIN, REPEATS, Backdrop
from tests.simulator.render import scenes
from tests.simulator.render.scenes import batch, noise, quad

TEXTURE = noise(40, 24)
PATH = [(step * -7, step * 3) for step in range(25)]


def layer(seed, scale=1, stretch=1):
    """Translucent tiles, some mirrored or tinted, at any fraction of a pixel."""
    random = np.random.default_rng(seed)
    quads = []
    for x, y in random.uniform((-20, -90), (260, 60), (100, 2)) / scale:
        box = (0, 0, random.choice([20, -20]) * stretch / scale, 16 * stretch / scale)
        color = scenes.WHITE if random.random() < 0.7 else random.integers(256, size=4)
        quads.append(quad(x, y, 0, box, (3, 5, 20, 16), color, flags=SMOOTH))
    return batch(*quads)


def view(layers, x=0, y=0, textures=(TEXTURE,), scale=1, background=(9, 50, 90, 255)):
    moved = [each._replace(matrix=(1, 0, 0, 1, x / scale, y / scale)) for each in layers]
    hero = batch(quad(20, 20, 30, flags=SMOOTH))
    return Pass(Target(scenes.SIZE, background), [*moved, hero], textures, scale)


def backdrop_and_draws():
    draws = []

    def draw(render_pass):
        draws.append(len(render_pass.batches))
        return reference.rasterise(KeptTarget([render_pass]))

    return Backdrop(draw), draws


def assert_same_bytes(passes):
    compiled = pytest.importorskip("simulator.render.software.compiled", exc_type=ImportError)
    for render_pass in passes:
        frame = KeptTarget([render_pass])
        picture = compiled.rasterise(frame)
        np.testing.assert_array_equal(picture, reference.rasterise(frame))
        picture[:] = 0  # the caller owns it


@pytest.mark.parametrize("scale", [1, 2, 3])
def test_scrolling_gives_the_bytes_of_the_reference(scale):
    layers = [layer(0, scale), layer(1, scale)._replace(blend="multiply")]
    assert_same_bytes([view(layers, x, y, scale=scale) for x, y in PATH])


def test_any_change_shows_at_once():
    layers = [layer(0), layer(1)]
    changes = [
        view([layers[0], layer(2)]),
        view([layers[0], layers[1]._replace(blend="screen")]),
        view([layers[0], layers[1]._replace(clip=(5, 5, 30, 30))]),
        view(layers, textures=[noise(40, 24, 7)]),
        view(layers, textures=[]),
        view(layers, background=(200, 0, 0, 255)),
        view(layers, x=0.4),
        view(layers, x=-MARGIN - 1),
    ]
    for changed in changes:
        assert_same_bytes([view(layers)] * (REPEATS + 2) + [changed])


def test_the_layers_are_drawn_again_only_when_the_view_leaves_the_margin():
    backdrop, draws = backdrop_and_draws()
    layers = [layer(0), layer(1)]
    found = [backdrop.find(view(layers, x, y)) for x, y in PATH]
    assert draws == [2, 2]
    assert sum(each is None for each in found) == 2 * REPEATS


def test_stretched_tiles_are_never_kept():
    backdrop, draws = backdrop_and_draws()
    layers = [layer(0, stretch=1.5)]
    assert not any(backdrop.find(view(layers, x, y)) for x, y in PATH)
    assert draws == []


def test_it_keeps_no_texture_alive():
    backdrop, draws = backdrop_and_draws()
    texture = noise(40, 24)
    for _ in range(REPEATS + 1):
        backdrop.find(view([layer(0)], textures=[texture]))
    alive = weakref.ref(texture)
    del texture
    gc.collect()
    assert draws == [1] and alive() is None
