"""`Slider`: a number that is set by dragging a knob along a track."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from engine.errors import InvalidValueError
from engine.frame.checks import in_range
from engine.frame.color import Color
from engine.geometry.vectors import Rect, Vec
from engine.graphics.canvas import Canvas
from engine.host import overshoot
from engine.text.font_list import FontNames
from engine.ui.field import Field
from engine.ui.labels import draw_label
from engine.ui.style import BLUE, TRACK, draw_knob

KNOB = 11  # its radius
LABEL_HEIGHT = 20


class Slider(Field[float]):
    """A control for a number from `minimum` to `maximum`, in multiples of `step` if that is given.

    The track spans `rect`, under the label. `action(value)` is called at each change during a drag.
    """

    def __init__(
        self,
        label: str,
        value: float = 0,
        action: Callable[[float], object] | None = None,
        *,
        rect: Sequence[float],
        minimum: float = 0,
        maximum: float = 1,
        step: float = 0,
        color: Color = BLUE,
        text_color: Color = "white",
        font: FontNames = None,
        enabled: bool = True,
    ) -> None:
        step = overshoot.limited(step)
        if not (in_range(minimum, maximum, step) and minimum < maximum and step >= 0):
            raise _bad_range(label, minimum, maximum, step)
        self.minimum = minimum
        self.maximum = maximum
        self.step = step
        super().__init__(label, value, action, rect, color, text_color, font, enabled)
        self._grip: float | None = None  # how far right of the knob's middle the finger is

    def draw(self, canvas: Canvas) -> None:
        """Draw it in its `rect`."""
        if not self.minimum <= self.value <= self.maximum:  # the game has changed its range
            if not self.minimum <= self.maximum:
                raise _bad_range(self.label, self.minimum, self.maximum, self.step)
            self.value = self._checked(self.value)
        rect = self.place(canvas, self.rect)
        self.rect = rect
        self._draw_cached(canvas, rect, self._knob_x(), self._grip is not None)

    def wants_drag(self, delta: Vec) -> bool:
        """Whether the drag is along the track."""
        return abs(delta.x) > abs(delta.y)

    def on_touch_began(self, point: Vec) -> None:
        """Take hold of the knob, or bring it to a finger that is elsewhere on the track."""
        from_knob = point.x - self._knob_x()
        self._grip = from_knob if abs(from_knob) <= KNOB else 0
        if not self._grip:
            self.on_touch_moved(point)

    def on_touch_moved(self, point: Vec) -> None:
        """Move the knob with the finger."""
        track = self._track()
        if self.enabled and track.width > 0:
            # A finger at either end reaches that end, wherever on the knob it took hold.
            x = point.x - (self._grip or 0) if track.x < point.x < track.right else point.x
            value = (x - track.x) / track.width * (self.maximum - self.minimum)
            if self.step and x < track.right:
                value = round(value / self.step) * self.step
            self._change(round(self.minimum + value, 9))

    def on_touch_ended(self, point: Vec) -> None:
        """Let go of the knob."""
        self._grip = None

    def on_touch_cancelled(self) -> None:
        """Let go of the knob, and leave it where it is."""
        self._grip = None

    def _checked(self, value: Any) -> float:
        if isinstance(value, str) or not in_range(value):
            raise InvalidValueError(
                f"The value of {self!r} is {value!r}. It takes a number from {self.minimum:g} to {self.maximum:g}."
            )
        clamped: float = min(max(value, self.minimum), self.maximum)
        return clamped

    def _track(self) -> Rect:
        """What the knob's middle moves across."""
        return Rect(*self.rect).inset(KNOB, 0)

    def _knob_x(self) -> float:
        span = self.maximum - self.minimum
        return self._track().at((self.value - self.minimum) / span if span else 0, 0).x

    def _paint(self, canvas: Canvas, rect: Rect, *state: Any) -> None:
        knob_x, held = state
        alpha = self._alpha
        y = rect.center.y
        if self.label:
            y = min(y + LABEL_HEIGHT / 2, max(rect.bottom - KNOB, y))
            room = Rect(rect.x, y - KNOB - LABEL_HEIGHT - 1, rect.width, LABEL_HEIGHT)
            draw_label(canvas, self.label, room, 16, self.text_color, align="left", font=self.font, alpha=alpha)
        canvas.rect((rect.x, y - 2, rect.width, 4), TRACK, radius=2, alpha=alpha)
        canvas.rect((rect.x, y - 2, round(knob_x - rect.x), 4), self.color, radius=2, alpha=alpha)
        if held:
            canvas.circle((knob_x, y), KNOB + 7, self.color, alpha=0.3)
        draw_knob(canvas, Vec(knob_x, y), KNOB, alpha)


def _bad_range(label: str, minimum: object, maximum: object, step: object) -> InvalidValueError:
    return InvalidValueError(
        f"The slider {label!r} runs from {minimum!r} to {maximum!r} in steps of {step!r}. "
        "Give numbers, with the minimum below the maximum and a step from 0 up."
    )
