"""Tilt a little ship through five caves, against the clock."""

from __future__ import annotations

from functools import partial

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
        Music("sounds/theme", 0.7).play(fade=1)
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
        self.stack.push(Flight(self.number))

    def on_update(self, dt: float) -> None:
        self.world.update(dt)
        self.world.camera.follow(Vec(512, 512) + Vec.polar(self.world.seconds * 6 + 120, 260))

    def on_render(self, canvas: Canvas) -> None:
        self.world.draw(canvas, self.viewport)
        is_wide = self.viewport.width > self.viewport.height  # and so a fold would run through the buttons
        room = self.device.clear_area if is_wide else self.device.safe_area
        card = Rect.around(room.at(0.5, 0.67), 292, 190)
        self.logo.x = card.center.x
        self.logo.y = (room.y + card.y) / 2 + 4 * wave(self.device.time, 5)
        with shrunk_to_fit(canvas, card, room):
            canvas.draw(self.logo)
            self.draw_choice(canvas, card)

    def draw_choice(self, canvas: Canvas, card: Rect) -> None:
        cave = CAVES[self.number]
        is_open = self.number <= self.furthest
        best = self.storage.get(cave.name)
        if not is_open:
            note = f"Escape {CAVES[self.number - 1].name} first"
        elif best:
            note = f"Best {clock(best)}  ·  Three stars at {clock(cave.par)}"
        else:
            note = f"Three stars at {clock(cave.par)}"
        stars, times, buttons, _ = draw_card(canvas, card, cave.name).rows([40, "*", 44, 8], gap=6)
        left, middle, right = buttons.inset(16, 0).columns([48, "*", 48], gap=10)
        draw_stars(canvas, stars, cave.stars(best))
        draw_note(canvas, times, note)
        canvas.draw(Button("<", partial(self.show, self.number - 1), rect=left, color=SLATE, key="left"))
        canvas.draw(Button(">", partial(self.show, self.number + 1), rect=right, color=SLATE, key="right"))
        canvas.draw(Button("Fly", self.fly, rect=middle, color=AMBER, enabled=is_open, key=GO_KEYS))


game = Game(Title, title="Cavern", size=(320, 480))
