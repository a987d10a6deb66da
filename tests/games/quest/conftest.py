from importlib import import_module

import pytest

from tests.games.quest.player import CELL, SHAPES, Player


@pytest.fixture
def arrive(launch):
    """A player who has continued a saved game in that cell of that place."""

    def arrive(place, cell, *found, device="iphone", **hero):
        at = [(cell[0] + 0.5) * CELL, (cell[1] + 0.5) * CELL]
        hero |= {"place": place, "at": at, "found": ["Fire", "Ward", "task", "first spell", *found]}
        player = Player(launch("quest", device=device, storage={"hero": hero}))
        player.sim.tap("Continue")
        player.settle()
        return player

    return arrive


@pytest.fixture
def duel(launch):
    """A player, who by default knows every spell, and a battle with the golem that has no map below it."""

    def duel(spells=SHAPES, device="iphone", **hero):
        hero["found"] = ["Fire", "Ward", "first spell", *spells]
        player = Player(launch("quest", device=device, storage={"hero": hero}))
        player.sim.top.stack.push(import_module(".battle", player.sim.module.__package__).Battle("golem"))
        player.settle()
        return player, player.sim.top

    return duel


@pytest.fixture
def challenge(arrive):
    """The same battle, begun by walking up to the golem."""

    def challenge(**hero):
        player = arrive("Overworld", (27, 25), *SHAPES, **hero)
        player.visit("g", "Fight")
        player.settle()
        return player, player.sim.top

    return challenge
