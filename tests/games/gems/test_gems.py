import gc
from itertools import combinations

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from engine import Sprite, Timer, Tween, load_atlas
from engine.geometry.orientation import ORIENTATIONS
from games.gems.board import KINDS
from games.gems.field import middle
from simulator.cli.main import app
from simulator.testing.monkey import run_monkey
from tests.conftest import ROOT
from tests.games.gems.boards import names
from tests.games.gems.record import make_moves

THREE = names(ruby=[(3, 3), (2, 4), (4, 4)])  # moving (3, 3) down makes a row
TABLE = [{"name": f"N{place}", "score": 9000 - 1000 * place, "level": 3} for place in range(5)]


@pytest.fixture
def resume(launch):
    """Launches a saved game, and waits for its board."""

    def resume(gems=THREE, *, scores=(), **progress):
        progress = {"level": 1, "moves": 10, "shuffles": 2, "goals": {"sapphire": 99}, **progress}
        storage = {"game": {"gems": gems, "progress": progress}, "scores": list(scores)}
        sim = launch("gems", storage=storage)
        sim.tap("Play")
        rest(sim)
        return sim

    return resume


def rest(sim):
    sim.wait_for(lambda: not sim.layer("Play").busy, timeout=30)


def place(sim, cell):
    play = sim.layer("Play")
    return play.origin + middle(cell)


def match(sim):
    sim.swipe(place(sim, (3, 3)), place(sim, (3, 4)))


def shown(sim):
    """The names of the gems on the board, as drawn, row by row."""
    sprites = sim.layer("Play").field.sprites.values()
    return " ".join(sprite.image for sprite in sorted(sprites, key=lambda sprite: (sprite.y, sprite.x)))


@pytest.mark.parametrize("orientation", ["portrait", "landscape"])
def test_a_game_is_played_to_a_score_and_to_its_end(launch, orientation):
    sim = launch("gems", orientation=orientation, seed=1)
    sim.tap("Play")
    play = sim.top
    make_moves(sim, 3)
    rest(sim)
    assert play.score >= 180 and f"{play.score:,}" in sim.texts and shown(sim) == play.board.names
    make_moves(sim, 1000)
    sim.type("Zoë\n")
    sim.wait_for("Best scores")
    assert play.progress.level > 1 and play.progress.moves == 0 and "game" not in sim.storage
    assert sim.storage["scores"] == [{"name": "Zoë", "score": play.score, "level": play.progress.level}]
    assert {"swap", "match1", "match2", "blast", "win", "lose"} <= set(sim.sounds) and sim.music == "theme"
    sim.tap("Back")
    sim.wait(0.5)
    assert sim.layer_names == ["MainMenu"]


@pytest.mark.parametrize("device", ["iphone", "ipad", "iphone-x"])
def test_it_is_laid_out_and_played_however_the_phone_turns(launch, device):
    sim = launch("gems", device)
    sim.tap("Play")
    play = sim.top
    for orientation in ORIENTATIONS:
        score = play.score
        make_moves(sim, 1)
        sim.step(12)
        sim.rotate(orientation)  # in mid-cascade
        rest(sim)
        assert play.score > score and shown(sim) == play.board.names
        parts = [sim.find_all(name)[0].rect for name in ("tray", "home", "pause", play.hud.layout.panel_image)]
        assert parts[0].size == (314, 314) and parts[1].size == pytest.approx((44, 44)), "cut off"
        assert not any(first.overlaps(second) for first, second in combinations(parts, 2))


def test_a_swipe_makes_a_match_with_sparks_and_costs_a_move(resume):
    sim = resume()
    match(sim)
    sim.wait_for("+60")
    assert len(sim.find_all("shard")) == 30
    rest(sim)
    assert sim.top.progress.moves == 9 and not sim.find_all("shard")


def test_two_taps_swap_neighbours_and_any_other_tap_chooses_anew(resume):
    sim = resume()
    for cell, marks in ((0, 0), 1), ((0, 0), 0), ((7, 7), 1), ((3, 3), 1):
        sim.tap(place(sim, cell))
        assert len(sim.find_all("cursor")) == marks and not sim.top.busy
    sim.tap(place(sim, (3, 4)))
    sim.wait_for("+60")


@pytest.mark.parametrize("end", [(1, 0), (-1, 0)])
def test_a_swap_with_no_match_or_off_the_board_changes_nothing(resume, end):
    sim = resume()
    sim.swipe(place(sim, (0, 0)), sim.viewport.clamp(place(sim, end)))
    rest(sim)
    assert (shown(sim), sim.top.progress.moves, "bump" in sim.sounds) == (THREE, 10, end == (1, 0))


def test_a_hint_rings_a_legal_move_after_a_while(resume):
    sim = resume()
    sim.wait(5)
    assert not sim.find_all("cursor")
    sim.wait(2)
    assert {mark.rect.center for mark in sim.find_all("cursor")} == {place(sim, (3, 3)), place(sim, (3, 4))}


def test_a_shake_shuffles_while_shuffles_last(resume):
    sim = resume(shuffles=1)
    sim.shake()
    rest(sim)
    shuffled = shown(sim)
    assert shuffled != THREE and sorted(shuffled.split()) == sorted(THREE.split()) and sim.top.progress.moves == 10
    sim.shake()
    rest(sim)
    assert shown(sim) == shuffled and "No shuffles left" in sim.texts


def test_a_board_with_no_move_shuffles_for_free(resume):
    sim = resume(names())
    assert not sim.top.board.stuck and sim.top.progress.shuffles == 2


def test_meeting_the_goals_with_the_last_move_wins_the_level(resume):
    sim = resume(moves=1, goals={"ruby": 3, "ice": 1}, ice=[4 * 8 + 3])
    match(sim)
    sim.wait_for("Level clear!", timeout=10)
    rest(sim)
    assert (sim.top.progress.level, sim.top.progress.moves, len(sim.top.field.ice)) == (2, 18, 12)


def test_pause_freezes_a_cascade_and_takes_the_touches(resume):
    sim = resume()
    match(sim)
    sim.step(10)
    sim.tap("pause")
    frozen = sim.screenshot()
    sim.shake()
    assert sim.layer_names == ["MainMenu", "Play", "Pause"] and np.array_equal(sim.screenshot(), frozen)
    sim.tap(sim.find_all("home")[0].rect)
    rest(sim)
    assert sim.layer_names == ["MainMenu", "Play"]


def test_escape_pauses_resumes_and_closes_a_page(resume):
    sim = resume()
    sim.press("escape")
    assert sim.layer_names == ["MainMenu", "Play", "Pause"]
    sim.press("escape")
    assert sim.layer_names == ["MainMenu", "Play"]
    sim.tap("home")
    sim.tap("Help")
    sim.wait(0.3)
    sim.press("escape")
    sim.wait(0.5)
    assert sim.layer_names == ["MainMenu"]


def test_interruptions_pause_the_game_once(resume):
    sim = resume()
    for interrupt in (sim.call, sim.lock):
        interrupt()
        sim.resume()
    assert sim.layer_names == ["MainMenu", "Play", "Pause"]


@pytest.mark.parametrize("frames", [0, 8, 20])
def test_the_home_button_loses_nothing_at_any_moment_of_a_move(resume, frames):
    sim = resume()
    match(sim)
    sim.step(frames)
    sim.home()
    sim.relaunch()
    sim.tap("Play")
    rest(sim)
    play = sim.top
    if frames:
        assert play.progress.moves == 9 and play.score >= 60 and not play.board.clear().cleared
    else:  # the gems had not yet changed places
        assert (play.progress.moves, shown(sim)) == (10, THREE)


def test_the_menu_goes_on_with_a_game_or_starts_a_new_one(resume):
    sim = resume(score=1234)
    sim.tap("home")
    sim.tap("Play")
    assert sim.top.score == 1234
    sim.tap("home")
    sim.tap("New game")
    sim.wait_for("Erase your saved game?")
    assert any("1,234 points" in text for text in sim.texts)
    sim.tap("Keep it")
    assert sim.storage["game"]["progress"]["score"] == 1234
    sim.tap("New game")
    sim.tap("Erase it")
    assert sim.top.score == 0
    sim.tap("home")
    sim.wait_for("Credits")
    assert "Erase your saved game?" not in sim.texts


def test_a_high_score_is_named_on_the_keyboard_and_kept_even_if_unfinished(resume):
    sim = resume(moves=1, score=7000, scores=TABLE)
    match(sim)
    sim.wait_for("High score!", timeout=10)
    sim.type("Abcdefghijklmnop\b")
    sim.relaunch()
    assert [entry["name"] for entry in sim.storage["scores"]] == ["N0", "N1", "Abcdefghijk", "N2", "N3"]
    sim.tap("Scores")
    assert sim.wait_for("Abcdefghijk")


def test_a_low_score_asks_for_no_name(resume):
    sim = resume(moves=1, scores=TABLE)
    match(sim)
    sim.wait_for("Game over", timeout=10)
    assert not sim.keyboard_visible
    sim.tap("Done")
    assert sim.storage["scores"] == TABLE and sim.wait_for("Best scores")


@pytest.mark.parametrize("page", ["Help", "Scores", "Credits"])
def test_each_page_opens_and_closes(launch, page):
    sim = launch("gems", orientation="landscape")
    sim.tap(page)
    assert sim.layer_names == ["MainMenu", page]
    sim.tap("Back")
    sim.wait(0.5)
    assert sim.layer_names == ["MainMenu"]


def test_gems_differ_in_shape_as_well_as_colour():
    atlas = load_atlas(ROOT / "games/gems/assets/sprites@2x.json")
    for first, second in combinations([atlas[kind].pixels[..., 3] > 230 for kind in KINDS], 2):
        assert (first ^ second).sum() > 0.12 * (first | second).sum()


def test_every_picture_has_retina_art_twice_its_size():
    pictures = [path for path in (ROOT / "games/gems/assets").glob("*.[pj][np]g") if "@" not in path.name]
    assert pictures
    for path in pictures:
        with Image.open(path) as plain, Image.open(path.with_stem(f"{path.stem}@2x")) as retina:
            assert retina.size == (2 * plain.width, 2 * plain.height)


def test_it_fits_the_first_iphone():
    result = CliRunner().invoke(app, ["check", "gems"])
    assert result.exit_code == 0 and "iPhone" in result.output


def test_memory_stays_flat_over_a_long_game(resume):
    sim = resume(moves=1000, goals={"sapphire": 10_000})
    sizes = []
    for _ in range(2):
        make_moves(sim, 15)
        rest(sim)
        gc.collect()
        kept = sum(issubclass(type(thing), (Sprite, Timer, Tween)) for thing in gc.get_objects())
        sizes.append((kept, sim.texture_bytes))
    assert sizes[1][0] - sizes[0][0] < 30 and sizes[1][1] == sizes[0][1], sizes


@pytest.mark.parametrize("start", ["MainMenu", "Play"])
def test_it_survives_a_monkey(start):
    report = run_monkey("gems", seed=1, frames=1500, start=start)
    assert not report.fault, report.fault
    assert start in report.layers and len(report.layers) > 1
