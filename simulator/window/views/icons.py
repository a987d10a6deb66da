"""The window's icons, as strokes on a grid of 20 by 20."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PIL import Image, ImageDraw

from engine.assets.images.image import Pixels
from engine.geometry.vectors import Vec

GRID = 20
STROKE = 1.5
OVERSAMPLING = 6

Path = Sequence[tuple[float, float]]


def _arc(x: float, y: float, radius: float, start: float = 0, end: float = 360) -> Path:
    return [Vec.polar(start + (end - start) * step / 24, radius) + Vec(x, y) for step in range(25)]


def _box(left: float, top: float, right: float, bottom: float, radius: float) -> Path:
    xs = (left + radius, right - radius)
    ys = (top + radius, bottom - radius)
    corners = [(xs[1], ys[1]), (xs[0], ys[1]), (xs[0], ys[0]), (xs[1], ys[0])]
    points: list[tuple[float, float]] = []
    for index, corner in enumerate(corners):
        points += _arc(*corner, radius, start=90 * index, end=90 * index + 90)
    return [*points, points[0]]


def _path(text: str) -> Path:
    """Points written as in SVG's polyline."""
    return [(float(x), float(y)) for x, y in (point.split(",") for point in text.split())]


def _mirrored(paths: list[Path]) -> list[Path]:
    return [[(GRID - x, y) for x, y in path] for path in paths]


_TURN = [_box(3, 9, 12, 17, 1.6), _arc(9.5, 11.5, 7.5, -85, -5), _path("12,1.6 9.4,4 12,6.4")]
_STEP = [_path("5.5,5.5 12,10 5.5,14.5 5.5,5.5"), _path("14.5,5.5 14.5,14.5")]
_PINS = [
    _path("8,2.5 8,5"),
    _path("8,15 8,17.5"),
    _path("2.5,8 5,8"),
    _path("15,8 17.5,8"),
    _path("12,2.5 12,5"),
    _path("12,15 12,17.5"),
    _path("2.5,12 5,12"),
    _path("15,12 17.5,12"),
]

_ICONS: dict[str, list[Path]] = {
    "rotate_left": _TURN,
    "rotate_right": _mirrored(_TURN),
    "flat": [_path("6,10.5 14,10.5 18,16 2,16 6,10.5"), _path("10,7.5 10,2.5"), _path("7.6,4.8 10,2.5 12.4,4.8")],
    "shake": [
        _box(6.5, 3.5, 13.5, 16.5, 1.6),
        _path("3.6,6 2.2,8.6 3.6,11.4 2.2,14"),
        _path("16.4,6 17.8,8.6 16.4,11.4 17.8,14"),
    ],
    "home": [_arc(10, 10, 7.5), _box(7.2, 7.2, 12.8, 12.8, 1.3)],
    "lock": [_box(4.5, 9, 15.5, 17, 1.6), [(6.7, 9), *_arc(10, 6.3, 3.3, 180, 360), (13.3, 9)]],
    "call": [
        [
            *_arc(16.5, 3.5, 13.3, 91, 179),
            *_path("6.8,3.2 8.2,7 6.4,8.6 8.4,11.6 11.4,13.6 13,11.8 16.8,13.2 16.3,16.8"),
        ]
    ],
    "memory": [_box(5, 5, 15, 15, 1.5), *_PINS, _path("10,7.6 10,10"), _path("10,12.4 10,12.5")],
    "device": [_box(5.5, 2.5, 14.5, 17.5, 2), _path("9,15 11,15")],
    "chevron": [_path("6,8.5 10,12.5 14,8.5")],
    "check": [_path("4.5,10.5 8.5,14.5 15.5,6")],
    "teach": [_path("3,17 4,13 13.5,3.5 16.5,6.5 7,16 3,17"), _path("11.5,5.5 14.5,8.5")],
    "camera": [_path("2.5,6.5 6,6.5 7.5,4 12.5,4 14,6.5 17.5,6.5 17.5,16 2.5,16 2.5,6.5"), _arc(10, 10.8, 2.7)],
    "save": [_path("10,3 10,12"), _path("6.4,8.6 10,12.2 13.6,8.6"), _path("3.5,12.5 3.5,16.5 16.5,16.5 16.5,12.5")],
    "reload": [_arc(10, 10, 6.5, 15, 325), _path("16.2,2.8 16.2,7 12,7")],
    "inspector": [_box(2.5, 3.7, 17.5, 16.3, 1.8), _path("12,3.7 12,16.3")],
    "help": [_arc(10, 10, 7.5), [*_arc(10, 8.1, 2.3, 185, 415), (10, 11.2)], _path("10,13.8 10,13.9")],
    "play": [_path("6.5,4.5 15.5,10 6.5,15.5 6.5,4.5")],
    "pause": [_box(6, 5, 7.8, 15, 0.2), _box(12.2, 5, 14, 15, 0.2)],
    "forward": _STEP,
    "back": _mirrored(_STEP),
    "arrow": [_path("4,10 16,10"), _path("11,5 16,10 11,15")],
    "warning": [_path("10,3 18,16.5 2,16.5 10,3"), _path("10,8 10,11.4"), _path("10,13.9 10,14")],
}
_FILLED = ("play", "pause", "forward", "back")


@lru_cache(maxsize=128)
def paint_icon(name: str, side: int) -> Pixels:
    """An icon's coverage, `side` pixels square."""
    image = Image.new("L", (side * OVERSAMPLING,) * 2)
    draw = ImageDraw.Draw(image)
    unit = side * OVERSAMPLING / GRID
    for path in _ICONS[name]:
        points = [(x * unit, y * unit) for x, y in path]
        radius = max(STROKE * unit / 2, 1)
        if name in _FILLED:
            draw.polygon(points, 255)
        draw.line(points, 255, round(2 * radius))
        for x, y in points:
            draw.ellipse((x - radius, y - radius, x + radius - 1, y + radius - 1), 255)
    return np.asarray(image.reduce(OVERSAMPLING))
