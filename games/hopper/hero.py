"""The rabbit: how it runs and jumps, and its parts."""

from dataclasses import dataclass

from engine import Group, Rect, Sprite, TiledMap, Vec

SPEED = 150
GRAVITY = 1300
JUMP = 470
BOUNCE = 700
GRACE = 0.1  # seconds after running off a ledge in which a jump still works


@dataclass
class Body:
    """The box that moves through a level."""

    rect: Rect
    run: float = 0
    fall: float = 0
    airborne: float = 0  # seconds
    was_jumping: bool = False

    def step(self, dt: float, push: float, jump: bool, level: TiledMap) -> str:
        """Move for one frame. Returns "hop", "bounce" or "land" if that happened."""
        event = ""
        ground = level.layers["Ground"]
        if jump and not self.was_jumping and self.airborne < GRACE:
            self.fall = -JUMP
            self.airborne = GRACE
            event = "hop"
        elif self.was_jumping and not jump and -JUMP < self.fall < 0:  # letting go makes a shorter hop
            self.fall *= 0.6
        self.was_jumping = jump
        self.run += (push * SPEED - self.run) * 14 * dt
        self.fall = min(self.fall + GRAVITY * dt, BOUNCE)
        dx = min(max(self.run * dt, -self.rect.left), level.rect.right - self.rect.right)
        moved = ground.move(self.rect, (dx, self.fall * dt), solid="ground", one_way="plank")
        self.run = 0 if moved.wall else self.run
        self.rect = moved.rect
        if self.fall > 0 and ground.find("mushroom", within=self.rect.inset(4)):
            self.fall = -BOUNCE
            self.airborne = GRACE
            return "bounce"
        event = "land" if moved.floor and self.airborne > GRACE else event
        self.airborne = 0 if moved.floor else self.airborne + dt
        self.fall = 0 if moved.floor or moved.ceiling else self.fall
        return event


class Rabbit(Group):
    """Drawn with its feet at (x, y), facing right."""

    def __init__(self) -> None:
        self.ears = [Sprite("ear", x, -5, anchor=(0.5, 0.92)) for x in (3, -4)]
        self.head = Group(*self.ears, Sprite("head"), x=2, y=-23)
        self.feet = [Sprite("foot", x, -3) for x in (5, -3)]
        super().__init__(Sprite("tail", -10, -10), self.feet[0], Sprite("body", 0, -11), self.feet[1], self.head)
        self.facing = 1
        self.squash = 0.0

    def pose(self, body: Body, time: float) -> None:
        """Swing the feet with its stride, and let the ears trail behind its motion."""
        self.squash = self.squash * 0.8
        self.position = body.rect.at(0.5, 1)
        self.facing = self.facing if abs(body.run) < 5 else 1 if body.run > 0 else -1
        pace = abs(body.run) / SPEED
        stretch = abs(body.fall) / 4000 - self.squash
        stride = Vec.polar(body.rect.x * 7, pace * (not body.airborne))
        self.scale = self.facing * (1 - stretch), 1 + stretch
        self.head.y = -23 + Vec.polar(time * 200).y * 0.6 - abs(stride.y)
        for side, foot, ear in zip((1, -1), self.feet, self.ears, strict=True):
            foot.position = 1 + side * (4 + 5 * stride.x), -3 - 3 * max(side * stride.y, 0)
            foot.rotation = -body.fall / 14
            ear.rotation += (side * (9 + abs(body.fall) / 20) - 28 * pace - ear.rotation) * 0.2
