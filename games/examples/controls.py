"""Sliders, toggles and text fields call you with each new value. Design a hero."""

from functools import partial

from engine import Canvas, Game, Gradient, Layer, Slider, Sprite, TextField, Toggle


class Designer(Layer):
    name = "Pip"
    spins = False

    def on_add(self) -> None:
        self.hero = Sprite("starter/hero", *self.viewport.at(0.5, 0.72), scale=3)
        safe = self.device.safe_area
        rows = safe.inset(20).rows([44, 44, 44, "*"], gap=12)
        self.controls = [
            TextField("Name", self.name, partial(setattr, self, "name"), rect=rows[0], limit=12),
            Slider("Size", 3, partial(setattr, self.hero, "scale"), rect=rows[1], minimum=1, maximum=4),
            Toggle("Spin", self.spins, partial(setattr, self, "spins"), rect=rows[2]),
        ]

    def on_update(self, dt: float) -> None:
        if self.spins:
            self.hero.rotation += 120 * dt

    def on_render(self, canvas: Canvas) -> None:
        canvas.clear(Gradient("#1b2040", "#4a3a8c"))
        canvas.draw([self.hero, self.controls])
        canvas.text(self.name, *self.viewport.at(0.5, 0.92), anchor="center", size=28, bold=True, color="gold")


game = Game(Designer, title="Controls", size=(320, 480), orientations="portrait")
