"""The rabbit: how it runs and jumps, and its parts."""

import math
from dataclasses import dataclass

from engine import Group, Movement, Rect, Sprite, TiledMap, Vec

SPEED = 150
GRIP = 14  # how quickly it reaches its speed, and stops
GRAVITY = 1300
JUMP = 470
BOUNCE = 700
GRACE = 0.1  # seconds after running off a ledge in which a jump still works


def move(level: TiledMap, rect: Rect, motion: tuple[float, float]) -> Movement:
    """Move a box until the ground stops it. The slopes are collision shapes in the tileset."""
    return level.layers["Ground"].move(rect, motion, solid="ground", one_way="plank", shapes=True)


@dataclass
class Body:
    """The box that moves through a level."""

    rect: Rect
    run: float = 0  # its speed to the right
    fall: float = 0  # its speed downwards
    airborne: float = 0  # seconds
    was_jumping: bool = False

    def step(self, dt: float, push: float, jump: bool, level: TiledMap) -> str | None:
        """Move for one frame. Returns "hop", "bounce" or "land" if that happened."""
        event = None
        pressed = jump and not self.was_jumping
        released = self.was_jumping and not jump
        self.was_jumping = jump
        if pressed and self.airborne < GRACE:
            self.leap(JUMP)
            event = "hop"
        elif released and -JUMP < self.fall < 0:
            self.fall *= 0.6  # letting go makes a shorter hop

        self.run += (push * SPEED - self.run) * GRIP * dt
        self.fall = min(self.fall + GRAVITY * dt, BOUNCE)
        dx = self.run * dt
        dx = max(dx, level.rect.left - self.rect.left)
        dx = min(dx, level.rect.right - self.rect.right)
        moved = move(level, self.rect, (dx, self.fall * dt))
        self.rect = moved.rect
        if moved.wall:
            self.run = 0

        if self.fall > 0 and level.layers["Ground"].find("mushroom", within=self.rect.inset(4)):
            self.leap(BOUNCE)
            return "bounce"
        if moved.floor and self.fall >= 0:  # rising beside a slope is not landing on it
            if self.airborne > GRACE:
                event = "land"
            self.airborne = 0
            self.fall = 0
        else:
            self.airborne += dt
        if moved.ceiling:
            self.fall = 0
        return event

    def leap(self, speed: float) -> None:
        self.fall = -speed
        self.airborne = GRACE  # so that it cannot jump again from the air

    def feet(self, level: TiledMap) -> Vec:
        """Where to draw its feet. On a slope the box rests on a corner, so the ground is lower at its middle."""
        middle = self.rect.at(0.5, 1)
        tile = level.layers["Ground"].at(middle)
        on_level_ground = tile is not None and not tile.shapes
        if self.airborne or on_level_ground:
            return middle
        probe = Rect(middle.x - 0.5, middle.y - 1, 1, 1)
        moved = move(level, probe, (0, 6))
        if moved.floor:
            return moved.rect.at(0.5, 1)
        return middle


class Rabbit(Group):
    """Drawn with its feet at (x, y), facing right."""

    def __init__(self) -> None:
        self.ears = [Sprite("ear", x, -5, anchor=(0.5, 0.92)) for x in (3, -4)]
        self.head = Group(*self.ears, Sprite("head"), x=2, y=-23)
        self.feet = [Sprite("foot", x, -3) for x in (5, -3)]
        tail = Sprite("tail", -10, -10)
        trunk = Sprite("body", 0, -11)
        super().__init__(tail, self.feet[0], trunk, self.feet[1], self.head)
        self.facing = 1
        self.squash = 0.0

    def pose(self, body: Body, level: TiledMap, time: float) -> None:
        """Swing the feet with its stride, and let the ears trail behind its motion."""
        self.position = body.feet(level)
        if body.run > 5:
            self.facing = 1
        elif body.run < -5:
            self.facing = -1
        self.squash *= 0.8
        stretch = abs(body.fall) / 4000 - self.squash
        self.scale = (self.facing * (1 - stretch), 1 + stretch)

        pace = abs(body.run) / SPEED
        stride = Vec()
        if not body.airborne:
            stride = Vec.polar(body.rect.x * 7, pace)
        breath = 0.6 * math.sin(time * 3.5)
        self.head.y = -23 + breath - abs(stride.y)
        for side, foot, ear in zip((1, -1), self.feet, self.ears, strict=True):
            foot.x = 1 + side * (4 + 5 * stride.x)
            foot.y = -3 - 3 * max(side * stride.y, 0)
            foot.rotation = -body.fall / 14
            lean = side * (9 + abs(body.fall) / 20) - 28 * pace
            ear.rotation += (lean - ear.rotation) * 0.2
