from types import SimpleNamespace

import pytest

from engine import Event, Layer, Timer, Tween, Vec
from tests.spies import play, spy


def starting(start):
    return play(spy(add=lambda layer, _: start()))


def test_a_timer_fires_on_its_frame():
    fired = []
    sim = starting(lambda: Timer(0.1, lambda: fired.append(sim.frame)))
    sim.step(30)
    assert fired == [6]


def test_a_repeating_timer_does_not_drift_and_can_be_cancelled():
    fired = []
    sim = play(Layer)
    timer = Timer(0.11, lambda: fired.append(1), repeat=True)
    sim.wait(11)
    timer.cancel()
    sim.wait(1)
    assert len(fired) == 100


def test_timers_pause_with_their_layer_and_end_when_it_leaves():
    fired, root, pause = [], spy(), spy(blocks=Event.UPDATE)
    layer = spy(add=lambda *_: Timer(1, lambda: fired.append(sim.frame), repeat=True))
    sim = play(root, layer)
    sim.step(30)
    root.stack += pause
    sim.step(100)
    root.stack -= pause
    sim.step(30)
    root.stack -= layer
    sim.step(200)
    assert fired == [160]


def test_a_timer_made_in_init_is_the_new_layer_s():
    class Toast(Layer):
        event_filter = Event.ALL

        def __init__(self):
            Timer(0.5, lambda: self.stack.pop())

    sim = play(spy(click=lambda layer, _: layer.stack.push(Toast())))
    sim.tap(1, 1)
    sim.wait_for(Toast, gone=True, timeout=0.5)
    assert len(sim.layers) == 1


@pytest.mark.parametrize("ease", ["linear", "in", "out", "in_out", "back", "bounce"])
def test_a_tween_ends_exactly_and_then_calls_once(ease):
    thing, ended = SimpleNamespace(x=0.1), []
    sim = starting(lambda: Tween(thing, 0.5, x=0.7, ease=ease, then=lambda: ended.append(sim.frame)))
    sim.step(29)
    assert thing.x == pytest.approx(0.7, abs=0.05)
    sim.step(10)
    assert (thing.x, ended) == (0.7, [30])


def test_a_tween_moves_numbers_points_and_colours_after_its_delay():
    thing = SimpleNamespace(x=0, position=Vec(0, 0), color="black")
    sim = starting(lambda: Tween(thing, 1, x=10, position=(20, 40), color=(200, 0, 100), ease="linear", delay=1))
    sim.step(90)
    assert (thing.x, thing.position, thing.position.x, thing.color[:3]) == (5, (10, 20), 10, (100, 0, 50))


def test_a_later_tween_takes_over_only_the_attributes_that_it_names():
    thing, sim = SimpleNamespace(x=0, y=0), play(Layer)
    Tween(thing, 1, x=100, y=100)
    sim.step(5)
    Tween(thing, 0.1, x=-1)
    sim.wait(1)
    assert (thing.x, thing.y) == (-1, 100)


@pytest.mark.parametrize(
    ("start", "message"),
    [
        (lambda: Timer(1, None), "needs a function.*without brackets"),
        (lambda: Timer(print, 1), "not a length of time"),
        (lambda: Timer(float("nan"), print), "not a length of time"),
        (lambda: Tween(SimpleNamespace(alpha=1), 1, alhpa=0), "Did you mean 'alpha'"),
        (lambda: Tween(SimpleNamespace(x=1), 1, x=0, ease="bouncy"), "Did you mean 'bounce'"),
    ],
)
def test_wrong_arguments_fail_on_their_own_line(start, message):
    with pytest.raises((TypeError, ValueError), match=message):
        starting(start)
