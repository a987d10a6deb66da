"""`PauseOverlay`: a ready-made pause."""

from __future__ import annotations

from engine.events import Event
from engine.graphics.canvas import Canvas
from engine.input.touch import Touch
from engine.layers.layer import Layer
from engine.ui.labels import fitting_size
from engine.ui.style import MARGIN, safe_area


class PauseOverlay(Layer):
    """A layer that freezes and dims those below until it is tapped: `self.stack += PauseOverlay()`."""

    event_filter = Event.ALL ^ Event.RENDER

    def __init__(self, title: str = "Paused", hint: str = "Tap to resume") -> None:
        self.title = title
        self.hint = hint

    def on_render(self, canvas: Canvas) -> None:
        """Dim the screen, and write the title and the hint in the middle of the safe area."""
        room = safe_area(canvas).inset(MARGIN)
        x, y = room.center
        with canvas.painter.builtin():
            canvas.fade(0.65)
            size = fitting_size(canvas, self.title, room.width, 40, bold=True)
            canvas.text(self.title, x, y, anchor="bottom", size=size, bold=True)
            canvas.text(self.hint, rect=(room.x, y + 6, room.width, room.bottom - y), anchor="top", size=16, alpha=0.8)

    def on_click(self, touch: Touch) -> None:
        """Resume."""
        self.stack -= self
