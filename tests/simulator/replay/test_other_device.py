"""A recording on another device."""

import pytest

from engine import PocketsimWarning
from simulator.device.profile import device_names
from simulator.replay.playback import Playback
from tests.simulator.recording.takes import record

GAME = """
    class Play(Layer):
        def on_add(self):
            self.log = []

        def on_touch_ended(self, touch):
            self.log.append((round(touch.x, 3), round(touch.y, 3)))

        def on_shake(self):
            self.device.keyboard.show()

        def on_text(self, text):
            self.log.append(str(text))
"""
LETTERBOX = "size=(300, 400), fit='letterbox'"


def log_on(path, device):
    playback = Playback(path, device=device)
    playback.advance()
    return playback.session.device.layers[0].log


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    def script(sim):
        sim.tap(1, 399)
        sim.tap(160, 2, raw=True)  # on a bar
        sim.send("rotate", orientation="landscape_left")
        sim.send("down", finger=7, x=100, y=300)  # in the frame of the rotation
        sim.send("up", finger=7)
        sim.step()
        sim.send("resize", width=400, height=700)
        sim.step()
        sim.drag((390, 10), (20.5, 290), seconds=0.1)
        sim.rotate("portrait_upside_down")
        sim.tap(30, 40)
        sim.rotate("portrait")
        sim.shake()
        sim.step(20)
        for key in "qmp":
            sim.tap(sim.session.device.keyboard.keys()[key].center)
        expected.extend(sim.top.log)

    expected = []
    return record(tmp_path_factory.mktemp("played"), GAME, script, LETTERBOX), expected


@pytest.mark.parametrize("device", device_names())
def test_a_letterboxed_game_gets_the_same_touches_and_keys(played, device):
    path, expected = played
    assert expected[0] == (1, 399) and expected[2:] == [(20.5, 290), (30, 40), *"qmp"]
    assert log_on(path, device) == expected


def test_missing_hardware_is_named(tmp_path):
    path = record(tmp_path, GAME, lambda sim: sim.sense("compass", heading=9), device="iphone-4")
    with pytest.warns(PocketsimWarning, match="uses the compass, which the iPhone lacks"):
        log_on(path, "iphone")
