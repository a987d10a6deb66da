"""A foe with much health strikes on a timer. Strokes attack, and a long press just before a blow blocks it."""

from common import Distractions, Won

from engine import Game, Layer, Timer


class Duel(Layer):
    stroke_templates = ["triangle", "circle", "z"]

    def on_add(self):
        self.extras = Distractions(self)
        self.guard = 0.0
        self.health = 4
        self.foe = 400
        Timer(3, self.blow, repeat=True)

    def on_stroke(self, stroke):
        self.extras.reward()
        self.foe = min(self.foe + {"triangle": -10, "circle": 15, "z": 0}[stroke.name], 400)
        if self.foe <= 0:
            self.stack.replace(Won())

    def on_long_press(self):
        self.guard = 1.0

    def on_update(self, dt):
        self.guard = max(self.guard - dt, 0)

    def blow(self):
        self.health -= not self.guard
        if not self.health:
            self.stack.replace(Duel())

    def on_render(self, canvas):
        canvas.rect((10, 40, 1 + self.foe * 0.7, 10), "red")
        canvas.text(f"Health {self.health}", 10, 60)
        canvas.draw(self.extras)


game = Game(Duel)
