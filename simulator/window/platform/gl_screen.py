"""`GLScreen`: the device's screen as an OpenGL texture, at about the size that the window shows it."""

from __future__ import annotations

from engine.frame.display_list import DisplayList
from engine.geometry.vectors import Rect
from simulator.render.gpu.gl import GLRenderer, Offscreen
from simulator.window.views.immediate_ui import ImmediateUI


class GLScreen:
    """Renders a frame at the device's pixels, and halves it until bilinear sampling skips none of them."""

    def __init__(self) -> None:
        self.renderer = GLRenderer()
        self._levels = [Offscreen(self.renderer)]
        self._ui = ImmediateUI()
        self._rendered: tuple[DisplayList, int] | None = None  # the frame, and how many times it was halved

    def render(self, frame: DisplayList, shown_width: float) -> Offscreen:
        """The texture of a frame that will be shown `shown_width` pixels wide."""
        halvings = max(int(frame.pixel_size[0] / max(shown_width, 16) - 0.01).bit_length() - 1, 0)
        if self._rendered != (frame, halvings):
            self._rendered = frame, halvings
            self._levels += [Offscreen(self.renderer) for _ in range(len(self._levels), halvings + 1)]
            self.renderer.draw(frame, self._levels[0])
            for source, target in zip(self._levels, self._levels[1 : halvings + 1], strict=False):
                width, height = (max(side // 2, 1) for side in source.size)  # an odd last row or column is dropped
                self._ui.begin((width, height), 1)
                self._ui.image(source, (0, 0, 2 * width, 2 * height), Rect(0, 0, width, height))
                self.renderer.draw(self._ui.finish(), target)
        return self._levels[halvings]
