"""One level being played."""

import math

from engine import Button, Canvas, Event, Joystick, MapObject, Particles, Rect, Screen, Script, Sound, Sprite, wait

from .hero import JUMP, Body, Rabbit
from .interface import Card, Stars, Won
from .levels import level_after
from .world import World

JUMP_KEYS = ("space", "up", "w", "pad_a")
PAUSE_KEYS = ("escape", "p", "pad_start")
BEETLE_SPEED = 45
STOMP_SPEED = 100  # a rabbit that falls faster than this lands on a beetle
STAR_PITCHES = (1, 1.122, 1.26)  # each star of a level rings a tone higher


def beetle_box(path: MapObject, seconds: float) -> Rect:
    """Where a beetle is. It walks up and down its path."""
    start, end = path.points
    trips = seconds * BEETLE_SPEED / path.rect.width
    fraction = 1 - abs(1 - trips % 2)
    feet = start.lerp(end, fraction)
    return Rect.around(feet - (0, 9), 24, 18)


class Play(Screen):
    transition_on = 0.25
    transition_off = 0.25
    event_filter = Event.INPUT | Event.UPDATE

    def __init__(self, name: str = "meadow") -> None:
        self.name = name

    def on_add(self) -> None:
        self.seconds = 0.0
        self.stars = 0
        self.finished = False

        self.world = World(self.name)
        self.body = Body(self.world.start)
        self.rabbit = Rabbit()
        self.beetles = {path: Sprite("beetle", anchor=(0.5, 0.62)) for path in self.world.map.find_all("beetle")}
        self.carrot = Sprite("carrot", *self.world.map.find("carrot").position, anchor="bottom")
        self.dust = Particles("dot", rate=0, angle=(180, 360), speed=(20, 70), life=0.4, size=(5, 9), end_size=2)
        self.sparks = Particles("star", rate=0, speed=(60, 190), gravity=(0, 400), size=(6, 14), spin=(-300, 300))

        self.tally = Stars(scale=0.8)
        self.stick = Joystick(radius=40)
        self.jump = Button("Jump", image="jump", show_text=False, key=JUMP_KEYS)
        self.pause_button = Button(
            "Pause",
            self.pause,
            image="pause",
            show_text=False,
            anchor="top_right",
            key=PAUSE_KEYS,
        )

    async def on_suspend(self) -> None:
        await self.pause()

    def on_update(self, dt: float) -> None:
        self.seconds += dt
        for path, beetle in self.beetles.items():
            center = beetle_box(path, self.seconds).center
            beetle.flip_x = center.x < beetle.x
            beetle.position = center
        self.carrot.rotation = 6 * math.sin(self.seconds * 2.6)
        if self.rabbit.visible and not self.finished:
            self.move_rabbit(dt)
            self.collect_stars()
            self.meet_things()
        ahead = (self.rabbit.facing * 40, 10)
        self.world.camera.follow(self.body.rect.center + ahead, 0.08)

    def on_render(self, canvas: Canvas) -> None:
        actors = [self.carrot, *self.beetles.values(), self.rabbit, self.dust, self.sparks]
        self.world.draw(canvas, self.viewport, self.seconds, actors)
        if self.has_focus:
            safe = self.device.safe_area
            self.tally.position = safe.at(0, 0) + (52, 28)
            self.jump.rect = Rect.around(safe.at(1, 1) - (60, 60), 80, 80)
            canvas.draw([self.tally, self.stick, self.jump, self.pause_button])

    # In each frame

    def move_rabbit(self, dt: float) -> None:
        event = self.body.step(dt, push=self.stick.vector.x, jump=self.jump.held, level=self.world.map)
        if event:
            self.react(event)
        self.rabbit.pose(self.body, self.world.map, self.seconds)

    def react(self, event: str) -> None:
        self.dust.emit(6, self.body.rect.at(0.5, 1))
        self.rabbit.squash = 0.3
        if event != "land":
            Sound(f"sounds/{event}").play()

    def collect_stars(self) -> None:
        for star in self.world.map.find_all("star"):
            if star.visible and star.rect.overlaps(self.body.rect):
                star.visible = False
                self.sparks.emit(14, star.rect.center)
                Sound("sounds/collect").play(pitch=STAR_PITCHES[self.stars % len(STAR_PITCHES)])
                self.stars += 1
                self.tally.fill(self.stars)

    def meet_things(self) -> None:
        box = self.body.rect
        touched = [path for path in self.beetles if beetle_box(path, self.seconds).overlaps(box)]
        if touched and self.body.fall > STOMP_SPEED:
            beetle = self.beetles.pop(touched[0])
            self.dust.emit(16, beetle.position, color="#b48cff")
            self.body.leap(JUMP)
            self.react("bounce")
        elif touched or self.world.hurts(box):
            Script(self.start_again())
        elif self.has_focus and self.carrot.rect.overlaps(box):
            Script(self.win())

    # Scripts

    async def pause(self) -> None:
        if not self.has_focus:
            return
        resume = await self.stack.ask(Card("Paused", self.stars, "Resume"))
        if not resume:
            self.exit()

    async def start_again(self) -> None:
        """The rabbit is hurt, and goes back to the start with its stars."""
        self.rabbit.visible = False
        self.dust.emit(30, self.body.rect.center, speed=(80, 220), gravity=(0, 500), life=0.7)
        self.world.camera.shake(7)
        Sound("sounds/ouch").play()
        if self.storage.get("vibration", True):
            self.device.vibrate()
        await wait(0.8)
        self.body = Body(self.world.start)
        self.rabbit.visible = True

    async def win(self) -> None:
        self.finished = True
        best = self.storage.get(self.name, 0)
        self.storage[self.name] = max(self.stars, best)
        Sound("sounds/win").play()
        next_level = level_after(self.name)
        label = "Next" if next_level else "Again"
        go_on = await self.stack.ask(Won("Well hopped!", self.stars, label))
        if go_on:
            self.stack.replace(Play(next_level or self.name))
        else:
            self.exit()
