"""`Battle`: the foe's blows come on a timer, and the hero answers by drawing spells."""

from itertools import cycle, pairwise, product

import numpy as np

from engine import Canvas, Rect, Script, Sound, SpriteBatch, Stroke, StrokeRecognizer, Touch, Vec, stroke_shape, wait

from .arena import FOE, HERO, Arena
from .battle_hud import WARNING_SECONDS, BattleHud
from .dialogue import Dialogue
from .inventory import Inventory
from .look import GOLD, GREY, INK, RED
from .rules import FOES, MAX_MANA, SPELLS
from .scene import Scene

WARD_SECONDS = 3
FAIR_SCORE = 0.55
PERFECT_SCORE = 0.85
SPELL_NAMES = {spell.shape: name for name, spell in SPELLS.items()}
LESSON_STEPS = 24  # frames to a side
LESSON = [Vec(*corner) for corner in stroke_shape("triangle", 170, 100, 130)]


class Battle(Scene):
    """Its result is whether the hero won."""

    def __init__(self, kind: str = "slime") -> None:
        self.kind = kind
        self.foe = FOES[kind]
        self.music = "boss" if kind == "dragon" else "battle"
        self.health = self.foe.health
        self.countdown = self.foe.seconds + 1  # to the foe's next blow
        self.weaknesses = cycle(self.foe.weaknesses)
        self.weakness = next(self.weaknesses)
        self.ward = 0.0
        self.over = False
        self.stroke_templates = StrokeRecognizer(min_score=0)  # so that a scribble gets an answer too
        for spell in SPELLS.values():
            self.stroke_templates.add(spell.shape)

    def on_add(self) -> None:
        self.play_music()
        self.arena = Arena(self.kind, self.foe.view)
        self.on_resize()
        Sound("sounds/roar" if self.kind == "dragon" else "sounds/encounter").play()
        self.lesson = Script(self.teach())

    async def teach(self) -> None:
        """A spark draws the triangle again and again, until the hero's first spell."""
        while "first spell" not in self.hero.found:
            for start, end in pairwise(LESSON):
                for step in range(LESSON_STEPS):
                    self.arena.trace(start.lerp(end, step / LESSON_STEPS), start.lerp(end, (step + 1) / LESSON_STEPS))
                    await wait(0)
            await wait(2)

    def on_resize(self) -> None:
        x, y, width, height = self.corners
        corners = Rect(x / self.zoom, y / self.zoom, width / self.zoom, height / self.zoom)
        self.hud = BattleHud(corners, self.hero, self.foe, self.kind, flee=self.exit, bag=self.pause)
        self.lay_out_diamonds(int(self.viewport.width), int(self.viewport.height))

    def lay_out_diamonds(self, width: int, height: int) -> None:
        places = list(product(range(-16, width + 32, 64), range(-32, height + 32, 64)))
        self.diamonds = SpriteBatch("diamond", len(places), color=INK, smooth=False)
        self.diamonds.positions = places
        self.delays = np.array([(x + y + 48) / (width + height + 112) for x, y in places])

    def on_suspend(self) -> None:
        if self.has_focus and not self.over:
            self.pause()

    def pause(self) -> None:
        self.stack.push(Inventory())

    def on_touch_moved(self, touch: Touch) -> None:
        point = touch.position - self.origin
        self.arena.trace(point - (touch.dx, touch.dy), point)

    def on_click(self) -> None:
        self.fizzle("Draw a shape to cast")

    def on_stroke(self, stroke: Stroke) -> None:
        name = SPELL_NAMES[stroke.name]
        if stroke.score < FAIR_SCORE or name not in self.hero.found:
            self.fizzle("Not a spell you know")
        elif self.hero.mana < SPELLS[name].cost:
            self.fizzle("Low on mana")
        elif not self.over:
            self.cast(name, perfect=stroke.score >= PERFECT_SCORE and name != "Ward")

    def fizzle(self, reason: str) -> None:
        if not self.over:
            self.arena.ignite(GREY)
            self.arena.remark(reason, "white", HERO)
            Sound("sounds/fizzle").play()

    def cast(self, name: str, perfect: bool) -> None:
        spell = SPELLS[name]
        hero = self.hero
        arena = self.arena
        power = spell.power * hero.power * (1.25 if perfect else 1)
        hero.mana -= spell.cost
        hero.find("first spell")
        self.lesson.cancel()
        arena.cast(spell.color)
        Sound(f"sounds/{name.lower()}").play()
        if perfect:
            arena.remark("Perfect!", GOLD, HERO.lerp(FOE, 0.5))
        if name == "Ward":
            self.ward = WARD_SECONDS
        elif name == "Mend":
            hero.heal(round(power))
            arena.remark(f"+{round(power)}", spell.color, HERO, 32)
            arena.sparks.burst(HERO, spell.color, count=40, speed=90)
        else:
            self.strike(name, power)

    def strike(self, name: str, power: float) -> None:
        arena = self.arena
        color = SPELLS[name].color
        verdict = ""
        if name == self.weakness:
            power *= 2
            verdict = "Weak!"
        elif name == self.foe.resists:
            power /= 2
            verdict = "Resists"
        damage = round(power)
        self.health -= damage
        if name == "Frost":
            self.countdown = min(self.countdown + 1.5, self.foe.seconds)
        arena.effect(name.lower(), FOE)
        arena.move_monster(18)
        arena.hurt(arena.monster, FOE, damage, color)
        if verdict:
            arena.remark(verdict, color, FOE - (0, 14))
        if self.health <= 0:
            Script(self.win())

    def take_blow(self) -> None:
        hero = self.hero
        arena = self.arena
        enraged = self.kind == "dragon" and self.health < self.foe.health / 2
        self.countdown = self.foe.seconds * (0.7 if enraged else 1)
        self.weakness = next(self.weaknesses)
        arena.move_monster(-130)
        if self.kind in ("imp", "dragon"):
            arena.effect("fire", HERO + (50, 0) if self.ward else HERO)
        if self.ward:
            self.ward = 0
            hero.mana = min(hero.mana + 4, MAX_MANA)
            arena.remark("Blocked! +4 MP", SPELLS["Ward"].color, HERO)
            arena.sparks.burst(HERO + (50, 0), SPELLS["Ward"].color, count=40, speed=240)
            Sound("sounds/block").play()
            return
        hero.health -= self.foe.blow
        arena.hurt(arena.mage, HERO, self.foe.blow, RED)
        self.device.vibrate()
        Sound("sounds/hurt").play()
        if hero.health <= 0:
            Script(self.lose())

    async def win(self) -> None:
        hero = self.hero
        level = hero.level
        reward = self.foe.reward
        self.over = True
        hero.earn(reward)
        hero.find(self.kind)
        self.arena.fell(self.arena.monster)
        Sound("sounds/victory").play()
        news = f"You win {reward} gold and {reward} XP."
        if hero.level > level:
            news += f" You reach level {hero.level}!"
        await wait(1)
        await self.stack.ask(Dialogue("Victory", news, face="coin"))
        self.exit(True)

    async def lose(self) -> None:
        self.over = True
        self.hero.faint()
        self.arena.fell(self.arena.mage)
        Sound("sounds/defeat").play()
        await wait(1)
        await self.stack.ask(Dialogue("Healer", "You fainted! Let me take you home. It costs half your gold."))
        self.exit(False)

    def on_update(self, dt: float) -> None:
        self.ward = max(0, self.ward - dt)
        self.arena.bubble.alpha = min(self.ward * 2, 1)
        if self.over or not self.has_focus:
            return
        self.hero.mana = min(self.hero.mana + self.hero.mana_a_second * dt, MAX_MANA)
        if not self.lesson.done:  # the first foe waits
            return
        before = self.countdown
        self.countdown -= dt
        if self.countdown <= 0:
            self.take_blow()
        elif self.countdown <= WARNING_SECONDS < before:
            Sound("sounds/warning").play()

    def on_transition(self, canvas: Canvas) -> None:
        """A wave of diamonds swallows the map, and rolls on to show the battle."""
        if self.transition >= 0.5:
            self.on_render(canvas)
        wave = 4 * self.transition - self.delays  # at each diamond it rises from 0 to 1, and falls from 2 to 3
        self.diamonds.scales = 9 * np.minimum(wave, 3 - wave).clip(0, 1)
        canvas.draw(self.diamonds)

    def draw(self, canvas: Canvas) -> None:
        canvas.draw(self.arena)
        if not self.over:
            with canvas.transform(scale=self.zoom):
                self.hud.draw_meters(canvas, self.health, self.countdown, self.weakness, self.ward > 0)
                self.hud.draw_spells(canvas)
        canvas.draw([self.arena.trail, self.arena.sparks, self.arena.remarks])
