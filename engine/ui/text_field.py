"""`TextField`: one line of text that is typed on the on-screen keyboard."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import Any

from engine.errors import InvalidValueError, UsageError
from engine.frame.color import Color, rgba
from engine.geometry import matrix
from engine.geometry.vectors import Rect, Vec
from engine.graphics.canvas import Canvas
from engine.host import context
from engine.host.actions import call_action
from engine.input.controls import Text
from engine.input.focus import TextFocus
from engine.layers.state import as_runtime
from engine.layers.timers import checked_action
from engine.text.font_list import FontNames
from engine.text.unicode import graphemes
from engine.ui.field import Field
from engine.ui.field_line import CARET_WIDTH, MAX_SHOWN, SIZE, FieldLine
from engine.ui.labels import draw_label
from engine.ui.style import BLUE, FINGER, MARGIN, SLIP, current_frame

CAPTION_SIZE = 11
BLINK_FRAMES = 32
MAX_READ = 4 * MAX_SHOWN  # of the value, in which a line break may be two characters


class TextField(Field[str]):
    """A box for one line of text, of at most `limit` characters. A tap shows the keyboard, and return hides it.

    A tap also places the caret. A character is what a reader sees as one, such as a flag.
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
        font: FontNames = None,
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

    @property
    def caret(self) -> int:
        """The index in `value` at which typing goes. It is at the end unless the field has the focus."""
        after = _text_focus().after_caret if self.focused else 0
        return max(len(self.value) - after, 0)

    @caret.setter
    def caret(self, index: int) -> None:
        if not isinstance(index, int):
            raise UsageError(f"The caret of {self!r} is {index!r}. It takes an index into its value.")
        if self.focused:
            starts = accumulate(map(len, graphemes(self.value)), initial=0)
            _text_focus().after_caret = len(self.value) - max(start for start in starts if start <= max(index, 0))

    def draw(self, canvas: Canvas) -> None:
        """Draw it in its `rect`, or just above the keyboard if that would cover it."""
        rect = Rect(*self.rect)
        focused = self.focused
        if focused:
            rect = rect.moved(0, -_covered(canvas, rect))
        rect = self.place(canvas, rect)
        self._area = rect
        caret = focused and (current_frame() - self._typed_at) // BLINK_FRAMES % 2 == 0
        start, part = self._part(focused)
        self._draw_cached(canvas, rect, part, self.caret - start if focused else None, rgba(self.background), caret)

    def on_touch_ended(self, point: Vec) -> None:
        """Take the focus and place the caret, if the finger lifted on it."""
        if not (self.enabled and point in self._area.inset(-SLIP)):
            return
        self._typed_at = current_frame()
        # A first tap on the very middle is a test's `sim.tap("Name")`, which means the field and no place in it.
        is_by_name = not self.focused and (point - self._area.center).length < 1
        index = len(self.value) if is_by_name else self._index_at(point.x)
        self.focus()
        self.caret = index

    def on_text(self, text: Text) -> None:
        """Add or delete a character at the caret. Return gives up the focus."""
        self._typed_at = current_frame()
        if text == "\n":
            self.blur()
            if self.submit:
                call_action(self.submit, self.value)
        elif text == "\b" or text >= " ":
            caret = self.caret
            value = text.edit(self.value[:caret]) + self.value[caret:]
            if self._has_room(text, value):
                self._change(value)

    def _has_room(self, text: Text, value: str) -> bool:
        """Whether `limit` allows the `value` that `text` gives. A skin tone comes as a key of its own."""
        if self.limit is None:
            return True
        focus = _text_focus()
        if focus.refused and len(graphemes(focus.refused + text)) == 1:
            focus.refused += text
        else:
            is_over = len(graphemes(value)) > max(self.limit, len(graphemes(self.value)))
            focus.refused = text if is_over else ""
        return not focus.refused

    def _part(self, focused: bool) -> tuple[int, str]:
        """All of the value that may be in view, and where that starts."""
        start = max(self.caret - MAX_READ, 0) if focused else 0
        return start, self.value[start : start + (2 if focused else 1) * MAX_READ]

    def _index_at(self, x: float) -> int:
        """The place in the value that is drawn nearest to `x`."""
        focused = self.focused
        start, part = self._part(focused)
        line = FieldLine(part, self.caret - start if focused else None, self._area.inset(MARGIN, 0), self.font)
        return start + line.index_at(x)

    def _checked(self, value: Any) -> str:
        if not isinstance(value, str):
            raise UsageError(
                f'The value of {self!r} is {value!r}. It takes text, such as "", and the action comes next.'
            )
        return value

    def _paint(self, canvas: Canvas, rect: Rect, *state: Any) -> None:
        value, index, background, caret = state
        focused = index is not None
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
        shown = FieldLine(value, index, line, self.font)
        if shown.text:
            canvas.text(
                shown.text,
                shown.left,
                line.center.y,
                anchor="left",
                size=SIZE,
                color=self.text_color,
                font=self.font,
                alpha=alpha,
            )
        if caret:
            canvas.rect((shown.caret_left(index), round(line.center.y) - 10, CARET_WIDTH, 20), self.color)


def _text_focus() -> TextFocus:
    focus: TextFocus = as_runtime(context.runtime_for("The caret")).text_focus
    return focus


def _covered(canvas: Canvas, rect: Rect) -> float:
    """How far `rect` must rise to clear the keyboard. Inside a clip it stays, since a scroll view brings it up."""
    painter = canvas.painter
    if painter.launch is None or painter.clip is not None:
        return 0
    keyboard = painter.launch.host.keyboard.rect
    if not keyboard.height:
        return 0
    return max(0, rect.bottom + MARGIN - matrix.bounds(matrix.inverse(painter.matrix), keyboard).y)
