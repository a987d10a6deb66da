from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Event
from tests.spies import GESTURES, ORIENTATIONS, TOUCHES, play, spy


def test_five_fingers_each_keep_their_own_id():
    layer = spy(*TOUCHES)
    sim = play(layer)
    fingers = [sim.touch_down(10 + 60 * index, 20) for index in range(5)]
    for index, finger in enumerate(fingers):
        finger.move(10 + 60 * index, 300.5)
    sim.step()
    began = {touch.id: touch.x for touch in layer.values("touch_began")}
    assert len(began) == 5
    assert {touch.id: touch.x for touch in layer.values("touch_moved")} == began
    assert {(touch.y, touch.dy, touch.start.y) for touch in layer.values("touch_moved")} == {(300.5, 280.5, 20)}


@pytest.mark.parametrize(("device", "limit"), [("iphone", 5), ("ipad", 11)])
def test_one_finger_too_many_cancels_them_all(device, limit):
    layer = spy(*TOUCHES)
    sim = play(layer, device=device)
    for finger in [sim.touch_down(10 + 20 * index, 20) for index in range(limit + 1)]:
        finger.move(5, 5)
        finger.up()
    sim.step()
    assert layer.heard == ["touch_began"] * limit + ["touch_cancelled"] * limit


def test_a_tap_between_two_frames_is_delivered_whole():
    layer = spy(*TOUCHES)
    sim = play(layer)
    sim.touch_down(5, 5).up()
    assert layer.heard == []
    sim.step()
    assert layer.heard == ["touch_began", "touch_ended", "click"]


def test_neither_a_cancelled_touch_nor_a_drag_is_a_click():
    layer = spy("click")
    sim = play(layer)
    sim.touch_down(5, 5).cancel()
    sim.drag((5, 5), (100, 5))
    assert layer.heard == []
    sim.drag((5, 5), (40, 5))
    assert layer.heard == ["click"]


def test_a_finger_that_comes_back_clicks_unless_the_layer_took_it_as_a_gesture():
    plain, panning = spy("click", "double_tap"), spy("click", "pan")
    sim = play(plain, panning)
    for _ in range(2):
        sim.stroke([(50, 50), (150, 50), (55, 50)])
    assert (plain.heard, set(panning.heard)) == (["click", "click"], {"pan"})


def test_tap_counts_climb_with_quick_taps_in_one_place():
    layer = spy("click")
    sim = play(layer)
    for x, pause in [(10, 0), (12, 0), (10, 0.5), (10, 0), (200, 0)]:
        sim.tap(x, 10)
        sim.wait(pause)
    assert [touch.tap_count for touch in layer.values("click")] == [1, 2, 3, 1, 1]


@pytest.mark.parametrize("true", [True, np.True_])
def test_true_from_began_claims_the_whole_finger(true):
    low = spy(*TOUCHES, *GESTURES, "input")
    sim = play(low, spy(touch_began=lambda *_: true))
    sim.double_tap(5, 5)
    sim.swipe((5, 5), (200, 5))
    assert set(low.heard) == {"input"}
    assert not any(input.current.is_touched or input.pressed(sim.viewport) for input in low.values("input"))


def test_true_later_cancels_the_finger_below():
    low = spy(*TOUCHES)
    sim = play(low, spy(touch_moved=lambda *_: True))
    sim.swipe((5, 5), (20, 5))
    assert low.heard == ["touch_began", "touch_cancelled"]


def test_true_from_click_keeps_the_click():
    low = spy(*TOUCHES)
    play(low, spy(click=lambda *_: True)).tap(5, 5)
    assert low.heard == ["touch_began", "touch_ended"]


def test_the_tap_that_closes_an_overlay_does_not_reach_what_lies_under_it():
    low = spy(*TOUCHES)
    sim = play(low, spy(blocks=Event.INPUT, touch_began=lambda layer, _: layer.stack.pop()))
    sim.tap(5, 5)
    assert (sim.layers, low.heard) == ([low], [])


def test_the_finger_that_opens_an_overlay_does_not_dismiss_it():
    modal = spy(*TOUCHES, blocks=Event.INPUT)
    low = spy(*TOUCHES, touch_began=lambda layer, _: layer.stack.push(modal))
    play(low).tap(5, 5)
    assert (low.heard, modal.heard) == (["touch_began", "touch_cancelled"], [])


def test_nothing_stays_held_across_a_pause():
    low, pause = spy(*TOUCHES, "input"), spy(blocks=Event.ALL)
    sim = play(low)
    finger = sim.touch_down(5, 5)
    sim.step()
    low.stack += pause
    sim.step()
    low.stack -= pause
    sim.step()
    finger.up()
    sim.step()
    assert [event for event in low.heard if event != "input"] == ["touch_began", "touch_cancelled"]
    assert [input.current.is_touched for input in low.values("input")] == [True, False, False]


def test_a_layer_that_leaves_has_its_fingers_cancelled_first():
    high = spy(*TOUCHES, "remove")
    sim = play(spy(), high)
    sim.touch_down(5, 5)
    sim.step()
    high.stack.pop()
    assert high.heard == ["touch_began", "touch_cancelled", "remove"]


_FLAGS = {
    **dict.fromkeys(["touch_began", "touch_moved", "touch_ended", "click", "input"], Event.TOUCH),
    **dict.fromkeys(GESTURES, Event.GESTURE),
    "accelerate": Event.SENSOR,
    "update": Event.UPDATE,
    "render": Event.RENDER,
}
_REACTIONS = ["nothing"] * 6 + ["keep", "keep", "push", "leave", "replace"]
_ACTIONS = ["down", "down", "down", "move", "move", "up", "up", "cancel", "step", "wait", "rotate", "interrupt", "push"]


@settings(max_examples=150)
@given(
    st.lists(st.tuples(st.sampled_from(_ACTIONS), st.integers(0, 319), st.integers(0, 319)), min_size=20, max_size=70),
    st.randoms(use_true_random=True),
)
def test_every_touch_ends_once_and_no_blocked_layer_gets_anything(actions, random):
    made = []

    def react(event):
        def reaction(layer, value):
            if event in _FLAGS and getattr(value, "phase", None) != "cancelled":
                stack = list(layer.stack)
                assert not any(above.event_filter & _FLAGS[event] for above in stack[stack.index(layer) + 1 :])
            is_frequent = event in ("input", "accelerate", "update", "render")
            choice = "nothing" if is_frequent and random.random() > 0.03 else random.choice(_REACTIONS)
            if choice == "push" and len(made) < 40:
                layer.stack += new_layer()
            elif choice == "leave" and layer is not made[0]:
                layer.stack -= layer
            elif choice == "replace" and len(made) < 40:
                layer.stack += new_layer()
                layer.stack.replace(new_layer())
            return choice == "keep"

        return reaction

    def new_layer():
        blocks = Event(random.randrange(64) * random.randrange(2))
        made.append(spy(blocks=blocks, **{event: react(event) for event in [*_FLAGS, "touch_cancelled"]}))
        return made[-1]

    sim, fingers = play(new_layer(), device="iphone-3gs"), []
    for action, x, y in actions:
        if action == "down":
            fingers.append(sim.touch_down(x, y))
        elif action == "move" and fingers:
            fingers[x % len(fingers)].move(x * 2 - 100, y)
        elif action in ("up", "cancel") and fingers:
            getattr(fingers.pop(x % len(fingers)), action)()
        elif action == "rotate":
            sim.rotate(ORIENTATIONS[x % 4])
        elif action == "interrupt":
            [sim.lock, sim.call, sim.home, sim.memory_warning, *[sim.resume] * 4][x % 8]()
        elif action == "push":
            made[0].stack += new_layer()
        else:
            sim.step(35 if action == "wait" else 1)
    sim.resume()
    for finger in fingers:
        finger.up()
    sim.step()

    for layer in made:
        down = Counter()
        for event, touch in layer.log:
            if event == "touch_began":
                down[touch.id] += 1
            elif event.startswith("touch_"):
                assert down[touch.id] == 1
                down[touch.id] -= event != "touch_moved"
        assert not +down
        for gesture in ("pan", "pinch", "twist"):
            phases = Counter(event.phase for event in layer.values(gesture))
            assert phases["began"] == phases["ended"] + phases["cancelled"]
