"""Match three: swap gems, set off cascades, and meet each level's goals before the moves run out."""

import math

from engine import Button, Canvas, Game, Menu, Music, Rect, Sprite

from .board import KINDS
from .pages import Credits, Help, Scores
from .play import Play
from .stage import FONT, GOLD, PALE, VIOLET, Stage, draw_card


class MainMenu(Stage):
    def on_add(self) -> None:
        super().on_add()
        self.logo = Sprite("logo")
        self.gems = [Sprite(kind) for kind in KINDS]
        Music("theme", volume=0.5).play(fade=1)

    def on_render(self, canvas: Canvas) -> None:
        if self.wide:
            self.logo.position = (-112, -24)
            menu_rect = Rect.around((125, 0), 190, 280)
        else:
            self.logo.position = (0, -156)
            menu_rect = Rect.around((0, 100), 190, 280)
        for index, gem in enumerate(self.gems):
            wave = math.sin(self.device.time * 2.5 - index * 0.8)
            gem.position = self.logo.position + (38 * index - 95, 92 + 4 * wave)
            gem.rotation = 7 * wave
        items = {
            "Play": lambda: self.stack.push(Play()),
            "New game": self.start_again,
            "Help": lambda: self.stack.push(Help()),
            "Scores": lambda: self.stack.push(Scores()),
            "Credits": lambda: self.stack.push(Credits()),
        }
        if "game" not in self.storage:
            del items["New game"]
        with self.centered(canvas):
            canvas.draw([self.logo, self.gems])
            canvas.draw(Menu(items, rect=menu_rect, color=VIOLET))

    async def start_again(self) -> None:
        erase = await self.stack.ask(NewGame())
        if erase:
            del self.storage["game"]
            self.stack.push(Play())


class NewGame(Stage):
    """Asks whether to erase the saved game."""

    def on_add(self) -> None:
        super().on_add()
        saved = self.storage["game"]["progress"]
        self.summary = f"Level {saved['level']}, {saved['score']:,} points"

    def on_render(self, canvas: Canvas) -> None:
        card = Rect.around((0, 0), 280, 260)
        icon, title, question, summary, _, footer = card.inset(16, 14).rows([52, 48, 36, 24, "*", 44])
        # The buttons lie clear of the menu's "New game", so that a double tap cannot answer.
        left, right = footer.columns(2, gap=12)
        with self.centered(canvas):
            draw_card(canvas, card)
            canvas.draw(Sprite("ruby_bomb", *icon.center, scale=1.25))
            canvas.text("Start again", *title.center, anchor="center", font=FONT, color=GOLD)
            canvas.text("Erase your saved game?", *question.center, anchor="center", size=16, color=PALE)
            canvas.text(self.summary, *summary.center, anchor="center", size=18, bold=True)
            canvas.draw(Button("Keep it", lambda: self.exit(False), rect=left, color=VIOLET, key="escape"))
            canvas.draw(Button("Erase it", lambda: self.exit(True), rect=right, color="#d1335b"))


game = Game(MainMenu, title="Gems", size=(320, 480))
