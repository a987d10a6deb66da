"""A combination lock of swipes, for the monkey to open."""

from engine import Game, Layer

CODE = ["up", "up", "down", "left"]


class Lock(Layer):
    entered = 0

    def on_swipe(self, swipe):
        self.entered = self.entered + 1 if swipe.direction == CODE[self.entered] else 0
        if self.entered == len(CODE):
            self.storage["opened"] = True
            self.stack.replace(Won())

    def on_render(self, canvas):
        canvas.text(f"{self.entered} right", 20, 20)


class Won(Layer):
    def on_render(self, canvas):
        canvas.text("Open", 20, 20)


game = Game(Lock)
