"""`Battle`: the foe's blows come on a timer, and the hero answers by drawing spells."""

from itertools import cycle, product

import numpy as np

from engine import Canvas, Rect, Sound, SpriteBatch, Stroke, StrokeRecognizer, Timer, Touch, Vec, stroke_shape

from .arena import FOE, HERO, Arena
from .battle_hud import WARNING_SECONDS, BattleHud
from .dialogue import Dialogue
from .inventory import Inventory
from .look import GOLD, GREY, INK, RED, Action, nothing
from .rules import FOES, MAX_MANA, SPELLS
from .scene import Scene

WARD_SECONDS = 3
FAIR_SCORE = 0.55
PERFECT_SCORE = 0.85
LESSON = [Vec(*corner) for corner in stroke_shape("triangle", 170, 100, 130)]


class Battle(Scene):
    def __init__(self, kind: str = "slime", after_victory: Action = nothing) -> None:
        self.kind = kind
        self.foe = FOES[kind]
        self.after_victory = after_victory
        self.music = "boss" if kind == "dragon" else "battle"
        self.health = self.foe.health
        self.countdown = self.foe.seconds + 1  # to the foe's next blow
        self.weaknesses = cycle(self.foe.weaknesses)
        self.weakness = next(self.weaknesses)
        self.ward = self.time = 0.0
        self.over = False
        self.stroke_templates = StrokeRecognizer(min_score=0)  # so that a scribble gets an answer too
        for spell in SPELLS.values():
            self.stroke_templates.add(spell.shape)

    def on_add(self) -> None:
        super().on_add()
        self.arena = Arena(self.kind, self.foe.view)
        self.on_resize()
        Sound("sounds/roar" if self.kind == "dragon" else "sounds/encounter").play()

    def on_resize(self) -> None:
        corners = Rect(*(side / self.zoom for side in self.corners))
        self.hud = BattleHud(corners, self.hero, self.foe, self.kind, flee=self.exit, bag=self.pause)
        width, height = map(int, self.viewport.size)
        places = list(product(range(-16, width + 32, 64), range(-32, height + 32, 64)))
        self.diamonds = SpriteBatch("diamond", len(places), color=INK, smooth=False)
        self.diamonds.positions = places
        self.delays = np.array([(x + y + 48) / (width + height + 112) for x, y in places])

    def on_suspend(self) -> None:
        if self.has_focus and not self.over:
            self.pause()

    def pause(self) -> None:
        self.stack += Inventory()

    def on_touch_moved(self, touch: Touch) -> None:
        point = touch.position - self.origin
        self.arena.trace(point - (touch.dx, touch.dy), point)

    def on_click(self) -> None:
        self.fizzle("Draw a shape to cast")

    def on_stroke(self, stroke: Stroke) -> None:
        name = next(name for name, spell in SPELLS.items() if spell.shape == stroke.name)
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
        arena.cast(spell.color)
        Sound(f"sounds/{name.lower()}").play()
        if perfect:
            arena.remark("Perfect!", GOLD, HERO.lerp(FOE, 0.5))
        if name == "Ward":
            self.ward = WARD_SECONDS
        elif name == "Mend":
            hero.heal(round(power))
            arena.remark(f"+{round(power)}", spell.color, HERO, 32)
            arena.sparks.burst(HERO, spell.color, 40, 90)
        else:
            self.strike(name, power)

    def strike(self, name: str, power: float) -> None:
        arena = self.arena
        color = SPELLS[name].color
        factor, verdict = {self.weakness: (2, "Weak!"), self.foe.resists: (0.5, "Resists")}.get(name, (1, ""))
        self.health -= round(power * factor)
        if name == "Frost":
            self.countdown = min(self.countdown + 1.5, self.foe.seconds)
        arena.effect(name.lower(), FOE)
        arena.move_monster(18)
        arena.hurt(arena.monster, FOE, round(power * factor), color)
        arena.remark(verdict, color, FOE - (0, 14))
        if self.health <= 0:
            self.win()

    def take_blow(self) -> None:
        hero = self.hero
        arena = self.arena
        enraged = self.kind == "dragon" and self.health < self.foe.health / 2
        self.countdown, self.weakness = self.foe.seconds * (0.7 if enraged else 1), next(self.weaknesses)
        arena.move_monster(-130)
        if self.kind in ("imp", "dragon"):
            arena.effect("fire", HERO + (50 * (self.ward > 0), 0))
        if self.ward:
            self.ward = 0
            hero.mana = min(hero.mana + 4, MAX_MANA)
            arena.remark("Blocked! +4 MP", SPELLS["Ward"].color, HERO)
            arena.sparks.burst(HERO + (50, 0), SPELLS["Ward"].color, 40, 240)
            Sound("sounds/block").play()
            return
        hero.health -= self.foe.blow
        arena.hurt(arena.mage, HERO, self.foe.blow, RED)
        self.device.vibrate()
        Sound("sounds/hurt").play()
        if hero.health <= 0:
            hero.faint()
            arena.fell(arena.mage)
            self.end("defeat", "Healer", "You fainted! Let me take you home. It costs half your gold.", "healer?")

    def win(self) -> None:
        level = self.hero.level
        reward = self.foe.reward
        self.hero.earn(reward)
        self.hero.find(self.kind)
        self.after_victory()
        self.arena.fell(self.arena.monster)
        growth = f" You reach level {self.hero.level}!" if self.hero.level > level else ""
        self.end("victory", "Victory", f"You win {reward} gold and {reward} XP.{growth}", "coin")

    def end(self, sound: str, speaker: str, words: str, face: str) -> None:
        self.over = True
        Sound(f"sounds/{sound}").play()
        Timer(1, lambda: self.stack.push(Dialogue(speaker, words, face=face, then=self.exit)))

    def on_update(self, dt: float) -> None:
        self.time += dt
        self.ward = max(0, self.ward - dt)
        self.arena.bubble.alpha = min(self.ward * 2, 1)
        self.arena.update(dt)
        if self.over or not self.has_focus:
            return
        self.hero.mana = min(self.hero.mana + self.hero.mana_a_second * dt, MAX_MANA)
        if "first spell" not in self.hero.found:
            self.teach()
            return
        before = self.countdown
        self.countdown -= dt
        if self.countdown <= 0:
            self.take_blow()
        elif self.countdown <= WARNING_SECONDS < before:
            Sound("sounds/warning").play()

    def teach(self) -> None:
        """The first foe waits while a spark draws the triangle, a side at a time."""
        side, along = divmod(self.time * 2.5 % 8, 1)
        if side < 3:
            start, end = LESSON[int(side) : int(side) + 2]
            self.arena.trace(start.lerp(end, along), start.lerp(end, min(along + 0.04, 1)))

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
