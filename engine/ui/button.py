"""`Button`: draw it, and it takes its own touches."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from engine import context
from engine.geometry import Anchor, Rect, Vec, anchor_fractions, as_rect
from engine.graphics.color import Color, rgba
from engine.input.controls import Control, PlacedControl
from engine.timing import checked_action

if TYPE_CHECKING:
    from engine.graphics.canvas import Canvas

FINGER = 44  # the smallest target that a finger hits reliably
MARGIN = 10
SLIP = 24  # how far outside a button a finger may lift and still press it
BLUE = "#2f6fed"


def anchored(viewport: Rect, anchor: Anchor, width: float, height: float, margin: float = MARGIN) -> Rect:
    """A rectangle of this size in a corner of the viewport, at an edge, or anywhere between."""
    room = viewport.inset(margin)
    across, down = anchor_fractions(anchor)
    left, top = room.x + (room.width - width) * across, room.y + (room.height - height) * down
    return Rect(round(left), round(top), width, height)


def offer(canvas: Canvas, control: Control, area: Rect) -> None:
    """Let `control` take the fingers that land in `area`, until its layer draws again."""
    painter = canvas.painter
    if painter.owner:
        painter.owner.controls.append(PlacedControl(control, painter.owner, area, painter.matrix, painter.visible))


class Button(Control):
    """Calls `action` when a finger lifts on it. It lies at `anchor` in the viewport, or in `rect`."""

    def __init__(
        self,
        text: str,
        action: Callable[[], object] | None = None,
        *,
        anchor: Anchor = "center",
        rect: Sequence[float] | None = None,
        color: Color = BLUE,
        text_color: Color = "white",
        size: float = 18,
        font: str | None = None,
        enabled: bool = True,
    ) -> None:
        anchor_fractions(anchor)
        self.text = text
        self.action = None if action is None else checked_action(action, f"The button {text!r}")
        self.anchor, self.rect, self.enabled = anchor, rect, enabled
        self.color, self.text_color, self.size, self.font = color, text_color, size, font
        self.held = False
        """Whether a finger is on it now."""
        self._area = Rect(0, 0, 0, 0)
        self._serial = context.next_serial()

    def draw(self, canvas: Canvas) -> None:
        if self.rect is None:
            area = anchored(canvas.painter.viewport, self.anchor, self._width(), FINGER)
        else:
            area = as_rect(self.rect)
        self._draw_in(canvas, area)

    def _width(self) -> float:
        # From the count of letters and not the font's measures, so that a recorded tap still hits it on any host.
        return max(FINGER, round(len(str(self.text)) * self.size * 0.58) + 24)

    def _draw_in(self, canvas: Canvas, area: Rect) -> None:
        painter, self._area = canvas.painter, area
        is_small = area.width < FINGER or area.height < FINGER
        target = Rect.around(area.center, max(area.width, FINGER), max(area.height, FINGER)) if is_small else area
        offer(canvas, self, target)
        painter.calls.append(
            (
                f"button {self.text}",
                bool(self.enabled),
                *(() if self.rect is None else area),
            )
        )
        look = (str(self.text), area, rgba(self.color), rgba(self.text_color), self.size, self.held, bool(self.enabled))
        with painter.builtin():
            painter.draw_cached((look, self.font), lambda: self._paint(canvas))

    def _paint(self, canvas: Canvas) -> None:
        area = self._area
        red, green, blue, alpha = rgba(self.color, 1 if self.enabled else 0.45)
        face = Rect(area.x, area.y + 2 * self.held, area.width, area.height - 3)
        light = 0.8 if self.held else 1
        if alpha == 255:
            canvas.rect(area.inset(0, 1).moved(0, 1), (red * 0.55, green * 0.55, blue * 0.55), radius=10)
        canvas.rect(face, (red * light, green * light, blue * light, alpha), radius=10)
        canvas.text(
            self.text, *map(math.ceil, face.center), anchor="center", size=self.size, font=self.font, bold=True,
            color=self.text_color, alpha=1 if self.enabled else 0.5,
        )  # fmt: skip

    def _key(self) -> object:
        return self.text

    def _drag(self, point: Vec) -> None:
        self.held = self.enabled and self._area.inset(-SLIP).contains(point)

    def _release(self, point: Vec | None) -> None:
        pressed, self.held = self.held and point is not None and self.enabled, False
        if pressed and self.action:
            self.action()

    def __hash__(self) -> int:
        return self._serial

    def __repr__(self) -> str:
        return f"<Button {self.text!r}>"
