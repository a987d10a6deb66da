"""The shards that fly from the gems and the ice that a wave breaks."""

import numpy as np

from engine import Canvas, SpriteBatch, Vec

COLORS = {
    "ruby": (255, 80, 110), "amber": (255, 150, 50), "topaz": (255, 230, 80), "emerald": (70, 240, 140),
    "sapphire": (80, 170, 255), "amethyst": (210, 110, 255), "prism": (255, 255, 255), "ice": (200, 240, 255),
}  # fmt: skip
SHARDS = 10  # from each piece
GRAVITY = 700


class Sparks:
    def __init__(self, image: str, seed: int) -> None:
        self.batch = SpriteBatch(image, 0, scale=0.75, blend="additive")
        self.generator = np.random.default_rng(seed)
        self.age = self.life = 0.0

    def burst(self, pieces: list[tuple[Vec, str]], seconds: float) -> None:
        """Shatter each piece, a place and a kind, in place of the shards of the wave before."""
        self.batch.resize(len(pieces) * SHARDS)
        self.velocities = self.generator.uniform((-130, -210), (130, 60), (len(self.batch), 2))
        self.batch.positions = np.repeat([place for place, _ in pieces], SHARDS, axis=0) + self.velocities / 20
        self.batch.colors = np.repeat([COLORS[kind] for _, kind in pieces], SHARDS, axis=0)
        self.batch.rotations = self.velocities[:, 0]
        self.age, self.life = 0, seconds

    def update(self, dt: float) -> None:
        if self.age < self.life:
            self.batch.colors[:, 3] = 255 * (1 - (self.age / self.life) ** 3)
            self.batch.positions += (self.velocities + (0, GRAVITY * self.age)) * dt
            self.age += dt

    def draw(self, canvas: Canvas) -> None:
        if self.age < self.life:
            canvas.draw(self.batch)
