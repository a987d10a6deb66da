"""The events that pyglet 2.1 sends on each system, in that system's order."""

import pyglet
import pytest

from engine import Game, Vec
from simulator.window.app import Settings
from tests.spies import spy

SYSTEMS = ["linux", "darwin", "win32"]


class Host:
    """A keyboard and mouse, as `window/xlib`, `window/cocoa` and `window/win32` report them."""

    def __init__(self, window, system):
        from pyglet.window import key, mouse

        from simulator.window.input.host_input import HostInput

        self.window, self.system, self.key, self.mouse = window, system, key, mouse
        self.input = HostInput(window.controls, window.app.stage, lambda: None, system)
        self.command_key = (key.LCOMMAND, key.MOD_COMMAND) if system == "darwin" else (key.LCTRL, key.MOD_CTRL)

    def press(self, symbol, text=""):
        if self.system != "darwin":
            self.input.on_key_press(symbol, 0)
        self.repeat(text)
        if self.system == "darwin":
            self.input.on_key_press(symbol, 0)

    def repeat(self, text):
        units = text.encode("utf-16-le")
        halves = [chr(int.from_bytes(units[at : at + 2], "little")) for at in range(0, len(units), 2)]
        for part in halves if self.system == "win32" else text:
            self.input.on_text(part)

    def type(self, symbol, text):
        self.press(symbol, text)
        self.input.on_key_release(symbol, 0)

    def shortcut(self, symbol, released_meanwhile=()):
        modifier, mask = self.command_key
        self.input.on_key_press(modifier, mask)
        self.input.on_key_press(symbol, mask)
        if self.system != "darwin":
            for released in (symbol, *released_meanwhile):
                self.input.on_key_release(released, mask)
        self.input.on_key_release(modifier, 0)

    def position(self, column, row):
        """Of a pixel, counted from the top left."""
        stage = self.window.app.stage
        height = stage.size[1] * stage.ratio
        return column, height - 1 - row if self.system == "linux" else height - row

    def play(self, frames=1):
        self.input.flush()
        self.window.play(frames)


@pytest.fixture(params=SYSTEMS)
def host(request, open_window, monkeypatch):
    monkeypatch.setattr(pyglet.options, "shadow_window", False)
    game = Game(lambda: spy("text", "touch_began", "touch_ended", "pinch", "memory_warning"))
    return Host(open_window(game, Settings(mute=True, keys={"comma": Vec(10, 20)})), request.param)


def typed(host):
    host.play()
    return "".join(host.window.top.values("text"))


def test_the_first_character_after_a_shortcut_is_typed(host):
    host.window.device.keyboard.show()
    host.shortcut(host.key.M)
    host.type(host.key.A, "a")
    host.shortcut(host.key.M)
    host.repeat("b")  # as from an input method, with no key press
    assert typed(host) == "ab" and host.window.top.heard.count("memory_warning") == 2


def test_a_held_key_repeats_in_order(host):
    host.window.device.keyboard.show()
    host.press(host.key.A, "a")
    host.repeat("aa")
    host.type(host.key.RETURN, "\r")
    host.input.on_text_motion(host.key.MOTION_BACKSPACE)
    assert typed(host) == "aaa\n\b"


def test_a_key_with_no_name_and_an_emoji_are_typed(host):
    host.window.device.keyboard.show()
    host.type(None if host.system == "darwin" else host.key.user_key(47), "é")
    host.repeat("😀")
    for half in ("\ude00", "\ud83d", "x"):  # each of no use without its other half
        host.input.on_text(half)
    assert typed(host) == "é😀x"


def test_a_key_that_is_a_finger_is_not_also_a_command(host):
    host.play(5)
    host.press(host.key.COMMA, ",")
    host.input.on_key_press(host.key.LSHIFT, host.key.MOD_SHIFT)
    host.repeat("<<")
    host.play()
    assert host.window.timeline.live and host.window.top.heard == ["touch_began"]


def test_keys_released_during_a_shortcut_do_not_stay_down(host):
    host.press(host.key.COMMA, ",")
    host.press(host.key.LEFT)
    host.play(10)
    host.shortcut(host.key.I, released_meanwhile=[host.key.COMMA, host.key.LEFT])
    host.play(10)
    assert host.window.top.heard == ["touch_began", "touch_ended"] and not host.window.app.device.tilt.now


def test_the_wheel_turned_away_from_the_user_spreads_the_fingers(host):
    for _ in range(2):
        host.input.on_mouse_scroll(*host.position(348, 388), 0, -1 if host.system == "darwin" else 1)
        host.play()
    assert host.window.top.values("pinch")[-1].scale > 1.2


@pytest.mark.parametrize("ratio", [1, 2])
def test_a_click_lands_in_the_middle_of_its_pixel(host, ratio):
    host.window.app.stage.resize((696, 772), ratio)
    left, top = host.window.at(0, 0) * ratio
    host.input.on_mouse_press(*host.position(left + 30, top + 40), host.mouse.LEFT, 0)
    host.play()
    assert host.window.top.log[0][1].position == (30.5 / ratio, 40.5 / ratio)
