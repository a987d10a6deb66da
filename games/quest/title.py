"""`MainMenu`: it stays at the bottom of the stack, so the ending returns to it."""

from engine import Canvas

from .dialogue import Dialogue
from .look import Key, art, nothing, write
from .rules import Hero
from .scene import Scene
from .sparks import Sparks
from .world import Overworld, Town


class MainMenu(Scene):
    music = "theme"

    def on_add(self) -> None:
        super().on_add()
        self.pictures = [art("view/night", 240, 160), art("logo", 240, 64), art("hero/side0", 108, 232)]
        self.keys = [Key("Continue", (165, 176, 150, 46), self.play), Key("New game", (165, 228, 150, 46), self.ask)]
        self.sparks = Sparks(400, 124, color="#f73", size=14, rate=10, life=3, angle=(225, 295), speed=(16, 36))

    def ask(self) -> None:
        if "hero" in self.storage:
            choices = {"Start again": self.restart, "Keep my game": nothing}
            self.stack += Dialogue("Elder", "Begin anew? Your saved journey will be lost.", choices=choices)
        else:
            self.play()

    def restart(self) -> None:
        del self.storage["hero"]
        self.play()

    def play(self) -> None:
        self.stack += Town() if Hero.saved_in(self.storage).place == "Town" else Overworld()

    def on_update(self, dt: float) -> None:
        self.keys[0].enabled = "hero" in self.storage

    def draw(self, canvas: Canvas) -> None:
        canvas.draw([self.pictures, self.sparks])
        write(canvas, "The Stolen Flame", 240, 108, "#fb8", anchor="top")
        if self.has_focus:
            with canvas.transform(x=125 if self.device.fold else 0):
                canvas.draw(self.keys)
