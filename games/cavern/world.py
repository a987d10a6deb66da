"""`World`: a cave with its rock, its pieces, its wind and its particles."""

from __future__ import annotations

from random import Random

from engine import Camera, Canvas, Particles, Rect, Sprite, Vec

from .caves import BEDROCK, BOUNDS, CELL, Cave
from .dust import CALM, WINDS, Dust
from .pieces import Crystal, Gate, Piece, Rotor, Urchin, Vent
from .ship import Ship

REACH = 110  # how far from its home a piece can show
SLACK = 24  # how far the view moves before the pieces near it are listed again


class World:
    """Only the pieces near the view are posed and drawn."""

    def __init__(self, cave: Cave, random: Random) -> None:
        self.seconds = 0.0
        self.rows = cave.plan.split()
        self.rock = Sprite(cave.rock, anchor="top_left")  # it collides by the mask beside it
        self.depths = Sprite("depths", color=cave.haze)
        self.gloom = Sprite("gloom", fullscreen=True)
        [self.start] = cave.places("S")
        self.camera = Camera(*self.start, zoom=1.1, bounds=BOUNDS.inset(-50))

        self.gate = Gate(*cave.places("G"))
        self.crystals = [Crystal(place) for place in cave.places("*")]
        self.vents = [Vent(place) for place in cave.places("f")]
        self.hazards: list[Piece] = [Rotor(place) for place in cave.places("x")]
        self.hazards += [Urchin(place, swing=Vec(70, 0)) for place in cave.places("-")]
        self.hazards += [Urchin(place, swing=Vec(0, 70)) for place in cave.places("|")]

        self.dust = Dust(cave, random)
        self.sparks = Particles(
            "spark",
            rate=0,
            drag=2.4,
            size=12,
            end_size=0,
            alpha=0.7,
            end_alpha=0.5,
            blend="additive",
        )
        self.flames = Particles(
            "spark",
            rate=0,
            life=0.65,
            angle=(262, 278),
            speed=(250, 330),
            drag=2.4,
            size=44,
            end_size=8,
            color="#ff6e1e",
            end_alpha=0.4,
            blend="additive",
        )
        self.look_around(self.camera.rect)
        self.update(0)

    def look_around(self, view: Rect) -> None:
        """List the pieces that may show in `view`."""
        self.listed_for = view
        area = view.inset(-REACH - SLACK)
        self.near_vents = [vent for vent in self.vents if area.contains(vent.home)]
        self.near = [piece for piece in (self.gate, *self.crystals, *self.hazards) if area.contains(piece.home)]
        self.halos = [piece.halo for piece in (*self.near_vents, *self.near)]
        self.dust.look_at(area)

    def wind_at(self, point: Vec) -> Vec:
        row = self.rows[int(point.y // CELL)]
        return WINDS.get(row[int(point.x // CELL)], CALM)

    def hurts(self, ship: Ship) -> bool:
        """Whether a hazard or a flame is touching the ship."""
        return any(piece.hurts(ship) for piece in (*self.near, *self.near_vents))

    def take(self, crystal: Crystal) -> None:
        self.crystals.remove(crystal)
        self.look_around(self.listed_for)

    def burst(self, count: int, at: Vec, color: str) -> None:
        self.sparks.emit(count, at, speed=(0, 90 + count), life=0.5 + count / 150, color=color)

    def pose_pieces(self) -> None:
        view = self.camera.rect
        listed = self.listed_for
        if abs(view.x - listed.x) + abs(view.y - listed.y) + abs(view.width - listed.width) > SLACK:
            self.look_around(view)
        for piece in (*self.near_vents, *self.near):
            piece.pose(self.seconds)

    def update(self, dt: float) -> None:
        self.seconds += dt
        self.pose_pieces()
        self.dust.update(dt)
        if self.dust.frames % 3 == 0:
            burning = [vent.position for vent in self.near_vents if vent.burning]
            if burning:
                self.flames.emit(2 * len(burning), burning * 2)

    def draw(self, canvas: Canvas, viewport: Rect, ship: Ship | None = None) -> None:
        view = self.camera.rect
        side = max(viewport.width, viewport.height)
        # The depths cover the screen. They are far away, so they slide by slowly.
        self.depths.scale = side / 370
        self.depths.x = viewport.width / 2 + (BOUNDS.width - view.x - view.right) * side / 5600
        self.depths.y = viewport.height / 2 + (BOUNDS.height - view.y - view.bottom) * side / 5600
        canvas.draw(self.depths)
        with self.camera.view(canvas):
            canvas.draw(self.dust)
            canvas.draw([*self.near_vents, self.rock])
            if min(view.x, view.y) < 4 or max(view.right, view.bottom) > BOUNDS.width - 4:
                canvas.rect(BOUNDS.inset(-1000), BEDROCK, outline=1004)
            canvas.draw([*self.halos, *self.near, self.gate.swirl])
            canvas.draw([self.flames, self.sparks])
            if ship and ship.visible:
                ship.draw_with_lights(canvas)
        canvas.draw(self.gloom)
