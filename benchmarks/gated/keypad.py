"""Ten keys and a code of eight digits. A wrong key starts it again."""

from common import Distractions, Won

from engine import Button, Game, Layer

CODE = "40719358"


class Keypad(Layer):
    def on_add(self):
        self.extras = Distractions(self)
        self.entered = 0
        self.keys = [
            Button(key, lambda key=key: self.press(key), rect=(30 + 90 * (n % 3), 140 + 70 * (n // 3), 80, 60))
            for n, key in enumerate("1234567890")
        ]

    def press(self, key):
        self.extras.reward()
        self.entered = self.entered + 1 if key == CODE[self.entered] else 0
        if self.entered == len(CODE):
            self.stack.replace(Won())

    def on_render(self, canvas):
        canvas.text("*" * self.entered, 30, 80)
        canvas.draw([self.keys, self.extras])


game = Game(Keypad)
