"""Controls have gained members since 0.1. A game's subclass that uses those names for itself still works."""

import pytest

from engine import Button, Joystick
from tests.spies import play, spy


def showing(control):
    sim = play(spy(render=lambda layer, canvas: canvas.draw(control)))
    sim.step()
    return sim


@pytest.mark.parametrize("name", ["image", "label", "place", "focused", "focus", "show_text"])
@pytest.mark.parametrize("value", ["forest", None, (1, 2)])
def test_a_button_with_an_attribute_of_its_own_looks_and_acts_as_a_plain_one(name, value):
    class Own(Button):
        def __init__(self, action):
            setattr(self, name, value)
            super().__init__("Go", action)

    presses = []
    button = Own(lambda: presses.append(1))
    sim = showing(button)
    assert getattr(button, name) == value
    assert sim.screenshot().tobytes() == showing(Button("Go")).screenshot().tobytes()
    sim.tap("Go")
    assert presses == [1]


@pytest.mark.parametrize("name", ["image", "place", "focused"])
def test_a_joystick_with_an_attribute_of_its_own_is_pushed(name):
    stick = type("Own", (Joystick,), {})("center")
    setattr(stick, name, "forest")
    sim = showing(stick)
    sim.touch_down(200, 240)
    sim.step()
    assert stick.vector.x > 0.5
