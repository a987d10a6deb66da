"""`TextField`: one line of text that is typed on the on-screen keyboard."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from engine.errors import InvalidValueError, UsageError
from engine.frame.color import Color
from engine.geometry import matrix
from engine.geometry.vectors import Rect, Vec
from engine.graphics.canvas import Canvas
from engine.host.actions import call_action
from engine.input.controls import Text
from engine.layers.timers import checked_action
from engine.ui.field import Field
from engine.ui.style import BLUE, FINGER, MARGIN, SLIP, current_frame, draw_label

SIZE = 17
CAPTION_SIZE = 11
BLINK_FRAMES = 32
MAX_SHOWN = 256  # characters; no field has room for more
MAX_READ = 4 * MAX_SHOWN  # of the value, in which a line break may be two characters


class TextField(Field[str]):
    """A box for one line of text, of at most `limit` characters. A tap shows the keyboard, and return hides it.

    `action(value)` is called at each change, and `submit(value)` on return. `color` is that of the caret and of the
    border while it has the focus.
    """

    def __init__(
        self,
        label: str,
        value: str = "",
        action: Callable[[str], object] | None = None,
        *,
        rect: Sequence[float],
        limit: int | None = None,
        submit: Callable[[str], object] | None = None,
        color: Color = BLUE,
        text_color: Color = "#14171c",
        background: Color = "white",
        font: str | None = None,
        enabled: bool = True,
    ) -> None:
        super().__init__(label, value, action, rect, color, text_color, font, enabled)
        if limit is not None and not (isinstance(limit, int) and limit >= 0):
            raise InvalidValueError(f"The limit of {self!r} is {limit!r}. It takes a number of characters, or None.")
        if submit is not None:
            checked_action(submit, repr(self))
        self.limit = limit
        self.submit = submit
        self.background = background
        self._area = Rect(*self.rect)
        self._typed_at = 0

    def draw(self, canvas: Canvas) -> None:
        """Draw it in its `rect`, or just above the keyboard if that would cover it."""
        rect = Rect(*self.rect)
        focused = self.focused
        if focused:
            rect = rect.moved(0, -_covered(canvas, rect))
        rect = self._area = self.place(canvas, rect)
        caret = focused and (current_frame() - self._typed_at) // BLINK_FRAMES % 2 == 0
        background = self.background if isinstance(self.background, str) else tuple(self.background)
        part = self.value[-MAX_READ:] if focused else self.value[:MAX_READ]
        self._draw_cached(canvas, rect, part, background, focused, caret)

    def on_touch_ended(self, point: Vec) -> None:
        """Take the focus if the finger lifted on it."""
        if self.enabled and point in self._area.inset(-SLIP):
            self._typed_at = current_frame()
            self.focus()

    def on_text(self, text: Text) -> None:
        """Add or delete a character. Return gives up the focus."""
        self._typed_at = current_frame()
        if text == "\n":
            self.blur()
            if self.submit:
                call_action(self.submit, self.value)
        elif text == "\b" or (text >= " " and (self.limit is None or len(self.value) < self.limit)):
            self._change(text.edit(self.value))

    def _checked(self, value: Any) -> str:
        if not isinstance(value, str):
            raise UsageError(
                f'The value of {self!r} is {value!r}. It takes text, such as "", and the action comes next.'
            )
        return value

    def _paint(self, canvas: Canvas, rect: Rect, *state: Any) -> None:
        value, background, focused, caret = state
        alpha = self._alpha
        canvas.rect(rect, background, radius=8, alpha=alpha)
        border = self.color if focused else "#8890a0"
        canvas.rect(rect, border, radius=8, outline=2 if focused else 1, alpha=alpha)
        line = rect.inset(MARGIN, 0)
        if not value:
            draw_label(canvas, self.label, line, SIZE, self.text_color, align="left", font=self.font, alpha=0.5 * alpha)
        elif self.label and rect.height >= FINGER - 4:
            caption = Rect(line.x, line.center.y - 19, line.width, 15)
            draw_label(
                canvas,
                self.label,
                caption,
                size=CAPTION_SIZE,
                color=self.text_color,
                align="left",
                font=self.font,
                alpha=0.6 * alpha,
            )
            line = line.moved(0, 7)
        shown = self._shortened(canvas, " ".join(value.splitlines()), line.width - 2, keep_end=focused)
        if shown:
            canvas.text(
                shown, *line.at(0, 0.5), anchor="left", size=SIZE, color=self.text_color, font=self.font, alpha=alpha
            )
        if caret:
            x = line.x + round(canvas.measure(shown, size=SIZE, font=self.font).x) - (0 if shown else 2)
            canvas.rect((x, round(line.center.y) - 10, 2, 20), self.color)

    def _shortened(self, canvas: Canvas, text: str, width: float, keep_end: bool) -> str:
        """As much of `text` as fits, with dots for the rest."""
        shown = text
        count = min(len(text), MAX_SHOWN)
        while count and (len(shown) > MAX_SHOWN + 3 or canvas.measure(shown, size=SIZE, font=self.font).x > width):
            count -= 1
            shown = "..." + text[len(text) - count :] if keep_end else text[:count] + "..."
        return shown


def _covered(canvas: Canvas, rect: Rect) -> float:
    """How far `rect` must rise to clear the keyboard. Inside a clip it stays, since a scroll view brings it up."""
    painter = canvas.painter
    if painter.launch is None or painter.clip is not None:
        return 0
    keyboard = painter.launch.host.keyboard.rect
    if not keyboard.height:
        return 0
    return max(0, rect.bottom + MARGIN - matrix.bounds(matrix.inverse(painter.matrix), keyboard).y)
