"""Tilt a little ship through five caves, against the clock."""

from __future__ import annotations

from engine import Button, Canvas, Game, Music, Rect, Screen, Sprite, Swipe, Vec

from .caves import CAVES
from .flight import Flight
from .pieces import wave
from .style import AMBER, GO_KEYS, SLATE, clock, draw_card, draw_note, draw_stars, shrunk_to_fit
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
        self.world.draw(canvas, self.viewport)
        is_wide = self.viewport.width > self.viewport.height  # and so a fold would run through the buttons
        room = self.device.clear_area if is_wide else self.device.safe_area
        card = Rect.around(room.at(0.5, 0.67), 292, 190)
        self.logo.position = card.center.x, (room.y + card.y) / 2 + 4 * wave(self.device.time, 5)
        with shrunk_to_fit(canvas, card, room):
            canvas.draw(self.logo)
            self.draw_choice(canvas, card)

    def draw_choice(self, canvas: Canvas, card: Rect) -> None:
        cave = CAVES[self.number]
        is_open = self.number <= self.furthest
        best = self.storage.get(cave.name)
        draw_card(canvas, card, cave.name)
        draw_stars(canvas, card.at(0.5, 0.37), cave.stars(best))
        times = (f"Best {clock(best)}  ·  " if best else "") + f"Three stars at {clock(cave.par)}"
        draw_note(canvas, card.at(0.5, 0.57), times if is_open else f"Escape {CAVES[self.number - 1].name} first")
        row = Rect.around(card.at(0.5, 0.81), 48, 44)
        canvas.draw(Button("<", lambda: self.show(self.number - 1), rect=row.moved(-106, 0), color=SLATE, key="left"))
        canvas.draw(Button(">", lambda: self.show(self.number + 1), rect=row.moved(106, 0), color=SLATE, key="right"))
        canvas.draw(Button("Fly", self.fly, rect=row.inset(-48, 0), color=AMBER, enabled=is_open, key=GO_KEYS))


game = Game(Title, title="Cavern", size=(320, 480))
