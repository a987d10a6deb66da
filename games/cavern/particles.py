"""Dust, sparks and flames."""

from __future__ import annotations

from random import Random

import numpy as np

from engine import SpriteBatch, Vec

from .caves import BOUNDS, CELL

DRAG = 0.96
RISE = Vec(3, -7)  # even still air is never quite still


class Particles(SpriteBatch):
    """Points of light that ride the wind, swell and fade. A new one takes the place of the oldest."""

    def __init__(self, count: int, size: float, color: str, winds: np.ndarray, random: Random) -> None:
        """`winds` holds a velocity for each cell of the cave."""
        super().__init__("spark", count, scale=size, color=color, blend="additive", visible=False)
        self.pull, self.random = (winds + RISE) * (1 - DRAG), random
        self.velocities = np.zeros((count, 2))
        self.ages = np.ones(count)  # from 0, new, to 1, gone
        self.lifetimes = np.ones(count)
        self.oldest = 0

    def emit(
        self, count: int, at: Vec, velocity: Vec, *, spread: float, seconds: float, color: tuple[int, ...] = ()
    ) -> None:
        for _ in range(count):
            index, self.oldest = self.oldest, (self.oldest + 1) % len(self)
            self.positions[index] = at
            self.velocities[index] = velocity + Vec.polar(self.random.uniform(0, 360), self.random.uniform(0, spread))
            self.ages[index], self.lifetimes[index] = 0, seconds
            if color:
                self.colors[index, :3] = color

    def burst(self, count: int, at: Vec, color: tuple[int, ...]) -> None:
        self.emit(count, at, Vec(), spread=90 + count, seconds=0.5 + count / 150, color=color)

    def update(self, dt: float) -> None:
        columns, rows = (self.positions.clip(0, BOUNDS.width - 1).astype(int) // CELL).T
        self.velocities = self.velocities * DRAG + self.pull[rows, columns]
        self.positions += self.velocities * dt
        self.ages = np.minimum(self.ages + dt / self.lifetimes, 1)
        self.scales = np.minimum(self.ages * 6 + 0.3, 1.3 - 1.3 * self.ages)
        self.visible = self.ages < 1
