from types import SimpleNamespace

import pytest

from engine import Event, Layer, Timer, Tween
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


@pytest.mark.parametrize(("seconds", "calls"), [(0.01, 200), (0.001, 2000), (1 / 60, 120), (0.025, 80), (0, 120)])
def test_a_short_timer_keeps_its_rate(seconds, calls):
    fired = []
    starting(lambda: Timer(seconds, lambda: fired.append(1), repeat=True)).step(120)
    assert len(fired) == calls


def test_a_short_timer_stops_at_the_call_that_cancels_it():
    fired, sim = [], play(Layer)
    timer = Timer(0.001, lambda: (fired.append(1), len(fired) == 3 and timer.cancel()), repeat=True)
    sim.step(2)
    assert len(fired) == 3


@pytest.mark.parametrize(
    "second",
    [
        lambda layer: Timer(1, layer.stack.pop),
        lambda layer: Tween(SimpleNamespace(x=0), 1, x=1, then=layer.stack.pop),
        lambda layer: Timer(1.001, layer.stack.pop),
    ],
)
def test_a_layer_that_one_timer_removes_runs_no_other(second):
    sim = play(spy(name="Lobby"), spy(add=lambda layer, _: (Timer(1, layer.stack.pop), second(layer))))
    sim.wait(2)
    assert sim.layer_names == ["Lobby"]


def test_a_short_timer_that_removes_its_layer_is_not_called_again():
    sim = play(spy(name="Lobby"), spy(add=lambda layer, _: Timer(0.001, layer.stack.pop, repeat=True)))
    sim.step(2)
    assert sim.layer_names == ["Lobby"]


def test_a_layer_removed_from_above_runs_no_timer_in_that_frame():
    fired = []
    lower = spy(add=lambda *_: Timer(1, lambda: fired.append(1)))
    play(lower, spy(add=lambda layer, _: Timer(1, lambda: layer.stack.__isub__(lower)))).wait(2)
    assert fired == []


@pytest.mark.parametrize(
    ("start", "message"),
    [
        (lambda: Timer(1, None), "needs a function.*without brackets"),
        (lambda: Timer(print, 1), "not a length of time"),
        (lambda: Timer(float("nan"), print), "not a length of time"),
        (lambda: Tween(SimpleNamespace(alpha=1), 1, alhpa=0), "Did you mean 'alpha'"),
        (lambda: Tween(SimpleNamespace(x=1), 1, x=0, ease="bouncy"), "Did you mean 'bounce'"),
        (lambda: Tween(SimpleNamespace(x=1), 1, x=0, repeat=-1), "how many more times"),
        (lambda: Timer(1, print, layer=Layer), "such as layer=self"),
    ],
)
def test_wrong_arguments_fail_on_their_own_line(start, message):
    with pytest.raises((TypeError, ValueError), match=message):
        starting(start)


@pytest.mark.parametrize("seconds", [[1], (1, 2), object()], ids=lambda value: type(value).__name__)
def test_what_cannot_be_compared_with_a_time_is_named(seconds):
    with play(spy()), pytest.raises(ValueError, match="is not a length of time"):
        Timer(seconds, list)
