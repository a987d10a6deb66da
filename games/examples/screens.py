"""Screens stack up: a menu, a game over it, and a pause over that."""

from engine import Button, Canvas, Game, Gradient, Menu, PauseOverlay, Screen, Sprite, Tween


class Title(Screen):
    transition_on = transition_off = 0.3

    def on_add(self) -> None:
        buttons = {"Day": lambda: self.stack.push(Trip("#58b0f8")), "Night": lambda: self.stack.push(Trip("#141a45"))}
        self.menu = Menu(buttons, title="Take a trip")

    def on_render(self, canvas: Canvas) -> None:
        canvas.clear(Gradient("#1b2060", "#b0508c"))
        canvas.draw([Sprite("starter/ship", *self.viewport.at(0.5, 0.18), scale=1.5, rotation=30), self.menu])


class Trip(Screen):
    transition_on = transition_off = 0.3

    def __init__(self, sky: str) -> None:
        self.sky = sky

    def on_add(self) -> None:
        self.ship = Sprite("starter/ship", *self.viewport.center, scale=1.5)
        self.cloud = Sprite("starter/cloud", 90, -40, scale=1.5)
        Tween(self.cloud, 1.5, y=self.viewport.bottom + 40, ease="linear", repeat=True)
        self.back = Button("Back", self.exit, anchor="top_left")
        self.pause = Button("Pause", lambda: self.stack.push(PauseOverlay()), anchor="top_right")

    def on_render(self, canvas: Canvas) -> None:
        canvas.clear(Gradient(self.sky, "#f0c0b0"))
        canvas.draw([self.cloud, self.ship, self.back, self.pause])


game = Game(Title, title="Screens", size=(320, 480), orientations="portrait")
