"""The ship: how it answers the tilt, and how it meets the rock."""

from __future__ import annotations

from engine import Acceleration, Canvas, Rect, Sprite, Vec

from .pieces import Piece

FULL_TILT = 0.4  # in g, about 24°
DEAD_ZONE = 0.03
TOP_SPEED = 165
AGILITY = 2.6  # how quickly, per second, it takes up the speed that is asked for
FEELERS = [Vec.polar(degrees, 19) for degrees in range(0, 360, 20)]


def steering(now: Acceleration, rest: Acceleration) -> Vec:
    """How the phone leans, up to length 1. Forward and back count from `rest`, so it can be held at any angle."""
    lean = Vec(now.screen.x, now.z * rest.screen.y - now.screen.y * rest.z)
    if lean.length <= DEAD_ZONE:
        return Vec()
    return Rect(-1, -1, 2, 2).clamp(lean / FULL_TILT).limited(1)


class Ship(Piece):
    def __init__(self, home: Vec) -> None:
        super().__init__("ship", home, "#7a6438", 2.8)
        self.velocity = Vec()
        self.hull = 1.0
        self.jets = Sprite("jets", anchor=(0.5, -0.5), scale=0.5, blend="additive")

    def draw_with_lights(self, canvas: Canvas) -> None:
        position = self.position
        self.halo.position = position
        self.jets.position = position
        self.jets.rotation = self.rotation
        canvas.draw([self.halo, self.jets, self])

    def fly(self, dt: float, thrust: Vec, wind: Vec, rock: Sprite) -> float:
        """Returns the speed at which it struck the rock, or 0."""
        self.velocity = self.velocity.lerp(thrust * TOP_SPEED + wind / 2, AGILITY * dt)
        self.rotation += (thrust.x * 22 - self.rotation) * 8 * dt
        before = self.position
        self.position += self.velocity * dt
        if not self.collides(rock):
            return 0
        into = self.way_into(rock)
        impact = max(self.velocity.dot(into), 0)
        self.velocity -= into * impact * 1.5
        self.position = before - into * 0.5 + self.velocity * dt
        return impact

    def way_into(self, rock: Sprite) -> Vec:
        """The direction in which the rock that it is touching lies."""
        total = Vec()
        for feeler in FEELERS:
            if rock.contains(self.position + feeler):
                total += feeler
        if total.length > 1:
            return total.normalized()
        return self.velocity.normalized()
