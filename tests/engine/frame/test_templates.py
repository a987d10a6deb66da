"""What is copied from a template, in another size or colour, is what would have been described and packed."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Sprite
from engine.errors import InvalidValueError
from engine.frame.looks import Outline
from engine.frame.passes import QUAD
from engine.geometry.vectors import Rect
from engine.graphics.canvas import Canvas
from engine.graphics.painter import Painter
from engine.graphics.shapes import basic
from tests.engine.collision.scenes import SQUARE
from tests.engine.graphics.pictures import packed_flag
from tests.spies import drawn_items

LENGTHS = st.floats(0.01, 700) | st.sampled_from([0, -1, 1, 8, 509, 510])
OUTLINES = st.just(0) | st.floats(0.01, 30)
PAINTS = st.tuples(st.sampled_from(["red", (1, 2, 3, 100)]), st.floats(0, 1))
SHAPES = st.one_of(
    st.tuples(st.just("rect"), PAINTS, st.tuples(LENGTHS, LENGTHS, OUTLINES, OUTLINES)),
    st.tuples(st.just("circle"), PAINTS, st.tuples(LENGTHS, OUTLINES)),
    st.tuples(st.just("line"), PAINTS, st.tuples(LENGTHS, LENGTHS, st.booleans())),
)


def started(scale=1):
    painter = Painter()
    painter.begin(Rect(0, 0, 320, 480), scale)
    return painter


def assert_alike(copied, described):
    """The same quads, and items with the same looks. Only the looks' indices may differ."""
    ours = np.frombuffer(copied.data, QUAD)
    theirs = np.frombuffer(described.data, QUAD)
    for field in set(QUAD.names) - {"look"}:
        np.testing.assert_array_equal(ours[field], theirs[field])
    for one, other in zip(drawn_items(copied, hidden=True), drawn_items(described, hidden=True), strict=True):
        assert one.look.box == pytest.approx(other.look.box)
        assert one.look._replace(box=None) == other.look._replace(box=None)
        assert one.transform == pytest.approx(other.transform)


@settings(max_examples=60)
@given(st.lists(SHAPES, min_size=1, max_size=8), st.sampled_from([1, 2, 3]))
def test_a_copied_shape_is_the_described_one(shapes, scale):
    frames = []
    for way in ("copy", "describe"):
        painter = started(scale)
        for name, paint, sizes in shapes:
            painter.add(getattr(basic, f"{way}_{name}"), (*paint, *sizes), 100, 200)
        frames.append(painter.finish())
    assert_alike(*frames)


@pytest.mark.parametrize("rotated", [False, True])
@pytest.mark.parametrize("options", [{}, {"anchor": (0.25, 1), "flip_x": True}, {"blend": "additive", "flip_y": True}])
def test_a_sprite_that_grows_is_the_described_one(rotated, options):
    sprite = Sprite(packed_flag(rotated), 100, 200, **options)
    copying = started()
    describing = started()
    for step, scale in enumerate([2, 2, 1, 0.3, (-1.5, 4), 0, 1]):
        sprite.scale = scale
        sprite.alpha = 1 - step / 10
        Canvas(copying).draw(sprite)
        describing.add(lambda painter, step: sprite._pocketsim.describe(), (step,), 100, 200)
    assert_alike(copying.finish(), describing.finish())


def test_a_text_that_fades_keeps_its_glyphs():
    copying = started()
    for step in range(5):
        Canvas(copying).text("Hit 12", 10, 10, color="red", alpha=step / 4)
    quads = np.frombuffer(copying.finish().data, QUAD).reshape(5, -1)
    for field in set(QUAD.names) - {"color"}:
        assert (quads[field] == quads[field][0]).all()
    assert [set(map(tuple, row.tolist())) for row in quads["color"]] == [
        {(255, 0, 0, alpha)} for alpha in (0, 64, 128, 191, 255)
    ]


def test_an_earlier_frame_keeps_its_sizes():
    painter = Painter()
    frames = []
    for radius in (5, 5.01, 20):
        painter.begin(Rect(0, 0, 320, 480))
        Canvas(painter).circle((50, 50), radius)
        frames.append(painter.finish())
    assert [drawn_items(frame)[0].look.details for frame in frames] == [Outline(5, 0), Outline(5.01, 0), Outline(20, 0)]


def test_a_size_or_a_place_that_cannot_be_drawn_is_named():
    canvas = Canvas(started())
    with pytest.raises(InvalidValueError, match="its width is"):
        canvas.draw(Sprite(SQUARE, scale=5e6))
    with pytest.raises(InvalidValueError, match="a rect: its x is nan"):
        canvas.rect((float("nan"), 0, 5, 5))
