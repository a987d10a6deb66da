"""`Joystick`: an on-screen stick for one thumb."""

from __future__ import annotations

from engine.frame.checks import in_range, require_finite
from engine.frame.color import Color
from engine.geometry.vectors import Anchor, Vec, anchor_fractions
from engine.graphics.canvas import Canvas
from engine.ui.control import Control

DEAD_ZONE = 0.15
MARGIN = 20


class Joystick(Control):
    """An on-screen stick: draw it, and read `vector`. Its finger reaches no layer, so another can tap meanwhile.

    While no finger is on it, it follows the arrows, WASD and a controller's stick.
    """

    carried_by_drag = False

    def __init__(self, anchor: Anchor = "bottom_left", *, radius: float = 48, color: Color = "white") -> None:
        anchor_fractions(anchor)
        self.anchor = anchor
        self.radius = radius
        self.color = color
        self.vector = Vec()
        """The direction in which it is pushed, from length 0 to 1."""
        self._center = Vec()

    def draw(self, canvas: Canvas) -> None:
        """Draw it at its `anchor` in the safe area."""
        painter = canvas.painter
        radius = self.radius
        if not in_range(radius):
            require_finite(repr(self), radius=radius)
        rect = self.anchored(canvas, self.anchor, 2 * radius, 2 * radius, MARGIN)
        placed = self._place(canvas, rect, rect.inset(-MARGIN), None)
        placed.steer = self._follow_keys
        self._center = placed.local_rect.center
        key = Joystick, rect, radius, self.color, self.vector, self.finger is None
        painter.add_widget(key, self._paint, canvas)

    def _paint(self, canvas: Canvas) -> None:
        radius = self.radius
        canvas.circle(self._center, radius, "black", alpha=0.25)
        canvas.circle(self._center, radius, self.color, outline=2, alpha=0.55)
        knob = self._center + self.vector * radius * 0.6
        canvas.circle(knob, radius * 0.45, self.color, alpha=0.55 if self.finger is None else 0.85)

    def _follow_keys(self, push: Vec) -> None:
        if self.finger is None:
            self.vector = push

    def wants_drag(self, delta: Vec) -> bool:
        """Always: a scroll view never takes its finger."""
        return True

    def on_touch_began(self, point: Vec) -> None:
        """Push it towards the finger."""
        self.on_touch_moved(point)

    def on_touch_moved(self, point: Vec) -> None:
        """Push it towards the finger."""
        push = ((point - self._center) / self.radius).limited(1) if self.radius else Vec()
        self.vector = push if push.length >= DEAD_ZONE else Vec()

    def on_touch_ended(self, point: Vec) -> None:
        """Return it to the middle."""
        self.vector = Vec()

    def on_touch_cancelled(self) -> None:
        """Return it to the middle."""
        self.vector = Vec()
