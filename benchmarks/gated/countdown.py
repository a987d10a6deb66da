"""Use up 20 moves. Only a swipe of a hidden place and direction counts, and some earn more moves a moment later."""

from common import Distractions, Won

from engine import Game, Layer, Timer


class Countdown(Layer):
    def on_add(self):
        self.extras = Distractions(self)
        self.busy = False
        self.moves = 20
        self.deal()

    def deal(self):
        self.tile = f"{self.random.randrange(2)} {self.random.choice(('left', 'right'))}"
        self.busy = False

    def on_swipe(self, swipe):
        self.extras.reward()
        if not self.busy and self.tile == f"{int(swipe.position.y // 240)} {swipe.direction}":
            self.moves = self.moves - 1
            self.busy = True
            Timer(0.5, self.settle)

    def settle(self):
        if self.random.random() < 0.3:
            self.moves = min(self.moves + 10, 30)
        if not self.moves:
            self.stack.replace(Won())
        self.deal()

    def on_render(self, canvas):
        canvas.rect((10, 30, 300, 205), "teal")
        canvas.rect((10, 245, 300, 205), "purple")
        canvas.draw(self.extras)


game = Game(Countdown)
