"""The game's style: its colours, pixel art, text, panels, bars and buttons."""

from collections.abc import Callable, Sequence
from typing import Any

from engine import Animation, Button, Canvas, Rect, Sound

INK, NAVY, TRIM, GREY, GOLD, RED, BLUE = "#213", "#224", "#88b", "#aab", "#fd5", "#e55", "#59f"
Action = Callable[[], object]


def nothing() -> None:
    """The action of a choice that only closes its dialogue."""


def art(frames: str, x: float = 0, y: float = 0, *, scale: float = 2, fps: float = 5, **options: Any) -> Animation:
    """One picture, or all that match a pattern, at two points to a pixel."""
    return Animation(frames, x, y, scale=scale, fps=fps, smooth=False, **options)


def write(
    canvas: Canvas, text: object, x: float, y: float, color: str = "white", size: int = 16, **options: Any
) -> None:
    canvas.text(text, x, y, font="pixel", size=size, color=color, **options)


def panel(canvas: Canvas, area: Sequence[float], trim: str = TRIM, fill: str = NAVY) -> None:
    for depth, color in enumerate((INK, trim, fill)):
        box = Rect(*area).inset(2 * depth)
        canvas.rect(box.inset(2, 0), color)  # two rectangles, which leave the corners notched
        canvas.rect(box.inset(0, 2), color)


def bar(canvas: Canvas, area: Sequence[float], fraction: float, color: str) -> None:
    x, y, width, height = area
    filled = 2 * round(min(max(fraction, 0), 1) * width / 2)
    canvas.rect((x - 2, y - 2, width + 4, height + 4), "#112")
    canvas.rect((x, y, filled, height), color)
    canvas.rect((x, y, filled, 2), "#fff6")


class Key(Button):
    """A button on a panel, which clicks."""

    def __init__(self, text: str, rect: Sequence[float], action: Action = nothing) -> None:
        self.area, self.chosen = Rect(*rect), action
        face = self.area.moved(0, 3)  # a Button raises its label above a lip, which a panel lacks
        super().__init__(text, self.press, rect=face, color="#0000", font="pixel", size=16)

    def press(self) -> None:
        Sound("sounds/tap").play()
        self.chosen()

    def draw(self, canvas: Canvas) -> None:
        trim, fill = (GOLD, "#45b" if self.held else "#338") if self.enabled else ("#557", NAVY)
        panel(canvas, self.area.moved(0, 2 * self.held), trim, fill)
        super().draw(canvas)
