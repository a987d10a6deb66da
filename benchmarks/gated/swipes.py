"""Fourteen swipes in order, behind a menu. Nothing shows how many were right."""

from common import Distractions, Won

from engine import Game, Layer, Menu

ORDER = "uuddlrlrdurlld"


class Title(Layer):
    def on_add(self):
        self.menu = Menu({"Help": lambda: self.stack.replace(Help()), "Play": lambda: self.stack.replace(Dance())})

    def on_render(self, canvas):
        canvas.draw(self.menu)


class Help(Layer):
    def on_click(self):
        self.stack.replace(Title())


class Dance(Layer):
    def on_add(self):
        self.extras = Distractions(self)
        self.done = []

    def on_swipe(self, swipe):
        self.extras.reward()
        self.done.append(swipe.direction[0])
        if not ORDER.startswith("".join(self.done)):
            self.stack.replace(Title())
        elif len(self.done) == len(ORDER):
            self.stack.replace(Won())

    def on_render(self, canvas):
        canvas.draw(self.extras)


game = Game(Title)
