"""What every screen shares: the sky behind it, and coordinates that start from the middle."""

from engine import Canvas, Event, Rect, Screen, Sprite, Vec

GOLD = "#ffd75e"
PALE = "#cfc4ff"
VIOLET = "#7a45e6"
PANEL = "#0d0826c8"
FONT = "display"
TALL_ROOM = (320, 460)  # what each layout needs
WIDE_ROOM = (480, 300)


class Stage(Screen):
    """A screen whose subclass makes things in `set_up`, places them in `lay_out` and draws them in `paint`.

    The stage's (0, 0) is at `origin` in the viewport: the middle of the safe area, unless `lay_out` moves it.
    It shrinks by `zoom` where it has too little room, as on one side of a half-open phone's fold.
    """

    event_filter = Event.INPUT | Event.UPDATE
    transition_on = transition_off = 0.2
    avoids_fold = True

    def on_add(self) -> None:
        self.sky = Sprite("sky")
        self.set_up()
        self.on_resize()

    def on_rotate(self) -> None:
        self.on_resize()

    def on_resize(self) -> None:
        room = self.room
        self.wide = room.width > room.height
        width, height = WIDE_ROOM if self.wide else TALL_ROOM
        self.zoom = min(room.width / width, room.height / height, 1)
        self.origin = Vec(*map(round, room.center))
        self.lay_out()
        self.sky.position = self.to_stage(self.viewport.center)
        self.sky.scale = max(max(self.viewport.size) / 512, 1) / self.zoom  # it is square, and covers the screen

    def on_render(self, canvas: Canvas) -> None:
        with canvas.transform(*self.origin, scale=self.zoom):
            canvas.draw(self.sky)
            self.paint(canvas)

    def set_up(self) -> None: ...
    def lay_out(self) -> None: ...
    def paint(self, canvas: Canvas) -> None: ...

    @property
    def room(self) -> Rect:
        device = self.device
        return device.clear_area.inset(6) if device.fold and self.avoids_fold else device.safe_area

    @property
    def safe_area(self) -> Rect:
        room = self.room
        return Rect(*self.to_stage(room.at(0, 0)), *room.size / self.zoom)

    def to_stage(self, point: Vec) -> Vec:
        return (point - self.origin) / self.zoom
