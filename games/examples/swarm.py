"""A SpriteBatch moves two thousand sprites with numpy. They chase your finger."""

import numpy as np

from engine import Canvas, Game, Gradient, Layer, SpriteBatch, Touch

COUNT = 2000


class Swarm(Layer):
    def on_add(self) -> None:
        self.target = self.viewport.center
        self.flies = SpriteBatch("starter/spark", COUNT, scale=0.25, blend="additive")
        self.flies.positions = np.random.normal(tuple(self.target), 60, (COUNT, 2))
        self.flies.colors[:, 0] = np.random.randint(20, 200, COUNT)
        offsets = self.flies.positions - tuple(self.target)
        self.velocities = offsets[:, ::-1] * (-1.5, 1.5)  # sideways, so that they circle
        self.pulls = np.random.uniform(1, 5, (COUNT, 1))

    def on_touch_began(self, touch: Touch) -> None:
        self.target = touch.position

    on_touch_moved = on_touch_began

    def on_update(self, dt: float) -> None:
        self.velocities += (tuple(self.target) - self.flies.positions) * self.pulls * dt
        self.velocities *= 1 - 0.1 * dt
        self.flies.positions += self.velocities * dt

    def on_render(self, canvas: Canvas) -> None:
        canvas.clear(Gradient("#040a1c", "#0b2a40"))
        canvas.draw(self.flies)
        canvas.text("Lead the swarm", *self.device.safe_area.at(0.5, 0.06), anchor="center")


game = Game(Swarm, title="Swarm", size=(320, 480), orientations="portrait")
