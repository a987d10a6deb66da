"""`PauseOverlay`: a ready-made pause."""

from __future__ import annotations

from engine.events import Event
from engine.graphics.canvas import Canvas
from engine.input.touch import Touch
from engine.layers.layer import Layer
from engine.ui.labels import fitting_size
from engine.ui.style import MARGIN, safe_area

RESUME_KEYS = ("enter", "escape", "pad_a", "pad_start")


class PauseOverlay(Layer):
    """A layer that freezes and dims those below until it is tapped: `self.stack += PauseOverlay()`.

    Enter, Escape, and a controller's A or Start also resume, unless a subclass has an `on_click` of its own.
    """

    event_filter = Event.ALL ^ Event.RENDER

    _is_armed = False  # the key that paused the game has come up
    _is_pressed = False

    def __init__(self, title: str = "Paused", hint: str = "Tap to resume") -> None:
        self.title = title
        self.hint = hint

    def on_update(self, dt: float) -> None:
        """Resume when a key comes up, so that the game does not find it held."""
        if not self.has_focus or type(self).on_click is not PauseOverlay.on_click:
            return
        # By name, since a key handler would take all the window's keys.
        if any(key in self.device.keys for key in RESUME_KEYS):
            self._is_pressed = self._is_armed
        elif self._is_pressed:
            self.stack -= self
        else:
            self._is_armed = True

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
