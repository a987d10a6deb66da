"""Glowing particles: the trail of a finger, the burst of a spell, embers in the air."""

from random import Random

import numpy as np

from engine import Canvas, SpriteBatch, Vec

COUNT = 600  # the oldest spark makes way for a new one
STILL = Vec()


def rgb(color: str) -> list[int]:
    """The channels of a colour such as "#f73"."""
    return [17 * int(digit, 16) for digit in color[1:]]


class Sparks:
    def __init__(self, random: Random) -> None:
        self.random, self.next = random, 0
        self.halos = SpriteBatch("spark", COUNT, visible=False)
        self.cores = SpriteBatch("spark", COUNT, visible=False, scale=0.4, blend="additive")
        self.halos.scales = 0
        self.velocities, self.shrinking = np.zeros((COUNT, 2), np.float32), np.zeros(COUNT, np.float32)

    def emit(self, point: Vec, color: str, size: float, seconds: float, velocity: Vec = STILL) -> None:
        index = self.next = (self.next + 1) % COUNT
        self.halos.positions[index], self.halos.scales[index] = point, size
        self.halos.colors[index, :3] = rgb(color)
        self.velocities[index], self.shrinking[index] = velocity, size / seconds

    def burst(self, point: Vec, color: str, count: int = 24, speed: float = 150) -> None:
        for _ in range(count):
            velocity = Vec.polar(self.random.uniform(0, 360), self.random.uniform(0.2, 1) * speed)
            self.emit(point, color, self.random.uniform(0.8, 1.8), self.random.uniform(0.3, 0.8), velocity)

    def trail(self, start: Vec, end: Vec) -> None:
        steps = int(start.distance_to(end) / 3) + 1
        for step in range(steps):
            self.emit(start.lerp(end, step / steps), "#48f", 1.5, 2.5)

    def ignite(self, color: str) -> None:
        """The trail takes a spell's colour, and soon burns out."""
        trail = ~self.velocities.any(axis=1)
        self.halos.colors[trail, :3] = rgb(color)
        self.shrinking[trail] = 3

    def update(self, dt: float) -> None:
        halos, cores = self.halos, self.cores
        halos.positions = cores.positions = halos.positions + self.velocities * dt
        halos.scales = cores.scales = np.maximum(halos.scales - self.shrinking * dt, 0)
        halos.visible = cores.visible = halos.scales > 0

    def draw(self, canvas: Canvas) -> None:
        canvas.draw([self.halos, self.cores])
