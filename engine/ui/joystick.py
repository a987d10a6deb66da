"""`Joystick`: an on-screen stick for one thumb."""

from __future__ import annotations

from typing import TYPE_CHECKING

from engine import context
from engine.geometry import Anchor, Rect, Vec, anchor_fractions
from engine.graphics.color import Color
from engine.input.controls import Control
from engine.ui.button import anchored, offer

if TYPE_CHECKING:
    from engine.graphics.canvas import Canvas

DEAD_ZONE = 0.15
MARGIN = 20


class Joystick(Control):
    """Draw it, and read `vector`. Its finger reaches no layer, so another can tap or fire meanwhile."""

    def __init__(self, anchor: Anchor = "bottom_left", *, radius: float = 48, color: Color = "white") -> None:
        anchor_fractions(anchor)
        self.anchor, self.radius, self.color = anchor, radius, color
        self.vector = Vec()
        """The way that it is pushed, from length 0 to 1."""
        self._center = Vec()
        self._serial = context.next_serial()

    def draw(self, canvas: Canvas) -> None:
        painter, radius = canvas.painter, self.radius
        area: Rect = anchored(painter.viewport, self.anchor, 2 * radius, 2 * radius, MARGIN)
        self._center = area.center
        offer(canvas, self, area.inset(-MARGIN))
        painter.calls.append(("joystick",))
        with painter.builtin():
            canvas.circle(area.center, radius, "black", alpha=0.25)
            canvas.circle(area.center, radius, self.color, outline=2, alpha=0.55)
            knob = area.center + self.vector * radius * 0.6
            canvas.circle(knob, radius * 0.45, self.color, alpha=0.55 if self._finger is None else 0.85)

    def _drag(self, point: Vec) -> None:
        push = ((point - self._center) / self.radius).limited(1)
        self.vector = push if push.length >= DEAD_ZONE else Vec()

    def _release(self, point: Vec | None) -> None:
        self.vector = Vec()

    def __hash__(self) -> int:
        return self._serial

    def __repr__(self) -> str:
        return "<Joystick>"
