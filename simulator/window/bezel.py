"""Paints the phone's body: glass in a metal rim, with its buttons and shadow."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.assets.image import Image
from engine.geometry import Rect
from simulator.window.layout import Case

SHADOW = 16  # points around the body
MAX_SIDE = 2400  # pixels; a larger picture is stretched

Shade = Sequence[float] | NDArray[Any]
Piece = tuple[tuple[int, int, int, int], Rect]  # of the picture, and its place in panel coordinates


def bezel_for(case: Case, pixels_per_point: float) -> tuple[Image, list[Piece]]:
    """Few sizes are made, so that resizing the window stays smooth."""
    area = case.body.inset(-SHADOW)
    image = _paint(case, area, min(math.ceil(pixels_per_point * 2 - 0.01) / 2, MAX_SIDE / max(area.size)))
    return image, _around(case.panel, area, image.width, image.height)


def sleep_button(case: Case) -> Rect:
    return Rect(case.body.right - case.radius - 62, case.body.y - 3, 56, 8)


@lru_cache(maxsize=4)
def _around(screen: Rect, area: Rect, width: int, height: int) -> list[Piece]:
    """Four strips: what the screen hides is half the picture, and costs a software driver dearly."""
    across, down, hole = area.width / width, area.height / height, screen.inset(4).moved(-area.x, -area.y)
    left, right, top, bottom = (
        int(hole.x / across),
        int(hole.right / across),
        int(hole.y / down),
        int(hole.bottom / down),
    )
    strips = [(0, 0, width, top), (0, bottom, width, height - bottom)]
    strips += [(0, top, left, bottom - top), (right, top, width - right, bottom - top)]
    return [((x, y, w, h), Rect(area.x + x * across, area.y + y * down, w * across, h * down)) for x, y, w, h in strips]


@lru_cache(maxsize=4)
def _paint(case: Case, area: Rect, scale: float) -> Image:
    sheet, body, home = _Sheet(area, scale), case.body, case.home
    x, y = sheet.grid(area)
    edge = _distance(x, y, body, case.radius)
    sheet.pixels[..., 3] = 0.42 * np.clip(1 - edge / SHADOW, 0, 1) ** 2.5

    left, top = body.x - 2.5, case.panel.y
    for button in (sleep_button(case), Rect(left, top - 14, 8, 26), Rect(left, top + 34, 8, 88)):
        sheet.fill(button, 2, (140, 146, 156))

    # The rim is a rounded band that catches the light along its length.
    along = 0.84 + 0.16 * np.cos((x * 0.8 + y) / max(body.size) * 11)
    across = np.interp(-edge, (0, 1, 2.5, 5, 6.5), (110, 215, 245, 165, 90))
    sheet.fill(body, case.radius, (along * across)[..., None] * (0.97, 0.99, 1.03), area)
    slope = (body.right - x) / body.width * 0.9 + (y - body.y) / body.height
    gloss = np.clip((0.62 - slope) * 400 * scale, 0, 1) * np.clip(1 - (y - body.y) / body.height * 1.6, 0, 1) * 20
    curve = np.exp(np.minimum(edge + 6.5, 0) / 3) * 14
    sheet.fill(body.inset(6.5), case.radius - 6.5, (gloss + curve)[..., None] + (10, 11, 14), area)
    sheet.fill(case.panel.inset(-3), 3, (33, 35, 41))
    sheet.fill(case.panel.inset(-2), 2, (0, 0, 0))

    ear = Rect.around((body.center.x, body.y / 2 + 3), 62, 9)
    if case.has_earpiece:
        sheet.fill(ear.inset(-1.5), 6, (44, 47, 54))
        sheet.fill(ear, 4.5, (2, 2, 3))
        sheet.fill(ear.inset(3, 2.5), 2, (58, 61, 68))

    sheet.fill(home, home.width / 2, (48, 51, 58))
    _, y = sheet.grid(home)
    dish = np.clip((y - home.y) / home.height, 0, 1) ** 2 * 30
    sheet.fill(home.inset(1.2), home.width / 2 - 1.2, dish[..., None] + (4, 5, 7), home)
    mark = home.inset(home.width * 0.335)
    sheet.fill(mark, mark.width * 0.27, (178, 183, 192), outline=1.8)
    return sheet.image()


class _Sheet:
    """Premultiplied floats, painted in points."""

    def __init__(self, area: Rect, scale: float) -> None:
        self._area, self._scale = area, scale
        self.pixels = np.zeros((round(area.height * scale), round(area.width * scale), 4), np.float32)
        self._x = area.x + (np.arange(self.pixels.shape[1], dtype=np.float32) + 0.5) / scale
        self._y = area.y + (np.arange(self.pixels.shape[0], dtype=np.float32)[:, None] + 0.5) / scale

    def grid(self, rect: Rect) -> tuple[NDArray[Any], NDArray[Any]]:
        rows, columns = self._slices(rect)
        return self._x[columns], self._y[rows]

    def fill(self, rect: Rect, radius: float, shade: Shade, within: Rect | None = None, outline: float = 0) -> None:
        """A `shade` that varies is given on the grid of `within`."""
        distance = _distance(*self.grid(within or rect), rect, radius)
        if outline:
            distance = np.abs(distance + outline / 2) - outline / 2
        cover = np.clip(0.5 - distance * self._scale, 0, 1)[..., None]
        part = self.pixels[self._slices(within or rect)]
        part *= 1 - cover
        part[..., :3] += cover * np.asarray(shade, np.float32)
        part[..., 3:] += cover

    def image(self) -> Image:
        alpha = self.pixels[..., 3:]
        straight = np.concatenate([self.pixels[..., :3] / np.maximum(alpha, 1e-4), alpha * 255], axis=2)
        return Image((straight + 0.5).clip(0, 255).astype(np.uint8))

    def _slices(self, rect: Rect) -> tuple[slice, slice]:
        x, y, width, height = (part * self._scale for part in rect.moved(-self._area.x, -self._area.y))
        return slice(max(int(y) - 1, 0), int(y + height) + 2), slice(max(int(x) - 1, 0), int(x + width) + 2)


def _distance(x: NDArray[Any], y: NDArray[Any], rect: Rect, radius: float) -> NDArray[Any]:
    """To a rounded rectangle's edge; negative inside."""
    across = np.abs(x - rect.center.x) - (rect.width / 2 - radius)
    down = np.abs(y - rect.center.y) - (rect.height / 2 - radius)
    outside = np.hypot(np.maximum(across, 0), np.maximum(down, 0))
    return np.asarray(outside + np.minimum(np.maximum(across, down), 0) - radius)
