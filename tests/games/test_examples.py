"""Each example answers a player on the first and the newest iPhone, and plays the same in a browser."""

import shutil
from contextlib import closing

import numpy as np
import pytest

from simulator import GameError, Simulator
from simulator.recording.reader import read_recording
from simulator.session.loader import bundled_examples, find_game
from simulator.web.replay import BrowserReplayer
from tests.simulator.web.test_replay import require_browser
from tools import gallery
from tools.gallery import PLAYS


def test_the_gallery_has_every_example_with_its_picture():
    assert sorted(f"examples/{name}" for name in PLAYS) == bundled_examples()
    assert sorted(path.stem for path in gallery.PICTURES.iterdir()) == sorted(PLAYS)
    assert (gallery.DOCS / "examples.md").read_text("utf-8") == gallery.page(), "Run: python -m tools.gallery"


@pytest.mark.parametrize("name", PLAYS)
def test_playing_changes_the_picture_on_the_first_iphone(launch, name):
    played = launch(f"examples/{name}", device="iphone")
    played.step()
    PLAYS[name](played)
    untouched = launch(f"examples/{name}", device="iphone")
    untouched.step(played.frame)
    assert not np.array_equal(played.screenshot(), untouched.screenshot())


@pytest.mark.parametrize("name", PLAYS)
def test_it_plays_on_the_newest_iphone_and_passes_the_audit(launch, name):
    sim = launch(f"examples/{name}", device="iphone-17")
    sim.step()
    PLAYS[name](sim)
    assert [finding for finding in sim.audit() if not finding.is_note] == []


def test_the_ice_puzzle_can_be_solved(launch):
    sim = launch("examples/swipes")
    for direction in ["down", "right", "up", "right", "up"]:
        sim.swipe(sim.viewport.center, sim.viewport.center + [90 * step for step in sim.module.STEPS[direction]])
    sim.wait_for("You reached it!")


def test_a_gem_of_the_maze_is_collected_and_a_wall_stops_the_hero(launch):
    sim = launch("examples/maze")
    sim.wait_for("Touch where to go")
    sim.tap(sim.top.camera.to_screen(sim.top.body.center + (100, 0)))
    sim.wait_for("Gems to find: 5")
    sim.tap(sim.top.camera.to_screen(sim.top.body.center + (0, 150)))
    sim.wait(2)
    assert sim.top.body.bottom == 10 * 32


def test_a_language_has_its_own_plurals(launch):
    sim = launch("examples/languages", language="uk-UA")
    for total in ("2 самоцвіти", "3 самоцвіти", "4 самоцвіти", "5 самоцвітів"):
        sim.tap("starter/gem")
        assert total in sim.texts
    sim.tap("English")
    assert "5 gems" in sim.texts


def test_the_weather_is_asked_for_only_on_a_tap_and_a_failure_is_shown(launch):
    sim = launch("examples/weather")
    sim.route("*", status=503)
    sim.wait(1)
    assert sim.requests == []
    sim.tap("Oslo")
    sim.wait_for("No answer")


def test_a_recording_names_the_example_and_so_replays_from_anywhere(launch, tmp_path):
    sim = launch("examples/sprites")
    sim.tap(100, 100)
    path = sim.save_recording(tmp_path / "session.jsonl")
    assert read_recording(path).header.game == "examples/sprites"
    with Simulator.replay(path) as replayed:
        assert len(replayed.top.sprites) == 2


def test_a_file_of_the_users_comes_before_an_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").mkdir()
    (tmp_path / "examples/fire.py").touch()
    assert not find_game("examples/fire").bundled
    assert find_game("examples/water").bundled


@pytest.mark.parametrize("name", ["examples/firewrks", "fireworks"])
def test_a_near_name_is_suggested(name):
    with pytest.raises(GameError, match="Did you mean 'examples/fireworks'"):
        find_game(name)


@pytest.mark.browser
@pytest.mark.slow
def test_every_example_plays_the_same_in_a_browser(tmp_path):
    """One game imports them all, so that one page can start at each in turn."""
    require_browser()
    shutil.copytree(find_game("examples/sprites").folder, tmp_path, dirs_exist_ok=True)
    imports = "".join(f"from . import {name}\n" for name in PLAYS)
    (tmp_path / "game.py").write_text(
        f"from engine import Game\n{imports}game = Game(sprites.Stickers, size=(320, 480))"
    )
    game = find_game(tmp_path)
    with closing(BrowserReplayer()) as replayer:
        for name, play in PLAYS.items():
            with Simulator(f"examples/{name}") as sim:
                [first_layer] = sim.module.game.layers
            with Simulator(game.path, start=first_layer.__name__) as sim:
                sim.step()
                play(sim)
                path = sim.save_recording(tmp_path / f"{name}.jsonl")
                assert replayer.replay(read_recording(path), game).verified == sim.frame, name
