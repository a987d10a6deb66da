"""`MainMenu`: it stays at the bottom of the stack, so the ending returns to it."""

from engine import Canvas, Rect

from .dialogue import Dialogue
from .look import Key, art, write
from .rules import Hero
from .scene import STAGE, Scene
from .sparks import Sparks
from .world import Overworld, Town


class MainMenu(Scene):
    music = "theme"

    def on_add(self) -> None:
        self.play_music()
        self.pictures = [
            art("view/night", *STAGE.center),
            art("logo", STAGE.center.x, 64),
            art("hero/side0", 108, 232),
        ]
        upper, lower = Rect(165, 176, 150, 98).rows(2, gap=6)
        self.continue_key = Key("Continue", upper, self.play)
        self.new_game_key = Key("New game", lower, self.new_game)
        self.sparks = Sparks(400, 124, color="#f73", size=14, rate=10, life=3, angle=(225, 295), speed=(16, 36))

    async def new_game(self) -> None:
        if "hero" in self.storage:
            warning = "Begin anew? Your saved journey will be lost."
            choice = await self.stack.ask(Dialogue("Elder", warning, choices=["Start again", "Keep my game"]))
            if choice != "Start again":
                return
            del self.storage["hero"]
        self.play()

    def play(self) -> None:
        if Hero.saved_in(self.storage).place == "Town":
            self.stack.push(Town())
        else:
            self.stack.push(Overworld())

    def on_update(self) -> None:
        self.continue_key.enabled = "hero" in self.storage

    def draw(self, canvas: Canvas) -> None:
        canvas.draw([self.pictures, self.sparks])
        write(canvas, "The Stolen Flame", STAGE.center.x, 108, "#fb8", anchor="top")
        if self.has_focus:
            with canvas.transform(x=125 if self.device.fold else 0):
                canvas.draw([self.continue_key, self.new_game_key])
