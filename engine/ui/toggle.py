"""`Toggle`: an on-off switch with a label."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from engine.errors import UsageError
from engine.frame.color import Color
from engine.geometry.vectors import Rect, Vec
from engine.graphics.canvas import Canvas
from engine.text.font_list import FontNames
from engine.ui.field import Field
from engine.ui.labels import draw_label
from engine.ui.style import GREEN, MARGIN, SLIP, TRACK, current_frame, draw_knob

# of the switch
WIDTH = 50
HEIGHT = 30
SLIDE_FRAMES = 8
SWIPE = 10  # a drag this long sets it by its direction


class Toggle(Field[bool]):
    """A switch at the right of `rect`, with its label at the left. A tap anywhere in `rect` flips it."""

    def __init__(
        self,
        label: str,
        value: bool = False,
        action: Callable[[bool], object] | None = None,
        *,
        rect: Sequence[float],
        color: Color = GREEN,
        text_color: Color = "white",
        font: FontNames = None,
        enabled: bool = True,
    ) -> None:
        super().__init__(label, value, action, rect, color, text_color, font, enabled)
        self._start = Vec()
        self._flipped_at = -SLIDE_FRAMES

    def draw(self, canvas: Canvas) -> None:
        """Draw it in its `rect`."""
        rect = self.place(canvas, self.rect)
        self.rect = rect
        age = current_frame() - self._flipped_at
        remaining = (1 - age / SLIDE_FRAMES) ** 2 if 0 <= age < SLIDE_FRAMES else 0
        self._draw_cached(canvas, rect, abs(self.value - remaining))

    def wants_drag(self, delta: Vec) -> bool:
        """Whether the drag is along the switch."""
        return abs(delta.x) > abs(delta.y)

    def on_touch_began(self, point: Vec) -> None:
        """Note where the finger landed."""
        self._start = point

    def on_touch_ended(self, point: Vec) -> None:
        """Flip it after a tap, or set it by the direction of a swipe."""
        drag = point - self._start
        swiped = abs(drag.x) >= max(SWIPE, abs(drag.y))
        value = drag.x > 0 if swiped else not self.value
        if self.enabled and value != self.value and (swiped or point in Rect(*self.rect).inset(-SLIP)):
            self._flipped_at = current_frame()
            self._change(value)

    def _checked(self, value: Any) -> bool:
        if callable(value) or isinstance(value, str) or value != value:
            raise UsageError(f"The value of {self!r} is {value!r}. It takes True or False, and the action comes next.")
        return bool(value)

    def _paint(self, canvas: Canvas, rect: Rect, *state: Any) -> None:
        (position,) = state
        alpha = self._alpha
        switch = Rect(rect.right - WIDTH, rect.center.y - HEIGHT / 2, WIDTH, HEIGHT)
        room = Rect(rect.x, rect.y, rect.width - WIDTH - MARGIN, rect.height)
        draw_label(canvas, self.label, room, 16, self.text_color, align="left", font=self.font, alpha=alpha)
        if position < 1:
            canvas.rect(switch, TRACK, radius=HEIGHT / 2, alpha=alpha)
        if position > 0:
            canvas.rect(switch, self.color, radius=HEIGHT / 2, alpha=position * alpha)
        draw_knob(canvas, switch.inset(HEIGHT / 2).at(position, 0.5), HEIGHT / 2 - 2, alpha)
