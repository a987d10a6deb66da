import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Group, PocketsimError, Sprite, SpriteBatch
from tests.engine.collision.scenes import RING, SQUARE
from tests.engine.graphics.pictures import FLAG, look, opaque, showing
from tests.spies import drawing

poses = st.fixed_dictionaries(
    {
        "x": st.floats(-20, 20),
        "y": st.floats(-20, 20),
        "rotation": st.sampled_from([0, 0, 90, 33.3, -170]),
        "scale": st.sampled_from([1, 1, 0.6, -1, (1.5, 0.8)]),
    }
)


def solid(thing):
    return drawing(lambda canvas: canvas.draw(thing)).screenshot()[..., 0] >= 128


def test_groups_nest_as_transforms_do():
    flag = Sprite(opaque(FLAG), 10, 5)

    def by_hand(canvas):
        with canvas.transform(100, 100, rotation=30, alpha=0.5), canvas.transform(20, 0, scale=2):
            canvas.draw(flag)

    expected = drawing(by_hand).screenshot()
    assert expected.any()
    nested = Group(Group(flag, x=20, scale=2), x=100, y=100, rotation=30, alpha=0.5)
    np.testing.assert_array_equal(look(showing(lambda: nested)), expected)


@given(poses, poses, st.floats(-40, 40))
def test_a_sprite_in_groups_collides_where_it_is_drawn(outer, inner, gap):
    ring, other = Sprite(RING, 3.3), Sprite(SQUARE, 160 + gap, 240, scale=3)
    sparks = SpriteBatch(RING, 1, x=3.3)
    root = Group(Group(inside := Group(ring, **inner), **outer), x=160, y=240)
    pixels = solid(root)
    hit = bool((pixels & solid(other)).any())
    assert (ring.collides(other), other.collides(ring)) == (hit, hit)
    assert other.collides([ring]) == other.collides(root) == [ring] * hit
    assert [ring.contains((x + 0.5, 240.5)) for x in range(100, 220, 3)] == pixels[240, 100:220:3].tolist()
    inside.add(sparks)
    assert other.collides(sparks) == [0] * hit


def test_points_convert_both_ways():
    inner = Group(x=10, scale=2)
    Group(inner, x=100, y=50, rotation=90)
    assert inner.to_world((5, 0)) == (100, 70)
    assert inner.to_local((100, 70)) == (5, 0)


def test_a_hidden_group_is_not_drawn_and_touches_nothing():
    square = Sprite(SQUARE, 10, 10)
    group = Group(Group(square), visible=False)
    assert not solid(group).any() and not square.contains((10, 10)) and not Sprite(SQUARE, 10, 10).collides([square])


def test_children_are_added_sorted_moved_and_removed():
    low, high = Sprite(SQUARE, y=9), Sprite(SQUARE, y=1)
    first, second = Group(low, high, x=50), Group(x=80)
    first.sort(lambda sprite: sprite.y)
    assert list(first) == [high, low]
    second.add(low)
    assert (list(first), list(second), low.contains((80, 9))) == ([high], [low], True)
    second.remove(low)
    assert low not in second and low.contains((0, 9))


def test_mistakes_are_explained():
    inner = Group()
    outer = Group(inner)
    for mistake, message in [
        (lambda: inner.add(outer), "cannot hold itself"),
        (lambda: inner.remove(outer), "not in this group"),
        (lambda: Group([inner]), r"Group\(\*things\)"),
    ]:
        with pytest.raises(PocketsimError, match=message):
            mistake()
