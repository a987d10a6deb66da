"""A computer's keyboard and a controller, in Chromium."""

import pytest

from simulator import Simulator
from tests.simulator.web.chromium import Tab
from tests.simulator.web.sites import export

pytestmark = [pytest.mark.browser, pytest.mark.slow]

GAME = """
from engine import Button, Game, Joystick, Layer, TextField


class Play(Layer):
    def on_add(self):
        self.shots = 0
        self.shakes = 0
        self.fire = Button("Fire", self.shoot, anchor="top_right", key=("space", "pad_a"))
        self.stick = Joystick()
        self.name = TextField("Name", rect=(20, 200, 200, 44))
        self.chat = Button("Chat", self.name.focus, anchor="right", key="t")

    def shoot(self):
        self.shots += 1

    def on_shake(self):
        self.shakes += 1

    def on_render(self, canvas):
        x, y = self.stick.vector
        lean = self.device.accelerometer.screen.x
        lines = f"shots {self.shots}", f"shakes {self.shakes}", f"stick {x:g} {y:g}", f"lean {lean:g}"
        for row, line in enumerate(lines):
            canvas.text(line, 10, 60 + 24 * row)
        canvas.draw([self.fire, self.stick, self.name, self.chat])


game = Game(Play, size=(320, 480))
"""
# Headless Chromium cannot emulate a controller.
PAD = """
window.pad = { mapping: "standard", axes: [0, 0], buttons: Array.from({ length: 17 }, () => ({ pressed: false })) };
navigator.getGamepads = () => [null, pad];
"""


def test_keys_a_controller_and_simulated_motion(browser, host, tmp_path):
    game = tmp_path / "game" / "game.py"
    game.parent.mkdir()
    game.write_text(GAME)
    export(game, host.folder / "keys")
    with Tab(browser, (800, 600), phone=False, script=PAD) as tab:
        tab.open(f"{host.url}keys/?seed=1")
        keyboard = tab.page.keyboard
        tab.step(2)
        tab.step()
        assert "arrow keys" in tab.page.locator("#hint").inner_text()

        keyboard.press("Space")
        keyboard.press("z")
        keyboard.down("ArrowLeft")
        assert {"shots 1", "shakes 1", "stick -1 0", "lean -0.5"} <= set(tab.step(40))
        keyboard.down("Space")
        tab.step()
        tab.page.evaluate("dispatchEvent(new Event('blur')), dispatchEvent(new Event('focus'))")
        keyboard.up("Space")
        assert {"shots 1", "stick 0 0", "lean 0"} <= set(tab.step(20))

        tab.page.evaluate("pad.axes = [0, 0.5], pad.buttons[0].pressed = true")
        assert "stick 0 0.5" in tab.step(2)
        tab.page.evaluate("pad.axes = [0, 0], pad.buttons[0].pressed = false")
        assert {"shots 2", "stick 0 0"} <= set(tab.step(2))

        keyboard.press("t")
        tab.step(30)
        keyboard.type("a z")
        assert {"a z", "shots 2", "shakes 1"} <= set(tab.step(40))

        recording = game.with_name("visit.jsonl")
        recording.write_text(tab.call("recording"))
        assert Simulator.replay(recording).texts == tab.call("texts")
