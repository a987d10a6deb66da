import pytest

from engine import Event, Layer, stroke_shape
from tests.spies import GESTURES, ORIENTATIONS, play, spy

everywhere = pytest.mark.parametrize("orientation", ORIENTATIONS)


@everywhere
@pytest.mark.parametrize(
    ("end", "direction"), [((250, 160), "right"), ((50, 140), "left"), ((160, 50), "up"), ((140, 250), "down")]
)
def test_a_swipe_is_in_game_coordinates(orientation, end, direction):
    layer = spy("swipe", "click")
    play(layer, orientation=orientation).swipe((150, 150), end)
    assert [(swipe.direction, swipe.position) for _, swipe in layer.log] == [(direction, (150, 150))]


@pytest.mark.parametrize(
    ("end", "seconds", "swipes"), [((60, 10), 0.5, 1), ((59, 10), 0.1, 0), ((60, 10), 0.6, 0), ((90, 90), 0.01, 0)]
)
def test_a_swipe_is_far_quick_and_straight(end, seconds, swipes):
    layer = spy("swipe")
    play(layer).swipe((10, 10), end, seconds=seconds)
    assert len(layer.log) == swipes


def test_each_tap_of_a_double_tap_clicks():
    layer = spy("click", "double_tap")
    sim = play(layer)
    sim.double_tap(5, 5)
    sim.tap(5, 5)
    assert layer.heard == ["click", "click", "double_tap", "click"]


@pytest.mark.parametrize(("gap", "second", "count"), [(0.3, (5, 5), 1), (0.4, (5, 5), 0), (0, (100, 5), 0)])
def test_a_double_tap_is_quick_and_in_one_place(gap, second, count):
    layer = spy("double_tap")
    sim = play(layer)
    sim.tap(5, 5)
    sim.wait(gap)
    sim.tap(second)
    assert len(layer.log) == count


def test_a_long_press_comes_at_half_a_second_and_takes_the_click_in_that_layer_only():
    low, high = spy("click"), spy("click", "long_press")
    sim = play(low, high)
    finger = sim.touch_down(5, 5)
    sim.step(30)
    assert high.heard == []
    sim.step()
    assert high.heard == ["long_press"]
    finger.up()
    sim.step()
    assert (high.heard, low.heard) == (["long_press"], ["click"])


def test_a_finger_that_wanders_is_no_long_press():
    layer = spy("long_press")
    play(layer).drag((5, 5), (45, 5), seconds=1)
    assert layer.heard == []


@everywhere
def test_a_pan_starts_after_ten_points_and_loses_none_of_them(orientation):
    layer = spy("pan")
    sim = play(layer, orientation=orientation)
    sim.drag((50, 50), (59, 50))
    assert layer.heard == []
    sim.drag((50, 50), (110, 130))
    pans = layer.values("pan")
    assert [pan.phase for pan in (pans[0], pans[1], pans[-1])] == ["began", "changed", "ended"]
    assert (sum(pan.dx for pan in pans), sum(pan.dy for pan in pans)) == pytest.approx((60, 80))
    assert pans[-1].translation == pytest.approx((60, 80))


@everywhere
@pytest.mark.parametrize("scale", [0.4, 2, 5])
def test_a_pinch_gives_the_scale_since_it_began_and_is_nothing_else(orientation, scale):
    layer = spy(*GESTURES, "click")
    play(layer, orientation=orientation).pinch((160, 160), scale=scale)
    assert set(layer.heard) == {"pinch"}
    last = layer.values("pinch")[-1]
    assert (last.phase, last.scale, last.x, last.y) == ("ended", *map(pytest.approx, (scale, 160, 160)))


@everywhere
@pytest.mark.parametrize("degrees", [45, -90, 400])
def test_a_twist_runs_clockwise_and_past_a_half_turn(orientation, degrees):
    layer = spy(*GESTURES)
    play(layer, orientation=orientation).twist((160, 160), degrees)
    assert set(layer.heard) == {"twist"}
    assert layer.values("twist")[-1].degrees == pytest.approx(degrees)
    assert sum(twist.change for twist in layer.values("twist")) == pytest.approx(degrees)


def test_small_changes_are_no_pinch_or_twist():
    layer = spy("pinch", "twist")
    play(layer).pinch((160, 160), scale=1.09, degrees=9)
    assert layer.heard == []


def test_an_interruption_cancels_a_gesture():
    layer = spy("pan")
    sim = play(layer)
    sim.touch_down(5, 5).move(50, 5)
    sim.step()
    sim.call()
    assert [pan.phase for pan in layer.values("pan")] == ["began", "cancelled"]


def test_a_resting_thumb_does_not_stop_another_finger_s_swipe():
    layer = spy("swipe")
    sim = play(layer)
    sim.touch_down(20, 400)
    sim.step(20)
    sim.swipe((100, 100), (200, 100))
    assert layer.heard == ["swipe"]


def test_true_keeps_a_gesture_from_below():
    low = spy("swipe", "double_tap")
    sim = play(low, spy(swipe=lambda *_: True))
    sim.swipe((5, 5), (100, 5))
    sim.double_tap(5, 5)
    assert low.heard == ["double_tap"]


class Spells(Layer):
    event_filter = Event.GESTURE
    stroke_templates = ["circle", "triangle"]

    def on_add(self):
        self.cast = []

    def on_stroke(self, stroke):
        self.cast.append(stroke.name)


@everywhere
def test_strokes_are_recognised_and_taps_are_not_strokes(orientation):
    sim = play(Spells, orientation=orientation)
    sim.stroke("triangle")
    sim.tap(5, 5)
    sim.stroke(stroke_shape("circle", 20, 30, 90))
    assert sim.top.cast == ["triangle", "circle"]


def test_on_stroke_without_templates_says_how_to_add_them():
    with pytest.raises(TypeError, match=r"stroke_templates = \["):
        play(spy("stroke"))


@pytest.mark.parametrize("size", [None, (160, 240)])
def test_a_pan_has_the_velocity_of_its_last_tenth_of_a_second(size):
    sim = play(spy("pan"), size=size)
    finger = sim.touch_down(10, 100)
    for x in [*range(11, 31), *range(35, 85, 5)]:
        sim.step()
        finger.move(x, 100)
    sim.step()
    finger.up()
    sim.step()
    pans = sim.top.values("pan")
    assert (pans[3].velocity, pans[-1].phase, pans[-1].velocity) == ((60, 0), "ended", (300, 0))


def test_a_pan_that_rests_before_it_lifts_has_no_velocity():
    sim = play(spy("pan"))
    finger = sim.touch_down(10, 100)
    sim.step()
    finger.move(90, 100)
    sim.wait(0.2)
    finger.up()
    sim.step()
    assert [pan.velocity for pan in sim.top.values("pan")] == [(4800, 0), (0, 0)]
