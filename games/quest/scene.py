"""What the game's screens share."""

from functools import cached_property

from engine import Camera, Canvas, Event, Music, Screen

from .look import INK
from .rules import Hero


class Scene(Screen):
    """Draws on a stage of 480×320, which an iPad shows at twice the size and with a margin."""

    event_filter = Event.INPUT | Event.UPDATE
    transition_on = transition_off = 0.8
    music = ""

    @cached_property
    def hero(self) -> Hero:
        return Hero.saved_in(self.storage)

    @cached_property
    def stage(self) -> Camera:
        return Camera(240, 160, zoom=max(1, self.viewport.width // 480))

    def on_add(self) -> None:
        self.on_focus()

    def on_focus(self) -> None:
        if self.music:
            Music(f"music/{self.music}").play()

    def on_render(self, canvas: Canvas) -> None:
        with self.stage.view(canvas):
            self.draw(canvas)

    def on_transition(self, canvas: Canvas) -> None:
        """One scene darkens in the first half of the time, and the next brightens in the second."""
        if self.transition >= 0.5:
            self.on_render(canvas)
            canvas.fade(2 - 2 * self.transition, INK)

    def draw(self, canvas: Canvas) -> None:
        raise NotImplementedError

    def go(self, scene: Screen) -> None:
        self.exit()
        self.stack += scene


class Popup(Scene):
    popup = True
    transition_on = transition_off = 0.12

    def on_transition(self, canvas: Canvas) -> None:
        with canvas.transform(y=24 * (1 - self.transition), alpha=self.transition):
            self.on_render(canvas)
