"""Sprites that a layer makes while it draws. Equal ones share their state, which a game must not be able to tell."""

import copy

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Group, Sprite
from tests.engine.graphics.pictures import FLAG, look, opaque, save, showing
from tests.spies import play, spy

PICTURE = opaque(FLAG)
OTHER = opaque(FLAG[::-1].copy())
CHANGES = {
    "image": OTHER,
    "scale": 2,
    "alpha": 0.5,
    "color": "red",
    "anchor": "top_left",
    "flip_x": True,
    "flip_y": True,
    "blend": "additive",
    "visible": False,
    "fullscreen": True,
}


def drawing(make):
    def render(layer, canvas):
        canvas.clear("navy")
        canvas.draw(make())

    sim = play(spy(render=render))
    sim.step()
    return sim


@given(st.lists(st.sampled_from(list(CHANGES)), unique=True, min_size=1, max_size=3), st.sampled_from([0, 1]))
def test_a_change_to_one_leaves_its_equals_alone(names, index):
    def make():
        sprites = [Sprite(PICTURE, 50, 50), Sprite(PICTURE, 150, 50)]
        for name in names:
            setattr(sprites[index], name, CHANGES[name])
        return [*sprites, Sprite(PICTURE, 250, 50)]

    np.testing.assert_array_equal(look(drawing(make)), look(showing(make, "navy")))


@pytest.mark.parametrize("name", [name for name in CHANGES if name != "image"])
def test_each_option_tells_them_apart(name):
    def make():
        return [Sprite(PICTURE, 50, 50), Sprite(PICTURE, 150, 50, **{name: CHANGES[name]}), Sprite(PICTURE, 250, 50)]

    np.testing.assert_array_equal(look(drawing(make)), look(showing(make, "navy")))


def test_each_has_its_own_group_rectangle_and_hash():
    found = []

    def make():
        first = Sprite(PICTURE, 50, 50)
        second = Sprite(PICTURE, 150, 50)
        twin = copy.copy(first)
        group = Group(first, x=100)
        found[:] = first in group, second in group, first.collides(second), twin.collides(second)
        found.append((twin.rect.x, second.rect.x, len({hash(first), hash(second), hash(twin)})))
        return group

    drawing(make).step()
    assert found == [True, False, True, False, (40, 140, 3)]


def test_a_file_that_is_named_by_its_path_is_read_again_once_it_changes(tmp_path):
    path = tmp_path / "drawn.png"
    save(path, np.full((4, 4, 3), (255, 0, 0), np.uint8))
    sim = drawing(lambda: Sprite(str(path), 50, 50))
    save(path, np.full((8, 8, 3), (0, 255, 0), np.uint8))
    assert tuple(look(sim)[50, 50]) == (0, 255, 0)


def test_a_sprite_that_fades_and_then_changes_shape_is_drawn_as_a_new_one_is():
    sim = showing(lambda: Sprite(PICTURE, 50, 50), "navy")
    options = {}
    for name in ("alpha", "blend", "color", "scale"):
        options[name] = CHANGES[name]
        setattr(sim.top.thing, name, CHANGES[name])
        np.testing.assert_array_equal(look(sim), look(showing(lambda: Sprite(PICTURE, 50, 50, **options), "navy")))
