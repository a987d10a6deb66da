"""`BattleHud`: the meters, spells and keys in the corners of a battle."""

from engine import Canvas, Rect

from .look import BLUE, GOLD, RED, Action, Key, art, bar, panel, write
from .rules import MAX_MANA, SPELLS, Foe, Hero
from .scene import STAGE

WARNING_SECONDS = 2.5  # before a blow


class Meters:
    """A fighter's panel: a name and a note, over a bar of health and a thinner one."""

    def __init__(self, area: Rect, name: str) -> None:
        self.name = name
        self.panel = panel(area)
        self.heading, self.health, self.second = area.inset(12, 6).rows([18, 8, 6], gap=6)

    def write_heading(self, canvas: Canvas, note: str, color: str) -> None:
        write(canvas, self.name, self.heading.x, self.heading.y)
        write(canvas, note, self.heading.right, self.heading.y, color, anchor="top_right")


class SpellCard:
    def __init__(self, name: str, area: Rect) -> None:
        spell = SPELLS[name]
        self.name = name
        self.cost = spell.cost
        self.panel = panel(area)
        self.trim = panel(area, "trim", spell.color)
        self.rune = art(f"rune/{spell.shape}", area.center.x, area.y + 24, color=spell.color)
        self.is_ready = True

    def dim_unless(self, is_ready: bool) -> None:
        if is_ready != self.is_ready:
            self.is_ready = is_ready
            self.rune.alpha = 1 if is_ready else 0.35


class BattleHud:
    def __init__(self, corners: Rect, hero: Hero, foe: Foe, kind: str, flee: Action, bag: Action) -> None:
        self.hero = hero
        self.foe = foe
        top, _, bottom = corners.rows([60, "*", 66])
        hero_area, _, foe_area = top.columns([180, "*", 210])
        self.hero_meters = Meters(hero_area, "Apprentice")
        self.foe_meters = Meters(foe_area, kind.title())
        self.alarm = panel(foe_area, "trim", RED)
        self.advice_at = STAGE.center.x, top.bottom + 6

        _, key_row = bottom.rows(["*", 46])
        _, flee_area, bag_area = key_row.columns(["*", 62, 62], gap=4)
        self.keys = [Key("Flee", flee_area, flee), Key("Bag", bag_area, bag)]
        known = [name for name in SPELLS if name in hero.found]
        areas = bottom.columns([64] * len(SPELLS), gap=2)
        self.cards = [SpellCard(name, area) for name, area in zip(known, areas, strict=False)]

    def draw_meters(self, canvas: Canvas, health: float, countdown: float, weakness: str, warded: bool) -> None:
        """Draw both fighters' meters. `countdown` is the time to the foe's next blow."""
        hero = self.hero
        soon = countdown <= WARNING_SECONDS
        canvas.draw([self.hero_meters.panel, self.foe_meters.panel])
        if soon:
            canvas.draw(self.alarm)
        bar(canvas, self.hero_meters.health, hero.health / hero.max_health, RED)
        bar(canvas, self.hero_meters.second, hero.mana / MAX_MANA, BLUE)
        bar(canvas, self.foe_meters.health, health / self.foe.health, RED)
        bar(canvas, self.foe_meters.second, 1 - countdown / self.foe.seconds, "white" if soon else GOLD)
        fear = weakness if weakness in hero.found else "?"
        self.hero_meters.write_heading(canvas, f"{hero.health} HP", RED)
        self.foe_meters.write_heading(canvas, f"Fears {fear}", SPELLS[weakness].color)
        if "first spell" not in hero.found:
            write(canvas, "Draw a triangle to cast Fire", *self.advice_at, GOLD, anchor="top")
        elif soon and not warded:
            write(canvas, "A blow is coming! Draw a circle", *self.advice_at, anchor="top")

    def draw_spells(self, canvas: Canvas) -> None:
        """Draw the known spells, dimmed while they cost too much, and the keys."""
        for card in self.cards:
            card.dim_unless(self.hero.mana >= card.cost)
        # All the pictures come before all the names, since each change of texture costs a draw call.
        canvas.draw([card.panel for card in self.cards])
        canvas.draw([card.trim for card in self.cards if card.is_ready])
        canvas.draw([card.rune for card in self.cards])
        canvas.draw(self.keys)
        for card in self.cards:
            write(canvas, card.name, card.rune.x, card.rune.y + 18, anchor="top", alpha=card.rune.alpha)
