"""The pages that the menu opens: the help, the best scores and the credits."""

from typing import Any

from engine import Button, Canvas, Rect, Sprite

from .stage import FONT, GOLD, PALE, VIOLET, Stage, draw_card

PLACES = 5  # in the table of scores
TITLE, CARD, FOOTER = Rect(-148, -147, 296, 294).rows([34, "*", 44], gap=8)
TIPS = {  # by their icons
    "emerald": "Swipe a gem to line up [b]three[/b]. Collect the goals before your moves run out.",
    "sapphire_row": "[b]Four[/b] in a line make a gem that clears its row or column.",
    "ruby_bomb": "An [b]L[/b] or a [b]T[/b] makes a bomb.",
    "prism": "[b]Five[/b] make a prism. Swap it to clear a whole colour.",
    "ice": "Match on top of [b]ice[/b] to break it.",
}
CREDITS = """An example game for pocketsim

Pictures and music
made by a script

Lettering from Roboto"""


class Page(Stage):
    """A screen with a title, a card and a way back."""

    def draw_page(self, canvas: Canvas, title: str) -> None:
        canvas.text(title, *TITLE.center, anchor="center", font=FONT, color=GOLD)
        draw_card(canvas, CARD)
        canvas.draw(Button("Back", self.exit, rect=Rect.around(FOOTER.center, 140, 44), color=VIOLET, key="escape"))


class Help(Page):
    def on_render(self, canvas: Canvas) -> None:
        rows = CARD.inset(8, 5).rows(len(TIPS))
        with self.centered(canvas):
            self.draw_page(canvas, "How to play")
            for name, row in zip(TIPS, rows, strict=True):
                icon, words = row.columns([40, "*"], gap=6)
                canvas.draw(Sprite(name, *icon.center, scale=0.8))
                canvas.text(TIPS[name], rect=words, valign="middle", size=13, markup=True)


class Credits(Page):
    def on_render(self, canvas: Canvas) -> None:
        with self.centered(canvas):
            self.draw_page(canvas, "Credits")
            canvas.text(CREDITS, rect=CARD, align="center", size=16, color=PALE)


class Scores(Page):
    def __init__(self, newest: dict[str, Any] | None = None) -> None:
        self.newest = newest

    def on_render(self, canvas: Canvas) -> None:
        scores = self.storage.get("scores", [])
        rows = CARD.inset(12, 5).rows(PLACES)
        with self.centered(canvas):
            self.draw_page(canvas, "Best scores")
            if not scores:
                canvas.text("No scores yet", rect=CARD, align="center", color=PALE)
            for index, entry in enumerate(scores[:PLACES]):
                self.draw_entry(canvas, rows[index], index + 1, entry)

    def draw_entry(self, canvas: Canvas, row: Rect, place: int, entry: dict[str, Any]) -> None:
        color = GOLD if entry is self.newest else "white"
        number, name, rest = row.columns([20, 124, "*"], gap=6)
        canvas.text(place, *number.center, anchor="center", font=FONT, size=18, color=PALE)
        with canvas.clip(name):
            canvas.text(entry["name"] or "–", *name.at(0, 0.5), anchor="left", size=16, bold=True, color=color)
        canvas.text(f"level {entry['level']}", *rest.at(0, 0.5), anchor="left", size=11, color=PALE)
        canvas.text(f"{entry['score']:,}", *rest.at(1, 0.5), anchor="right", font=FONT, size=18, color=color)
