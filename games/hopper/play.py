"""One level being played, and the cards that pause and end it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial

from engine import Button, Canvas, Event, Joystick, MapObject, NineSlice, Particles, Rect, Screen, Sound, Sprite, Vec

from .hero import JUMP, Body, Rabbit
from .world import World

LEVELS = {"meadow": "Meadow", "sunset_ridge": "Sunset Ridge", "moonlit_marsh": "Moonlit Marsh"}
INK = "#43304f"
JUMP_KEYS = ("space", "up", "w", "pad_a")
PAUSE_KEYS = ("escape", "p", "pad_start")
ONWARD_KEYS = ("enter", "pad_a", "pad_start")


def plate(label: str, action: Callable[[], object], center: Vec, keys: Sequence[str] = ()) -> Button:
    face = NineSlice("plate", (0, 0, 0, 0), 16)
    return Button(label, action, rect=Rect.around(center, 120, 48), image=face, key=keys)


@contextmanager
def panel(canvas: Canvas, screen: Screen, width: int, height: int) -> Iterator[Rect]:
    """Dims the screen and draws a card to fill in: in the middle, or shrunk to one side of a phone's fold."""
    room = screen.device.clear_area.inset(6, -5) if screen.device.fold else screen.viewport
    card = Rect.around(room.center, width, height)
    zoom = min(room.width / width, room.height / height, 1)
    canvas.fade(0.45, INK)
    with canvas.transform(*card.center * (1 - zoom), scale=zoom):
        canvas.draw(NineSlice("panel", card, 16))
        yield card


@lru_cache
def stars(count: int, at: Vec, size: float = 1) -> list[Sprite]:
    return [Sprite("star" if n < count else "no_star", *at + (32 * size * (n - 1), 0), scale=size) for n in range(3)]


def beetle_box(path: MapObject, seconds: float) -> Rect:
    """Where a beetle is. It walks up and down its path."""
    trips = seconds * 45 / path.rect.width
    return Rect.around(path.points[0].lerp(path.points[1], 1 - abs(1 - trips % 2)) - (0, 9), 24, 18)


class Play(Screen):
    transition_on = 0.25
    transition_off = 0.25
    event_filter = Event.INPUT | Event.UPDATE

    def __init__(self, name: str = "meadow") -> None:
        self.name = name

    def on_add(self) -> None:
        self.world = World(self.name)
        self.rabbit = Rabbit()
        self.seconds = 0.0
        self.stars = 0
        self.beetles = {path: Sprite("beetle", anchor=(0.5, 0.62)) for path in self.world.map.find_all("beetle")}
        self.carrot = Sprite("carrot", *self.world.map.find("carrot").position, anchor="bottom")
        self.dust = Particles("dot", rate=0, angle=(180, 360), speed=(20, 70), life=0.4, size=(5, 9), end_size=2)
        self.sparks = Particles("star", rate=0, speed=(60, 190), gravity=(0, 400), size=(6, 14), spin=(-300, 300))
        self.stick = Joystick(radius=40)
        self.jump = Button("Jump", image="jump", show_text=False, key=JUMP_KEYS)
        self.pause = Button(
            "Pause", self.on_suspend, image="pause", show_text=False, anchor="top_right", key=PAUSE_KEYS
        )
        self.body = Body(self.world.start)
        self.revive_at = 0.0

    def on_suspend(self) -> None:
        if self.has_focus:
            self.stack += Card(self, "Paused", "Resume", lambda: None)

    def on_update(self, dt: float) -> None:
        self.seconds += dt
        for path, beetle in self.beetles.items():
            x, y = beetle_box(path, self.seconds).center
            beetle.flip_x = x < beetle.x
            beetle.position = (x, y)
        self.carrot.rotation = Vec.polar(self.seconds * 150, 6).y
        if self.rabbit.visible:
            if event := self.body.step(dt, self.stick.vector.x, self.jump.held, self.world.map):
                self.react(event)
            self.rabbit.pose(self.body, self.seconds)
            self.meet_things(self.body.rect)
        elif self.seconds > self.revive_at:
            self.body = Body(self.world.start)
            self.rabbit.visible = True
        self.world.camera.follow(self.body.rect.center + (self.rabbit.facing * 40, 10), 0.08)

    def react(self, event: str) -> None:
        self.dust.emit(6, self.body.rect.at(0.5, 1))
        self.rabbit.squash = 0.3
        if event != "land":
            Sound(f"sounds/{event}").play()

    def meet_things(self, box: Rect) -> None:
        for star in self.world.map.find_all("star"):
            if star.visible and star.rect.overlaps(box):
                star.visible = False
                self.stars = self.stars + 1
                self.sparks.emit(14, star.rect.center)
                Sound("sounds/collect").play()
        ground = self.world.map.layers["Ground"]
        hit = [path for path in self.beetles if beetle_box(path, self.seconds).overlaps(box)]
        if hit and self.body.fall > 100:
            self.dust.emit(16, self.beetles.pop(hit[0]), color="#b48cff")
            self.body.fall = -JUMP
            self.react("bounce")
        elif hit or box.top > self.world.sea_level or ground.find("thorns", within=box.inset(6, 12)):
            self.dust.emit(30, box.center, speed=(80, 220), gravity=(0, 500), life=0.7)
            self.revive_at = self.seconds + 0.8
            self.rabbit.visible = False
            self.world.camera.shake(7)
            Sound("sounds/ouch").play()
            if self.storage.get("vibration", True):
                self.device.vibrate()
        elif self.has_focus and self.carrot.rect.overlaps(box):
            self.win()

    def win(self) -> None:
        self.storage[self.name] = max(self.stars, self.storage.get(self.name, 0))
        Sound("sounds/win").play()
        later = [*LEVELS, self.name][list(LEVELS).index(self.name) + 1]
        self.stack += Won(self, "Well hopped!", "Again" if later == self.name else "Next", partial(self.switch, later))

    def switch(self, name: str) -> None:
        self.stack -= self
        self.stack += Play(name)

    def on_render(self, canvas: Canvas) -> None:
        actors = [self.carrot, *self.beetles.values(), self.rabbit, self.dust, self.sparks]
        self.world.draw(canvas, self.viewport, self.seconds, actors)
        if self.has_focus:
            safe = self.device.safe_area
            self.jump.rect = Rect.around(safe.at(1, 1) - (60, 60), 80, 80)
            canvas.draw([*stars(self.stars, safe.at(0, 0) + (52, 28), 0.8), self.stick, self.jump, self.pause])


class Card(Screen):
    """A heading and the stars so far, with a way on and a way back to the list."""

    popup = True
    transition_on = 0.2
    event_filter = Event.INPUT | Event.UPDATE

    def __init__(self, play: Play, heading: str, label: str, action: Callable[[], object]) -> None:
        self.play = play
        self.heading = heading
        self.choices = {"Levels": play.exit, label: action}

    def choose(self, label: str) -> None:
        self.exit()
        self.choices[label]()

    def on_render(self, canvas: Canvas) -> None:
        with panel(canvas, self, 290, 200) as card:
            canvas.text(self.heading, *card.at(0.5, 0.18), anchor="center", size=28, bold=True, color=INK)
            canvas.draw(stars(self.play.stars, card.at(0.5, 0.46), 1.4))
            for label, across, keys in zip(self.choices, (0.27, 0.73), ((), ONWARD_KEYS), strict=True):
                canvas.draw(plate(label, partial(self.choose, label), card.at(across, 0.79), keys))


class Won(Card):
    """The card at the end of a level."""
