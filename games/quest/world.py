"""`Town` and `Overworld`: who lives there, and what they have to say."""

from engine import Script, Sound, Vec

from . import maps
from .battle import Battle
from .ending import Ending
from .look import art
from .place import FOOTING, Place

PRICES = {"potion": 15, "ether": 15, "staff": 40}
TREASURES = {"1": "charm", "2": "potion", "3": "potion", "4": "ether"}
SHRINES = {"Z": "Bolt", "V": "Frost"}  # each is marked with the letter that casts its spell
SIGNS = {
    "!": "North: the wood and the storm shrine. East: the lake, and the mountain. South: the town.",
    "?": "Beyond this seal lives the Dragon. It is weak to a new spell after each blow.",
}


class Town(Place):
    plan = maps.TOWN
    music = "town"
    landmarks = ">ehmkc"

    def on_add(self) -> None:
        super().on_add()
        if "task" not in self.hero.found:
            self.encounter = Script(self.visit_elder())

    async def meet(self, key: str) -> None:
        if key == ">":
            self.go(Overworld())
        elif key == "e":
            await self.visit_elder()
        elif key == "h":
            await self.visit_healer()
        elif key == "m":
            await self.sell("Merchant", "A potion heals, and ether fills your mana.", "potion", "ether")
        elif key == "k" and "staff" in self.hero.found:
            await self.say("Smith", "Best staff I ever made. Try not to let the Dragon chew it.")
        elif key == "k":
            await self.sell("Smith", "My staff makes every spell stronger.", "staff")
        elif key == "c":
            tip = "Neat shapes hit harder! And if your Ward blocks a blow, you get mana back. I read it."
            await self.say("Child", tip)

    async def visit_elder(self) -> None:
        hero = self.hero
        if "dragon" in hero.found:
            await self.say("Elder", "Look how it burns! Rest now, Apprentice. No, not Apprentice. Mage.")
        elif "task" in hero.found:
            await self.say("Elder", f"{hero.goal}, Apprentice. The road leaves town to the north.")
        else:
            await self.say(
                "Elder",
                "Apprentice! The Dragon has stolen the flame from our beacon, and winter is near.",
                "Learn the spells of the two shrines. Together they open the seal on its mountain.",
                "Walk into people to talk. To outpace monsters, hold Run, or hold a finger far ahead.",
            )
            hero.find("task")

    async def visit_healer(self) -> None:
        pages = ["There, good as new. Come back whenever it hurts."]
        if "Mend" not in self.hero.found:
            pages.append("Take my spell, too. Draw a heart in battle to cast Mend.")
            self.hero.find("Mend")
        self.hero.heal()
        Sound("sounds/mend").play()
        await self.say("Healer", *pages)

    async def sell(self, seller: str, pitch: str, *wares: str) -> None:
        hero = self.hero
        offers = {f"{ware.title()}: {PRICES[ware]}": ware for ware in wares}
        choice = await self.say(seller, f"{pitch} You have {hero.gold} gold.", choices=[*offers, "No, thanks"])
        if choice not in offers:
            return
        ware = offers[choice]
        if hero.gold < PRICES[ware]:
            await self.say(seller, "That is more gold than you have. Monsters carry some.")
            return
        hero.gold -= PRICES[ware]
        hero.find(ware)
        Sound("sounds/coin").play()
        await self.say(seller, f"The {ware} is yours. You will find it in your bag.")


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
        if hunting:
            target = hero
            speed = 105
        else:
            target = self.home + Vec.polar(place.time * 40 + self.home.x, 14)
            speed = 40
        step = (target - sprite).limited(speed * dt)
        sprite.position = place.terrain.slide(sprite.position, step)
        sprite.flip_x = step.x > 0
        return hunting and hero.distance_to(sprite) < 20


class Overworld(Place):
    plan = maps.OVERWORLD
    music = "field"
    landmarks = ">!?1234ZVGgD"

    def on_add(self) -> None:
        super().on_add()
        self.roamers = [Roamer(maps.ROAMERS[key], home) for key, home in self.terrain.find(maps.ROAMERS)]

    def on_update(self, dt: float) -> None:
        x, y = self.hero.at
        near = [roamer for roamer in self.roamers if abs(roamer.home.x - x) < 480 and abs(roamer.home.y - y) < 320]
        self.monsters = [roamer.sprite for roamer in near]
        if self.is_free:
            if self.hero.place == "Town":  # carried there after fainting
                self.go(Town())
                return
            if "dragon" in self.hero.found and "ending" not in self.hero.found:
                self.go(Ending())
                return
            for roamer in near:
                if roamer.chase(self, dt):
                    self.encounter = Script(self.fight(roamer, near))
                    return
        super().on_update(dt)

    async def fight(self, roamer: Roamer, near: list[Roamer]) -> None:
        for each in near:
            each.dazed = 3  # time to get away, after this battle
        won = await self.stack.ask(Battle(roamer.kind))
        if won:
            self.roamers.remove(roamer)

    async def meet(self, key: str) -> None:
        if key == ">":
            self.go(Town())
        elif key in SIGNS:
            await self.say("Signpost", SIGNS[key], face="sign")
        elif key in TREASURES:
            await self.open_chest(key)
        elif key in SHRINES:
            await self.visit_shrine(key)
        elif key == "G":
            await self.try_seal()
        elif key == "g":
            await self.challenge("golem", "NONE SHALL CROSS. Unless they have lightning. I do not care for lightning.")
        elif key == "D":
            await self.challenge("dragon", "You came all this way for one little flame? Here. Have some of mine.")

    async def open_chest(self, key: str) -> None:
        treasure = TREASURES[key]
        self.hero.find(f"chest {key}")
        self.hero.find(treasure)
        self.hero.gold += 10
        Sound("sounds/coin").play()
        await self.say("Chest", f"You take the {treasure} and 10 gold.", face=treasure)

    async def visit_shrine(self, key: str) -> None:
        spell = SHRINES[key]
        self.hero.find(spell)
        self.hero.heal()
        Sound("sounds/learn").play()
        lesson = f"Its light heals you, and teaches you {spell}. Draw a {key} to cast it."
        await self.say("Shrine", lesson, face=maps.FIXTURES[key])

    async def try_seal(self) -> None:
        if "Bolt" in self.hero.found and "Frost" in self.hero.found:
            self.hero.find("seal")
            Sound("sounds/learn").play()
            await self.say("Seal", "Storm and lake answer together. The seal crumbles.")
        else:
            await self.say("Seal", "It holds fast. Only the spells of both shrines can break it.")

    async def challenge(self, kind: str, taunt: str) -> None:
        choice = await self.say(kind.title(), taunt, face=f"face/{kind}", choices=["Fight", "Not yet"])
        if choice == "Fight":
            await self.stack.ask(Battle(kind))
