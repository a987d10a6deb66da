"""A recording on another device."""

import pytest

from engine import PocketsimError, PocketsimWarning
from simulator import Simulator
from simulator.device.profile import device_names
from simulator.replay.playback import Playback
from tests.simulator.recording.takes import lines_of, record, rewrite, write_game
from tests.spies import write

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


def test_a_recording_unfolds_another_phone_that_folds(tmp_path):
    path = record(tmp_path, GAME, lambda sim: sim.unfold(half=True), device="iphone-duo")
    other = write(tmp_path / "other.yaml", "extends: iphone-duo\ninner_width: 640\n")
    assert Simulator.replay(path, device=other).session.device.hinge.pose == "half open"


def test_input_that_crashes_on_its_own_device_is_played_to_its_end_on_another(tmp_path):
    path = record(tmp_path, GAME, lambda sim: sim.step())
    texts = [{"frame": 30, "event": "shake"}, {"frame": 60, "event": "text", "text": "a"}, {"frame": 90, "checks": ""}]
    rewrite(path, [lines_of(path)[0], *texts])
    write_game(tmp_path, GAME + "\n        def on_update(self):\n            assert self.viewport.width > 320")
    sim = Simulator.replay(path, device="ipad")
    assert (sim.frame, sim.top.log) == (90, ["a"])


def test_a_touch_through_a_banner_keeps_its_place_beside_the_banners_text(tmp_path):
    banner = """
        def on_render(self, canvas):
            canvas.rect(Rect.around(self.viewport.center, 300, 60), "navy")
            canvas.text("Level 2", *self.viewport.center, anchor="center")
    """
    path = record(tmp_path, GAME + banner, lambda sim: (sim.step(), sim.tap(40, 260)))
    assert log_on(path, "iphone-5") == [pytest.approx((40, 304), abs=0.01)]


def test_a_journey_that_leaves_the_game_fails_with_that_cause_where_leaving_ends_it(tmp_path):
    with Simulator(write_game(tmp_path, GAME), "iphone-15") as sim:
        sim.step()
        sim.home()
        sim.resume()
        sim.tap(50, 50)
        sim.save_recording(tmp_path / "run.jsonl")
    assert Simulator.replay(tmp_path / "run.jsonl", device="iphone-4").running
    with pytest.raises(PocketsimError, match="left the game, which ends it on a device without multitasking"):
        Simulator.replay(tmp_path / "run.jsonl", device="iphone")
