"""The buttons, stars and cards that the screens share."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from engine import Button, Canvas, Event, Group, NineSlice, Rect, Screen, Sprite, Vec

INK = "#43304f"
ONWARD_KEYS = ("enter", "pad_a", "pad_start")


def plate(label: str, action: Callable[[], object], center: Vec, keys: Sequence[str] = ()) -> Button:
    """An orange button."""
    rect = Rect.around(center, 120, 48)
    return Button(label, action, rect=rect, image=NineSlice("plate", rect, 16), key=keys)


class Stars(Group):
    """A row of three stars, some of them filled."""

    def __init__(self, count: int = 0, scale: float = 1) -> None:
        self.sprites = [Sprite("no_star", x, 0) for x in (-32, 0, 32)]
        super().__init__(*self.sprites, scale=scale)
        self.fill(count)

    def fill(self, count: int) -> None:
        for index, sprite in enumerate(self.sprites):
            sprite.image = "star" if index < count else "no_star"


class Popup(Screen):
    """A panel over the dimmed screen below."""

    popup = True
    transition_on = 0.2

    def on_transition(self, canvas: Canvas) -> None:
        # As one picture, so that the panel does not show through its buttons while it fades in.
        with canvas.composite(alpha=self.transition):
            self.on_render(canvas)

    @contextmanager
    def panel(self, canvas: Canvas, width: int, height: int) -> Iterator[Rect]:
        """Draws a panel to fill in: in the middle, or shrunk to one side of a phone's fold."""
        room = self.viewport
        if self.device.fold:
            room = self.device.clear_area.inset(6, -5)
        rect = Rect.around(room.center, width, height)
        zoom = min(room.width / width, room.height / height, 1)
        shift = rect.center * (1 - zoom)  # keeps its centre in place
        canvas.fade(0.45, INK)
        with canvas.transform(shift.x, shift.y, scale=zoom):
            canvas.draw(NineSlice("panel", rect, 16))
            yield rect


class Card(Popup):
    """A heading and the stars so far. Its answer is True to go on, or False for the list of levels."""

    event_filter = Event.INPUT | Event.UPDATE

    def __init__(self, heading: str, stars: int, onward_label: str) -> None:
        self.heading = heading
        self.stars = Stars(stars, scale=1.4)
        self.onward_label = onward_label

    def on_render(self, canvas: Canvas) -> None:
        with self.panel(canvas, width=290, height=200) as panel:
            header, middle, footer = panel.inset(12).rows([48, "*", 60])
            left, right = footer.columns(2)
            canvas.text(self.heading, *header.center, anchor="center", size=28, bold=True, color=INK)
            self.stars.position = middle.center
            canvas.draw(self.stars)
            canvas.draw(plate("Levels", partial(self.exit, False), left.center))
            canvas.draw(plate(self.onward_label, partial(self.exit, True), right.center, keys=ONWARD_KEYS))


class Won(Card):
    """The card at the end of a level."""
