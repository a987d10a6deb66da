"""A cave, alive: its rock, its pieces, its wind and its dust."""

from __future__ import annotations

from random import Random
from typing import Any

import numpy as np

from engine import Camera, Canvas, Particles, Rect, Sprite, Vec

from .caves import BEDROCK, BOUNDS, CELL, Cave
from .pieces import Crystal, Gate, Piece, Rotor, Urchin, Vent

WINDS = {"<": Vec(-260, 0), ">": Vec(260, 0), "^": Vec(0, -260), "v": Vec(0, 260)}
RISE = Vec(3, -7)  # even still air is never quite still
DRAG = 2.4  # how quickly, per second, a particle takes up the speed of the air
MOTES = 1000


class World:
    def __init__(self, cave: Cave, random: Random) -> None:
        self.random = random
        self.seconds = 0.0
        self.rock = Sprite(cave.rock, anchor="top_left")  # it collides by the mask beside it
        self.depths = Sprite("depths", color=cave.haze)
        self.gloom = Sprite("gloom", fullscreen=True)
        [self.start] = cave.places("S")
        self.camera = Camera(*self.start, zoom=1.1, bounds=BOUNDS.inset(-50))

        self.gate = Gate(*cave.places("G"))
        self.crystals = [Crystal(place) for place in cave.places("*")]
        self.vents = [Vent(place) for place in cave.places("f")]
        self.hazards: list[Piece] = [Rotor(place) for place in cave.places("x")]
        for mark, swing in (("-", Vec(70, 0)), ("|", Vec(0, 70))):
            self.hazards += [Urchin(place, swing) for place in cave.places(mark)]

        # Dust is thickest where the wind blows, so that the wind shows.
        self.air = cave.places(".*-|x") + cave.places("".join(WINDS)) * 4
        self.winds = np.array([[WINDS.get(mark, Vec()) for mark in row] for row in cave.plan.split()])
        self.pull = ((self.winds + RISE) * DRAG).astype(np.float32).reshape(-1, 2)  # by cell, row after row
        light: dict[str, Any] = {"rate": 0, "drag": DRAG, "blend": "additive"}
        self.dust = Particles(
            "spark", life=4, area=(80, 80), speed=(0, 30), size=0, end_size=10, color=cave.glow, **light
        )
        self.sparks = Particles(
            "spark", life=0.4, speed=(0, 18), size=12, end_size=0, color="#3282ff", alpha=0.7, end_alpha=0.5, **light
        )
        self.flames = Particles(
            "spark", life=0.65, angle=(262, 278), speed=(250, 330), size=44, end_size=8, color="#ff6e1e",
            alpha=0.7, end_alpha=0.3, **light,
        )  # fmt: skip
        self.stir(MOTES, life=(0, 4), size=4, alpha=0.7)  # as if it had always been there
        self.update(0)

    @property
    def pieces(self) -> list[Piece]:
        return [self.gate, *self.vents, *self.crystals, *self.hazards]

    def wind_at(self, point: Vec) -> Vec:
        return Vec(*self.winds[int(point.y // CELL), int(point.x // CELL)].tolist())

    def stir(self, count: int, **options: Any) -> None:
        """Raise dust."""
        self.dust.emit(count, self.random.choices(self.air, k=count), **options)

    def burst(self, count: int, at: Vec, color: str) -> None:
        self.sparks.emit(count, at, speed=(0, 90 + count), life=0.5 + count / 150, color=color)

    def update(self, dt: float) -> None:
        self.seconds += dt
        for piece in self.pieces:
            piece.pose(self.seconds)
        if burning := [vent.position for vent in self.vents if vent.burning]:
            self.flames.emit(len(burning), burning)
        if self.dust.count <= MOTES - 50:
            self.stir(50)
        columns, rows = (self.dust.positions.T * (1 / CELL)).astype(np.int64)
        self.dust.velocities += self.pull.take(rows * len(self.winds[0]) + columns, 0, mode="clip") * dt

    def draw(self, canvas: Canvas, viewport: Rect, ship: Piece | None = None) -> None:
        shown = [*self.pieces, ship] if ship and ship.visible else self.pieces
        # The depths cover the screen. They are far away, so they slide by slowly.
        self.depths.scale = max(viewport.size) / 370
        self.depths.position = viewport.center + (BOUNDS.center - self.camera.rect.center) * max(viewport.size) / 2800
        canvas.draw(self.depths)
        with self.camera.view(canvas):
            canvas.draw([self.dust, self.vents, self.rock])
            canvas.rect(BOUNDS.inset(-1000), BEDROCK, outline=1004)
            for piece in shown:
                piece.shine(canvas)
            canvas.draw([self.gate, self.gate.swirl, self.crystals, self.hazards, self.flames, self.sparks])
            if ship:
                canvas.draw(ship)
        canvas.draw(self.gloom)
