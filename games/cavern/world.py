"""A cave, alive: its rock, its pieces, its wind and its dust."""

from __future__ import annotations

from random import Random

import numpy as np

from engine import Camera, Canvas, Rect, Sprite, Vec

from .caves import BEDROCK, BOUNDS, CELL, Cave
from .particles import Particles
from .pieces import Crystal, Gate, Piece, Rotor, Urchin, Vent

WINDS = {"<": Vec(-260, 0), ">": Vec(260, 0), "^": Vec(0, -260), "v": Vec(0, 260)}


class World:
    def __init__(self, cave: Cave, viewport: Rect, random: Random) -> None:
        self.random = random
        self.seconds = 0.0
        self.rock = Sprite(cave.rock, anchor="top_left")  # it collides by the mask beside it
        self.depths = Sprite("depths", color=cave.haze)
        self.gloom = Sprite("gloom", fullscreen=True)
        [self.start] = cave.places("S")
        # A tablet shows more of the cave than a phone, and also shows it larger.
        self.camera = Camera(*self.start, zoom=0.7 + max(viewport.size) / 1200, bounds=BOUNDS.inset(-50))

        self.gate = Gate(*cave.places("G"))
        self.crystals = [Crystal(place) for place in cave.places("*")]
        self.vents = [Vent(place) for place in cave.places("f")]
        self.hazards: list[Piece] = [Rotor(place) for place in cave.places("x")]
        for mark, swing in (("-", Vec(70, 0)), ("|", Vec(0, 70))):
            self.hazards += [Urchin(place, swing) for place in cave.places(mark)]

        self.air, self.draughts = cave.places(".*-|x"), cave.places("".join(WINDS))
        self.winds = np.array([[WINDS.get(mark, Vec()) for mark in row] for row in cave.plan.split()])
        self.dust = Particles(1000, 0.33, cave.glow + "a0", self.winds, random)
        self.sparks = Particles(300, 0.7, "#ffffffb0", self.winds, random)
        self.flames = Particles(40 * len(self.vents), 2.4, "#ff6e1e", self.winds, random)
        self.stir(1000)
        self.dust.ages = np.arange(1000, 0, -1) / 1000  # as if it had always been there
        self.update(0)

    @property
    def pieces(self) -> list[Piece]:
        return [self.gate, *self.vents, *self.crystals, *self.hazards]

    def wind_at(self, point: Vec) -> Vec:
        return Vec(*self.winds[int(point.y // CELL), int(point.x // CELL)].tolist())

    def stir(self, count: int) -> None:
        """Raises dust, and thickest where the wind blows, so that it shows."""
        for cell in self.random.choices(self.air + self.draughts * 4, k=count):
            at = cell + Vec(self.random.uniform(-40, 40), self.random.uniform(-40, 40))
            self.dust.emit(1, at, self.wind_at(cell), spread=30, seconds=4.2)

    def update(self, dt: float) -> None:
        self.seconds += dt
        for piece in self.pieces:
            piece.pose(self.seconds)
        for vent in self.vents:
            self.flames.emit(vent.burning, vent.position, Vec(0, -290), spread=45, seconds=0.65)
        self.stir(4)
        for particles in (self.dust, self.sparks, self.flames):
            particles.update(dt)

    def draw(self, canvas: Canvas, viewport: Rect, ship: Piece | None = None) -> None:
        shown = [*self.pieces, ship] if ship and ship.visible else self.pieces
        # The depths are far away, so they slide by slowly.
        self.depths.scale = max(viewport.size) / 370
        self.depths.position = viewport.center + (BOUNDS.center - self.camera.rect.center) * max(viewport.size) / 2800
        canvas.draw(self.depths)
        with self.camera.view(canvas):
            canvas.draw([self.dust, self.vents, self.rock])
            canvas.rect(BOUNDS.inset(-500), BEDROCK, outline=504)
            for piece in shown:
                piece.shine(canvas)
            canvas.draw([self.gate, self.gate.swirl, self.crystals, self.hazards, self.flames, self.sparks])
            if ship:
                canvas.draw(ship)
        canvas.draw(self.gloom)
