"""`Ending`: the beacon is lit again."""

from engine import Canvas, Sound, Timer, Vec

from .dialogue import Dialogue
from .look import GOLD, Key, art, write
from .rules import SPELLS, Hero
from .scene import Scene
from .sparks import Sparks


class Ending(Scene):
    music = "town"

    def on_add(self) -> None:
        super().on_add()
        self.hero.find("ending")
        self.hero.place = Hero.place
        self.hero.at = Hero.at
        folk = {"hero/down0": (108, 252), "elder?": (140, 264), "healer?": (176, 284), "child?": (120, 290)}
        folk |= {"merchant?": (76, 292), "smith?": (214, 298)}
        self.pictures = [art("view/dawn", 240, 160), art("blaze?", 64, 256, anchor="bottom", fps=8)]
        self.pictures += [art(name, *place, anchor="bottom", fps=3) for name, place in folk.items()]
        self.sparks = Sparks()
        self.told = False
        self.done = Key("Main menu", (0, 0, 130, 46), self.exit)
        Timer(0.5, self.firework, repeat=True)
        Timer(2, self.tell)

    def tell(self) -> None:
        pages = "The flame is home, and the valley will be warm all winter.", "We have nothing more to teach you, Mage."
        self.stack += Dialogue("Elder", *pages, then=self.finish)

    def finish(self) -> None:
        self.told = True
        Sound("sounds/victory").play()

    def firework(self) -> None:
        place = Vec(self.random.uniform(120, 460), self.random.uniform(20, 140))
        self.sparks.burst(place, self.random.choice([*SPELLS.values()]).color, 50, 110)

    def draw(self, canvas: Canvas) -> None:
        canvas.draw([self.pictures, self.sparks])
        if self.told:
            write(canvas, "The End", 240, 40, GOLD, size=48, anchor="top")
            write(canvas, f"Level {self.hero.level}, with {self.hero.gold} gold", 240, 104, anchor="top")
            self.done.rect = self.corners.right - 130, self.corners.bottom - 46, 130, 46
            canvas.draw(self.done)
