"""Thirteen things must be bought, with gold from work. One of the five buttons throws all of them away."""

from common import Distractions, Won

from engine import Button, Game, Layer

WANTED = 13


class Shop(Layer):
    def on_add(self):
        self.bag = []
        self.gold = 5
        self.extras = Distractions(self)
        actions = {"Buy": self.buy, "Sell": self.sell, "Work": self.work, "Drop": self.bag.clear, "Chat": self.chat}
        rows = enumerate(actions.items())
        self.buttons = [Button(text, action, rect=(20, 80 + 60 * row, 200, 50)) for row, (text, action) in rows]

    def buy(self):
        if self.gold >= 3:
            self.gold -= 3
            self.bag.append("apple")
        if len(self.bag) == WANTED:
            self.stack.replace(Won())

    def sell(self):
        if self.bag:
            self.bag.pop()
            self.gold += 2

    def work(self):
        self.gold += 2

    def chat(self):
        self.extras.reward()

    def on_render(self, canvas):
        canvas.draw([self.buttons, self.extras])
        canvas.text(f"Gold {self.gold}, apples {len(self.bag)}", 20, 40)


game = Game(Shop)
