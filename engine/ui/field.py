"""What the slider, the toggle and the text field have in common."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from engine.frame.color import Color, rgba
from engine.geometry.vectors import Rect, as_rect
from engine.graphics.canvas import Canvas
from engine.host.actions import call_action
from engine.layers.timers import checked_action
from engine.text.font_list import FontNames, font_names
from engine.ui.control import Control
from engine.ui.labels import checked_label
from engine.ui.style import DISABLED_ALPHA

T = TypeVar("T")


class Field(Control, Generic[T]):
    """A labelled control that holds a `value`, and calls `action(value)` when the player changes it."""

    carried_by_drag = False

    def __init__(
        self,
        label: str,
        value: T,
        action: Callable[[T], object] | None,
        rect: Sequence[float],
        color: Color,
        text_color: Color,
        font: FontNames,
        enabled: bool,
    ) -> None:
        self.label = checked_label(label, type(self).__name__)
        if action is not None:
            checked_action(action, repr(self))
        self.action = action
        self.rect = as_rect(rect)
        self.enabled = enabled
        self.color = color
        self.text_color = text_color
        self.font = font
        self.value = value

    @property
    def value(self) -> T:
        """What it shows. Setting it does not call the action."""
        return self._value

    @value.setter
    def value(self, value: T) -> None:
        self._value = self._checked(value)

    def _checked(self, value: Any) -> T:
        raise NotImplementedError

    def _paint(self, canvas: Canvas, rect: Rect, *state: Any) -> None:
        raise NotImplementedError

    @property
    def _alpha(self) -> float:
        return 1 if self.enabled else DISABLED_ALPHA

    def _change(self, value: T) -> None:
        before = self.value
        self.value = value
        if self.value != before and self.action:
            call_action(self.action, self.value)

    def _draw_cached(self, canvas: Canvas, rect: Rect, *state: Any) -> None:
        """Paint it, or reuse its quads while `state` is as it was."""
        painter = canvas.painter
        enabled = bool(self.enabled)
        if self.font is None and painter.is_far(rect):  # a font of the game's may have pages to charge the layer for
            return
        font = font_names(self.font)
        key = type(self).__name__, self.label, rect, rgba(self.color), rgba(self.text_color), font, enabled, state
        painter.add_widget(key, self._paint, canvas, rect, *state)
