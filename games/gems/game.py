"""Match three: swap gems, set off cascades, and meet each level's goals before the moves run out."""

import math

from engine import Button, Canvas, Game, Menu, Music, Rect, Sprite

from .board import KINDS
from .play import Play
from .scores import Page, Scores
from .stage import FONT, GOLD, PALE, PANEL, VIOLET, Stage


class MainMenu(Stage):
    def set_up(self) -> None:
        self.logo = Sprite("logo")
        self.gems = [Sprite(kind) for kind in KINDS]
        Music("theme", volume=0.5).play()

    def lay_out(self) -> None:
        items = {
            "Play": lambda: self.stack.push(Play()),
            **({"New game": lambda: self.stack.push(NewGame())} if "game" in self.storage else {}),
            "Help": lambda: self.stack.push(Help()),
            "Scores": lambda: self.stack.push(Scores()),
            "Credits": lambda: self.stack.push(Credits()),
        }
        menu, logo = ((125, 0), (-112, -24)) if self.wide else ((0, 100), (0, -156))
        self.menu = Menu(items, rect=Rect.around(menu, 190, 280), color=VIOLET)
        self.logo.position = logo

    def on_focus(self) -> None:
        self.lay_out()  # there may be a saved game now, or none

    def paint(self, canvas: Canvas) -> None:
        for index, gem in enumerate(self.gems):
            wave = math.sin(self.device.time * 2.5 - index * 0.8)
            gem.position = self.logo.position + (38 * index - 95, 92 + 4 * wave)
            gem.rotation = 7 * wave
        canvas.draw([self.logo, self.gems, self.menu])


class NewGame(Stage):
    """Asks before the saved game is erased."""

    card = Rect(-140, -130, 280, 260)

    def set_up(self) -> None:
        saved = self.storage["game"]["progress"]
        self.summary = f"Level {saved['level']}, {saved['score']:,} points"
        self.gem = Sprite("ruby_bomb", 0, -90, scale=1.25)
        # They lie clear of the menu's "New game", so that a double tap cannot answer.
        self.buttons = [
            Button("Keep it", self.exit, rect=(-124, 72, 118, 44), color=VIOLET),
            Button("Erase it", self.start_again, rect=(6, 72, 118, 44), color="#d1335b"),
        ]

    def start_again(self) -> None:
        del self.storage["game"]
        self.stack.replace(Play())

    def paint(self, canvas: Canvas) -> None:
        canvas.rect(self.card, PANEL, radius=14)
        canvas.rect(self.card, VIOLET, radius=14, outline=1.5)
        canvas.text("Start again", 0, -40, anchor="center", font=FONT, color=GOLD)
        canvas.text("Erase your saved game?", 0, 4, anchor="center", size=16, color=PALE)
        canvas.text(self.summary, 0, 32, anchor="center", size=18, bold=True)
        canvas.draw([self.gem, self.buttons])


class Help(Page):
    title = "How to play"
    tips = {
        "emerald": "Swipe a gem to line up three. Collect the goals before your moves run out.",
        "sapphire_row": "Four in a line make a gem that clears its row or column.",
        "ruby_bomb": "An L or a T makes a bomb.",
        "prism": "Five make a prism. Swap it to clear a whole colour.",
        "ice": "Match on top of ice to break it.",
    }

    def set_up(self) -> None:
        self.icons = [Sprite(name, scale=0.8) for name in self.tips]

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        for index, (icon, tip) in enumerate(zip(self.icons, self.tips.values(), strict=True)):
            icon.position = self.card.x + 28, self.card.y + 24 + 38 * index
            canvas.draw(icon)
            canvas.text(tip, rect=(icon.x + 26, icon.y - 18, 234, 36), valign="middle", size=13)


class Credits(Page):
    title = "Credits"

    def paint(self, canvas: Canvas) -> None:
        super().paint(canvas)
        lines = "An example game for pocketsim", "Pictures and music\nmade by a script", "Lettering from Roboto"
        canvas.text("\n\n".join(lines), rect=self.card, align="center", size=16, color=PALE)


game = Game(MainMenu, title="Gems", size=(320, 480))
