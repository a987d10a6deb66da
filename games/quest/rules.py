"""The spells, the monsters and the hero, in numbers."""

from __future__ import annotations

from collections.abc import MutableMapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

MAX_MANA = 10
POTION_HEALTH = 30


class Spell(NamedTuple):
    shape: str
    cost: int
    power: int
    color: str
    use: str


class Foe(NamedTuple):
    health: int
    blow: int
    seconds: float  # from one blow to the next
    weaknesses: list[str]  # in turn, a new one after each blow
    resists: str
    reward: int  # in experience, and again in gold
    view: str


SPELLS = {
    "Fire": Spell("triangle", 3, 8, "#f73", "Burns"),
    "Ward": Spell("circle", 2, 0, "#daf", "Blocks a blow"),
    "Mend": Spell("heart", 5, 14, "#7ec", "Heals"),
    "Bolt": Spell("z", 4, 11, "#fd5", "Strikes hard"),
    "Frost": Spell("v", 4, 9, "#6be", "Delays a blow"),
}

FOES = {
    "slime": Foe(40, 5, 4.5, ["Fire"], "", 6, "meadow"),
    "toadstool": Foe(64, 8, 4.5, ["Fire"], "Bolt", 10, "forest"),
    "bat": Foe(56, 5, 3.6, ["Bolt"], "", 10, "forest"),
    "golem": Foe(170, 16, 5.5, ["Bolt"], "Fire", 24, "meadow"),
    "imp": Foe(110, 10, 4, ["Frost"], "Fire", 16, "wastes"),
    "dragon": Foe(600, 16, 6, ["Frost", "Bolt", "Frost", "Fire"], "", 100, "wastes"),
}

# What the hero should do next: the first of these that is not yet found.
GOALS = {
    "Mend": "Visit the Healer",
    "Bolt": "Find the shrine in the north wood",
    "Frost": "Find the shrine on the east lake",
    "seal": "Open the seal in the north-east",
    "dragon": "Defeat the Dragon",
}


@dataclass
class Hero:
    version: int = 1
    level: int = 1
    experience: int = 0
    health: int = 30
    mana: float = MAX_MANA
    gold: int = 20
    bag: dict[str, int] = field(default_factory=lambda: {"potion": 1, "ether": 0})
    found: list[str] = field(default_factory=lambda: ["Fire", "Ward"])  # spells, gear, chests and beaten foes
    place: str = "Town"
    at: tuple[float, float] = (334, 316)

    @classmethod
    def saved_in(cls, storage: MutableMapping[str, Any]) -> Hero:
        """Its attributes are the stored dictionary itself, so every change is saved and every layer sees it."""
        hero = cls()
        saved = storage.setdefault("hero", {})
        saved.update(vars(hero) | saved)
        hero.__dict__ = saved
        return hero

    @property
    def max_health(self) -> int:
        return 22 + 8 * self.level

    @property
    def next_level(self) -> int:
        return 10 * self.level

    @property
    def power(self) -> float:
        bonus = 0.4 if "staff" in self.found else 0
        return 0.85 + 0.15 * self.level + bonus

    @property
    def mana_a_second(self) -> float:
        return 1.7 if "charm" in self.found else 1.3

    @property
    def goal(self) -> str:
        for step, goal in GOALS.items():
            if step not in self.found:
                return goal
        return "The beacon burns again"

    def find(self, name: str) -> None:
        if name in self.bag:
            self.bag[name] += 1
        elif name not in self.found:
            self.found.append(name)

    def heal(self, amount: int = 1000) -> None:
        self.health = min(self.health + amount, self.max_health)

    def can_drink(self, item: str) -> bool:
        if self.bag[item] == 0:
            return False
        if item == "potion":
            return self.health < self.max_health
        return self.mana < MAX_MANA

    def drink(self, item: str) -> None:
        self.bag[item] -= 1
        if item == "potion":
            self.heal(POTION_HEALTH)
        else:
            self.mana = MAX_MANA

    def earn(self, reward: int) -> None:
        self.gold += reward
        self.experience += reward
        while self.experience >= self.next_level:
            self.experience -= self.next_level
            self.level += 1
            self.heal()

    def faint(self) -> None:
        """Wake where the story began, with half the gold."""
        self.health = self.max_health
        self.gold //= 2
        self.go_home()

    def go_home(self) -> None:
        self.place = Hero.place
        self.at = Hero.at
