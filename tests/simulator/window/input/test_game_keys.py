"""The window shares its keys with the game, and passes on the controllers."""

from types import SimpleNamespace

import pytest
from pyglet.event import EventDispatcher
from pyglet.math import Vec2

from engine import Button, Game, Joystick, Layer, TextField, Vec
from simulator.window.app import Settings
from simulator.window.input.controllers import Controllers
from tests.simulator.window.harness import Harness


class Level(Layer):
    def on_add(self):
        self.jumps = 0
        self.jump = Button("Jump", self.count, anchor="top", key=("space", "pad_a"))
        self.stick = Joystick()
        self.name = TextField("Name", rect=(20, 100, 200, 44))

    def count(self):
        self.jumps += 1

    def on_render(self, canvas):
        canvas.draw([self.jump, self.stick, self.name])


class Poller(Layer):
    def on_update(self):
        self.is_left = "left" in self.device.keys


class Pad(EventDispatcher):
    def open(self):
        pass


for event in ("on_button_press", "on_button_release", "on_dpad_motion", "on_stick_motion"):
    Pad.register_event_type(event)


def started(layer, **settings):
    window = Harness(Game(layer), Settings(mute=True, **settings))
    window.play(2)
    return window


def strike(window, key, text):
    window.controls.key_down(key)
    window.controls.text(text)
    window.play(2)
    window.controls.key_up(key)
    window.play(2)


def test_a_key_that_the_game_uses_is_no_command_and_the_others_still_are():
    window = started(Level)
    strike(window, "space", " ")
    assert (window.top.jumps, window.timeline.paused) == (1, False)
    assert window.controls.taken_keys() == {"space"}
    strike(window, "comma", ",")
    assert window.timeline.paused
    strike(window, "space", " ")
    assert (window.top.jumps, window.timeline.paused) == (1, False)


def test_an_arrow_tilts_unless_the_game_looks_for_it():
    window = started(Poller)
    window.controls.key_down("left")
    window.controls.key_down("down")
    window.play(10)
    assert window.top.is_left
    assert window.app.device.tilt.now == (0, 1)


def test_a_key_finger_comes_before_the_game():
    window = started(Level, keys={"space": Vec(300, 300)})
    strike(window, "space", " ")
    assert window.top.jumps == 0


def test_typing_presses_nothing():
    window = started(Level)
    window.tap(100, 120)
    window.play(2)
    strike(window, "space", " ")
    assert (window.top.name.value, window.top.jumps) == (" ", 0)


@pytest.mark.parametrize("interrupt", [lambda window: window.controls.lose_focus(), lambda window: window.do("reload")])
def test_keys_are_released_with_the_focus_and_by_a_reload(interrupt, tmp_path):
    path = tmp_path / "held.py"
    path.write_text(
        "from engine import Game, Layer\n"
        "class Held(Layer):\n"
        "    def on_update(self):\n"
        "        self.keys = list(self.device.keys)\n"
        "game = Game(Held)\n"
    )
    window = Harness(path)
    window.play(2)
    window.controls.key_down("q")
    window.play(2)
    assert window.top.keys == ["q"]
    interrupt(window)
    window.play(2)
    window.play(2)
    assert window.top.keys == []


def test_a_controller_works_the_button_and_the_joystick():
    window = started(Level)
    controllers = Controllers()
    pad = Pad()
    controllers.on_connect(pad)

    def send(*event):
        if event:
            pad.dispatch_event(event[0], pad, *event[1:])
        window.controls.set_pad(controllers.buttons, controllers.stick)
        window.play(2)
        return SimpleNamespace(held=window.top.jump.held, vector=window.top.stick.vector)

    assert send("on_button_press", "a").held
    assert not send("on_button_release", "a").held
    assert send("on_stick_motion", "leftstick", Vec2(0.1, 0.05)).vector == (0, 0)
    assert send("on_stick_motion", "leftstick", Vec2(0.61, 0.5)).vector == (0.6, -0.5)
    assert send("on_dpad_motion", Vec2(0, -1)).vector == (0, 1)
    controllers.on_disconnect(pad)
    assert send().vector == (0, 0)
    assert window.top.jumps == 1
