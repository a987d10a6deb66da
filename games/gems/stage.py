"""What every screen shares: the sky behind it, and a phone-sized stage that is doubled on a tablet."""

from engine import Canvas, Event, Screen, Sprite, Vec

GOLD, PALE, VIOLET, PANEL = "#ffd75e", "#cfc4ff", "#7a45e6", "#0d0826c8"


class Stage(Screen):
    """A subclass makes things in `set_up`, places them in `lay_out` and draws them in `paint`.

    The stage's (0, 0) is at `origin` on the screen: the middle, unless `lay_out` moves it.
    """

    event_filter = Event.INPUT | Event.UPDATE
    transition_on = transition_off = 0.2

    def on_add(self) -> None:
        self.zoom = max(min(self.viewport.size) // 320, 1)
        self.font = self.art("display")
        self.sky = Sprite(self.art("sky"), scale=max(max(self.viewport.size) / self.zoom / 512, 1))
        self.set_up()
        self.on_rotate()

    def on_rotate(self) -> None:
        self.wide, self.origin = self.viewport.width > self.viewport.height, self.viewport.center
        self.lay_out()
        self.sky.position = self.to_stage(self.viewport.center)

    def on_render(self, canvas: Canvas) -> None:
        with canvas.transform(*self.origin, scale=self.zoom):
            canvas.draw(self.sky)
            self.paint(canvas)

    def art(self, name: str) -> str:
        """Doubled art needs the Retina pictures to stay sharp."""
        return name if self.zoom == 1 else f"{name}@2x"

    def set_up(self) -> None: ...
    def lay_out(self) -> None: ...
    def paint(self, canvas: Canvas) -> None: ...

    def to_stage(self, point: Vec) -> Vec:
        return (point - self.origin) / self.zoom
