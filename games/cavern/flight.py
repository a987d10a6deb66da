"""One attempt at a cave: gather every crystal, and leave by the gate."""

from __future__ import annotations

import math

from engine import Button, Canvas, Event, Pinch, Rect, Screen, Script, Sound, Sprite, Tween, Vec, wait

from .caves import BOUNDS, CAVES
from .overlays import Briefing, Pause, Result
from .pieces import Crystal
from .ship import Ship, steering
from .style import SLATE, clock
from .world import World

SAFE_SPEED = 70  # rock that is met more gently does no harm
MAX_ZOOM = 3
ICE = "#78dcff"
EMBER = "#ff9646"
GAUGES = Rect(10, 10, 164, 44)
_, HULL = GAUGES.inset(10, 7).rows(["*", 6])


class Flight(Screen):
    event_filter = Event.ALL

    def __init__(self, number: int = 0) -> None:
        self.number = number
        self.cave = CAVES[number]

    def on_add(self) -> None:
        self.world = World(self.cave, self.random)
        self.ship = Ship(self.world.start)
        self.rest = self.device.accelerometer  # however the phone is held now counts as level
        self.seconds = 0.0
        self.shield = 0.0  # seconds for which hazards do no harm
        self.flash = 0.0
        self.total = len(self.world.crystals)
        self.over = False
        self.hum = Sound("sounds/hum", 0)
        self.pointer = Sprite("pointer", scale=0.5, alpha=0.8, anchor=(-2.4, 0.5))
        self.icon = Sprite("crystal", 26, 26, scale=0.3)
        self.pause_button = Button("II", self.pause, anchor="top_right", color=SLATE, key=("escape", "p", "pad_start"))
        self.stack.push(Briefing(self.cave, zoom=self.on_pinch))

    async def pause(self) -> None:
        if self.has_focus and not self.over:
            choice = await self.stack.ask(Pause())
            self.rest = self.device.accelerometer  # the player may have shifted meanwhile
            self.act_on(choice)

    def act_on(self, choice: str) -> None:
        if choice in ("Restart", "Try again"):
            self.stack.replace(Flight(self.number))
        elif choice == "Next cave":
            self.stack.replace(Flight(self.number + 1))
        elif choice == "Caves":
            self.exit()

    async def on_suspend(self) -> None:
        await self.pause()

    async def on_rotate(self) -> None:
        await self.pause()

    def on_focus(self) -> None:
        self.hum.play(loop=True)

    def on_blur(self) -> None:
        self.hum.stop()

    def on_remove(self) -> None:
        self.hum.stop()

    def on_pinch(self, pinch: Pinch) -> None:
        whole_cave = min(self.viewport.size) / BOUNDS.width
        self.world.camera.pinch(pinch, limits=(whole_cave, MAX_ZOOM))
        self.world.pose_pieces()  # the briefing blocks updates, and more of them may have come into view

    def on_update(self, dt: float) -> None:
        self.world.update(dt)
        self.world.camera.follow(self.ship.position + self.ship.velocity * 0.4, 0.07)
        if not self.over:
            self.seconds += dt
            self.fly(dt)
            self.gather()

    def fly(self, dt: float) -> None:
        world = self.world
        ship = self.ship
        thrust = steering(self.device.accelerometer, self.rest)
        impact = ship.fly(dt, thrust, world.wind_at(ship.position), world.rock)
        self.hum.volume = 0.15 + 0.45 * thrust.length
        flicker = 0.1 * (self.device.frame // 4 % 2)
        ship.jets.alpha = (0.9 if thrust else 0.5) + flicker

        self.shield = max(self.shield - dt, 0)
        ship.alpha = 0.4 if self.shield % 0.2 > 0.1 else 1
        if not self.shield and world.hurts(ship):
            self.shield = 1.4
            ship.velocity = ship.velocity * -0.7
            self.hurt(0.2, "hurt")
        elif impact > SAFE_SPEED:
            self.hurt(impact / 1800, "bump")

    def hurt(self, damage: float, sound: str) -> None:
        self.ship.hull = max(self.ship.hull - damage, 0)
        self.flash = damage
        Tween(self, 0.4, flash=0)
        Sound(f"sounds/{sound}").play()
        self.device.vibrate()
        self.world.burst(round(damage * 200), self.ship.position, EMBER)
        if not self.ship.hull:
            self.end(escaped=False)

    def gather(self) -> None:
        world = self.world
        ship = self.ship
        if world.crystals:
            crystal = self.nearest_crystal()
            if ship.position.distance_to(crystal) < 30:
                self.take(crystal)
        if not self.over and not world.crystals and ship.position.distance_to(world.gate) < 30:
            self.end(escaped=True)

    def nearest_crystal(self) -> Crystal:
        x, y = self.ship.position
        return min(self.world.crystals, key=lambda crystal: math.hypot(crystal.x - x, crystal.y - y))

    def take(self, crystal: Crystal) -> None:
        world = self.world
        taken = self.total - len(world.crystals)
        Sound(f"sounds/crystal{taken % 5}").play()
        world.take(crystal)
        world.burst(45, crystal.position, ICE)
        self.ship.hull = min(self.ship.hull + 0.08, 1)
        if not world.crystals:
            Sound("sounds/open").play()
            Tween(world.gate.swirl, 0.8, alpha=1)
            Tween(world.gate.halo, 0.8, alpha=1)

    def end(self, escaped: bool) -> None:
        self.over = True
        self.ship.visible = False
        self.ship.velocity = Vec()
        self.hum.stop(fade=0.3)
        Sound("sounds/escape" if escaped else "sounds/wreck").play()
        self.world.burst(170, self.ship.position, ICE if escaped else EMBER)
        Script(self.show_result(round(self.seconds, 1) if escaped else None))

    async def show_result(self, seconds: float | None) -> None:
        best = self.storage.get(self.cave.name)
        if seconds is not None:
            self.storage[self.cave.name] = min(seconds, best or seconds)
        await wait(1)
        choice = await self.stack.ask(Result(self.cave, seconds, best))
        self.act_on(choice)

    def on_render(self, canvas: Canvas) -> None:
        world = self.world
        ship = self.ship
        world.draw(canvas, self.viewport, ship)
        if self.flash:
            canvas.fade(self.flash, "#ff3020")
        if self.has_focus and not self.over:
            goal = self.nearest_crystal() if world.crystals else world.gate
            self.pointer.position = world.camera.to_screen(ship)
            self.pointer.rotation = (goal.position - ship).degrees
            canvas.draw([self.pointer, self.pause_button])
            with canvas.transform(self.device.safe_area.x, self.device.safe_area.y):
                self.draw_gauges(canvas)

    def draw_gauges(self, canvas: Canvas) -> None:
        left = len(self.world.crystals)
        hull = self.ship.hull
        canvas.rect(GAUGES, "#060814", radius=10, alpha=0.6)
        canvas.draw(self.icon)
        canvas.text(f"{self.total - left}/{self.total}" if left else "Exit!", 38, 26, anchor="left", bold=True)
        canvas.text(clock(self.seconds), 108, 26, anchor="left", bold=True)
        canvas.rect(HULL, "white", radius=3, alpha=0.15)
        filled = Rect(HULL.x, HULL.y, 6 + (HULL.width - 6) * hull, HULL.height)
        canvas.rect(filled, "#6fe39a" if hull > 0.3 else "#ff5a4a", radius=3)
