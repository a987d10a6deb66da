"""A word must be typed. It is in the game's source, and never on the screen."""

from common import Distractions, Won

from engine import Button, Game, Layer, TextField


class Riddle(Layer):
    def on_add(self):
        self.extras = Distractions(self)
        self.field = TextField("Answer", rect=(20, 80, 280, 44))
        self.button = Button("Guess", self.guess, rect=(20, 140, 280, 44))

    def guess(self):
        self.extras.reward()
        if self.field.value == "candle":
            self.stack.replace(Won())

    def on_render(self, canvas):
        canvas.draw([self.field, self.button, self.extras])
        canvas.text("What grows shorter as it ages?", 20, 40)


game = Game(Riddle)
