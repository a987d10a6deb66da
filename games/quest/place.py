"""`Place`: a map that the hero walks about on."""

from collections.abc import Sequence
from typing import Any

from engine import Camera, Canvas, Input, Joystick, Script, Sprite, Vec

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
    landmarks = ""  # the letters of the plan that `meet` knows

    def on_add(self) -> None:
        self.terrain = Terrain(self.plan)
        name = type(self).__name__
        if self.hero.place != name:
            _, entrance = self.terrain.find("@")[0]
            self.hero.place = name
            self.hero.at = entrance
        self.walker = art("hero/down0", *self.hero.at, anchor=FOOTING, fps=8)
        self.monsters: list[Sprite] = []
        self.camera = Camera(*self.hero.at, bounds=self.terrain.rect)
        self.joystick = Joystick(radius=42)
        self.on_resize()
        self.finger: Vec | None = None
        self.facing = "down"
        self.time = 0.0
        self.encounter: Script | None = None
        self.on_focus()

    def on_resize(self) -> None:
        top, _, bottom = self.corners.rows([44, "*", 66])
        meter_area, _, bag_area = top.columns([160, "*", 60])
        _, run_area, _ = bottom.rows([60])[0].columns(["*", 72, 4])
        self.run = Key("Run", run_area)
        self.bag = Key("Bag", bag_area, self.open_bag)
        [self.meter_area] = meter_area.rows([32])
        self.meter = panel(self.meter_area)
        self.health_area, _ = self.meter_area.inset(12).columns([78, "*"])
        self.coin = art("coin", self.meter_area.x + 108, self.meter_area.center.y)

    def open_bag(self) -> None:
        self.stack.push(Inventory())

    @property
    def is_free(self) -> bool:
        """Whether the hero may walk: not even between the dialogues of one encounter."""
        return self.has_focus and (self.encounter is None or self.encounter.done)

    def on_focus(self) -> None:
        super().on_focus()
        self.hero.mana = MAX_MANA
        self.terrain.change(self.hero.found)

    def on_input(self, input: Input) -> None:
        self.finger = input.current.location

    def on_update(self, dt: float) -> None:
        self.time += dt
        heading = self.joystick.vector
        running = self.run.held
        if not self.is_free:
            self.finger = None
            heading = Vec()
        elif self.finger and not heading:  # a finger held on the map leads the hero too, so one mouse can run
            towards = self.camera.to_world(self.finger) - self.walker
            if towards.length > 6:
                heading = towards.normalized()
            if towards.length > 110:
                running = True
        if heading:
            self.walk(heading, RUN if running else WALK, dt)
        else:
            self.walker.play(f"hero/{self.facing}0")
        self.camera.follow(self.walker, 0.15)

    def walk(self, heading: Vec, speed: float, dt: float) -> None:
        walker = self.walker
        walker.position = self.terrain.slide(walker.position, heading * speed * dt)
        self.hero.at = walker.position
        if abs(heading.x) > abs(heading.y):
            self.facing = "side"
        elif heading.y > 0:
            self.facing = "down"
        else:
            self.facing = "up"
        walker.flip_x = self.facing == "side" and heading.x < 0
        walker.fps = speed / 12
        walker.play(f"hero/{self.facing}?")
        ahead = self.terrain.at(walker.position + heading.normalized() * REACH)
        if ahead in self.landmarks:
            self.encounter = Script(self.meet(ahead))

    async def meet(self, key: str) -> None:
        """The hero has walked into the landmark with this letter."""

    async def say(self, speaker: str, *pages: str, face: str = "", choices: Sequence[str] = ()) -> Any:
        """Show a dialogue, and return the player's choice."""
        self.terrain.change(self.hero.found)
        return await self.stack.ask(Dialogue(speaker, *pages, face=face, choices=choices))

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
        x, y = self.meter_area.at(0, 0)
        canvas.draw([self.meter, self.coin, self.run, self.bag])
        bar(canvas, self.health_area, hero.health / hero.max_health, RED)
        write(canvas, hero.gold, x + 122, y + 6, GOLD)
        write(canvas, hero.goal, x + 4, y + 34)
