"""`Arena`: how a battle looks. It knows nothing of the rules."""

from dataclasses import dataclass
from functools import partial

from engine import Animation, Camera, Canvas, Script, Timer, Tween, Vec, until

from .look import GOLD, art, write
from .scene import STAGE
from .sparks import Sparks

# where spells land
HERO = Vec(100, 180)
FOE = Vec(356, 180)
FLOOR = 246


@dataclass(eq=False)
class Remark:
    """Words that float up from a fighter."""

    text: str
    color: str
    size: int
    position: Vec
    alpha: float = 1

    def draw(self, canvas: Canvas) -> None:
        x, y = self.position
        write(canvas, self.text, x, round(y), self.color, self.size, anchor="top", alpha=self.alpha)


class Arena:
    def __init__(self, foe: str, view: str) -> None:
        self.view = art(f"view/{view}", *STAGE.center)
        self.mage = art("battle/hero?", HERO.x + 8, FLOOR, anchor="bottom", fps=2)
        self.monster = art(f"battle/{foe}?", FOE.x, FLOOR, anchor="bottom")
        self.bubble = art("spell/ward?", HERO.x, HERO.y + 8, fps=10, alpha=0)
        self.sparks = Sparks()
        self.trail = Sparks(life=2.5)
        self.effects: list[Animation] = []
        self.remarks: list[Remark] = []
        self.camera = Camera(*STAGE.center, screen_rect=STAGE)  # it only shakes
        self.flash = 0.0

    def remark(self, text: str, color: str, at: Vec, size: int = 16) -> None:
        remark = Remark(text, color, size, at - (0, 40))
        self.remarks.append(remark)
        rise = Tween(remark, 0.5, position=at - (0, 70))
        rise.then(remark, 0.25, delay=0.2, alpha=0, then=partial(self.remarks.remove, remark))

    def trace(self, start: Vec, end: Vec) -> None:
        """Lengthen the glowing trail of a shape."""
        steps = int(start.distance_to(end) / 3) + 1
        points = [start.lerp(end, step / steps) for step in range(steps)]
        self.trail.emit(steps, points, "#48f")

    def ignite(self, color: str) -> None:
        """The trail takes a spell's colour, and soon burns out."""
        self.sparks.emit(self.trail.halos.count, self.trail.halos.positions, color, life=0.4)
        self.trail = Sparks(life=2.5)

    def cast(self, color: str) -> None:
        self.ignite(color)
        self.mage.play("battle/cast")
        Timer(0.4, partial(self.mage.play, "battle/hero?"))

    def effect(self, name: str, at: Vec) -> None:
        Script(self.play_once(art(f"spell/{name}?", at.x, FLOOR, anchor="bottom", fps=14, loop=False)))
        if name == "bolt":
            self.flash = 0.35
            Tween(self, 0.35, flash=0, ease="linear")

    async def play_once(self, effect: Animation) -> None:
        self.effects.append(effect)
        await until(lambda: effect.done)
        self.effects.remove(effect)

    def move_monster(self, dx: float) -> None:
        self.monster.x = FOE.x + dx
        Tween(self.monster, 0.4, x=FOE.x, ease="in_out")

    def hurt(self, fighter: Animation, at: Vec, damage: int, color: str) -> None:
        self.remark(str(damage), "white", at + (0, 10), 32)
        self.sparks.burst(at, color, count=30, speed=220)
        self.camera.shake(6, 0.35)
        fighter.color = "#f44"
        Tween(fighter, 0.4, color="white")

    def fell(self, fighter: Animation) -> None:
        self.sparks.burst(fighter.rect.center, GOLD, count=90, speed=260)
        Tween(fighter, 0.7, delay=0.2, alpha=0, scale=(3, 0), ease="in")

    def draw(self, canvas: Canvas) -> None:
        canvas.draw(self.view)
        with self.camera.view(canvas):
            canvas.draw([self.mage, self.monster, self.bubble, self.effects])
        canvas.fade(self.flash, "white")
