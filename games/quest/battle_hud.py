"""`BattleHud`: the meters, spells and keys in the corners of a battle."""

from engine import Canvas, Rect

from .look import BLUE, GOLD, RED, Action, Key, art, bar, panel, write
from .rules import MAX_MANA, SPELLS, Foe, Hero

WARNING_SECONDS = 2.5  # before a blow


class BattleHud:
    def __init__(self, corners: Rect, hero: Hero, foe: Foe, kind: str, flee: Action, bag: Action) -> None:
        self.corners = corners
        self.hero = hero
        self.foe = foe
        self.kind = kind
        left = corners.x
        top = corners.y
        right = corners.right
        bottom = corners.bottom
        self.meters = [panel((left, top, 180, 60)), panel((right - 210, top, 210, 60))]
        self.alarm = panel((right - 210, top, 210, 60), "trim", RED)
        self.keys = [
            Key("Flee", (right - 128, bottom - 46, 62, 46), flee),
            Key("Bag", (right - 62, bottom - 46, 62, 46), bag),
        ]
        known = [name for name in SPELLS if name in hero.found]
        self.slots = {name: Rect(left + 66 * slot, bottom - 66, 64, 66) for slot, name in enumerate(known)}
        self.cards = [panel(slot) for slot in self.slots.values()]
        self.trims = {name: panel(slot, "trim", SPELLS[name].color) for name, slot in self.slots.items()}
        self.runes = {
            name: art(f"rune/{SPELLS[name].shape}", slot.x + 32, slot.y + 24, color=SPELLS[name].color)
            for name, slot in self.slots.items()
        }

    def draw_meters(self, canvas: Canvas, health: float, countdown: float, weakness: str, warded: bool) -> None:
        """Draw both fighters' meters. `countdown` is the time to the foe's next blow."""
        hero = self.hero
        soon = countdown <= WARNING_SECONDS
        left = self.corners.x + 12
        right = self.corners.right - 198
        y = self.corners.y
        canvas.draw([*self.meters, self.alarm] if soon else self.meters)
        bar(canvas, (left, y + 30, 156, 8), hero.health / hero.max_health, RED)
        bar(canvas, (left, y + 44, 156, 6), hero.mana / MAX_MANA, BLUE)
        bar(canvas, (right, y + 30, 186, 8), health / self.foe.health, RED)
        bar(canvas, (right, y + 44, 186, 6), 1 - countdown / self.foe.seconds, "white" if soon else GOLD)
        write(canvas, "Apprentice", left, y + 6)
        write(canvas, f"{hero.health} HP", left + 156, y + 6, RED, anchor="top_right")
        write(canvas, self.kind.title(), right, y + 6)
        fear = weakness if weakness in hero.found else "?"
        write(canvas, f"Fears {fear}", right + 186, y + 6, SPELLS[weakness].color, anchor="top_right")
        if "first spell" not in hero.found:
            write(canvas, "Draw a triangle to cast Fire", 240, y + 66, GOLD, anchor="top")
        elif soon and not warded:
            write(canvas, "A blow is coming! Draw a circle", 240, y + 66, anchor="top")

    def draw_spells(self, canvas: Canvas) -> None:
        """Draw the known spells, dimmed while they cost too much, and the keys."""
        ready = [name for name in self.slots if self.hero.mana >= SPELLS[name].cost]
        for name, rune in self.runes.items():
            if rune.alpha != (alpha := 1 if name in ready else 0.35):
                rune.alpha = alpha
        canvas.draw([*self.cards, *(self.trims[name] for name in ready), *self.runes.values(), *self.keys])
        for name, slot in self.slots.items():
            write(canvas, name, slot.x + 32, slot.y + 42, anchor="top", alpha=self.runes[name].alpha)
