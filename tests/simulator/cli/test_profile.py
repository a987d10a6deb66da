"""Each planted fault is hundreds of times slower than the rest of its frame, so no test depends on the machine."""

import json
import signal
import sys

import pytest
from typer.testing import CliRunner

from engine import PocketsimError
from simulator.cli.main import app
from tests.simulator.recording.takes import COUNTER, lines_of, record, rewrite, write_game
from tests.spies import write_picture

pytestmark = pytest.mark.slow  # each run starts a process

SLOW_CLICK = """
    class Hud(Layer):
        def on_click(self):
            self.storage["clicks"] = 1
            self.think()

        def think(self):
            total = 0
            for number in range(3_000_000): total += number
            self.total = str(total)

    class Play(Layer):
        def on_add(self):
            self.stack += Hud()
"""


def profile(*words, exit_code=0):
    result = CliRunner().invoke(app, ["profile", *map(str, words)], catch_exceptions=False)
    assert result.exit_code == exit_code
    return result


def report_of(*words):
    return json.loads(profile(*words, "--json").stdout)


@pytest.fixture(scope="module")
def slow_click(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slow")
    path = record(folder)
    write_game(folder, SLOW_CLICK)  # a game that has changed since its recording is still profiled
    header, *rest = lines_of(path)
    return rewrite(path, [header | {"frame_times": {"first": 71, "milliseconds": [2, 900]}}, *rest])


def test_it_finds_the_layer_the_handler_the_function_and_the_frame(slow_click):
    report = report_of(slow_click)
    assert report["frames"]["count"] == 150
    layer = report["layers"][0]
    assert (layer["layer"], layer["handlers"][0]["handler"]) == ("Hud", "on_click")
    functions = {row["function"].split(".")[-1]: row for row in report["functions"]}
    assert functions["on_click"]["share"] >= functions["think"]["own_share"] > functions["on_click"]["own_share"]
    slowest = report["slowest"][0]
    assert (slowest["frame"], slowest["players_ms"]) == (72, 900)
    assert {"input: finger up", "storage['clicks'] was written"} <= set(slowest["special"])
    assert report["players_frames"]["over_budget"] == 1
    if hasattr(signal, "setitimer"):
        assert report["lines"][0]["source"].startswith("for number in range")
    assert sys.getprofile() is None


def test_the_parts_of_a_quick_frame_take_no_longer_than_the_frame(tmp_path):
    quick = "class Play(Layer): pass"
    for slow in report_of(write_game(tmp_path, quick), "--frames", 20_000)["slowest"]:
        assert sum(place["ms"] for place in slow["places"]) <= slow["ms"] + 0.02  # each is rounded


def test_the_text_says_the_same(slow_click):
    text = profile(slow_click).stdout
    for part in "Hud", "on_click", "game.py:", "Frame 72", "900 ms on the player's device", "numpy":
        assert part in text


@pytest.mark.parametrize(
    ("line", "work", "remedy"),
    [
        ("self.all = list(map(Sprite, ['dot'] * 2000))", "making sprites", "once"),
        ("canvas.draw([self.dot] * 4000)", "drawing", "SpriteBatch"),
        ("canvas.text(f'{self.random.random()} ' * 200)", "drawing text", "changing number"),
    ],
)
def test_the_engines_time_is_charged_to_the_line_that_asked_for_it(tmp_path, line, work, remedy):
    write_picture(tmp_path / "dot.png", (2, 2))
    source = f"""
        class Play(Layer):
            def on_add(self):
                self.dot = Sprite("dot")

            def on_render(self, canvas):
                {line}
    """
    report = report_of(record(tmp_path, source, lambda sim: sim.step(6)))
    top = report["lines"][0]
    assert (top["file"], top["source"], top["work"]) == ("game.py", line, work)
    assert top["engine_share"] > top["share"] / 2
    assert any(row["source"] == line and remedy in row["advice"] for row in report["advice"])


def test_the_monkey_plays_a_game_and_its_prints_stay_out_of_the_json(tmp_path):
    source = """
        class Play(Layer):
            def on_add(self):
                Timer(0.25, self.tick, repeat=True)

            def tick(self):
                print(sum(range(2_000_000)))
    """
    report = report_of(write_game(tmp_path, source), "--frames", 40, "--device", "iphone-5", "--seed", 3)
    assert report["frames"]["count"] >= 40 and report["device"] == "iPhone 5"
    assert report["layers"][0]["handlers"][0]["handler"] == "timers, tweens and scripts"
    assert report["slowest"][0]["frame"] % 15 == 0


def test_a_game_that_fails_is_reported_as_far_as_it_got(tmp_path):
    path = record(tmp_path)
    write_game(tmp_path, COUNTER.replace("self.clicks += 1", "1 / 0"))
    output = profile(path, exit_code=1).output
    assert "72 frames" in output and "failed in frame 72" in output and "1 / 0" in output


def test_options_that_do_not_go_together_are_refused(tmp_path):
    with pytest.raises(PocketsimError, match="--seed cannot be used with a recording"):
        profile(tmp_path / "run.jsonl", "--seed", 0)
    with pytest.raises(PocketsimError, match="--game goes with a recording"):
        profile("gems", "--game", "gems")


def test_a_game_is_profiled_at_a_time_and_in_a_language(tmp_path):
    check = "assert (self.device.now.year, self.device.language) == (2031, 'ja')"
    game = write_game(tmp_path, COUNTER.replace("self.frames += 1", check))
    assert report_of(game, "--frames", 1, "--now", "2031-06-01", "--language", "ja")["error"] is None
