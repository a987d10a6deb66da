"""What the game's screens share."""

from functools import cached_property

from engine import Canvas, Event, Music, Rect, Screen, Vec

from .look import INK
from .rules import Hero

STAGE = Rect(0, 0, 480, 320)


class Scene(Screen):
    """A screen that draws on a stage of 480×320 in the middle of the safe area, with scenery beyond it."""

    event_filter = Event.INPUT | Event.UPDATE
    transition_on = 0.8
    transition_off = 0.8
    music = ""

    @cached_property
    def hero(self) -> Hero:
        return Hero.saved_in(self.storage)

    @property
    def origin(self) -> Vec:
        """The stage's top left corner in the viewport."""
        x, y = self.device.safe_area.center
        return Vec(round(x), round(y)) - STAGE.center

    @property
    def is_folded_across(self) -> bool:
        """Whether the phone is half open and upright, so that its fold runs from side to side."""
        fold = self.device.fold
        return fold is not None and fold.width > fold.height

    @property
    def zoom(self) -> float:
        """How far panels shrink to fit a safe area that is narrower than the stage."""
        return min(self.device.safe_area.width / STAGE.width, 1)

    @property
    def corners(self) -> Rect:
        """Where meters and keys go: just inside the safe area, in the stage's coordinates."""
        safe = self.device.safe_area
        origin = self.origin
        on_whole_units = Rect(round(safe.x), round(safe.y), int(safe.width), int(safe.height))
        return on_whole_units.inset(8, 6).moved(-origin.x, -origin.y)

    def play_music(self) -> None:
        if self.music:
            Music(f"music/{self.music}").play(fade=0.8)

    def on_focus(self) -> None:
        self.play_music()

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
        self.stack.push(scene)


class Popup(Scene):
    popup = True
    transition_on = 0.12
    transition_off = 0.12

    def on_render(self, canvas: Canvas) -> None:
        """It shrinks towards the middle of the stage's bottom edge."""
        corner = self.origin + STAGE.at(0.5, 1) * (1 - self.zoom)
        with canvas.transform(*corner, scale=self.zoom):
            self.draw(canvas)

    def on_transition(self, canvas: Canvas) -> None:
        with canvas.composite(alpha=self.transition), canvas.transform(y=24 * (1 - self.transition)):
            self.on_render(canvas)
