import pytest

from engine import Button, Game, Layer, ScrollView
from simulator import Simulator, TargetError

PLACE = (100, 200, 120, 44)
GESTURES = [
    lambda sim: sim.tap("Start"),
    lambda sim: sim.double_tap("Start"),
    lambda sim: sim.long_press("Start"),
    lambda sim: sim.swipe("Start", (300, 220)),
    lambda sim: sim.pinch("Start"),
]


class Drawing(Layer):
    presses = 0

    def press(self):
        self.presses += 1

    def on_render(self, canvas):
        canvas.text("Start", 130, 210)


class WithButton(Drawing):
    def on_render(self, canvas):
        canvas.draw(Button("Start", self.press, rect=PLACE))


class WithClick(Drawing):
    def on_click(self):
        self.press()


def above(handler, result=True):
    return type("Above", (Layer,), {handler: lambda self: result})


@pytest.mark.parametrize("below", [WithButton, WithClick])
@pytest.mark.parametrize("gesture", GESTURES)
def test_each_gesture_names_the_layer_that_claimed_the_finger(below, gesture):
    sim = Simulator(Game(below, above("on_touch_began")))
    with pytest.raises(TargetError, match="'Start' never got the touch: the layer Above claimed"):
        gesture(sim)


@pytest.mark.parametrize("below", [WithButton, WithClick])
@pytest.mark.parametrize("handler", ["on_touch_began", "on_touch_ended", "on_click", "on_double_tap", "on_input"])
@pytest.mark.parametrize("result", [True, None])
def test_a_tap_fails_just_when_it_has_no_effect(below, handler, result):
    sim = Simulator(Game(below, above(handler, result)))
    try:
        sim.tap("Start")
    except TargetError as error:
        assert sim.layers[0].presses == 0 and handler in str(error)
    else:
        assert sim.layers[0].presses == 1


@pytest.mark.parametrize("below", [WithButton, WithClick, Drawing])
def test_a_button_of_a_layer_above_is_named(below):
    class Advert(Layer):
        def on_render(self, canvas):
            canvas.draw(Button("Buy", rect=PLACE))

    with pytest.raises(TargetError, match="the Button 'Buy' of the layer Advert covers it"):
        Simulator(Game(below, Advert)).tap("Start", timeout=0.1)


def test_a_button_over_it_in_its_own_layer_is_named():
    class Crowded(WithButton):
        def on_render(self, canvas):
            super().on_render(canvas)
            canvas.draw(Button("Quit", rect=PLACE))

    with pytest.raises(TargetError, match="the Button 'Quit' of the layer Crowded covers it"):
        Simulator(Game(Crowded)).tap("Start", timeout=0.1)


def test_a_scroll_view_above_shares_a_tap_with_a_layer_but_not_with_its_button():
    class List(Layer):
        def on_add(self):
            self.view = ScrollView((0, 0, 320, 480), (320, 2000))

        def on_render(self, canvas):
            with self.view.content(canvas):
                pass

    sim = Simulator(Game(WithClick, List))
    sim.tap("Start")
    assert sim.layers[0].presses == 1
    with pytest.raises(TargetError, match="ScrollView of the layer List"):
        Simulator(Game(WithButton, List)).tap("Start", timeout=0.1)


def test_a_layer_above_may_handle_the_touches_of_one_that_only_draws():
    class Controller(Layer):
        def on_click(self, touch):
            self.storage["tapped"] = True
            return True

    sim = Simulator(Game(Drawing, Controller))
    sim.tap("Start")
    assert sim.storage["tapped"]


def test_a_finger_that_the_screen_ignores_fails():
    sim = Simulator(Game(WithButton))
    for index in range(5):
        sim.touch_down(10 + index, 10)
    with pytest.raises(TargetError, match="too many are down"):
        sim.tap("Start")


@pytest.mark.parametrize(
    ("target", "cause"), [("WithClick", "the layer WithClick is on the stack"), ("Start", "draws the text 'Start'")]
)
def test_what_does_not_go_away_is_named_without_a_guess(target, cause):
    with pytest.raises(TargetError, match=cause) as caught:
        Simulator(Game(WithClick)).wait_for(target, gone=True, timeout=0.1)
    assert "Did you mean" not in str(caught.value)
