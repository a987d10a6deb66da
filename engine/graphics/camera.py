"""`Camera`: a scrolling, zooming view of a world larger than the screen."""

from __future__ import annotations

import zlib
from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

from engine import context
from engine.display.checks import in_range, require_finite
from engine.errors import InvalidValueError
from engine.events import FRAME_RATE
from engine.geometry import Point, Rect, Vec, as_rect, xy
from engine.graphics.canvas import Canvas
from engine.graphics.painter import CameraScope

Parallax = float | tuple[float, float]


class Camera:
    """Looks at (`x`, `y`) in the world, but never shows what lies outside `bounds`."""

    _shake = 0.0, 0, 0  # its amount, and the frames at which it began and ends

    def __init__(self, x: float = 0, y: float = 0, *, zoom: float = 1, bounds: Sequence[float] | None = None) -> None:
        self.x, self.y, self.zoom, self.bounds = x, y, zoom, bounds
        self._serial = context.next_serial()

    def __hash__(self) -> int:
        return self._serial

    def follow(self, point: Point, fraction: float = 1) -> None:
        """Look at `point`, or move this fraction of the way towards it."""
        self.x, self.y = Vec(self.x, self.y).lerp(point, fraction)

    def drag(self, movement: Any, dy: float | None = None) -> None:
        """Move the world with a finger: give a `Pan`, a `Touch` or (dx, dy) on the screen. It stops at `bounds`."""
        if dy is None:
            movement, dy = (movement.dx, movement.dy) if hasattr(movement, "dx") else xy(movement)
        for step in (Vec(), Vec(movement, dy) / self.zoom):  # first come back from wherever it looked beyond them
            self.x, self.y = self.x - step.x, self.y - step.y
            self.x, self.y = self._clamped(context.runtime_for("A Camera").host.viewport).center

    def shake(self, amount: float = 8, seconds: float = 0.3) -> None:
        """Shake the view by up to `amount` on the screen, dying away over `seconds`."""
        if not (in_range(amount, seconds) and amount >= 0 and seconds >= 0):
            raise InvalidValueError(
                f"A shake takes an amount and seconds, each from 0 up, not {amount!r} and {seconds!r}."
            )
        frame = context.runtime_for("A Camera").host.frame
        self._shake = amount, frame, frame + round(seconds * FRAME_RATE)

    @property
    def rect(self) -> Rect:
        """The part of the world that is in view."""
        host = context.runtime_for("A Camera").host
        left, top, width, height = self._clamped(host.viewport)
        amount, began, ends = self._shake
        if began <= host.frame < ends:
            noise = zlib.crc32(b"%d" % (host.frame * 2654435761))  # leaves the game's random numbers alone
            reach = amount / self.zoom * (ends - host.frame) / (ends - began)
            left, top = left + reach * ((noise & 0xFFFF) / 0x8000 - 1), top + reach * ((noise >> 16) / 0x8000 - 1)
        pixels = self.zoom * host.scale  # whole pixels, so that neighbours do not shimmer against each other
        return Rect(round(left * pixels) / pixels, round(top * pixels) / pixels, width, height)

    def view(self, canvas: Canvas, parallax: Parallax = 1) -> AbstractContextManager[None]:
        """`with camera.view(canvas):` draws in world coordinates.

        What is drawn scrolls at `parallax` times the world's speed: 0.5 for distant hills, or one factor for each axis.
        """
        painter, zoom, (left, top) = canvas.painter, self.zoom, self._scrolled(parallax)
        inner = painter.transformed((0 - left) * zoom, (0 - top) * zoom, 0, zoom, zoom)
        return CameraScope(painter, inner, painter.clip, 1)

    def to_world(self, point: Point, parallax: Parallax = 1) -> Vec:
        """Where a point of the screen, such as a touch, lies in the world."""
        return Vec(*xy(point)) / self.zoom + self._scrolled(parallax)

    def to_screen(self, point: Point, parallax: Parallax = 1) -> Vec:
        """Where a point of the world lies on the screen."""
        return (Vec(*xy(point)) - self._scrolled(parallax)) * self.zoom

    def _scrolled(self, parallax: Parallax) -> tuple[float, float]:
        across, down = xy(parallax) if isinstance(parallax, (tuple, list)) else (parallax, parallax)
        if not in_range(across, down):
            raise InvalidValueError(f"parallax is {parallax!r}. It takes a number, or one for each axis.")
        left, top, _, _ = self.rect
        return left * across, top * down

    def _clamped(self, viewport: Rect) -> Rect:
        x, y, zoom = self.x, self.y, self.zoom
        if not in_range(x, y, zoom):
            require_finite("through a camera", x=x, y=y, zoom=zoom)
        if not zoom > 0:
            raise InvalidValueError(f"The camera's zoom is {zoom!r}. It must be above 0.")
        width, height = viewport.width / zoom, viewport.height / zoom
        left, top = x - width / 2, y - height / 2
        if self.bounds is not None:
            bounds = as_rect(self.bounds)
            left, top = _within(left, width, bounds.x, bounds.width), _within(top, height, bounds.y, bounds.height)
        return Rect(left, top, width, height)


def _within(start: float, length: float, low: float, room: float) -> float:
    return low + (room - length) / 2 if length > room else min(max(start, low), low + room - length)
