"""`Place`: a map that the hero walks about on."""

from typing import Any

from engine import Camera, Canvas, Input, Joystick, Sprite, Vec

from .battle import Battle
from .dialogue import Dialogue
from .inventory import Inventory
from .look import GOLD, RED, Key, art, bar, panel, write
from .rules import MAX_MANA
from .scene import Scene
from .terrain import Terrain

# units a second
WALK = 95
RUN = 175
REACH = 15
FOOTING = (0.5, 0.85)  # the anchor of whatever walks


class Place(Scene):
    """The hero talks to, opens or fights whatever it walks into."""

    plan = ""

    def on_add(self) -> None:
        self.terrain = Terrain(self.plan)
        if self.hero.place != type(self).__name__:
            self.hero.place, self.hero.at = type(self).__name__, self.terrain.find("@")[0][1]
        self.walker = art("hero/down0", *self.hero.at, anchor=FOOTING, fps=8)
        self.monsters: list[Sprite] = []
        self.camera = Camera(*self.hero.at, bounds=self.terrain.rect)
        self.joystick = Joystick(radius=42)
        self.on_resize()
        self.finger: Vec | None = None
        self.facing = "down"
        self.time = 0.0
        super().on_add()

    def on_resize(self) -> None:
        corners = self.corners
        self.run = Key("Run", (corners.right - 76, corners.bottom - 66, 72, 60))
        self.bag = Key("Bag", (corners.right - 60, corners.top, 60, 44), lambda: self.stack.push(Inventory()))
        self.meter = panel((corners.x, corners.y, 160, 32))
        self.coin = art("coin", corners.x + 108, corners.y + 16)

    def on_focus(self) -> None:
        super().on_focus()
        self.hero.mana = MAX_MANA
        self.terrain.change(self.hero.found)

    def on_input(self, input: Input) -> None:
        self.finger = input.current.location

    def on_update(self, dt: float) -> None:
        self.time += dt
        walker = self.walker
        heading = self.joystick.vector
        running = self.run.held
        if not self.has_focus:
            self.finger = None
        elif self.finger and not heading:  # a finger held on the map leads the hero too, so one mouse can run
            towards = self.camera.to_world(self.finger) - walker
            heading = towards.normalized() * (towards.length > 6)
            running = running or towards.length > 110
        if heading:
            speed = RUN if running else WALK
            self.hero.at = walker.position = self.terrain.slide(walker.position, heading * speed * dt)
            self.facing = "side" if abs(heading.x) > abs(heading.y) else "down" if heading.y > 0 else "up"
            walker.flip_x = self.facing == "side" and heading.x < 0
            walker.fps = speed / 12
            self.meet(self.terrain.at(walker.position + heading.normalized() * REACH))
        walker.play(f"hero/{self.facing}{'?' if heading else 0}")
        self.camera.follow(walker, 0.15)

    def meet(self, key: str) -> None:
        """The hero is walking into a cell with this letter."""

    def say(self, speaker: str, *pages: str, **options: Any) -> None:
        self.terrain.change(self.hero.found)
        self.stack += Dialogue(speaker, *pages, **options)

    def on_transition(self, canvas: Canvas) -> None:
        """A battle covers the map with a transition of its own, so the view only rushes in."""
        if not any(isinstance(layer, Battle) for layer in self.stack):
            super().on_transition(canvas)
        elif self.transition >= 0.5:
            self.camera.zoom = 1 + 4 * (1 - self.transition) ** 2
            self.on_render(canvas)
            self.camera.zoom = 1

    def on_render(self, canvas: Canvas) -> None:
        with self.camera.view(canvas):
            self.terrain.draw(canvas, self.camera.rect, self.time, [self.walker, *self.monsters])
        if self.has_focus:
            canvas.draw(self.joystick)
            super().on_render(canvas)

    def draw(self, canvas: Canvas) -> None:
        hero = self.hero
        x, y = self.meter.rect[:2]
        canvas.draw([self.meter, self.coin, self.run, self.bag])
        bar(canvas, (x + 12, y + 12, 78, 8), hero.health / hero.max_health, RED)
        write(canvas, hero.gold, x + 122, y + 6, GOLD)
        write(canvas, hero.goal, x + 4, y + 34)
