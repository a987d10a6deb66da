"""One attempt at a cave: gather every crystal, and leave by the gate."""

from __future__ import annotations

import math

from engine import Button, Canvas, Event, Pinch, Rect, Screen, Sound, Sprite, Timer, Tween, Vec

from .caves import BOUNDS, CAVES
from .overlays import Briefing, Pause, Result
from .ship import Ship, steering
from .style import SLATE, clock
from .world import World

SAFE_SPEED = 70  # rock that is met more gently does no harm
MAX_ZOOM = 3
ICE = "#78dcff"
EMBER = "#ff9646"


class Flight(Screen):
    event_filter = Event.ALL

    def __init__(self, number: int = 0) -> None:
        self.number = number
        self.cave = CAVES[number]

    def on_add(self) -> None:
        self.world = World(self.cave, self.random)
        self.ship = Ship(self.world.start)
        self.rest = self.device.accelerometer  # however the phone is held now counts as level
        self.seconds = self.shield = self.flash = 0.0
        self.total = len(self.world.crystals)
        self.over = False
        self.hum = Sound("sounds/hum", 0)
        self.pointer = Sprite("pointer", scale=0.5, alpha=0.8, anchor=(-2.4, 0.5))
        self.icon = Sprite("crystal", 26, 26, scale=0.3)
        self.pause_button = Button("II", self.pause, anchor="top_right", color=SLATE, key=("escape", "p", "pad_start"))
        self.stack += Briefing(self)

    def restart(self, number: int) -> None:
        self.stack -= self
        self.stack += Flight(number)

    def pause(self) -> None:
        if self.has_focus and not self.over:
            self.stack += Pause(self)

    def on_suspend(self) -> None:
        self.pause()

    def on_rotate(self) -> None:
        self.pause()

    def on_focus(self) -> None:
        self.hum.play(loop=True)

    def on_blur(self) -> None:
        self.hum.stop()

    def on_remove(self) -> None:
        self.hum.stop()

    def on_pinch(self, pinch: Pinch) -> None:
        camera = self.world.camera
        camera.zoom = min(max(camera.zoom * pinch.change, min(self.viewport.size) / BOUNDS.width), MAX_ZOOM)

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
        ship.jets.alpha = (0.9 if thrust else 0.5) + 0.1 * (self.device.frame // 4 % 2)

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
        for crystal in [each for each in world.crystals if math.hypot(each.x - ship.x, each.y - ship.y) < 30]:
            Sound(f"sounds/crystal{(self.total - len(world.crystals)) % 5}").play()
            world.take(crystal)
            world.burst(45, crystal.position, ICE)
            ship.hull = min(ship.hull + 0.08, 1)
            if not world.crystals:
                Sound("sounds/open").play()
                for light in (world.gate.swirl, world.gate.halo):
                    Tween(light, 0.8, alpha=1)
        if not self.over and not world.crystals and ship.position.distance_to(world.gate) < 30:
            self.end(escaped=True)

    def end(self, escaped: bool) -> None:
        self.over = True
        self.ship.visible = False
        self.ship.velocity = Vec()
        self.hum.stop()
        Sound("sounds/escape" if escaped else "sounds/wreck").play()
        self.world.burst(170, self.ship.position, ICE if escaped else EMBER)
        best = self.storage.get(self.cave.name)
        seconds = round(self.seconds, 1) if escaped else None
        if seconds is not None:
            self.storage[self.cave.name] = min(seconds, best or seconds)
        Timer(1, lambda: self.stack.push(Result(self, seconds, best)))

    def on_render(self, canvas: Canvas) -> None:
        world = self.world
        ship = self.ship
        world.draw(canvas, self.viewport, ship)
        if self.flash:
            canvas.fade(self.flash, "#ff3020")
        if self.has_focus and not self.over:
            goal = min(
                world.crystals, key=lambda each: math.hypot(each.x - ship.x, each.y - ship.y), default=world.gate
            )
            self.pointer.position = world.camera.to_screen(ship)
            self.pointer.rotation = (goal.position - ship).degrees
            canvas.draw([self.pointer, self.pause_button])
            with canvas.transform(self.device.safe_area.x, self.device.safe_area.y):
                self.draw_gauges(canvas)

    def draw_gauges(self, canvas: Canvas) -> None:
        left = len(self.world.crystals)
        hull = self.ship.hull
        canvas.rect(Rect(10, 10, 164, 44), "#060814", radius=10, alpha=0.6)
        canvas.draw(self.icon)
        canvas.text(f"{self.total - left}/{self.total}" if left else "Exit!", 38, 26, anchor="left", bold=True)
        canvas.text(clock(self.seconds), 108, 26, anchor="left", bold=True)
        canvas.rect(Rect(20, 41, 144, 6), "white", radius=3, alpha=0.15)
        canvas.rect(Rect(20, 41, 6 + 138 * hull, 6), "#6fe39a" if hull > 0.3 else "#ff5a4a", radius=3)
