"""A batch must look exactly as its sprites would, drawn one by one."""

import math

import numpy as np
import pytest

from engine import Image, PocketsimError, Sprite, SpriteBatch
from tests.engine.graphics.pictures import FLAG, assert_only, look, opaque, packed_flag, save, showing

IMAGE = opaque(FLAG)


def one_by_one(batch, picture, scale=1, **options):
    columns = zip(batch.positions, batch.rotations, batch.scales, batch.colors, batch.visible, strict=True)
    sprites = [
        Sprite(picture, *place, rotation=rotation, scale=scale * float(own), color=color, visible=visible, **options)
        for place, rotation, own, color, visible in columns
    ]
    return showing(lambda: sprites).screenshot()


@pytest.mark.parametrize("picture", [IMAGE, packed_flag(rotated=True)], ids=["whole", "packed"])
@pytest.mark.parametrize(
    "options",
    [{}, {"scale": 2, "smooth": False}, {"anchor": "top_left", "flip_x": True}, {"blend": "additive"}],
    ids=str,
)
def test_it_equals_its_sprites_after_each_kind_of_change(picture, options):
    random, sim = np.random.default_rng(0), showing(lambda: SpriteBatch(picture, 40, **options))
    changes = [
        ("positions", random.uniform(-10, 330, (40, 2))),
        ("rotations", random.uniform(-400, 400, 40)),
        ("scales", random.choice([0, 0.5, 1, -2, 3], 40)),
        ("colors", random.integers(256, size=(40, 4))),
        ("visible", random.random(40) < 0.7),
        ("scales", 1),
    ]
    for name, value in changes:
        setattr(sim.top.thing, name, value)
        assert look(sim).any()
        np.testing.assert_array_equal(sim.screenshot(), one_by_one(sim.top.thing, picture, **options))


def test_each_copy_starts_with_the_options_and_changes_in_place_show():
    sim = showing(lambda: SpriteBatch(IMAGE, 2, x=100, y=50, rotation=180, color="yellow", visible=False))
    assert not sim.screenshot().any()
    sim.top.thing.visible[1] = True
    sim.top.thing.positions += (5, 0)
    assert_only(look(sim), FLAG[::-1, ::-1] * np.uint8([1, 1, 0]), 95, 45)


def test_a_frame_keeps_what_was_drawn_though_the_arrays_change():
    sim = showing(lambda: SpriteBatch(IMAGE, 1, x=100, y=50))
    sim.top.thing.positions = 0
    assert_only(sim.screenshot(), FLAG, 90, 45)


def test_it_takes_2x_art_and_is_charged_once(tmp_path):
    save(tmp_path / "flag.png", FLAG)
    save(tmp_path / "flag@2x.png", 255 - FLAG)
    sim = showing(lambda: SpriteBatch("flag", 500, x=100, y=50, anchor="top_left"), assets=tmp_path, device="iphone-4")
    assert_only(sim.screenshot(), 255 - FLAG, 200, 100)
    assert sim.texture_bytes == 20 * 10 * 4


def test_resizing_keeps_the_first_and_adds_new_ones():
    sim = showing(lambda: SpriteBatch(IMAGE, 2, x=100, y=50))
    batch = sim.top.thing
    batch.positions = [(10, 5), (200, 200)]
    batch.resize(1)
    assert_only(look(sim), FLAG, 0, 0)
    batch.resize(3)
    assert (len(batch), batch.positions.tolist()) == (3, [[10, 5], [100, 50], [100, 50]])
    batch.resize(0)
    assert not look(sim).any()


@pytest.mark.parametrize(
    ("value", "expected"),
    [("red", [255, 0, 0, 255]), ((300, -5, 7), [255, 0, 7, 128]), ([(1, 2, 3, 4)] * 2, [1, 2, 3, 4])],
)
def test_colours_take_names_and_keep_their_alpha_unless_given_one(value, expected):
    batch = SpriteBatch(IMAGE, 2, alpha=0.5)
    batch.colors = value
    assert batch.colors.tolist() == [expected] * 2


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["positions", "rotations", "scales"])
@pytest.mark.parametrize("value", [math.nan, -math.inf, 3e38, 2e7])
def test_an_impossible_number_names_its_sprite_unless_that_is_hidden(name, value):
    sim = showing(lambda: SpriteBatch(IMAGE, 3, x=100, y=50, anchor="top_left"))
    getattr(sim.top.thing, name)[2] = value
    with pytest.raises(PocketsimError, match=rf"<SpriteBatch of 3 'image'>: its {name}\[2\] is"):
        sim.step()
    sim.top.thing.visible[2] = False
    assert_only(look(sim), FLAG, 100, 50)


def test_many_far_sprites_are_not_mistaken_for_an_impossible_one():
    sim = showing(lambda: SpriteBatch(IMAGE, 9, x=9e6, y=-9e6))
    sim.top.thing.positions[0] = 100, 50
    assert_only(look(sim), FLAG, 90, 45)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("positions", np.zeros((4, 2)), r"shape \(3, 2\), not \(4, 2\).+resize"),
        ("positions", [(1, 2), (3,)], "Cannot set the positions"),
        ("rotations", None, "take numbers, not None"),
        ("scales", "big", "take numbers, not 'big'"),
        ("colors", "gren", "green"),
        ("colors", ["red", "green", "blue"], "take numbers"),
        ("colors", (0, math.nan, 0), "take numbers"),
    ],
)
def test_a_wrong_array_is_refused_and_changes_nothing(name, value, message):
    batch = SpriteBatch(IMAGE, 3)
    before = getattr(batch, name).copy()
    with pytest.raises(PocketsimError, match=message):
        setattr(batch, name, value)
    np.testing.assert_array_equal(getattr(batch, name), before)


@pytest.mark.parametrize("count", [-1, 2.5, "3", 10**7])
def test_an_impossible_count(count):
    with pytest.raises(PocketsimError, match="A batch holds from 0 to"):
        SpriteBatch(IMAGE, count)


@pytest.mark.parametrize("name", ["x", "rotation", "alpha", "scale"])
@pytest.mark.parametrize("value", ["left", [1, 2, 3]])
def test_an_option_of_the_wrong_type(name, value):
    with pytest.raises(PocketsimError, match=f"its {name} is"):
        showing(lambda: SpriteBatch(IMAGE, 3, **{name: value}))


@pytest.mark.parametrize("column", ["positions", "rotations", "scales", "frames", "colors", "visible"])
def test_only_an_empty_batch_takes_an_empty_list(column):
    batch = SpriteBatch(IMAGE, 0)
    shape = getattr(batch, column).shape
    setattr(batch, column, [])
    assert getattr(batch, column).shape == shape
    batch.resize(3)
    with pytest.raises(PocketsimError, match=column):
        setattr(batch, column, [])


def test_resizing_to_the_same_count_keeps_the_arrays_and_growing_again_gives_the_options():
    batch = SpriteBatch(Image(np.zeros((2, 2, 4), np.uint8)), 3, x=7, y=8, color="red")
    positions = batch.positions
    positions += 1
    batch.resize(np.int64(3))
    assert batch.positions is positions
    batch.resize(1)
    batch.resize(2)
    assert batch.positions.tolist() == [[8, 9], [7, 8]]
    assert batch.colors.tolist() == [[255, 0, 0, 255]] * 2
