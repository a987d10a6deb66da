"""Swipes push two crates on to their marks. Most pushes jam a crate for good."""

from common import Distractions, Won, cells

from engine import Game, Layer

PLAN = """
########
#S..#..#
#.C...o#
#..##..#
#.C....#
#...#.o#
########
"""
WALLS = cells(PLAN, "#")
MARKS = cells(PLAN, "o")


class Crates(Layer):
    def on_add(self):
        self.column, self.row = cells(PLAN, "S")[0]
        self.crates = set(cells(PLAN, "C"))
        self.extras = Distractions(self)
        self.moves = 0

    def on_swipe(self, swipe):
        dx, dy = map(int, swipe.vector)
        ahead = (self.column + dx, self.row + dy)
        beyond = (self.column + 2 * dx, self.row + 2 * dy)
        if ahead in WALLS or (ahead in self.crates and (beyond in WALLS or beyond in self.crates)):
            return
        if ahead in self.crates:
            self.crates ^= {ahead, beyond}
        self.column, self.row = ahead
        self.moves += 1
        self.extras.reward()
        if self.crates == set(MARKS):
            self.stack.replace(Won())

    def on_render(self, canvas):
        for x, y in sorted(self.crates):
            canvas.rect((40 * x, 40 * y, 36, 36), "brown")
        canvas.circle((40 * self.column + 18, 40 * self.row + 18), 14, "green")
        canvas.draw(self.extras)


game = Game(Crates)
