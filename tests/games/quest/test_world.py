import re

import pytest

from engine import Vec, load_atlas
from games.quest import maps
from tests.conftest import ROOT
from tests.games.quest.player import Player


def test_a_new_game_opens_with_the_elder(launch):
    player = Player(launch("quest"))
    assert (player.sim.orientation, player.sim.music) == ("landscape_right", "music/theme")
    player.sim.tap("Continue")
    assert player.screen == "MainMenu"
    player.sim.tap("New game")
    assert player.sim.layer_names == ["MainMenu", "Town", "Dialogue"]
    assert "stolen the flame" in player.read()
    assert "Visit the Healer" in player.sim.texts


@pytest.mark.parametrize("device", ["iphone", "ipad"])
def test_holding_run_with_the_joystick_is_faster_and_scrolls_the_map(arrive, device):
    player = arrive("Overworld", (22, 19), device=device)
    sim, place = player.sim, player.sim.top

    def distance_in_half_a_second():
        start = place.walker.x
        sim.wait(0.5)
        return place.walker.x - start

    view = place.camera.rect
    sim.touch_down(player.stick).move(player.stick + (100, 0))
    assert distance_in_half_a_second() == pytest.approx(95 / 2)
    thumb = sim.touch_down("Run")
    assert distance_in_half_a_second() == pytest.approx(175 / 2)
    thumb.up()
    assert distance_in_half_a_second() == pytest.approx(95 / 2)
    assert place.camera.rect.x > view.x + 150 and place.camera.rect.y == view.y


def test_one_finger_on_the_map_leads_the_hero_until_water_stops_it(arrive):
    player = arrive("Town", (8, 9))
    place = player.sim.top
    player.sim.touch_down(place.camera.to_screen(place.walker.position - (200, 0)))
    player.sim.step(12)
    assert place.walker.x == pytest.approx(8.5 * 32 - 175 / 5)  # at a run, since the finger is far ahead
    player.sim.wait(1)
    assert place.walker.x == pytest.approx(6 * 32 + 7, abs=2)


def test_the_maps_are_drawn_from_a_pvr_atlas():
    frames = load_atlas(ROOT / "games/quest/assets/world-1.json")
    assert {(frame.image.container, frame.image.format) for frame in frames.values()} == {("pvr", "rgba4444")}
    assert {"grass/0-15.png", "water/2-7.png", "oak.png"} <= frames.keys()


@pytest.mark.parametrize("plan", [maps.TOWN, maps.OVERWORLD], ids=["town", "overworld"])
def test_a_map_is_a_rectangle_of_known_letters_that_fills_an_ipad(plan):
    rows = plan.split()
    assert len({*map(len, rows)}) == 1 and len(rows[0]) >= 16 and len(rows) >= 12
    assert set("".join(rows)) <= {*maps.WALKABLE, *maps.FIXTURES, *"xX~%"}


def test_the_seal_and_the_golem_cannot_be_walked_around(arrive):
    player = arrive("Overworld", (6, 25))
    assert all(player.route(key) for key in "Z123!?gG")
    for key in "VD4":
        with pytest.raises(LookupError):
            player.route(key)


@pytest.mark.parametrize(("spells", "opens"), [(["Bolt"], False), (["Frost"], False), (["Bolt", "Frost"], True)])
def test_the_seal_needs_both_spells(arrive, spells, opens):
    player = arrive("Overworld", (33, 16), *spells)
    player.visit("G")
    assert bool(player.sim.find_all("arch")) == opens


def test_the_merchant_sells_only_what_is_paid_for(arrive):
    player = arrive("Town", (15, 5))
    player.visit("m", "Ether: 15")
    assert "yours" in player.read()
    player.visit("m", "Potion: 15")
    assert "more gold than you have" in player.read()
    assert (player.hero.gold, player.hero.bag) == (5, {"potion": 1, "ether": 1})


def test_a_monster_gives_time_to_get_away_after_a_flight(arrive):
    player = arrive("Overworld", (9, 21))
    player.sim.tap("Flee")
    player.sim.wait(2.5)
    assert player.screen == "Overworld"
    player.sim.wait_for("Battle")


@pytest.mark.parametrize("device", ["iphone", "iphone-4"])
def test_progress_outlives_the_home_button(arrive, device):
    player = arrive("Overworld", (38, 19), device=device)
    sim = player.sim
    assert player.visit("2") == "You take the potion and 10 gold."
    at = Vec(*player.hero.at)
    sim.home()
    sim.relaunch()
    sim.tap("Continue")
    player.settle()
    assert (player.screen, sim.top.walker.position, player.hero.gold) == ("Overworld", at, 30)
    assert sim.find_all("opened") and not sim.find_all("chest")


@pytest.mark.parametrize(("choice", "level"), [("Keep my game", 4), ("Start again", 1)])
def test_a_new_game_asks_before_it_replaces_a_saved_one(launch, choice, level):
    sim = launch("quest", storage={"hero": {"level": 4}})
    sim.tap("New game")
    sim.tap(choice)
    assert sim.storage["hero"]["level"] == level


def test_the_ending_comes_once_even_if_the_game_was_left_before_it(arrive):
    player = arrive("Overworld", (33, 5), "Mend", "Bolt", "Frost", "seal", "dragon")
    player.read()
    assert "The End" in player.sim.texts
    player.sim.tap("Main menu")
    player.sim.tap("Continue")
    assert "Mage" in player.visit("e")
    assert player.sim.find_all(re.compile(r"blaze\d"))


def test_an_arrow_key_that_is_held_through_a_sale_starts_no_second_talk(arrive):
    player = arrive("Town", (15, 5))
    sim = player.sim
    player.walk_to("m")
    merchant = sim.layer("Town").terrain.find("m")[0][1]
    towards = merchant - sim.layer("Town").walker
    horizontal = "right" if towards.x > 0 else "left"
    vertical = "down" if towards.y > 0 else "up"
    sim.key_down(horizontal if abs(towards.x) > abs(towards.y) else vertical)
    sim.tap("Ether: 15")
    sim.wait(1)
    assert sim.layer_names == ["MainMenu", "Town", "Dialogue"]
    assert "The ether is yours. You will find it in your bag." in sim.texts


def test_a_beaten_monster_leaves_the_map(arrive):
    player = arrive("Overworld", (9, 21))
    battle = player.sim.wait_for("Battle")
    overworld = player.sim.layer("Overworld")
    before = len(overworld.roamers)
    battle.health = 1
    player.fight()
    assert len(overworld.roamers) == before - 1
