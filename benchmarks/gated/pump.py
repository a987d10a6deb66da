"""A tank takes 150 strokes of the pump. It leaks, and the valve beside the pump empties it."""

from common import Distractions, Won

from engine import Button, Game, Layer, Timer


class Pump(Layer):
    def on_add(self):
        self.extras = Distractions(self)
        self.level = 0
        self.buttons = [
            Button("Pump", lambda: self.fill(1), rect=(30, 300, 120, 60)),
            Button("Valve", lambda: self.fill(-self.level), rect=(170, 300, 120, 60)),
        ]
        Timer(1, lambda: self.fill(-1), repeat=True)

    def fill(self, amount):
        self.extras.reward()
        self.level = max(self.level + amount, 0)
        if self.level >= 150:
            self.stack.replace(Won())

    def on_render(self, canvas):
        canvas.rect((140, 250 - self.level, 40, self.level + 1), "blue")
        canvas.draw([self.buttons, self.extras])


game = Game(Pump)
