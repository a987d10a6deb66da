"""Particles with no rate come in bursts. Tap for a firework."""

from engine import Canvas, Game, Gradient, Layer, Particles, Sound, Timer, Touch

COLORS = ["#ff5c7a", "#ffc93c", "#5cffb0", "#5cc8ff", "#d08cff"]


class Fireworks(Layer):
    def on_add(self) -> None:
        self.sparks = Particles(
            "starter/spark",
            rate=0,
            speed=(30, 190),
            life=(0.9, 1.7),
            gravity=(0, 70),
            drag=0.8,
            size=(9, 18),
            end_size=4,
            blend="additive",
        )
        self.surprise()
        Timer(1.5, self.surprise, repeat=True)

    def surprise(self) -> None:
        place = self.viewport.at(self.random.uniform(0.2, 0.8), self.random.uniform(0.2, 0.5))
        self.sparks.emit(120, place, color=self.random.choice(COLORS))

    def on_click(self, touch: Touch) -> None:
        self.sparks.emit(200, touch, color=self.random.choice(COLORS))
        Sound("starter/hit").play(0.5)

    def on_render(self, canvas: Canvas) -> None:
        canvas.clear(Gradient("#05061a", "#2a1a52"))
        canvas.draw(self.sparks)
        canvas.text("Tap the sky", *self.device.safe_area.at(0.5, 0.06), anchor="center")


game = Game(Fireworks, title="Fireworks", size=(320, 480), orientations="portrait")
