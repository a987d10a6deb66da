"""`pocketsim replay` with no window."""

from pathlib import Path

import numpy as np
import PIL.Image
import pytest

from engine import PocketsimError
from simulator import Simulator
from tests.simulator.recording.takes import lines_of, record, rewrite
from tests.spies import write, write_picture

GAME = """
from engine import Game, Layer


class Play(Layer):
    spot = 0, 0

    def on_click(self, touch):
        self.spot = touch.position

    def on_render(self, canvas):
        canvas.circle(self.spot, 20, "gold")


game = Game(Play)
"""


@pytest.fixture(autouse=True)
def recorded(tmp_path):
    with Simulator(write(tmp_path / "game.py", GAME)) as sim:
        sim.step(10)
        sim.tap(100, 200)
        sim.step(8)
        sim.save_recording(tmp_path / "run.jsonl")
        yield sim


def test_headless_verifies_and_can_save_the_last_frame(pocketsim, recorded):
    code, output, _ = pocketsim("replay run.jsonl --headless --screenshot last.png")
    assert code == 0 and "20 frames" in output and "all verified" in output
    assert np.array_equal(PIL.Image.open("last.png"), recorded.screenshot())


@pytest.mark.parametrize("frames", [0, 5])
def test_it_can_stop_early(pocketsim, frames):
    assert f"{frames} of 20 frames" in pocketsim(f"replay run.jsonl --headless --frames {frames} --screenshot a.png")[1]
    assert tuple(np.asarray(PIL.Image.open("a.png"))[0, 0]) == (255, 215, 0)


def test_a_divergence_exits_1_with_its_frame_and_no_verify_plays_on(pocketsim):
    write(Path("game.py"), GAME.replace("touch.position", "touch.y, touch.x"))
    code, _, errors = pocketsim("replay run.jsonl --headless")
    assert code == 1 and "frame 12" in errors and "game.py" in errors and "Traceback" not in errors
    code, output, _ = pocketsim("replay run.jsonl --headless --no-verify")
    assert code == 0 and "none verified" in output


def test_game_points_to_one_that_moved(pocketsim):
    Path("game.py").rename("moved.py")
    code, _, errors = pocketsim("replay run.jsonl --headless")
    assert code == 2 and "--game" in errors
    assert pocketsim("replay run.jsonl --headless --game moved.py")[0] == 0


def test_video_needs_no_window_and_overwrites_only_by_force(pocketsim):
    write(Path("out.gif"), "precious")
    assert pocketsim("replay run.jsonl --video out.gif")[0] == 2 and Path("out.gif").read_text() == "precious"
    code, output, _ = pocketsim("replay run.jsonl --video out.gif --force")
    with PIL.Image.open("out.gif") as video:
        assert code == 0 and output.endswith("Saved out.gif\n") and video.n_frames > 1


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("missing.jsonl", "Cannot read missing.jsonl"),
        ("game.py", "line 1"),
        ("run.jsonl --video out.avi", ".gif or .mp4"),
        ("run.jsonl --video out.gif --frames 3", "Leave out --frames"),
        ("run.jsonl --update --frames 3", "Leave out --frames"),
        ("run.jsonl --headless --device pixel", "Unknown device"),
        ("run.jsonl --speed 0", "--speed is 0"),
        ("run.jsonl --headless --watch", "--watch is for the window"),
    ],
)
def test_bad_input_gets_one_message(pocketsim, line, words):
    code, output, errors = pocketsim(f"replay {line}")
    assert (code, output, errors.count("\n")) == (2, "", 1) and words in errors


def test_a_divergence_is_outlined_in_the_screenshot_and_update_accepts_it(pocketsim):
    write(Path("game.py"), GAME.replace("touch.position", "touch.y, touch.x"))
    code, _, errors = pocketsim("replay run.jsonl --headless --screenshot diff.png")
    assert code == 1 and "a circle moved from (100, 200) to (200, 100)" in errors and "run.jsonl --update" in errors
    pixels = np.asarray(PIL.Image.open("diff.png"))
    assert (tuple(pixels[100, 179]), tuple(pixels[200, 79])) == ((255, 48, 48), (0, 208, 255))
    code, output, _ = pocketsim("replay run.jsonl --update")
    assert code == 0 and "accepting a change from frame 12" in output
    assert "all verified" in pocketsim("replay run.jsonl --headless")[1]


def test_a_game_that_draws_at_nan_is_a_failed_game_and_not_bad_input(pocketsim):
    write(Path("game.py"), GAME.replace("touch.position", "float('nan'), 0"))
    before = Path("run.jsonl").read_bytes()
    for option in ("--headless", "--update"):
        code, _, errors = pocketsim(f"replay run.jsonl {option}")
        assert code == 1 and "nan" in errors and "canvas.circle" in errors
    assert Path("run.jsonl").read_bytes() == before


def test_another_device_reports_the_outcome(pocketsim):
    code, output, errors = pocketsim("replay run.jsonl --headless --device ipad")
    assert (code, errors) == (0, "") and "none verified" in output and "iPad it ends with the layers: Play" in output


def test_a_recording_without_checksums_plays_and_fails(pocketsim):
    lines = Path("run.jsonl").read_text().splitlines(keepends=True)
    Path("run.jsonl").write_text("".join(line for line in lines if '"checks"' not in line))
    code, output, errors = pocketsim("replay run.jsonl --headless")
    assert code == 1 and "none verified" in output and "has no checksums" in errors
    assert pocketsim("replay run.jsonl --headless --no-verify")[0] == 0


def test_several_devices_are_checked_and_each_failure_is_named(pocketsim):
    source = """
from engine import *

class Title(Layer):
    def on_render(self, canvas):
        canvas.draw(Button("Go", lambda: self.stack.replace(Play()), rect=(10, 600, 99, 50)))

class Play(Layer):
    pass

game = Game(Title)
"""
    with Simulator(write(Path("tall.py"), source), "ipad") as sim:
        sim.tap("Go")
        sim.save_recording("tall.jsonl")
    code, output, _ = pocketsim("replay tall.jsonl --device iphone-15,iphone")
    assert code == 1 and "iphone-15: followed" in output and "on 1 of 2 devices" in output
    assert 'iphone: failed, because touch 1 (frame 1, 0.02 s) is on the Button "Go"' in output
    assert Path("pocketsim-results/tall-iphone.png").exists()
    assert pocketsim("replay run.jsonl --device all")[0] == 0
    assert pocketsim("replay run.jsonl --device all --frames 3")[0] == 2


def test_an_update_that_takes_another_way_needs_force(pocketsim):
    write(Path("game.py"), GAME.replace("class Play", "class Other").replace("Game(Play", "Game(Other"))
    write(Path("game.py"), Path("game.py").read_text().replace("touch.position", "touch.y, touch.x"))
    code, _, errors = pocketsim("replay run.jsonl --update")
    assert code == 1 and "--update --force" in errors
    assert pocketsim("replay run.jsonl --update --force")[0] == 0
    assert pocketsim("replay run.jsonl --headless")[0] == 0


NARROW_ONLY = """
    class Shop(Layer):
        pass

    class Play(Layer):
        def on_render(self, canvas):
            if min(self.viewport.size) < 600:
                canvas.draw(Button("Shop", lambda: self.stack.push(Shop()), rect=(20, 80, 99, 50), key="s"))
"""


def narrow_recording(folder):
    (folder / "run.jsonl").unlink()
    return record(folder, NARROW_ONLY, lambda sim: sim.tap("Shop"))


def test_one_device_fails_as_a_list_does_unless_nothing_is_verified(pocketsim, tmp_path):
    path = narrow_recording(tmp_path)
    code, output, errors = pocketsim("replay run.jsonl --headless --device ipad")
    assert code == 1 and "cannot be made on the iPad, because touch 1" in errors and "run-ipad.png" in output
    assert (tmp_path / "pocketsim-results" / "run-ipad.png").is_file()
    code, _, errors = pocketsim("replay run.jsonl --headless --device ipad --no-verify")
    assert code == 0 and errors.startswith("warning: Its journey cannot be made")
    assert pocketsim("replay run.jsonl --headless --device iphone-5,iphone-5")[0] == 0
    with pytest.raises(PocketsimError, match="verify=False"):
        Simulator.replay(path, device="ipad")
    assert Simulator.replay(path, device="ipad", verify=False).layer_names == ["Play"]


def test_a_phone_that_folds_is_checked_on_both_screens(pocketsim, tmp_path):
    narrow_recording(tmp_path)
    code, output, _ = pocketsim("replay run.jsonl --device iphone-5,iphone-duo")
    assert "iphone-duo: followed" in output and "iphone-duo, unfolded: failed" in output
    assert code == 1 and "on 1 of 2 devices" in output


def test_typed_input_with_no_touch_has_its_layers_checked_too(pocketsim, tmp_path):
    header = lines_of(narrow_recording(tmp_path))[0]
    keys = [{"frame": 2, "event": "key_down", "key": "s"}, {"frame": 4, "event": "key_up", "key": "s"}]
    rewrite(tmp_path / "run.jsonl", [header, *keys, {"frame": 9, "checks": ""}])
    code, output, _ = pocketsim("replay run.jsonl --device iphone-5,ipad")
    assert code == 1 and "iphone-5: followed" in output and "ipad: failed, because the game stays in Play" in output


def test_a_screenshot_does_not_replace_the_games_art(pocketsim, tmp_path):
    write_picture(tmp_path / "assets" / "ship.png")
    before = (tmp_path / "assets" / "ship.png").read_bytes()
    narrow_recording(tmp_path)
    code, _, errors = pocketsim("replay run.jsonl --headless --screenshot assets/ship.png")
    assert code == 2 and "own art" in errors and (tmp_path / "assets" / "ship.png").read_bytes() == before
