import math
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Button, Game, Layer, PocketsimError, Rect, ScrollView, Slider, TextField, Toggle
from simulator import Simulator, TargetError
from tests.spies import TOUCHES, play, spy

WINDOW = Rect(10, 40, 300, 400)


def scrolling(view, *things, **options):
    def draw(layer, canvas):
        with view.content(canvas):
            canvas.draw(things)

    sim = play(spy(*TOUCHES, render=draw), **options)
    sim.step()
    return sim


@pytest.fixture
def view():
    return ScrollView(WINDOW, (300, 2500))


@pytest.fixture
def rows(calls):
    return [Button(f"Level {n}", partial(calls.append, n), rect=(0, 50 * (n - 1), 300, 48)) for n in range(1, 51)]


def drag_and_hold(sim, start, end):
    finger = sim.touch_down(start)
    sim.step()
    finger.move(end)
    sim.step(10)
    return finger


def test_content_follows_the_finger_and_stays_where_it_is_put_down(view, rows, calls):
    sim = scrolling(view, rows)
    drag_and_hold(sim, (100, 300), (140, 180)).up()
    sim.wait(1)
    assert (view.offset, calls) == ((0, 120), [])
    assert sim.texts == [f"Level {n}" for n in range(3, 12)]


def test_a_flick_coasts_as_far_as_on_the_phone(view):
    sim = scrolling(view)
    sim.swipe((100, 400), (100, 220), seconds=0.15)
    steps = []
    while view.moving:
        before = view.offset.y
        sim.step()
        steps.append(view.offset.y - before)
    assert steps == sorted(steps, reverse=True)
    assert view.offset.y == pytest.approx(180 + 1200 * 0.5, rel=0.05)  # half a second at the finger's speed


def test_it_resists_past_the_end_and_springs_back(view):
    sim = scrolling(view)
    finger = drag_and_hold(sim, (100, 100), (100, 300))
    assert -110 < view.offset.y < -60
    finger.up()
    sim.wait(1)
    assert view.offset == (0, 0) and not view.moving


def test_a_flick_bounces_off_the_end(view):
    view.offset = (0, 1800)
    sim = scrolling(view)
    sim.swipe((100, 400), (100, 220))
    offsets = [sim.step() or view.offset.y for _ in range(90)]
    assert 2110 < max(offsets) < 2250 and offsets[-1] == 2100


def test_a_tap_presses_and_a_resting_finger_highlights_after_a_delay(view, rows, calls):
    sim = scrolling(view, rows)
    sim.tap("Level 2")
    finger = sim.touch_down("Level 3")
    sim.step(2)
    assert not rows[2].held
    sim.step(10)
    assert rows[2].held
    finger.move(160, 120)
    sim.step()
    assert not rows[2].held
    finger.up()
    sim.wait(1)
    sim.drag((50, 200), (250, 200))
    assert calls == [2]


def test_a_tap_on_a_moving_list_only_stops_it(view, rows, calls):
    sim = scrolling(view, rows)
    sim.swipe((100, 400), (100, 220))
    sim.step(5)
    sim.tap(100, 200)
    assert (view.moving, calls) == (False, [])


def test_a_button_that_is_clipped_away_takes_no_touch(view, rows, calls):
    sim = scrolling(view, rows)
    sim.tap(100, 460)
    assert calls == [] and "click" in sim.top.heard


def test_the_layer_hears_a_tap_on_plain_content_but_not_a_drag(view):
    sim = scrolling(view)
    sim.tap(100, 100)
    sim.drag((100, 130), (100, 100))
    assert [event for event in sim.top.heard if event in ("click", "touch_cancelled")] == ["click", "touch_cancelled"]


def test_a_slider_in_a_list_takes_drags_along_it(view):
    slider = Slider("Volume", 0.5, rect=(0, 200, 300, 44))
    sim = scrolling(view, slider)
    sim.drag((100, 260), (305, 240))
    assert (slider.value, view.offset) == (1, (0, 0))
    sim.drag((100, 260), (105, 160))
    assert slider.value == 1 and view.offset.y >= 100


def test_nested_views_each_take_their_own_direction(view, calls):
    strip = ScrollView((0, 900, 300, 60), (1200, 60))

    class Shelf:
        def draw(self, canvas):
            with strip.content(canvas):
                canvas.draw(
                    [Button(f"Hat {n}", partial(calls.append, n), rect=(100 * n, 0, 90, 60)) for n in range(12)]
                )

    sim = scrolling(view, Shelf())
    sim.tap("Hat 10")
    assert calls == [10]
    before, point = (strip.offset, view.offset), sim.wait_for("Hat 10").point
    drag_and_hold(sim, point, point - (0, 30)).up()
    assert (strip.offset, view.offset) == (before[0], before[1] + (0, 30))


@pytest.mark.parametrize("device", ["iphone", "iphone-4"])
def test_tap_scrolls_to_its_target_with_real_touches(view, rows, calls, device):
    sim = scrolling(view, rows, device=device)
    for number in (40, 4, 50, 1, 9):
        sim.tap(f"Level {number}")
    assert calls == [40, 4, 50, 1, 9]


def test_tap_waits_for_a_moving_list(view, rows, calls):
    sim = scrolling(view, rows)
    sim.swipe((100, 400), (100, 220))
    sim.tap("Level 8")
    assert calls == [8]


def test_tap_finds_a_row_of_a_list_that_draws_only_what_shows(view, calls):
    class Rows(Layer):
        def on_render(self, canvas):
            with view.content(canvas):
                for n in range(50):
                    if view.visible_rect.overlaps((0, 50 * n, 300, 50)):
                        canvas.text(f"Row {n}", 10, 50 * n + 14)

        def on_click(self, touch):
            calls.append((touch.y - WINDOW.y + view.offset.y) // 50)

    sim = play(Rows)
    sim.tap("Row 40", timeout=0.1)
    sim.tap("Row 2", timeout=0.1)
    assert calls == [40, 2]
    with pytest.raises(TargetError, match="did not appear"):
        sim.tap("Row 77", timeout=0.1)


def test_a_target_beyond_the_content_is_an_error_that_says_so(rows):
    with pytest.raises(TargetError, match="content_size"):
        scrolling(ScrollView(WINDOW, (300, 1000)), rows).tap("Level 40")


def test_a_focused_field_is_scrolled_clear_of_the_keyboard():
    view = ScrollView(WINDOW, (300, 400))
    sim = scrolling(view, TextField("Name", rect=(0, 350, 300, 44)))
    sim.tap("Name")
    sim.wait(0.5)
    assert sim.wait_for("Name").rect.bottom < sim.top.device.keyboard.rect.y
    sim.type("\n")
    sim.wait(0.5)
    assert view.offset == (0, 0)


def test_code_can_scroll_it_within_its_content(view):
    sim = scrolling(view)
    view.scroll_to((0, 1000, 300, 50))
    sim.wait(1.5)
    assert view.offset == (0, 650)
    view.offset = (99, 9999)
    assert view.offset == view.max_offset == (0, 2100)
    view.content_size = (300, 100)
    assert view.offset == (0, 0)


@pytest.mark.parametrize(
    ("name", "value"), [("offset", (0, math.nan)), ("content_size", 900), ("rect", [math.nan] * 4)]
)
def test_a_bad_number_is_named(view, name, value):
    with pytest.raises(PocketsimError, match="ScrollView"):
        setattr(view, name, value)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 319), st.integers(0, 479), st.integers(0, 6)), max_size=25))
def test_after_any_touches_it_comes_to_rest_within_its_content(moves):
    view, button = ScrollView(WINDOW, (700, 900)), Button("Go", rect=(0, 0, 400, 400))
    sim, fingers = scrolling(view, button), {}
    for finger, x, y, frames in moves:
        if finger not in fingers:
            fingers[finger] = sim.touch_down(x, y)
        elif frames < 2:
            (fingers.pop(finger).cancel if frames else fingers.pop(finger).up)()
        else:
            fingers[finger].move(x, y)
        sim.step(frames + 1)
    for finger in fingers.values():
        finger.up()
    sim.wait(4)
    assert Rect(0, 0, 400, 500).clamp(view.offset) == view.offset
    assert (view.moving, view.finger, button.finger, button.held) == (False, None, None, False)


def test_sliding_off_a_button_is_no_press_in_a_view_that_does_not_scroll(rows, calls):
    sim = scrolling(ScrollView(WINDOW, (300, 100)), rows[0])
    for frames in (1, 20):
        finger = sim.touch_down("Level 1")
        finger.move(160, 300)
        sim.step(frames)
        finger.up()
    sim.drag("Level 1", (180, 70))
    assert calls == [1]


def test_a_recording_of_a_scrolled_list_replays(rows, calls, tmp_path):
    def game():
        view = ScrollView(WINDOW, (300, 2500))

        class Levels(Layer):
            def on_render(self, canvas):
                with view.content(canvas):
                    canvas.draw(rows)

        return Game(Levels)

    sim = Simulator(game())
    sim.swipe((100, 400), (100, 220))
    sim.tap("Level 44")
    Simulator.replay(sim.save_recording(tmp_path / "list.jsonl"), game=game())
    assert calls == [44, 44]


@pytest.mark.parametrize("seconds", [0.1, 3])
@pytest.mark.parametrize("x", [60, 160, 165, 290], ids=["track", "knob", "knob's edge", "switch"])
@pytest.mark.parametrize(("kind", "value"), [(Slider, 0.5), (Toggle, False)])
def test_a_scroll_that_begins_on_a_control_leaves_its_value(view, kind, value, x, seconds):
    changes = []
    control = kind("Sound", value, changes.append, rect=(0, 200, 300, 44))
    sim = scrolling(view, control)
    sim.drag((x, 260), (x + 12, 160), seconds=seconds)
    assert (control.value, changes) == (value, [])
    assert view.offset.y > 50


def test_a_slider_in_a_list_takes_a_tap_and_a_slow_drag(view):
    slider = Slider("Volume", 0.5, rect=(0, 200, 300, 44))
    sim = scrolling(view, slider)
    sim.tap(15, 260)
    assert slider.value == 0
    sim.drag((21, 260), (160, 260), seconds=3)
    assert slider.value == pytest.approx(0.5)
