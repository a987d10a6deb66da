"""What every screen shares: the sky behind it, and a phone-sized stage that is doubled on a tablet."""

from engine import Canvas, Event, Rect, Screen, Sprite

GOLD, PALE, VIOLET, PANEL = "#ffd75e", "#cfc4ff", "#7a45e6", "#0d0826b8"


class Stage(Screen):
    """A subclass places things within `area` in `lay_out`, and draws them in `paint`."""

    event_filter = Event.INPUT | Event.UPDATE
    transition_on = transition_off = 0.2

    def on_add(self) -> None:
        self.zoom = max(min(self.viewport.size) // 320, 1)
        self.font = self.art("display")
        self.sky = Sprite(self.art("sky"))
        self.set_up()
        self.on_rotate()

    def on_rotate(self, orientation: str = "") -> None:
        self.area = Rect(0, 0, *self.viewport.size / self.zoom)
        self.wide = self.area.width > self.area.height
        self.sky.position, self.sky.scale = self.area.center, max(max(self.area.size) / 512, 1)
        self.lay_out()

    def on_render(self, canvas: Canvas) -> None:
        with canvas.transform(scale=self.zoom):
            canvas.draw(self.sky)
            self.paint(canvas)

    def art(self, name: str) -> str:
        """Doubled art needs the Retina pictures to stay sharp."""
        return name if self.zoom == 1 else f"{name}@2x"

    def set_up(self) -> None: ...
    def lay_out(self) -> None: ...
    def paint(self, canvas: Canvas) -> None: ...
