"""Six swipes must come in order. No variable says how many have come, but only the line that is reached."""

from common import Distractions, Won

from engine import Game, Layer


class Ritual(Layer):
    def on_add(self):
        self.extras = Distractions(self)
        self.steps = self.follow()
        next(self.steps)

    def follow(self):
        while True:
            if (yield) != "up":
                continue
            if (yield) != "up":
                continue
            if (yield) != "down":
                continue
            if (yield) != "left":
                continue
            if (yield) != "right":
                continue
            if (yield) != "left":
                continue
            self.stack.replace(Won())

    def on_swipe(self, swipe):
        self.extras.reward()
        self.steps.send(swipe.direction)

    def on_render(self, canvas):
        canvas.draw(self.extras)


game = Game(Ritual)
