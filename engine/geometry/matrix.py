"""The arithmetic of `canvas.transform`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from engine.geometry.vectors import Rect, as_rect, cos_sin

Matrix = tuple[float, float, float, float, float, float]  # x' = a·x + c·y + e, y' = b·x + d·y + f
IDENTITY: Matrix = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)


def placed(outer: Matrix, x: float, y: float, rotation: float, scale_x: float, scale_y: float) -> Matrix:
    """The matrix that scales, rotates, moves and then applies `outer`."""
    a, b, c, d, e, f = outer
    e = a * x + c * y + e
    f = b * x + d * y + f
    if rotation:
        cos, sin = cos_sin(rotation)
        return (
            (a * cos + c * sin) * scale_x,
            (b * cos + d * sin) * scale_x,
            (c * cos - a * sin) * scale_y,
            (d * cos - b * sin) * scale_y,
            e,
            f,
        )
    return a * scale_x, b * scale_x, c * scale_y, d * scale_y, e, f


def apply(matrix: Matrix, x: Any, y: Any) -> tuple[Any, Any]:
    """Transform a point, or arrays of coordinates."""
    a, b, c, d, e, f = matrix
    return a * x + c * y + e, b * x + d * y + f


def inverse(matrix: Matrix) -> Matrix:
    """The inverse. A singular matrix gets one that sends every point far away."""
    a, b, c, d, e, f = matrix
    area = a * d - b * c
    if abs(area) < 1e-18:
        return 0.0, 0.0, 0.0, 0.0, -1e18, -1e18
    return d / area, -b / area, -c / area, a / area, (c * f - d * e) / area, (b * e - a * f) / area


def bounds(matrix: Matrix, rect: Sequence[float]) -> Rect:
    """The upright rectangle around a transformed one."""
    a, b, c, d, e, f = matrix
    x, y, width, height = rect
    right = x + width
    bottom = y + height
    if not (b or c) and a > 0 < d and width >= 0 <= height:  # by far the commonest case
        left = a * x + e
        top = d * y + f
        return as_rect((left, top, a * right + e - left, d * bottom + f - top))
    xs = a * x + c * y + e, a * x + c * bottom + e, a * right + c * y + e, a * right + c * bottom + e
    ys = b * x + d * y + f, b * x + d * bottom + f, b * right + d * y + f, b * right + d * bottom + f
    left = min(xs)
    top = min(ys)
    return Rect(left, top, max(xs) - left, max(ys) - top)


def detail(matrix: Matrix) -> int:
    """How many times finer text and curves must be made to stay sharp under it: 1, 2 or 4."""
    a, b, c, d, _, _ = matrix
    area = a * d - b * c
    if -(1.3**2) < area < 1.3**2:
        return 1
    return 2 if abs(area) < 2.6**2 else 4
