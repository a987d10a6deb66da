"""What every screen shares: the sky behind it, and coordinates that start from the middle."""

from collections.abc import Iterator
from contextlib import contextmanager

from engine import Canvas, Event, Gradient, Rect, Screen, Sprite, Vec

GOLD = "#ffd75e"
PALE = "#cfc4ff"
VIOLET = "#7a45e6"
PANEL = "#0d0826c8"
CARD = Gradient("#1d1150d8", PANEL)
FONT = "display"
TALL_ROOM = Vec(320, 460)  # what each layout needs
WIDE_ROOM = Vec(480, 300)
SKY_SIZE = 512


class Stage(Screen):
    """A screen that draws about its middle, inside `with self.centered(canvas):`.

    The stage's (0, 0) is at `origin` in the viewport. It shrinks by `zoom` where it has too little room, as on one side
    of a half-open phone's fold.
    """

    event_filter = Event.INPUT | Event.UPDATE
    transition_on = 0.2
    transition_off = 0.2
    avoids_fold = True

    def on_add(self) -> None:
        self.sky = Sprite("sky")
        self.on_resize()

    def on_rotate(self) -> None:
        self.on_resize()

    def on_resize(self) -> None:
        room = self.room
        self.wide = room.width > room.height
        needed = WIDE_ROOM if self.wide else TALL_ROOM
        self.zoom = min(room.width / needed.x, room.height / needed.y, 1)
        self.origin = Vec(round(room.center.x), round(room.center.y))
        self.sky.position = self.viewport.center
        self.sky.scale = max(*self.viewport.size, SKY_SIZE) / SKY_SIZE  # it is square, and covers the screen

    @contextmanager
    def centered(self, canvas: Canvas) -> Iterator[None]:
        """Draws the sky, and then the content of the `with` in the stage's coordinates."""
        canvas.draw(self.sky)
        with canvas.transform(self.origin.x, self.origin.y, scale=self.zoom):
            yield

    @property
    def room(self) -> Rect:
        """The part of the viewport that it may use."""
        if self.device.fold and self.avoids_fold:
            return self.device.clear_area.inset(6)
        return self.device.safe_area

    @property
    def safe_area(self) -> Rect:
        """Its room, in the stage's coordinates."""
        room = self.room
        size = room.size / self.zoom
        return Rect.around(self.to_stage(room.center), size.x, size.y)

    def to_stage(self, point: Vec) -> Vec:
        return (point - self.origin) / self.zoom

    def to_viewport(self, point: Vec) -> Vec:
        return self.origin + point * self.zoom


def draw_card(canvas: Canvas, rect: Rect) -> None:
    canvas.rect(rect, CARD, radius=14)
    canvas.rect(rect, VIOLET, radius=14, outline=1.5)
