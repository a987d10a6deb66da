"""`Inventory`: the hero's health, bag and spells. It pauses whatever is below."""

from functools import partial

from engine import Canvas, Rect, Sound

from .look import BLUE, GOLD, GREEN, GREY, INK, RED, SHADE, Key, art, bar, panel, write
from .rules import MAX_MANA, SPELLS
from .scene import STAGE, Popup

GEAR = {"staff": "Stronger spells", "charm": "Faster mana"}

LEFT, RIGHT = STAGE.inset(8, 12).columns([226, "*"], gap=4)
STATUS, BAG = LEFT.rows([108, "*"], gap=4)
BOOK, CLOSE = RIGHT.rows(["*", 44], gap=4)
HEADING, *METER_ROWS = STATUS.inset(12, 6).columns([72, "*"])[1].rows(4)
DRINKS, BELONGINGS = BAG.inset(10, 8).rows([90, "*"], gap=6)


class Inventory(Popup):
    def on_add(self) -> None:
        found = self.hero.found
        self.drink_rows = dict(zip(self.hero.bag, DRINKS.rows(len(self.hero.bag), gap=2), strict=True))
        self.gear_rows = dict(zip(GEAR, BELONGINGS.rows(len(GEAR)), strict=True))
        self.spell_rows = dict(zip(SPELLS, BOOK.inset(12, 9).rows(len(SPELLS)), strict=True))
        self.pictures = [panel(STATUS), panel(BAG), panel(BOOK), art("hero/down0", 50, 62, scale=4)]
        for name, row in self.drink_rows.items():
            self.add_icon(name, row, "white")
        for name, row in self.gear_rows.items():
            self.add_icon(name, row, "white" if name in found else SHADE)
        for name, row in self.spell_rows.items():
            spell = SPELLS[name]
            self.add_icon(f"rune/{spell.shape}", row, spell.color if name in found else SHADE)
        self.pictures.append(art("coin", HEADING.x + 84, HEADING.y + 10))

    def add_icon(self, name: str, row: Rect, color: str) -> None:
        self.pictures.append(art(name, row.x + 18, row.center.y, color=color))

    @property
    def zoom(self) -> float:
        return 0.76 if self.is_folded_across else super().zoom  # which puts all of its keys below the fold

    def drink(self, item: str) -> None:
        if self.hero.can_drink(item):
            self.hero.drink(item)
            Sound("sounds/mend").play()

    def draw(self, canvas: Canvas) -> None:
        canvas.fade(0.7, INK)
        canvas.draw(self.pictures)
        self.draw_status(canvas)
        self.draw_bag(canvas)
        self.draw_spells(canvas)
        _, clear_of_fold = CLOSE.columns([18, "*"])
        canvas.draw(Key("Close", clear_of_fold if self.device.fold else CLOSE, self.exit))

    def draw_status(self, canvas: Canvas) -> None:
        hero = self.hero
        write(canvas, f"Level {hero.level}", HEADING.x, HEADING.y, GOLD)
        write(canvas, hero.gold, HEADING.x + 98, HEADING.y, GOLD)
        meters = [
            ("HP", hero.health, hero.max_health, RED),
            ("MP", hero.mana, MAX_MANA, BLUE),
            ("XP", hero.experience, hero.next_level, GREEN),
        ]
        for (name, value, full, color), row in zip(meters, METER_ROWS, strict=True):
            _, meter = row.columns([30, "*"])
            write(canvas, name, row.x, row.y, GREY)
            bar(canvas, meter.inset(0, 4).moved(0, -2), value / full, color)
            write(canvas, f"{int(value)} / {full}", *meter.at(0.5, 0), anchor="top")

    def draw_bag(self, canvas: Canvas) -> None:
        for name, row in self.drink_rows.items():
            _, count, place = row.columns([38, 36, "*"])
            write(canvas, f"x{self.hero.bag[name]}", count.x, count.y + 12)
            key = Key(f"Drink {name}", place, partial(self.drink, name))
            key.enabled = self.hero.can_drink(name)
            canvas.draw(key)
        for name, row in self.gear_rows.items():
            use = GEAR[name] if name in self.hero.found else "Not found"
            write(canvas, use, row.x + 42, row.y + 8, GREY)

    def draw_spells(self, canvas: Canvas) -> None:
        for name, row in self.spell_rows.items():
            spell = SPELLS[name]
            _, words = row.inset(0, 3).columns([48, "*"])
            if name in self.hero.found:
                write(canvas, name, *words.at(0, 0), spell.color)
                write(canvas, f"{spell.cost} MP", *words.at(1, 0), BLUE, anchor="top_right")
                write(canvas, spell.use, *words.at(0, 0.5), GREY)
            else:
                write(canvas, "Not learnt", *words.at(0, 0.25), "#557")
