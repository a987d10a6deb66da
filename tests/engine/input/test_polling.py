import pytest

from engine import Event, Rect
from tests.spies import play, spy

PAD = Rect(100, 100, 50, 50)


@pytest.fixture
def sim():
    return play(spy("input"))


def polled(sim, question):
    return [question(input) for input in sim.top.values("input")]


def test_current_and_previous_are_latched_once_a_frame(sim):
    finger = sim.touch_down(110, 120)
    sim.step()
    finger.move(115, 120)
    finger.move(130, 120)
    sim.step()
    finger.up()
    sim.step(2)
    assert polled(sim, lambda input: input.current.location) == [(110, 120), (130, 120), None, None]
    assert polled(sim, lambda input: input.previous.is_touched) == [False, True, True, False]
    assert polled(sim, lambda input: input.held(PAD)) == [True, True, False, False]
    assert polled(sim, lambda input: input.pressed(PAD)) == [False, False, True, False]


def test_a_tap_within_one_frame_is_seen(sim):
    sim.touch_down(110, 120).up()
    sim.step(2)
    assert polled(sim, lambda input: input.pressed(PAD)) == [True, False]
    assert polled(sim, lambda input: input.previous.is_touched and not input.current.is_touched) == [False, True]


def test_a_cancelled_touch_is_no_press(sim):
    finger = sim.touch_down(110, 120)
    sim.step()
    finger.cancel()
    sim.step()
    assert polled(sim, lambda input: input.pressed(PAD)) == [False, False]


def test_every_finger_counts(sim):
    sim.touch_down(5, 5)
    sim.tap(110, 120)
    assert polled(sim, lambda input: (input.held(PAD), input.pressed(PAD))) == [(True, False), (False, True)]
    assert polled(sim, lambda input: len(input.current.touches)) == [2, 1]


@pytest.mark.parametrize(
    ("point", "inside"), [((100, 100), True), ((149.9, 149.9), True), ((150, 120), False), ((120, 150), False)]
)
def test_a_rectangle_holds_its_first_row_and_column(sim, point, inside):
    sim.tap(point)
    assert any(polled(sim, lambda input: input.pressed((100, 100, 50, 50)))) == inside


@pytest.mark.parametrize("blocks", [Event.INPUT, Event.NONE])
def test_a_press_that_closes_a_screen_does_not_press_what_lies_under_it(blocks):
    high = spy(blocks=blocks, input=lambda layer, input: input.pressed(PAD) and layer.stack.pop())
    sim = play(spy("input"), high)
    sim.tap(110, 120)
    sim.step(2)
    assert sim.top is not high
    assert not any(polled(sim, lambda input: input.pressed(PAD)))
