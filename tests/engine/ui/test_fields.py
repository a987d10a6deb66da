import math

import pytest

from engine import Event, PocketsimError, Rect, Slider, TextField, Toggle
from tests.engine.ui.conftest import showing
from tests.spies import play, spy

ROW = Rect(20, 100, 280, 44)


def test_a_slider_follows_a_drag_and_stops_at_its_ends(calls):
    slider = Slider("Volume", 0.5, calls.append, rect=ROW)
    sim = showing(slider)
    sim.drag("Volume", (319, 300), seconds=0.2)
    assert calls == sorted(set(calls)) and len(calls) > 5 and calls[-1] == slider.value == 1
    sim.tap(ROW.at(0.25, 0.5))
    assert slider.value == pytest.approx(0.25, abs=0.03)
    sim.drag(ROW.center, ROW.at(0, 0.5), seconds=0.2)
    assert slider.value == 0 and set(sim.top.heard) == {"render"}


def test_taking_hold_of_the_knob_does_not_move_it(calls):
    showing(Slider("Volume", 0.5, calls.append, rect=ROW)).tap(ROW.center + (8, 0))
    assert calls == []


def test_a_slider_with_steps_reports_each_once(calls):
    sim = showing(Slider("Lives", 1, calls.append, rect=ROW, minimum=1, maximum=5, step=1))
    sim.drag(ROW.at(0, 0.5), ROW.at(1, 0.5))
    assert calls == [2, 3, 4, 5]


def test_a_toggle_flips_on_a_tap_and_follows_a_swipe(calls):
    sim = showing(Toggle("Music", False, calls.append, rect=ROW))
    sim.tap("Music")
    sim.swipe(ROW.center, ROW.at(0.9, 0.5))
    sim.swipe(ROW.center, ROW.at(0.1, 0.5))
    sim.drag("Music", (160, 400), seconds=0.2)
    assert calls == [True, False]


def test_a_text_field_takes_typing_from_a_tap_until_return(calls):
    field = TextField("Name", "", calls.append, rect=ROW, limit=3, submit=lambda value: calls.append([value]))
    sim = showing(field)
    sim.tap("Name")
    assert field.focused and sim.top.device.keyboard.visible
    sim.type("Zoéy\b!\n")
    assert calls == ["Z", "Zo", "Zoé", "Zo", "Zo!", ["Zo!"]]
    assert not field.focused and not sim.top.device.keyboard.visible
    assert sim.texts == ["Name", "Zo!"] and "text" not in sim.top.heard


def test_typing_goes_to_the_field_that_was_tapped_last():
    first, second = TextField("First", rect=ROW), TextField("Last", rect=ROW.moved(0, 50))
    sim = showing(first, second)
    for label, name in [("First", "Ada"), ("Last", "King")]:
        sim.tap(label)
        sim.type(name)
    assert (first.value, first.focused, second.value, second.focused) == ("Ada", False, "King", True)


def test_the_keyboard_goes_when_the_field_is_no_longer_drawn():
    things = [TextField("Name", rect=ROW)]
    sim = showing(things)
    sim.tap("Name")
    things.clear()
    sim.step()
    assert not sim.top.device.keyboard.visible


def test_a_layer_above_blocks_typing():
    field = TextField("Name", rect=ROW)
    sim = showing(field)
    sim.tap("Name")
    sim.top.stack += spy(blocks=Event.INPUT)
    sim.type("x")
    assert field.value == ""


def test_a_field_rises_above_the_keyboard_and_shows_the_end_of_a_long_value():
    sim = showing(TextField("Name", "a" * 300 + "z", rect=(20, 420, 280, 44)))
    sim.tap("Name")
    sim.wait(0.5)
    shown = sim.wait_for(sim.texts[-1])
    assert shown.name.endswith("az") and shown.rect.right <= 300
    assert shown.rect.bottom < sim.top.device.keyboard.rect.y


def test_fields_may_be_made_anew_for_each_frame():
    state = {"Volume": 0, "Music": False, "Name": ""}

    def draw(layer, canvas):
        for row, (kind, label) in enumerate(zip((Slider, Toggle, TextField), state, strict=True)):
            store = lambda value, label=label: state.update({label: value})  # noqa: E731
            canvas.draw(kind(label, state[label], store, rect=ROW.moved(0, 50 * row)))

    sim = play(spy(render=draw))
    sim.drag("Volume", (319, 120))
    sim.tap("Music")
    sim.tap("Name")
    sim.type("Bo")
    assert state == {"Volume": 1, "Music": True, "Name": "Bo"}


@pytest.mark.parametrize(("kind", "value"), [(Slider, 0.9), (Toggle, True), (TextField, "x")])
def test_setting_a_value_shows_it_without_the_action_and_a_disabled_field_is_dead(calls, kind, value):
    field = kind("Option", action=calls.append, rect=ROW)
    sim = showing(field)
    pictures = [sim.screenshot().tobytes()]
    for name, setting in [("value", value), ("enabled", False)]:
        setattr(field, name, setting)
        sim.step()
        pictures.append(sim.screenshot().tobytes())
    sim.tap(ROW.center)
    assert (len(set(pictures)), calls, field.focused) == (3, [], False)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Slider("Volume", math.nan, rect=ROW), "value of <Slider 'Volume'> is nan"),
        (lambda: Slider("Volume", print, rect=ROW), "takes a number from 0 to 1"),
        (lambda: Slider("Volume", rect=ROW, maximum=0), "minimum below the maximum"),
        (lambda: Slider(print, rect=ROW), "needs a label first"),
        (lambda: Toggle("Music", print, rect=ROW), "True or False"),
        (lambda: Toggle("Music", True, "on", rect=ROW), "needs a function"),
        (lambda: Toggle("Music", rect=(0, math.nan, 9, 9)), "<Toggle 'Music'>: its y is nan"),
        (lambda: TextField("Name", None, rect=ROW), "It takes text"),
        (lambda: TextField("Name", rect=ROW, limit=-1), "number of characters"),
    ],
)
def test_mistakes_are_named(make, message):
    with pytest.raises(PocketsimError, match=message):
        showing(make())


def test_a_slider_s_value_follows_a_change_of_its_range(calls):
    slider = Slider("Buy", 5, calls.append, rect=ROW, maximum=10)
    sim = showing(slider)
    for maximum in (2, 0):
        slider.maximum = maximum
        sim.step()
        assert slider.value == maximum
    sim.tap(ROW.center)
    assert calls == []
    slider.maximum = -1
    with pytest.raises(PocketsimError, match="'Buy' runs from 0 to -1"):
        sim.step()


def test_of_text_fields_with_one_label_only_the_tapped_one_has_the_focus():
    fields = [TextField("Player", rect=ROW.moved(0, 50 * row)) for row in range(3)]
    sim = play(spy(render=lambda layer, canvas: canvas.draw(fields)))
    sim.step()
    sim.tap(fields[1].rect.center)
    sim.type("Ada")
    assert [(field.focused, field.value) for field in fields] == [(False, ""), (True, "Ada"), (False, "")]
    del fields[1]
    sim.step()
    assert not sim.top.device.keyboard.visible


@pytest.mark.parametrize("wants_keyboard", [False, True])
def test_a_field_that_is_hidden_loses_the_focus_and_leaves_another_layer_its_keyboard(wants_keyboard):
    def add(layer, _):
        if wants_keyboard:
            layer.device.keyboard.show()

    field = TextField("Name", rect=ROW)
    sim = showing(field)
    sim.tap("Name")
    sim.top.stack.push(spy(add=add, blocks=Event.ALL))
    sim.step(2)
    assert not field.focused
    assert sim.top.device.keyboard.visible == wants_keyboard
