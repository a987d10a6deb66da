"""A path one cell wide, walked by tapping the edges. Only the drawing shows its state, which is in a closure."""

from common import Distractions, Won

from engine import Game, Layer

ROUTE = "rrrddllddrrrruuuurrddddddllllldddrrrrr"
STEPS = {"l": (-1, 0), "r": (1, 0), "u": (0, -1), "d": (0, 1)}


def walker():
    path = [(1, 2)]
    for letter in ROUTE:
        path.append((path[-1][0] + STEPS[letter][0], path[-1][1] + STEPS[letter][1]))
    at = path[0]

    def walk(dx, dy):
        nonlocal at
        at = (at[0] + dx, at[1] + dy) if (at[0] + dx, at[1] + dy) in path else path[0]
        return at == path[-1]

    return walk, lambda: at


class Bridge(Layer):
    def on_add(self):
        (self.walk, self.where), self.extras = walker(), Distractions(self)

    def on_click(self, touch):
        self.extras.reward()
        dx = touch.x / 320 - 0.5
        dy = touch.y / 480 - 0.5
        if self.walk(*STEPS["lr"[dx > 0] if abs(dx) > abs(dy) else "ud"[dy > 0]]):
            self.stack.replace(Won())

    def on_render(self, canvas):
        x, y = self.where()
        canvas.rect((30 * x, 30 * y, 24, 24), "green")
        canvas.draw(self.extras)


game = Game(Bridge)
