"""A Mesh is triangles whose corners you can move. Touch the water to make waves."""

import numpy as np

from engine import Canvas, Game, Gradient, Layer, Mesh, Sprite, Touch

COLUMNS = 65


class Pond(Layer):
    def on_add(self) -> None:
        self.xs = np.linspace(0, self.viewport.width, COLUMNS)
        self.level = self.viewport.height * 0.55
        self.heights = np.zeros(COLUMNS)
        self.speeds = np.zeros(COLUMNS)
        vertices = [(x, y) for x in self.xs for y in (self.level, self.viewport.bottom)]
        triangles = [(first, first + 1, first + 2) for first in range(len(vertices) - 2)]
        self.water = Mesh(None, vertices, triangles, colors=["#3fc1f0d0", "#0a2a70"] * COLUMNS)
        self.crate = Sprite("starter/crate", self.xs[COLUMNS // 2], self.level, scale=1.6)

    def on_touch_began(self, touch: Touch) -> None:
        self.speeds += 7 / (1 + ((self.xs - touch.x) / 18) ** 4)

    def on_update(self) -> None:
        padded = np.pad(self.heights, 1, "edge")
        self.speeds += 0.3 * (padded[:-2] + padded[2:] - 2 * self.heights) - 0.006 * self.heights
        self.speeds *= 0.988
        self.heights += self.speeds
        self.water.vertices[0::2, 1] = self.level + self.heights
        middle = COLUMNS // 2
        self.crate.y = self.level + self.heights[middle] - 8
        self.crate.rotation = self.heights[middle + 4] - self.heights[middle - 4]

    def on_render(self, canvas: Canvas) -> None:
        canvas.clear(Gradient("#3d7fd8", "#ffe9c9"))
        canvas.draw([Sprite("starter/cloud", *self.viewport.at(0.72, 0.22)), self.crate, self.water])
        canvas.text("Tap to make waves", *self.device.safe_area.at(0.5, 0.06), anchor="center")


game = Game(Pond, title="Water", size=(320, 480), orientations="portrait")
