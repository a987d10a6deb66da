"""Tilt a little ship through five caves, against the clock."""

from __future__ import annotations

from engine import Button, Canvas, Game, Music, Rect, Screen, Sprite, Swipe, Vec

from .caves import CAVES
from .flight import Flight
from .pieces import wave
from .style import AMBER, SLATE, clock, draw_card, draw_note, draw_stars
from .world import World


class Title(Screen):
    """Chooses a cave, and shows it behind. Each opens when the one before it has been flown."""

    def on_add(self) -> None:
        self.logo = Sprite("logo", scale=0.55)
        Music("sounds/theme", 0.7).play()
        self.on_focus()

    def on_focus(self) -> None:
        self.furthest = sum(cave.name in self.storage for cave in CAVES[:-1])
        self.show(self.furthest)

    def show(self, number: int) -> None:
        self.number = number % len(CAVES)
        self.world = World(CAVES[self.number], self.random)

    def on_swipe(self, swipe: Swipe) -> None:
        if swipe.vector.x:
            self.show(self.number - int(swipe.vector.x))

    def fly(self) -> None:
        self.stack += Flight(self.number)

    def on_update(self, dt: float) -> None:
        self.world.update(dt)
        self.world.camera.follow(Vec(512, 512) + Vec.polar(self.world.seconds * 6 + 120, 260))

    def on_render(self, canvas: Canvas) -> None:
        cave = CAVES[self.number]
        is_open = self.number <= self.furthest
        best = self.storage.get(cave.name)
        self.world.draw(canvas, self.viewport)
        safe = self.device.safe_area
        card = Rect.around(safe.at(0.5, 0.67), 292, 190)
        self.logo.position = card.center.x, (safe.y + card.y) / 2 + 4 * wave(self.device.time, 5)
        canvas.draw(self.logo)

        draw_card(canvas, card, cave.name)
        draw_stars(canvas, card.at(0.5, 0.37), cave.stars(best))
        times = (f"Best {clock(best)}  ·  " if best else "") + f"Three stars at {clock(cave.par)}"
        draw_note(canvas, card.at(0.5, 0.57), times if is_open else f"Escape {CAVES[self.number - 1].name} first")
        row = Rect.around(card.at(0.5, 0.81), 48, 44)
        canvas.draw(Button("<", lambda: self.show(self.number - 1), rect=row.moved(-106, 0), color=SLATE))
        canvas.draw(Button(">", lambda: self.show(self.number + 1), rect=row.moved(106, 0), color=SLATE))
        canvas.draw(Button("Fly", self.fly, rect=row.inset(-48, 0), color=AMBER, enabled=is_open))


game = Game(Title, title="Cavern", size=(320, 480))
