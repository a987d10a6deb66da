"""The shards that fly from the gems and the ice that a wave breaks."""

from random import Random

from engine import Canvas, SpriteBatch, Vec

COLORS = {
    "ruby": (255, 80, 110), "amber": (255, 150, 50), "topaz": (255, 230, 80), "emerald": (70, 240, 140),
    "sapphire": (80, 170, 255), "amethyst": (210, 110, 255), "prism": (255, 255, 255), "ice": (200, 240, 255),
}  # fmt: skip
SHARDS = 10  # from each piece
GRAVITY = 700


class Sparks:
    def __init__(self, image: str, random: Random) -> None:
        self.batch = SpriteBatch(image, 0, scale=0.75, blend="additive")
        self.random = random
        self.age = self.life = 0.0

    def burst(self, pieces: list[tuple[Vec, str]], seconds: float) -> None:
        """Shatter each piece, a place and a kind, in place of the shards of the wave before."""
        batch, shards, uniform = self.batch, pieces * SHARDS, self.random.uniform
        batch.resize(len(shards))
        batch.positions = [(uniform(-6, 6), uniform(-10, 3)) for _ in shards]
        self.velocities = batch.positions * 20  # away from the middle of the piece
        batch.positions += [place for place, _ in shards]
        batch.colors, batch.rotations = [COLORS[kind] for _, kind in shards], self.velocities[:, 0]
        self.age, self.life = 0, seconds

    def update(self, dt: float) -> None:
        if self.age < self.life:
            self.batch.colors[:, 3] = 255 * (1 - (self.age / self.life) ** 3)
            self.velocities[:, 1] += GRAVITY * dt
            self.batch.positions += self.velocities * dt
            self.age += dt

    def draw(self, canvas: Canvas) -> None:
        if self.age < self.life:
            canvas.draw(self.batch)
