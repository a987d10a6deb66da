"""`Town` and `Overworld`: who lives there, and what they have to say."""

from functools import partial

from engine import Sound, Vec

from . import maps
from .battle import Battle
from .ending import Ending
from .look import art, nothing
from .place import FOOTING, Place

PRICES = {"potion": 15, "ether": 15, "staff": 40}
TREASURES = {"1": "charm", "2": "potion", "3": "potion", "4": "ether"}
SHRINES = {"Z": ("Bolt", "Z"), "V": ("Frost", "V")}
SIGNS = {
    "!": "North: the wood and the storm shrine. East: the lake, and the mountain. South: the town.",
    "?": "Beyond this seal lives the Dragon. It is weak to a new spell after each blow.",
}


class Town(Place):
    plan = maps.TOWN
    music = "town"

    def on_add(self) -> None:
        super().on_add()
        if "task" not in self.hero.found:
            self.meet("e")

    def meet(self, key: str) -> None:
        hero = self.hero
        if key == ">":
            self.go(Overworld())
        elif key == "e" and "dragon" in hero.found:
            self.say("Elder", "Look how it burns! Rest now, Apprentice. No, not Apprentice. Mage.")
        elif key == "e" and "task" in hero.found:
            self.say("Elder", f"{hero.goal}, Apprentice. The road leaves town to the north.")
        elif key == "e":
            self.say(
                "Elder",
                "Apprentice! The Dragon has stolen the flame from our beacon, and winter is near.",
                "Learn the spells of the two shrines. Together they open the seal on its mountain.",
                "Walk into people to talk. To outpace monsters, hold Run, or hold a finger far ahead.",
                then=partial(hero.find, "task"),
            )
        elif key == "h":
            lesson = ["Take my spell, too. Draw a heart in battle to cast Mend."] * ("Mend" not in hero.found)
            hero.heal()
            hero.find("Mend")
            Sound("sounds/mend").play()
            self.say("Healer", "There, good as new. Come back whenever it hurts.", *lesson)
        elif key == "m":
            self.offer("Merchant", "A potion heals, and ether fills your mana.", "potion", "ether")
        elif key == "k" and "staff" in hero.found:
            self.say("Smith", "Best staff I ever made. Try not to let the Dragon chew it.")
        elif key == "k":
            self.offer("Smith", "My staff makes every spell stronger.", "staff")
        elif key == "c":
            self.say("Child", "Neat shapes hit harder! And if your Ward blocks a blow, you get mana back. I read it.")

    def offer(self, seller: str, pitch: str, *wares: str) -> None:
        choices = {f"{ware.title()}: {PRICES[ware]}": partial(self.buy, seller, ware) for ware in wares}
        self.say(seller, f"{pitch} You have {self.hero.gold} gold.", choices={**choices, "No, thanks": nothing})

    def buy(self, seller: str, ware: str) -> None:
        if self.hero.gold < PRICES[ware]:
            self.say(seller, "That is more gold than you have. Monsters carry some.")
        else:
            self.hero.gold -= PRICES[ware]
            self.hero.find(ware)
            Sound("sounds/coin").play()
            self.say(seller, f"The {ware} is yours. You will find it in your bag.")


class Roamer:
    """A monster that chases the hero near its home."""

    def __init__(self, kind: str, home: Vec) -> None:
        self.kind = kind
        self.home = home
        self.dazed = 1.5
        self.sprite = art(f"{kind}?", *home, anchor=FOOTING, fps=6)

    def chase(self, place: Place, dt: float) -> bool:
        """Returns whether it has caught the hero."""
        sprite = self.sprite
        hero = place.walker.position
        self.dazed -= dt
        sprite.alpha = 0.5 if self.dazed > 0 else 1
        hunting = self.dazed <= 0 and hero.distance_to(self.home) < 110
        target = hero if hunting else self.home + Vec.polar(place.time * 40 + self.home.x, 14)
        step = (target - sprite).limited((105 if hunting else 40) * dt)
        sprite.position = place.terrain.slide(sprite.position, step)
        sprite.flip_x = step.x > 0
        return hunting and hero.distance_to(sprite) < 20


class Overworld(Place):
    plan = maps.OVERWORLD
    music = "field"

    def on_add(self) -> None:
        super().on_add()
        self.roamers = [Roamer(maps.ROAMERS[key], home) for key, home in self.terrain.find()]

    def on_update(self, dt: float) -> None:
        x, y = self.hero.at
        near = [roamer for roamer in self.roamers if abs(roamer.home.x - x) < 480 and abs(roamer.home.y - y) < 320]
        self.monsters = [roamer.sprite for roamer in near]
        if self.has_focus and self.hero.place == "Town":  # carried there after fainting
            self.go(Town())
        elif self.has_focus and "dragon" in self.hero.found and "ending" not in self.hero.found:
            self.go(Ending())
        elif self.has_focus and (caught := next((roamer for roamer in near if roamer.chase(self, dt)), None)):
            for roamer in near:
                roamer.dazed = 3  # time to get away, after this battle
            self.stack += Battle(caught.kind, partial(self.roamers.remove, caught))
        else:
            super().on_update(dt)

    def meet(self, key: str) -> None:
        hero = self.hero
        if key == ">":
            self.go(Town())
        elif key in SIGNS:
            self.say("Signpost", SIGNS[key], face="sign")
        elif key in TREASURES:
            hero.find(f"chest {key}")
            hero.find(TREASURES[key])
            hero.gold += 10
            Sound("sounds/coin").play()
            self.say("Chest", f"You take the {TREASURES[key]} and 10 gold.", face=TREASURES[key])
        elif key in SHRINES:
            spell, letter = SHRINES[key]
            hero.find(spell)
            hero.heal()
            Sound("sounds/learn").play()
            lesson = f"Its light heals you, and teaches you {spell}. Draw a {letter} to cast it."
            self.say("Shrine", lesson, face=maps.FIXTURES[key])
        elif key == "G" and {"Bolt", "Frost"} <= {*hero.found}:
            hero.find("seal")
            Sound("sounds/learn").play()
            self.say("Seal", "Storm and lake answer together. The seal crumbles.")
        elif key == "G":
            self.say("Seal", "It holds fast. Only the spells of both shrines can break it.")
        elif key == "g":
            self.challenge("golem", "NONE SHALL CROSS. Unless they have lightning. I do not care for lightning.")
        elif key == "D":
            self.challenge("dragon", "You came all this way for one little flame? Here. Have some of mine.")

    def challenge(self, kind: str, taunt: str) -> None:
        choices = {"Fight": lambda: self.stack.push(Battle(kind)), "Not yet": nothing}
        self.say(kind.title(), taunt, face=f"face/{kind}", choices=choices)
