"""`PauseOverlay`: a ready-made pause."""

from __future__ import annotations

from typing import TYPE_CHECKING

from engine.events import Event
from engine.layer import Layer

if TYPE_CHECKING:
    from engine.graphics.canvas import Canvas
    from engine.input.touch import Touch


class PauseOverlay(Layer):
    """Freezes and dims the layers below until it is tapped: `self.stack += PauseOverlay()`."""

    event_filter = Event.ALL ^ Event.RENDER

    def __init__(self, title: str = "Paused", hint: str = "Tap to resume") -> None:
        self.title, self.hint = title, hint

    def on_render(self, canvas: Canvas) -> None:
        x, y = self.viewport.center
        canvas.painter.calls.append((f"pause {self.title} {self.hint}",))
        with canvas.painter.builtin():
            canvas.fade(0.65)
            canvas.text(self.title, x, y, anchor="bottom", size=40, bold=True)
            canvas.text(self.hint, x, y + 6, anchor="top", size=16, alpha=0.8)

    def on_click(self, touch: Touch) -> None:
        self.stack -= self
