import pytest

from engine import Button, Event, Screen
from tests.spies import play, spy


def observed(*layers):
    """A simulator, and a function that gives the outcomes of the latest delivery to a handler, top first."""
    sim, deliveries = play(*layers), []
    sim.step()
    sim.session.device.observers.append(deliveries.append)

    def latest(handler):
        delivery = next(delivery for delivery in reversed(deliveries) if delivery.handler == handler)
        return [(hop.outcome, hop.by) for hop in delivery.hops], delivery.error

    return sim, latest


def test_each_layer_s_part_in_an_event_is_reported():
    blocker, consumer = spy(blocks=Event.SENSOR), spy(shake=lambda *_: True)
    sim, latest = observed(spy("shake"), blocker, consumer, spy("shake"), spy())
    sim.shake()
    outcomes = [("no_handler", None), ("handled", None), ("consumed", None), ("intercepted", consumer)]
    assert latest("on_shake") == ([*outcomes, ("filtered", blocker)], None)


def test_a_finger_is_reported_with_its_owner():
    owner = spy(touch_began=lambda *_: True)
    sim, latest = observed(spy("touch_moved"), owner, spy("click"))
    sim.swipe((5, 5), (9, 9))
    assert latest("on_touch_moved")[0] == [("listening", None), ("no_handler", None), ("not_owner", owner)]
    assert latest("on_click")[0][0] == ("handled", None)


def test_a_screen_that_is_exiting_is_reported_as_leaving():
    screen = spy("touch_began", base=Screen, blocks=None)
    screen.transition_off = 1
    sim, latest = observed(spy("touch_began"), screen)
    screen.exit()
    sim.tap(5, 5)
    assert latest("on_touch_began")[0] == [("leaving", None), ("handled", None)]


def test_a_handler_that_raises_is_reported_with_its_exception():
    broken = spy(click=lambda *_: 1 / 0)
    sim, latest = observed(spy("click"), broken)
    with pytest.raises(ZeroDivisionError) as raised:
        sim.tap(5, 5)
    assert latest("on_click") == ([("raised", None), ("intercepted", broken)], raised.value)


def test_so_is_a_button_s_action():
    button = Button("Go", lambda: 1 / 0)
    sim, latest = observed(spy(render=lambda _, canvas: canvas.draw(button)))
    with pytest.raises(ZeroDivisionError) as raised:
        sim.tap("Go")
    assert latest("on_touch_began") == ([("control", button)], None)
    assert latest("on_touch_ended") == ([("raised", button)], raised.value)


def test_the_hops_describe_the_stack_as_the_event_found_it():
    pause = spy(click=lambda layer, _: layer.stack.replace(spy()), blocks=Event.ALL ^ Event.RENDER)
    sim, latest = observed(spy("click"), pause)
    sim.tap(5, 5)
    assert sim.top is not pause
    assert latest("on_touch_ended")[0] == [("listening", None), ("filtered", pause)]
    assert latest("on_click")[0] == [("handled", None), ("filtered", pause)]
