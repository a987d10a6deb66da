"""`Inventory`: the hero's health, bag and spells. It pauses whatever is below."""

from functools import partial

from engine import Canvas, Sound

from .look import BLUE, GOLD, GREY, INK, RED, Key, art, bar, panel, write
from .rules import MAX_MANA, SPELLS
from .scene import Popup

GEAR = {"staff": "Stronger spells", "charm": "Faster mana"}


class Inventory(Popup):
    def on_add(self) -> None:
        self.keys = {
            item: Key(f"Drink {item}", (92, 132 + 46 * row, 132, 44), partial(self.drink, item))
            for row, item in enumerate(self.hero.bag)
        }
        self.close = Key("Close", (238, 264, 234, 44), self.exit)
        self.panels = [panel(area) for area in ((8, 12, 226, 108), (8, 124, 226, 184), (238, 12, 234, 248))]
        self.pictures = [art("hero/down0", 50, 62, scale=4), art("coin", 176, 28)]
        self.pictures += [art(item, 36, 154 + 46 * row) for row, item in enumerate(self.keys)]
        for row, name in enumerate(GEAR):
            self.pictures.append(art(name, 36, 246 + 36 * row, color="white" if name in self.hero.found else "#112"))
        for row, (name, spell) in enumerate(SPELLS.items()):
            color = spell.color if name in self.hero.found else "#112"
            self.pictures.append(art(f"rune/{spell.shape}", 268, 44 + 46 * row, color=color))

    @property
    def zoom(self) -> float:
        return 0.76 if self.is_folded_across else super().zoom  # which puts all of its keys below the fold

    def drink(self, item: str) -> None:
        if self.hero.can_drink(item):
            self.hero.drink(item)
            Sound("sounds/mend").play()

    def draw(self, canvas: Canvas) -> None:
        hero = self.hero
        canvas.fade(0.7, INK)
        canvas.draw([self.panels, self.pictures])
        write(canvas, f"Level {hero.level}", 92, 18, GOLD)
        write(canvas, hero.gold, 190, 18, GOLD)
        meters = [("HP", hero.health, hero.max_health, RED), ("MP", hero.mana, MAX_MANA, BLUE)]
        for row, (name, value, full, color) in enumerate([*meters, ("XP", hero.experience, hero.next_level, "#7b5")]):
            write(canvas, name, 92, 42 + 24 * row, GREY)
            bar(canvas, (122, 44 + 24 * row, 100, 16), value / full, color)
            write(canvas, f"{int(value)} / {full}", 172, 42 + 24 * row, anchor="top")
        for row, (name, key) in enumerate(self.keys.items()):
            key.enabled = hero.can_drink(name)
            write(canvas, f"x{hero.bag[name]}", 56, 144 + 46 * row)
        for row, (name, use) in enumerate(GEAR.items()):
            write(canvas, use if name in hero.found else "Not found", 60, 236 + 36 * row, GREY)
        for row, (name, spell) in enumerate(SPELLS.items()):
            if name in hero.found:
                write(canvas, name, 298, 24 + 46 * row, spell.color)
                write(canvas, f"{spell.cost} MP", 460, 24 + 46 * row, BLUE, anchor="top_right")
                write(canvas, spell.use, 298, 44 + 46 * row, GREY)
            else:
                write(canvas, "Not learnt", 298, 34 + 46 * row, "#557")
        self.close.rect = (256, 264, 216, 44) if self.device.fold else (238, 264, 234, 44)
        canvas.draw([*self.keys.values(), self.close])
