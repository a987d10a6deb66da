import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import Event, Layer
from tests.spies import LIFE, TOUCHES, play, spy


def test_input_and_updates_run_down_and_drawing_runs_up():
    order = []

    def noting(name):
        events = ("touch_began", "update", "render")
        return spy(**{event: lambda layer, _, event=event: order.append(f"{name} {event}") for event in events})

    sim = play(noting("low"), noting("high"))
    sim.touch_down(5, 5)
    sim.step()
    assert order == ["high touch_began", "low touch_began", "high update", "low update", "low render", "high render"]


@pytest.mark.parametrize(
    ("flag", "event"),
    [
        (Event.TOUCH, "click"),
        (Event.GESTURE, "double_tap"),
        (Event.SENSOR, "accelerate"),
        (Event.KEYBOARD, "text"),
        (Event.UPDATE, "update"),
        (Event.RENDER, "render"),
    ],
)
def test_a_filter_keeps_its_own_kind_from_below_and_nothing_else(flag, event):
    events = {"click", "double_tap", "accelerate", "text", "update", "render"}
    low, high = spy(*events), spy(*events, blocks=flag)
    sim = play(low, high)
    sim.double_tap(5, 5)
    high.device.keyboard.show()
    sim.type("a")
    assert set(high.heard) == events
    assert set(low.heard) == events - {event}


def test_the_flags_add_up():
    assert Event.INPUT == Event.TOUCH | Event.GESTURE | Event.SENSOR | Event.KEYBOARD
    assert Event.ALL ^ Event.RENDER == Event.INPUT | Event.UPDATE
    assert Layer.event_filter == Event.NONE


def test_system_events_pass_every_filter():
    low = spy(*LIFE)
    sim = play(low, spy(blocks=Event.ALL))
    sim.rotate("landscape")
    sim.lock()
    sim.resume()
    sim.memory_warning()
    sim.home()
    assert low.heard == ["add", "blur", "rotate", "suspend", "resume", "memory_warning", "terminate"]


def test_the_stack_changes_when_the_event_is_done():
    pushed, seen = spy("add", *TOUCHES), []
    low = spy(click=lambda layer, _: seen.append(len(layer.stack)))
    high = spy(click=lambda layer, _: layer.stack.push(pushed))
    sim = play(low, high)
    sim.tap(5, 5)
    assert seen == [2]
    assert sim.layers == [low, high, pushed]
    assert pushed.heard == ["add"]


def test_blur_and_focus_follow_the_layer_that_cuts_off_touches():
    low, overlay, modal = spy(*LIFE), spy(), spy(blocks=Event.TOUCH)
    play(low)
    low.stack += overlay
    assert low.has_focus
    low.stack += modal
    assert not low.has_focus
    low.stack -= modal
    assert low.heard == ["add", "blur", "focus"]


def test_replacing_one_blocker_with_another_gives_no_focus_in_between():
    low = spy(*LIFE)
    sim = play(low, spy(blocks=Event.ALL))
    low.stack.replace(spy(blocks=Event.ALL, name="Next"))
    assert low.heard == ["add", "blur"]
    assert sim.top is sim.layer("Next")


def test_a_filter_can_change_while_the_layer_is_on_the_stack():
    low, high = spy("update", "blur"), spy()
    sim = play(low, high)
    sim.step()
    high.event_filter = Event.ALL
    sim.step()
    assert low.heard == ["update", "blur"]


def test_a_filter_can_be_a_property():
    class Gate(Layer):
        shut = False

        @property
        def event_filter(self):
            return Event.UPDATE if self.shut else Event.NONE

    low = spy("update")
    sim = play(low, Gate)
    sim.step(2)
    sim.top.shut = True
    sim.step(2)
    assert low.heard == ["update"] * 2


def test_the_game_ends_with_its_last_layer():
    layer = spy("remove", click=lambda layer, _: layer.stack.pop())
    sim = play(layer)
    sim.tap(5, 5)
    frame = sim.frame
    sim.step(10)
    assert (sim.running, sim.top, sim.layers, sim.frame) == (False, None, [], frame)
    assert layer.heard == ["click", "remove"]


def test_replacing_the_only_layer_does_not_end_the_game():
    following = spy()
    sim = play(spy(click=lambda layer, _: layer.stack.replace(following)))
    sim.tap(5, 5)
    assert sim.layers == [following]


def test_two_handlers_of_one_event_may_both_close_a_layer():
    def close(layer, _):
        layer.stack -= layer

    low = spy()
    sim = play(low, spy(touch_ended=close, click=close))
    sim.tap(5, 5)
    assert sim.layers == [low]


def test_a_removed_layer_can_be_pushed_again():
    low, pause = spy(), spy("add", "remove", "update")
    sim = play(low, pause)
    low.stack -= pause
    sim.step()
    low.stack += pause
    sim.step()
    assert pause.heard == ["add", "remove", "add", "update"]


def test_a_stack_that_never_settles_is_an_error_and_not_a_hang():
    class Echo(Layer):
        def on_add(self):
            self.stack.replace(Echo())

    with pytest.raises(TypeError, match=r"never stops changing.*Echo"):
        play(Echo)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda layer: layer.stack.push(type(layer)), r"Spy is a class.*self\.stack \+= Spy\(\)"),
        (lambda layer: layer.stack.push("Pause"), "holds layers, and str is not one"),
        (lambda layer: layer.stack.push([spy(), spy()]), "one layer at a time"),
        (lambda layer: layer.stack.push(layer), "on the stack already"),
        (lambda layer: layer.stack.replace(type(layer)), "Spy is a class"),
        (lambda layer: layer.stack.__isub__(spy()), "never on the stack"),
    ],
)
def test_a_wrong_change_says_what_to_write_and_leaves_the_stack_alone(change, message):
    layer = spy()
    sim = play(layer)
    with pytest.raises(TypeError, match=message):
        change(layer)
    assert sim.layers == [layer]


changes = st.tuples(st.sampled_from(["push", "pop", "replace", "remove"]), st.integers(0, 63))


@given(st.lists(st.lists(changes, max_size=4), max_size=8))
def test_the_stack_acts_as_a_list_and_filters_as_it_says(events):
    def apply(root, _):
        for change, number in batch:
            new = spy("add", "remove", "update", "render", blocks=Event(number))
            if change == "push" or (change == "replace" and len(model) > 1):
                getattr(root.stack, change)(new)
                model[len(model) - (change == "replace") :] = [new]
                made.append(new)
            elif change == "pop" and len(model) > 1:
                assert root.stack.pop() is model.pop()
            elif change == "remove" and len(model) > 1:
                root.stack -= model.pop(1 + number % (len(model) - 1))

    model, made = [spy(memory_warning=apply)], []
    sim = play(model[0])
    for batch in events:  # noqa: B007
        before = {layer: len(layer.log) for layer in made}
        sim.memory_warning()
        assert sim.layers == model
        for index, layer in enumerate(model[1:], 1):
            for flag, event in ((Event.UPDATE, "update"), (Event.RENDER, "render")):
                is_blocked = any(above.event_filter & flag for above in model[index + 1 :])
                assert layer.heard[before.get(layer, 0) :].count(event) == (not is_blocked)
    for layer in made:
        assert (layer.heard.count("add"), layer.heard.count("remove")) == (1, layer not in model)
