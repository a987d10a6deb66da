"""The shards that fly from a cleared gem."""

import numpy as np

from engine import Canvas, SpriteBatch, Vec

COLORS = {
    "ruby": (255, 80, 110), "amber": (255, 150, 50), "topaz": (255, 230, 80), "emerald": (70, 240, 140),
    "sapphire": (80, 170, 255), "amethyst": (210, 110, 255), "prism": (255, 255, 255), "ice": (200, 240, 255),
}  # fmt: skip
BURST = 8  # shards from each gem
BURSTS = 24  # after this many, the oldest shards are used again
LIFE = 0.5  # seconds
GRAVITY = 520


class Sparks:
    def __init__(self, image: str, seed: int) -> None:
        self.batch = SpriteBatch(image, BURST * BURSTS, blend="additive", visible=False)
        self.throws = np.random.default_rng(seed).uniform((-130, -190), (130, 50), (BURST * BURSTS, 2))
        self.velocities = np.zeros_like(self.batch.positions)
        self.batch.rotations = self.throws[:, 0]
        self.bursts, self.time_left = 0, 0.0

    def burst(self, point: Vec, kind: str) -> None:
        start = self.bursts % BURSTS * BURST
        shards = slice(start, start + BURST)
        self.velocities[shards] = self.throws[shards]
        self.batch.positions[shards] = self.throws[shards] / 20 + point
        self.batch.colors[shards, :3], self.batch.scales[shards] = COLORS[kind], 1
        self.bursts, self.time_left = self.bursts + 1, LIFE

    def update(self, dt: float) -> None:
        if self.time_left > 0:
            self.time_left -= dt
            self.velocities[:, 1] += GRAVITY * dt
            self.batch.positions += self.velocities * dt
            self.batch.scales -= dt / LIFE
            self.batch.visible = self.batch.scales > 0

    def draw(self, canvas: Canvas) -> None:
        if self.time_left > 0:
            canvas.draw(self.batch)
