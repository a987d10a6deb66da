"""The hero runs by itself, and a tap jumps. There are 25 pits, and the world scrolls without a camera."""

from common import Distractions, Won

from engine import Game, Layer

PITS = [300 + 210 * number + 37 * (number * number % 3) for number in range(25)]
WIDTH = 70


class Run(Layer):
    def on_add(self):
        self.extras = Distractions(self)
        self.rise = 0.0
        self.height = 0.0
        self.distance = 0.0

    def on_touch_began(self):
        self.extras.reward()
        if not self.height:
            self.rise = 330

    def on_update(self, dt):
        self.distance += 180 * dt
        self.rise -= 1100 * dt
        self.height = max(self.height + self.rise * dt, 0)
        if not self.height and any(pit < self.distance < pit + WIDTH for pit in PITS):
            self.stack.replace(Fallen())
        elif self.distance > PITS[-1] + 150:
            self.stack.replace(Won())

    def on_render(self, canvas):
        for pit in PITS:
            if -150 < pit - self.distance < 300:
                canvas.rect((60 + pit - self.distance, 400, WIDTH, 80), "red")
        canvas.rect((50, 380 - self.height, 20, 20), "green")
        canvas.draw(self.extras)


class Fallen(Layer):
    def on_click(self):
        self.stack.replace(Run())

    def on_render(self, canvas):
        canvas.text("Tap to try again", 20, 200)


game = Game(Run)
