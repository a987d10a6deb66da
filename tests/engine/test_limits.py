"""Large input gives the right picture within the limits, and a clear error beyond them."""

import itertools
import tracemalloc
from math import sin

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Button, Group, Image, PocketsimError, ScrollView, Sprite, SpriteBatch, TextField, Toggle, load_sheet
from engine.frame import resources
from engine.frame.scene import Scene
from engine.graphics import painter
from engine.graphics.shapes import tessellation
from engine.graphics.sprites.group import MAX_DEPTH
from engine.text.layout import MAX_LENGTH
from simulator.recording.checksums.v2 import Version2
from tests.engine.graphics.pictures import showing
from tests.spies import drawing, drawn_items, play, spy

DOODLE = [(160 + 140 * sin(i / 23), 240 + 200 * sin(i / 37.1)) for i in range(10_000)]


def white(width=4, height=4):
    return Image(np.full((height, width, 4), 255, np.uint8))


@pytest.mark.parametrize(
    "draw",
    [
        lambda canvas: canvas.polyline(DOODLE, width=8),
        lambda canvas: canvas.polygon(DOODLE),
        lambda canvas: canvas.polygon(DOODLE, outline=3),
    ],
)
def test_a_shape_of_10000_points_takes_little_memory(draw):
    frame = drawing(draw).session.current_frame()
    tracemalloc.start()
    try:
        assert frame.passes[-1].batches
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < 100e6


@settings(max_examples=5)
@given(
    seed=st.integers(0, 1000),
    shape=st.sampled_from([("polygon", {}), ("polygon", {"outline": 4}), ("polyline", {"width": 5})]),
    options=st.sampled_from([{}, {"size": (200, 200), "fit": "letterbox"}]),
)
def test_a_shape_covers_the_same_pixels_whether_or_not_it_counts_as_intricate(seed, shape, options):
    corners = np.random.default_rng(seed).uniform(-40, 260, (7, 2))

    def draw(canvas):
        with canvas.transform(30, 0, rotation=12):
            getattr(canvas, shape[0])(corners, alpha=0.5, **shape[1])

    exact = drawing(draw, **options).screenshot()[..., 0]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tessellation, "MAX_PIECES", 0)
        by_rows = drawing(draw, **options).screenshot()[..., 0]
    assert set(np.unique(by_rows)) == {0, 128}
    assert np.count_nonzero(exact != by_rows) < 20  # centres that lie within 1/256 of an edge


def test_an_intricate_shape_off_the_screen_draws_nothing():
    assert not drawing(lambda canvas: canvas.polyline(np.add(DOODLE, (0, 900)), width=8)).screenshot().any()


def test_endless_points_are_refused():
    with pytest.raises(PocketsimError, match="at most 10,000 points"):
        drawing(lambda canvas: canvas.polyline(itertools.repeat((1, 2))))


def in_list(rows):
    view = ScrollView((0, 0, 320, 480), (320, 50 * len(rows)))

    def render(layer, canvas):
        with view.content(canvas):
            canvas.draw(rows)

    sim = play(spy(render=render))
    sim.step()
    return sim


def test_rows_far_out_of_sight_are_not_painted_and_change_no_checksum(monkeypatch):
    rows = [kind(f"Row {n}", rect=(0, 50 * n, 300, 46)) for n, kind in enumerate([Button, Toggle] * 100)]
    frame = in_list(rows).session.current_frame()
    monkeypatch.setattr(painter, "NEAR", 1e6)
    whole = in_list(rows).session.current_frame()
    assert len(frame.quads) < len(whole.quads) / 5
    assert len(frame.controls) == len(whole.controls)
    culled, complete = Version2().visible_items([Scene(frame), Scene(whole)]).checksums()
    assert culled == complete


@pytest.mark.parametrize("target", ["Row 70", "70"])
def test_a_row_far_out_of_sight_can_be_tapped(target):
    tapped = []
    sim = in_list([Button(f"Row {n}", lambda n=n: tapped.append(n), rect=(0, 50 * n, 300, 46)) for n in range(80)])
    sim.tap(target)
    assert tapped == [70]


@pytest.mark.parametrize(
    "draw",
    [
        lambda canvas, text: canvas.text(text),
        lambda canvas, text: canvas.text(text, rect=(0, 0, 100, 100)),
        lambda canvas, text: canvas.measure(text),
        lambda canvas, text: canvas.draw(Button(text, rect=(0, 0, 100, 44))),
    ],
)
def test_too_long_a_text_is_refused_in_a_short_message(draw):
    with pytest.raises(PocketsimError, match="at most 100,000 characters") as refusal:
        drawing(lambda canvas: draw(canvas, "x" * (MAX_LENGTH + 1)))
    assert len(str(refusal.value)) < 300


def test_a_text_field_shows_the_start_of_a_value_of_any_length():
    sim = showing(lambda: TextField("", "start" + "x" * 10_000_000, rect=(0, 0, 300, 44)))
    assert sim.texts[0].startswith("startxxx") and sim.texts[0].endswith("x...")


@pytest.mark.parametrize(("run", "lines"), [("\xad" * 20_000, 2), ("\u0301\u0323" * 20_000, 2)], ids=["shy", "marks"])
def test_a_long_run_of_characters_without_width_wraps(run, lines):
    sim = drawing(lambda canvas: canvas.text("x" + run + " " + "x" * 10, rect=(0, 0, 100, 400)))
    (item,) = drawn_items(sim.session.current_frame())
    assert len(item.look.layout.lines) == lines


def test_circles_past_the_atlas_budget_are_coarser_but_in_place(monkeypatch):
    def draw(canvas):
        canvas.circle((160, 240), 150)

    sharp = drawing(draw).screenshot()[..., 0].astype(int)
    monkeypatch.setattr(resources, "MAX_SHARP_TEXELS", -1)
    sim = drawing(draw)
    assert len(sim.session.current_frame().textures[0].texels) == resources.COARSE_SIDE
    assert np.abs(sim.screenshot()[..., 0] - sharp).mean() < 2


def nested(depth, innermost):
    for _ in range(depth):
        innermost = Group(innermost)
    return innermost


def test_groups_draw_and_collide_at_the_greatest_depth():
    sprite = Sprite(white(), 10, 10)
    assert showing(lambda: nested(MAX_DEPTH, sprite)).screenshot()[10, 10].all()
    assert sprite.collides(Sprite(white(), 11, 11))


def test_groups_that_would_nest_too_deep_are_refused_from_either_end():
    inner = Group()
    outer = nested(MAX_DEPTH - 1, inner)
    for nest in (lambda: Group(outer), lambda: inner.add(Group())):
        with pytest.raises(PocketsimError, match="at most 200 deep"):
            nest()
    assert len(inner) == 0


@given(st.lists(st.tuples(st.sampled_from(["add", "remove", "reverse"]), st.integers(0, 5)), max_size=40))
def test_a_group_keeps_the_order_that_a_list_would(changes):
    things = [Group(), Group(), Group(), Group(), Button("a"), Button("b")]  # a button may be in it twice
    group = Group()
    expected = []
    for change, index in changes:
        thing = things[index]
        assert (thing in group) == (thing in expected)
        if change == "add":
            if isinstance(thing, Group) and thing in expected:
                expected.remove(thing)
            group.add(thing)
            expected.append(thing)
        elif change == "reverse":
            group.sort(things.index, reverse=True)
            expected.sort(key=things.index, reverse=True)
        elif thing in expected:
            group.remove(thing)
            expected.remove(thing)
        assert list(group) == expected


def test_lists_that_nest_without_end_are_refused():
    cycle = []
    cycle += [cycle, cycle]
    deep = []
    for _ in range(2000):
        deep = [deep]
    for things in (cycle, deep):
        with pytest.raises(PocketsimError, match="holds itself, or lists nested"):
            drawing(lambda canvas, things=things: canvas.draw(things))


def test_a_sheet_of_too_many_frames_is_refused():
    with pytest.raises(PocketsimError, match="65,792 frames of 1×1; the limit is 65,536"):
        load_sheet(white(257, 256), 1)


@pytest.mark.parametrize(
    ("name", "shape", "cause"),
    [
        ("scales", (5, 3), "one number, or a row of two"),
        ("rotations", (5, 1), "one number, in degrees"),
        ("positions", (5,), "two numbers"),
        ("positions", (2, 5), "transpose"),
        ("colors", (5, 2), "three or four numbers"),
        ("visible", (5, 2), "True or False"),
        ("scales", (6,), "resize"),
        ("colors", (6, 3), "resize"),
    ],
)
def test_a_batchs_array_of_the_wrong_shape_is_explained(name, shape, cause):
    with pytest.raises(PocketsimError, match=cause) as refusal:
        setattr(SpriteBatch(white(), 5), name, np.ones(shape))
    assert ("resize" in str(refusal.value)) == (cause == "resize")
