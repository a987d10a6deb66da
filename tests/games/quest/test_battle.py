from random import Random

import numpy as np
import pytest

from engine import Vec, stroke_shape
from tests.games.quest.player import SHAPES, Player


@pytest.mark.parametrize("device", ["iphone", "ipad"])
def test_a_drawn_shape_casts_its_spell(duel, device):
    player, golem = duel(device=device)
    assert player.sim.music == "music/battle"
    assert all(player.sim.find_all(f"rune/{shape}") for shape in SHAPES.values())
    player.cast("Bolt")
    assert golem.health == 170 - 28  # 11, doubled for its weakness, and a quarter more for a perfect shape
    assert player.hero.mana == pytest.approx(6, abs=0.1)
    assert {"Weak!", "Perfect!", "28"} <= set(player.sim.texts) and "sounds/bolt" in player.sim.sounds
    player.cast("Fire")
    assert golem.health == 170 - 28 - 5 and "Resists" in player.sim.texts


def test_shaky_shapes_are_told_apart(duel):
    player, golem = duel()
    chance = Random(1)
    for spell in [*SHAPES] * 3:
        player.hero.mana, golem.health, golem.countdown = 10, 170, 5
        tilt, stretch, corners = (
            chance.uniform(-12, 12),
            chance.uniform(0.8, 1.25),
            stroke_shape(SHAPES[spell], size=110),
        )
        wobble = 10 if len(corners) < 8 else 4
        points = [Vec(x * stretch, y).rotated(tilt) + Vec.polar(chance.uniform(0, 360), wobble) for x, y in corners]
        player.sim.stroke([point + (170, 90) for point in [*points[:: len(points) // 12 or 1], points[-1]]])
        assert player.sim.sounds[-1] == f"sounds/{spell.lower()}"


def test_a_finger_leaves_a_glowing_trail_that_fades(duel):
    player, golem = duel()
    sim, golem.countdown = player.sim, 100
    before = sim.screenshot()[200, 180:260].astype(int)
    finger = sim.touch_down(170, 200)
    finger.move(270, 200)
    sim.step()
    assert (sim.screenshot()[200, 180:260, 2] > before[:, 2] + 60).all()
    sim.wait(3)
    assert np.array_equal(sim.screenshot()[200, 180:260], before)


@pytest.mark.parametrize(
    ("mana", "gesture", "answer"),
    [
        (0, lambda player: player.cast("Fire"), "Low on mana"),
        (10, lambda player: player.cast("Bolt"), "Not a spell you know"),
        (10, lambda player: player.sim.swipe((150, 150), (330, 150)), "Not a spell you know"),
        (10, lambda player: player.sim.tap("Fire"), "Draw a shape to cast"),
    ],
)
def test_a_failed_spell_says_why_and_costs_nothing(duel, mana, gesture, answer):
    player, golem = duel(spells=[])
    player.hero.mana = mana
    gesture(player)
    assert answer in player.sim.texts and golem.health == 170 and player.hero.mana >= mana


def test_a_ward_blocks_one_blow(duel):
    player, _ = duel()
    player.sim.wait_for("A blow is coming", timeout=8)
    player.cast("Ward")
    player.sim.wait_for("Blocked!")
    assert player.hero.health == 30
    player.sim.wait(6)
    assert (player.hero.health, player.sim.vibrations) == (14, 1)


def test_mend_heals_and_frost_delays(duel):
    player, golem = duel(health=5)
    player.cast("Mend")
    assert player.hero.health == 23
    golem.countdown = 2
    player.cast("Frost")
    assert golem.countdown > 3


def test_the_dragon_changes_its_weakness_and_quickens_when_hurt(arrive):
    player = arrive("Overworld", (33, 5), *SHAPES, "seal", health=60, level=5)
    player.visit("D", "Fight")
    dragon = player.sim.wait_for("Battle")
    player.sim.wait_for("Fears Frost")
    dragon.health, dragon.countdown = 299, 0.1
    player.sim.wait_for("Fears Bolt")
    assert (player.hero.health, dragon.countdown, player.sim.music) == (44, pytest.approx(4.2), "music/boss")


def test_the_first_foe_waits_for_the_first_spell(launch):
    player = Player(launch("quest", start="Battle"))
    player.sim.wait(7)
    assert player.hero.health == 30 and "Draw a triangle to cast Fire" in player.sim.texts
    player.cast("Fire")
    player.sim.wait(7)
    assert player.hero.health == 25


def test_the_bag_pauses_a_battle_and_its_drinks_are_used_up(duel):
    player, golem = duel(health=3, level=3, bag={"potion": 1, "ether": 2})
    player.cast("Bolt")
    player.sim.tap("Bag")
    countdown = golem.countdown
    for label in ["Drink potion", "Drink ether"] * 2:
        player.sim.tap(label)
    assert (player.hero.health, player.hero.mana, player.hero.bag) == (33, 10, {"potion": 0, "ether": 1})
    assert golem.countdown == countdown
    player.sim.tap("Close")
    assert golem.countdown < countdown


def test_a_phone_call_pauses_a_battle(duel):
    player, _ = duel()
    player.sim.call()
    player.sim.resume()
    assert player.screen == "Inventory"


def test_victory_pays_and_clears_the_way(challenge):
    player, golem = challenge()
    golem.health = 1
    player.cast("Fire")
    assert player.read() == "You win 24 gold and 24 XP. You reach level 2!"
    assert "Frost" in player.visit("V")
    assert (player.hero.gold, player.hero.experience, player.sim.music) == (44, 14, "music/field")


def test_fleeing_wins_nothing(challenge):
    player, _ = challenge()
    player.cast("Bolt")
    player.sim.tap("Flee")
    player.settle()
    assert (player.screen, player.hero.gold, player.hero.mana) == ("Overworld", 20, 10)
    assert "NONE SHALL CROSS" in player.visit("g", "Not yet")


def test_fainting_costs_half_the_gold_and_ends_in_town(challenge):
    player, golem = challenge(health=1, gold=50)
    golem.countdown = 0.1
    player.read()
    player.sim.wait(1)
    assert player.sim.layer_names == ["MainMenu", "Town"]
    assert (player.hero.health, player.hero.gold, player.sim.music) == (30, 25, "music/town")


@pytest.mark.parametrize("device", ["iphone", "iphone-x"])
def test_diamonds_hide_the_cut_from_the_map_to_the_battle(arrive, device):
    sim = arrive("Overworld", (9, 21), device=device).sim
    battle, hidden = sim.wait_for("Battle"), []
    for moment in (0.2, 0.49, 0.8):
        sim.wait_for(lambda moment=moment: battle.transition >= moment)
        hidden.append((sim.screenshot() == (0x22, 0x11, 0x33)).all(axis=2).mean())
    assert 0.1 < hidden[0] < 0.9 and hidden[1] == 1 and 0.1 < hidden[2] < 0.9
