"""`Camera`: a scrolling, zooming view of a world larger than the screen."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from engine import context
from engine.errors import InvalidValueError
from engine.geometry import Point, Rect, Vec, as_rect, xy
from engine.graphics.quads import require_finite

if TYPE_CHECKING:
    from engine.graphics.canvas import Canvas


class Camera:
    """Looks at (`x`, `y`) in the world, but never shows what lies outside `bounds`."""

    def __init__(self, x: float = 0, y: float = 0, *, zoom: float = 1, bounds: Sequence[float] | None = None) -> None:
        self.x, self.y, self.zoom, self.bounds = x, y, zoom, bounds
        self._serial = context.next_serial()

    def __hash__(self) -> int:
        return self._serial

    def follow(self, point: Point, fraction: float = 1) -> None:
        """Look at `point`, or move this fraction of the way towards it."""
        self.x, self.y = Vec(self.x, self.y).lerp(point, fraction)

    @property
    def rect(self) -> Rect:
        """The part of the world that is in view."""
        require_finite("through a camera", x=self.x, y=self.y, zoom=self.zoom)
        if not self.zoom > 0:
            raise InvalidValueError(f"The camera's zoom is {self.zoom!r}. It must be above 0.")
        host = context.runtime_for("A Camera").host
        width, height = host.viewport.size / self.zoom
        left, top = self.x - width / 2, self.y - height / 2
        if self.bounds is not None:
            bounds = as_rect(self.bounds)
            left, top = _within(left, width, bounds.x, bounds.width), _within(top, height, bounds.y, bounds.height)
        pixels = self.zoom * host.scale  # whole pixels, so that neighbours do not shimmer against each other
        return Rect(round(left * pixels) / pixels, round(top * pixels) / pixels, width, height)

    def view(self, canvas: Canvas) -> AbstractContextManager[None]:
        """`with camera.view(canvas):` draws in world coordinates."""
        return canvas.transform(*self.to_screen((0, 0)), scale=self.zoom)

    def to_world(self, point: Point) -> Vec:
        return Vec(*xy(point)) / self.zoom + self.rect

    def to_screen(self, point: Point) -> Vec:
        return (Vec(*xy(point)) - self.rect) * self.zoom


def _within(start: float, length: float, low: float, room: float) -> float:
    return low + (room - length) / 2 if length > room else min(max(start, low), low + room - length)
