"""The scene in pocketsim, written as a game would write it."""

from __future__ import annotations

from functools import partial

import numpy as np

from benchmarks.scene import HEIGHT, SPIN, WIDTH, Picture, ball_pixels, balls
from engine import Canvas, Game, Image, Layer, Sprite, SpriteBatch
from simulator import Simulator


class Balls(Layer):
    def __init__(self, count: int, rotated: bool = False, opacity: int = 255, picture: str | None = None) -> None:
        image = picture or Image(ball_pixels(opacity))
        start = balls(count, rotated)
        self.rotated = rotated
        self.sprites = [Sprite(image, ball.x, ball.y, rotation=ball.rotation, scale=ball.scale) for ball in start]
        self.moves = [(sprite, ball.dx, ball.dy) for sprite, ball in zip(self.sprites, start, strict=True)]

    def on_update(self) -> None:
        for sprite, dx, dy in self.moves:
            sprite.x = (sprite.x + dx) % WIDTH
            sprite.y = (sprite.y + dy) % HEIGHT
        if self.rotated:
            for sprite in self.sprites:
                sprite.rotation += SPIN

    def on_render(self, canvas: Canvas) -> None:
        canvas.draw(self.sprites)


class BatchOfBalls(Layer):
    def __init__(self, count: int) -> None:
        start = np.array(balls(count, rotated=False), np.float32)
        self.batch = SpriteBatch(Image(ball_pixels()), count)
        self.batch.positions = start[:, :2]
        self.speeds = start[:, 2:4].copy()
        self.size = np.full((count, 2), (WIDTH, HEIGHT), np.float32)

    def on_update(self) -> None:
        positions = self.batch.positions
        positions += self.speeds
        positions -= np.floor(positions / self.size) * self.size  # numpy's % is several times slower

    def on_render(self, canvas: Canvas) -> None:
        canvas.draw(self.batch)


def launch(layer: type[Layer], *arguments: object) -> Simulator:
    return Simulator(Game(partial(layer, *arguments)))


def frame(sim: Simulator) -> Picture:
    sim.step()
    return sim.screenshot()
