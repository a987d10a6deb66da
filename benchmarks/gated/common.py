"""What the gated games share: the layer that ends them, and the distractions that a real game has."""

from engine import Layer, Vec


class Won(Layer):
    def on_render(self, canvas):
        canvas.text("You win", 20, 20)


class Distractions:
    """A clock, a score that any touch raises, and sparks. None of them brings the end nearer."""

    def __init__(self, layer):
        self.layer = layer
        self.seconds = 0.0
        self.score = 0
        self.sparks = []

    def reward(self):
        self.score += self.layer.random.randint(1, 9)
        self.layer.storage["best"] = max(self.score, self.layer.storage.get("best", 0))
        self.sparks += [[Vec(160, 20), Vec.polar(self.layer.random.uniform(0, 360), 2), 20] for _ in range(3)]

    def draw(self, canvas):
        self.seconds += 1 / 60
        self.sparks = [[place + speed, speed, life - 1] for place, speed, life in self.sparks if life]
        for place, _, _ in self.sparks:
            canvas.rect((*place, 3, 3), "orange")
        canvas.text(f"Time {int(self.seconds)}", 4, 2, size=12)
        canvas.text(f"Score {self.score}", 220, 2, size=12)


def cells(plan, marks):
    """The column and row of each of these marks in a map."""
    return [(x, y) for y, row in enumerate(plan.split()) for x, mark in enumerate(row) if mark in marks]
