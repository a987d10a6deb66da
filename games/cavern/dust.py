"""`Dust`: motes that ride the wind, and so show the player where it blows."""

from __future__ import annotations

from random import Random
from typing import Any

import numpy as np

from engine import Canvas, Particles, Rect, Vec

from .caves import CELL, Cave

WINDS = {"<": Vec(-260, 0), ">": Vec(260, 0), "^": Vec(0, -260), "v": Vec(0, 260)}
CALM = Vec()
RISE = Vec(3, -7)  # even still air is never quite still
DRAG = 2.4  # how quickly, per second, a mote takes up the speed of the air
LIFE = 4  # seconds
# the wind acts every few frames, and new motes come in puffs
GUST_FRAMES = 4
GUSTS_A_PUFF = 5


class Dust:
    """It is raised only around the view, and four times as thickly where the wind blows."""

    def __init__(self, cave: Cave, random: Random) -> None:
        self.random = random
        self.frames = 0
        self.air = cave.places(".*-|x") + cave.places("".join(WINDS)) * 4
        self.near: list[Vec] = []
        rows = cave.plan.split()
        self.columns = len(rows[0])
        winds = np.array([WINDS.get(mark, CALM) for mark in "".join(rows)])
        self.pull = ((winds + RISE) * DRAG).astype(np.float32)  # for each cell, in reading order
        self.motes = Particles(
            "spark",
            rate=0,
            life=LIFE,
            area=(80, 80),
            speed=(0, 30),
            drag=DRAG,
            size=0,
            end_size=10,
            color=cave.glow,
            blend="additive",
        )

    def look_at(self, area: Rect) -> None:
        self.near = [cell for cell in self.air if area.contains(cell)]
        if not self.motes.count:  # as if it had always been there
            self.puff(4 * len(self.near), life=(0, LIFE), size=4, alpha=0.7)

    def puff(self, count: int, **options: Any) -> None:
        if count:
            self.motes.emit(count, np.array(self.random.choices(self.near, k=count)), **options)

    def update(self, dt: float) -> None:
        self.frames += 1
        if self.frames % (GUST_FRAMES * GUSTS_A_PUFF) == 0:
            self.puff(len(self.near) // 3)
        if self.frames % GUST_FRAMES == 0:
            columns, rows = (self.motes.positions.T / CELL).astype(np.int32)
            pull = self.pull.take(rows * self.columns + columns, axis=0, mode="clip")
            self.motes.velocities += pull * (GUST_FRAMES * dt)

    def draw(self, canvas: Canvas) -> None:
        self.motes.draw(canvas)
