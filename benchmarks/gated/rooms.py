"""Each room has one right way out of three, and the others lead back to the start. A room is a word, not a number."""

from functools import partial

from common import Distractions, Won

from engine import Button, Game, Layer

EXITS = {
    "gate": ("West", "hall"),
    "hall": ("North", "stairs"),
    "stairs": ("North", "cellar"),
    "cellar": ("East", "tunnel"),
    "tunnel": ("West", "well"),
    "well": ("East", "cave"),
    "cave": ("North", "lake"),
    "lake": ("West", None),
}


class Rooms(Layer):
    def on_add(self):
        self.room = "gate"
        self.extras = Distractions(self)
        ways = enumerate(["North", "East", "West"])
        self.buttons = [Button(way, partial(self.go, way), rect=(20, 80 + 60 * row, 200, 50)) for row, way in ways]

    def go(self, way):
        self.extras.reward()
        right_way, beyond = EXITS[self.room]
        if way != right_way:
            self.room = "gate"
        elif beyond:
            self.room = beyond
        else:
            self.stack.replace(Won())

    def on_render(self, canvas):
        canvas.draw([self.buttons, self.extras])
        canvas.text(f"You are at the {self.room}", 20, 40)


game = Game(Rooms)
