"""`Ending`: the beacon is lit again."""

from engine import Canvas, Sound, Timer, Vec, wait

from .dialogue import Dialogue
from .look import GOLD, Key, art, write
from .rules import SPELLS
from .scene import STAGE, Scene
from .sparks import Sparks

FOLK = {
    "hero/down0": (108, 252),
    "elder?": (140, 264),
    "healer?": (176, 284),
    "child?": (120, 290),
    "merchant?": (76, 292),
    "smith?": (214, 298),
}
FAREWELL = (
    "The flame is home, and the valley will be warm all winter.",
    "We have nothing more to teach you, Mage.",
)


class Ending(Scene):
    music = "town"

    async def on_add(self) -> None:
        self.play_music()
        self.hero.find("ending")
        self.hero.go_home()
        self.pictures = [art("view/dawn", *STAGE.center), art("blaze?", 64, 256, anchor="bottom", fps=8)]
        for name, place in FOLK.items():
            self.pictures.append(art(name, *place, anchor="bottom", fps=3))
        self.sparks = Sparks()
        self.told = False
        Timer(0.5, self.firework, repeat=True)

        await wait(2)
        await self.stack.ask(Dialogue("Elder", *FAREWELL))
        self.told = True
        Sound("sounds/victory").play()

    def firework(self) -> None:
        place = Vec(self.random.uniform(120, 460), self.random.uniform(20, 140))
        spell = self.random.choice(list(SPELLS.values()))
        self.sparks.burst(place, spell.color, count=50, speed=110)

    def draw(self, canvas: Canvas) -> None:
        canvas.draw([self.pictures, self.sparks])
        if self.told:
            write(canvas, "The End", STAGE.center.x, 40, GOLD, size=48, anchor="top")
            write(canvas, f"Level {self.hero.level}, with {self.hero.gold} gold", STAGE.center.x, 104, anchor="top")
            corner = self.corners.grid(["*", 130], ["*", 46])[-1]
            canvas.draw(Key("Main menu", corner, self.exit))
