"""The game's style: its colours, pixel art, text, panels, bars and buttons."""

from collections.abc import Callable, Sequence
from typing import Any

from engine import Animation, Button, Canvas, NineSlice, Sound

INK = "#213"
GREY = "#aab"
GOLD = "#fd5"
RED = "#e55"
BLUE = "#59f"
GREEN = "#7b5"
SHADE = "#112"
Action = Callable[[], object]


def art(frames: str, x: float = 0, y: float = 0, *, scale: float = 2, fps: float = 5, **options: Any) -> Animation:
    """One picture, or all that match a pattern, at two units to a pixel."""
    return Animation(frames, x, y, scale=scale, fps=fps, smooth=False, **options)


def write(
    canvas: Canvas, text: object, x: float = 0, y: float = 0, color: str = "white", size: int = 16, **options: Any
) -> None:
    canvas.text(text, x, y, size=size, color=color, **options)


def panel(area: Sequence[float], kind: str = "plain", color: str = "white") -> NineSlice:
    return NineSlice(f"panel/{kind}", area, 6, color=color, smooth=False)


def bar(canvas: Canvas, area: Sequence[float], fraction: float, color: str) -> None:
    x, y, width, height = area
    filled = 2 * round(min(max(fraction, 0), 1) * width / 2)
    canvas.rect((x - 2, y - 2, width + 4, height + 4), SHADE)
    canvas.rect((x, y, filled, height), color)
    canvas.rect((x, y, filled, 2), "#fff6")


SHORTCUTS = {"Run": ("shift", "pad_b"), "Bag": ("b", "pad_start"), "Close": ("b", "escape", "pad_start")}


class Key(Button):
    """A button on a panel, which clicks."""

    def __init__(self, text: str, rect: Sequence[float], action: Action | None = None) -> None:
        face = panel(rect, "key")
        super().__init__(text, self.press, rect=rect, image=face, size=16, key=SHORTCUTS.get(text))
        self.chosen = action

    def press(self) -> object:
        Sound("sounds/tap").play()
        return self.chosen() if self.chosen else None  # returned, so that an async action runs as a script
