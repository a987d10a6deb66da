"""What the game's screens share."""

from functools import cached_property

from engine import Canvas, Event, Music, Rect, Screen, Vec

from .look import INK
from .rules import Hero


class Scene(Screen):
    """A screen that draws on a stage of 480×320 in the middle of the safe area, with scenery beyond it."""

    event_filter = Event.INPUT | Event.UPDATE
    transition_on = transition_off = 0.8
    music = ""

    @cached_property
    def hero(self) -> Hero:
        return Hero.saved_in(self.storage)

    @property
    def origin(self) -> Vec:
        """The stage's top left corner in the viewport."""
        x, y = self.device.safe_area.center
        return Vec(round(x) - 240, round(y) - 160)

    @property
    def is_folded_across(self) -> bool:
        """Whether the phone is half open and upright, so that its fold runs from side to side."""
        fold = self.device.fold
        return fold is not None and fold.width > fold.height

    @property
    def zoom(self) -> float:
        """How far panels shrink to fit a safe area that is narrower than the stage."""
        return min(self.device.safe_area.width / 480, 1)

    @property
    def corners(self) -> Rect:
        """Where meters and keys go: just inside the safe area, in the stage's coordinates."""
        safe = self.device.safe_area
        origin = self.origin
        return Rect(
            round(safe.x) + 8 - origin.x, round(safe.y) + 6 - origin.y, int(safe.width) - 16, int(safe.height) - 12
        )

    def on_add(self) -> None:
        self.on_focus()

    def on_focus(self) -> None:
        if self.music:
            Music(f"music/{self.music}").play()

    def on_render(self, canvas: Canvas) -> None:
        with canvas.transform(*self.origin):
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

    def on_render(self, canvas: Canvas) -> None:
        """It shrinks towards the middle of the stage's bottom edge."""
        with canvas.transform(*self.origin + Vec(240, 320) * (1 - self.zoom), scale=self.zoom):
            self.draw(canvas)

    def on_transition(self, canvas: Canvas) -> None:
        with canvas.transform(y=24 * (1 - self.transition), alpha=self.transition):
            self.on_render(canvas)
