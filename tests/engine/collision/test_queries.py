import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.assets.images.image import Frame, Image
from engine.errors import InvalidValueError, PocketsimWarning, UsageError
from engine.graphics.sprites.animation import Animation
from engine.graphics.sprites.batch import SpriteBatch
from engine.graphics.sprites.sprite import Sprite
from simulator.render.software.rasteriser import rasterise
from tests.engine.collision.scenes import RING, SQUARE, frame_of, white


def drawn(thing):
    return rasterise(frame_of(thing))[..., 0] >= 128


def random_frame(rng):
    """A part of an atlas: trimmed, and perhaps turned or at double density."""
    sheet = white(rng.random((30, 30)) < rng.choice([0.1, 0.5]))
    x, y, width, height = rng.integers(1, 15, 4).tolist()
    left, top = (rng.integers(0, 8, 2) / 2).tolist()
    density = int(rng.choice([1, 1, 2]))
    return Frame("leaf", sheet, x, y, width, height, width + 5, height + 4, left, top, rng.random() < 0.5, density)


def random_looks(rng):
    return {
        "scale": [1, 1, 2, 0.6, -1, (1.7, 0.8)][rng.integers(6)],
        "anchor": ["center", "top_left", "bottom", (0.2, 1.1)][rng.integers(4)],
        "flip_x": rng.random() < 0.5,
        "flip_y": rng.random() < 0.5,
        "smooth": rng.random() < 0.7,
    }


def random_sprite(rng):
    rotation = rng.choice([0, 0, 90, rng.uniform(-360, 360)])
    return Sprite(random_frame(rng), *rng.uniform(72, 88, 2), rotation=rotation, **random_looks(rng))


@given(st.integers(0, 1 << 32))
def test_sprites_collide_exactly_where_both_are_drawn(seed):
    rng = np.random.default_rng(seed)
    sprite, *others = (random_sprite(rng) for _ in range(12))
    before_drawing = sprite.collides(others)
    own = drawn(sprite)
    expected = [other for other in others if (drawn(other) & own).any()]
    assert before_drawing == sprite.collides(iter(others)) == expected
    assert [other for other in others if other.collides(sprite)] == expected


@given(st.integers(0, 1 << 32))
def test_a_sprite_contains_exactly_the_pixels_that_are_drawn(seed):
    rng = np.random.default_rng(seed)
    sprite = random_sprite(rng)
    picture = drawn(sprite)
    for row, column in [*rng.permutation(np.argwhere(picture))[:50], *rng.integers(60, 100, (100, 2))]:
        assert sprite.contains((column + rng.random(), row + rng.random())) is bool(picture[row, column])


@given(st.integers(0, 1 << 32))
def test_a_batch_is_hit_exactly_where_it_is_drawn(seed):
    rng = np.random.default_rng(seed)
    sprite, batch = random_sprite(rng), SpriteBatch(random_frame(rng), 15, **random_looks(rng))
    batch.positions = rng.uniform(62, 98, (15, 2))
    batch.rotations = rng.choice([0, 0, 33.3, 180], 15)
    batch.scales = rng.choice([1, 1, 0, 0.5, -1.3], 15)
    batch.visible = shown = rng.random(15) < 0.8
    hits, own, expected = sprite.collides(batch), drawn(sprite), []
    for index in shown.nonzero()[0]:
        batch.visible = np.arange(15) == index
        expected += [index] if (drawn(batch) & own).any() else []
    assert hits == expected


def test_every_change_to_a_sprite_counts_at_once():
    sprite = Sprite(white(np.array([[1, 0]] * 2)), 10, 10)
    assert (sprite.contains((9, 10)), sprite.contains((10, 10))) == (True, False)
    sprite.flip_x = True
    assert (sprite.contains((9, 10)), sprite.contains((10, 10))) == (False, True)
    assert np.argwhere(drawn(sprite)).tolist() == [[9, 10], [10, 10]]  # asking has not spoilt drawing
    sprite.x, sprite.scale = 20, 10
    assert sprite.contains((27, 2))
    sprite.image = SQUARE
    assert sprite.contains((3, 2))


def test_an_animation_collides_by_the_frame_that_it_has_changed_to():
    hero = Animation([RING], 80, 80)
    assert drawn(hero)[80, 109] and hero.contains((109, 80)) and not hero.contains((80, 80))
    hero.play([SQUARE])
    assert hero.contains((80, 80)) and not hero.contains((109, 80))


def test_edges_that_only_abut_do_not_collide():
    left = Sprite(SQUARE, 0, 0, anchor="top_left")
    assert [left.collides(Sprite(SQUARE, x, 0, anchor="top_left")) for x in (-4, -3, 3, 4)] == [0, 1, 1, 0]
    assert [left.contains((x, 0)) for x in (-0.01, 0, 3.99, 4)] == [False, True, True, False]


def test_alpha_and_tint_do_not_count_but_a_hidden_sprite_touches_nothing():
    ghost, hidden, plain = Sprite(SQUARE, alpha=0, color="black"), Sprite(SQUARE, visible=False), Sprite(SQUARE)
    assert plain.collides([hidden, ghost, plain]) == [ghost]
    assert ghost.contains((0, 0)) and not hidden.contains((0, 0))
    assert hidden.collides(plain) is plain.collides(hidden) is False
    assert hidden.collides([plain]) == hidden.collides(SpriteBatch(SQUARE, 2)) == []


def test_a_hit_on_index_0_is_true_and_nothing_is_false():
    ring = Sprite(RING, 100, 100)
    assert ring.collides(SpriteBatch(SQUARE, 1, x=129, y=100)) == [0]
    assert ring.collides(SpriteBatch(SQUARE, 1, x=100, y=100)) == ring.collides(SpriteBatch(SQUARE, 0)) == []
    assert ring.collides([]) == []


def test_an_empty_atlas_frame_touches_nothing():
    empty = Sprite(Frame("gap", SQUARE, 0, 0, 0, 0, 4, 4))
    for empty.rotation in (0, 20):
        assert not empty.collides(Sprite(SQUARE)) and not empty.contains((0, 0))


def test_the_pvrtc_warning_points_at_the_games_line_once():
    rock = Image(SQUARE.pixels, "pvrtc4", "pvr")
    with pytest.warns(PocketsimWarning, match="pocketsim mask") as caught:
        assert Sprite(rock).collides(Sprite(rock)) and Sprite(rock).contains((0, 0))
    assert [warning.filename for warning in caught] == [__file__]


@pytest.mark.parametrize("other", [None, "rock", (3, 4), Sprite(SQUARE).rect, [Sprite(SQUARE), 5]], ids=repr)
def test_what_is_not_a_sprite_is_explained(other):
    with pytest.raises(UsageError, match="takes a Sprite, a list of them or a SpriteBatch"):
        Sprite(SQUARE).collides(other)


def test_what_is_not_a_position_is_explained():
    with pytest.raises(UsageError, match="not a point"):
        Sprite(SQUARE).contains(("a", "b"))
    with pytest.raises(InvalidValueError, match="its x is None"):
        Sprite(SQUARE).collides([Sprite(SQUARE, x=None)])
