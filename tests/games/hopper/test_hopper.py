"""playthrough.jsonl, beside this file, takes every star of all three levels, and pytest replays it too."""

from pathlib import Path

import pytest
from typer.testing import CliRunner

from simulator import Simulator
from simulator.cli.main import app
from simulator.testing.monkey import run_monkey

pytestmark = pytest.mark.filterwarnings("error::engine.PocketsimWarning")

PLAYTHROUGH = Path(__file__).with_name("playthrough.jsonl")


@pytest.fixture
def meadow(launch):
    sim = launch("hopper")
    sim.tap("Meadow")
    sim.wait(0.5)
    return sim, sim.top


def place(play, point):
    play.body.rect = play.body.rect.around(point, *play.body.rect.size)


def test_every_star_can_be_reached():
    storage = Simulator.replay(PLAYTHROUGH).storage
    assert [storage[name] for name in ("meadow", "sunset_ridge", "moonlit_marsh")] == [3, 3, 3]


def test_a_level_opens_when_the_one_before_is_finished(launch):
    sim = launch("hopper")
    sim.tap("Sunset Ridge")
    assert sim.layer_names == ["Title"] and sim.texts.count("Locked") >= 1
    sim = launch("hopper", storage={"meadow": 0, "sunset_ridge": 2})
    sim.tap("Moonlit Marsh")
    assert sim.wait_for("Play").name == "moonlit_marsh"


def test_holding_the_button_jumps_higher(meadow):
    sim, play = meadow

    def height(frames):
        floor, finger, tops = play.body.rect.y, sim.touch_down("Jump"), []
        for frame in range(60):
            if frame == frames:
                finger.up()
            sim.step()
            tops.append(play.body.rect.y)
        return floor - min(tops)

    assert 30 < height(4) < 60 < 2 * 32 < height(40) < 3 * 32


def test_the_rabbit_runs_over_a_hill_with_its_feet_on_the_ground(meadow):
    sim, play = meadow
    sim.key_down("right")
    sim.wait_for(lambda: play.rabbit.x > 4 * 32)
    for _ in range(100):
        sim.step()
        x = play.rabbit.x
        height = min(max(min(x - 5 * 32, 12 * 32 - x) / 2, 0), 32)
        assert play.rabbit.y == pytest.approx(play.world.start.bottom - height, abs=0.5)
        assert not play.body.airborne
    assert play.rabbit.x > 11.5 * 32


def test_the_rabbit_stands_still_on_a_slope_and_jumps_from_it(meadow):
    sim, play = meadow
    place(play, (6 * 32, play.world.start.top - 32))
    sim.wait(1)
    rest = play.body.rect
    assert rest.center.x == 6 * 32 and rest.bottom == pytest.approx(play.world.start.bottom - 20.5)
    sim.key_down("right")
    sim.press("space", seconds=0.3)
    assert rest.y - play.body.rect.y > 2 * 32


def test_the_cards_lead_on_and_back(meadow):
    sim, play = meadow
    place(play, play.carrot.rect.center)
    sim.wait_for("Well hopped!")
    sim.press("enter")
    sim.wait(0.5)
    assert sim.layer_names == ["Title", "Play"] and sim.top.name == "sunset_ridge"
    sim.press("escape")
    sim.tap("Levels")
    sim.wait(0.5)
    assert sim.layer_names == ["Title"] and sim.sounds.count("sounds/win") == 1


def test_a_locked_card_hides_the_scenery_behind_its_words(launch):
    sim = launch("hopper")
    x, y = sim.wait_for("Locked").point
    before = sim.screenshot()
    sim.top.world.camera.x += 300
    sim.step()
    after = sim.screenshot()
    card = slice(int(y) - 45, int(y) + 15), slice(int(x) - 80, int(x) + 50)
    assert (before[card] == after[card]).all() and (before != after).any()


def test_the_water_sends_the_rabbit_back_with_its_stars(meadow):
    sim, play = meadow
    place(play, play.world.map.find("star").rect.center)
    sim.step()
    place(play, (14 * 32, 300))
    sim.wait(2)
    assert (play.body.rect, play.stars, sim.vibrations) == (play.world.start, 1, 1)


@pytest.mark.parametrize(("height", "beetles", "sound"), [(40, 0, "sounds/bounce"), (6, 1, "sounds/ouch")])
def test_a_beetle_hurts_unless_it_is_landed_on(meadow, height, beetles, sound):
    sim, play = meadow
    place(play, next(iter(play.beetles.values())).position - (0, height))
    sim.wait(0.3)
    assert (len(play.beetles), sim.sounds[-1]) == (beetles, sound)


def test_a_worse_run_keeps_the_best_stars(launch):
    sim = launch("hopper", storage={"meadow": 2})
    sim.tap("Meadow")
    play = sim.wait_for("Play")
    place(play, play.carrot.rect.center)
    sim.wait_for("Well hopped!")
    assert sim.storage["meadow"] == 2


def test_the_settings_outlive_a_launch(launch):
    sim = launch("hopper")
    sim.tap("Settings")
    sim.drag("Volume", (0, 100))
    sim.tap("Vibration")
    sim.relaunch()
    sim.step()
    assert dict(sim.storage) == {"volume": 0, "vibration": False} and sim.top.device.audio.volume == 0


def test_its_art_passes_the_check():
    result = CliRunner().invoke(app, ["check", "hopper"])
    assert result.exit_code == 0, result.output


def test_it_survives_the_monkey():
    report = run_monkey("hopper", seed=1, frames=1500)
    assert (report.fault, report.warnings) == (None, [])
    assert report.layers >= {"Title", "Play"}
