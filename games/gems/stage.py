"""What every screen shares: the sky behind it, and coordinates that start from the middle."""

from engine import Canvas, Event, Rect, Screen, Sprite, Vec

GOLD = "#ffd75e"
PALE = "#cfc4ff"
VIOLET = "#7a45e6"
PANEL = "#0d0826c8"
FONT = "display"


class Stage(Screen):
    """A screen whose subclass makes things in `set_up`, places them in `lay_out` and draws them in `paint`.

    The stage's (0, 0) is at `origin` in the viewport: the middle of the safe area, unless `lay_out` moves it.
    """

    event_filter = Event.INPUT | Event.UPDATE
    transition_on = transition_off = 0.2

    def on_add(self) -> None:
        self.sky = Sprite("sky")
        self.set_up()
        self.on_resize()

    def on_rotate(self) -> None:
        self.on_resize()

    def on_resize(self) -> None:
        self.wide = self.viewport.width > self.viewport.height
        self.origin = Vec(*map(round, self.device.safe_area.center))
        self.lay_out()
        self.sky.position = self.to_stage(self.viewport.center)
        self.sky.scale = max(max(self.viewport.size) / 512, 1)  # it is square, and covers the screen

    def on_render(self, canvas: Canvas) -> None:
        with canvas.transform(*self.origin):
            canvas.draw(self.sky)
            self.paint(canvas)

    def set_up(self) -> None: ...
    def lay_out(self) -> None: ...
    def paint(self, canvas: Canvas) -> None: ...

    @property
    def safe_area(self) -> Rect:
        return self.device.safe_area.moved(-self.origin.x, -self.origin.y)

    def to_stage(self, point: Vec) -> Vec:
        return point - self.origin
